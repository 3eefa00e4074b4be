"""Bakes a material's base colour and alpha with Cycles, on copies of the material and the mesh."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Material, Mesh, Object, Scene
from mathutils import Matrix

from ....model import limits
from ....model.errors import TiedUpError
from ....model.material import Texture
from ....model.mesh import face_vectors
from ....model.transforms import Array, apply
from ....rigging.unwrap import unwrap
from ...data.access import bvh_tree, mesh_of
from ...data.node_types import tree_of
from ..armature import world_at_rest
from ..meshes.geometry import ScenePiece, array
from ..temp_scene import TempScene
from . import nodes
from .emission_copy import emission_copy
from .images import float_pixels, from_linear, paint_kept

_BAKE_MAP = "TiedUp Bake"
_LARGEST_FLAT = 2048
"""The side past which a texture is not enlarged to hold UVs that run outside it."""


def bake_flat(scene: Scene, material: Material, base: nodes.BaseColour, uvs: Array, size: int) -> tuple[Texture, Array]:
    """The whole texture of a material that depends on UVs alone, and the UVs (..., 2) that read it."""
    low, high = np.zeros(2), np.ones(2)
    if base.uv_maps and np.isfinite(uvs).all():
        low = np.floor(uvs.reshape(-1, 2).min(0) + 1e-4)
        high = np.maximum(np.ceil(uvs.reshape(-1, 2).max(0) - 1e-4), low + 1)
    # A whole multiple of the largest source image keeps its texels square and sharp.
    source = np.array(max((tuple(image.size) for image in base.images if image), key=max, default=(size, size)))
    tile = source * -(-size // source.max())
    width, height = np.minimum(tile * (high - low), np.maximum(tile, _LARGEST_FLAT)).astype(int).tolist()
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    with TempScene(scene, at_rest=True) as temp:
        plane = temp.keep(bpy.data.meshes.new("Plane"))
        plane.from_pydata(np.pad(square, ((0, 0), (0, 1))).tolist(), [], [range(4)])
        _set_uvs(plane, base.uv_map or "UVMap", low + square * (high - low))
        _set_uvs(plane, _BAKE_MAP, square)
        texture = _bake(temp, material, [temp.add(bpy.data.objects.new("Plane", plane))], width, height)
    return texture, (uvs - low) / (high - low)


def bake_on_meshes(
    scene: Scene, material: Material, users: Sequence[tuple[ScenePiece, Array]], uvs: Array | None, size: int
) -> tuple[Texture, Array]:
    """The texture of a material on the chosen triangles of some pieces, and the UVs (triangles, 3, 2) that read it.

    Those are the artist's own where they give each face its own texels, and otherwise a fresh layout.
    """
    if uvs is None or not _is_a_layout(uvs):
        uvs, size = _fresh_layout(users, size)
    with TempScene(scene, at_rest=True) as temp:
        objects = []
        shares = np.split(uvs, np.cumsum([chosen.sum() for _, chosen in users]))
        for (piece, chosen), own in zip(users, shares, strict=False):
            data = temp.keep(piece.data.copy())
            corners = np.full((len(data.loops), 2), -1.0)  # other materials' faces fall outside the picture
            corners[piece.loops[chosen]] = own
            _set_uvs(data, _BAKE_MAP, corners)
            objects.append(temp.add(bpy.data.objects.new(piece.owner.name, data)))
            objects[-1].matrix_world = Matrix(world_at_rest(piece.owner).tolist())
            objects[-1].color = piece.owner.color
            _keep_texture_space(objects[-1], piece.owner.data)
        return _bake(temp, material, objects, size, size), uvs


def _keep_texture_space(obj: Object, original: ID | None) -> None:
    """Generated coordinates are those of the mesh as it is before its shape keys and modifiers."""
    if not (isinstance(original, bpy.types.Mesh) and original.polygons):
        return
    data = mesh_of(obj)
    data.use_auto_texspace = False
    data.texspace_location, data.texspace_size = original.texspace_location, original.texspace_size
    if len(data.vertices) == len(original.vertices):
        obj.shape_key_clear()
        basis, shown = obj.shape_key_add(), obj.shape_key_add()
        shown.value = 1
        for points in (basis.data, data.vertices):
            points.foreach_set("co", array(original.vertices, "co", np.float32, 3).ravel())


def _is_a_layout(uvs: Array) -> bool:
    if not (uvs.min() >= 0 and uvs.max() <= 1):
        return False
    points = np.pad(uvs.reshape(-1, 2), ((0, 0), (0, 1)))
    triangles = np.arange(len(points)).reshape(-1, 3)
    if (np.abs(face_vectors(points, triangles)[:, 2]) < 1e-10).mean() > 0.02:
        return False
    tree = bvh_tree(points, triangles)
    centres = points[triangles].mean(1)[:: len(triangles) // 2000 + 1]
    return all(len(tree.find_nearest_range(centre, 1e-6)) < 2 for centre in centres.tolist())


def _fresh_layout(users: Sequence[tuple[ScenePiece, Array]], size: int) -> tuple[Array, int]:
    corners = [
        apply(piece.matrix, piece.positions)[piece.corner_vertices[piece.loops[chosen]]] for piece, chosen in users
    ]
    faces = np.concatenate([piece.faces[chosen] * len(users) + i for i, (piece, chosen) in enumerate(users)])
    points = np.nan_to_num(np.concatenate(corners).reshape(-1, 3), posinf=0, neginf=0)
    triangles = np.arange(len(points)).reshape(-1, 3)
    area = np.linalg.norm(face_vectors(points, triangles), axis=1).sum() / 2
    density = size / np.sqrt(max(area, 1e-9))
    for _ in range(12):  # a mesh of very many faces needs a larger picture, whatever the density
        density *= 0.8
        uvs, side = unwrap(points, triangles, faces, density)
        if side <= size:
            break
    limits.TEXTURE_SIDE.enforce(side, "The baked texture")
    return uvs, max(side, size)


def _set_uvs(data: Mesh, name: str, corners: Array) -> None:
    if len(data.uv_layers) == 8:  # Blender's limit; this is a copy
        data.uv_layers.remove(data.uv_layers[-1])
    data.uv_layers.new(name=name, do_init=False).uv.foreach_set("vector", corners.astype(np.float32).ravel())
    data.uv_layers.active = data.uv_layers[name]


def _bake(temp: TempScene, material: Material, objects: Sequence[Object], width: int, height: int) -> Texture:
    scene: Any = temp.scene  # the stubs know nothing of Cycles
    if not hasattr(scene, "cycles"):
        raise TiedUpError(f"{material.name} must be baked. Turn on Cycles under Preferences > Add-ons.")
    scene.render.engine = "CYCLES"
    scene.cycles.device, scene.cycles.samples, scene.cycles.use_denoising = "CPU", 1, False
    layer = scene.view_layers[0]
    layer.update()
    for obj in objects:
        obj.select_set(True, view_layer=layer)
    layer.objects.active = objects[0]
    image = temp.keep(bpy.data.images.new("TiedUp Bake", width, height, alpha=True, float_buffer=True))
    passes = []
    for wants_alpha in (False, True):
        emitting = emission_copy(temp, material, wants_alpha)
        target = tree_of(emitting).nodes.new("ShaderNodeTexImage")
        target.image, target.select, tree_of(emitting).nodes.active = image, True, target
        for obj in objects:
            mesh_of(obj).materials.clear()
            mesh_of(obj).materials.append(emitting)
        chosen: dict[str, Any] = {"active_object": objects[0], "object": objects[0], "selected_objects": objects}
        chosen |= {"scene": scene, "view_layer": layer, "selected_editable_objects": objects}
        with paint_kept(), bpy.context.temp_override(**chosen):
            try:
                bpy.ops.object.bake(type="EMIT", margin=4, margin_type="EXTEND", uv_layer=_BAKE_MAP)
            except RuntimeError as error:
                raise TiedUpError(f"Cycles could not bake {material.name}: {str(error).strip()}") from error
        passes.append(float_pixels(image))
    colour, (alpha, coverage) = passes[0][..., :3], np.moveaxis(passes[1][..., :2], -1, 0)
    baked = passes[1][..., 2] > 0.5
    colour = colour / np.where(coverage > 1e-4, coverage, 1)[..., None]
    # What no face uses must not make the material look masked, or a tintable one look coloured.
    return Texture(from_linear(np.dstack([colour * baked[..., None], np.where(baked, alpha, 1)])))
