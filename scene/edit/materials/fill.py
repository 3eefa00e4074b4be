"""Fill Surface: paints meshes with one of the ready-made surfaces."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Object

from ....formats import png
from ....model.material import Material, to_hex
from ....model.mesh import Mesh
from ....model.names import without_suffix
from ....surfaces.painter import material_of, new_pixels
from ....surfaces.table import Finish, Surface
from ...data.assets import SceneAsset
from ...data.part_settings import is_part
from ...data.saved import material_settings, object_settings
from ...read.materials import images
from ...read.materials.nodes import analyse
from ...read.parts.state import is_edited
from .. import sharing
from . import unwrapping
from .tint import is_tintable


def fill_surface(asset: SceneAsset, objects: Sequence[Object], surface: Surface) -> None:
    """A ready-made part takes it as its setting. Any other mesh is unwrapped, and its tint channels stay."""
    for obj in objects:
        sharing.require_editable(asset, obj)
    parts = [obj for obj in objects if is_part(obj) and obj in asset.meshes and not is_edited(obj)]
    if others := [obj for obj in objects if obj not in parts]:
        _paint(asset, others, surface)
    for obj in parts:
        object_settings(sharing.own_object(asset, obj)).part.surface = surface.name  # type: ignore[assignment]


def _paint(asset: SceneAsset, objects: Sequence[Object], surface: Surface) -> None:
    layout = unwrapping.Layout.of(objects, unwrapping.DENSITY)
    painted = {old: _material(layout, old, surface) for old in layout.materials}
    if not (layout.is_in_place and all(_shows(old, new) for old, new in painted.items())):
        layout.apply(asset, painted)


def _material(layout: unwrapping.Layout, old: Any, surface: Surface) -> Material:
    points, triangles, uvs, count = [], [], [], 0
    for piece, chosen, own in layout.users_of(old):
        points.append(unwrapping.as_modelled(piece))
        triangles.append(piece.corner_vertices[piece.loops[chosen]] + count)
        uvs.append(own)
        count += len(points[-1])
    mesh = Mesh(np.concatenate(points), np.concatenate(triangles), uvs=np.concatenate(uvs))
    finish = Finish(surface, channel=without_suffix(old.name) if old and is_tintable(old) else "")
    painted = material_of(new_pixels(mesh, layout.side, finish), finish)
    return replace(painted, tint=to_hex(material_settings(old).tint)) if finish.channel else painted


def _shows(old: Any, new: Material) -> bool:
    """For a material that is one image."""
    shown = images.read_texture(analyse(old).image_node.image)
    return new.texture is not None and np.array_equal(png.pixels_of(shown), png.pixels_of(new.texture))
