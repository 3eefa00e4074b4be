"""Parts and surfaces. There is one operator to add each kind of part, made from its row."""

from typing import ClassVar

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Object

from ..model.errors import TiedUpError
from ..model.kinds import MODELS, WITH_SEATS
from ..model.material import to_hex
from ..model.names import listed
from ..model.options import enum_items
from ..parts.part import Part
from ..parts.table import PART_KINDS
from ..scene.data import modes
from ..scene.data.access import present, view_layer
from ..scene.data.assets import SceneAsset
from ..scene.data.part_settings import declare, from_property, is_part, part_of, to_property
from ..scene.edit import fields, sharing
from ..scene.edit.clips import rebase
from ..scene.edit.derived import updating
from ..scene.edit.materials import fill
from ..scene.edit.parts import adding, painting, rebuilding, removing
from ..scene.read.derived.sources import meshes_by_source
from ..scene.read.parts.state import Outcome, as_transformed, is_edited
from ..surfaces.table import Finish, Surface
from .base import AssetAction, AssetEdit, OnSelection, selected_meshes

_COMMON = PART_KINDS["BLOCK"].declared()
"""For the settings that every part has."""


def _active_first() -> list[Object]:
    """The active object counts only if it is selected, or nothing is."""
    active, selected = view_layer().objects.active, selected_meshes()
    return list(dict.fromkeys([*([active] if active and (active in selected or not selected) else []), *selected]))


class _AddPart(AssetEdit):
    part_kind: ClassVar[type[Part]]
    changes_any_mesh = False

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        kind = cls.part_kind
        needs_host = not kind.holds_a_seat and all(kind.usual(form).most_hosts() for form in kind.forms())
        lacks_host = needs_host and not any(obj in asset.meshes for obj in _active_first())
        return super().why_disabled(context, asset) or "Select a part or an attached mesh" * lacks_host

    def run(self, context: Context, asset: SceneAsset) -> str:
        kind, names = self.part_kind, ("surface", *self.part_kind.arguments)
        given = (name for name in names if self.properties.is_property_set(name))
        chosen = {name: from_property(getattr(self, name), *kind.declared()[name]) for name in given}
        made = adding.add_part(asset, kind, kind.forms()[getattr(self, kind.argument)], chosen, _active_first())
        for name in set(names).difference(chosen):  # for the Adjust Last Operation panel
            setattr(self, name, to_property(getattr(part_of(made), name)))
        modes.select_only([made])
        fields.follow_hitbox(asset)
        may_hinder = asset.traits.has_seats or Outcome.of(made).is_posed
        return f"Added {made.name}" + (rebase.follow_mesh(asset) if may_hinder else "")


def _operator_for(kind: type[Part]) -> type:
    declared = kind.declared()
    properties = {kind.argument: declare(*declared["form"])}
    properties |= {name: declare(*declared[name], "SKIP_SAVE") for name in ("surface", *kind.arguments)}
    members = {"bl_idname": f"tiedup.add_{kind.name()}", "bl_label": f"Add {kind.__name__}", "__doc__": kind.__doc__}
    members_of_kind = {"part_kind": kind, "kinds": kind.assets, "__annotations__": properties}
    return type(f"TIEDUP_OT_add_{kind.name()}", (_AddPart,), members | members_of_kind)


globals().update({operator.__name__: operator for operator in map(_operator_for, PART_KINDS.values())})


class _OnActivePart(AssetEdit):
    kinds = MODELS

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        obj = view_layer().objects.active
        is_chosen = obj and is_part(obj) and obj in asset.meshes
        return super().why_disabled(context, asset) or ("" if is_chosen else "Select a ready-made part")

    @staticmethod
    def part() -> Object:
        return present(view_layer().objects.active)


class TIEDUP_OT_rebuild_part(_OnActivePart):
    """Build the active part afresh from its settings. What you have reshaped is lost, and your paint stays"""

    bl_idname = "tiedup.rebuild_part"
    bl_label = "Rebuild"

    keep_paint: BoolProperty(
        name="Keep Paint", description="Off: show the bare surface again", default=True, options={"SKIP_SAVE"}
    )

    def question(self, context: Context, asset: SceneAsset) -> str:
        is_lost = is_edited(self.part()) and not as_transformed(self.part())
        return f"Lose what you have reshaped on {self.part().name}?" if is_lost else ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        uncarried = painting.uncarried(self.part()) if self.keep_paint else []
        rebuilding.rebuild(asset, self.part(), self.keep_paint)
        if uncarried:
            names = listed(material.name for material in uncarried)
            self.report({"WARNING"}, f"Paint cannot be carried over from a changed material. It is kept in {names}.")
        return f"Rebuilt {self.part().name}" + rebase.follow_mesh(asset)


class TIEDUP_OT_cut_holes(_OnActivePart):
    """Open the active board where a player passes through it. The holes follow the pose from then on"""

    bl_idname = "tiedup.cut_holes"
    bl_label = "Cut Holes"
    kinds = WITH_SEATS

    def run(self, context: Context, asset: SceneAsset) -> str:
        adding.cut_holes(asset, self.part())
        return f"Cut holes in {self.part().name}" + rebase.follow_mesh(asset)


class TIEDUP_OT_split_part(_OnActivePart):
    """Split the active clasp, or board with holes, into a half that stays and a half for Hinge or Slide"""

    bl_idname = "tiedup.split_part"
    bl_label = "Split"
    kinds = WITH_SEATS

    def run(self, context: Context, asset: SceneAsset) -> str:
        lids = adding.split(asset, self.part())
        modes.select_only(lids[:1])
        return f"Added {listed(obj.name for obj in lids)}. Hinge or Slide makes it open"


class TIEDUP_OT_keep_as_mesh(_OnActivePart):
    """Make the active part an ordinary mesh. It loses its settings, and is never rebuilt or called out of date"""

    bl_idname = "tiedup.keep_as_mesh"
    bl_label = "Keep as Mesh"

    def run(self, context: Context, asset: SceneAsset) -> str:
        sharing.require_editable(asset, self.part())
        adding.keep_as_mesh(sharing.own_object(asset, self.part()))
        return f"{self.part().name} is an ordinary mesh now"


class TIEDUP_OT_select_part(AssetAction):
    """Select one of the asset's parts or meshes"""

    bl_idname = "tiedup.select_part"
    bl_label = "Select Part"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(name="Part", description="The name of its object")

    def run(self, context: Context, asset: SceneAsset) -> str:
        modes.select_only([asset.object_named(self.name)])
        return ""


class TIEDUP_OT_remove_part(AssetEdit):
    """Delete the active part or mesh, with the parts that are fixed to it. What lay on it settles"""

    bl_idname = "tiedup.remove_part"
    bl_label = "Remove Part"
    kinds = MODELS

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        is_chosen = view_layer().objects.active in removing.listed_meshes(asset)
        return super().why_disabled(context, asset) or ("" if is_chosen else "Select a part in the list")

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"Removed {listed(removing.remove(asset, present(view_layer().objects.active)))}"


class TIEDUP_OT_update_parts(AssetEdit):
    """Rebuild the parts and attached sources that are out of date, and hide the sources. Parts that you edited stay"""

    bl_idname = "tiedup.update_parts"
    bl_label = "Update Parts"
    kinds = MODELS
    adopts = False

    def run(self, context: Context, asset: SceneAsset) -> str:
        chosen = selected_meshes()
        done = updating.update_parts(asset)
        if edited := [mesh for source, mesh in meshes_by_source(asset).items() if source in chosen]:
            modes.select_only(edited)
        for problem in done.problems:
            self.report({"WARNING"}, problem)
        outcomes = (("Rebuilt", done.rebuilt), ("Kept your edited", done.kept))
        said = [f"{verb} {listed(obj.name for obj in objects)}" for verb, objects in outcomes if objects]
        outcome = ". ".join(said) or ("" if done.problems else "Every part is up to date")
        return (outcome + rebase.follow_mesh(asset)).removeprefix(". ")


class TIEDUP_OT_fill_surface(OnSelection):
    """Paint the selected meshes as pixel art that follows their faces. Their old materials stay in the file"""

    bl_idname = "tiedup.fill_surface"
    bl_label = "Fill Surface"
    adopts = False
    changes_rigs = False

    surface: EnumProperty(name="Surface", description="What they are made of", items=enum_items(Surface))
    use_colour: declare(*_COMMON["use_colour"], "SKIP_SAVE")
    colour: declare(*_COMMON["colour"], "SKIP_SAVE")

    def run(self, context: Context, asset: SceneAsset) -> str:
        meshes = [obj for obj in selected_meshes() if obj.type == "MESH"]
        if not meshes:
            raise TiedUpError("Only a mesh can be painted. Attach makes one of a curve.")
        names = listed(obj.name for obj in meshes)
        if not self.properties.is_property_set("use_colour"):  # a script need give only the colour
            self.use_colour = self.properties.is_property_set("colour")
        fill.fill_surface(asset, meshes, Finish(Surface[self.surface], to_hex(self.colour) if self.use_colour else ""))
        return f"Painted {names} as {self.surface.lower()}"
