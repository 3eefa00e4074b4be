"""The inventory sprite of an item or a piece of furniture."""

from dataclasses import replace

import numpy as np

from ..model.asset import Asset
from ..model.game.clip_names import IDLE, playing
from ..model.mesh import Mesh
from ..model.rig import Clip
from ..model.transforms import Array
from ..rigging.posing import frame_of, posed
from .camera import Camera, View
from .raster import render, tints_of
from .sprite import FINE, SIDE, sketch, sprite

_VIEWS = {
    View(-22, 18): 1.0,
    View(-22, 36): 0.85,
    View(-45, 45): 0.68,
    View(-10, 32, 35): 0.7,
    View(-22, 18, -40): 0.55,
    View(-65, 20): 0.42,
    View(-135, 30): 0.55,
}
"""Each with how much it is preferred: the usual one, then those for what is flat, wide, tall, deep or tipped back."""
_VIEWS_BEHIND = {replace(view, yaw=view.yaw + 180): preference for view, preference in _VIEWS.items()}
_SQUARE_ENOUGH = 0.8
_WIDEST_GAP = 0.06
"""Between two pieces, as a share of the length that the pieces take up."""
_CELLS = 30_000
_FEWEST_PIXELS = 12


def draw_icon(asset: Asset) -> Array:
    """(16, 16, 4) bytes, top row first, of an asset with a mesh. Alpha is 0 or 255, and never 0 everywhere."""
    mesh = posed(asset.mesh, asset.rig.skeleton, frame_of(_clip_in_use(asset)))
    points = np.ascontiguousarray(mesh.positions.T)
    wanted = mesh.used & np.isfinite(points).all(0)
    points = np.where(wanted, points, np.nan_to_num(points[:, wanted.argmax(), None]))  # strays widen no frame
    on_the_back = asset.traits.is_worn and asset.mesh.positions[:, 1].max() < 0
    mesh = replace(mesh, positions=_gaps_narrowed(points, mesh.triangles).T)
    view = _best_view(mesh, _VIEWS_BEHIND if on_the_back else _VIEWS)
    camera = Camera.framing(mesh.positions, view, (SIDE * FINE, SIDE * FINE))
    icon = sprite(render(mesh, tints_of(asset), camera))
    if np.count_nonzero(icon[..., 3]) < _FEWEST_PIXELS:  # a hair, or a texture that is all holes
        return sketch(camera.to_pixels(mesh.positions)[:2, mesh.triangles])
    return icon


def _clip_in_use(asset: Asset) -> Clip | None:
    """An item is shaped for its Idle, and furniture is neatest with its clasps shut."""
    rig = asset.played_rig if asset.borrowed_clips else asset.rig
    names = ["Occupied", IDLE] if asset.traits.has_seats else playing("STAND", rig.clip_names)
    return next(filter(None, map(rig.clip, names)), None)


def _gaps_narrowed(points: Array, triangles: Array) -> Array:
    """Points (3, n) with the empty slabs between pieces narrowed along each axis. No piece changes shape."""
    step = np.ptp(points, axis=1).max() / _CELLS or 1
    cells = ((points - points.min(1, keepdims=True)) / step + 0.49).astype(np.int16)  # these sort in linear time
    corners = cells.take(triangles.T, 1)
    # With starts and ends sorted apart, a slab is empty where one more triangle starts after all before it ended.
    starts, ends = np.sort(corners.min(1), kind="stable")[:, 1:], np.sort(corners.max(1), kind="stable")[:, :-1]
    gaps = np.maximum(starts - ends, 0)
    excess = gaps - _WIDEST_GAP * (cells.max(1) - gaps.sum(1)).max()
    result = points.copy()
    for axis in range(3):
        if (wide := excess[axis] > 1).any():
            shifts = np.cumsum(np.append(0, excess[axis, wide])) * step
            result[axis] -= shifts[np.searchsorted(starts[axis, wide], cells[axis], "right")]
    return result


def _best_view(mesh: Mesh, preferences: dict[View, float]) -> View:
    """The view that fills the square best, and does not show a flat mesh edge on."""
    points, axes = mesh.positions.T, np.array([view.axes for view in preferences])
    a, b, c = points.take(mesh.triangles.T, 1).swapaxes(0, 1)
    areas = np.abs(axes[:, 2] @ np.cross(b - a, c - a, axis=0)).sum(1)
    short, long = np.sort(np.ptp(axes[:, :2].reshape(-1, 3) @ points, axis=1).reshape(-1, 2)).T + 1e-9
    scores = np.minimum(short / long, _SQUARE_ENOUGH) * np.sqrt(areas) / long * list(preferences.values())
    return list(preferences)[scores.round(4).argmax()]
