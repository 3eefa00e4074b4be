"""The active rig's clips, and the tools that make them."""

import bpy
from bpy.types import Context, Object

from ..model.errors import TiedUpError
from ..model.game.clip_names import IDLE
from ..model.game.content import SHIPPED_ACTIONS
from ..scene.data import own_poses
from ..scene.data.access import present, scene_of
from ..scene.data.assets import SceneAsset, active_asset, active_rig
from ..scene.data.cliplist import SceneClip
from ..scene.data.saved import object_settings
from ..scene.data.saved_types import ClipSettings, ObjectSettings
from ..scene.edit.clips import clip_list, handles, poses
from ..scene.jobs.motions import foreign_armatures
from ..templates.motion.poses import POSES
from .base import Layout, MakingPanel, button, faint_label, paragraph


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


class TIEDUP_MT_clip_tools(bpy.types.Menu):
    """Copy, import, mirror or mend clips"""

    bl_label = "More"

    def draw(self, context: Context) -> None:
        layout, asset = present(self.layout), present(active_asset(context))
        layout.operator_context = "INVOKE_DEFAULT"
        layout.menu("TIEDUP_MT_import_motion", icon="IMPORT")
        if asset.traits.has_mesh:
            layout.menu("TIEDUP_MT_copy_clips", text="Copy", icon="COPYDOWN")
        layout.separator()
        button(layout, "save_pose", icon="KEY_HLT")
        button(layout, "toggle_ik", icon="CON_KINEMATIC")
        button(layout, "mirror_pose", text="Mirror", icon="MOD_MIRROR")
        if not asset.traits.has_one_clip:
            button(layout, "rebase_clips", icon="FILE_REFRESH")
        button(layout, "name_actions", icon="SORTALPHA")


class TIEDUP_PT_clips(MakingPanel):
    bl_label = "Clips"

    def draw_header_preset(self, context: Context) -> None:
        asset = active_asset(context)
        if asset and (asset.traits.has_seats or asset.seats) and (rig := active_rig(context, asset)):
            faint_label(present(self.layout), f"{rig.name}  ")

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
        row = layout.row()
        row.template_list(
            "TIEDUP_UL_clips", "", object_settings(rig), "clips", object_settings(rig), "clip_index", rows=3, maxrows=3
        )
        tools = row.column(align=True)
        button(tools, "add_clip", text="", icon="ADD")
        button(tools, "remove_clip", text="", icon="REMOVE")
        is_playing = context.screen and context.screen.is_animation_playing
        tools.operator("screen.animation_play", text="", icon="PAUSE" if is_playing else "PLAY")

        column = layout.column(align=True)
        grid = column.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        is_frame = asset.traits.has_seats and rig == asset.rig
        if is_frame:
            button(grid, "generate_shake", text="Shake")
            button(grid, "name_actions")
        else:
            _draw_makers(grid, asset)
        button(grid, "pose_mode", depress=context.mode == "POSE")
        if not is_frame:
            grid.menu("TIEDUP_MT_clip_tools")
        if context.mode == "POSE" or not (clip_list.idle_of(rig) or asset.traits.has_one_clip):
            _draw_posing(column.row(align=True), asset, rig, is_frame)


def _draw_makers(grid: Layout, asset: SceneAsset) -> None:
    grid.menu("TIEDUP_MT_poses")
    if asset.traits.has_seats:
        button(grid, "generate_transitions", text="Enter, Exit")
    else:
        grid.operator_menu_enum("tiedup.generate_gait", "style", text="Gait")
    if asset.traits.is_worn:
        button(grid, "generate_postures", text="Postures")
    button(grid, "generate_struggle", text="Struggle")


def _draw_posing(row: Layout, asset: SceneAsset, rig: Object, is_frame: bool) -> None:
    if clip_list.idle_of(rig) or asset.traits.has_one_clip:
        button(row, "save_pose", icon="KEY_HLT")
    else:
        button(row, "save_pose", {"clip": IDLE}, text="Save Pose as Idle", icon="KEY_HLT")
    if not is_frame:
        button(row, "toggle_ik", icon="CON_KINEMATIC", depress=handles.has_handles(rig))
