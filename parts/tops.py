"""Finds the level top of any mesh, on which a player can rest. Meshes are triangles (n, 3, 3), in pixels."""

from dataclasses import dataclass, replace

import numpy as np

from ..model.transforms import Array, placing, unit
from .triangles import ray_distances

_LEVEL = np.cos(np.radians(15))
_LEAST_AREA = 6
_SAMPLES = 192
_STEP = 0.5
"""Faces that are closer in height are one level."""
_COVER = 0.9
"""A layer thinner than this, such as a blanket, takes the outline of the level beneath it."""
_HEADROOM = 12
_PADDING = 4.1
"""How thick a cushion may be for a player who is put on the board beneath it to rest on the cushion."""
_UP = np.array([0.0, 0, 1])


@dataclass(frozen=True, eq=False)
class Top:
    """A level rectangle."""

    matrix: Array
    """(4, 4) at its middle."""
    size: Array
    """(2,) along its x and y."""
    area: float
    """How much of it is level and has room above it."""

    @property
    def height(self) -> float:
        return float(self.matrix[2, 3])

    def turns(self) -> list["Top"]:
        """The same rectangle, with its y toward each of its four edges."""
        turns = (placing(degrees=(0, 0, angle)).round() for angle in range(0, 360, 90))
        return [Top(self.matrix @ turn, np.roll(self.size, n), self.area) for n, turn in enumerate(turns)]


def top_of(mesh: Array, others: Array, usual_heights: tuple[float, float]) -> Top | None:
    """The largest level of a mesh that has room above it, or a cushion on that, which may be one of the `others`.

    A level counts for more at a usual height, and under a roof: a player goes in a cage, not on it."""
    if not (top := _best_level(mesh := _outward(mesh), usual_heights)):
        return None
    frame = np.concatenate([mesh, others])
    local = (frame - top.matrix[:3, 3]) @ top.matrix[:3, :3]
    is_over = ((local.min(1)[:, :2] < top.size / 2) & (local.max(1)[:, :2] > -top.size / 2)).all(1)
    is_low = (local[..., 2].min(1) > 0.01) & (local[..., 2].max(1) < _PADDING)
    pad = _best_level(frame[is_over & is_low], usual_heights)
    if not (pad and pad.area > max(0.35 * top.size.prod(), 0.6 * pad.size.prod())):
        return top
    rise = pad.height - top.height
    return pad if rise > _COVER else replace(top, matrix=placing((0, 0, rise)) @ top.matrix)


def _outward(mesh: Array) -> Array:
    """The mesh, turned right side out if it is inside out or is a sheet that faces down."""
    areas = _areas(mesh)
    volume = ((mesh[:, 0] - mesh[:, 0].sum(0) / max(len(mesh), 1)) * areas).sum()
    return mesh[:, ::-1] if volume < -1e-3 or not (areas[:, 2] > 1e-6).any() else mesh


def _areas(mesh: Array) -> Array:
    return np.cross(mesh[:, 1] - mesh[:, 0], mesh[:, 2] - mesh[:, 0]) / 2


def _best_level(mesh: Array, usual_heights: tuple[float, float]) -> Top | None:
    areas = _areas(mesh)
    is_level = unit(areas)[:, 2] > _LEVEL
    if not is_level.any():
        return None
    # Points are spread over the level faces by area, and each looks straight up.
    level, totals, numbers = mesh[is_level], areas[is_level, 2].cumsum(), np.arange(_SAMPLES) + 0.5
    faces = np.searchsorted(totals, numbers / _SAMPLES * totals[-1])
    shares = np.diff(np.sort(numbers[:, None] * (0.7549, 0.5698) % 1), prepend=0, append=1)
    points = np.einsum("pk,pkx->px", shares, level[faces])
    slanted = np.abs(areas[:, 2]) > 1e-9
    rooms, is_buried = np.zeros(_SAMPLES), np.zeros(_SAMPLES, bool)
    for some in np.split(np.arange(_SAMPLES), 8):
        distances = ray_distances(mesh[slanted], points[some] + 0.01 * _UP, _UP)
        rooms[some], is_buried[some] = distances.min(1), areas[slanted, 2][distances.argmin(1)] > 0
    is_roofed, heights = np.isfinite(rooms), points[:, 2]
    is_free = (rooms > _HEADROOM) & ~(is_roofed & is_buried)
    together = (np.abs(heights - heights[:, None]) < _STEP) & is_free & is_free[:, None]
    is_usual = (usual_heights[0] <= heights) & (heights <= usual_heights[1])
    chosen = together[(together @ (1 + 2 * is_roofed) * (1 + 3 * is_usual)).argmax()]
    if (area := float(chosen.mean() * totals[-1])) < _LEAST_AREA:
        return None
    height = heights[chosen].max()
    in_level = (level[..., 2].max(1) > heights[chosen].min() - _COVER) & (level[..., 2].min(1) < height + 0.01)
    return Top(*_rectangle(level[in_level], areas[is_level, 2][in_level], height), area)


def _rectangle(faces: Array, areas: Array, height: float) -> tuple[Array, Array]:
    """The matrix and size of the smallest rectangle round some level faces, aligned with an edge of a large face."""
    largest, points = faces[np.argsort(-areas, kind="stable")[:8]], faces.reshape(-1, 3)
    edges = (np.roll(largest, -1, 1) - largest).reshape(-1, 3)
    angles = np.unique(np.append(np.degrees(np.arctan2(edges[:, 1], edges[:, 0])).round(2) % 90, 0))
    turns = (placing(degrees=(0, 0, angle)) for angle in angles)
    turn = min(turns, key=lambda turn: np.ptp(points @ turn[:3, :2], axis=0).prod().round(1))
    local = points @ turn[:3, :2]
    turn[:3, 3] = turn[:3, :2] @ (local.min(0) + local.max(0)) / 2 + height * _UP
    return turn, np.ptp(local, axis=0).round(3)
