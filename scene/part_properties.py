"""The saved settings of a part, from the table of kinds, and the record of a derived mesh."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, Object, PropertyGroup

from ..parts.table import PART_KINDS
from .data.part_settings import declare, is_part, property_name
from .edit.parts import rebuilding
from .migrations import migrate


def _rebuild(settings: PropertyGroup, _context: Context) -> None:
    assert isinstance(settings.id_data, Object)
    if is_part(settings.id_data):  # which it is not while its settings are first written
        migrate()
        rebuilding.follow_settings(settings.id_data)


def _hidden_text(name: str, description: str) -> object:
    return StringProperty(name=name, description=description, options={"HIDDEN"})


class TIEDUP_PG_part(PropertyGroup):
    __annotations__ = {
        "kind": EnumProperty(
            name="Part",
            description="The kind of ready-made part that this mesh is",
            items=[(kind, kind.title(), "") for kind in ("NONE", *PART_KINDS)],
            options={"HIDDEN"},
        ),
        **{
            property_name(kind, name): declare(default, setting, update=_rebuild)
            for kind in PART_KINDS.values()
            for name, (default, setting) in kind.declared().items()
        },
        "host": PointerProperty(type=Object, name="Host", description="The mesh or the curve that it is fixed to"),
        "other_host": PointerProperty(type=Object, name="Other Host", description="The mesh that a link leads to"),
        "problem": _hidden_text("Problem", "Why its settings could not be built"),
    }


class TIEDUP_PG_slot(PropertyGroup):
    material: PointerProperty(type=bpy.types.Material, name="Material", description="What the slot held")


class TIEDUP_PG_record(PropertyGroup):
    made_as: EnumProperty(
        name="Made As",
        description="How this mesh was derived",
        items=[(kind, kind.title(), "") for kind in ("NONE", "PART", "SLIM", "ATTACHED")],
        options={"HIDDEN"},
    )
    source: PointerProperty(
        type=Object, name="Source", description="The curve, modifier stack or wide mesh that this mesh was made from"
    )
    result: PointerProperty(
        type=Object, name="Result", description="The mesh or the slim copy that was made from this", options={"HIDDEN"}
    )
    had_result: BoolProperty(name="Had Result", description="Whether one was ever made", options={"HIDDEN"})
    inputs: _hidden_text("Inputs", "Fingerprints of what it was made from")
    own: _hidden_text("Own", "A fingerprint of the mesh as it came out")
    slots: CollectionProperty(type=TIEDUP_PG_slot, options={"HIDDEN"})
    order: IntProperty(name="Order", description="Within a layer, a later mesh lies on top", options={"HIDDEN"})
    outcome: _hidden_text("Outcome", "What building a part gave besides its mesh, as JSON")
    flexible: BoolProperty(name="Flexible", description="Whether its weights were blended", options={"HIDDEN"})
    pose: _hidden_text("Pose", "The pose that it was attached in, as JSON. Empty: at rest")
    moved_figure: BoolProperty(
        name="Moved Figure", description="Whether Edit Source has put the figure in that pose", options={"HIDDEN"}
    )
