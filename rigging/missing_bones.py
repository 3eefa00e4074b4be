"""Adds the joints that a GLB leaves out because it does not use them, in places that suit its rest pose."""

from dataclasses import replace

from ..model.game.standards import Standard
from ..model.skeleton import Skeleton, parents_first
from ..model.transforms import compose, decompose
from .rest_pose import rest_pose_of


def with_missing_bones(own: Skeleton, standard: Standard) -> Skeleton:
    """The standard's bones in their order, then any others. One that hangs from the wrong bone is left there."""
    usual, pieces = standard.skeleton, rest_pose_of(own, standard).pieces
    present = [name for name in usual.names if name in own]
    bones = []
    for bone in usual:
        if bone.name not in own:
            bones.append(replace(bone, rest=compose(*decompose(pieces[bone.name] @ bone.rest)[:2])))
        elif bone.parent not in own and own.nearest_among(bone.name, present) == usual.nearest_among(
            bone.name, present
        ):
            bones.append(replace(own[bone.name], parent=bone.parent))
        else:
            bones.append(own[bone.name])
    return parents_first([*bones, *(bone for bone in own if bone.name not in usual)])
