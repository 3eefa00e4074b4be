"""The game preview."""

from pathlib import Path

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ..model.errors import TiedUpError
from ..model.game.clip_names import SITUATIONS, situation_of
from ..playback.pose.armour import Armour
from ..scene.data.access import scene_of
from ..scene.data.assets import SceneAsset
from ..scene.edit.materials.shown_variant import shown_index
from ..scene.jobs import game_preview, other_files
from .base import Action, AssetAction


class TIEDUP_OT_preview(AssetAction):
    """Show the pose that the mod's rules give, with other items worn too. Your own objects are not touched"""

    bl_idname = "tiedup.preview"
    bl_label = "Try On"
    bl_options = {"UNDO"}

    situation: EnumProperty(
        name="Situation",
        description="What the player is doing",
        items=[(key, situation.label, " > ".join(situation.chain)) for key, situation in SITUATIONS.items()],
    )
    worn: StringProperty(
        name="Worn",
        description="Ids of items and variants, of this file or the project's others, separated by spaces. "
        "Unset: the active item, or the variant that it shows",
        options={"SKIP_SAVE"},
    )
    seat: StringProperty(name="Seat", description="A seat to sit on, such as chair/main", options={"SKIP_SAVE"})
    clip: StringProperty(
        name="Clip",
        description="A clip to play, such as SitIdle. Unset: the one that the game picks in the situation",
        options={"SKIP_SAVE"},
    )
    variant: IntProperty(
        name="Variant",
        description="Which numbered clip plays where the game picks at random: 2 for Struggle.2. Unset: the first",
        min=0,
        options={"SKIP_SAVE"},
    )
    arms: EnumProperty(
        name="Player",
        description="Which player wears the items. Unset: the one that the active asset shows",
        items=[("WIDE", "Steve", "4-pixel arms"), ("SLIM", "Alex", "3-pixel arms, with each item's slim variant")],
        options={"SKIP_SAVE"},
    )
    game_size: BoolProperty(
        name="15/16 Size",
        description="On a seat, shrink the player as Minecraft does. Whether furniture shrinks with it is not known",
        options={"SKIP_SAVE"},
    )
    armour: EnumProperty(
        name="Armour",
        description="Armour for the figure to wear, as plain boxes of the game's size",
        items=[(piece.name, piece.value, "") for piece in Armour],
        options={"ENUM_FLAG", "SKIP_SAVE"},
    )
    file: StringProperty(
        name="File", description="Another .blend of the project, whose first item is worn too", options={"SKIP_SAVE"}
    )
    action: StringProperty(
        name="Synced Action",
        description="Show this action's players in place of the rest. Unset: the active one, unless Worn is set",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_preview") -> str:  # type: ignore[override]
        """Each button of an open preview passes every argument, so its tooltip is that of the one that it changes."""
        state = game_preview.state_of(scene_of(context))
        if state is None:
            return ""
        if properties.action != state.action and properties.action:
            return "Show the players of this synced action"
        if properties.file:
            return "Put on the first item of this file, as it is saved, and list its others"
        if set(properties.armour) != set(state.armour):
            return "Put this armour on, or take it off. It is plain boxes of the game's size"
        if properties.clip and properties.clip != state.clip:
            return "Play this clip, on everything that has it"
        if set(properties.worn.split()) != set(state.worn):
            return "Put this item on, or take it off"
        if properties.seat != state.seat:
            return "Take this seat, or leave it"
        if properties.situation != state.situation:
            return f"The game tries {', then '.join(SITUATIONS[properties.situation].chain)}"
        changed = (
            name for name in ("game_size", "arms", "variant") if getattr(properties, name) != getattr(state, name)
        )
        return next((properties.bl_rna.properties[name].description.partition(". Unset")[0] for name in changed), "")

    def run(self, context: Context, asset: SceneAsset) -> str:
        is_set = self.properties.is_property_set
        worn, seat, clip = self.worn.split(), self.seat, self.clip.strip()
        if not is_set("worn"):
            worn = [asset.ids[shown_index(asset) + 1]] if asset.traits.is_worn else []
            own_seats = (
                other for other in game_preview.seats_in(scene_of(context)) if other.startswith(f"{asset.id}/")
            )
            seat = seat or next(own_seats, "")
        if self.file:
            if not (items := other_files.items_in(Path(self.file))):
                raise TiedUpError(f"{Path(self.file).name} has no item.")
            worn = [*worn, items[0].id] if set(worn).isdisjoint(other_files.ids_of(items[0])) else worn
        situation = situation_of(clip) if clip and not is_set("situation") else self.situation
        arms = asset.settings.arms if asset.collection and not is_set("arms") else self.arms
        is_meant = asset.traits.has_roles and not (is_set("action") or is_set("worn") or seat)
        action = asset.id if is_meant else self.action
        request = game_preview.Request(
            situation, worn, seat, clip, self.variant, arms, self.game_size, action, sorted(self.armour)
        )
        game_preview.enter(scene_of(context), request)
        return ""


class TIEDUP_OT_leave_preview(Action):
    """Remove the preview, and show the scene as it was"""

    bl_idname = "tiedup.leave_preview"
    bl_label = "Leave Preview"
    bl_options = {"UNDO"}

    def perform(self, context: Context) -> str:
        game_preview.leave(scene_of(context))
        return ""
