"""A ready-made part's settings, mesh and texture, on its object."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Material, Object

from ...model import material as model
from ...model.designs import Design
from ...model.names import without_suffix
from ...templates.surfaces import SURFACES
from ..data.saved import material_settings, object_settings
from ..read.materials.nodes import analyse
from ..read.parts.settings import SETTINGS
from .materials import write_image


def write_design(obj: Object, design: Design, hosts: Sequence[Object]) -> None:
    """The kind is set last, since until then a change rebuilds nothing."""
    settings = object_settings(obj).part
    settings.kind = "NONE"
    for name in SETTINGS:
        setattr(settings, name, getattr(design, name))
    setattr(settings, design.kind.lower(), design.form)
    settings.host, settings.other_host = [*hosts, None, None][:2]
    settings.kind = design.kind


def repaint(material: Material, painted: model.Material, name: str) -> None:
    """Give a material that shows one image a new one, whatever else may use the old."""
    assert painted.texture
    node: Any = analyse(material).image_node
    old, node.image = node.image, None
    if old and not old.users:
        bpy.data.images.remove(old)
    node.image = write_image(name, painted.texture)
    material_settings(material).surface = painted.surface
    if without_suffix(material.name) in {surface.name for surface in SURFACES.values()} - {painted.name}:
        material.name = painted.name
