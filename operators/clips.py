"""Clips and poses."""

import re
from contextlib import suppress

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Object

from ..model.errors import TiedUpError
from ..model.game.clip_names import FURNITURE_CLIPS, IDLE, ITEM_CLIPS, SCOPES, SEAT_CLIPS, ClipName
from ..model.game.fields import MOVEMENT_STYLES
from ..model.kinds import MODELS, WORN, kinds_where
from ..model.names import counted, listed
from ..model.rig import Rig
from ..scene.data import modes, own_poses
from ..scene.data.access import present, window_manager
from ..scene.data.assets import SceneAsset, active_rig, refreshed
from ..scene.data.cliplist import SceneClip, clip_named, known_names, listed_clips
from ..scene.edit.clips import clip_list, generated, handles, poses, rebase
from ..scene.edit.parts import rebuilding
from ..templates.motion.poses import POSES
from .base import Action, AssetAction, AssetEdit, Status, choices

_CHOICES = {"item": choices(ITEM_CLIPS), "furniture": choices(FURNITURE_CLIPS), "seat": choices(SEAT_CLIPS)}
"""Blender keeps no reference to the items that a callback gives it."""


def _contexts(_operator: object, context: Context | None) -> list[tuple[str, str, str]]:
    asset = AssetEdit.asset(context) if context and AssetEdit.poll(context) else None
    if context is None or asset is None or not asset.traits.has_seats:
        return _CHOICES["item"]
    return _CHOICES["furniture" if active_rig(context, asset) == asset.rig else "seat"]


class _OnActiveClip(AssetEdit):
    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        rig = active_rig(context, asset)
        return super().why_disabled(context, asset) or (
            "" if rig and clip_list.active_clip(rig) else "Choose a clip first"
        )

    def clip(self, context: Context, asset: SceneAsset) -> SceneClip:
        clip = clip_list.active_clip(self.rig(context, asset))
        assert clip
        return clip


class _KeysPose(AssetEdit):
    def refit_parts(self, asset: SceneAsset) -> None:
        """A chain follows a new Idle at once. A script, which may key many poses, calls Update Parts itself."""
        if self.options.is_invoke:
            rebuilding.update_all(asset)


class TIEDUP_OT_pose_mode(AssetEdit):
    """Show the rig's bones, to pose them by hand. Press it again to go back"""

    bl_idname = "tiedup.pose_mode"
    bl_label = "Pose Mode"
    bl_options = {"UNDO"}

    def perform(self, context: Context) -> str:
        was_posing = context.mode == "POSE"
        modes.select_only([self.rig(context, self.asset(context))])
        modes.set_mode("OBJECT" if was_posing else "POSE")
        return ""


class TIEDUP_OT_add_clip(AssetEdit):
    """Add a clip for one of the mod's situations, starting from the Idle pose"""

    bl_idname = "tiedup.add_clip"
    bl_label = "Add Clip"

    context_name: EnumProperty(name="Context", description="When the game plays it", items=_contexts)
    scope: EnumProperty(
        name="Scope",
        description="Which limbs it may move",
        items=[(scope or "OWN", scope or "Own Limbs", text) for scope, text in SCOPES.items()],
    )
    variant: IntProperty(
        name="Variant",
        description="The game picks among variants at random. 0: the next one, if the name is taken",
        min=0,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, _event: Event) -> Status:
        return window_manager().invoke_props_dialog(self, confirm_text="Add")

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.use_property_split = True
        for name in ("context_name", *["scope"] * (self.asset(context).traits.is_worn), "variant"):
            layout.prop(self, name)

    def run(self, context: Context, asset: SceneAsset) -> str:
        rig = self.rig(context, asset)
        scope = self.scope if self.scope + self.context_name in known_names(asset, rig) else ""
        return f"Added {poses.add_clip(asset, rig, str(ClipName(self.context_name, scope, self.variant or None))).name}"


class TIEDUP_OT_remove_clip(_OnActiveClip):
    """Take this clip off the list. Its keys stay in the file as a backup action"""

    bl_idname = "tiedup.remove_clip"
    bl_label = "Remove Clip"

    def run(self, context: Context, asset: SceneAsset) -> str:
        clip = self.clip(context, asset)
        clip_list.set_aside(clip)
        clip_list.renumber(listed_clips(clip.rig))
        return f"Removed {clip.name}"


class TIEDUP_OT_save_pose(_KeysPose):
    """Key the posed bones, and no others, in the active clip"""

    bl_idname = "tiedup.save_pose"
    bl_label = "Save Pose"

    clip: StringProperty(name="Clip", description="Made if need be. Empty: the active one", options={"SKIP_SAVE"})

    def run(self, context: Context, asset: SceneAsset) -> str:
        clip, frame = poses.save_pose(asset, self.rig(context, asset), self.clip)
        self.refit_parts(asset)
        return f"Saved the pose in {clip.name}, on frame {frame}"


class TIEDUP_OT_name_actions(AssetEdit):
    """Take in the actions that look like clips, and give all of them the names that the mod looks for"""

    bl_idname = "tiedup.name_actions"
    bl_label = "Name Actions"
    adopts = False

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"Named {counted(clip_list.name_actions(asset), 'action')}"


class TIEDUP_OT_apply_pose(_KeysPose):
    """Key a pose in the active clip, or in Idle if that clip was generated. Other limbs keep their keys"""

    bl_idname = "tiedup.apply_pose"
    bl_label = "Apply Pose"

    pose: EnumProperty(
        name="Pose", description="The pose to key", items=[(key, pose.label, "") for key, pose in POSES.items()]
    )

    own_pose: StringProperty(
        name="Own Pose", description="The name of a pose that you have kept, in place of Pose", options={"SKIP_SAVE"}
    )

    clip: StringProperty(
        name="Clip",
        description="Made if need be. Empty: the active one, or Idle if that was generated",
        options={"SKIP_SAVE"},
    )

    def draw(self, _context: Context) -> None:
        for name in ("own_pose" if self.own_pose else "pose", "clip"):
            present(self.layout).prop(self, name)

    def clip_name(self, asset: SceneAsset, rig: Object) -> str:
        """Empty for the active clip."""
        return self.clip.strip() or (IDLE if poses.generated_from_idle(asset, rig) else "")

    def chosen(self) -> Rig:
        return poses.artists_own(self.own_pose) if self.own_pose else poses.ready_made(self.pose)

    def question(self, context: Context, asset: SceneAsset) -> str:
        rig, keyed = self.rig(context, asset), []
        name = self.clip_name(asset, rig)
        clip = clip_named(listed_clips(rig), name) if name else clip_list.active_clip(rig)
        with suppress(TiedUpError):  # `run` reports it
            keyed = poses.keyed_limbs(clip, self.chosen()) if clip else []
        limbs = (re.sub("(?=[A-Z])", " ", limb).lower() for limb in keyed)
        return f"Replace the keys of the {listed(limbs)} {f'in {name}' if name else 'on this frame'}?" if keyed else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        rig = self.rig(context, asset)
        playing = None if self.clip.strip() else poses.generated_from_idle(asset, rig)
        clip, frame = poses.apply_pose(asset, rig, self.chosen(), self.clip_name(asset, rig))
        said = f"Keyed {self.own_pose or POSES[self.pose].label} in {clip.name}, on frame {frame}"
        if not playing:
            self.refit_parts(asset)
            return said
        rebuilding.update_all(asset)  # first, since a step is as long as the chain allows
        try:
            followed = rebase.follow_idle(refreshed(asset), rig)
        except TiedUpError as error:  # the pose is keyed all the same
            self.report({"WARNING"}, f"The generated clips did not follow Idle. {error}")
            return said
        clip_list.activate(asset.scene, clip_named(listed_clips(rig), playing.name) or clip)
        return f"{said}. {listed(followed)} followed" if followed else said


class TIEDUP_OT_keep_pose(AssetAction):
    """Keep the pose that is shown under a name of your own, to use in any file"""

    bl_idname = "tiedup.keep_pose"
    bl_label = "Keep This Pose"
    bl_options = set()  # it writes a file, which undo cannot take back

    name: StringProperty(
        name="Name",
        description="It replaces a pose of yours with the same name. Empty: the asset's name",
        options={"SKIP_SAVE", "TEXTEDIT_UPDATE"},
    )

    def invoke(self, context: Context, _event: Event) -> Status:
        self.name = self.name or self.asset(context).title
        return window_manager().invoke_props_dialog(self, confirm_text="Keep")

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        layout.prop(self, "name")
        with suppress(TiedUpError):  # `run` reports it
            if self.name.strip() in own_poses.names():
                layout.label(text="This replaces your pose of that name", icon="ERROR")

    def run(self, context: Context, asset: SceneAsset) -> str:
        name = self.name.strip() or asset.title
        return f"Kept {listed(poses.keep_pose(asset, AssetEdit.rig(context, asset), name))} as {name}"


class TIEDUP_OT_forget_pose(Action):
    """Remove a pose of your own from the Pose menu. Clips that were keyed with it stay as they are"""

    bl_idname = "tiedup.forget_pose"
    bl_label = "Remove Pose"
    bl_options = set()  # it writes a file, which undo cannot take back

    name: StringProperty(name="Name", description="The pose to remove", options={"SKIP_SAVE"})

    def invoke(self, _context: Context, event: Event) -> Status:
        message = f"Remove {self.name} for every file? This cannot be undone"
        return window_manager().invoke_confirm(self, event, message=message, confirm_text="Remove", icon="WARNING")

    def perform(self, context: Context) -> str:
        own_poses.remove(self.name)
        return f"Removed {self.name}"


class TIEDUP_OT_mirror_pose(_OnActiveClip):
    """Exchange left and right throughout the active clip"""

    bl_idname = "tiedup.mirror_pose"
    bl_label = "Mirror Pose"

    def question(self, context: Context, asset: SceneAsset) -> str:
        return f"Replace the keys of {self.clip(context, asset).name} with their mirror image?"

    def run(self, context: Context, asset: SceneAsset) -> str:
        clip = poses.mirror(self.clip(context, asset))
        clip_list.activate(asset.scene, clip)
        return f"Mirrored {clip.name}"


class TIEDUP_OT_copy_clips(AssetEdit):
    """Copy the clips of another item of this file or, to a seat, those of another seat"""

    bl_idname = "tiedup.copy_clips"
    bl_label = "Copy Clips"
    kinds = MODELS

    source: StringProperty(name="From", description="The other item's or seat's id, or one such as chair/main")

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        is_frame = asset.traits.has_seats and active_rig(context, asset) not in asset.seats
        return super().why_disabled(context, asset) or ("Choose a seat" if is_frame else "")

    def question(self, context: Context, asset: SceneAsset) -> str:
        keyed = asset.rig and any(clip.curves for clip in listed_clips(self.rig(context, asset)))
        return "Replace the clips that have the same names? Backup actions keep them" if keyed else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        rig = self.rig(context, asset)
        if not (source := poses.clip_sources(asset, rig).get(self.source)):
            raise TiedUpError(f"There is no other {'seat' if asset.seats else 'item'} with the id {self.source!r}.")
        return f"Copied {counted(poses.copy_clips(asset, rig, *source), 'clip')}"


class TIEDUP_OT_generate_struggle(AssetEdit):
    """Add a seamless Struggle loop about the Idle pose, as ordinary keys. Each click gives another variant"""

    bl_idname = "tiedup.generate_struggle"
    bl_label = "Generate Struggle"

    strength: FloatProperty(name="Strength", description="How far the limbs pull", default=1, min=0, soft_max=3, max=10)
    frames: IntProperty(name="Length", description="In frames", default=30, min=2, soft_min=20, soft_max=40, max=2000)
    seed: IntProperty(name="Seed", description="0: a new one each time", min=0, options={"SKIP_SAVE"})

    def run(self, context: Context, asset: SceneAsset) -> str:
        rig = self.rig(context, asset)
        return f"Added {generated.generate_struggle(asset, rig, self.strength, self.frames, self.seed).name}"


class TIEDUP_OT_generate_gait(AssetEdit):
    """Add a cycle with steps as long as the item's chain allows, and set the movement style if there is none"""

    bl_idname = "tiedup.generate_gait"
    bl_label = "Generate Gait"
    kinds = kinds_where(lambda traits: not traits.has_seats)

    style: EnumProperty(
        name="Style",
        description="The way of moving",
        items=[(style, style.title(), "") for style in ("walk", *MOVEMENT_STYLES)],
    )

    overwrite: BoolProperty(
        name="Replace",
        description="Take the place of the item's first such clip, which a backup action keeps. Off: add a variant",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> Status:
        asset = self.asset(context)
        if not (earlier := asset.rig and generated.earlier_gait(asset, asset.rig, self.style)):
            return super().invoke(context, event)
        self.overwrite = self.overwrite or not self.properties.is_property_set("overwrite")
        return window_manager().invoke_props_dialog(self, title=f"This item has a {earlier.name} already")

    def question(self, context: Context, asset: SceneAsset) -> str:
        return "Replace the context's clip? A backup action keeps it" if asset.traits.has_one_clip else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        said = f"Added {generated.generate_gait(asset, asset.require_rig(), self.style, self.overwrite).name}"
        if not asset.traits.is_worn or self.style not in MOVEMENT_STYLES:
            return said
        if style := generated.movement_style(asset):
            return f"{said}. The movement style is {style}"
        return f"{said}. The item is not on the legs, so it gets no movement style and slows nobody"


class TIEDUP_OT_generate_postures(AssetEdit):
    """Add clips for sitting, kneeling and sneaking that keep the Idle's ties. Those that you have keyed stay"""

    bl_idname = "tiedup.generate_postures"
    bl_label = "Generate Postures"
    kinds = WORN

    overwrite: BoolProperty(
        name="Replace Mine",
        description="Also replace the postures that you keyed or edited. Backup actions keep them",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        if reason := super().why_disabled(context, asset):
            return reason
        is_served = asset.collection and not generated.needs_postures(asset)
        return "The mod's own postures serve an item that holds neither the legs nor the body" if is_served else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        done = generated.generate_postures(asset, self.overwrite)
        outcomes = (("Made", done.made), ("Kept your", done.kept))
        return ". ".join(f"{verb} {listed(names)}" for verb, names in outcomes if names)


class TIEDUP_OT_rebase_clips(AssetEdit):
    """Carry the other clips over to the present Idle. Legs that sit or kneel stay so, and backups keep the old keys"""

    bl_idname = "tiedup.rebase_clips"
    bl_label = "Carry Over"
    kinds = kinds_where(lambda traits: not traits.has_one_clip)

    def run(self, context: Context, asset: SceneAsset) -> str:
        changed = rebase.rebase_clips(asset, self.rig(context, asset))
        return f"Carried {listed(changed)} over to Idle" if changed else "The clips fit Idle already"


class TIEDUP_OT_toggle_ik(AssetEdit):
    """Add or remove handles for the hands and feet. Move one to pull its limb; they never reach the export"""

    bl_idname = "tiedup.toggle_ik"
    bl_label = "IK Handles"
    adopts = False

    def run(self, context: Context, asset: SceneAsset) -> str:
        rig = self.rig(context, asset)
        if handles.has_handles(rig):
            handles.remove_handles(asset, rig)
            return "Removed the IK handles. The clips keep the poses that were made with them"
        handles.add_handles(rig)
        return "Added IK handles. Move one in Pose Mode, then press Save Pose"
