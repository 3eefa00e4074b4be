"""New, adopt, duplicate and remove."""

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.game.clip_names import CONTEXTS
from ..model.game.generations import GENERATIONS
from ..model.kinds import Kind
from ..scene.data import modes
from ..scene.data.access import scene_of
from ..scene.data.assets import SceneAsset, assets_of
from ..scene.edit import bodies, lifecycle
from ..scene.jobs import game_preview
from ..templates.starters import new_context, starters_of
from ..templates.starters.clip_sets import clip_library, synced_action
from .base import Action, AssetEdit, Status, choices


def _starters(kind: Kind) -> list[tuple[str, str, str]]:
    return [(key, starter.label, starter.description) for key, starter in starters_of(kind).items()]


class _New(Action):
    name: StringProperty(name="Name", description="Empty: the starter's", options={"SKIP_SAVE"})
    skeleton: EnumProperty(
        name="Rig",
        description="The player rig to author on. Either exports to both generations of the mod",
        items=[(generation.name, generation.label, generation.description) for generation in GENERATIONS.values()],
    )

    @classmethod
    def description(cls, context: Context, properties: "_New") -> str:  # type: ignore[override]
        if not (hasattr(cls, "kind") and properties.is_property_set("starter")):
            return ""
        starter = starters_of(cls.kind)[properties.starter]  # type: ignore[attr-defined]
        return f"{starter.label}. {starter.description}"

    def made(self) -> Asset:
        return starters_of(self.kind)[self.starter].make()  # type: ignore[attr-defined]

    def perform(self, context: Context) -> str:
        game_preview.leave(scene_of(context))
        modes.set_mode("OBJECT")
        asset = lifecycle.create(scene_of(context), self.made(), self.name, GENERATIONS[self.skeleton].standard)
        if self.options.is_invoke:  # a script's view is left alone, and its blank item is on the arms
            if asset.traits.is_worn and asset.is_blank:
                asset.settings.item.regions = set()
            bodies.wear_skins()
            lifecycle.show_alone(asset)
            if len(assets_of(scene_of(context))) == 1:
                lifecycle.look_at(asset)
        return f"Added {asset.title}"

    def invoke(self, context: Context, _event: Event) -> Status:
        return self.execute(context)


class TIEDUP_OT_new_item(_New):
    """Add a wearable item that exports at once: a rig, a reference body, an Idle clip and a starter mesh"""

    bl_idname = "tiedup.new_item"
    bl_label = "New TiedUp Item"
    kind = Kind.ITEM

    starter: EnumProperty(
        name="Starter", description="What to begin with", items=_starters(Kind.ITEM), options={"SKIP_SAVE"}
    )


class TIEDUP_OT_new_furniture(_New):
    """Add a piece of furniture with a posed seat"""

    bl_idname = "tiedup.new_furniture"
    bl_label = "New Furniture"
    kind = Kind.FURNITURE

    starter: EnumProperty(
        name="Starter", description="What to begin with", items=_starters(Kind.FURNITURE), options={"SKIP_SAVE"}
    )


class TIEDUP_OT_new_context(_New):
    """Add a clip that replaces one of the mod's own postures"""

    bl_idname = "tiedup.new_context"
    bl_label = "New Context"

    name: StringProperty(name="Name", description="Unused: a context is named after its posture", options={"HIDDEN"})
    context_name: EnumProperty(
        name="Context", description="The posture to replace", items=choices(CONTEXTS), default="stand_walk"
    )

    def made(self) -> Asset:
        return new_context(self.context_name)


class TIEDUP_OT_new_clip_library(_New):
    """Add clips with no mesh, which any number of items can play through their Clips From"""

    bl_idname = "tiedup.new_clip_library"
    bl_label = "New Clip Library"

    def made(self) -> Asset:
        return clip_library()


class TIEDUP_OT_new_synced_action(_New):
    """Add an action that one player or two play together, for the biped generation"""

    bl_idname = "tiedup.new_synced_action"
    bl_label = "New Synced Action"

    players: IntProperty(name="Players", description="How many take part", default=1, min=1, max=2)

    def made(self) -> Asset:
        return synced_action(self.players)


class TIEDUP_OT_adopt(AssetEdit):
    """Make this hand-made scene an asset with settings of its own, as the export infers them"""

    bl_idname = "tiedup.adopt"
    bl_label = "Adopt"

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"Adopted {asset.title}"


class TIEDUP_OT_activate_asset(Action):
    """Work on this asset, and hide the others"""

    bl_idname = "tiedup.activate_asset"
    bl_label = "Show Asset"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Asset", description="Its place among the scene's assets", min=0)

    def perform(self, context: Context) -> str:
        game_preview.leave(scene_of(context))
        assets = assets_of(scene_of(context))
        if self.index >= len(assets):
            raise TiedUpError("There is no such asset.")
        lifecycle.activate(assets[self.index])
        lifecycle.show_alone(assets[self.index])
        return ""


class TIEDUP_OT_duplicate_asset(AssetEdit):
    """Copy this asset with its meshes, materials, clips and settings"""

    bl_idname = "tiedup.duplicate_asset"
    bl_label = "Duplicate Asset"

    def run(self, context: Context, asset: SceneAsset) -> str:
        copy = lifecycle.duplicate(asset)
        if self.options.is_invoke:
            lifecycle.show_alone(copy)
        return f"Added {copy.title}"


class TIEDUP_OT_remove_asset(AssetEdit):
    """Delete this asset's collection with all that only it uses"""

    bl_idname = "tiedup.remove_asset"
    bl_label = "Remove Asset"
    changes_rigs = False

    def question(self, context: Context, asset: SceneAsset) -> str:
        return f"Delete {asset.title} with its meshes and clips?"

    def run(self, context: Context, asset: SceneAsset) -> str:
        title = asset.title
        lifecycle.remove(asset)
        for other in assets_of(scene_of(context))[:1]:
            lifecycle.activate(other)
        return f"Removed {title}"
