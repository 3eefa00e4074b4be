"""Sitting, kneeling and sneaking, for an item that holds limbs which the mod's own postures would move."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

import numpy as np

from ...model.game.standards import CLASSIC
from ...model.rig import Clip
from ...model.transforms import PIXEL
from ...rigging.posing import frame_of
from .bounds import Poses, under_any_item
from .gaits import gait
from .keys import held
from .limbs import Changes, lowest
from .stances import KNEELING, LEGS_OUT, SITTING, crouched, is_lying, risen, spreads
from .struggles import struggle
from .tethered import within_ties
from .ties import Ties

POSTURE_LIMBS = ("rightLeg", "leftLeg", "body")
"""The limbs that the mod's own postures move, unless an item owns them."""
GENERATED = "Generate Postures"
"""The `source` of these clips."""

_STRUGGLING = {"": (crouched(10, 5), 1), "Sit": (SITTING, 2), "Kneel": (KNEELING, 3)}
"""The stance and the seed of each context's Struggle."""
_STRENGTHS = (1, 0.6, 0.3)
_FURTHEST_BACK = 35
"""Degrees by which kneeling thighs may swing back, to raise the feet."""
_BOWS, _MOST_STRETCH = (14, 10, 5), 1.24
_LEEWAY = 0.3
"""Pixels that are left for a Struggle, of the depth to which kneeling legs may reach."""
_DEEPEST = 0.75
"""Pixels by which an item on a kneeling shin may reach into the floor. Any cuff does, by its own thickness."""


@cache
def context_struggle(posture: str) -> Clip:
    """That of the starter context to sit or kneel or, with no posture, to stand."""
    stance, seed = _STRUGGLING[posture]
    clip = struggle(stance.pose(), POSTURE_LIMBS, seed=seed, setting=under_any_item(Poses(stance.pose())))
    return replace(clip, name=f"{posture}Struggle", source="")


def postures(ties: Ties, limbs: Collection[str]) -> list[Clip]:
    """The clips of an item that owns these limbs.

    A player who sits or kneels and struggles never gets SitIdle or KneelIdle, so each has its Struggle too."""
    bones = CLASSIC.bones(limbs)
    idle = {bone: change for bone, change in ties.idle.items() if bone in bones}
    clips = []
    is_hogtied = is_lying(idle) and ties.tethers_legs and "rightUpperLeg" in idle
    if is_hogtied:  # only the crawl's context raises the head, so in any other they rise onto their knees
        poses = [risen(idle)] * 2
    else:
        poses = [LEGS_OUT.pose(idle)] * 2 if ties.is_stiff else [SITTING.pose(idle), _kneeling(ties, idle)]
    for name, pose in zip(("Sit", "Kneel"), poses, strict=True):
        own = frame_of(within_ties(ties.first_to_hold(spreads([on_limbs(held(pose), limbs)])), ties))
        beneath = context_struggle(name).tracks
        for strength in _STRENGTHS:  # the context moves whichever of the body and the legs the item does not
            tugs = struggle(pose | own, CLASSIC.limbs(own), strength, seed=_STRUGGLING[name][1], ties=ties)
            if lowest({**beneath, **tugs.tracks}) > -1:
                break
        clips += [held(own, f"{name}Idle"), replace(tugs, name=f"{name}Struggle")]
    clips.append(held(_bowed(ties, idle), "Sneak") if is_hogtied else on_limbs(gait("sneak", idle, ties), limbs))
    return [replace(clip, source=GENERATED) for clip in clips]


def on_limbs(clip: Clip, limbs: Collection[str]) -> Clip:
    """The clip with the tracks of these limbs alone."""
    return replace(clip, tracks={bone: track for bone, track in clip.tracks.items() if CLASSIC.limb_of[bone] in limbs})


def _bowed(ties: Ties, idle: Changes) -> Changes:
    """The game's crouch brings the wrists nearer to the ankles, so the wearer bows to take up some of the rope."""
    poses = (risen(idle, bow) for bow in _BOWS)
    return next((pose for pose in poses if ties.most_stretch(pose) < _MOST_STRETCH), risen(idle))


def _kneeling(ties: Ties, idle: Changes) -> Changes:
    """Kneeling, with the feet raised as far as it takes to lift them, and what is on them, out of the floor."""
    mesh, flat = ties.mesh, KNEELING.pose(idle)
    poses = [flat]
    for back in range(5, _FURTHEST_BACK + 1, 5):  # a sharper knee would push its own corner into the floor
        pose = replace(KNEELING, right=(-back, 90), left=(-back, 90)).pose(idle)
        poses.append(pose | {"body": flat["body"]})
    depths, level = [], KNEELING.pose()["body"]
    for pose in poses:
        heights = mesh.skinned(CLASSIC.skeleton.skinning(pose), normals=False).positions[:, 2]
        in_context = lowest(pose | {"body": level})
        depths.append(max(-heights.min(initial=0) / PIXEL, _LEEWAY - in_context, _DEEPEST))
    return poses[int(np.round(depths, 1).argmin())]
