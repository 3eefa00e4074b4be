"""UVs, materials and textures for meshes that have none."""

from collections.abc import Sequence
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...model import limits
from ...model.errors import TiedUpError
from ...model.material import Material, Texture, to_bytes, to_srgb
from ...model.names import without_suffix
from ...model.transforms import Array, apply
from ...rigging.unwrap import unwrap
from ..data.saved import material_settings
from ..read.armature import world_at_rest
from ..read.geometry import Piece
from ..read.nodes import Way, analyse
from ..write.materials import write_material

DENSITY = 16
"""Texels a block of Minecraft's own skins and blocks."""
_UNPAINTED = Texture.plain((200, 200, 200, 255))


def ensure_surface(obj: Any) -> None:
    if not obj.data.uv_layers:
        lay_out([obj], DENSITY)
    if not any(slot.material for slot in obj.material_slots):
        obj.data.materials.clear()
        obj.data.materials.append(write_material(Material("material", _UNPAINTED), obj.name))


def lay_out(objects: Sequence[Any], density: float) -> int:
    """Unwrap the objects side by side into a new UV map, which becomes the one in use. Returns the texture's side."""
    pieces = [Piece(obj, obj.data, world_at_rest(obj), [], []) for obj in objects]
    corners = np.concatenate(
        [apply(other.matrix, other.positions)[other.corner_vertices[other.loops]] for other in pieces]
    )
    if not len(corners) or not np.isfinite(corners).all():
        raise TiedUpError("There are no faces to unwrap.")
    faces = np.concatenate([piece.faces * len(pieces) + index for index, piece in enumerate(pieces)])
    uvs, side = unwrap(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3), faces, density)
    limits.TEXTURE_SIDE.enforce(side, "At that density, the texture")
    for piece, own in zip(pieces, np.split(uvs, np.cumsum([len(other.loops) for other in pieces])), strict=False):
        _add_map(piece, own)
    return side


def _add_map(piece: Piece, uvs: Array) -> None:
    values = np.zeros((len(piece.data.loops), 2), np.float32)
    values[piece.loops] = uvs
    layers = piece.data.uv_layers
    layer = layers.new(name="Pixel UV" if layers else "UVMap", do_init=False) or layers.active  # None past eight
    layer.uv.foreach_set("vector", values.ravel())
    layers.active, layer.active_render = layer, True


def is_painted(obj: Object) -> bool:
    return any(image and max(image.size) > 4 for slot in obj.material_slots for image in analyse(slot.material).images)


def pixel_unwrap(objects: Sequence[Any], density: float) -> int:
    """New UVs, and for each material a new one like it with a blank texture. The old maps and materials stay."""
    if not objects:
        raise TiedUpError("Select the meshes to unwrap.")
    side = lay_out(objects, density)
    fresh: dict[Any, Any] = {}
    for obj in objects:
        if not obj.material_slots:
            obj.data.materials.append(None)
        for slot in obj.material_slots:
            if slot.material not in fresh and slot.material not in fresh.values():
                fresh[slot.material] = _blank_like(slot.material, obj.name, side)
            slot.material = fresh.get(slot.material, slot.material)
    return side


def _blank_like(old: Any, owner: str, side: int) -> bpy.types.Material:
    surface, name = analyse(old), without_suffix(old.name) if old else "material"
    colour = to_bytes([*to_srgb(surface.colour), 1]) if old and surface.way is Way.COLOUR else (200, 200, 200, 255)
    if old and old.users == 1:
        old.name, old.use_fake_user = f"Backup of {old.name}", True
    new = write_material(Material(name, Texture(np.full((side, side, 4), colour, np.uint8))), owner)
    if old and Material(name).tintable:
        material_settings(new).tint = material_settings(old).tint
    return new


def merged_data(name: str, pieces: Sequence[Piece]) -> bpy.types.Mesh:
    """A new mesh of all the pieces, in the rig's space."""
    materials = list(dict.fromkeys(material for piece in pieces for material in piece.materials))
    merged = bmesh.new()
    for piece in pieces:
        vertices, faces = len(merged.verts), len(merged.faces)
        merged.from_mesh(piece.data)
        bmesh.ops.transform(merged, matrix=Matrix(piece.matrix.tolist()), verts=list(merged.verts)[vertices:])
        for face in list(merged.faces)[faces:]:
            face.material_index = materials.index(piece.materials[min(face.material_index, len(piece.materials) - 1)])
            if np.linalg.det(piece.matrix) < 0:
                face.normal_flip()
    data = bpy.data.meshes.new(name)
    merged.to_mesh(data)
    merged.free()
    for material in materials:
        data.materials.append(material)
    return data
