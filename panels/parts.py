"""Ready-made parts: adding them, and the active one's settings."""

from typing import ClassVar

import bpy
from bpy.types import Context, Object

from ..model.designs import PartKind
from ..model.kinds import WORN
from ..scene.data.access import present, view_layer
from ..scene.data.assets import SceneAsset
from ..scene.data.saved import object_settings
from ..scene.read.parts.settings import design_of, is_edited, is_part
from ..templates.parts.catalogue import LINKS, PLACES, settings_used
from ..templates.surfaces import SURFACES, swatch
from . import sprites
from .base import AssetPanel, Layout, button, paragraph


def surface_buttons(row: Layout, operator: str) -> None:
    """One button for each surface, which shows it."""
    for surface in SURFACES:
        button(row, operator, {"surface": surface}, text="", icon_value=sprites.icon_id(swatch(surface)))


class _Places(bpy.types.Menu):
    part_kind: ClassVar[PartKind]

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        operator, row = f"add_{self.part_kind.lower()}", layout.row()
        for heading, together in (("On", False), ("Round Both", True)):  # a menu's columns must be filled in turn
            column = row.column()
            column.label(text=heading)
            column.separator()
            for key, place in PLACES[self.part_kind].items():
                if place.is_pair or not together:
                    button(column, operator, {"on": key, "together": together}, text=place.label)


class TIEDUP_MT_bands(_Places):
    """Add a strap, cuffs or coils of rope"""

    bl_label = "Band"
    part_kind = "BAND"


class TIEDUP_MT_shells(_Places):
    """Add a covering for a piece of the body"""

    bl_label = "Shell"
    part_kind = "SHELL"


class TIEDUP_MT_parts(bpy.types.Menu):
    """Add a ready-made part to the active item"""

    bl_label = "TiedUp Part"

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        layout.menu("TIEDUP_MT_bands", icon="MESH_TORUS")
        layout.menu("TIEDUP_MT_shells", icon="MESH_CUBE")
        layout.operator_menu_enum("tiedup.add_link", "kind", text="Link", icon="LINKED")
        layout.operator_menu_enum("tiedup.add_hardware", "kind", text="Hardware", icon="LOCKED")


class TIEDUP_PT_parts(AssetPanel):
    bl_label = "Parts"
    bl_parent_id = "TIEDUP_PT_model"
    bl_options = set()
    kinds = WORN
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        column = layout.column(align=True)
        row = column.row(align=True)
        row.menu("TIEDUP_MT_bands")
        row.menu("TIEDUP_MT_shells")
        row.operator_menu_enum("tiedup.add_hardware", "kind", text="Hardware")
        row = column.row(align=True)
        for key, form in LINKS.items():
            button(row, "add_link", {"kind": key}, text=form.label)
        obj = view_layer().objects.active
        if obj and is_part(obj) and obj in asset.members:
            _draw_settings(layout, context, obj)


def _draw_settings(layout: Layout, context: Context, obj: Object) -> None:
    settings, design = object_settings(obj).part, design_of(obj)
    column = layout.column()
    column.enabled = not obj.library
    for name in (design.kind.lower(), "surface", *settings_used(design)):
        column.prop(settings, name)
    if settings.problem:
        alert = layout.column()
        alert.alert = True
        paragraph(alert, context, settings.problem)
    elif obj.mode != "EDIT" and is_edited(obj):
        paragraph(layout, context, "You have reshaped or painted it, so its settings wait until you rebuild it.")
        row = layout.row(align=True)
        button(row, "rebuild_part", icon="FILE_REFRESH")
        button(row, "keep_as_mesh", icon="MESH_DATA")
