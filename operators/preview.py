"""The game preview."""

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context

from ..model.game.clip_names import SITUATIONS
from ..scene.data.access import scene_of
from ..scene.data.assets import SceneAsset
from ..scene.jobs import game_preview
from .base import Action, AssetAction


class TIEDUP_OT_preview(AssetAction):
    """Show the pose that the mod's rules give, with other items worn too. Your own objects are not touched"""

    bl_idname = "tiedup.preview"
    bl_label = "Game Preview"
    bl_options = {"UNDO"}

    situation: EnumProperty(
        name="Situation",
        description="What the player is doing",
        items=[(key, situation.label, " > ".join(situation.chain)) for key, situation in SITUATIONS.items()],
    )
    worn: StringProperty(
        name="Worn", description="Item ids, separated by spaces. Unset: the active item", options={"SKIP_SAVE"}
    )
    seat: StringProperty(name="Seat", description="A seat to sit on, such as chair/main", options={"SKIP_SAVE"})

    def run(self, context: Context, asset: SceneAsset) -> str:
        worn, seat = self.worn.split(), self.seat
        if not self.properties.is_property_set("worn"):
            worn = [asset.id] if asset.traits.is_worn else []
            own_seats = (
                other for other in game_preview.seats_in(scene_of(context)) if other.startswith(f"{asset.id}/")
            )
            seat = seat or next(own_seats, "")
        game_preview.enter(scene_of(context), self.situation, worn, seat)
        return ""


class TIEDUP_OT_leave_preview(Action):
    """Remove the preview, and show the scene as it was"""

    bl_idname = "tiedup.leave_preview"
    bl_label = "Leave Preview"
    bl_options = {"UNDO"}

    def perform(self, context: Context) -> str:
        game_preview.leave(scene_of(context))
        return ""
