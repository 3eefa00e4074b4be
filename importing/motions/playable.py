"""Reduces a motion of our figure to a clip that the game can play, on the limbs that were asked for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...formats.animation.sampling import too_quick
from ...formats.motion.capture import sample_times
from ...model import limits
from ...model.figure_motion import FigureMotion
from ...model.game.held_limbs import LEGS
from ...model.game.standards import CLASSIC
from ...model.names import listed
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, PIXEL, Array, axis_angle, blend, compose, decompose, invert
from ...playback.fit.floor import heights
from ...playback.pose.carrying import CLASSIC_PLAYER, carried
from ...playback.pose.channels import LOWER_BONES, bend_of, reduced, steepest_bend

_SKELETON = CLASSIC.skeleton
_HIPS = _SKELETON["body"].head
_LOST = 15
"""Degrees. A swing of this size that falls between two frames is reported."""
_SAME_POSE, JUMP = 1.5, 20
"""Degrees between a loop's ends: so few that the last frame can be the first, and so many that the wrap shows."""
_MARGIN = 0.5
"""Degrees by which a joint keeps clear of turning inside out."""
_THIGHS = ("rightUpperLeg", "leftUpperLeg")
_STANDING = np.cos(np.radians(30))
"""The figure stands if each half of each leg is at least this close to upright."""


@dataclass(frozen=True)
class Wanted:
    """The clip that a motion is to become."""

    name: str
    rate: float
    limbs: Collection[str]
    """Those that the motion moves."""
    held: Mapping[str, Array] = field(default_factory=dict)
    """The pose of the other bones that the clip drives."""
    loops: bool = False
    is_classic: bool = True
    """Whether the classic game must be able to play it."""
    is_on_seat: bool = False
    """The hips then stay where `held` has them. They go up and down with the motion only if that pose stands."""


def motion_of_player(rig: Rig, clip: Clip) -> FigureMotion:
    """The motion in a clip of either of the player's skeletons."""
    times = sample_times(clip.duration, len(rig.skeleton), "The clip")  # first, since the two blend differently
    clip = Clip("", times, {bone: blend(clip.times, track, times) for bone, track in clip.tracks.items()})
    tracks = carried(clip, rig, CLASSIC_PLAYER).tracks
    moves = {bone: np.broadcast_to(move, (len(times), 4, 4)) for bone, move in _SKELETON.skinning(tracks).items()}
    turns = {bone: compose(rotation=decompose(matrices)[1])[:, :3, :3] for bone, matrices in moves.items()}
    hips = moves["body"][:, :3, :3] @ _HIPS + moves["body"][:, :3, 3] - _HIPS
    shifts = {bone: tracks[bone][:, :3, 3] @ _SKELETON[bone].rest[:3, :3].T for bone in _THIGHS if bone in tracks}
    # The two skeletons' hips are not quite in one place, which gives every turned thigh a small shift.
    return FigureMotion(times, turns, hips, {bone: own for bone, own in shifts.items() if np.abs(own).max() > PIXEL})


def at_height(motion: FigureMotion, above_floor: Array) -> FigureMotion:
    """The motion with the figure's lowest point so many blocks up."""
    return replace(motion, hips=motion.hips + np.outer(above_floor - _lowest(_tracks(motion)), (0, 0, 1)))


def clip_of(motion: FigureMotion, wanted: Wanted, notes: list[str]) -> Clip:
    """The clip is on the classic skeleton, and has a sample on each frame."""
    motion = _on_frames(_on_the_spot(motion), wanted, notes)
    keeps_height = "body" in wanted.limbs and (not wanted.is_on_seat or _stands(wanted.held))
    tracks = _tracks(_as_played(motion if keeps_height else replace(motion, leg_shifts={}), wanted))
    tracks = {bone: tracks[bone] for bone in CLASSIC.bones(wanted.limbs)}
    if wanted.is_classic:
        tracks.pop("torso", None)
        tracks = _unfolded(dict(reduced(CLASSIC_PLAYER, Clip("", motion.times, tracks)).tracks), notes)
    held = {bone: change for bone, change in wanted.held.items() if CLASSIC.limb_of[bone] not in wanted.limbs}
    tracks |= {bone: np.tile(change, (len(motion.times), 1, 1)) for bone, change in held.items()}
    has_legs = set(LEGS) <= set(wanted.limbs)
    if keeps_height:
        lift = _lift(_lowest(_tracks(motion)), _lowest(tracks), has_legs)
        tracks["body"] = _moved("body", np.outer(lift, (0, 0, 1))) @ tracks["body"]
    if wanted.is_on_seat and "body" in wanted.limbs:
        rise = tracks["body"][:, :3, 3] @ _SKELETON["body"].rest[2, :3] * keeps_height
        tracks["body"][:, :3, 3] = (_moved("body", np.outer(rise, (0, 0, 1))) @ wanted.held.get("body", IDENTITY))[
            :, :3, 3
        ]
    elif has_legs and not keeps_height and (drop := -motion.hips[:, 2].min() / PIXEL) > 2:
        notes.append(
            f"The motion lowers the body by {drop:.0f} px, but {wanted.name} may move only the item's own limbs. "
            f"Import it as Full{wanted.name} to keep that."
        )
    return Clip(wanted.name, motion.times, tracks, wanted.rate)


def _stands(pose: Mapping[str, Array]) -> bool:
    skinning = _SKELETON.skinning(pose)
    return all(skinning[bone][2, 2] > _STANDING for bone in CLASSIC.bones(LEGS))


def _lift(in_source: Array, in_clip: Array, has_legs: bool) -> Array:
    """How far to raise the body in each frame, given the height of the figure's lowest point in each.

    With the motion's own legs the body keeps its height, unless the clip would sink deeper than the source does.
    With other legs it stands on them, and jumps where the source jumps."""
    return np.maximum(np.minimum(in_source, 0) - in_clip, 0) if has_legs else np.maximum(in_source, 0) - in_clip


def _on_the_spot(motion: FigureMotion) -> FigureMotion:
    """Remove the motion's travel across the floor, and keep its sway."""
    shares = motion.times / max(motion.times[-1], 1e-9)
    travel = motion.hips[0] + np.outer(shares, motion.hips[-1] - motion.hips[0])
    return replace(motion, hips=motion.hips - travel * (1, 1, 0))


def gap_between_ends(motion: FigureMotion, limbs: Collection[str]) -> float:
    """In degrees, for the bone of these limbs that ends furthest from where it begins."""
    cosine = min((np.sum(motion.turns[bone][0] * motion.turns[bone][-1]) - 1) / 2 for bone in CLASSIC.bones(limbs))
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def _detour(motion: FigureMotion, bone: str, at: Array, frames: Array) -> float:
    """In degrees, how far the bone strays from the short way between the frames that were taken `at` these times."""

    def angles(a: Array, b: Array) -> Array:
        return np.degrees(np.arccos((((a * b).sum((1, 2)) - 1) / 2).clip(-1, 1)))

    rising = at[: at.argmax() + 1]  # a loop's last frame is its first again
    after = np.searchsorted(rising, motion.times)
    start, end, real = frames[np.maximum(after - 1, 0)], frames[np.minimum(after, len(frames) - 1)], motion.turns[bone]
    return float((angles(start, real) + angles(real, end) - angles(start, end))[after < len(rising)].max(initial=0) / 2)


def _on_frames(motion: FigureMotion, wanted: Wanted, notes: list[str]) -> FigureMotion:
    """Resample the motion at the clip's rate. A loop that does not end on its first pose gains a frame that does."""
    frames = motion.times[-1] * wanted.rate
    limits.FRAMES.enforce(np.round(frames), "The motion")
    gap = gap_between_ends(motion, wanted.limbs)
    if not wanted.loops:
        at = np.arange(round(frames) + 1) / wanted.rate
    elif gap < _SAME_POSE:
        at = np.append(np.linspace(0, motion.times[-1], round(frames), endpoint=False), 0)
    else:
        at = np.append(np.arange(int(frames + 0.01) + 1) / wanted.rate, 0)
    if wanted.loops and gap > JUMP:
        notes.append(
            f"The motion ends {gap:.0f}° from where it begins, so the loop jumps there. "
            "Import it with Find Loop, or --find-loop."
        )
    turns = {bone: blend(motion.times, _as_matrices(turn), at)[:, :3, :3] for bone, turn in motion.turns.items()}
    if quick := [bone for bone in CLASSIC.bones(wanted.limbs) if _detour(motion, bone, at, turns[bone]) > _LOST]:
        notes.append(f"{too_quick(quick, wanted.rate)} A higher frame rate for the scene may keep it.")

    def resampled(points: Array) -> Array:
        return np.column_stack([np.interp(at, motion.times, column) for column in points.T])

    shifts = {bone: resampled(shift) for bone, shift in motion.leg_shifts.items()}
    return FigureMotion(np.arange(len(at)) / wanted.rate, turns, resampled(motion.hips), shifts)


def _as_played(motion: FigureMotion, wanted: Wanted) -> FigureMotion:
    """Give the motion the trunk that the clip will have.

    If the clip does not move the body, the head and arms keep their pose against the trunk. Otherwise every limb
    points as it did."""
    turns = dict(motion.turns)
    if "body" not in wanted.limbs:
        held = _SKELETON.skinning(wanted.held)
        trunk = {bone: np.broadcast_to(held[bone][:3, :3], turns[bone].shape) for bone in ("body", "torso")}
        for bone in CLASSIC.bones(["head", "leftArm", "rightArm"]):
            turns[bone] = trunk["torso"] @ turns["torso"].swapaxes(1, 2) @ turns[bone]
        turns |= trunk
    elif wanted.is_classic:  # whose player has no waist
        turns["body"] = turns["torso"]
    return replace(motion, turns=turns)


def _as_matrices(turns: Array) -> Array:
    matrices = np.tile(IDENTITY, (len(turns), 1, 1))
    matrices[:, :3, :3] = turns
    return matrices


def _moved(bone: str, offsets: Array) -> Array:
    """The change of a bone that moves it by these offsets, on the figure's axes."""
    return invert(_SKELETON[bone].rest) @ compose(offsets) @ _SKELETON[bone].rest


def _tracks(motion: FigureMotion) -> dict[str, Array]:
    tracks = {}
    for bone in _SKELETON:
        own = (
            motion.turns[bone.parent].swapaxes(1, 2) @ motion.turns[bone.name]
            if bone.parent
            else motion.turns[bone.name]
        )
        tracks[bone.name] = _as_matrices(bone.rest[:3, :3].T @ own @ bone.rest[:3, :3])
    offsets = {"body": motion.hips, **motion.leg_shifts}
    return tracks | {bone: _moved(bone, offset) @ tracks[bone] for bone, offset in offsets.items()}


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
