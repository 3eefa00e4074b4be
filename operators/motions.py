"""Motions from other programs."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event

from ..importing.motions.trimming import Trim
from ..rigging.humanoid_names import JOINTS, recognised
from ..scene.data.access import pose_bones, present, window_manager
from ..scene.data.assets import SceneAsset, active_rig
from ..scene.data.cliplist import known_names
from ..scene.data.compat import BLEND_RELATIVE
from ..scene.data.options import resolved
from ..scene.edit.clips.motions import LIMB_CHOICES, usual_name
from ..scene.jobs.motions import SUFFIXES, MotionRequest, import_motion
from ..scene.jobs.session import SESSION
from .base import AssetEdit, Status


def _bones(operator: "TIEDUP_OT_import_clip", _context: Context, _text: str) -> list[str]:
    """Those of the armature, or else of the file that was read last."""
    armature = None if operator.filepath else bpy.data.objects.get(operator.source)
    return list(pose_bones(armature).keys()) if armature and armature.type == "ARMATURE" else SESSION.motion_bones


def _clip_names(_operator: object, context: Context, _text: str) -> list[str]:
    asset = AssetEdit.asset(context) if AssetEdit.poll(context) else None
    rig = active_rig(context, asset) if asset else None
    return list(known_names(asset, rig)) if asset and rig else []


class TIEDUP_OT_import_clip(AssetEdit):
    """Key a motion from a BVH, FBX, glTF, emote or Epic Fight file, or from another armature, as a clip"""

    bl_idname = "tiedup.import_clip"
    bl_label = "Import Motion"

    filepath: StringProperty(
        name="File", description="The motion's file", subtype="FILE_PATH", options={"SKIP_SAVE"} | BLEND_RELATIVE
    )
    filter_glob: StringProperty(
        name="Filter",
        description="The files to show",
        default=";".join(f"*{suffix}" for suffix in SUFFIXES),
        options={"HIDDEN"},
    )
    source: StringProperty(
        name="Source",
        description="An armature of this file or, with a file, which of its animations. Empty: the file's first",
        options={"SKIP_SAVE"},
    )
    clip: StringProperty(
        name="Clip",
        description="The clip to make. A backup action keeps one that has this name. Empty: FullWalk, on an item",
        search=_clip_names,
        options={"SKIP_SAVE"},
    )
    limbs: EnumProperty(
        name="Limbs",
        description="What the motion moves",
        items=[(key, label, text) for key, (label, text, _) in LIMB_CHOICES.items()],
        options={"SKIP_SAVE"},
    )
    start: FloatProperty(
        name="Start", description="Leave out what comes before this second of the motion", min=0, options={"SKIP_SAVE"}
    )
    end: FloatProperty(
        name="End", description="Leave out what comes after this second. 0: nothing", min=0, options={"SKIP_SAVE"}
    )
    find_loop: BoolProperty(
        name="Find Loop",
        description="Keep only the part between Start and End that loops best, and make it end as it begins",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        is_frame = asset.traits.has_seats and active_rig(context, asset) not in asset.seats
        return super().why_disabled(context, asset) or ("Choose a seat" if is_frame else "")

    def invoke(self, context: Context, _event: Event) -> Status:
        asset = self.asset(context)
        self.clip = self.clip or (usual_name(asset, rig) if (rig := active_rig(context, asset)) else "")
        if self.source or self.filepath:
            return window_manager().invoke_props_dialog(self, confirm_text="Import")
        window_manager().fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.use_property_split, layout.use_property_decorate = True, False
        for name in ("clip", "limbs", "source", "start", "end", "find_loop"):
            layout.prop(self, name)
        header, body = layout.panel("tiedup_motion_bones", default_closed=True)
        header.label(text="Bones")
        if body:
            found, column = recognised(_bones(self, context, "")), body.column(align=True)
            for joint in JOINTS:
                column.prop(self, joint, placeholder=found.get(joint, ""), translate=False)

    def run(self, context: Context, asset: SceneAsset) -> str:
        joints = {joint: bone for joint in JOINTS if (bone := getattr(self, joint))}
        path = resolved(self.filepath) if self.filepath.strip() else None
        request = MotionRequest(
            path, self.source, self.clip, self.limbs, joints, Trim(self.start, self.end, self.find_loop)
        )
        clip, notes = import_motion(asset, self.rig(context, asset), request)
        for note in notes:
            self.report({"WARNING"}, note)
        return f"Keyed the motion as {clip.name}"


TIEDUP_OT_import_clip.__annotations__ |= {
    joint: StringProperty(
        name=joint.replace("_", " ").title(),
        description="The bone that starts at this joint. Empty: told by its name",
        search=_bones,
        options={"SKIP_SAVE"},
    )
    for joint in JOINTS
}
