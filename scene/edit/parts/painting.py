"""Gives a rebuilt part its texture: the new surface, with the artist's paint on it.

The paint is saved as dabs, one for each texel of the mesh that it was painted on. Each texel of a later shape takes the
nearest dab, so widening a part and narrowing it again loses nothing."""

import zlib
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Material, Object
from mathutils.kdtree import KDTree

from ....formats import png
from ....model import material as model
from ....model.mesh import Mesh, face_vectors
from ....model.names import without_suffix
from ....model.transforms import Array, apply, unit
from ....rigging.repaint import barycentric, covered_texels
from ....surfaces import bare
from ....surfaces.table import Surface
from ...data.access import present
from ...data.assets import SceneAsset
from ...data.saved import material_settings
from ...read.derived.fingerprints import piece_of
from ...read.materials import images
from ...read.materials.nodes import analyse
from ...read.parts.state import shows_its_surface
from ...write.materials import write_image, write_material
from .. import sharing
from ..materials.saved_paint import has_paint_outside_undo
from ..materials.tint import is_tintable

_FACING = 0.2
"""How much it counts that two texels face the same way, against their distance in a box of side 1."""
_UNPAINTED, _PAINTED, _OVER_A_HOLE = range(3)


def channel_of(obj: Object) -> str:
    material = _material_of(obj)
    return without_suffix(material.name) if material and is_tintable(material) else ""


def _material_of(obj: Object) -> Material | None:
    return next((slot.material for slot in obj.material_slots), None)


def uncarried(obj: Object) -> list[Material]:
    """The materials that a new mesh cannot take over, since the artist has resized, rewired or replaced its own."""
    materials = dict.fromkeys(slot.material for slot in obj.material_slots)
    return [] if shows_its_surface(obj) else list(filter(None, materials))


def material_for(asset: SceneAsset, obj: Object, mesh: Mesh, keep_paint: bool) -> Material:
    """The material for a part's new mesh, whose own is freshly painted. The object must still have its old mesh."""
    (fresh,), old = mesh.materials, _material_of(obj)
    name = f"{asset.id} {without_suffix(obj.name).lower()}"
    if not (old and shows_its_surface(obj)):
        tint = model.to_hex(material_settings(old).tint) if old else fresh.tint
        for own in uncarried(obj) if keep_paint else ():
            sharing.back_up(own, [obj])
        return write_material(fresh, name, tint)
    assert fresh.texture
    dabs, pixels = _dabs_of(obj, old) if keep_paint else None, png.pixels_of(fresh.texture)
    pixels = pixels if dabs is None else _dabbed(pixels, mesh, dabs)
    material = sharing.own_material(old, [obj])
    settings = material_settings(material)
    is_unpainted = keep_paint and dabs is None
    if not (is_unpainted and material == old and (settings.surface, settings.bare) == (fresh.surface, fresh.bare)):
        _show(material, replace(fresh, texture=model.Texture(pixels)), name)
    settings.dabs, settings.dabbed = ("", "") if dabs is None else (bare.as_text(dabs), _checksum(pixels))
    return material


def _show(material: Material, painted: model.Material, name: str) -> None:
    """Give a material that shows one image a new one, whatever else may use the old."""
    assert painted.texture
    node, settings = present(analyse(material).image_node), material_settings(material)
    old, node.image = node.image, None
    if old and not old.users:
        if has_paint_outside_undo(old):
            old.name = f"Earlier {old.name}"  # unused, so it is not saved
        else:
            bpy.data.images.remove(old)
    node.image = write_image(name, painted.texture)
    settings.surface, settings.bare = painted.surface, painted.bare
    if without_suffix(material.name) in {surface.name.lower() for surface in Surface} - {painted.name}:
        material.name = painted.name


def _checksum(pixels: Array) -> str:
    return f"{zlib.crc32(np.ascontiguousarray(pixels).tobytes()):08x}"


def _dabs_of(obj: Object, material: Material) -> Array | None:
    """(texels, 8): a place, a colour, and whether that is paint. None if the artist has painted nothing."""
    settings, piece = material_settings(material), piece_of(obj)
    pixels = png.pixels_of(images.read_texture(analyse(material).image))
    if settings.dabs and settings.dabbed == _checksum(pixels):
        return bare.from_text(settings.dabs)
    beneath, uvs = bare.from_text(settings.bare), piece.uvs("")
    kinds = bare.is_painted(pixels, beneath) * np.where(beneath[..., 3] == 0, _OVER_A_HOLE, _PAINTED)
    if uvs is None or not len(piece.loops) or not kinds.any():
        return None
    mesh = Mesh(apply(piece.matrix, piece.positions), piece.corner_vertices[piece.loops], uvs=uvs[piece.loops] % 1)
    rows, columns, places, is_border = _texels(mesh, len(pixels))
    dabs = np.column_stack([places, pixels[rows, columns], kinds[rows, columns]])[~is_border]
    return dabs.astype(np.float32) if len(dabs) else None


def _texels(mesh: Mesh, side: int) -> tuple[Array, Array, Array, Array]:
    """The rows and columns of the texels that a mesh shows, their places, and whether each only borders on a face."""
    corners = np.nan_to_num(mesh.uvs) * side
    texels, triangles, is_border = map(np.concatenate, zip(*covered_texels(corners, side), strict=True))
    last = len(texels) - 1 - np.unique((texels @ (1, side))[::-1], return_index=True)[1]
    texels, triangles, is_border = texels[last], triangles[last], is_border[last]
    low, high = mesh.bounds
    points = (mesh.positions - low) / np.maximum(high - low, 1e-6)
    places = np.einsum("nc,ncj->nj", barycentric(corners[triangles], texels + 0.5), points[mesh.triangles[triangles]])
    places += _FACING * unit(face_vectors(mesh.positions, mesh.triangles))[triangles]
    return side - 1 - texels[:, 1], texels[:, 0], places, is_border


def _dabbed(pixels: Array, mesh: Mesh, dabs: Array) -> Array:
    tree = KDTree(len(dabs))
    for number, place in enumerate(dabs[:, :3].tolist()):
        tree.insert(place, number)
    tree.balance()
    rows, columns, places, _ = _texels(mesh, len(pixels))
    nearest = dabs[[tree.find(place)[1] for place in places.tolist()]]
    shows = nearest[:, 7] > np.where(pixels[rows, columns, 3] == 0, _PAINTED, _UNPAINTED)
    painted = pixels.copy()
    painted[rows[shows], columns[shows]] = nearest[shows, 3:7]
    return painted
