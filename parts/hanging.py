"""How a chain or a rope runs from one point to another, or hangs from one, clear of obstacles.

Curves that bulge in many directions are tried, and the best clear one is taken. Unlike a simulation, that gives the
same answer on every machine, and a symmetrical one for a symmetrical pose."""

from dataclasses import dataclass

import numpy as np

from ..model.transforms import Array, cross, unit
from .support import Obstacles

_STEPS = np.linspace(0, 1, 13)[:, None]
_BULGE = 4 * _STEPS * (1 - _STEPS)
_DEPTHS = np.linspace(0, 1, 9) ** 1.5
_DETOURS = (0, 1.5, 4, 8, 16)
"""Pixels that are added to its length, one after another, until it gets round the body."""
_TILTS, _HEADINGS = np.meshgrid(np.radians([15, 30, 50, 70, 90, 130]), np.radians(np.arange(0, 360, 45)))
_DIRECTIONS = np.stack([np.sin(_TILTS) * np.sin(_HEADINGS), np.sin(_TILTS) * np.cos(_HEADINGS), -np.cos(_TILTS)], -1)
_DIRECTIONS = np.vstack([(0, 0, -1), _DIRECTIONS.swapaxes(0, 1).reshape(-1, 3)]).round(9)
_FINE_STEPS = np.linspace(0, 1, 33)[:, None]
_ROUND = np.radians(np.arange(0, 360, 45))
_MOST_PUSHES = 12
_CLEAR = 0.05
_SUNK_COST, _HEIGHT_COST = 30, 2


@dataclass(frozen=True, eq=False)
class Arc:
    points: Array
    """(points, 3) from one end to the other."""
    sunk: float = 0
    """How far it is inside an obstacle at worst."""
    rise: float = 0
    """How far its middle is above where it would be if it hung free."""
    is_taut: bool = False
    """Whether it runs straight from each of its points to the next, and is not a curve through them."""

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())

    @property
    def cost(self) -> float:
        return round(self.length + _SUNK_COST * self.sunk + _HEIGHT_COST * self.rise, 3)

    def divided(self, pieces: int) -> Array:
        """(pieces + 1, 3), at even steps along it."""
        travelled = np.append(0, np.linalg.norm(np.diff(self.points, axis=0), axis=1).cumsum())
        steps = np.linspace(0, travelled[-1], pieces + 1)
        return np.column_stack([np.interp(steps, travelled, column) for column in self.points.T])


def straight(start: Array, end: Array, radius: float, obstacles: Obstacles) -> Arc:
    sunk = max(radius - float(obstacles.gaps(start + _FINE_STEPS * (end - start)).min()), 0)
    return Arc(np.array([start, end]), sunk, is_taut=True)


def taut(start: Array, end: Array, radius: float, obstacles: Obstacles) -> Arc:
    """The shortest way, which bends only over what is in its way."""
    if (direct := straight(start, end, radius, obstacles)).sunk < _CLEAR:
        return direct
    along = unit(end - start)
    first = unit(cross(along, cross((0, 1e-3, 1), along)))
    ways = np.cos(_ROUND)[:, None] * first + np.sin(_ROUND)[:, None] * cross(along, first)
    line = start + _FINE_STEPS * (end - start)
    offsets = _pushed_clear(line, ways, radius, obstacles)
    offsets[:, 1:-1] = np.max([offsets[:, :-2], offsets[:, 1:-1], offsets[:, 2:]], 0)  # a corner lies between steps
    offsets[:, [0, -1]] = 0
    arcs = []
    for way, own in zip(ways, offsets, strict=True):
        points = line + own[:, None] * way
        sunk = max(radius - float(obstacles.gaps(points[1:-1]).min()), 0)
        arcs.append(Arc(points[_upper_hull(own)], sunk, is_taut=True))
    return min(arcs, key=lambda arc: arc.cost)


def hung(start: Array, end: Array, length: float, radius: float, obstacles: Obstacles) -> Arc:
    """The curve of a slack line between two points. It is longer than `length` only if it must go round something."""
    tried = []
    for detour in _DETOURS:
        tried.append(_lowest(start, end, length + detour, radius, obstacles))
        if tried[-1].sunk < _CLEAR:
            break
    return min(tried, key=lambda arc: arc.cost)


def dangling(start: Array, outward: Array, length: float, radius: float, obstacles: Obstacles) -> Arc:
    """Straight down from one point. It drapes outward over what is below, and lies along the floor."""
    level = outward * (1, 1, 0)
    level = unit(level) if np.linalg.norm(level) > 0.1 else np.array([0.0, 1, 0])
    drop = float(np.clip(start[2] - obstacles.floor - radius, 0.01, length))
    line = start - _FINE_STEPS * (0, 0, drop)
    offsets = np.maximum.accumulate(_pushed_clear(line, level[None], radius - _CLEAR, obstacles)[0])
    offsets[0] = 0
    points = (line + offsets[:, None] * level)[_upper_hull(offsets)]
    if length - drop > 0.5:
        points = np.vstack([points, points[-1] + (length - drop) * level])
    return Arc(points, is_taut=True)


def _pushed_clear(line: Array, ways: Array, radius: float, obstacles: Obstacles) -> Array:
    """(ways, points): how far each point of a line must move in each direction to be clear."""
    offsets = np.zeros((len(ways), len(line)))
    for _ in range(_MOST_PUSHES):
        sunk = radius - obstacles.gaps(line + offsets[..., None] * ways[:, None])
        if sunk.max() < _CLEAR:
            break
        offsets += np.where(sunk > _CLEAR / 2, np.maximum(sunk, 0.5), 0)
    return offsets


def _upper_hull(heights: Array) -> list[int]:
    """The numbers of the points that a string from the first to the last would rest on."""
    hull = [0]
    while (last := hull[-1]) < len(heights) - 1:
        slopes = ((heights[last + 1 :] - heights[last]) / np.arange(1, len(heights) - last)).round(6)
        hull.append(len(heights) - 1 - int(slopes[::-1].argmax()))
    return hull


def _lowest(start: Array, end: Array, length: float, radius: float, obstacles: Obstacles) -> Arc:
    line = start + _STEPS * (end - start)
    directions = _DIRECTIONS[np.abs(_DIRECTIONS @ unit(end - start)) < 0.93]  # or it would double back on itself
    depths = _DEPTHS * length * 0.6
    trials = line + _BULGE * (directions[:, None] * depths[:, None])[:, :, None]
    lengths = np.linalg.norm(np.diff(trials, axis=2), axis=3).sum(2)
    bulges = directions * np.array([np.interp(length, own, depths) for own in lengths])[:, None]
    arcs = line + _BULGE * bulges[:, None]
    sunk = np.maximum(radius - obstacles.gaps(arcs).min(1), 0)
    rises = bulges[:, 2] + np.linalg.norm(bulges, axis=1)
    best = (_SUNK_COST * sunk + _HEIGHT_COST * rises).round(3).argmin()
    return Arc(arcs[best], float(sunk[best]), float(rises[best]))
