"""What the panels share."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import blf
import bpy
from bpy.types import Context

from ..model.game.fields import Field, Type
from ..model.kinds import EVERY_KIND, Kind
from ..scene.data.access import present
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.fields import switch_of

Layout = Any
"""A UILayout. The stubs want an icon's name as a literal, and cannot know an operator's properties."""

_SIDEBAR = 280
"""Its default width, for when there is no window to ask."""
_MARGINS = 62
_PLACEHOLDERS = {"model": "From the id", "translation_key": "From the id", "animation_source": "Its own"}


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "TiedUp"


class AssetPanel(Sidebar):
    bl_options = {"DEFAULT_CLOSED"}
    kinds: ClassVar[tuple[Kind, ...]] = EVERY_KIND
    needs_settings: ClassVar[bool] = True

    @classmethod
    def poll(cls, context: Context) -> bool:
        asset = active_asset(context)
        return asset is not None and asset.kind in cls.kinds and bool(asset.collection or not cls.needs_settings)

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        asset = active_asset(context)
        assert asset
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.enabled = not (self.needs_settings and asset.is_newer)
        self.draw_asset(layout, context, asset)

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        raise NotImplementedError


def button(layout: Layout, operator: str, arguments: dict[str, Any] | None = None, **looks: Any) -> None:
    properties = layout.operator(f"tiedup.{operator}", **looks)
    for name, value in (arguments or {}).items():
        setattr(properties, name, value)


def paragraph(layout: Layout, context: Context, text: str, faint: bool = False) -> None:
    """Text that wraps to the sidebar's width, which a label does not."""
    column = layout.column(align=True)
    column.scale_y, column.active = 0.75, not faint
    scale = present(context.preferences).system.ui_scale or 1
    blf.size(0, present(context.preferences).ui_styles[0].widget.points * scale)
    for line in _lines(text, (context.region.width if context.region else _SIDEBAR) - _MARGINS * scale):
        column.label(text=line, translate=False)


def _lines(text: str, width: float) -> Iterator[str]:
    def fits(line: str) -> bool:
        return blf.dimensions(0, line)[0] <= width or len(line) < 2

    line = ""
    for word in text[:2000].split():
        if line and not fits(f"{line} {word}"):
            yield line
            line = ""
        line = f"{line} {word}".strip()
        while not fits(line):  # a path
            cut = next(end for end in range(2, len(line) + 1) if not fits(line[:end])) - 1
            cut = line.rfind("/", 1, cut) + 1 or cut
            yield line[:cut]
            line = line[cut:]
    yield line


def draw_fields(layout: Layout, group: Any, fields: Iterable[Field], *prefixes: str) -> None:
    """The fields whose paths start with each prefix in turn."""
    for field in (
        candidate
        for prefix in prefixes
        for candidate in fields
        if candidate.path.startswith(prefix) and not candidate.derived
    ):
        switch = switch_of(field)
        if field.type is Type.REGIONS:
            if switch:
                layout.column(heading=field.label).prop(group, switch, text="Override")
            if not switch or getattr(group, switch):
                toggles(layout, group, field.attribute, columns=3)
        elif switch:
            row = layout.row(align=True, heading=field.label)
            row.prop(group, switch, text="")
            if not getattr(group, switch):
                row.label(text=" Default")
            elif field.type is Type.FLAG:
                row.prop(group, field.attribute, text="Yes" if getattr(group, field.attribute) else "No", toggle=True)
            else:
                row.prop(group, field.attribute, text="")
        else:
            layout.prop(group, field.attribute, placeholder=_PLACEHOLDERS.get(field.path, ""))


def toggles(layout: Layout, group: Any, name: str, columns: int) -> None:
    """One button for each flag. Unlike Blender's own row of them, a click needs no Shift to add to the others."""
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
    grid.use_property_split = False
    for index, item in enumerate(group.bl_rna.properties[name].enum_items):
        grid.prop(group, f"{name}_toggles", index=index, text=item.name, toggle=True)


def entries(layout: Layout, asset: SceneAsset, rows: str) -> Iterator[tuple[Layout, Any]]:
    """A row of the panel for each entry of one of the asset's lists, which ends with its own − button."""
    for index, entry in enumerate(getattr(asset.settings, rows)):
        row = layout.row(align=True)
        row.use_property_split = False
        yield row, entry
        button(row, "remove_row", {"rows": rows, "index": index}, text="", icon="REMOVE")
