"""Fill Surface: paints meshes with one of the ready-made surfaces."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ....formats import png
from ....model.material import Material, from_hex, to_hex
from ....model.mesh import Mesh
from ....model.names import without_suffix
from ....surfaces.painter import material_of, new_pixels
from ....surfaces.table import Finish
from ...data.access import present
from ...data.assets import SceneAsset
from ...data.part_settings import is_part
from ...data.saved import material_settings, object_settings
from ...read.materials import images
from ...read.materials.nodes import analyse
from ...read.parts.state import is_edited
from .. import sharing
from . import unwrapping
from .tint import is_tintable


def fill_surface(asset: SceneAsset, objects: Sequence[Object], finish: Finish) -> None:
    """A ready-made part takes it as its settings. Any other mesh is unwrapped, and its tint channels stay.

    With a colour, those channels take it as their default. Without one, a part keeps the colour that it has."""
    for obj in objects:
        sharing.require_editable(asset, obj)
    parts = [obj for obj in objects if is_part(obj) and obj in asset.meshes and not is_edited(obj)]
    channels = {_channel_of(slot.material) for obj in objects for slot in obj.material_slots}
    if others := [obj for obj in objects if obj not in parts]:
        _paint(asset, others, finish)
    colour = from_hex(finish.colour)
    for obj in parts:
        settings = object_settings(sharing.own_object(asset, obj)).part
        settings.surface = finish.surface.name  # type: ignore[assignment]
        if colour is not None:
            settings.colour, settings.use_colour = colour.tolist(), True
    for material in asset.materials if finish.colour else ():
        if (channel := _channel_of(material)) and channel in channels:
            tint = present(from_hex(replace(finish, channel=channel).tint))
            material_settings(sharing.asset_material(asset, material)).tint = tint.tolist()


def _channel_of(material: unwrapping.InSlot) -> str:
    return without_suffix(material.name) if material and is_tintable(material) else ""


def _paint(asset: SceneAsset, objects: Sequence[Object], finish: Finish) -> None:
    layout = unwrapping.Layout.of(objects, unwrapping.DENSITY)
    painted = {old: _material(layout, old, finish) for old in layout.materials}
    if not (layout.is_in_place and all(_shows(old, new) for old, new in painted.items())):
        layout.apply(asset, painted)


def _material(layout: unwrapping.Layout, old: unwrapping.InSlot, finish: Finish) -> Material:
    points, triangles, uvs, count = [], [], [], 0
    for piece, chosen, own in layout.users_of(old):
        points.append(unwrapping.as_modelled(piece))
        triangles.append(piece.corner_vertices[piece.loops[chosen]] + count)
        uvs.append(own)
        count += len(points[-1])
    mesh = Mesh(np.concatenate(points), np.concatenate(triangles), uvs=np.concatenate(uvs))
    finish = replace(finish, channel=_channel_of(old))
    painted = material_of(new_pixels(mesh, layout.side, finish), finish)
    return replace(painted, tint=to_hex(material_settings(old).tint)) if old and finish.channel else painted


def _shows(old: unwrapping.InSlot, new: Material) -> bool:
    """For a material that is one image."""
    shown = images.read_texture(analyse(old).image)
    return new.texture is not None and np.array_equal(png.pixels_of(shown), png.pixels_of(new.texture))
