"""Where the hinge or the runner of a door, a lid or a board goes, from its shape."""

from dataclasses import dataclass

import numpy as np

from ..model.errors import TiedUpError
from ..model.transforms import IDENTITY, PIXEL, Array, axis_angle, blend, compose, unit

EDGES = {
    "RIGHT": (1, 0, 0),
    "LEFT": (-1, 0, 0),
    "FRONT": (0, 1, 0),
    "BACK": (0, -1, 0),
    "TOP": (0, 0, 1),
    "BOTTOM": (0, 0, -1),
}
"""As the furniture has them: it faces +Y."""
FRAMES = 8
"""Of opening or closing."""

_TURNS = np.radians(np.arange(0, 90, 5))
_MOST_OF_ITS_LENGTH = 0.9
_MOST_OF_ITS_FACE = 0.75
_MOST_GAP = 2 * PIXEL


@dataclass(frozen=True, eq=False)
class Movement:
    rest: Array
    """(4, 4): the bone's."""
    length: float
    opening: Array
    """(frames, 4, 4): its change from rest, from shut to open."""


@dataclass(frozen=True, eq=False)
class _Slab:
    """The tightest upright box round some points."""

    middle: Array
    axes: Array
    """(3, 3) in rows, the thinnest first."""
    sizes: Array

    @classmethod
    def around(cls, points: Array) -> "_Slab":
        turned = compose(rotation=axis_angle((0, 0, 1), _TURNS))[:, :3, :3].swapaxes(1, 2)
        axes = min(turned, key=lambda axes: round(float(np.ptp(points @ axes[:2].T, axis=0).sum()), 4))
        own = points @ axes.T
        sizes = np.ptp(own, axis=0)
        order = np.argsort(sizes.round(4), kind="stable")
        return cls((own.min(0) + own.max(0)) / 2 @ axes, axes[order], sizes[order])

    @property
    def is_level(self) -> bool:
        return bool(abs(self.axes[0, 2]) > 0.5)

    def edge(self, name: str) -> tuple[Array, float]:
        """The direction to an edge, and its size that way."""
        likeness = self.axes[1:] @ EDGES[name]
        best = int(np.abs(likeness).argmax())
        if abs(likeness[best]) < 0.3:
            raise TiedUpError(f"The {name.lower()} of it is a face, not an edge. Choose another.")
        return self.axes[best + 1] * np.sign(likeness[best]), float(self.sizes[best + 1])


def hinged(points: Array, centre: Array, edge: str, radians: float) -> Movement:
    """A lid opens upward, and a door away from the furniture's `centre`. `edge` may be AUTO."""
    slab = _Slab.around(points)
    away = slab.middle - centre
    outward = slab.axes[0] * _sign(slab.axes[0], np.array(EDGES["TOP"]) if slab.is_level else away)
    if edge == "AUTO" and not slab.is_level:  # of double doors, each hangs on its outer edge
        across = unit(np.cross(EDGES["TOP"], outward))
        toward, size = across * _sign(across, away), float(np.ptp(points @ across))
    else:
        toward, size = slab.edge("BACK" if edge == "AUTO" else edge)
    axis = np.cross(outward, toward)
    length = float(np.ptp(points @ axis))
    face = outward * slab.sizes[0] / 2 * (-1 if slab.is_level else 1)
    head = slab.middle + toward * size / 2 + face - axis * length / 2
    return Movement(_bone(head, axis, outward), length, _eased(compose(rotation=axis_angle((0, 1, 0), radians))))


def sliding(points: Array, edge: str, distance: float) -> Movement:
    """Toward an edge, which with AUTO is the top or, of a lid, the back. With no distance, by most of its length."""
    slab = _Slab.around(points)
    toward, size = slab.edge(("BACK" if slab.is_level else "TOP") if edge == "AUTO" else edge)
    opened = compose((0, distance or max(round(size * _MOST_OF_ITS_LENGTH / PIXEL), 1) * PIXEL, 0))
    return Movement(_bone(slab.middle, toward, slab.axes[0]), size / 2, _eased(opened))


def is_set_in(points: Array, host: Array) -> bool:
    """Whether a part is a smaller one on or in another, as a flap is in a door, and not a second leaf beside it."""
    part, slab = _Slab.around(points), _Slab.around(host)
    reach = slab.sizes / 2 + (part.sizes[0] + _MOST_GAP, 0, 0)
    is_within = (np.abs(slab.axes @ (part.middle - slab.middle)) <= reach).all()
    return bool(is_within and part.sizes[1:].prod() < _MOST_OF_ITS_FACE * slab.sizes[1:].prod())


def _sign(axis: Array, wanted: Array) -> float:
    """Which way along an axis is more like a direction. In a tie, that toward the front or the right."""
    likeness = float(axis @ wanted)
    return float(np.sign(likeness if abs(likeness) > PIXEL / 2 else axis @ (0.5, 1, 0.25)))


def _bone(head: Array, along: Array, side: Array) -> Array:
    rest = np.eye(4)
    rest[:3] = np.column_stack([np.cross(along, side), along, side, head])
    return rest


def _eased(opened: Array) -> Array:
    """It starts and stops gently."""
    steps = np.linspace(0, 1, FRAMES + 1)
    return blend(np.array([0, 1]), np.array([IDENTITY, opened]), steps**2 * (3 - 2 * steps))
