"""How a chain or a rope hangs between two points, clear of the body and the floor.

Arcs that bulge in many directions are tried, and the lowest clear one is taken. Unlike a simulation, that gives the
same answer on every machine, and a symmetrical one for a symmetrical pose."""

from dataclasses import dataclass

import numpy as np

from ...model.transforms import Array, unit
from .body import PosedBody

_STEPS = np.linspace(0, 1, 13)[:, None]
_BULGE = 4 * _STEPS * (1 - _STEPS)
_DEPTHS = np.linspace(0, 1, 9) ** 1.5
_DETOURS = (0, 1.5, 4, 8, 16)
"""Pixels that are added to its length, one after another, until it gets round the body."""
_TILTS, _HEADINGS = np.meshgrid(np.radians([15, 30, 50, 70, 90, 130]), np.radians(np.arange(0, 360, 45)))
_DIRECTIONS = np.stack([np.sin(_TILTS) * np.sin(_HEADINGS), np.sin(_TILTS) * np.cos(_HEADINGS), -np.cos(_TILTS)], -1)
_DIRECTIONS = np.vstack([(0, 0, -1), _DIRECTIONS.swapaxes(0, 1).reshape(-1, 3)]).round(9)
_CLEAR = 0.05
_SUNK_COST, _HEIGHT_COST = 30, 2


@dataclass(frozen=True, eq=False)
class Arc:
    points: Array
    """(points, 3) from one end to the other."""
    length: float
    sunk: float
    """How far it is inside the body at worst."""
    rise: float
    """How far its middle is above where it would be if it hung free."""

    @property
    def cost(self) -> float:
        return round(self.length + _SUNK_COST * self.sunk + _HEIGHT_COST * self.rise, 3)

    def divided(self, pieces: int) -> Array:
        """(pieces + 1, 3), at even steps along it."""
        travelled = np.append(0, np.linalg.norm(np.diff(self.points, axis=0), axis=1).cumsum())
        steps = np.linspace(0, travelled[-1], pieces + 1)
        return np.column_stack([np.interp(steps, travelled, column) for column in self.points.T])


def straight(start: Array, end: Array, radius: float, body: PosedBody) -> Arc:
    points = start + _STEPS * (end - start)
    return Arc(points, float(np.linalg.norm(end - start)), max(radius - float(body.gaps(points).min()), 0), 0)


def hung(start: Array, end: Array, length: float, radius: float, body: PosedBody) -> Arc:
    """It is longer than `length` only where the body is in the way."""
    tried = []
    for detour in _DETOURS:
        tried.append(_lowest(start, end, length + detour, radius, body))
        if tried[-1].sunk < _CLEAR:
            break
    return min(tried, key=lambda arc: arc.cost)


def _lowest(start: Array, end: Array, length: float, radius: float, body: PosedBody) -> Arc:
    line = start + _STEPS * (end - start)
    directions = _DIRECTIONS[np.abs(_DIRECTIONS @ unit(end - start)) < 0.93]  # or it would double back on itself
    depths = _DEPTHS * length * 0.6
    trials = line + _BULGE * (directions[:, None] * depths[:, None])[:, :, None]
    lengths = np.linalg.norm(np.diff(trials, axis=2), axis=3).sum(2)
    bulges = directions * np.array([np.interp(length, own, depths) for own in lengths])[:, None]
    arcs = line + _BULGE * bulges[:, None]
    sunk = np.maximum(radius - body.gaps(arcs).min(1), 0)
    rises = bulges[:, 2] + np.linalg.norm(bulges, axis=1)
    best = (_SUNK_COST * sunk + _HEIGHT_COST * rises).round(3).argmin()
    return Arc(arcs[best], length, float(sunk[best]), float(rises[best]))
