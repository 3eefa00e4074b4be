"""Clips of our own that replace the mod's templates, since we may not copy the mod's animation into a pack."""

from collections.abc import Sequence
from functools import cache

from ...model.game.clip_names import IDLE, TEMPLATE_REGIONS, TEMPLATES
from ...model.game.regions import limbs_of
from ...model.rig import Clip, Rig
from .gaits import gait
from .keys import held, player
from .poses import POSES
from .postures import on_limbs, postures
from .struggles import struggle
from .ties import Ties

_POSE_OF_LIMB = {"rightArm": "wrists_behind", "rightLeg": "ankles_together"}


def stand_in(template: str, regions: Sequence[str]) -> Rig:
    """The template's kind of clips, on those of its limbs that the item holds.

    For a template that the mod's guide does not list, the item's own regions say what kind it is."""
    limbs = tuple(limb for limb in limbs_of(TEMPLATE_REGIONS.get(template, regions)) if limb in limbs_of(regions))
    return _clips_for(limbs, TEMPLATES.get(template, (IDLE, "Walk", "SitIdle")))


@cache
def _clips_for(limbs: tuple[str, ...], names: tuple[str, ...]) -> Rig:
    poses = (POSES[name].changes for limb, name in _POSE_OF_LIMB.items() if limb in limbs)
    pose = {bone: change for changes in poses for bone, change in changes.items()}
    clips: list[Clip] = [held(pose)]
    if limbs and "Struggle" in names:
        clips.append(struggle(pose, limbs))
    if "rightLeg" in limbs:  # arms alone keep their Idle in every posture
        clips += [on_limbs(gait("shuffle", pose), limbs), *postures(Ties(idle=pose), limbs)]
    return player(*(clip for clip in clips if clip.name in names))
