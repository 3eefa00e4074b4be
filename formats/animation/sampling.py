"""Animations, and the clips that they make on a model's bones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...model import limits
from ...model.names import listed
from ...model.rig import FPS, Clip
from ...model.transforms import IDENTITY, PIXEL, Array, blend, compose, euler, invert
from ..bedrock.geometry import Geometry
from ..bedrock.space import ANGLE_SIGNS, FLIP
from .curves import Curve
from .molang import Expression

CHANNELS = ("position", "rotation", "scale")
_RATES = (FPS, 24, 30, 25, 60)
_HEAVIEST = 1000
_ENDLESS_SECONDS = 2
"""Whole laps of the usual `math.sin(query.anim_time * 180)` and its multiples."""


@dataclass(frozen=True, eq=False)
class Track:
    """What one bone does."""

    curves: Mapping[str, Curve]
    """By one of CHANNELS, or by `bend` in an emote."""
    has_bedrock_signs: bool = True
    ignores_parents_turn: bool = False
    blends_turns: bool = False
    """Whether it turns the short way from key to key, in place of blending each angle."""
    weight: Expression | None = None
    """How much of the motion is played; all of it if None."""

    def at(self, channel: str, times: Array, loops: bool = False) -> Array:
        """(times, 3) in model space: pixels, degrees or factors."""
        if channel not in self.curves:
            return np.full((len(times), 3), float(channel == "scale"))
        signs = {"position": FLIP, "rotation": ANGLE_SIGNS}.get(channel, 1) if self.has_bedrock_signs else 1
        values, still = self.curves[channel].at(times, loops) * np.asarray(signs), float(channel == "scale")
        if self.weight is None:
            return values
        with np.errstate(all="ignore"):
            weights = np.nan_to_num(self.weight.at(times)).clip(0, _HEAVIEST)
        return still + (values - still) * np.reshape(weights, (-1, 1))

    def turns(self, rest: Array, times: Array, loops: bool = False) -> Array:
        """(times, 4, 4). The angles add to those of the `rest`."""
        if self.blends_turns and "rotation" in self.curves:
            keyed = np.unique([key.time for key in self.curves["rotation"].keys])
            return blend(keyed, _turned(rest + self.at("rotation", keyed)), times)
        return _turned(rest + self.at("rotation", times, loops))


@dataclass(frozen=True, eq=False)
class Animation:
    name: str
    stated_length: float = 0
    loops: bool = False
    tracks: Mapping[str, Track] = field(default_factory=dict)
    """By the bone's name, in any letter case."""
    speeds: Array = field(default_factory=lambda: np.ones(1))
    """How fast its own clock runs, over equal stretches of its keys' time."""

    @property
    def curves(self) -> list[Curve]:
        return [curve for track in self.tracks.values() for curve in track.curves.values()]

    @property
    def keyed_length(self) -> float:
        return max(self.stated_length or max((curve.keys[-1].time for curve in self.curves), default=0), 0)

    @property
    def is_endless(self) -> bool:
        """Whether it is all expressions of the time, with no length."""
        return not self.keyed_length and any(curve.varies for curve in self.curves)

    @property
    def length(self) -> float:
        """In real seconds."""
        return float(self._clock[0][-1])

    @cached_property
    def _clock(self) -> tuple[Array, Array]:
        """Some real times, and the keys' time at each."""
        keyed = np.linspace(0, _ENDLESS_SECONDS if self.is_endless else self.keyed_length, len(self.speeds) + 1)
        return np.cumsum([0, *np.diff(keyed) / self.speeds]), keyed

    def keyed_times(self, seconds: Array) -> Array:
        return np.interp(seconds, *self._clock)

    @property
    def key_seconds(self) -> Array:
        """When each key is reached."""
        return np.interp([key.time for curve in self.curves for key in curve.keys], *self._clock[::-1])

    def times(self, rate: float) -> Array:
        """The keys' time at each frame."""
        limits.FRAMES.enforce(round(self.length * rate), f"The animation {self.name}")
        return self.keyed_times(np.linspace(0, self.length, round(self.length * rate) + 1))


def clips_of(animations: Sequence[Animation], geometry: Geometry, notes: list[str]) -> list[Clip]:
    """Clips for the skeleton that `skeleton_of` gives. An animation that moves none of its bones is left out."""
    rate = _rate(animations)
    limits.FRAMES.enforce(sum(round(animation.length * rate) for animation in animations), "The model")
    exact = {group.name: group.name for group in geometry.groups}
    names = {name.casefold(): name for name in reversed(exact)} | exact
    for animation in animations:  # all are counted before the first is sampled
        follows_all = any(track.ignores_parents_turn for track in animation.tracks.values())
        bones = len(geometry.groups) if follows_all else min(len(animation.tracks), len(geometry.groups))
        limits.spend_on_clip(animation.length * rate, bones, "The model")
    clips, absent, empty = [], dict[str, None](), []
    for animation in animations:
        own = {name: names.get(name) or names.get(name.casefold()) for name in animation.tracks}
        absent |= {name: None for name, bone in own.items() if not bone}
        if tracks := {bone: animation.tracks[name] for name, bone in own.items() if bone}:
            times = animation.times(rate)
            changes = _changes(tracks, geometry, times, animation.loops)
            clips.append(Clip(animation.name, np.arange(len(times)) / rate, changes, rate))
        else:
            empty.append(animation.name)
    if absent:
        notes.append(f"The model has no bone {listed(absent)}, so the keys for that were left out.")
    if empty:
        notes.append(f"No bone of the model moves in {listed(empty)}, so that was left out.")
    if endless := [animation.name for animation in animations if animation.is_endless]:
        notes.append(f"The file gives no length for {listed(endless)}, so {_ENDLESS_SECONDS} seconds were taken.")
    return clips


def _rate(animations: Sequence[Animation]) -> float:
    """The first of the usual frame rates at which every key falls on a frame."""
    times = np.concatenate([[0], *(animation.key_seconds for animation in animations)])
    return next((rate for rate in _RATES if (np.abs((times * rate + 0.5) % 1 - 0.5) < 0.02).all()), FPS)


def _turned(degrees: Array) -> Array:
    return compose(rotation=euler(np.radians(degrees)))


def _changes(tracks: Mapping[str, Track], geometry: Geometry, times: Array, loops: bool) -> dict[str, Array]:
    changes = {}
    needs_parents = any(track.ignores_parents_turn for track in tracks.values())
    in_model: dict[int | None, Array] = {None: IDENTITY}
    for index, group in enumerate(geometry.groups):
        rest, track = np.multiply(group.rotation, ANGLE_SIGNS), tracks.get(group.name)
        if not track and not needs_parents:
            continue
        turn = track.turns(rest, times, loops) if track else _turned(rest)
        if track and track.ignores_parents_turn:
            turn = invert(in_model[group.parent]) @ turn
        if needs_parents:
            in_model[index] = in_model[group.parent] @ turn
        if track:
            move, scale = track.at("position", times, loops) * PIXEL, track.at("scale", times, loops)
            changes[group.name] = invert(_turned(rest)) @ compose(move) @ turn @ compose(scale=scale)
    return changes
