"""Parts: a menu for each kind, and the active part's settings."""

from typing import TYPE_CHECKING, ClassVar, cast

import bpy
from bpy.types import Context, Object

from ..model.kinds import MODELS
from ..parts.kinds.block import Block
from ..parts.kinds.hold import Held, Hold
from ..parts.part import Part
from ..parts.table import PART_KINDS
from ..scene.data.access import present, view_layer
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.links import is_linked
from ..scene.data.part_settings import is_part, part_of, property_name
from ..scene.data.saved import object_settings
from ..scene.read.parts.state import Outcome, as_transformed, is_edited
from ..surfaces.painter import swatch
from ..surfaces.table import Surface
from . import sprites
from .base import AssetPanel, Layout, button, labelled_row, paragraph

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems


def surface_buttons(layout: Layout, operator: str) -> None:
    """A row with one button for each surface, which shows it."""
    row = layout.row(align=True)
    row.scale_x = 4  # too wide, so that Blender shares the row out evenly
    for surface in Surface:
        button(row, operator, {"surface": surface.name}, text="", icon_value=sprites.icon_id(swatch(surface)))


class _Forms(bpy.types.Menu):
    part_kind: ClassVar[type[Part]]

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        kind, row = self.part_kind, layout.row()
        if kind is Hold:
            for place, column in ((place, row.column()) for place in Held):
                column.label(text=place.value.label)
                for form in kind.forms():
                    button(column, "add_hold", {"on": place.name, "kind": form.name}, text=form.value.label)
            return
        operator, column = f"add_{kind.name()}", row.column()
        for form in kind.forms():
            button(column, operator, {kind.argument: form.name}, text=form.value.label)
        if pairs := [form for form in kind.forms() if "together" in kind.usual(form).settings_in_use(0)]:
            column = row.column()
            for form in pairs:
                button(
                    column,
                    operator,
                    {kind.argument: form.name, "together": True},
                    text=f"Round Both {form.value.label}",
                )


def _menu_name(kind: type[Part]) -> str:
    return f"TIEDUP_MT_add_{kind.name()}"


globals().update(
    {
        _menu_name(kind): type(
            _menu_name(kind), (_Forms,), {"part_kind": kind, "bl_label": kind.__name__, "__doc__": kind.__doc__}
        )
        for kind in PART_KINDS.values()
    }
)


def _draw_kinds(layout: Layout, asset: SceneAsset | None, with_icons: bool) -> None:
    for kind in sorted(PART_KINDS.values(), key=lambda kind: kind.layer):
        if asset and asset.kind in kind.assets:
            layout.menu(_menu_name(kind), icon=cast("IconItems", kind.icon if with_icons else "NONE"))


class TIEDUP_MT_parts(bpy.types.Menu):
    """Add a ready-made part to the active asset"""

    bl_label = "TiedUp Part"

    def draw(self, context: Context) -> None:
        _draw_kinds(present(self.layout), active_asset(context), with_icons=True)


class TIEDUP_PT_parts(AssetPanel):
    bl_label = "Parts"
    bl_parent_id = "TIEDUP_PT_model"
    bl_options = set()
    kinds = MODELS
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        _draw_kinds(layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True), asset, with_icons=False)
        obj = view_layer().objects.active
        if obj and is_part(obj) and obj in asset.members:
            _draw_settings(layout, context, asset, obj)


def _draw_settings(layout: Layout, context: Context, asset: SceneAsset, obj: Object) -> None:
    settings, part = object_settings(obj).part, part_of(obj)
    column = layout.column()
    column.enabled = not is_linked(obj)
    column.prop(settings, property_name(type(part), "form"))
    column.prop(settings, "surface")
    row = labelled_row(column, "Own Colour")
    row.prop(settings, "use_colour", text="")
    if settings.use_colour:
        row.prop(settings, "colour", text="")
    for name in part.settings_in_use(Outcome.of(obj).ends):
        if name != "follows" or asset.traits.is_worn:
            (column.row() if isinstance(getattr(part, name), tuple | frozenset) else column).prop(settings, name)
    if asset.traits.has_seats and isinstance(part, Block) and part.can_be_cut and not part.cut:
        button(layout, "cut_holes", icon="MOD_BOOLEAN")
    if part.halves():
        button(layout, "split_part", icon="MOD_EDGESPLIT")
    if settings.problem:
        alert = layout.column()
        alert.alert = True
        paragraph(alert, context, settings.problem)
    elif obj.mode != "EDIT" and is_edited(obj) and not as_transformed(obj):
        paragraph(layout, context, "You have edited its mesh, so its settings wait until you rebuild it.")
        row = layout.row(align=True)
        button(row, "rebuild_part", icon="FILE_REFRESH")
        button(row, "keep_as_mesh", icon="MESH_DATA")
