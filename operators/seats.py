"""Furniture and its seats."""

from math import radians

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Object

from ..model.errors import TiedUpError
from ..model.game.clip_names import FURNITURE_SITUATIONS
from ..model.kinds import WITH_SEATS
from ..model.names import listed
from ..model.options import enum_items
from ..model.transforms import PIXEL, Array
from ..rigging.moving_parts import EDGES, Movement, hinged, sliding
from ..scene.data import modes
from ..scene.data.access import present, view_layer
from ..scene.data.assets import SceneAsset, active_rig
from ..scene.data.saved import object_settings
from ..scene.edit import fields
from ..scene.edit.furniture import furniture_clips, moving_parts, resting, seats
from ..scene.edit.parts.rebuilding import kept_as_parts
from ..templates.resting import Posture
from .base import AssetAction, AssetEdit, OnSelection, choices, meshes_in_edit_mode, selected_meshes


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


class TIEDUP_OT_generate_transitions(_OnSeat):
    """Add Enter and Exit clips that go between standing nearby and this seat's Idle, as ordinary keys"""

    bl_idname = "tiedup.generate_transitions"
    bl_label = "Generate Enter and Exit"

    def question(self, context: Context, asset: SceneAsset) -> str:
        return _before_replacing(self.rig(context, asset), "Enter", "Exit")

    def run(self, context: Context, asset: SceneAsset) -> str:
        furniture_clips.generate_transitions(asset, self.rig(context, asset))
        return "Made Enter and Exit"


class TIEDUP_OT_generate_shake(_OnFurniture):
    """Add the loop in which the frame rattles while somebody struggles, as ordinary keys"""

    bl_idname = "tiedup.generate_shake"
    bl_label = "Generate Shake"

    def question(self, context: Context, asset: SceneAsset) -> str:
        return _before_replacing(asset.rig, "Shake") if asset.rig else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        furniture_clips.generate_shake(asset)
        return "Made Shake"


def _before_replacing(rig: Object, *names: str) -> str:
    own = [clip.name for clip in furniture_clips.artists_own(rig, *names)]
    return f"Replace {listed(own)}? A backup action keeps the keys" if own else ""


class TIEDUP_OT_make_moving_part(OnSelection):
    """Give the selection a bone that opens it while the furniture is empty. As modelled it is shut. Keys are kept"""

    bl_idname = "tiedup.make_moving_part"
    bl_label = "Make Moving Part"
    kinds = WITH_SEATS

    kind: EnumProperty(
        name="Kind",
        description="How it opens",
        items=[("HINGE", "Hinge", "It swings on an edge"), ("SLIDE", "Slide", "It runs toward an edge")],
    )
    edge: EnumProperty(
        name="Edge",
        description="That of the hinge, or the one that it slides toward, as the furniture has them",
        items=[("AUTO", "Automatic", "By its shape"), *((name, name.title(), "") for name in EDGES)],
        options={"SKIP_SAVE"},
    )
    angle: FloatProperty(
        name="Angle",
        description="How far it swings. Below 0, the other way",
        subtype="ANGLE",
        default=radians(90),
        min=radians(-179),
        max=radians(179),
        options={"SKIP_SAVE"},
    )
    distance: FloatProperty(
        name="Distance",
        description="How far it slides. 0: most of its own length",
        subtype="PIXEL",
        min=0,
        max=256,
        options={"SKIP_SAVE"},
    )

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        layout.use_property_split = True
        for name in ("kind", "edge", "angle" if self.kind == "HINGE" else "distance"):
            layout.prop(self, name)

    def perform(self, context: Context) -> str:
        self.edited = meshes_in_edit_mode()
        return super().perform(context)

    def shaping(self, points: Array, centre: Array) -> Movement:
        if self.kind == "HINGE":
            return hinged(points, centre, self.edge, self.angle)
        return sliding(points, self.edge, self.distance * PIXEL)

    def run(self, context: Context, asset: SceneAsset) -> str:
        with kept_as_parts(asset):
            bone = moving_parts.make_moving_part(asset, selected_meshes(), self.edited, self.shaping)
        fields.follow_hitbox(asset)
        return f"The bone {bone} opens it in Idle, and shuts it in Occupied"


class TIEDUP_OT_rest_on(OnSelection):
    """Place and pose the selected seats on the top of the selected mesh. With no seat selected, as many as fit"""

    bl_idname = "tiedup.rest_on"
    bl_label = "Rest On"
    kinds = WITH_SEATS

    posture: EnumProperty(name="Posture", description="How the player rests on it", items=enum_items(Posture))

    def run(self, context: Context, asset: SceneAsset) -> str:
        meshes, chosen = selected_meshes(), [seat for seat in asset.seats if seat in view_layer().objects.selected[:]]
        if loose := [obj.name for obj in meshes if obj not in asset.meshes]:
            raise TiedUpError(f"Attach {listed(loose)} to this furniture first.")
        placed, problems = resting.rest_on(asset, meshes, chosen, Posture[self.posture])
        fields.follow_hitbox(asset)
        self.warn(problems)
        ids = listed(object_settings(seat).seat_id for seat in placed)
        return f"Put {ids} on {listed(obj.name for obj in meshes)}"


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
