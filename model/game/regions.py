"""Body regions: the slots that an item takes, and the limbs that they give it."""

from collections.abc import Iterable
from dataclasses import dataclass

from .standards import LIMBS

_ARMS, _LEGS = ("rightArm", "leftArm"), ("rightLeg", "leftLeg")


@dataclass(frozen=True)
class Region:
    limbs: tuple[str, ...]
    typical: str
    neighbours: tuple[str, ...] = ()
    """The regions that an item in this one often covers too."""
    lies_on: tuple[str, ...] = ()
    """The limbs that carry an item here, if the region owns none."""


# From head to foot. Saved files number the regions by this order, so a new one goes last.
REGIONS = {
    "HEAD": Region(("head",), "hoods and helmets", ("EYES", "EARS", "MOUTH", "NECK")),
    "EYES": Region(("head",), "blindfolds", ("HEAD", "EARS")),
    "EARS": Region(("head",), "earplugs", ("HEAD",)),
    "MOUTH": Region(("head",), "gags and muzzles", ("HEAD",)),
    "NECK": Region((), "collars", lies_on=("body",)),
    "TORSO": Region(("body",), "jackets and harnesses", ("NECK", "WAIST", "WINGS")),
    "ARMS": Region(_ARMS, "handcuffs", ("HANDS", "FINGERS")),
    "HANDS": Region(_ARMS, "mittens", ("ARMS", "FINGERS")),
    "FINGERS": Region((), "finger cuffs", ("HANDS",), lies_on=_ARMS),
    "WAIST": Region(("body",), "belts", ("TAIL",)),
    "LEGS": Region(_LEGS, "ankle cuffs and leg wraps", ("FEET", "WAIST")),
    "FEET": Region(_LEGS, "shoes and foot cuffs", ("LEGS",)),
    "TAIL": Region((), "tails", lies_on=("body",)),
    "WINGS": Region((), "wings", lies_on=("body",)),
}

_WRITTEN_FIRST = ("ARMS", "HANDS", "LEGS", "FEET", "TORSO", "FINGERS", "WAIST")


def in_order(regions: Iterable[str]) -> list[str]:
    """Regions in the order that the guide's definitions list them."""
    chosen = set(regions)
    return [name for name in dict.fromkeys((*_WRITTEN_FIRST, *REGIONS)) if name in chosen]


def limbs_of(regions: Iterable[str]) -> list[str]:
    """The limbs that an item in these regions owns."""
    owned = {limb for name in regions if name in REGIONS for limb in REGIONS[name].limbs}
    return [limb for limb in LIMBS if limb in owned]


def limbs_under(regions: Iterable[str]) -> list[str]:
    """The limbs that an item in these regions is worn on, whether it owns them or not."""
    known = [REGIONS[name] for name in regions if name in REGIONS]
    return [limb for limb in LIMBS if any(limb in (region.limbs or region.lies_on) for region in known)]


def region_for(limb: str) -> str:
    """The widest region that owns a limb."""
    return next(name for name, region in REGIONS.items() if limb in region.limbs)
