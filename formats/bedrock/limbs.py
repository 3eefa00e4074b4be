"""The names that humanoid models and GeckoLib armour give to the player's limbs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...model.names import plain
from .geometry import Group

_WORDS = {
    "head": ("head", "hat", "helmet", "headwear"),
    "body": ("body", "torso", "chest", "chestplate", "jacket", "waist", "belt", "cape"),
    "Arm": ("arm", "upperarm", "lowerarm", "forearm", "sleeve", "shoulder", "elbow", "hand", "glove", "item"),
    "Leg": ("leg", "upperleg", "lowerleg", "thigh", "knee", "shin", "pants", "legging", "boot", "foot", "sock"),
}
_LIMB_OF = {word: limb for limb, words in _WORDS.items() for word in words}
_NAME = re.compile(
    r"(?P<prefix>armou?r|biped)?(?P<side>left|right)?(?P<word>[a-z]+?)(?P<late_side>left|right)?(?:armou?r|layer)?"
)


@dataclass(frozen=True)
class Anchor:
    """A bone whose name says where it is worn. Its children go with it."""

    index: int
    limb: str
    """One of the mod's LIMBS."""
    word: str
    """Its name without side or prefix."""
    prefixed: bool
    """Whether its name has one of GeckoLib's prefixes."""


def anchors_of(groups: Sequence[Group]) -> list[Anchor | None]:
    """For each bone, its own anchor or the one that it inherits from a parent; None if it has neither."""
    anchors: list[Anchor | None] = []
    for index, group in enumerate(groups):
        own, inherited = _anchor(index, group.name), None if group.parent is None else anchors[group.parent]
        anchors.append(own if own and (inherited is None or _overrules(own, inherited)) else inherited)
    return anchors


def _anchor(index: int, name: str) -> Anchor | None:
    found = _NAME.fullmatch(plain(name).rstrip("0123456789"))
    if not found or found["word"] not in _LIMB_OF:
        return None
    limb, side = _LIMB_OF[found["word"]], found["side"] or found["late_side"] or ""
    if bool(side) != (limb in ("Arm", "Leg")):
        return None
    return Anchor(index, side + limb, found["word"], bool(found["prefix"]))


def _overrules(own: Anchor, inherited: Anchor) -> bool:
    """Whether a bone's own name counts for more than its parent's anchor.

    An arm's does, under the body. That of a bone called `head`, in an ornament on a sleeve, does not."""
    return own.prefixed or own.limb == inherited.limb or (inherited.limb == "body" and not inherited.prefixed)
