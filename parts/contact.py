"""Where a posed player meets the frame of a piece of furniture. A frame is triangles (n, 3, 3), in pixels."""

import numpy as np
from numpy.typing import ArrayLike

from ..model.transforms import PIXEL, Array, apply, cross, invert, unit
from ..rigging.body import BOXES
from .figure import Figure

_GRAZE = 0.02
"""Faces that overlap by less slide past each other."""


def travel(figure: Figure, frame: Array, direction: ArrayLike, most: float) -> float:
    """How far the figure can move one way before it touches the frame, up to `most`. 0 if it is in the frame now."""
    way, gone = unit(direction), most + _GRAZE
    lows, highs = frame.min(1), frame.max(1)
    for bone, (low, high) in BOXES.items():
        swept = np.concatenate([figure.corners(bone), figure.corners(bone) + gone * way])
        near = frame[((lows <= swept.max(0)) & (highs >= swept.min(0))).all(1)]
        if len(near):
            back = invert(figure.move(bone))
            local = apply(back, near) - (low + high) / 2 / PIXEL
            first, last = _overlap_times(local, (high - low) / 2 / PIXEL - _GRAZE, back[:3, :3] @ way)
            gone = min(gone, first[(first < last) & (last > 0)].min(initial=np.inf))
        if gone <= 0:
            break
    return round(max(float(gone) - _GRAZE, 0), 3)


def _overlap_times(triangles: Array, half: Array, velocity: Array) -> tuple[Array, Array]:
    """When a box that starts at the origin begins and ends to overlap each triangle, by their separating axes."""
    edges, own = np.roll(triangles, -1, 1) - triangles, np.eye(3)
    crossed = cross(edges[:, :, None], own).reshape(-1, 9, 3)
    normals = cross(edges[:, :1], edges[:, 1:2])
    axes = unit(np.concatenate([np.broadcast_to(own, edges.shape), normals, crossed], 1))
    spans, reach, speeds = axes @ triangles.swapaxes(1, 2), np.abs(axes) @ half + 1e-6, axes @ velocity
    times = np.array([spans.min(2) - reach, spans.max(2) + reach]) / np.where(np.abs(speeds) > 1e-12, speeds, 1e-12)
    return times.min(0).max(1), times.max(0).min(1)


def maybe_nearest(frame: Array, points: Array, reach: float) -> Array:
    """(points, triangles): True for those that may be nearest to a point, or tie for it, and within a reach of it.

    No triangle is nearer than its bounds, and the nearest is no farther than any corner."""
    a, b, c = np.ascontiguousarray(frame.transpose(1, 2, 0))
    low, high, found = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c), []
    for point in points[..., None]:
        farthest = np.sqrt(((a - point) ** 2).sum(0).min(initial=reach**2))
        found.append(((point.clip(low, high) - point) ** 2).sum(0) <= (farthest + _GRAZE) ** 2)
    return np.array(found)


def nearest_points(frame: Array, point: Array) -> Array:
    """(n, 3): the point of each triangle that is nearest to another."""
    edges, offsets = np.roll(frame, -1, 1) - frame, point - frame
    normals = unit(cross(edges[:, 0], edges[:, 1]))
    shares = ((offsets * edges).sum(2) / np.maximum((edges**2).sum(2), 1e-12)).clip(0, 1)
    on_edges = frame + shares[..., None] * edges
    on_edge = on_edges[np.arange(len(frame)), np.linalg.norm(on_edges - point, axis=2).argmin(1)]
    is_over = ((cross(edges, offsets) * normals[:, None]).sum(2) > 0).all(1)
    return np.where(is_over[:, None], point - normals * (offsets[:, 0] * normals).sum(1, keepdims=True), on_edge)
