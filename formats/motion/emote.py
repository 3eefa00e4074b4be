"""Emotecraft's and PlayerAnimator's JSON, in its own format or in GeckoLib's."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ...model import limits
from ...model.figure_motion import FigureMotion
from ...model.names import listed, plain
from ...model.rig import FPS
from ...model.transforms import PIXEL, Y_UP, Array, axis_angle, compose, euler
from ..animation import easing
from ..animation.sampling import Animation, Track
from ..cursor import Cursor
from .capture import sample_times

_LIMBS = ("rightArm", "leftArm", "rightLeg", "leftLeg")
_LEGS = _LIMBS[2:]
_PARTS = ("body", "head", *_LIMBS)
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

    def value(part: str, channel: str) -> Array:
        return _sampled(keys.get((part, channel), []), ticks, timing)

    def turn(part: str) -> Array:
        signs = (1, 1, 1) if part == "body" else (-1, -1, 1)
        return _matrices(euler(np.column_stack([value(part, angle) for angle in _ANGLES[:3]]) * signs))

    def bend(part: str, share: float = 1) -> Array:
        about = _matrices(axis_angle(_Y, value(part, "axis") * (-1 if part == "body" else 1)))
        return about @ _matrices(axis_angle(_X, -share * value(part, "bend"))) @ about.swapaxes(1, 2)

    def offset(part: str) -> Array:
        scale = 1 if part == "body" else np.array([-PIXEL, -PIXEL, PIXEL])
        return np.column_stack([value(part, axis) for axis in "xyz"]) * scale

    return _figure_motion((ticks - ticks[0]) / FPS, turn, bend, offset)


def emote_of(animation: Animation, notes: list[str]) -> FigureMotion:
    """The motion of an emote in GeckoLib's format, whose bones are named after the player's parts."""
    times, parts = sample_times(animation.length, len(_PARTS), animation.name), {plain(part): part for part in _PARTS}
    tracks = {parts[plain(name)]: track for name, track in animation.tracks.items() if plain(name) in parts}
    if others := [name for name in animation.tracks if plain(name) not in parts]:
        notes.append(f"The player has no {listed(others)}, so the keys for that were left out.")
    still = Track({})

    def turn(part: str) -> Array:
        return tracks.get(part, still).turns(np.zeros(3), times, animation.loops)[:, :3, :3]

    def offset(part: str) -> Array:
        return tracks.get(part, still).at("position", times, animation.loops) * PIXEL

    _note_shifts([part for part in ("head", *_LIMBS[:2]) if np.abs(offset(part)).max() > _SLIGHT * PIXEL], notes)
    return _figure_motion(times, turn, lambda *_: np.eye(3), offset)


def moves_a_player(animation: Animation) -> bool:
    return not {plain(part) for part in _PARTS}.isdisjoint(map(plain, animation.tracks))


def _figure_motion(
    times: Array, turn: Callable[[str], Array], bend: Callable[..., Array], offset: Callable[[str], Array]
) -> FigureMotion:
    """From each part's turn, bend and offset, on glTF's axes. Our trunk is one piece, so it gets half of the bend."""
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


def _note_shifts(parts: Collection[str], notes: list[str]) -> None:
    if parts:
        notes.append(f"The emote shifts {listed(parts)}, which was left out: only the body and the legs are moved.")


def _matrices(rotations: Array) -> Array:
    return compose(rotation=rotations)[..., :3, :3]


def _flag(node: Cursor, default: bool = False) -> bool:
    return node.text().casefold() == "true" if isinstance(node.value, str) else node.flag(default)


def _keys(emote: Cursor, version: int, notes: list[str]) -> Mapping[tuple[str, str], list[_Key]]:
    """By part and channel. Angles are in radians; the body's offset is in blocks, and a leg's in pixels."""
    keys: dict[tuple[str, str], list[_Key]] = {}
    to_radians, lost = np.pi / 180 if _flag(emote["degrees"], True) else 1, dict[str, None]()
    for move in emote["moves"].objects():
        name = move["easing"].text().casefold()
        ease = easing.held if name in ("constant", "step") else easing.named(name) or easing.linear
        tick, whole_turns = move["tick"].integer(), 2 * np.pi * move["turn"].number()
        for stated, channels in move.members().items():
            part = "body" if stated == "torso" and version < 3 else stated
            for channel, node in channels.members().items() if isinstance(channels.value, dict) else ():
                if part in _PARTS and channel in _ANGLES:
                    angle = node.number() * to_radians
                    keys.setdefault((part, channel), []).append(_Key(tick, angle, angle + whole_turns, ease))
                elif part in ("body", *_LEGS) and channel in ("x", "y", "z"):
                    shift = node.number() - _PLACES.get((part, channel), 0)
                    keys.setdefault((part, channel), []).append(_Key(tick, shift, shift, ease))
                elif abs(node.number() - _PLACES.get((part, channel), 0)) > _SLIGHT:
                    lost[part[:30]] = None
    _note_shifts(lost, notes)
    return {place: sorted(found, key=lambda key: key.tick) for place, found in keys.items()}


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
