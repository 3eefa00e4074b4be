"""Sitting, kneeling and sneaking, for an item that holds limbs which the mod's own postures would move."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...model.game.standards import CLASSIC
from ...model.rig import Clip
from ...model.transforms import PIXEL
from ...rigging.posing import frame_of
from .gaits import gait
from .keys import held
from .limbs import Changes
from .stances import KNEELING, SITTING, spreads
from .struggles import struggle
from .tethered import within_ties
from .ties import Ties

POSTURE_LIMBS = ("rightLeg", "leftLeg", "body")
"""Those that the mod's postures move, and stop moving once an item owns them."""
GENERATED = "Generate Postures"
"""The `source` of these clips."""

_FURTHEST_BACK = 35
"""Degrees by which kneeling thighs may swing back, to raise the feet."""
_DEEPEST = 0.75
"""Pixels by which an item on a kneeling shin may reach into the floor. Any cuff does, by its own thickness."""


def postures(ties: Ties, limbs: Collection[str]) -> list[Clip]:
    """The clips of an item that owns these limbs.

    A player who sits or kneels and struggles never gets SitIdle or KneelIdle, so each has its Struggle too."""
    bones = CLASSIC.bones(limbs)
    idle = {bone: change for bone, change in ties.idle.items() if bone in bones}
    clips = []
    for seed, (name, pose) in enumerate((("Sit", SITTING.pose(idle)), ("Kneel", _kneeling(ties, idle))), 2):
        own = frame_of(within_ties(ties.first_to_hold(spreads([on_limbs(held(pose), limbs)])), ties))
        tugs = struggle(pose | own, CLASSIC.limbs(own), seed=seed, ties=ties)
        clips += [held(own, f"{name}Idle"), replace(tugs, name=f"{name}Struggle")]
    clips.append(on_limbs(gait("sneak", idle, ties), limbs))
    return [replace(clip, source=GENERATED) for clip in clips]


def on_limbs(clip: Clip, limbs: Collection[str]) -> Clip:
    """The clip with the tracks of these limbs alone."""
    return replace(clip, tracks={bone: track for bone, track in clip.tracks.items() if CLASSIC.limb_of[bone] in limbs})


def _kneeling(ties: Ties, idle: Changes) -> Changes:
    """Kneeling, with the feet raised as far as it takes to lift what is on the ankles out of the floor."""
    mesh, flat = ties.mesh, KNEELING.pose(idle)
    poses = [flat]
    for back in range(5, _FURTHEST_BACK + 1, 5):  # a sharper knee would push its own corner into the floor
        pose = replace(KNEELING, right=(-back, 90), left=(-back, 90)).pose(idle)
        poses.append(pose | {"body": flat["body"]})
    depths = []
    for pose in poses:
        heights = mesh.skinned(CLASSIC.skeleton.skinning(pose), normals=False).positions[:, 2]
        depths.append(max(-heights.min(initial=0) / PIXEL, _DEEPEST))
    return poses[int(np.round(depths, 1).argmin())]
