"""The model's meshes as bound objects."""

from collections.abc import Mapping, Sequence

import bpy
import numpy as np
from bpy.types import Collection, Object
from mathutils import Matrix

from ...model import transforms
from ...model.material import Material
from ...model.mesh import Mesh, Piece, face_vectors
from ...model.transforms import Array
from ..data import attachment
from ..data.access import mesh_of


def write_mesh(
    mesh: Mesh, rig: Object, collection: Collection, materials: Mapping[Material, bpy.types.Material]
) -> list[Object]:
    """One object for each piece that has faces."""
    a, b, c = mesh.triangles.T
    proper = (a != b) & (b != c) & (c != a)
    objects = []
    for piece in mesh.pieces:
        chosen = np.flatnonzero(proper & (a >= piece.start) & (a < piece.stop))
        if len(chosen):
            obj = bpy.data.objects.new(piece.name, _data(mesh, piece, chosen, materials))
            collection.objects.link(obj)
            span = slice(piece.start, piece.stop)
            add_weights(obj, mesh.bones, np.arange(piece.stop - piece.start), mesh.joints[span], mesh.weights[span])
            obj.parent = rig
            add_deformer(obj, rig)
            objects.append(obj)
    return objects


def refill(
    obj: Object, mesh: Mesh, rig: Object, materials: Mapping[Material, bpy.types.Material], origin: Array
) -> None:
    """Give an object a mesh in place of its own, and bind it at an origin in the rig's space. Its modifiers stay."""
    old, name, vertices = mesh_of(obj), mesh_of(obj).name, np.arange(len(mesh.positions))
    obj.data = _data(mesh, Piece(name, 0, len(vertices)), np.arange(len(mesh.triangles)), materials)
    if not old.users:
        bpy.data.meshes.remove(old)
        mesh_of(obj).name = name
    obj.material_slots[0].link = "DATA"
    add_weights(obj, mesh.bones, vertices, mesh.joints, mesh.weights)
    obj.parent, obj.parent_type, obj.matrix_parent_inverse, obj.matrix_basis = (
        rig,
        "OBJECT",
        Matrix(),
        Matrix(origin.tolist()),
    )
    if not attachment.is_deformed_by(obj, rig):
        add_deformer(obj, rig)


def add_deformer(obj: Object, rig: Object) -> None:
    deformer = obj.modifiers.new("Armature", "ARMATURE")
    assert isinstance(deformer, bpy.types.ArmatureModifier)
    deformer.object = rig
    deformer.show_in_editmode = deformer.show_on_cage = True  # so that Edit Mode works on the posed figure


def add_weights(obj: Object, bones: Sequence[str], vertices: Array, joints: Array, weights: Array) -> None:
    """Joints and weights are (vertices, influences). Blender takes one weight a call, so equal ones go together."""
    rows, columns = np.nonzero(weights > 0)
    joints, weights = joints[rows, columns], weights[rows, columns]
    order = np.lexsort((weights, joints))
    starts = np.flatnonzero(np.diff(joints[order]) | (np.diff(weights[order]) != 0)) + 1
    if len(order):
        for run in np.split(order, starts):
            name = bones[joints[run[0]]]
            group = obj.vertex_groups.get(name) or obj.vertex_groups.new(name=name)
            group.add(vertices[rows[run]].tolist(), float(weights[run[0]]), "ADD")


def _data(mesh: Mesh, piece: Piece, chosen: Array, materials: Mapping[Material, bpy.types.Material]) -> bpy.types.Mesh:
    halves = _second_halves(mesh, chosen)
    # A quad's second triangle adds only its last corner.
    corners = np.ones((len(chosen), 3), bool)
    corners[halves, :2] = False
    starts = (np.cumsum(corners.sum(1)) - 3)[~halves]

    data = bpy.data.meshes.new(piece.name)
    data.vertices.add(piece.stop - piece.start)
    data.vertices.foreach_set("co", mesh.positions[piece.start : piece.stop].astype(np.float32).ravel())
    data.loops.add(int(corners.sum()))
    data.loops.foreach_set("vertex_index", (mesh.triangles[chosen][corners] - piece.start).astype(np.int32))
    data.polygons.add(len(starts))
    data.polygons.foreach_set("loop_start", starts.astype(np.int32))
    used, slots = np.unique(mesh.material_indices[chosen][~halves], return_inverse=True)
    for index in used:
        data.materials.append(materials[mesh.materials[index]])
    data.polygons.foreach_set("material_index", slots.astype(np.int32))
    if piece.has_uv:
        data.uv_layers.new(name="UVMap").uv.foreach_set("vector", mesh.uvs[chosen][corners].astype(np.float32).ravel())
    data.update(calc_edges=True)
    flat = transforms.unit(face_vectors(mesh.positions, mesh.triangles[chosen]))
    if transforms.near((mesh.normals[chosen] - flat[:, None])[flat.any(1)], np.zeros(3), 0.01):
        data.shade_flat()
    else:
        data.normals_split_custom_set(mesh.normals[chosen][corners].tolist())
    return data


def _second_halves(mesh: Mesh, chosen: Array) -> Array:
    """True for each triangle (a, c, d) that makes a flat, convex quad with the (a, b, c) before it."""
    triangles, uvs = mesh.triangles[chosen], mesh.uvs[chosen]
    first, second = triangles[:-1], triangles[1:]
    quads = np.column_stack([first, second[:, 2]])
    normals = [transforms.unit(face_vectors(mesh.positions, quads[:, np.delete(range(4), i)])) for i in range(4)]
    joins = (
        (first[:, [0, 2]] == second[:, :2]).all(1)
        & (first[:, 1] != second[:, 2])
        & (np.abs(uvs[:-1, [0, 2]] - uvs[1:, :2]) < 1e-6).all((1, 2))
        & (np.diff(mesh.material_indices[chosen]) == 0)
        & np.all([(normal * normals[0]).sum(1) > 0.9999 for normal in normals], 0)
    )
    halves = np.concatenate([[False], joins])
    return halves & ~np.concatenate([[False], halves[:-1]])  # in a longer fan, only the first pair
