"""Penner's easings, under the names that GeckoLib and Emotecraft give them."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from ...model.transforms import Array

Easing = Callable[[Array], Array]
"""From the share of a span's time to the share of its change."""

_NAME = re.compile(r"(?:ease)?(inout|in|out)([a-z]+)")
_OVERSHOOT = 1.70158
_POWERS = {"quad": 2, "cubic": 3, "quart": 4, "quint": 5}


def linear(share: Array) -> Array:
    return share


def held(share: Array) -> Array:
    return np.zeros_like(share)


def steps(count: float) -> Easing:
    return lambda share: np.floor(share * max(count, 1) + 1e-9) / max(count, 1)


def named(name: str, argument: float | None = None) -> Easing | None:
    """None for a name that is not one of them. Only Back takes the argument."""
    name = name.casefold().replace("_", "")
    if name in ("linear", "none", ""):
        return linear
    found = _NAME.fullmatch(name)
    curve = _easing_in(found[2], 1 if argument is None else argument) if found else None
    return partial(_ENDS[found[1]], curve) if found and curve else None


def _easing_in(shape: str, argument: float) -> Easing | None:
    curves: dict[str, Easing] = {
        "sine": lambda t: 1 - np.cos(t * np.pi / 2),
        "expo": lambda t: np.where(t > 0, 2 ** (10 * t - 10), 0),
        "circ": lambda t: 1 - np.sqrt(np.maximum(1 - t * t, 0)),
        "back": lambda t: t * t * ((_OVERSHOOT * argument + 1) * t - _OVERSHOOT * argument),
        "elastic": lambda t: np.where(t > 0, -(2 ** (10 * t - 10)) * np.sin((10 * t - 10.75) * 2 * np.pi / 3), 0),
        "bounce": lambda t: 1 - _bouncing(1 - t),
    }
    return (lambda t: t ** _POWERS[shape]) if shape in _POWERS else curves.get(shape)


def _bouncing(t: Array) -> Array:
    arcs = ((0, 0), (1.5, 0.75), (2.25, 0.9375), (2.625, 0.984375))
    return np.min([(2.75 * t - lowest_at) ** 2 + height for lowest_at, height in arcs], 0)


def _in(curve: Easing, t: Array) -> Array:
    return curve(t)


def _out(curve: Easing, t: Array) -> Array:
    return 1 - curve(1 - t)


def _in_out(curve: Easing, t: Array) -> Array:
    half = curve(2 * np.minimum(t, 1 - t)) / 2
    return np.where(t < 0.5, half, 1 - half)


_ENDS = {"in": _in, "out": _out, "inout": _in_out}
