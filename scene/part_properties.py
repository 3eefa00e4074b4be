"""The saved settings of a ready-made part. Changing one rebuilds it."""

from collections.abc import Mapping
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, PropertyGroup

from ..templates.parts.catalogue import BANDS, FORMS, HARDWARE, LINKS, SHELLS, Form, form_items
from ..templates.surfaces import surface_items
from .edit.parts import part_meshes


def _rebuild(settings: Any, _context: Context) -> None:
    part_meshes.follow_settings(settings.id_data)


_LIVE: dict[str, Any] = {"options": set(), "update": _rebuild}


def _form(name: str, description: str, forms: Mapping[str, Form]) -> Any:
    return EnumProperty(name=name, description=description, items=form_items(forms), **_LIVE)


def _length(name: str, description: str, default: float, low: float, high: float) -> Any:
    limits: dict[str, Any] = {"default": default, "min": low, "max": high, "step": 12.5, "precision": 2}
    return FloatProperty(name=name, description=description, subtype="PIXEL", **limits, **_LIVE)


class TIEDUP_PG_part(PropertyGroup):
    kind: EnumProperty(
        name="Part",
        description="The kind of ready-made part that this mesh is",
        items=[(kind, kind.title(), "") for kind in ("NONE", *FORMS)],
        options={"HIDDEN"},
    )
    band: _form("Place", "What the band goes round", BANDS)
    shell: _form("Place", "What the shell covers", SHELLS)
    link: _form("Kind", "What joins the parts", LINKS)
    hardware: _form("Kind", "What sits on the part", HARDWARE)
    surface: EnumProperty(name="Surface", description="What it is made of", items=surface_items(), **_LIVE)
    together: BoolProperty(name="Round Both", description="One piece round both limbs, as they are in Idle", **_LIVE)
    shift: _length("Shift", "How far up the limb it is from its usual place", 0, -12, 12)
    width: _length("Width", "From edge to edge", 1.5, 0.5, 8)
    thickness: _length("Thickness", "How far it stands above the skin's outer layer", 0.375, 0.125, 3)
    coils: IntProperty(name="Coils", description="How often the rope goes round", default=3, min=1, max=9, **_LIVE)
    link_size: _length("Link Size", "The length of one link of the chain", 2.25, 1.5, 6)
    slack: _length("Slack", "How much longer it is than the straight way between its ends", 3, 0, 24)
    side: EnumProperty(
        name="Side",
        description="Where on the other part it is fixed",
        items=[
            ("AUTO", "Automatic", "Where it suits best"),
            ("FRONT", "Front", "The front of the limb, the trunk or the head"),
            ("BACK", "Back", "The back"),
            ("OUTSIDE", "Outside", "Away from the other limb; on the trunk or the head, the wearer's right"),
            ("INSIDE", "Inside", "Toward the other limb; on the trunk or the head, the wearer's left"),
        ],
        **_LIVE,
    )
    host: PointerProperty(type=bpy.types.Object, name="Host", description="The mesh that it is fixed to")
    other_host: PointerProperty(type=bpy.types.Object, name="Other Host", description="The mesh that a link leads to")
    built: StringProperty(name="Built", description="What it was last built from, as JSON", options={"HIDDEN"})
    problem: StringProperty(name="Problem", description="Why its settings could not be built", options={"HIDDEN"})
