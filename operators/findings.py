"""Validate, and the buttons of a finding."""

from dataclasses import replace

from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event

from ..model.errors import TiedUpError
from ..model.fix_labels import tooltip_of
from ..model.fixes import Fix, PlayClipAs
from ..model.names import counted, listed
from ..scene.data.access import present, window_manager
from ..scene.data.assets import SceneAsset, active_asset, refreshed
from ..scene.edit.fixes import applying, select
from ..scene.jobs import export
from ..scene.jobs.session import SESSION
from ..scene.read.detail import Detail
from ..validation.catalogue import RULES
from ..validation.framework import NOTE, Finding, tally
from .base import AssetAction, AssetEdit, Status


def _finding(asset: SceneAsset | None, index: int) -> Finding | None:
    findings = (SESSION.findings(asset) if asset else None) or []
    return findings[index] if index < len(findings) else None


class TIEDUP_OT_validate(AssetAction):
    """Run every rule of the mod on this asset"""

    bl_idname = "tiedup.validate"
    bl_label = "Validate"
    bl_options = set()

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"{asset.title}: {tally(export.validate(asset))}"


class TIEDUP_OT_select_finding(AssetAction):
    """Select what this is about, and frame it in the view"""

    bl_idname = "tiedup.select_finding"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Finding", description="Its place in the list", min=0)

    def run(self, context: Context, asset: SceneAsset) -> str:
        finding = _finding(asset, self.index)
        if not (finding and finding.select):
            raise TiedUpError("That finding has nothing to select. Validate again.")
        select.show(asset, finding.select, finding.moment)
        return ""


def _naming(operator: "TIEDUP_OT_fix", context: Context) -> PlayClipAs | None:
    """The finding's fix, if it is the one that asks for a clip and a name."""
    finding = _finding(active_asset(context), operator.index)
    return finding.fix if finding and isinstance(finding.fix, PlayClipAs) else None


def _unplayed_clips(operator: "TIEDUP_OT_fix", context: Context, _text: str) -> list[str]:
    return list(fix.clips) if (fix := _naming(operator, context)) else []


def _played_names(operator: "TIEDUP_OT_fix", context: Context, _text: str) -> list[str]:
    return list(fix.names) if (fix := _naming(operator, context)) else []


class TIEDUP_OT_fix(AssetEdit):
    """Fix this finding"""

    bl_idname = "tiedup.fix"
    bl_label = "Fix"
    bl_options = {"UNDO", "INTERNAL"}
    adopts = False

    index: IntProperty(name="Finding", description="Its place in the list", min=0)
    clip: StringProperty(
        name="Clip", description="Which of the unplayed clips to rename", search=_unplayed_clips, options={"SKIP_SAVE"}
    )
    play_as: StringProperty(
        name="Play As",
        description="Its new name. A backup action keeps a clip that has this name",
        search=_played_names,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_fix") -> str:  # type: ignore[override]
        finding = _finding(active_asset(context), properties.index)
        return tooltip_of(finding.fix) if finding and finding.fix else ""

    def invoke(self, context: Context, event: Event) -> Status:
        if not (fix := _naming(self, context)):
            return super().invoke(context, event)
        self.clip, self.play_as = next(name for name, source in fix.clips.items() if source == fix.clip), fix.name
        return window_manager().invoke_props_dialog(self, title="Choose a Name", confirm_text="Rename")

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("clip", "play_as"):
            layout.prop(self, name)

    def _as_chosen(self, fix: Fix) -> Fix:
        if not isinstance(fix, PlayClipAs):
            return fix
        for typed, offered in ((self.clip, fix.clips), (self.play_as, fix.names)):
            if typed and typed not in offered:
                raise TiedUpError(f"{typed!r} is not among {listed(offered, 12)}.")
        return replace(fix, clip=fix.clips.get(self.clip, fix.clip), name=self.play_as or fix.name)

    def run(self, context: Context, asset: SceneAsset) -> str:
        shown = _finding(asset, self.index)
        finding = shown and export.confirmed(asset, shown)
        if not (finding and finding.fix):
            raise TiedUpError("That finding has no fix. Validate again.")
        fix = self._as_chosen(finding.fix)
        applying.apply_fix(asset, fix)
        if rest := applying.remainder(replace(finding, fix=fix), export.validate(asset)):
            self.report({"WARNING"}, applying.not_cleared(rest))
            return ""
        return fix.description


class TIEDUP_OT_fix_all(AssetEdit):
    """Apply every fix that is not a matter of choice, as one undo step. The Info editor lists what was done"""

    bl_idname = "tiedup.fix_all"
    bl_label = "Fix All"
    bl_options = {"UNDO"}
    adopts = False

    def run(self, context: Context, asset: SceneAsset) -> str:
        fixed, refusals = applying.fix_all(asset, export.validate)
        for fix in (finding.fix for finding in fixed if finding.fix):
            self.report({"INFO"}, fix.description)
        for refusal in refusals:
            self.report({"WARNING"}, refusal)
        left = [found for found in SESSION.findings(refreshed(asset)) or () if found.severity is not NOTE]
        said = f"Fixed {counted(len(fixed), 'finding')}" if fixed else "Nothing was fixed"
        return f"{said}. Left: {tally(left)}" if left else said


class TIEDUP_OT_mute(AssetEdit):
    """Hide this rule's warnings and notes for this asset, in the batch export too, or show them again"""

    bl_idname = "tiedup.mute"
    bl_label = "Mute Rule"
    bl_options = {"UNDO", "INTERNAL"}

    rule: StringProperty(name="Rule", description="Its id")

    def run(self, context: Context, asset: SceneAsset) -> str:
        muted = asset.settings.muted
        if self.rule in muted:
            muted.remove(muted.find(self.rule))
        elif self.rule in RULES:
            muted.add().name = self.rule
        else:
            raise TiedUpError(f"There is no rule {self.rule!r}.")
        export.validate(asset, Detail.APPROXIMATE)
        return ""
