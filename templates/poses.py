"""Ready-made poses of the classic skeleton, and the means to state and mirror one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..model.game.standards import CLASSIC
from ..model.names import opposite
from ..model.skeleton import Skeleton
from ..model.transforms import IDENTITY, PIXEL, Array, apply, compose, invert, unit
from ..rigging.body import BOXES
from .solids import BOX_CORNERS, placing

Changes = dict[str, Array]
"""For each posed bone and no other, (4, 4): its change from rest, in its own space."""

_DOWN = (0, 0, -1)


@dataclass(frozen=True, eq=False)
class Pose:
    label: str
    changes: Changes


def _axes(skeleton: Skeleton, bone: str) -> Array:
    """(4, 4): the bone's rest matrix without its place."""
    axes = skeleton[bone].rest.copy()
    axes[:3, 3] = 0
    return axes


def mirrored(changes: Mapping[str, Array], skeleton: Skeleton) -> Changes:
    """The same pose, or the same tracks (..., 4, 4), with left and right exchanged across x = 0."""
    result = {}
    for bone, change in changes.items():
        other = opposite(bone) if opposite(bone) in skeleton else bone
        across = invert(_axes(skeleton, other)) @ np.diag([-1.0, 1, 1, 1]) @ _axes(skeleton, bone)
        result[other] = across @ change @ invert(across)
    return result


def _in_own_space(bone: str, motion: Array) -> Changes:
    axes = _axes(CLASSIC.skeleton, bone)
    return {bone: axes.T @ motion @ axes}


def turned(bone: str, degrees: ArrayLike = (0, 0, 0), pixels: ArrayLike = (0, 0, 0)) -> Changes:
    """A classic bone turned and moved along the figure's axes.

    A positive x swings a limb forward and leans the trunk back; a positive y swings a limb to the left."""
    return _in_own_space(bone, placing(np.asarray(pixels) * PIXEL, degrees))


def limb(name: str, degrees: ArrayLike, pointing: ArrayLike | None = None, lean: float = 0) -> Changes:
    """The right `Arm` or `Leg` turned at its root, and straight or bent so that its lower half points some way.

    Both are as seen from the floor, if the trunk leans forward by `lean` degrees. The bend has no twist, since the
    game keeps only its angle and direction."""
    turn = placing(degrees=degrees)
    aim = np.array(_DOWN) if pointing is None else unit(pointing) @ turn[:3, :3]
    upper, lower = placing(degrees=(lean, 0, 0)) @ turn, compose(rotation=(1 + aim @ _DOWN, *np.cross(_DOWN, aim)))
    return _in_own_space(f"rightUpper{name}", upper) | _in_own_space(f"rightLower{name}", lower)


def hinged(name: str, swing: float, bend: float, apart: float = 0, lean: float = 0) -> Changes:
    """A `limb` in degrees: forward at its root, back at its joint, and out to the side."""
    return limb(name, (swing, -apart, 0), apply(placing(degrees=(swing - bend, -apart, 0)), _DOWN), lean)


def sides(right: Changes, left: Changes | None = None) -> Changes:
    """A right limb with its mirror image, or with that of another right limb."""
    return right | mirrored(left or right, CLASSIC.skeleton)


def grounded(changes: Changes, clearance: float = 0) -> Changes:
    """The pose with `body` raised or lowered until the figure's lowest corner is some pixels above the floor."""
    skinning = CLASSIC.skeleton.skinning(changes)
    lowest = min(
        apply(skinning[bone], (BOX_CORNERS + 0.5) * (high - low) + low)[:, 2].min()
        for bone, (low, high) in BOXES.items()
    )
    lift = turned("body", pixels=(0, 0, clearance - lowest / PIXEL))["body"]
    return changes | {"body": lift @ changes.get("body", IDENTITY)}


def on_all_fours(stride: float = 0, lift: float = 0) -> Changes:
    """Hands and knees on the floor. The right hand and left knee are `stride` degrees ahead, and the others behind.

    With a positive `lift` that pair is raised, and with a negative one the other."""
    lean = 78.5  # at which the arms are just long enough
    pairs = ((stride, max(lift, 0)), (-stride, max(-lift, 0)))
    arms = sides(*(hinged("Arm", 0.7 * swing - 20 * raised, -55 * raised, lean=lean) for swing, raised in pairs))
    legs = sides(*(hinged("Leg", swing, 90 + swing + 18 * raised, lean=lean) for swing, raised in pairs[::-1]))
    return grounded(turned("body", (-lean, 0, 0), (0, -5, 0)) | arms | legs)


POSES = {
    "wrists_behind": Pose("Wrists Behind", sides(limb("Arm", (-54, 0, 0), (-3.2, -2.1, -4.6)))),
    "wrists_in_front": Pose("Wrists in Front", sides(limb("Arm", (52, 0, 0), (-3.9, 3.2, -3.3)))),
    "arms_crossed": Pose(
        "Arms Crossed", sides(limb("Arm", (66, 0, 10), (-6, 1.4, 0)), limb("Arm", (50, 0, 8), (-6, 1.3, -1.3)))
    ),
    "arms_spread": Pose("Arms Spread", sides(limb("Arm", (0, -90, 0)))),
    "ankles_together": Pose("Ankles Together", sides(hinged("Leg", 6, 12, apart=-0.5))),
    "sitting": Pose("Sitting", grounded(sides(hinged("Leg", 90, 90)))),
    "kneeling": Pose("Kneeling", grounded(sides(hinged("Leg", 0, 90)))),
    "all_fours": Pose("On All Fours", on_all_fours() | turned("head", (55, 0, 0))),
}
