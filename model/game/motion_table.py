"""The biped's living motions, as Epic Fight has them, and the clips that an export binds to each."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Plays(Enum):
    """Which kinds of clip can be bound to a motion."""

    ANY_CLIP = auto()
    OVERLAYS = auto()
    """It is an action of the arms, which goes over whatever the body is doing."""
    NOTHING = auto()
    """The motion is not a lasting state, so no clip is bound to it."""


@dataclass(frozen=True)
class Motion:
    when: str
    overlay: tuple[str, ...] = ("Idle",)
    """The clips to try, in order. Each step tries FullHead, Full and the plain name."""
    full_body: tuple[str, ...] = ()
    """The names in `overlay` whose Full clip drives the whole body in this motion.

    Other clips move only the item's own limbs."""
    situation: str = "STAND"
    """The nearest of the classic SITUATIONS."""
    is_moving: bool = False
    """Whether the player moves. A gait plays at the player's speed, so it would freeze in a motion without movement."""
    plays: Plays = Plays.ANY_CLIP


def _arm_action(when: str) -> Motion:
    return Motion(when, plays=Plays.OVERLAYS)


def _never_bound(when: str) -> Motion:
    return Motion(when, overlay=(), plays=Plays.NOTHING)


_IDLE, _WALK, _SNEAK = ("Idle",), ("Walk", "Idle"), ("Sneak", "Idle")
_SIT, _KNEEL = ("SitIdle", "Sit"), ("KneelIdle", "Kneel", "Idle")

MOTIONS = {
    "IDLE": Motion("Standing still", _IDLE, _IDLE),
    "WALK": Motion("Walking", _WALK, _WALK, "WALK", is_moving=True),
    "RUN": Motion("Sprinting", _WALK, _WALK, "WALK", is_moving=True),
    "SNEAK": Motion("Moving while crouched", _SNEAK, _SNEAK, "SNEAK", is_moving=True),
    "SWIM": Motion("Swimming, or crawling flat", is_moving=True),
    "KNEEL": Motion("Crouching still", _KNEEL, _KNEEL, "KNEEL"),
    "SIT": Motion("In a boat, a minecart or another vehicle", (*_SIT, *_IDLE), _SIT, "SIT"),
    "MOUNT": Motion("On a horse or a camel", (*_SIT, *_IDLE), _SIT, "SIT"),
    "FALL": Motion("Falling, or in the air", _IDLE, _IDLE),
    "FLOAT": Motion("Sinking under water", _IDLE, _IDLE),
    "CREATIVE_IDLE": Motion("Hovering in creative flight", _IDLE, _IDLE),
    "CREATIVE_FLY": Motion("Moving in creative flight", _IDLE, _IDLE, is_moving=True),
    "CLIMB": Motion("On a ladder"),
    "SLEEP": Motion("In bed"),
    "FLY": Motion("Gliding on an elytra, or in a riptide"),
    "DEATH": Motion("Dying"),
    "DIGGING": _arm_action("Swinging an arm"),
    "EAT": _arm_action("Eating"),
    "DRINK": _arm_action("Drinking"),
    "BLOCK": _arm_action("Blocking"),
    "BLOCK_SHIELD": _arm_action("Blocking with a shield"),
    "AIM": _arm_action("Aiming"),
    "RELOAD": _arm_action("Reloading"),
    "SHOT": _arm_action("Shooting"),
    "SPECTATE": _arm_action("Looking through a spyglass"),
    "INACTION": _never_bound("Locked by an action's own clip"),
    "JUMP": _never_bound("Jumping"),
    "LANDING_RECOVERY": _never_bound("Landing"),
}
"""The mod has some of its own too, which the artist may type."""

BOUND_MOTIONS = tuple(name for name, motion in MOTIONS.items() if motion.plays is not Plays.NOTHING)


def motions_in_words(names: Sequence[str]) -> str:
    """A short list for the artist, in which the actions of the arms count as one."""
    if set(names) == set(BOUND_MOTIONS):
        return "Every motion"
    actions = [name for name, motion in MOTIONS.items() if motion.plays is Plays.OVERLAYS]
    if set(actions) <= set(names):
        names = [*(name for name in names if name not in actions), "eating, aiming and the arms' other actions"]
    return ", ".join(names)
