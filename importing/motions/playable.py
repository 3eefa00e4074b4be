"""A take as a clip that the game can play, on the limbs that were asked for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...formats.motion.capture import sample_times
from ...model import limits
from ...model.figure_motion import FigureMotion
from ...model.game.standards import CLASSIC
from ...model.names import listed
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, Array, axis_angle, blend, compose, decompose, invert
from ...playback.fit.floor import heights
from ...playback.pose.carrying import CLASSIC_PLAYER, carried
from ...playback.pose.channels import LOWER_BONES, bend_of, reduced, steepest_bend

_SKELETON = CLASSIC.skeleton
_HIPS = _SKELETON["body"].head
_SAME_POSE, _JUMP = 1.5, 20
"""Degrees between a loop's ends: so few that the last frame can be the first, and so many that the wrap shows."""
_MARGIN = 0.5
"""Degrees by which a joint keeps clear of turning inside out."""


@dataclass(frozen=True)
class Wanted:
    """The clip that a take is to become."""

    name: str
    rate: float
    limbs: Collection[str]
    """Those that the take moves."""
    held: Mapping[str, Array] = field(default_factory=dict)
    """The pose of the other bones that the clip drives."""
    loops: bool = False
    is_classic: bool = True
    """Whether the classic game must be able to play it."""
    on_floor: bool = True


def take_of_player(rig: Rig, clip: Clip) -> FigureMotion:
    """A clip of either of the player's skeletons."""
    times = sample_times(clip.duration, len(rig.skeleton), "The clip")  # first, since the two blend differently
    clip = Clip("", times, {bone: blend(clip.times, track, times) for bone, track in clip.tracks.items()})
    skinning = _SKELETON.skinning(carried(clip, rig, CLASSIC_PLAYER).tracks)
    moves = {bone: np.broadcast_to(matrices, (len(clip.times), 4, 4)) for bone, matrices in skinning.items()}
    turns = {bone: compose(rotation=decompose(matrices)[1])[:, :3, :3] for bone, matrices in moves.items()}
    return FigureMotion(clip.times, turns, moves["body"][:, :3, :3] @ _HIPS + moves["body"][:, :3, 3] - _HIPS)


def at_height(take: FigureMotion, above_floor: Array) -> FigureMotion:
    """The take with the figure's lowest point so many blocks up."""
    return replace(take, hips=take.hips + np.outer(above_floor - _lowest(_tracks(take)), (0, 0, 1)))


def clip_of(take: FigureMotion, wanted: Wanted, notes: list[str]) -> Clip:
    """On the classic skeleton, with a sample on each frame."""
    take = _on_frames(_on_the_spot(take), wanted, notes)
    in_the_air = np.maximum(_lowest(_tracks(take)), 0)
    tracks = _tracks(_as_played(take, wanted))
    tracks = {bone: tracks[bone] for bone in CLASSIC.bones(wanted.limbs)}
    if wanted.is_classic:
        tracks.pop("torso", None)
        tracks = _unfolded(dict(reduced(CLASSIC_PLAYER, Clip("", take.times, tracks)).tracks), notes)
    held = {bone: change for bone, change in wanted.held.items() if CLASSIC.limb_of[bone] not in wanted.limbs}
    tracks |= {bone: np.tile(change, (len(take.times), 1, 1)) for bone, change in held.items()}
    if "body" in wanted.limbs:
        if wanted.on_floor:
            tracks["body"] = _moved(np.outer(in_the_air - _lowest(tracks), (0, 0, 1))) @ tracks["body"]
        else:
            tracks["body"][:, :3, 3] = wanted.held.get("body", IDENTITY)[:3, 3]
    return Clip(wanted.name, take.times, tracks, wanted.rate)


def _on_the_spot(take: FigureMotion) -> FigureMotion:
    """Without its travel across the floor. A sway stays."""
    shares = take.times / max(take.times[-1], 1e-9)
    travel = take.hips[0] + np.outer(shares, take.hips[-1] - take.hips[0])
    return replace(take, hips=take.hips - travel * (1, 1, 0))


def _on_frames(take: FigureMotion, wanted: Wanted, notes: list[str]) -> FigureMotion:
    """A loop ends on its first pose, and gains a frame for that unless it is there already."""
    frames = take.times[-1] * wanted.rate
    limits.FRAMES.enforce(round(frames), "The motion")
    moving = [take.turns[bone] for bone in CLASSIC.bones(wanted.limbs)]
    cosine = min((np.sum(turns[0] * turns[-1]) - 1) / 2 for turns in moving)
    gap = np.degrees(np.arccos(np.clip(cosine, -1, 1)))
    if not wanted.loops:
        at = np.arange(round(frames) + 1) / wanted.rate
    elif gap < _SAME_POSE:
        at = np.append(np.linspace(0, take.times[-1], round(frames), endpoint=False), 0)
    else:
        at = np.append(np.arange(int(frames + 0.01) + 1) / wanted.rate, 0)
    if wanted.loops and gap > _JUMP:
        notes.append(f"The motion ends {gap:.0f}° from where it begins, so the loop jumps there. Trim it to one cycle.")
    turns = {bone: blend(take.times, _as_matrices(turn), at)[:, :3, :3] for bone, turn in take.turns.items()}
    hips = np.column_stack([np.interp(at, take.times, column) for column in take.hips.T])
    return FigureMotion(np.arange(len(at)) / wanted.rate, turns, hips)


def _as_played(take: FigureMotion, wanted: Wanted) -> FigureMotion:
    """With the trunk as the clip will have it. The limbs point as they did, unless the trunk leaves the arms behind."""
    turns = dict(take.turns)
    if "body" not in wanted.limbs:
        held = _SKELETON.skinning(wanted.held)
        trunk = {bone: np.broadcast_to(held[bone][:3, :3], turns[bone].shape) for bone in ("body", "torso")}
        for bone in CLASSIC.bones(["head", "leftArm", "rightArm"]):
            turns[bone] = trunk["torso"] @ turns["torso"].swapaxes(1, 2) @ turns[bone]
        turns |= trunk
    elif wanted.is_classic:  # whose player has no waist
        turns["body"] = turns["torso"]
    return replace(take, turns=turns)


def _as_matrices(turns: Array) -> Array:
    matrices = np.tile(IDENTITY, (len(turns), 1, 1))
    matrices[:, :3, :3] = turns
    return matrices


def _moved(offsets: Array) -> Array:
    """The change of `body` that moves the figure."""
    return invert(_SKELETON["body"].rest) @ compose(offsets) @ _SKELETON["body"].rest


def _tracks(take: FigureMotion) -> dict[str, Array]:
    tracks = {}
    for bone in _SKELETON:
        own = take.turns[bone.parent].swapaxes(1, 2) @ take.turns[bone.name] if bone.parent else take.turns[bone.name]
        tracks[bone.name] = _as_matrices(bone.rest[:3, :3].T @ own @ bone.rest[:3, :3])
    return tracks | {"body": _moved(take.hips) @ tracks["body"]}


def _lowest(tracks: Mapping[str, Array]) -> Array:
    return heights(_SKELETON.skinning(tracks)).min(0)


def _unfolded(tracks: dict[str, Array], notes: list[str]) -> dict[str, Array]:
    """Elbows and knees opened to where the classic game does not turn them inside out."""
    opened = []
    for bone in (bone for bone in LOWER_BONES if bone in tracks):
        axes = _SKELETON[bone].rest[:3, :3]
        bend, direction, _ = bend_of(axes @ tracks[bone][:, :3, :3] @ axes.T)
        most = np.radians(steepest_bend(np.degrees(direction)) - _MARGIN)
        if (bend > most).any():
            hinges = np.column_stack([np.cos(direction), np.sin(direction), 0 * direction]) @ axes
            tracks[bone] = compose(rotation=axis_angle(hinges, np.minimum(bend, most)))
            opened.append(bone)
    if opened:
        notes.append(f"The motion folds {listed(opened)} further than the classic game can, so that bend was eased.")
    return tracks
