"""A GLB's animations, each channel sampled onto one time line."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model import limits
from ...model.rig import FPS
from ...model.transforms import Array, compose, unit
from ..cursor import Cursor
from .document import Document
from .nodes import WXYZ, Tree

_SHAPES = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3"}
_INTERPOLATIONS = ("LINEAR", "STEP", "CUBICSPLINE")
_USUAL_RATES = (FPS, 24, 30, 25, 60)
_SAME_MOMENT = 2e-5
_JUMP = 1e-3
"""The seconds that a STEP is given to happen in, since a clip's keys are blended."""


@dataclass(frozen=True, eq=False)
class Channel:
    node: int
    path: str
    interpolation: str
    times: Array
    values: Array
    """(keys, 3 or 4); for a spline, (keys, 3, 3 or 4): the tangent in, the value and the tangent out."""

    def at(self, times: Array) -> Array:
        """(times, 3 or 4), held past either end."""
        before = np.maximum(np.searchsorted(self.times, times + _SAME_MOMENT, "right") - 1, 0)
        after = np.minimum(before + 1, len(self.times) - 1)
        a, b = self.values[before].astype(float), self.values[after].astype(float)
        if self.interpolation == "STEP":
            return a
        span = (self.times[after] - self.times[before])[:, None]
        t = np.clip((times - self.times[before])[:, None] / np.where(span > 0, span, np.inf), 0, 1)
        if self.interpolation == "CUBICSPLINE":
            ease = t * t * (3 - 2 * t)
            return (1 - ease) * a[:, 1] + ease * b[:, 1] + span * t * (1 - t) * ((1 - t) * a[:, 2] - t * b[:, 0])
        return _slerp(unit(a), unit(b), t) if self.path == "rotation" else a + t * (b - a)


def _slerp(a: Array, b: Array, t: Array) -> Array:
    cosine = (a * b).sum(1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-9)
    return unit(np.sin((1 - t) * angle) * a + np.sin(t * angle) * np.where(cosine < 0, -b, b))


def channels_of(animation: Cursor, document: Document) -> list[Channel]:
    """The channels that move nodes. Those of shape keys and extensions are passed over."""
    samplers = animation["samplers"].objects()
    channels = []
    for entry in animation["channels"].objects():
        sampler, target = entry["sampler"].follow(samplers), entry["target"]
        path = target["path"].text()
        if path not in _SHAPES or "node" not in target:
            continue
        interpolation = sampler["interpolation"].text() or "LINEAR"
        if interpolation not in _INTERPOLATIONS:
            raise sampler["interpolation"].wrong(" or ".join(_INTERPOLATIONS))
        limits.FRAMES.enforce(document.count(sampler["input"]), sampler.place)
        times = document.values(sampler["input"], "SCALAR")[:, 0].astype(float)
        values = document.values(sampler["output"], _SHAPES[path])
        for_each_key = 3 if interpolation == "CUBICSPLINE" else 1
        if len(values) != len(times) * for_each_key:
            raise sampler.error(f"has {len(values):,} values for {len(times):,} key times")
        if not np.isfinite(times).all() or (times[1:] < times[:-1]).any():
            raise sampler["input"].error("must be times that rise")
        if not (np.abs(values) < 1e12).all():
            raise sampler["output"].error("must be finite numbers")
        values = values.reshape(len(times), 3, -1) if for_each_key == 3 else values
        channels.append(Channel(target["node"].index_in(document.nodes), path, interpolation, times, values))
    return channels


def time_line(channels: Sequence[Channel]) -> tuple[Array, float]:
    """The times at which linear keys say all that these channels do, and the frame rate that they were keyed at."""
    if not channels:
        return np.zeros(1), FPS
    keys = _distinct([channel.times for channel in channels])
    fps = frame_rate(keys)
    times = [keys]
    for channel in channels:
        if channel.interpolation == "STEP":
            jumps = channel.times[1:][(channel.values[1:] != channel.values[:-1]).any(1)]
            times.append(np.maximum(jumps - _JUMP, keys[0]))
    if any(channel.interpolation == "CUBICSPLINE" for channel in channels):
        frames = (keys[-1] - keys[0]) * fps
        limits.FRAMES.enforce(frames, "A clip of the GLB")
        times.append(keys[0] + np.arange(int(frames) + 1) / fps)
    return _distinct(times), fps


def frame_rate(times: Array) -> float:
    """The rate at which every key falls on a frame. Keys far apart say little, so a usual rate is then preferred."""
    if len(times) < 2:
        return FPS
    elapsed = times - times[0]
    closest = float(np.round(elapsed[-1] / np.diff(times).min()) / elapsed[-1])
    rates = (round(closest, 2), *_USUAL_RATES) if 10 <= closest <= 240 else _USUAL_RATES
    return next((rate for rate in rates if np.abs(elapsed * rate - np.round(elapsed * rate)).max() < 0.02), FPS)


def _distinct(lines: list[Array]) -> Array:
    times = np.unique(np.concatenate(lines))
    return times[np.diff(times, prepend=-np.inf) > _SAME_MOMENT]


def sample(channels: Sequence[Channel], times: Array, tree: Tree) -> dict[int, Array]:
    """For each node that has a channel, (times, 4, 4) in its parent's space."""
    rows = {node: row for row, node in enumerate(dict.fromkeys(channel.node for channel in channels))}
    parts = {path: values[list(rows), None].repeat(len(times), 1) for path, values in tree.parts.items()}
    for channel in channels:
        parts[channel.path][rows[channel.node]] = channel.at(times)
    return dict(zip(rows, compose(parts["translation"], parts["rotation"][..., WXYZ], parts["scale"]), strict=True))
