"""Ready-made poses of the classic skeleton."""

from dataclasses import dataclass

from ...model.transforms import placing
from .gaits import ALL_FOURS, LOOKING_AHEAD
from .limbs import Changes, arm, grounded, in_own_space, limb, sides, turned
from .stances import FACE_DOWN, KNEELING, SITTING


@dataclass(frozen=True, eq=False)
class Pose:
    label: str
    changes: Changes


def prone(knees: float) -> Changes:
    """Lying on the chest, with the knees bent by some degrees."""
    return grounded(turned("body", (-82, 0, 0)) | sides(limb("Leg", (-8, 0, 0), knees)), 0.25)


def behind(back: float, inward: float) -> Changes:
    """Straight arms in a V behind the back, in degrees. They lie in one plane, so the shoulders do not twist."""
    turn = placing(degrees=(-back, 0, 0)) @ placing(degrees=(0, inward, 0))
    return sides(limb("Arm") | in_own_space("rightUpperArm", turn))


# Scripts and key maps may number these by their order, so a new one goes last.
POSES = {
    "wrists_behind": Pose("Wrists Behind", sides(arm((-0.24, -0.74, -0.63), (-0.6, -0.26, -0.76), 40))),
    "wrists_in_front": Pose("Wrists in Front", sides(arm((-0.2, 0.5, -0.84), (-0.49, 0.52, -0.7)))),
    "arms_crossed": Pose(
        "Arms Crossed",
        sides(arm((-0.08, 0.6, -0.8), (-0.9, 0.38, -0.2)), arm((-0.04, 0.36, -0.93), (-0.82, 0.36, -0.45))),
    ),
    "arms_spread": Pose("Arms Spread", sides(limb("Arm", (0, -90, 0)))),
    "ankles_together": Pose("Ankles Together", sides(limb("Leg", (19, 3, 5), 34))),
    "sitting": Pose("Sitting", SITTING.pose()),
    "kneeling": Pose("Kneeling", KNEELING.pose()),
    "all_fours": Pose("On All Fours", ALL_FOURS.pose() | LOOKING_AHEAD),
    "arms_together_behind": Pose("Arms Together Behind", sides(arm((-0.55, -0.72, -0.42), (-0.22, -0.36, -0.9)))),
    "forearms_crossed_behind": Pose(
        "Forearms Crossed Behind",
        sides(arm((-0.25, -0.92, -0.3), (-0.95, -0.27, -0.05)), arm((-0.25, -0.7, -0.67), (-0.88, -0.35, -0.3))),
    ),
    "hands_behind_head": Pose("Hands Behind Head", sides(arm((0.42, -0.45, 0.79), (-0.72, -0.48, 0.5)))),
    "arms_overhead": Pose("Arms Overhead", sides(limb("Arm", (170, 5, 0)))),
    "lying": Pose("Lying", grounded(turned("body", (85.2, 0, 0)) | sides(limb("Leg")))),
    "ankles_apart": Pose("Ankles Apart", sides(limb("Leg", (0, -11, 0)))),
    "lying_face_down": Pose("Lying Face Down", grounded(FACE_DOWN | sides(limb("Leg")))),
    "sitting_legs_out": Pose("Sitting, Legs Out", grounded(turned("body") | sides(limb("Leg", (90, 0, 0))))),
}
