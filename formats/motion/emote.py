"""Emotecraft's and PlayerAnimator's JSON, in its own format or in GeckoLib's."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...model import limits
from ...model.figure_motion import FigureMotion
from ...model.names import listed, plain
from ...model.rig import FPS
from ...model.transforms import PIXEL, Y_UP, Array, axis_angle, compose, euler
from ..animation import easing
from ..animation.bedrock import BEND
from ..animation.sampling import Animation, Track, too_quick
from ..cursor import Cursor
from ..unread import Harmless, note_unread
from .capture import RATE, sample_times

_HARMLESS = Harmless(
    "name uuid icon song nsfw bages badges stopTick returnTick",
    usual=dict.fromkeys(("scaleX", "scaleY", "scaleZ"), (1,)),
)
_LIMBS = ("rightArm", "leftArm", "rightLeg", "leftLeg")
_LEGS = _LIMBS[2:]
_PARTS = ("body", "head", *_LIMBS)
_BONES = {plain(part) + ending for part in (*_PARTS, "torso") for ending in ("", BEND)}
"""Those of an emote in GeckoLib's format."""
_ANGLES = ("pitch", "yaw", "roll", "bend", "axis")
_PLACES = {
    (f"{side}{limb}", axis): value * (sign if axis == "x" else 1)
    for side, sign in (("right", -1), ("left", 1))
    for limb, place in (("Arm", (5, 2, 0)), ("Leg", (1.9, 12, 0.1)))
    for axis, value in zip("xyz", place, strict=True)
}
"""Where the limbs are unless an emote shifts them, in pixels."""
_SLIGHT = 0.2
"""A shift of so few pixels is ignored."""
_X, _Y = (1, 0, 0), (0, 1, 0)
_FADE = easing.named("InOutSine") or easing.linear


@dataclass(frozen=True)
class _Key:
    tick: int
    arriving: float
    leaving: float
    ease: easing.Easing


@dataclass(frozen=True)
class _Timing:
    begin: int
    end: int
    lap_start: int | None
    eases_toward_key: bool


def read_emote(top: Cursor, notes: list[str]) -> FigureMotion:
    emote, version = top["emote"], top["version"].integer(1)
    end = emote["endTick"].integer(low=1)
    loops = _flag(emote["isLoop"]) and "returnTick" in emote
    lap_start = min(emote["returnTick"].integer(0), end) if loops else None
    timing = _Timing(emote["beginTick"].integer(0), end, lap_start, _flag(emote["easeBeforeKeyframe"]))
    limits.FRAMES.enforce(end, top.source.name)
    ticks = np.arange(end + 1.0) if lap_start is None else np.arange(lap_start, end + 2.0)
    keys = _keys(emote, version, notes)
    note_unread(top, _HARMLESS, notes)
    if lap_start and any(_has_intro(own, lap_start, timing) for own in keys.values()):
        notes.append(
            f"The emote's first {lap_start / FPS:g} seconds play once before its loop, and were left out. "
            "To keep them, set its isLoop to false."
        )
    if spun := {part: None for (part, channel), own in keys.items() if channel in _ANGLES and _spins(own)}:
        notes.append(too_quick(list(spun), FPS))

    def value(part: str, channel: str) -> Array:
        return _sampled(keys.get((part, channel), []), ticks, timing)

    def turn(part: str) -> Array:
        signs = (1, 1, 1) if part == "body" else (-1, -1, 1)
        return _matrices(euler(np.column_stack([value(part, angle) for angle in _ANGLES[:3]]) * signs))

    def bend(part: str) -> Array:
        return np.column_stack([value(part, "bend"), value(part, "axis")])

    def offset(part: str) -> Array:
        scale = 1 if part == "body" else np.array([-PIXEL, -PIXEL, PIXEL])
        return np.column_stack([value(part, axis) for axis in "xyz"]) * scale

    return _figure_motion((ticks - ticks[0]) / FPS, turn, bend, offset)


def emote_of(animation: Animation, notes: list[str]) -> FigureMotion:
    """The motion of an emote in GeckoLib's format, whose bones are named after the player's parts."""
    seconds = sample_times(animation.length, len(_PARTS), animation.name)
    times, still = animation.keyed_times(seconds), Track({})
    played = animation.on_bones(lambda name: plain(name) if plain(name) in _BONES else None, notes)
    if played.is_missed_at(RATE):
        notes.append(too_quick([animation.name], RATE))
    if others := [name for name in animation.tracks if plain(name) not in _BONES]:
        notes.append(f"The player has no {listed(others)}, so the keys for that were left out.")
    used: set[tuple[str, str]] = set()

    def track(bone: str, channel: str) -> Track:
        used.add((plain(bone), channel))
        return played.tracks.get(plain(bone), still)

    def turn(part: str) -> Array:
        return track(part, "rotation").turns(np.zeros(3), times, animation.loops)[:, :3, :3]

    def offset(part: str) -> Array:
        return track(part, "position").at("position", times, animation.loops) * PIXEL

    def bend(part: str) -> Array:
        """From a channel of the part, or from the turn of a bone such as `right_arm_bend`."""
        degrees = np.zeros((len(times), 2))
        for bone in (part, "torso") if part == "body" else (part,):
            degrees += track(bone, BEND).at(BEND, times, animation.loops)[:, :2]
            turned = track(bone + BEND, "rotation").at("rotation", times, animation.loops)
            degrees[:, 0] -= turned[:, 0]
            if turned[:, 1:].any():
                used.remove((plain(bone + BEND), "rotation"))
        return np.radians(degrees)

    motion = _figure_motion(seconds, turn, bend, offset)
    _note_lost(
        [
            f"{name}'s {channel}"
            for name, own in animation.tracks.items()
            for channel in own.curves
            if plain(name) in _BONES and (plain(name), channel) not in used
            if np.abs(own.at(channel, times) - (channel == "scale")).max() > (0.01 if channel == "scale" else _SLIGHT)
        ]
        + [f"{name}'s relative_to" for name, own in animation.tracks.items() if own.ignores_parents_turn],
        notes,
    )
    return motion


def moves_a_player(animation: Cursor) -> bool:
    return not _BONES.isdisjoint(map(plain, animation["bones"].members()))


def _figure_motion(
    times: Array, turn: Callable[[str], Array], bends: Callable[[str], Array], offset: Callable[[str], Array]
) -> FigureMotion:
    """From each part's turn, bend and offset, on glTF's axes. Our trunk is one piece, so it gets half of the bend.

    `bends` gives (samples, 2): the bend and its axis, in radians."""

    def bend(part: str, share: float = 1) -> Array:
        angle, axis = bends(part).T
        about = _matrices(axis_angle(_Y, axis * (-1 if part == "body" else 1)))
        return about @ _matrices(axis_angle(_X, -share * angle)) @ about.swapaxes(1, 2)

    body = turn("body")
    chest = body @ bend("body")
    turns = {"body": body, "torso": body @ bend("body", 0.5), "head": chest @ turn("head")}
    for limb in _LIMBS:
        side, kind = limb[:-3], limb[-3:]
        turns[f"{side}Upper{kind}"] = upper = (chest if kind == "Arm" else body) @ turn(limb)
        turns[f"{side}Lower{kind}"] = upper @ bend(limb)
    axes = Y_UP[:3, :3]
    turns = {bone: axes.T @ matrices @ axes for bone, matrices in turns.items()}
    shifts = {leg.replace("Leg", "UpperLeg"): offset(leg) @ axes for leg in _LEGS}
    shifts = {bone: shift for bone, shift in shifts.items() if np.abs(shift).max() > _SLIGHT * PIXEL}
    return FigureMotion(times, turns, offset("body") @ axes, shifts)


def _note_lost(channels: Collection[str], notes: list[str]) -> None:
    if channels:
        notes.append(
            f"The emote's keys for {listed(channels)} were left out. "
            "Only the body and the legs are shifted, and the trunk and the head are each one piece."
        )


def _matrices(rotations: Array) -> Array:
    return compose(rotation=rotations)[..., :3, :3]


def _flag(node: Cursor, default: bool = False) -> bool:
    return node.text().casefold() == "true" if isinstance(node.value, str) else node.flag(default)


def _tick(node: Cursor) -> int:
    """The game cuts off a fraction."""
    return int(node.number()) if node.number() > 0 else node.integer()


def _keys(emote: Cursor, version: int, notes: list[str]) -> Mapping[tuple[str, str], list[_Key]]:
    """By part and channel. Angles are in radians; the body's offset is in blocks, and a leg's in pixels."""
    keys: dict[tuple[str, str], list[_Key]] = {}
    to_radians, lost = np.pi / 180 if _flag(emote["degrees"], True) else 1, dict[str, None]()
    odd_easings = dict[str, None]()
    for move in emote["moves"].objects():
        name = move["easing"].text()
        if not (ease := easing.held if name.casefold() in ("constant", "step") else easing.named(name)):
            ease, odd_easings[repr(name[:30])] = easing.linear, None
        tick, whole_turns = _tick(move["tick"]), 2 * np.pi * move["turn"].number()
        for stated in (*_PARTS, "torso", "rightItem", "leftItem"):
            part = "body" if stated == "torso" and version < 3 else stated
            for channel in (channel for channel in (*"xyz", *_ANGLES) if channel in move[stated]):
                is_angle = channel in _ANGLES
                value = move[stated][channel].number() * (to_radians if is_angle else 1)
                value -= _PLACES.get((part, channel), 0)
                if part in (_PARTS if is_angle else ("body", *_LEGS)) and (part, channel) != ("head", "bend"):
                    key = _Key(tick, value, value + whole_turns * is_angle, ease)
                    keys.setdefault((part, channel), []).append(key)
                elif abs(value) > (np.radians(1) if is_angle else _SLIGHT):
                    lost[f"{part}'s {'rotation' if is_angle else 'position'}"] = None
    _note_lost(lost, notes)
    if odd_easings:
        notes.append(f"The easing {listed(odd_easings)} is not known, so those keys blend evenly.")
    return {place: sorted(found, key=lambda key: key.tick) for place, found in keys.items()}


def _has_intro(keys: list[_Key], lap_start: int, timing: _Timing) -> bool:
    """Whether a key before the loop differs from how the loop begins."""
    (first,) = _sampled(keys, np.array([float(lap_start)]), timing)
    return any(key.tick < lap_start and abs(key.arriving - first) > 0.01 for key in keys)


def _spins(keys: list[_Key]) -> bool:
    """Whether an angle changes by over half a turn a tick. Within a single tick, that is only a jump."""
    return any(
        end.tick - start.tick > 1 and abs(end.arriving - start.leaving) > np.pi * (end.tick - start.tick)
        for start, end in pairwise(keys)
    )


def _sampled(keys: list[_Key], ticks: Array, timing: _Timing) -> Array:
    if not keys:
        return np.zeros(len(ticks))
    starts = [tick for tick in dict.fromkeys((0, timing.begin)) if tick < keys[0].tick]
    line = [_Key(tick, 0, 0, _FADE) for tick in starts] + keys
    if timing.lap_start is not None:
        lap = [key for key in keys if timing.lap_start <= key.tick <= timing.end]
        length = timing.end + 1 - timing.lap_start
        ends = ((lap[-1], -length), (lap[0], length)) if lap else ()
        wrapped = [_Key(key.tick + shift, key.arriving, key.leaving, key.ease) for key, shift in ends]
        line = [wrapped[0], *lap, wrapped[1]] if lap else line
    values = np.empty(len(ticks))
    cuts = np.searchsorted(ticks, [key.tick for key in line])
    values[: cuts[0]], values[cuts[-1] :] = line[0].arriving, line[-1].leaving
    for start, end, first, last in zip(line, line[1:], cuts, cuts[1:], strict=False):
        if last > first:
            ease = end.ease if timing.eases_toward_key else start.ease
            shares = ease((ticks[first:last] - start.tick) / (end.tick - start.tick))
            values[first:last] = start.leaving + (end.arriving - start.leaving) * shares
    return values
