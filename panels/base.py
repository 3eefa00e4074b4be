"""What the panels share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import ClassVar, Literal, TypedDict, TypeVar, Unpack, cast

import blf
import bpy
from bpy.types import Context

from ..model.game.fields import SEAT_FIELDS, Field, Type, lookup
from ..model.kinds import EVERY_KIND, KINDS, Kind
from ..scene.data.access import Icon, present, scene_of
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.fields import editable, label_of, switch_of
from ..scene.data.group_types import Group
from ..scene.data.lengths import pixels_of
from ..scene.data.project import project, project_fields
from ..scene.jobs.game_preview import is_previewing

Layout = bpy.types.UILayout


class Looks(TypedDict, total=False):
    """The arguments of `UILayout.operator` that say how a button looks."""

    text: str
    icon: Icon
    icon_value: int
    emboss: bool
    depress: bool
    translate: bool


Entry = TypeVar("Entry")

_SIDEBAR = 280
"""The sidebar's default width in pixels, for when there is no window to ask."""
_MARGINS = 62
_LONGEST = 2000
_POPOVER_UNITS = 17
_UNIT = 20
"""Pixels, at the interface's normal scale."""
_LINE_HEIGHT = 0.75
_SHORT_VALUE = 8
"""Letters that fit between a label and a button."""
_REGION_COLUMNS = 4
_LABEL_SHARE = 0.4
"""The share of a row that its label takes, as in Blender's own split properties."""


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "TiedUp"


class _OfAsset(bpy.types.Panel):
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


class AssetPanel(_OfAsset, Sidebar):
    bl_options = {"DEFAULT_CLOSED"}


class MakingPanel(AssetPanel):
    """Open at first. It steps aside during a preview, which hides the objects that it works on."""

    bl_options = set()

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and not is_previewing(scene_of(context))


class Popover(_OfAsset):
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"  # so that it is shown only as a popover
    bl_ui_units_x = _POPOVER_UNITS
    needs_settings = False

    def text_width(self) -> float:
        return (_POPOVER_UNITS - 1) * _UNIT


def icon_of(kind: Kind) -> Icon:
    return cast(Icon, KINDS[kind].icon)


def button(
    layout: Layout, operator: str, arguments: Mapping[str, object] | None = None, **looks: Unpack[Looks]
) -> None:
    properties = layout.operator(f"tiedup.{operator}", **looks)
    for name, value in (arguments or {}).items():
        setattr(properties, name, value)


def paragraph(layout: Layout, context: Context, text: str, faint: bool = False, width: float = 0) -> None:
    column = text_column(layout)
    column.active = not faint
    for line in wrapped(context, text, width):
        column.label(text=line, translate=False)


def text_column(layout: Layout) -> Layout:
    """A column whose labels are as close as the lines of a paragraph."""
    column = layout.column(align=True)
    column.scale_y = _LINE_HEIGHT
    return column


def wrapped(context: Context, text: str, width: float = 0) -> list[str]:
    """The lines that fit the sidebar, or a width in pixels at the interface's normal scale."""
    preferences = present(context.preferences)
    scale = preferences.system.ui_scale or 1
    blf.size(0, preferences.ui_styles[0].widget.points * scale)
    room = width * scale or (context.region.width if context.region else _SIDEBAR) - _MARGINS * scale
    return list(_lines(text[:_LONGEST], lambda line: blf.dimensions(0, line)[0] <= room or len(line) < 2))


def _lines(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and not fits(f"{line} {word}"):
            yield line
            line = ""
        line = f"{line} {word}".strip()
        while not fits(line):  # a path
            cut = next(end for end in range(2, len(line) + 1) if not fits(line[:end])) - 1
            cut = line.rfind("/", 1, cut) + 1 or cut
            yield line[:cut]
            line = line[cut:]
    if line:
        yield line


def faint_label(
    layout: Layout, text: str, alignment: Literal["EXPAND", "LEFT", "CENTER", "RIGHT"] = "EXPAND", icon: Icon = "NONE"
) -> None:
    row = layout.row()
    row.active, row.alignment = False, alignment
    row.label(text=text, icon=icon, translate=False)


def draw_fields(layout: Layout, group: Group, fields: Iterable[Field], *prefixes: str) -> None:
    """Draw the fields whose paths start with each of the prefixes, in that order."""
    asset = active_asset(bpy.context) if project().tables else None
    overruled = project_fields(asset.kind, asset.namespace, asset.id) if asset else {}
    for field in (field for prefix in prefixes for field in editable(fields) if field.path.startswith(prefix)):
        if (value := lookup(overruled, "seats." * (fields is SEAT_FIELDS) + field.path)) is not None:
            draw_overruled(layout, field, value)
        else:
            _draw_field(layout, group, field)


def draw_overruled(layout: Layout, field: Field, value: object) -> None:
    """Draw the project's value in place of a control that would do nothing, and a button that opens its file."""
    words = {
        Type.FLAG: "Yes" if value else "No",
        Type.REGIONS: ", ".join(map(label_of, value)) or "None" if isinstance(value, list) else "",
    }
    row = labelled_row(layout, field.label)
    text = words.get(field.type, f"{value}{' blocks' * field.is_length}")
    fits = len(text) <= _SHORT_VALUE
    row.label(text=text if fits else "Set by", translate=False)
    row.operator("wm.path_open", text="Project", icon="TEXT").filepath = str(project().file)
    if not fits:
        paragraph(layout, bpy.context, text)


def _draw_field(layout: Layout, group: Group, field: Field) -> None:
    if switch := switch_of(field):
        _draw_optional(layout, group, field, switch)
    elif field.type is Type.REGIONS:
        toggles(layout, group, field.attribute, columns=_REGION_COLUMNS)
    elif field.type is Type.SOUND:  # an id needs the panel's whole width
        column = layout.column(align=True)
        column.use_property_split = False
        column.label(text=field.label)
        column.prop(group, field.attribute, text="", icon="SOUND", placeholder="Search for a sound")
    else:
        layout.prop(group, pixels_of(field) or field.attribute, placeholder=field.unset)


def labelled_row(layout: Layout, text: str, share: float = _LABEL_SHARE) -> Layout:
    """A row for buttons, with a label in line with those of properties."""
    split = layout.split(factor=share)
    split.use_property_split = False
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text=text)
    return split.row(align=True)


def _draw_optional(layout: Layout, group: Group, field: Field, switch: str) -> None:
    """Draw an optional field: while unset, a button that names the default; once set, its value and a reset button."""
    row = labelled_row(layout, field.label)
    if not getattr(group, switch):
        row.prop(group, switch, text=field.unset, icon="GREASEPENCIL", toggle=True)
        return
    if field.type is Type.REGIONS:
        row.label(text="These regions")
        toggles(layout, group, field.attribute, columns=_REGION_COLUMNS)
    elif field.type is Type.FLAG:
        row.prop(group, field.attribute, text="Yes" if getattr(group, field.attribute) else "No", toggle=True)
    else:
        row.prop(group, field.attribute, text="")
    row.prop(group, switch, text="", icon="LOOP_BACK", toggle=True, invert_checkbox=True)


def enum_items(group: Group, name: str) -> "bpy.types.bpy_prop_collection[bpy.types.EnumPropertyItem]":
    return group.bl_rna.properties[name].enum_items  # type: ignore[attr-defined]


def toggles(layout: Layout, group: Group, name: str, columns: int) -> None:
    """One button for each flag. Unlike Blender's own row of them, a click needs no Shift to add to the others."""
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
    grid.use_property_split = False
    for index, item in enumerate(enum_items(group, name)):
        grid.prop(group, f"{name}_toggles", index=index, text=item.name, toggle=True)


def entries(layout: Layout, items: Iterable[Entry], rows: str) -> Iterator[tuple[Layout, Entry]]:
    """A row of the panel for each entry of one of the asset's lists, which ends with its own − button."""
    for index, entry in enumerate(items):
        row = layout.row(align=True)
        row.use_property_split = False
        yield row, entry
        button(row, "remove_row", {"rows": rows, "index": index}, text="", icon="REMOVE")
