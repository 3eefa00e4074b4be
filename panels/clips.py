"""The active rig's clips, and which one plays when."""

import bpy
from bpy.types import Context

from ..model.errors import TiedUpError
from ..model.game.clip_names import IDLE, SITUATIONS, playing
from ..model.game.content import SHIPPED_ACTIONS
from ..model.game.fields import ITEM_FIELDS
from ..model.game.motion_table import BOUND_MOTIONS, MOTIONS, motions_in_words
from ..model.game.motions import alike
from ..model.kinds import WORN
from ..model.names import listed
from ..scene.data import options, own_poses
from ..scene.data.access import present, scene_of
from ..scene.data.assets import SceneAsset, active_asset, active_rig
from ..scene.data.cliplist import SceneClip, listed_clips
from ..scene.data.saved import object_settings
from ..scene.data.saved_types import ClipSettings, ObjectSettings
from ..scene.edit.clips import clip_list, handles, poses
from ..scene.jobs.motions import foreign_armatures
from ..scene.jobs.session import SESSION
from ..templates.motion.poses import POSES
from .base import AssetPanel, Layout, button, draw_fields, entries, paragraph


class TIEDUP_UL_clips(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self,
        _context: Context,
        layout: Layout,
        data: ObjectSettings,
        item: ClipSettings,
        _icon: int,
        _owner: object,
        _index_name: str,
    ) -> None:
        layout.prop(item, "name", text="", emboss=False, icon="ACTION" if item.action else "ERROR")
        if item.action:
            first, last = SceneClip(data.id_data, item.name, item.action, item.slot).frame_range()
            length = layout.row()
            length.alignment, length.active = "RIGHT", False
            length.label(text=f"{last - first} frames" if last > first else "pose")


class TIEDUP_MT_copy_clips(bpy.types.Menu):
    """Copy the clips of another item or seat of this file"""

    bl_label = "Copy Clips From"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        asset = active_asset(context)
        sources = poses.clip_sources(asset, active_rig(context, asset)) if asset else {}
        layout.operator_context = "INVOKE_DEFAULT"
        for name, (other, _) in sources.items():
            button(layout, "copy_clips", {"source": name}, text=name if other.seats else other.title, translate=False)
        if not sources:
            layout.label(text=f"This file has no other {'seat' if asset and asset.seats else 'item'}")


class TIEDUP_MT_import_motion(bpy.types.Menu):
    """Key a motion from a file, or from another armature of this one, as a clip"""

    bl_label = "Import Motion"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_DEFAULT"
        button(layout, "import_clip", text="From a File…", icon="FILEBROWSER")
        if armatures := foreign_armatures(scene_of(context)):
            layout.separator()
        for obj in armatures:
            button(layout, "import_clip", {"source": obj.name}, text=obj.name, icon="ARMATURE_DATA", translate=False)


def _own_pose_names(layout: Layout) -> list[str]:
    try:
        return own_poses.names()
    except TiedUpError as error:
        layout.label(text=str(error), icon="ERROR", translate=False)
        return []


class TIEDUP_MT_poses(bpy.types.Menu):
    """Key a ready-made pose or one of your own, or keep the pose that is shown"""

    bl_label = "Pose"

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_DEFAULT"
        for key, pose in POSES.items():
            button(layout, "apply_pose", {"pose": key}, text=pose.label)
        layout.separator()
        names = _own_pose_names(layout)
        for name in names:
            button(layout, "apply_pose", {"own_pose": name}, text=name, icon="USER", translate=False)
        button(layout, "keep_pose", text="Keep This Pose…", icon="ADD")
        if names:
            layout.menu("TIEDUP_MT_forget_pose", icon="REMOVE")
        else:
            nothing_to_remove = layout.row()
            nothing_to_remove.enabled = False
            button(nothing_to_remove, "forget_pose", icon="REMOVE")


class TIEDUP_MT_forget_pose(bpy.types.Menu):
    """Remove a pose of your own from the Pose menu"""

    bl_label = "Remove Pose"

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_DEFAULT"
        for name in _own_pose_names(layout):
            button(layout, "forget_pose", {"name": name}, text=name, translate=False)


def _draw_action(layout: Layout, context: Context, asset: SceneAsset) -> None:
    layout.prop(asset.settings, "asset_id", text="Replaces")
    if asset.id not in SHIPPED_ACTIONS:
        text = "A new action cannot be hooked to an event yet. Choose one of the mod's to replace."
        paragraph(layout, context, text, faint=True)
    for name in ("priority", "other_fields"):
        layout.prop(asset.settings, name)


class TIEDUP_PT_clips(AssetPanel):
    bl_label = "Clips"
    bl_options = set()

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        rig = active_rig(context, asset)
        if asset.traits.has_fixed_id:
            layout.prop(asset.settings, "asset_id", text="Replaces")
        elif asset.traits.has_roles:
            _draw_action(layout, context, asset)
        elif not asset.traits.definition:
            layout.prop(asset.settings, "asset_id")
            paragraph(layout, context, "To play these clips, choose this library in an item's Clips From.", faint=True)
        if rig is None:
            return
        if asset.traits.has_seats or asset.seats:
            layout.label(text=rig.name, icon="ARMATURE_DATA", translate=False)
        row = layout.row()
        row.template_list(
            "TIEDUP_UL_clips", "", object_settings(rig), "clips", object_settings(rig), "clip_index", rows=3
        )
        tools = row.column(align=True)
        button(tools, "add_clip", text="", icon="ADD")
        button(tools, "remove_clip", text="", icon="REMOVE")
        tools.separator()
        is_playing = context.screen and context.screen.is_animation_playing
        tools.operator("screen.animation_play", text="", icon="PAUSE" if is_playing else "PLAY")

        row = layout.row(align=True)
        if clip_list.idle_of(rig) or asset.traits.has_one_clip:
            button(row, "save_pose", icon="KEY_HLT")
        else:
            button(row, "save_pose", {"clip": IDLE}, text="Save Pose as Idle", icon="KEY_HLT")
        button(row, "name_actions", icon="SORTALPHA")
        if asset.traits.has_seats and rig == asset.rig:
            button(layout, "generate_shake", text="Shake", icon="FORCE_TURBULENCE")
            return
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.menu("TIEDUP_MT_poses", text="Pose", icon="ARMATURE_DATA")
        button(grid, "mirror_pose", text="Mirror", icon="MOD_MIRROR")
        button(grid, "generate_struggle", text="Struggle", icon="FORCE_TURBULENCE")
        button(grid, "toggle_ik", icon="CON_KINEMATIC", depress=handles.has_handles(rig))
        if not asset.traits.has_seats:
            grid.operator_menu_enum("tiedup.generate_gait", "style", text="Gait", icon="MOD_DYNAMICPAINT")
        if asset.traits.is_worn:
            button(grid, "generate_postures", text="Postures", icon="POSE_HLT")
        if asset.traits.has_seats:
            button(grid, "generate_transitions", text="Enter, Exit", icon="ARROW_LEFTRIGHT")
        if asset.traits.has_mesh:
            grid.menu("TIEDUP_MT_copy_clips", text="Copy", icon="COPYDOWN")
        if not asset.traits.has_one_clip:
            button(grid, "rebase_clips", icon="FILE_REFRESH")
        grid.menu("TIEDUP_MT_import_motion", icon="IMPORT")


class _UnderClips(AssetPanel):
    bl_parent_id = "TIEDUP_PT_clips"
    kinds = WORN


class TIEDUP_PT_situations(_UnderClips):
    bl_label = "What Plays When"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        draw_fields(layout, asset.stated, ITEM_FIELDS, "animation_source")
        names = [clip.name for clip in listed_clips(asset.rig)] if asset.rig else []
        if source := asset.settings.item.animation_source.strip():
            names = list(options.facts(scene_of(context)).templates.get(source, ()))
            if (read := SESSION.outlines.get(asset.anchor.session_uid)) and read.borrowed_clips:
                names = read.played_rig.clip_names
        column = layout.column(align=True)
        first_with_chain = {situation.chain: key for key, situation in reversed(SITUATIONS.items())}
        for key, situation in SITUATIONS.items():
            if key != first_with_chain[situation.chain]:
                continue
            split = column.split(factor=0.52)
            split.label(text=situation.label)
            split.label(text=", ".join(playing(key, names)) or ("From the source" if source else "Nothing"))


class TIEDUP_MT_override_motion(bpy.types.Menu):
    """Choose the clip, the mode or the joints of one motion yourself"""

    bl_label = "Override a Motion"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        asset = active_asset(context)
        overridden = {row.name.strip().upper() for row in asset.settings.bindings} if asset else set()
        for name in BOUND_MOTIONS:
            row = layout.row()
            row.enabled = name not in overridden
            text = f"{name}: {MOTIONS[name].when}"
            button(row, "add_row", {"rows": "bindings", "name": name}, text=text, translate=False)
        layout.separator()
        button(layout, "add_row", {"rows": "bindings"}, text="Another of the Mod's Motions")


class TIEDUP_PT_bindings(_UnderClips):
    bl_label = "Biped Motions"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        groups = alike(SESSION.bindings(asset))
        for group in groups:
            first, column = group[0], layout.column(align=True)
            row = column.row()
            row.label(text=first.clip.name if first.clip else first.animation, icon="ACTION", translate=False)
            mode = row.row()
            mode.alignment = "RIGHT"
            mode.label(text=first.mode.replace("_", " ").title())
            paragraph(column, context, motions_in_words([binding.motion for binding in group]), faint=True)
        if SESSION.findings(asset) is None:
            paragraph(layout, context, "Validate to see what each motion plays.", faint=True)
        elif not groups:
            paragraph(layout, context, "The item holds no limb, so no motion is bound.", faint=True)
        for index, entry in enumerate(asset.settings.bindings):
            box = layout.box()
            row = box.row(align=True)
            row.prop(entry, "name")
            button(row, "remove_row", {"rows": "bindings", "index": index}, text="", icon="REMOVE")
            for name in ("clip", "mode", "joints"):
                box.prop(entry, name)
        layout.menu("TIEDUP_MT_override_motion", icon="ADD")
        draw_fields(layout, asset.stated, ITEM_FIELDS, "animations.")


class TIEDUP_PT_overrides(_UnderClips):
    bl_label = "Classic Overrides"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        settings = asset.settings
        layout.use_property_split = False
        layout.prop(settings, "use_animation_bones")
        if settings.use_animation_bones:
            for row, entry in entries(layout, settings.animation_bones, "animation_bones"):
                row.prop(entry, "name", text="")
                row.prop_menu_enum(entry, "limbs", text=listed(sorted(entry.limbs), 2) or "No limbs")
            button(layout, "add_row", {"rows": "animation_bones"}, text="Add Clip", icon="ADD")
        layout.label(text="Animations: " + ("by these names" if settings.aliases else "auto"))
        for row, alias in entries(layout, settings.aliases, "aliases"):
            row.prop(alias, "name", text="", placeholder="name")
            row.prop(alias, "clip", text="", placeholder="clip")
        button(layout, "add_row", {"rows": "aliases"}, text="Map a Name", icon="ADD")
