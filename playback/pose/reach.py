"""Where the ends of the player's limbs are, so that a turn can be given in pixels."""

from functools import cache

import numpy as np

from ...model.boxes import box_corners
from ...model.game.standards import CLASSIC
from ...model.rig import Clip, Rig
from ...model.transforms import PIXEL, Array
from ...rigging.body import BOXES, limb_boxes
from ...rigging.rest_pose import rest_pose_of


@cache
def reach_of(bone: str) -> Array:
    """(corners, 3) in pixels from a classic bone's pivot: those of every box that it carries."""
    skeleton = CLASSIC.skeleton
    carried = [BOXES[name] for name in BOXES if bone in (name, *skeleton.ancestors(name))]
    corners = np.concatenate([box_corners(low, high) for low, high in carried])
    return (corners - skeleton[bone].head) / PIXEL


def limb_points(rig: Rig, clip: Clip, limbs: list[str]) -> dict[str, Array]:
    """For each limb, (frames, points, 3) in pixels against the trunk: its joint and its end, or the face and crown."""
    skeleton, standard = rig.skeleton, rig.standard
    own, pieces = standard.bones(limbs), rest_pose_of(skeleton, standard).pieces
    pose = skeleton.posed({bone: track for bone, track in clip.tracks.items() if bone in own})

    def path(piece: str, point: Array) -> Array:
        bone = standard.counterpart[piece]
        on_the_bone = skeleton.inverse_rest[bone] @ pieces[bone] @ (*point, 1)
        return np.broadcast_to(np.einsum("...ij,j->...i", pose[bone][..., :3, :], on_the_bone), (len(clip.times), 3))

    return {limb: np.stack([path(*landmark) for landmark in _landmarks(limb)], 1) / PIXEL for limb in limbs}


def _landmarks(limb: str) -> list[tuple[str, Array]]:
    if limb == "head":
        _, front, top = BOXES["head"][1]
        return [("head", np.array([0, 0, top])), ("head", np.array([0, front, BOXES["head"][:, 2].mean()]))]
    return [(bone, np.append(BOXES[bone].mean(0)[:2], BOXES[bone][0, 2])) for bone in limb_boxes(limb)]
