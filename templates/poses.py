"""Ready-made poses of the classic skeleton, and the means to state and mirror one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..model.body import BOXES
from ..model.names import opposite
from ..model.skeleton import Skeleton
from ..model.standards import CLASSIC
from ..model.transforms import IDENTITY, PIXEL, Array, apply, compose, invert, unit
from .solids import BOX_CORNERS, placing

Changes = dict[str, Array]
"""For each posed bone and no other, (4, 4): its change from rest, in its own space."""

DOWN = (0, 0, -1)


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


def limb(name: str, degrees: ArrayLike, pointing: ArrayLike | None = None) -> Changes:
    """The right `Arm` or `Leg` turned at its root, and straight or bent so that its lower half points some way.

    The bend has no twist, since the game keeps only its angle and direction."""
    aim = np.array(DOWN) if pointing is None else unit(pointing) @ placing(degrees=degrees)[:3, :3]
    bend = compose(rotation=(1 + aim @ DOWN, *np.cross(DOWN, aim)))
    return turned(f"rightUpper{name}", degrees) | _in_own_space(f"rightLower{name}", bend)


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
    lean = 78.5
    shin = apply(placing(degrees=(lean, 0, 0)), (0, -1, 0))

    def arm(swing: float, raised: float) -> Changes:
        forearm = apply(placing(degrees=(lean + swing + 35 * raised, 0, 0)), DOWN)
        return limb("Arm", (lean + swing - 20 * raised, 0, 0), forearm)

    def leg(swing: float, raised: float) -> Changes:
        return limb("Leg", (lean + swing, 0, 0), apply(placing(degrees=(-18 * raised, 0, 0)), shin))

    first, second = max(lift, 0), max(-lift, 0)
    arms = sides(arm(0.7 * stride, first), arm(-0.7 * stride, second))
    legs = sides(leg(-stride, second), leg(stride, first))
    return grounded(turned("body", (-lean, 0, 0), (0, -5, 0)) | arms | legs)


POSES = {
    "wrists_behind": Pose("Wrists Behind", sides(limb("Arm", (-58, 0, 0), (-3.2, -1.9, -4.7)))),
    "wrists_in_front": Pose("Wrists in Front", sides(limb("Arm", (52, 0, 0), (-3.9, 3.2, -3.3)))),
    "arms_crossed": Pose(
        "Arms Crossed", sides(limb("Arm", (55, 0, 8), (-5.2, 1.4, -2.6)), limb("Arm", (88, 0, 12), (-6, 1, 0)))
    ),
    "arms_spread": Pose("Arms Spread", sides(limb("Arm", (0, -90, 0)))),
    "ankles_together": Pose("Ankles Together", sides(limb("Leg", (6, 0.5, 0), (0, -0.1, -1)))),
    "sitting": Pose("Sitting", grounded(sides(limb("Leg", (90, 0, 0), DOWN)))),
    "kneeling": Pose("Kneeling", grounded(sides(limb("Leg", (0, 0, 0), (0, -1, 0))))),
    "all_fours": Pose("On All Fours", on_all_fours() | turned("head", (55, 0, 0))),
}
