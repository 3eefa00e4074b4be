"""Findings: one line of counts, which opens to a list. Its height is fixed, so a new finding moves no button."""

import bpy
from bpy.types import Context

from ..model.fix_labels import label_of, tooltip_of
from ..model.problems import Severity
from ..scene.data.access import Icon, present, scene_of
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.saved import pack_settings
from ..scene.jobs.session import SESSION
from .base import AssetPanel, Layout, Popover, button, faint_label, paragraph, text_column, wrapped
from .finding_rows import Row, chosen, rows_of
from .state import panel_state

_ICONS: dict[Severity, Icon] = {Severity.ERROR: "CANCEL", Severity.WARNING: "ERROR", Severity.NOTE: "INFO"}
_ROWS = 3
_LINES = 6


class TIEDUP_UL_findings(bpy.types.UIList):
    def filter_items(self, context: Context, data: object, name: str) -> tuple[list[int], list[int]]:  # type: ignore[override]
        used = len(rows_of(active_asset(context)))
        return [self.bitflag_filter_item * (index < used) for index in range(len(getattr(data, name)))], []

    def draw_filter(self, _context: Context, layout: Layout) -> None:
        faint_label(layout, "Errors first, then warnings and notes")

    def draw_item(  # type: ignore[override]
        self,
        context: Context,
        layout: Layout,
        _data: object,
        _slot: object,
        _icon: int,
        _owner: object,
        _name: str,
        index: int,
    ) -> None:
        row = rows_of(active_asset(context))[index]
        is_error = row.group is not None and row.group.severity is Severity.ERROR
        title = layout.row()
        title.active = row.group is not None
        icon: Icon = _ICONS[row.group.severity] if row.group else "BLANK1"
        title.label(text=row.title if row.is_own else f"Pack: {row.title}", icon=icon, translate=False)
        end = layout.row(align=True)
        end.alignment = "RIGHT"
        if len(row.findings) > 1:
            end.label(text=str(len(row.findings)))
        if row.is_own and not is_error:
            button(end, "mute", {"rule": row.rule}, text="", icon="HIDE_OFF" if row.group else "HIDE_ON", emboss=False)


class TIEDUP_PT_findings(AssetPanel):
    bl_label = "Findings"
    needs_settings = False

    def draw_header_preset(self, context: Context) -> None:
        counts = present(self.layout).row(align=True)
        findings = [finding for row in rows_of(active_asset(context)) for finding in row.findings]
        if context.screen and context.screen.is_animation_playing:
            faint_label(counts, "Paused while playing  ")
        elif not findings and (asset := active_asset(context)):
            faint_label(
                counts,
                "Not checked  "
                if SESSION.findings(asset) is None
                else "None so far  "
                if SESSION.is_approximate(asset) or asset.is_blank
                else "None  ",
            )
        for severity, icon in _ICONS.items():
            if count := sum(finding.severity is severity for finding in findings):
                part = counts.row(align=True)
                part.alert = severity is Severity.ERROR
                part.label(text=str(count), icon=icon)

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        layout.use_property_split = False
        tools = layout.row(align=True)
        button(tools, "validate", icon="VIEWZOOM")
        fix_all = tools.row(align=True)
        fix_all.active = any(found.fix and not found.fix.by_choice for found in SESSION.findings(asset) or ())
        button(fix_all, "fix_all", icon="MODIFIER")
        tools.prop(pack_settings(scene_of(context)), "live", text="", icon="FILE_REFRESH")

        column, state = layout.column(align=True), panel_state(context)
        column.template_list("TIEDUP_UL_findings", "", state, "slots", state, "row", rows=_ROWS, maxrows=_ROWS)
        rows = rows_of(asset)
        index, place = chosen(asset, rows)
        box = column.box().column(align=True)
        if rows and rows[index].group:
            _draw_finding(box, context, rows[index], place)
        else:
            box.active = False
            _draw_text(box, context, *_without_a_finding(asset, is_muted=bool(rows)))
            box.separator(factor=0.5)
            box.label(text="")
            box.label(text="")


def _without_a_finding(asset: SceneAsset, is_muted: bool) -> tuple[str, str]:
    if is_muted:
        return "This rule is muted for this asset.", "Click its eye to see its findings again."
    if asset.is_blank:
        return "There is nothing to check yet.", "Press Add Part."
    if SESSION.findings(asset) is None:
        return "Not checked yet.", "Press Validate."
    if SESSION.is_approximate(asset):
        return "Nothing to fix so far. Live findings skip the slow rules.", "Press Validate to run them all."
    return "Nothing to fix.", ""


def _draw_text(layout: Layout, context: Context, message: str, hint: str) -> bool:
    """Draw a message and its hint in a fixed number of lines. Returns whether all of the text fitted."""
    lines = wrapped(context, message) + wrapped(context, hint and f"→ {hint}")
    is_whole = len(lines) <= _LINES
    if not is_whole:
        last = lines[_LINES - 1]
        lines[_LINES - 1] = f"{last.rpartition(' ')[0] or last[:-2]}…"
    column = text_column(layout)
    for line in (lines + [""] * _LINES)[:_LINES]:
        column.label(text=line, translate=False)
    return is_whole


def _draw_finding(layout: Layout, context: Context, row: Row, place: int) -> None:
    finding, arguments = row.findings[place], {"index": present(row.group).indices[place]}
    is_whole = _draw_text(layout, context, finding.message, finding.hint)
    layout.separator(factor=0.5)
    select, steps, more = _thirds(layout)
    if row.is_own and finding.select:
        button(select, "select_finding", arguments, icon="RESTRICT_SELECT_OFF")
    else:
        select.label(text="")
    if len(row.findings) > 1:
        steps.prop(panel_state(context), "number", text="")
        steps.label(text=f" of {len(row.findings)}")
    else:
        steps.label(text="")
    more.popover("TIEDUP_PT_finding", text="Details" if is_whole else "Read All")
    if row.is_own and finding.fix:
        icon: Icon = "BRUSH_DATA" if finding.fix.by_choice else "MODIFIER"
        button(layout, "fix", arguments, text=label_of(finding.fix), icon=icon, translate=False)
    else:
        layout.label(text="")


def _thirds(layout: Layout) -> list[Layout]:
    split = layout.split(align=True)
    return [split.row(align=True) for _ in range(3)]


class TIEDUP_PT_finding(Popover):
    """The whole of this finding, with its rule and what its fix does"""

    bl_label = "Finding"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        if not (rows := rows_of(asset)):
            return
        index, place = chosen(asset, rows)
        if not (row := rows[index]).findings:
            return
        finding, width = row.findings[place], self.text_width()
        layout.label(text=row.title, icon=_ICONS[finding.severity], translate=False)
        fix = f"Fix: {tooltip_of(finding.fix)}." if row.is_own and finding.fix else ""
        for text in filter(None, (finding.message, finding.hint, fix)):
            paragraph(layout, context, text, width=width)
        faint_label(layout, f"Rule: {finding.rule}")
