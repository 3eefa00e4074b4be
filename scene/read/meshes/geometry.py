"""Objects as triangles in the rig's space, the way that Blender shows them at rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Self

import bmesh
import bpy
import numpy as np
from bpy.types import (
    Depsgraph,
    Material,
    Object,
)
from mathutils import Matrix
from numpy.typing import DTypeLike

from ....model import limits, transforms
from ....model.mesh import Mesh, Piece
from ....model.skeleton import Skeleton
from ....model.transforms import Array
from ...data import attachment
from ...data.access import Elements, mesh_of, present
from ...data.stand_ins import own_material
from ..armature import place_at_rest
from ..temp_scene import TempScene
from .modifiers import is_modified, least_triangles, triangle_count


@dataclass
class ScenePiece:
    """One mesh of one object, or of one of its instances. It lives as long as the temporary scene."""

    owner: Object
    data: bpy.types.Mesh
    """Blender's mesh, with the modifiers applied."""
    matrix: Array
    """Into the rig's space."""
    materials: list[Material | None]
    groups: list[str]

    def __post_init__(self) -> None:
        self.materials = list(map(own_material, self.materials)) or [None]

    @classmethod
    def stored(cls, obj: Object, matrix: Array) -> Self:
        """A mesh object's own data, without its modifiers."""
        return cls(obj, mesh_of(obj), matrix, [slot.material for slot in obj.material_slots], obj.vertex_groups.keys())

    @cached_property
    def loops(self) -> Array:
        """(triangles, 3): each corner's number in Blender's mesh."""
        # Blender hands over its own type, which is unsigned, in one copy.
        return array(self.data.loop_triangles, "loops", np.uint32, 3).view(np.int32)

    @cached_property
    def faces(self) -> Array:
        return array(self.data.loop_triangle_polygons, "value", np.int32)

    @property
    def positions(self) -> Array:
        return array(self.data.vertices, "co", np.float32, 3).astype(float)

    @cached_property
    def corner_vertices(self) -> Array:
        attribute = self.data.attributes.get(".corner_vert")  # far quicker than `loops`
        return array(attribute.data, "value", np.int32) if attribute else np.zeros(0, np.int32)

    @property
    def slots(self) -> Array:
        """(triangles,) into `materials`."""
        attribute = self.data.attributes.get("material_index")
        if attribute is None:
            return np.zeros(len(self.data.loop_triangles), np.int32)
        return array(attribute.data, "value", np.int32)[self.faces].clip(0, len(self.materials) - 1)

    def uvs(self, name: str) -> Array | None:
        """(corners, 2) of the map with this name, or else of the one that Blender renders with."""
        layers = self.data.uv_layers
        layer = layers.get(name) or next(
            (candidate for candidate in layers if candidate.active_render), layers[0] if layers else None
        )
        return array(layer.uv, "vector", np.float32, 2).astype(float) if layer else None


def array(collection: Elements, name: str, dtype: DTypeLike, width: int = 0) -> Array:
    values = np.empty(len(collection) * max(width, 1), dtype)
    collection.foreach_get(name, values)
    return values.reshape(-1, width) if width else values


def read_pieces(temp: TempScene, objects: Sequence[Object], rig: Object, frame: int) -> list[ScenePiece]:
    limits.TRIANGLES.enforce(sum(map(least_triangles, objects)), "The model")
    copies = {obj: temp.copy_of(obj) for obj in objects if not is_as_stored(obj, rig)}
    for copy in copies.values():
        for deformer in attachment.deformers(copy):
            deformer.show_viewport = False
    rig_copy = temp.copy_of(rig) if copies else rig
    graph = temp.evaluate(frame) if copies else None
    if graph:
        limits.TRIANGLES.enforce(_shown_triangles(graph, set(copies.values())), "The model")
    pieces = []
    for obj in objects:
        if graph and obj in copies:
            to_rig = transforms.invert(np.array(rig_copy.evaluated_get(graph).matrix_world))
            pieces += _evaluated(temp, graph, obj, to_rig)
        else:
            pieces.append(ScenePiece.stored(obj, place_at_rest(obj, rig)))
    limits.TRIANGLES.enforce(sum(len(piece.data.loop_triangles) for piece in pieces), "The model")
    return pieces


def shown_points(temp: TempScene, obj: Object, to_rig: Array) -> Array:
    """(vertices, 3) of an object's copy as the temporary scene has just evaluated it, in `read_pieces`' order."""
    copy = temp.copies[obj]
    shapes = [
        (np.array(world), array(mesh_of(shown).vertices, "co", np.float32, 3))
        for shown, world in _instances_of(temp.graph, copy)
    ]
    if _shows_itself(obj, bool(shapes)):
        shown = copy.evaluated_get(temp.graph)
        shapes.insert(0, (np.array(shown.matrix_world), array(mesh_of(shown).vertices, "co", np.float32, 3)))
    return np.concatenate([np.zeros((0, 3)), *(transforms.apply(to_rig @ matrix, points) for matrix, points in shapes)])


def _instances_of(graph: Depsgraph, obj: Object) -> Iterator[tuple[Object, Matrix]]:
    """Each mesh that an object instances, and its world matrix. Blender frees each when the next is asked for."""
    for instance in graph.object_instances:
        shown = present(instance.object)
        if instance.is_instance and present(instance.parent).original == obj and shown.type == "MESH":
            yield shown, instance.matrix_world


def _shows_itself(obj: Object, has_instances: bool) -> bool:
    """Whether an object's own mesh is drawn. A curve, a text or a metaball is drawn only through its instances."""
    return obj.type == "MESH" and (obj.show_instancer_for_viewport or not has_instances)


def _shown_triangles(graph: Depsgraph, owners: set[Object]) -> int:
    """Count the triangles, instances included, before any is copied."""
    return sum(
        triangle_count(mesh_of(shown))
        for instance in graph.object_instances
        if (shown := present(instance.object)).type == "MESH"
        and present(instance.parent if instance.is_instance else shown).original in owners
    )


def is_as_stored(obj: Object, rig: Object) -> bool:
    """Whether the mesh can be read from its own data and parenting, without being evaluated."""
    if obj.type != "MESH" or mesh_of(obj).is_editmode or mesh_of(obj).shape_keys or obj.instance_type != "NONE":
        return False
    if is_modified(obj):
        return False
    line = list(attachment.lineage(obj))
    line = line[: line.index(rig)] if rig in line else [*line, *attachment.lineage(rig)]
    return not any(
        ancestor.constraints
        or (ancestor.animation_data and ancestor != rig)
        or ancestor.parent_type not in ("OBJECT", "BONE", "ARMATURE")
        for ancestor in line
    )


def _evaluated(temp: TempScene, graph: Depsgraph, obj: Object, to_rig: Array) -> list[ScenePiece]:
    def piece(shown: Object, data: bpy.types.Mesh, world: Matrix) -> ScenePiece:
        slots = [slot.material for slot in shown.material_slots] or data.materials
        materials = [material and material.original for material in slots]
        matrix = (to_rig @ np.array(world)).round(7)
        return ScenePiece(obj, data, matrix, materials, shown.vertex_groups.keys())

    meshes: dict[int, bpy.types.Mesh] = {}

    def copy_once(shown: Object) -> bpy.types.Mesh:
        if (key := mesh_of(shown).as_pointer()) not in meshes:
            meshes[key] = temp.keep(bpy.data.meshes.new_from_object(shown))
        return meshes[key]

    copy = temp.copies[obj]
    instances = [piece(shown, copy_once(shown), world) for shown, world in _instances_of(graph, copy)]
    if not _shows_itself(obj, bool(instances)):
        return instances
    shown = copy.evaluated_get(graph)
    data = temp.keep(bpy.data.meshes.new_from_object(shown, preserve_all_data_layers=True, depsgraph=graph))
    return [piece(shown, data, shown.matrix_world), *instances]


def read_weights(data: bpy.types.Mesh) -> tuple[Array, Array]:
    """Each vertex's group numbers and weights, both (vertices, most groups), padded with -1 and 0."""
    mesh = bmesh.new()
    try:
        mesh.from_mesh(data, face_normals=False, vertex_normals=False)
        layer = mesh.verts.layers.deform.active
        rows = list(map(itemgetter(layer), mesh.verts)) if layer else [{}] * len(mesh.verts)
        counts = np.fromiter(map(len, rows), int, len(rows))
        # Streamed, since a list kept for each vertex sets the garbage collector off again and again.
        kind = type(rows[0]) if rows else dict
        numbers = np.fromiter(chain.from_iterable(map(kind.keys, rows)), int, counts.sum())
        amounts = np.fromiter(chain.from_iterable(map(kind.values, rows)), float, counts.sum())
    finally:
        mesh.free()
    filled = np.arange(max(counts.max(initial=0), 1)) < counts[:, None]
    groups, weights = np.full(filled.shape, -1), np.zeros(filled.shape)
    groups[filled], weights[filled] = numbers, amounts
    return groups, weights


def skin_of(piece: ScenePiece, rig: Object, skeleton: Skeleton) -> Mesh:
    """The piece's vertices and weights, without faces, in its own space."""
    positions = piece.positions
    deformed, carrier = attachment.is_deformed_by(piece.owner, rig), attachment.carrying_bone(piece.owner, rig)
    bones = [name for name in piece.groups if deformed and name in skeleton and skeleton[name].deform]
    joints, weights = np.zeros((len(positions), 1), int), np.zeros((len(positions), 1))
    if bones:
        groups, weights = read_weights(piece.data)
        # The last entry takes the padding, and the stale numbers that some add-ons leave behind.
        table = np.array([*(bones.index(name) if name in bones else -1 for name in piece.groups), -1])
        joints = table[np.where(groups < len(piece.groups), groups, -1)]
        joints, weights = joints.clip(0), np.where(joints >= 0, weights, 0)
    if carrier:
        bones += [] if carrier in bones else [carrier]
        loose = ~weights.any(1)
        joints[loose, 0], weights[loose, 0] = bones.index(carrier), 1
    bound = deformed or bool(carrier) or not len(piece.data.polygons)
    whole = Piece(piece.owner.name, 0, len(positions), bool(piece.data.uv_layers), bound)
    return Mesh(positions=positions, joints=joints, weights=weights, bones=tuple(bones), pieces=(whole,))
