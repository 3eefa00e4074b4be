"""What New Item, New Furniture and New Context offer. Nothing is built until it is chosen."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial

from ...model.asset import Asset
from ...model.kinds import Kind
from . import furniture, items
from .contexts import new_context
from .seats import new_seat
from .showroom import DESIGNS
from .wardrobe import OUTFITS

__all__ = ["STARTERS", "Starter", "new_context", "new_seat", "starters_of"]


@dataclass(frozen=True)
class Starter:
    kind: Kind
    label: str
    description: str
    build: Callable[[], Asset]

    def make(self) -> Asset:
        """It is built once, since fitting its clips takes a moment."""
        return replace(self._built, definition=deepcopy(self._built.definition))

    @cached_property
    def _built(self) -> Asset:
        return self.build()


def _item(key: str) -> Starter:
    return Starter(Kind.ITEM, OUTFITS[key].label, OUTFITS[key].description, partial(items.item_of, key, OUTFITS[key]))


def _furniture(key: str) -> Starter:
    design = DESIGNS[key]
    return Starter(Kind.FURNITURE, design.label, design.description, partial(furniture.furniture_of, key, design))


STARTERS = {
    "wrist_cuffs": _item("wrist_cuffs"),
    "blank": Starter(Kind.ITEM, "Blank", "The rig and an empty Idle, for parts or a mesh of your own", items.blank),
    **{key: _item(key) for key in OUTFITS},
    **{key: _furniture(key) for key in DESIGNS},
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
