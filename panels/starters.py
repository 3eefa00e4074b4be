"""The starters as a grid of pictures. Those are drawn one at a time, between the window's events."""

import contextlib

import bpy
import numpy as np
from bpy.app import timers
from bpy.types import Context

from ..model.kinds import Kind
from ..model.transforms import Array
from ..preview.gallery_pictures import thumbnail
from ..scene.data import modes
from ..scene.data.access import present
from ..scene.jobs.live import is_busy
from ..templates.starters import Starter, starters_of
from . import sprites
from .base import Layout, button, icon_of, wrapped
from .state import panel_state

_OPERATORS = {Kind.ITEM: "new_item", Kind.FURNITURE: "new_furniture"}
_SIDE = 128
_NO_PICTURE = np.zeros((1, 1, 4), np.uint8)
_CELL, _LINE = 3.4, 0.8
"""The height of a picture and of a line of its name, in rows of the panel."""
_NARROWEST = 76
"""Pixels across a cell, at the interface's normal scale."""
_PAUSE = 0.02

_pictures: dict[Starter, Array] = {}


def _pictured(kind: Kind) -> dict[str, Starter]:
    return {key: starter for key, starter in starters_of(kind).items() if key != "blank"}


def undrawn() -> Starter | None:
    return next((own for kind in _OPERATORS for own in _pictured(kind).values() if own not in _pictures), None)


def draw_next() -> float | None:
    if is_busy():
        return 1
    if starter := undrawn():
        _pictures[starter] = _NO_PICTURE  # so that one that fails is not tried for ever
        _pictures[starter] = thumbnail(starter.make(), _SIDE)
        modes.redraw("UI")
    return _PAUSE if starter else None


def prepare() -> None:
    """Start on the pictures that are missing. A popover is not redrawn as they arrive, so the tab asks early."""
    if not (bpy.app.background or timers.is_registered(draw_next)) and undrawn():
        timers.register(draw_next, first_interval=_PAUSE)


def stop() -> None:
    with contextlib.suppress(ValueError):
        timers.unregister(draw_next)


def draw_starters(layout: Layout, context: Context) -> None:
    """One kind at a time, in as many columns as the sidebar has room for."""
    state = panel_state(context)
    layout.row().prop(state, "starters", expand=True)
    width = context.region.width / (present(context.preferences).system.ui_scale or 1) if context.region else 0
    _draw_kinds(layout, context, [Kind[state.starters]], max(int(width - 40) // _NARROWEST, 2))


def _draw_kinds(layout: Layout, context: Context, kinds: list[Kind], columns: int) -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    row = layout.row(align=True)
    row.scale_y = 1.3
    for kind in kinds:
        button(row, _OPERATORS[kind], {"starter": "blank"}, text=f"Blank {kind.title()}", icon=icon_of(kind))
    more = row.row(align=True)
    more.ui_units_x = 4
    more.menu("TIEDUP_MT_more_assets")
    for kind in kinds:
        _draw_grid(layout, context, kind, columns)


def _draw_grid(layout: Layout, context: Context, kind: Kind, columns: int) -> None:
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
    cells = [
        (key, starter, wrapped(context, starter.label, _NARROWEST - 6)) for key, starter in _pictured(kind).items()
    ]
    for first in range(0, len(cells), columns):
        height = max(len(lines) for *_, lines in cells[first : first + columns])
        for key, starter, lines in cells[first : first + columns]:
            _draw_cell(grid.column(align=True), _OPERATORS[kind], key, starter, (lines + [""] * height)[:height])


def _draw_cell(cell: Layout, operator: str, key: str, starter: Starter, lines: list[str]) -> None:
    """A button cannot enlarge its icon. So a tall button is given no height of its own, and the picture lies on it."""
    beneath = cell.column(align=True)
    beneath.ui_units_y = 0.001
    tall = beneath.column(align=True)
    tall.scale_y = _CELL + _LINE * len(lines)
    button(tall, operator, {"starter": key}, text=" ")
    cell.template_icon(sprites.icon_id(_pictures.get(starter, _NO_PICTURE)), scale=_CELL)
    for line in lines:
        name = cell.row(align=True)
        name.alignment, name.scale_y = "CENTER", _LINE
        name.label(text=line, translate=False)


class TIEDUP_PT_starters(bpy.types.Panel):
    """Add an item, a piece of furniture, or clips alone"""

    bl_label = "New"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"  # so that it is shown only as a popover
    bl_ui_units_x = 31

    def draw(self, context: Context) -> None:
        _draw_kinds(present(self.layout), context, list(_OPERATORS), columns=7)
