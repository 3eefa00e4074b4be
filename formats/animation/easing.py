"""Easings by name: Penner's, which emotes and Molang use, and GeckoLib's, of which three differ."""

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


def named(name: str, argument: float | None = None, as_geckolib: bool = False) -> Easing | None:
    """None for a name that is not one of them. The argument shapes Back, and GeckoLib's Elastic and Bounce."""
    name = name.casefold().replace("_", "")
    if name in ("linear", "none", ""):
        return linear
    if not (found := _NAME.fullmatch(name)):
        return None
    ends, shape = found.groups()
    curves = _penners(argument, ends == "inout") | (_geckolibs(argument) if as_geckolib else {})
    curve = (lambda t: t ** _POWERS[shape]) if shape in _POWERS else curves.get(shape)
    return partial(_ENDS[ends], curve) if curve else None


def _penners(argument: float | None, has_both_ends: bool) -> dict[str, Easing]:
    """The `In` forms. Back and Elastic swing wider when they are half of an `InOut`."""
    period, overshoot = (4.5, 1.525) if has_both_ends else (3, 1)
    return {
        "sine": lambda t: 1 - np.cos(t * np.pi / 2),
        "expo": lambda t: np.where(t > 0, 2 ** (10 * t - 10), 0),
        "circ": lambda t: 1 - np.sqrt(np.maximum(1 - t * t, 0)),
        "back": partial(_back, overshoot * (1 if argument is None else argument)),
        "elastic": lambda t: np.where(t > 0, 2 ** (10 * t - 10) * np.cos((10 * t - 10) * 2 * np.pi / period), 0),
        "bounce": lambda t: 1 - _bouncing(0.25, 1 - t),
    }


def _geckolibs(argument: float | None) -> dict[str, Easing]:
    strength = 1 if argument is None else argument
    return {
        "back": partial(_back, strength),
        "elastic": lambda t: 1 - np.cos(t * np.pi / 2) ** 3 * np.cos(t * strength * np.pi),
        "bounce": partial(_bouncing, 0.5 if argument is None else argument),
    }


def _back(strength: float, t: Array) -> Array:
    return t * t * ((_OVERSHOOT * strength + 1) * t - _OVERSHOOT * strength)


def _bouncing(kept: float, t: Array) -> Array:
    """A fall from 0 to 1 and three bounces, each of which keeps this share of the height before it."""
    arcs = ((0, 4), (6, 2), (9, 1), (10.5, 0.5))  # the middle and the half width, in elevenths
    return np.min([1 - kept**n * (1 - ((11 * t - middle) / half) ** 2) for n, (middle, half) in enumerate(arcs)], 0)


def _in(curve: Easing, t: Array) -> Array:
    return curve(t)


def _out(curve: Easing, t: Array) -> Array:
    return 1 - curve(1 - t)


def _in_out(curve: Easing, t: Array) -> Array:
    half = curve(2 * np.minimum(t, 1 - t)) / 2
    return np.where(t < 0.5, half, 1 - half)


_ENDS = {"in": _in, "out": _out, "inout": _in_out}
