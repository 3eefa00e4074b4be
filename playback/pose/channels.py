"""Converts a clip to the angles that the classic player stores, and reduces it to what that player can show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...model.game.standards import CLASSIC
from ...model.remembered import once_for_each
from ...model.rig import Clip, Rig
from ...model.skeleton import Skeleton
from ...model.transforms import IDENTITY, PIXEL, Array, compose, cross, decompose, invert, multiply, near
from ...rigging.rest_pose import rest_pose_of, segments
from .carrying import CLASSIC_PLAYER, carried, same_skeleton

LOWER_BONES = tuple(lower for _, lower in segments(CLASSIC))
"""The forearms and shins, of which the game keeps only the bend."""

_STRAIGHT = 1e-6
_SLENDERNESS = 3
"""A limb is 12 px long and 4 wide."""


@dataclass(frozen=True, eq=False)
class Channels:
    """One bone in each frame, against its parent and in the figure's axes. Angles are in degrees."""

    euler: Array
    """(frames, 3): ex, ey and ez, which mean Ry(ey) Rz(ez) Rx(ex). The game blends each as a plain number."""
    bend: Array
    """(frames,) from 0 to 180: how far the bone points away from straight down."""
    direction: Array
    """(frames,) from -180 to 180: 0 bends forward like an elbow, 180 back like a knee. It is 0 with no bend."""
    twist: Array
    """(frames,) from -180 to 180: the turn about the bone's own length that comes before the bend."""
    offset: Array
    """(frames, 3) in pixels."""
    scale: Array
    """(frames, 3) along the bone's own axes."""

    @property
    def turn(self) -> Array:
        """(frames,) from 0 to 180: the whole rotation as one angle."""
        half_cosine = np.cos(np.radians(self.bend) / 2) * np.cos(np.radians(self.twist) / 2)
        return 2 * np.degrees(np.arccos(half_cosine.clip(0, 1)))


def channels(rig: Rig, clip: Clip) -> dict[str, Channels]:
    """For each classic bone that a clip of any player rig drives, what it does."""
    skeleton, clip = _on_classic_bones(rig, clip)
    bones = list(clip.tracks)
    if not bones:
        return {}
    to_parent, from_figure = _figure_axes(skeleton, bones)
    changes = np.array(list(clip.tracks.values()))
    own_turns, scale = turn_and_scale(changes)
    turns = to_parent[..., :3, :3] @ own_turns @ from_figure[..., :3, :3]
    offset = changes[..., :3, 3] @ to_parent[:, 0, :3, :3].swapaxes(1, 2) / PIXEL
    ex = np.arctan2(-turns[..., 1, 2], turns[..., 1, 1])
    ey = np.arctan2(-turns[..., 2, 0], turns[..., 0, 0])
    ez = np.arcsin(turns[..., 1, 0].clip(-1, 1))
    euler = np.degrees(np.stack([ex, ey, ez], -1))
    bend, direction, twist = np.degrees(bend_of(turns))
    return {
        bone: Channels(euler[i], bend[i], direction[i], twist[i], offset[i], scale[i]) for i, bone in enumerate(bones)
    }


def bend_of(turns: Array) -> tuple[Array, Array, Array]:
    """The bend, its direction and the twist, in radians, of rotations (..., 3, 3) in the figure's axes."""
    x, y, z = np.moveaxis(turns[..., 2], -1, 0)
    across = np.hypot(x, y)
    sideways = np.where(np.abs(x) > _STRAIGHT, x, 0.0)  # so that a plain knee is 180, never -180
    twist = np.arctan2(turns[..., 1, 0] - turns[..., 0, 1], turns[..., 0, 0] + turns[..., 1, 1])
    return np.arctan2(across, z), np.where(across > _STRAIGHT, np.arctan2(sideways, -y), 0), twist


def steepest_bend(direction: Array) -> Array:
    """In degrees: the bend at which the mitre's innermost corner reaches the end of the limb."""
    radians = np.radians(direction)
    return 2 * np.degrees(np.arctan(_SLENDERNESS / (np.abs(np.sin(radians)) + np.abs(np.cos(radians)))))


def turn_and_scale(matrices: Array) -> tuple[Array, Array]:
    """The rotations (..., 3, 3) and the scales (..., 3) of matrices (..., 4, 4)."""
    linear = matrices[..., :3, :3]
    x, y, z = np.moveaxis(linear, -1, 0)
    if near(linear.swapaxes(-1, -2) @ linear, np.eye(3), 1e-5) and ((cross(x, y) * z).sum(-1) > 0).all():
        return linear, np.ones(linear.shape[:-1])  # as nearly all are, and far quicker
    _, rotation, scale = decompose(matrices)
    return compose(rotation=rotation)[..., :3, :3], scale


def reduced(rig: Rig, clip: Clip) -> Clip:
    """What the classic game can play of a clip: on this rig if it is a classic one, or else on the standard one.

    No bone is scaled, a lower bone only bends, and what `torso` does is done to the whole figure by `body`."""
    skeleton, clip = _on_classic_bones(rig, clip)
    bones = list(clip.tracks)
    if not bones:
        return clip
    location, rotation, _ = decompose(np.array(list(clip.tracks.values())))
    if lower := [i for i, bone in enumerate(bones) if bone in LOWER_BONES]:
        location[lower] = 0
        rotation[lower] = _untwisted(skeleton, [bones[i] for i in lower], rotation[lower])
    tracks = dict(zip(bones, compose(location, rotation), strict=True))
    if "torso" in tracks and "body" in skeleton:
        between = invert(skeleton["body"].rest) @ skeleton["torso"].rest
        tracks["body"] = tracks.get("body", IDENTITY) @ between @ tracks.pop("torso") @ invert(between)
    return replace(clip, tracks=tracks)


def played(rig: Rig, clip: Clip) -> Clip:
    """The `reduced` clip on the standard skeleton."""
    return _all_played(rig)[clip] if clip in rig.clips else _on_standard(rig, clip)


@once_for_each
def _all_played(rig: Rig) -> dict[Clip, Clip]:
    """Clips that drive the same bones are reduced end to end, which costs little more than one of them."""
    alike = defaultdict(list)
    for clip in rig.clips:
        alike[frozenset(clip.tracks)].append(clip)
    found = {}
    for clips in alike.values():
        tracks = {bone: np.concatenate([clip.tracks[bone] for clip in clips]) for bone in clips[0].tracks}
        ends = np.cumsum([len(clip.times) for clip in clips])
        joined = _on_standard(rig, Clip("", np.arange(ends[-1]), tracks)).tracks
        for clip, end in zip(clips, ends, strict=True):
            found[clip] = replace(
                clip, tracks={bone: track[end - len(clip.times) : end] for bone, track in joined.items()}
            )
    return found


def _on_standard(rig: Rig, clip: Clip) -> Clip:
    return carried(reduced(rig, clip), rig if rig.standard is CLASSIC else CLASSIC_PLAYER, CLASSIC_PLAYER)


def _on_classic_bones(rig: Rig, clip: Clip) -> tuple[Skeleton, Clip]:
    """The skeleton and the clip on classic bones. A classic rig keeps its own pivots, so a plain turn has no offset."""
    target = rig if rig.standard is CLASSIC else CLASSIC_PLAYER
    return target.as_player.skeleton, carried(clip, rig, target)


def _untwisted(skeleton: Skeleton, bones: Sequence[str], rotations: Array) -> Array:
    """Quaternions (bones, frames, 4) in each bone's own space, less their turn about the limb."""
    along = _figure_axes(skeleton, bones)[1][..., :3, 2]
    share = (rotations[..., 1:] * along).sum(-1, keepdims=True)
    undo = np.concatenate([rotations[..., :1], -share * along], -1)
    folded_flat = np.abs(undo).max(-1, keepdims=True) < _STRAIGHT
    return multiply(rotations, np.where(folded_flat, (1, 0, 0, 0), undo))


def _figure_axes(skeleton: Skeleton, bones: Sequence[str]) -> tuple[Array, Array]:
    """Two turns (bones, 1, 4, 4), to go before and after a bone's change and so give it in the figure's axes.

    They differ by more than an inverse on a limb that is held out at rest, as the game's limbs hang."""
    if same_skeleton(skeleton, CLASSIC.skeleton):
        skeleton = CLASSIC.skeleton  # whose axes are known already
    to_parent, from_figure = _axes_of_every_bone(skeleton)
    rows = [skeleton.names.index(bone) for bone in bones]
    return to_parent[rows, None], from_figure[rows, None]


@lru_cache(maxsize=8)
def _axes_of_every_bone(skeleton: Skeleton) -> tuple[Array, Array]:
    pose = rest_pose_of(skeleton, CLASSIC)
    rests = np.array([bone.rest for bone in skeleton])
    parents = np.array([pose.pieces[bone.parent] if bone.parent else pose.figure for bone in skeleton])
    pieces = np.array([pose.pieces[bone.name] for bone in skeleton])
    to_parent, from_figure = compose(rotation=decompose(np.array([invert(parents) @ rests, invert(rests) @ pieces]))[1])
    return to_parent, from_figure
