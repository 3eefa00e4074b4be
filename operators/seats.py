"""Furniture and its seats."""

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from ..model.game.clip_names import FURNITURE_SITUATIONS
from ..model.kinds import WITH_SEATS
from ..scene.data import modes
from ..scene.data.assets import SceneAsset, active_rig
from ..scene.data.saved import object_settings
from ..scene.edit import fields, seats
from .base import AssetAction, AssetEdit, choices


class _OnFurniture(AssetEdit):
    kinds = WITH_SEATS


class _OnSeat(_OnFurniture):
    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        return super().why_disabled(context, asset) or (
            "" if active_rig(context, asset) in asset.seats else "Choose a seat"
        )


class TIEDUP_OT_add_seat(_OnFurniture):
    """Add a place for one more player, with a reference body and an Idle pose"""

    bl_idname = "tiedup.add_seat"
    bl_label = "Add Seat"

    seat_id: StringProperty(name="Id", description="Letters, digits and underscores", options={"SKIP_SAVE"})

    def run(self, context: Context, asset: SceneAsset) -> str:
        seat = seats.add_seat(asset, self.seat_id)
        modes.select_only([seat])
        return f"Added the seat {object_settings(seat).seat_id}"


class TIEDUP_OT_duplicate_seat(_OnSeat):
    """Copy this seat with its clips and settings, beside it or mirrored across the furniture"""

    bl_idname = "tiedup.duplicate_seat"
    bl_label = "Duplicate Seat"

    mirror: BoolProperty(name="Mirror", description="Exchange left and right", options={"SKIP_SAVE"})

    def run(self, context: Context, asset: SceneAsset) -> str:
        seat = seats.duplicate_seat(asset, self.rig(context, asset), self.mirror)
        modes.select_only([seat])
        return f"Added the seat {object_settings(seat).seat_id}"


class TIEDUP_OT_remove_seat(_OnSeat):
    """Delete this seat with its clips"""

    bl_idname = "tiedup.remove_seat"
    bl_label = "Remove Seat"

    def question(self, context: Context, asset: SceneAsset) -> str:
        return "Delete this seat with its clips?"

    def run(self, context: Context, asset: SceneAsset) -> str:
        seats.remove_seat(asset, self.rig(context, asset))
        modes.select_only([asset.require_rig()])
        return "Removed the seat"


class TIEDUP_OT_select_rig(AssetAction):
    """Work on this armature and its clips"""

    bl_idname = "tiedup.select_rig"
    bl_label = "Select Armature"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(name="Armature", description="The frame's or a seat's")

    def run(self, context: Context, asset: SceneAsset) -> str:
        modes.select_only([asset.rig_named(self.name)])
        return ""


class TIEDUP_OT_play_situation(_OnFurniture):
    """Show the frame and the seats together, as the game would"""

    bl_idname = "tiedup.play_situation"
    bl_label = "Play Situation"
    adopts = False

    situation: EnumProperty(
        name="Situation",
        description="What is happening",
        items=choices({name: " with ".join(filter(None, clips)) for name, clips in FURNITURE_SITUATIONS.items()}),
    )

    def run(self, context: Context, asset: SceneAsset) -> str:
        seats.play_situation(asset, self.situation)
        return ""


class TIEDUP_OT_fit_hitbox(_OnFurniture):
    """Size the hitbox to the model"""

    bl_idname = "tiedup.fit_hitbox"
    bl_label = "Fit to Mesh"

    def run(self, context: Context, asset: SceneAsset) -> str:
        return "The hitbox is {width:g} wide and {height:g} high".format(**fields.fit_hitbox(asset))
