"""What the mod calls its clips, and which one it plays when."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ..names import near_miss
from .standards import LIMBS

IDLE = "Idle"
OCCUPIED, SHAKE, LOCK_CLOSE, LOCK_OPEN = "Occupied", "Shake", "LockClose", "LockOpen"

ITEM_CLIPS = {
    "Idle": "Standing still. One frame; every other situation falls back on it",
    "Struggle": "Struggling. A loop of 20 to 40 frames",
    "Walk": "Walking. A loop",
    "Sneak": "Sneaking. One frame or a short loop",
    "SitIdle": "Sitting. One frame",
    "SitStruggle": "Struggling while sitting. A loop",
    "KneelIdle": "Kneeling. One frame",
    "KneelStruggle": "Struggling while kneeling. A loop",
    "Crawl": "Crawling. A loop",
    "Sit": "Sitting, when there is no SitIdle",
    "Kneel": "Kneeling, when there is no KneelIdle",
}
FURNITURE_CLIPS = {
    "Idle": "Nobody is seated",
    "Occupied": "Somebody is seated",
    "LockClose": "Once, as a seat is locked",
    "LockOpen": "Once, as a seat is unlocked",
    "Shake": "A loop, while somebody struggles",
}
SEAT_CLIPS = {
    "Idle": "The seated pose. Required",
    "Struggle": "A loop, while the player struggles",
    "Enter": "Once, for one second, on sitting down",
    "Exit": "Once, for one second, on getting up",
}
SCOPES = {
    "": "Moves only the limbs of the item's regions",
    "Full": "Also moves limbs that no other item holds, but not the head",
    "FullHead": "Also moves limbs that no other item holds, the head included",
}
FREE_LIMBS = {"": (), "Full": tuple(limb for limb in LIMBS if limb != "head"), "FullHead": LIMBS}
"""By a clip's scope, the limbs that it may move if no item owns them."""
LOOPS = frozenset({"Struggle", "Walk", "Sneak", "SitStruggle", "KneelStruggle", "Crawl", "Shake"})
GAITS = frozenset({"Walk", "Sneak", "Crawl"})


@dataclass(frozen=True)
class Situation:
    label: str
    chain: tuple[str, ...]
    """The clips that the game tries, in order."""
    context: str
    """The context clip that plays beneath the items. Empty if Minecraft's own pose shows there."""
    motion: str
    """The biped's nearest motion."""


SITUATIONS = {
    "STAND": Situation("Standing", ("Idle",), "stand_idle", "IDLE"),
    "WALK": Situation("Walking", ("Walk", "Idle"), "stand_walk", "WALK"),
    "SNEAK": Situation("Sneaking", ("Sneak", "Idle"), "stand_sneak", "SNEAK"),
    "STRUGGLE": Situation("Struggling", ("Struggle", "Idle"), "stand_struggle", "IDLE"),
    "SIT": Situation("Sitting", ("SitIdle", "Sit", "Idle"), "sit_idle", "SIT"),
    "SIT_STRUGGLE": Situation("Sitting, struggling", ("SitStruggle", "Struggle", "Sit", "Idle"), "sit_struggle", "SIT"),
    "KNEEL": Situation("Kneeling", ("KneelIdle", "Kneel", "Idle"), "kneel_idle", "KNEEL"),
    "KNEEL_STRUGGLE": Situation(
        "Kneeling, struggling", ("KneelStruggle", "Struggle", "Kneel", "Idle"), "kneel_struggle", "KNEEL"
    ),
    "CRAWL": Situation("Crawling", ("Crawl", "Idle"), "crawl_move", "SWIM"),
    "SPRINT": Situation("Sprinting", ("Walk", "Idle"), "stand_walk", "RUN"),
    "CROUCH": Situation("Crouching", ("Sneak", "Idle"), "", "KNEEL"),
    "RIDE": Situation("Riding", ("SitIdle", "Sit", "Idle"), "", "MOUNT"),
    "LOOK": Situation("Looking around", ("Idle",), "stand_idle", "IDLE"),
}

FURNITURE_SITUATIONS = {
    "Empty": ("Idle", None),
    "Occupied": ("Occupied", "Idle"),
    "Struggling": ("Shake", "Struggle"),
    "Entering": ("Occupied", "Enter"),
    "Leaving": ("Occupied", "Exit"),
    "Locking": ("LockClose", "Idle"),
    "Unlocking": ("LockOpen", "Idle"),
}
"""The clips that the frame and its seats play together. Either falls back on its Idle."""

CONTEXTS = {
    "stand_idle": "Standing still",
    "stand_walk": "Walking",
    "stand_sneak": "Sneaking",
    "stand_struggle": "Struggling while standing",
    "sit_idle": "Sitting",
    "sit_struggle": "Struggling while sitting",
    "kneel_idle": "Kneeling",
    "kneel_struggle": "Struggling while kneeling",
    "shuffle_idle": "Standing, with the shuffle style",
    "shuffle_walk": "Walking in short steps",
    "hop_idle": "Standing, with the hop style",
    "hop_walk": "Hopping with the feet together",
    "waddle_idle": "Standing, with the waddle style",
    "waddle_walk": "Rocking from side to side while walking",
    "crawl_idle": "Resting on all fours",
    "crawl_move": "Moving on all fours",
}

TEMPLATE_FOLDER = "tiedup:models/gltf/templates/"
TEMPLATES = {
    "tiedup:models/gltf/templates/handcuff_anims.glb": ("Idle", "Struggle", "SitIdle"),
    "tiedup:models/gltf/templates/leg_restraint_anims.glb": ("Idle", "Walk", "SitIdle"),
    "tiedup:models/gltf/templates/full_body_anims.glb": ("Idle", "Walk", "Struggle", "SitIdle"),
}
"""The mod's own files for `animation_source`, with the clips that each holds."""
TEMPLATE_REGIONS = dict(zip(TEMPLATES, (("ARMS",), ("LEGS",), ("ARMS", "LEGS", "TORSO")), strict=True))
"""The regions that each template poses, guessed from its name."""


@dataclass(frozen=True)
class ClipName:
    """`FullStruggle.2` is the scope Full, the context Struggle and the variant 2. Any text parses."""

    context: str
    scope: str = ""
    variant: int | None = None

    @classmethod
    @lru_cache(maxsize=1024)
    def parse(cls, name: str) -> "ClipName":
        match = re.fullmatch(r"((?:FullHead|Full)(?=[A-Z]))?(.*?)(?:\.([0-9]{1,9}))?(?:\.[0-9]{3})*", name, re.DOTALL)
        assert match
        return cls(match[2], match[1] or "", int(match[3]) if match[3] else None)

    @property
    def base(self) -> str:
        return self.scope + self.context

    def __str__(self) -> str:
        return self.base if self.variant is None else f"{self.base}.{self.variant}"


SCOPED_ITEM_CLIPS = tuple(scope + context for scope in SCOPES for context in ITEM_CLIPS)


def intended(name: str, known: Iterable[str]) -> str | None:
    """The right spelling of a clip's name, its variant kept; None if it resembles none of the `known`."""
    parsed = ClipName.parse(re.sub(r"(?<=[A-Za-z])[ _-]?([0-9]+)$", r".\1", name.strip()))
    known = tuple(known)
    base = parsed.base if parsed.base in known else near_miss(parsed.base, known, 0.8)
    if base is None and len(parsed.base) > 3:  # two letters swapped make a short name look unlike itself
        base = next(
            (known_name for known_name in known if sorted(known_name.lower()) == sorted(parsed.base.lower())), None
        )
    return str(ClipName(base, variant=parsed.variant)) if base else None


def renumbered(names: Sequence[str]) -> list[str]:
    """The names with their variants as the game scans them: from 1, with no gap, repeat or lone number."""
    parsed = [ClipName.parse(name) for name in names]
    groups = defaultdict(list)
    for index, name in enumerate(parsed):
        groups[name.base].append(index)
    for group in groups.values():
        group.sort(key=lambda i: (parsed[i].variant is not None, parsed[i].variant, len(names[i])))
        start = 0 if len(group) == 1 or parsed[group[0]].variant is None else 1
        for number, index in enumerate(group, start):
            parsed[index] = replace(parsed[index], variant=number or None)
    return [str(name) for name in parsed]


def never_scanned(names: Sequence[str]) -> list[str]:
    """The variants that the game does not find. It stops at the first absent number, unless that is 1."""
    parsed = {name: ClipName.parse(name) for name in names}

    def is_found(name: str, base: str, variant: int) -> bool:
        is_spelt_so = 0 < variant <= len(names) + 1 and name == f"{base}.{variant}"
        return is_spelt_so and all(f"{base}.{earlier}" in parsed for earlier in range(2, variant))

    return [
        name for name, own in parsed.items() if own.variant is not None and not is_found(name, own.base, own.variant)
    ]


def situation_of(name: str) -> str:
    """The first of SITUATIONS in which a clip of this name plays; standing, if there is none."""
    context = ClipName.parse(name).context
    return next((key for key, situation in SITUATIONS.items() if context in situation.chain), "STAND")


def playing(situation: str, names: Iterable[str]) -> list[str]:
    """The clips, among `names`, from which the game picks one at random in a situation."""
    parsed = {name: ClipName.parse(name).base for name in names}
    for context in SITUATIONS[situation].chain:
        for scope in reversed(SCOPES):
            if pool := [name for name, base in parsed.items() if base == scope + context]:
                return pool
    return []
