"""The menus that add parts: one with every kind side by side, and one for each kind."""

from collections.abc import Iterator
from typing import ClassVar, cast

import bpy
from bpy.types import Context

from ..parts.kinds.hold import Held, Hold
from ..parts.part import Part
from ..parts.table import PART_KINDS
from ..scene.data.access import Icon, present
from ..scene.data.assets import active_asset
from .base import Layout, button

Entries = list[tuple[str, dict[str, object]]]
"""Labels, each with its operator's arguments."""

_TALLEST = 13
"""Rows in a column of the wide menu, which short groups share."""


def _groups(kind: type[Part]) -> Iterator[tuple[str, Entries]]:
    if kind is Hold:
        for place in Held:
            holds: Entries = [(form.value.label, {"on": place.name, "kind": form.name}) for form in kind.forms()]
            yield f"Hold {place.value.label}", holds
        return
    yield kind.__name__, [(form.value.label, {kind.argument: form.name}) for form in kind.forms()]
    if pairs := [form for form in kind.forms() if "together" in kind.usual(form).settings_in_use(0)]:
        both: Entries = [(form.value.label, {kind.argument: form.name, "together": True}) for form in pairs]
        yield f"{kind.__name__} Round Both", both


def _draw_kinds(layout: Layout, kinds: list[type[Part]]) -> None:
    row, column, height = layout.row(), layout, _TALLEST
    for kind in kinds:
        for title, entries in _groups(kind):
            if height + len(entries) >= _TALLEST:
                column, height = row.column(), 0
            else:
                column.separator()
            column.label(text=title, icon=cast(Icon, kind.icon))
            for label, arguments in entries:
                button(column, f"add_{kind.name()}", arguments, text=label)
            height += len(entries) + 1


class _OneKind(bpy.types.Menu):
    part_kind: ClassVar[type[Part]]

    def draw(self, _context: Context) -> None:
        _draw_kinds(present(self.layout), [self.part_kind])


def _menu_for(kind: type[Part]) -> type:
    members = {"part_kind": kind, "bl_label": kind.__name__, "__doc__": kind.__doc__}
    return type(f"TIEDUP_MT_add_{kind.name()}", (_OneKind,), members)


globals().update({menu.__name__: menu for menu in map(_menu_for, PART_KINDS.values())})


def _kinds_for(context: Context) -> list[type[Part]]:
    asset = active_asset(context)
    kinds = (kind for kind in PART_KINDS.values() if asset and asset.kind in kind.assets)
    return sorted(kinds, key=lambda kind: (kind.holds_a_seat, kind.layer))


class TIEDUP_MT_add_part(bpy.types.Menu):
    """Add a ready-made part. Links and hardware go on the part that is selected"""

    bl_label = "Add Part"

    def draw(self, context: Context) -> None:
        _draw_kinds(present(self.layout), _kinds_for(context))


class TIEDUP_MT_parts(bpy.types.Menu):
    """Add a ready-made part to the active asset"""

    bl_label = "TiedUp Part"

    def draw(self, context: Context) -> None:
        for kind in _kinds_for(context):
            present(self.layout).menu(f"TIEDUP_MT_add_{kind.name()}", icon=cast(Icon, kind.icon))
