"""Animations, and the clips that they make on a model's bones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...model import limits
from ...model.names import listed
from ...model.rig import FPS, Clip
from ...model.transforms import IDENTITY, PIXEL, Array, blend, compose, euler, invert
from ..bedrock.geometry import Geometry
from ..bedrock.space import ANGLE_SIGNS, FLIP
from .curves import Curve
from .molang import Expression, Value

CHANNELS = ("position", "rotation", "scale")
_RATES = (FPS, 24, 30, 25, 60)
_FAST_RATES = (40, 48, 50, 120)
"""Taken only for motion that needs them."""
_PROBES = np.array([0.173, 0.382, 0.577, 0.854])
"""Where a curve is tried between two frames: shares that no round frequency keeps step with."""
_JUST_BEFORE = 2e-3
_LOST_SHARE = 0.15
_UNSEEN = {"position": 0.25, "scale": 0.05}
_UNSEEN_DEGREES = 2
"""The frames may cut off that share of a channel's range, or else so many pixels, so much scale or so many degrees."""
_WIDEST_TURN = 170
"""Degrees in one frame. From 180, a bone goes the other way round."""
_JUMP_SHARE = 0.75
"""A change is a jump if this share of it comes at once."""
_TRIAL_COST = 50
"""About how many times more Molang is worked out in trying every rate than in sampling at the fastest."""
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

    def with_life_time(self, life_time: Value) -> "Track":
        curves = {
            channel: Curve([key.with_life_time(life_time) for key in curve.keys])
            for channel, curve in self.curves.items()
        }
        return replace(self, curves=curves, weight=self.weight and self.weight.with_life_time(life_time))

    def is_missed_by(self, frames: Array, loops: bool) -> bool:
        """Whether it does something between these times that blending from each to the next does not show."""
        between = (frames[:-1, None] + np.diff(frames)[:, None] * _PROBES).ravel()
        for channel, curve in self.curves.items():
            if len(curve.keys) == 1 and not curve.varies and not (self.weight and self.weight.varies):
                continue
            keyed = np.array([key.time for key in curve.keys])
            times = np.unique(np.concatenate([frames, between, keyed, keyed - _JUST_BEFORE]).clip(0, frames[-1]))
            values, on_frames = self.at(channel, times, loops), np.searchsorted(times, frames)
            steps, straight = np.abs(np.diff(values, axis=0)), np.abs(np.diff(values[on_frames], axis=0))
            detours = (np.add.reduceat(steps, on_frames[:-1]) - straight) / 2  # a jump makes none
            unseen = np.maximum(_LOST_SHARE * np.ptp(values, axis=0), _UNSEEN.get(channel, _UNSEEN_DEGREES))
            spins = (straight > _WIDEST_TURN) & (np.maximum.reduceat(steps, on_frames[:-1]) < _JUMP_SHARE * straight)
            if (detours > unseen).any() or (channel == "rotation" and not self.blends_turns and spins.any()):
                return True
        return False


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

    def at_speeds(self, speeds: Array) -> "Animation":
        """With a clock of its own, which `query.life_time` does not follow."""
        timed = replace(self, speeds=speeds)
        return replace(timed, tracks={bone: own.with_life_time(timed.seconds_at) for bone, own in self.tracks.items()})

    def seconds_at(self, keyed_times: Array) -> Array:
        return np.interp(keyed_times, *self._clock[::-1])

    def on_bones(self, bone_of: Callable[[str], str | None], notes: list[str]) -> "Animation":
        """With one track for each bone, however many spellings it has. Names of no bone are left out."""
        tracks, twice = dict[str, Track](), dict[str, None]()
        for name, track in self.tracks.items():
            if not (bone := bone_of(name)):
                continue
            if earlier := tracks.get(bone):
                twice |= {f"{name}'s {channel}": None for channel in track.curves if channel in earlier.curves}
                track = replace(
                    track if "rotation" in track.curves else earlier,
                    curves={**earlier.curves, **track.curves},
                    ignores_parents_turn=earlier.ignores_parents_turn or track.ignores_parents_turn,
                )
            tracks[bone] = track
        if twice:
            notes.append(
                f"{self.name} also keys {listed(twice)} under another spelling. The earlier keys were left out."
            )
        return replace(self, tracks=tracks)

    def is_missed_at(self, rate: float) -> bool:
        """Whether some of its motion is lost between frames."""
        if len(frames := self.times(rate)) == 1:
            frames = self.keyed_times(np.unique([0, self.length]))
            return any(
                np.ptp(own.at(name, frames), axis=0).any() for own in self.tracks.values() for name in own.curves
            )
        return any(track.is_missed_by(frames, self.loops) for track in self.tracks.values())

    @property
    def key_seconds(self) -> Array:
        """When each key is reached."""
        return self.seconds_at(np.array([key.time for curve in self.curves for key in curve.keys]))

    def times(self, rate: float) -> Array:
        """The keys' time at each frame."""
        limits.FRAMES.enforce(round(self.length * rate), f"The animation {self.name}")
        return self.keyed_times(np.linspace(0, self.length, round(self.length * rate) + 1))


def clips_of(animations: Sequence[Animation], geometry: Geometry, notes: list[str]) -> list[Clip]:
    """Clips for the skeleton that `skeleton_of` gives. An animation that moves none of its bones is left out."""
    exact = {group.name: group.name for group in geometry.groups}
    names = {name.casefold(): name for name in reversed(exact)} | exact

    def bone_of(name: str) -> str | None:
        return names.get(name) or names.get(name.casefold())

    absent = {name: None for animation in animations for name in animation.tracks if not bone_of(name)}
    played = [animation.on_bones(bone_of, notes) for animation in animations]
    limits.FRAMES.enforce(sum(round(animation.length * FPS) for animation in played), "The model")
    for animation in played:  # all are counted before the first is sampled
        limits.spend_on_clip(animation.length * FPS, _posed_bones(animation, geometry), "The model")
    empty = [animation.name for animation in played if not animation.tracks]
    played = [animation for animation in played if animation.tracks]
    rate, clips = _rate(played, geometry, notes), []
    more = sum(animation.length * (rate - FPS) * _posed_bones(animation, geometry) for animation in played)
    limits.IMPORT_POSES.spend(more, "The model")
    for animation in played:
        times = animation.times(rate)
        changes = _changes(animation.tracks, geometry, times, animation.loops)
        clips.append(Clip(animation.name, np.arange(len(times)) / rate, changes, rate))
    if absent:
        notes.append(f"The model has no bone {listed(absent)}, so the keys for that were left out.")
    if empty:
        notes.append(f"No bone of the model moves in {listed(empty)}, so that was left out.")
    if endless := [animation.name for animation in animations if animation.is_endless]:
        notes.append(f"The file gives no length for {listed(endless)}, so {_ENDLESS_SECONDS} seconds were taken.")
    return clips


def too_quick(names: Sequence[str], rate: float) -> str:
    return (
        f"Some motion of {listed(names)} is too quick for {rate:g} frames a second, so it is lost or plays differently."
    )


def _posed_bones(animation: Animation, geometry: Geometry) -> int:
    follows_all = any(track.ignores_parents_turn for track in animation.tracks.values())
    return len(geometry.groups if follows_all else animation.tracks)


def _rate(animations: Sequence[Animation], geometry: Geometry, notes: list[str]) -> int:
    """A frame rate that shows all the motion or, failing that, the fastest. A scene has one rate for all its clips.

    A usual rate at which every key falls on a frame comes first, and then the slowest."""
    times = np.concatenate([[0], *(animation.key_seconds for animation in animations)])
    fastest = max(min(_affordable_rates(animations, geometry)), FPS)
    rates = sorted(rate for rate in (*_RATES, *_FAST_RATES) if rate <= fastest)
    on_keys = [rate for rate in _RATES if rate in rates and (np.abs((times * rate + 0.5) % 1 - 0.5) < 0.02).all()]
    for rate in dict.fromkeys(on_keys + rates):
        if not any(animation.is_missed_at(rate) for animation in animations):
            return rate
    notes.append(too_quick([own.name for own in animations if own.is_missed_at(rates[-1])], rates[-1]))
    return rates[-1]


def _affordable_rates(animations: Sequence[Animation], geometry: Geometry) -> Iterator[float]:
    """The fastest rate that each limit allows."""
    for limit, each_second in (
        (limits.FRAMES, sum(own.length for own in animations)),
        (limits.IMPORT_POSES, sum(own.length * _posed_bones(own, geometry) for own in animations)),
        (
            limits.IMPORT_MOLANG,
            sum(own.length * curve.size * _TRIAL_COST for own in animations for curve in own.curves),
        ),
    ):
        yield limit.most / max(each_second, 1)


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
