"""One list of findings, with Select and Fix on each."""

from bpy.types import Context

from ..model.problems import Severity
from ..scene.data.access import present, scene_of
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.saved import pack_settings
from ..scene.jobs.session import SESSION
from ..validation.framework import Finding
from .base import AssetPanel, Layout, button, paragraph

_ICONS = {Severity.ERROR: "CANCEL", Severity.WARNING: "ERROR", Severity.NOTE: "INFO"}
_MOST_SHOWN = 30


class TIEDUP_PT_findings(AssetPanel):
    bl_label = "Findings"
    bl_options = set()
    needs_settings = False

    def draw_header_preset(self, context: Context) -> None:
        asset, row = active_asset(context), present(self.layout).row(align=True)
        findings = [*((asset and SESSION.findings(asset)) or []), *SESSION.of_pack]
        for severity, icon in _ICONS.items():
            if count := sum(finding.severity is severity for finding in findings):
                row.label(text=str(count), icon=icon)  # type: ignore[arg-type]

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        layout.use_property_split = False
        findings = SESSION.findings(asset)
        row = layout.row(align=True)
        button(row, "validate", icon="VIEWZOOM")
        if any(found.fix and not found.fix.by_choice for found in findings or ()):
            button(row, "fix_all", icon="MODIFIER")
        row.prop(pack_settings(scene_of(context)), "live", text="", icon="FILE_REFRESH")
        if findings == [] and not SESSION.of_pack:
            layout.label(text="Nothing to fix", icon="CHECKMARK")
        if SESSION.is_approximate(asset):
            paragraph(layout, context, "Live findings skip the slow rules. Validate runs them all.", faint=True)
        for finding in SESSION.of_pack[:_MOST_SHOWN]:
            _draw_finding(layout.box(), context, finding, None)
        for index, finding in enumerate((findings or [])[:_MOST_SHOWN]):
            _draw_finding(layout.box(), context, finding, index)
        if len(findings or ()) > _MOST_SHOWN:
            layout.label(text=f"and {len(findings or ()) - _MOST_SHOWN} more")
        if asset.collection:
            for rule in [entry.name for entry in asset.settings.muted]:
                button(layout, "mute", {"rule": rule}, text=f"Unmute {rule}", icon="HIDE_ON", emboss=False)


def _draw_finding(box: Layout, context: Context, finding: Finding, index: int | None) -> None:
    """A finding about the pack has no index, and no buttons."""
    header = box.row(align=True)
    title = header.row()
    title.alert = finding.severity is Severity.ERROR
    title.label(text=finding.rule, icon=_ICONS[finding.severity], translate=False)
    paragraph(box, context, finding.message)
    if finding.hint:
        paragraph(box, context, finding.hint)
    if index is None:
        return
    if finding.severity is not Severity.ERROR:
        button(header, "mute", {"rule": finding.rule}, text="", icon="HIDE_OFF", emboss=False)
    row = box.row(align=True) if finding.select or finding.fix else None
    if finding.select:
        button(row, "select_finding", {"index": index}, icon="RESTRICT_SELECT_OFF")
    if finding.fix:
        button(row, "fix", {"index": index}, icon="MODIFIER")
