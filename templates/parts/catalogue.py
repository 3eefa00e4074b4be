"""The parts that there are. Saved files number the rows of each table by their order, so a new one goes last."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...model.designs import Design, PartKind
from ..surfaces import SURFACES


@dataclass(frozen=True)
class Form:
    label: str
    name: str
    """Of its object."""
    surface: str
    """The one that it has unless the artist chooses."""


@dataclass(frozen=True)
class Place(Form):
    region: str
    limb: str
    """`head`, `body`, or the right one of a pair."""
    low: float
    high: float
    """Heights on the resting figure, in pixels."""

    @property
    def is_pair(self) -> bool:
        return self.limb.startswith("right")


BANDS = {
    "EYES": Place("Eyes", "Blindfold", "CLOTH", "EYES", "head", 27, 29.5),
    "MOUTH": Place("Mouth", "Mouth Band", "CLOTH", "MOUTH", "head", 24.5, 26.5),
    "NECK": Place("Neck", "Collar", "LEATHER", "NECK", "body", 22.125, 24.625),
    "CHEST": Place("Chest", "Chest Strap", "LEATHER", "TORSO", "body", 18.5, 20.5),
    "WAIST": Place("Waist", "Belt", "LEATHER", "WAIST", "body", 12.5, 14.5),
    "UPPER_ARMS": Place("Upper Arms", "Arm Straps", "LEATHER", "ARMS", "rightArm", 20, 21.5),
    "WRISTS": Place("Wrists", "Cuffs", "IRON", "ARMS", "rightArm", 13.75, 15.25),
    "THIGHS": Place("Thighs", "Thigh Straps", "LEATHER", "LEGS", "rightLeg", 8.75, 10.75),
    "KNEES": Place("Knees", "Knee Straps", "LEATHER", "LEGS", "rightLeg", 6.5, 8),
    "ANKLES": Place("Ankles", "Shackles", "IRON", "FEET", "rightLeg", 2.75, 4.25),
}
SHELLS = {
    "HEAD": Place("Head", "Hood", "CLOTH", "HEAD", "head", 24, 32),
    "TORSO": Place("Torso", "Vest", "CLOTH", "TORSO", "body", 12, 24),
    "ARMS": Place("Arms", "Sleeves", "CLOTH", "ARMS", "rightArm", 13, 24),
    "HANDS": Place("Hands", "Mittens", "LEATHER", "HANDS", "rightArm", 12, 15.5),
    "LEGS": Place("Legs", "Leg Wraps", "CLOTH", "LEGS", "rightLeg", 1, 12),
    "FEET": Place("Feet", "Boots", "LEATHER", "FEET", "rightLeg", 0, 3.5),
}
LINKS = {
    "CHAIN": Form("Chain", "Chain", "IRON"),
    "ROPE": Form("Rope", "Rope", "ROPE"),
    "STRAP": Form("Strap", "Strap", "LEATHER"),
    "BAR": Form("Bar", "Bar", "IRON"),
}
HARDWARE = {
    "BUCKLE": Form("Buckle", "Buckle", "IRON"),
    "RING": Form("Ring", "Ring", "IRON"),
    "PADLOCK": Form("Padlock", "Padlock", "GOLD"),
    "STUDS": Form("Studs", "Studs", "IRON"),
}
FORMS: dict[PartKind, Mapping[str, Form]] = {"BAND": BANDS, "SHELL": SHELLS, "LINK": LINKS, "HARDWARE": HARDWARE}
PLACES: dict[PartKind, Mapping[str, Place]] = {"BAND": BANDS, "SHELL": SHELLS}

SIDES = {"FRONT": (0, 1), "BACK": (0, -1), "OUTSIDE": (1, 0), "INSIDE": (-1, 0)}
"""Where on a right limb something is fixed, as x and y. On the trunk and the head, the outside is the right."""

_SHELL_THICKNESS = 0.125
"""Less than a band's, so that a band lies over a shell."""


def form_items(forms: Mapping[str, Form]) -> list[tuple[str, str, str]]:
    """The choices of a Blender property."""
    return [(key, form.label, f"{form.name}, usually of {SURFACES[form.surface].name}") for key, form in forms.items()]


def place_of(design: Design) -> Place | None:
    return PLACES.get(design.kind, {}).get(design.form)


def usual_design(kind: PartKind, form: str, surface: str = "", host_surface: str = "") -> Design:
    """A part as it first arrives. A chain or a bar on gold is gold too."""
    surface = surface or FORMS[kind][form].surface
    if kind == "BAND":
        width = BANDS[form].high - BANDS[form].low
        return Design(kind, form, surface, width=width, coils=3 if form in ("CHEST", "UPPER_ARMS", "THIGHS") else 2)
    if kind == "SHELL":
        return Design(kind, form, surface, thickness=_SHELL_THICKNESS)
    if host_surface and SURFACES[host_surface].is_metal and surface == "IRON":
        surface = host_surface
    return Design(kind, form, surface, width={"STRAP": 1.5, "BAR": 0.75}.get(form, 1))


def settings_used(design: Design) -> list[str]:
    """The names of the fields that make a difference to it, apart from its form and surface."""
    place = place_of(design)
    together = ["together"] if place and place.is_pair else []
    match design.kind:
        case "BAND":
            return [*together, "shift", "coils" if design.surface == "ROPE" else "width", "thickness"]
        case "SHELL":
            return [*together, "thickness"]
        case "LINK":
            return ["side", "link_size" if design.form == "CHAIN" else "width", *["slack"] * (design.form != "BAR")]
    return ["shift"] if design.form == "STUDS" else ["side", "shift"]
