"""What New Item, New Furniture and New Context offer. Nothing is built until it is chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ...model.asset import Asset
from ...model.kinds import Kind
from . import furniture, items
from .contexts import new_context
from .seats import new_seat
from .wardrobe import OUTFITS

__all__ = ["STARTERS", "Starter", "new_context", "new_seat", "starters_of"]


@dataclass(frozen=True)
class Starter:
    kind: Kind
    label: str
    description: str
    make: Callable[[], Asset]


def _item(key: str) -> Starter:
    return Starter(Kind.ITEM, OUTFITS[key].label, OUTFITS[key].description, partial(items.item_of, key, OUTFITS[key]))


STARTERS = {
    "wrist_cuffs": _item("wrist_cuffs"),
    "blank": Starter(Kind.ITEM, "Blank", "The rig and an empty Idle, for parts or a mesh of your own", items.blank),
    **{key: _item(key) for key in OUTFITS},
    "chair": Starter(Kind.FURNITURE, "Chair", "One seat with no lock, and dyeable cushions", furniture.chair),
    "cross": Starter(Kind.FURNITURE, "Cross", "An X-frame with one lockable seat and hinged clasps", furniture.cross),
    "double_pillory": Starter(
        Kind.FURNITURE, "Double Pillory", "Two lockable seats under a sliding board", furniture.double_pillory
    ),
    "cage": Starter(Kind.FURNITURE, "Cage", "Iron bars round one standing player, with a hinged door", furniture.cage),
    "pet_bed": Starter(Kind.FURNITURE, "Pet Bed", "A basket with dyeable cushions, to kneel in", furniture.pet_bed),
    "blank_furniture": Starter(
        Kind.FURNITURE, "Blank", "The frame and one seat, for a mesh of your own", furniture.blank
    ),
    "stand_walk": Starter(
        Kind.CONTEXT, "Walk Cycle", "A walk to replace the mod's own", partial(new_context, "stand_walk")
    ),
}


def starters_of(kind: Kind) -> dict[str, Starter]:
    """By the names that the kind's own operator takes. Each kind has a `blank`."""
    return {key.removesuffix(f"_{kind}"): starter for key, starter in STARTERS.items() if starter.kind is kind}
