"""Matrices and quaternions over any leading axes. Matrices act on column vectors; quaternions are w, x, y, z."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

PIXEL = 1 / 16
"""One Minecraft pixel, in blocks."""

Y_UP: Array = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)
"""From Blender's axes, which the whole model uses, to glTF's."""

IDENTITY: Array = np.eye(4)
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_MANY = 1000
"""From this many numbers, it is quicker to work on one axis at a time."""


def on_circle(degrees: ArrayLike) -> Array:
    """(..., 2): the points of the unit circle. Wine lacks the function that numpy calls for a complex exponential."""
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], -1)


def unit(vectors: ArrayLike) -> Array:
    """Vectors scaled to length 1; a zero vector stays zero."""
    vectors = np.asarray(vectors, float)
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def cross(a: ArrayLike, b: ArrayLike) -> Array:
    """As `np.cross`, which spends most of its time on preparing when the arrays are small."""
    a, b = np.asarray(a), np.asarray(b)
    if a.size < _MANY:
        return a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)
    return np.stack([a[..., i] * b[..., j] - a[..., j] * b[..., i] for i, j in zip(_NEXT, _LAST, strict=True)], -1)


def largest(values: Array) -> Array:
    """As `values.max(-1)`, which is ten times as slow when that axis is short."""
    return reduce(np.maximum, np.moveaxis(values, -1, 0))


def total(values: Array) -> Array:
    """As `values.sum(-1)`, for the same reason. Booleans are counted."""
    return sum(np.moveaxis(values, -1, 0), np.zeros(values.shape[:-1], np.result_type(values, np.int32)))


def bounds_of(points: Array) -> tuple[Array, Array]:
    """The lowest and the highest of each column of (points, axes). numpy reduces rows far faster than columns."""
    rows = np.ascontiguousarray(points.T)
    return rows.min(1), rows.max(1)


def apply(matrix: Array, points: ArrayLike) -> Array:
    """Points (..., 3) moved by one 4 × 4 matrix."""
    return np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]


def _cofactors(linear: Array) -> Array:
    """(..., 3, 3): each column is the cross product of the other two."""
    return cross(linear.take(_NEXT, -2), linear.take(_LAST, -2))


def invert(matrices: Array) -> Array:
    """The inverse of (..., 3, 3) or affine (..., 4, 4), or the nearest thing for a bone that is scaled to nothing.

    By cofactors, since LAPACK spends ten times as long on setting up for matrices this small."""
    linear = np.asarray(matrices[..., :3, :3], float)
    cofactors = _cofactors(linear)
    determinants = np.einsum("...i,...i->...", cofactors[..., 0], linear[..., 0])[..., None, None]
    inverse = cofactors.swapaxes(-1, -2) / determinants if determinants.all() else np.linalg.pinv(np.nan_to_num(linear))
    if matrices.shape[-1] == 3:
        return inverse
    result = np.zeros(matrices.shape)
    result[..., :3, :3], result[..., 3, 3] = inverse, 1
    result[..., :3, 3] = -np.einsum("...ij,...j->...i", inverse, matrices[..., :3, 3])
    return result


def near(a: Array, b: Array, tolerance: float = 1e-4) -> bool:
    return bool(np.abs(a - b).max(initial=0) <= tolerance)


def axis_angle(axis: ArrayLike, radians: ArrayLike) -> Array:
    half = np.asarray(radians, float)[..., None] / 2
    return np.concatenate([np.cos(half), np.sin(half) * unit(axis)], -1)


def multiply(a: Array, b: Array) -> Array:
    """The rotation b, then a."""
    aw, ax, ay, az = np.moveaxis(a, -1, 0)
    bw, bx, by, bz = np.moveaxis(b, -1, 0)
    w = aw * bw - ax * bx - ay * by - az * bz
    x = aw * bx + ax * bw + ay * bz - az * by
    y = aw * by - ax * bz + ay * bw + az * bx
    z = aw * bz + ax * by - ay * bx + az * bw
    return np.stack([w, x, y, z], -1)


def euler(radians: ArrayLike, order: str = "XYZ") -> Array:
    """The quaternion of angles (..., 3) about x, y and z, applied in `order` as Blender does."""
    angles = np.asarray(radians, float)
    first, second, third = (axis_angle(IDENTITY[i, :3], angles[..., i]) for i in map("XYZ".index, order))
    return multiply(third, multiply(second, first))


def compose(location: ArrayLike = (0, 0, 0), rotation: ArrayLike = (1, 0, 0, 0), scale: ArrayLike = (1, 1, 1)) -> Array:
    """Matrices (..., 4, 4) from locations, rotations and scales that broadcast together."""
    location, scale = np.asarray(location, float), np.asarray(scale, float)
    w, x, y, z = np.moveaxis(unit(rotation), -1, 0)
    result = np.zeros((*np.broadcast_shapes(location.shape[:-1], w.shape, scale.shape[:-1]), 4, 4))
    rows = (
        (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
        (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
        (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
    )
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            result[..., i, j] = value * scale[..., j]
    result[..., :3, 3] = location
    result[..., 3, 3] = 1
    return result


def placing(centre: ArrayLike = (0, 0, 0), degrees: ArrayLike = (0, 0, 0)) -> Array:
    """A turn about x, then y, then z, and a move. Written out, since poses are built of thousands of these."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(degrees)).tolist(), np.cos(np.radians(degrees)).tolist()
    x, y, z = np.asarray(centre, float).tolist()
    return np.array(
        [
            (cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz, x),
            (cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz, y),
            (-sy, sx * cy, cx * cy, z),
            (0, 0, 0, 1),
        ]
    )


def angles_of(turn: Array) -> Array:
    """(3,): the degrees that `placing` takes to give this turn (3, 3)."""
    y = np.arcsin(np.clip(-turn[2, 0], -1, 1))
    if abs(turn[2, 0]) > 1 - 1e-9:  # x and z then turn about one axis
        return np.degrees([np.arctan2(-turn[1, 2], turn[1, 1]), y, 0])
    return np.degrees([np.arctan2(turn[2, 1], turn[2, 2]), y, np.arctan2(turn[1, 0], turn[0, 0])])


def decompose(matrices: Array) -> tuple[Array, Array, Array]:
    """Location, rotation and scale. Shear is lost, and a reflection becomes a negative x scale."""
    linear = matrices[..., :3, :3]
    scale = np.sqrt(np.einsum("...ij,...ij->...j", linear, linear))
    handedness = np.einsum("...i,...i->...", _cofactors(linear)[..., 2], linear[..., 2])
    scale[..., 0] *= np.where(handedness < 0, -1, 1)
    turn = linear / np.where(scale == 0, 1, scale)[..., None, :]
    if not scale.all():  # an axis that is scaled to nothing still has a direction, which the other two give
        turn = np.where(scale[..., None, :] == 0, _cofactors(turn), turn)
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(turn, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components; the largest component gives the best row.
    rows = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ]
    )
    best = np.einsum("ii...->i...", rows).round(4).argmax(0)  # rounded, so that noise does not break a tie
    rotation = np.moveaxis(np.take_along_axis(rows, np.asarray(best)[None, None], 0)[0], 0, -1)
    return matrices[..., :3, 3], unit(rotation), scale


def continuous(rotations: Array) -> Array:
    """Quaternions (..., frames, 4), signed so that blending one into the next takes the short way."""
    flips = np.einsum("...i,...i->...", rotations[..., 1:, :], rotations[..., :-1, :]) < 0
    result = rotations.copy()
    result[..., 1:, :] *= np.cumprod(np.where(flips, -1, 1), -1)[..., None]
    return result


def blend(times: Array, matrices: Array, at: ArrayLike) -> Array:
    """Keyed matrices (..., frames, 4, 4) at the times `at`, blended linearly and held past either end."""
    location, rotation, scale = decompose(matrices)
    keys = np.concatenate([location, continuous(rotation), scale], -1)
    place = np.asarray(np.interp(np.asarray(at, float), times, np.arange(len(times))))
    frames = np.nan_to_num(place).astype(int)
    before, after = keys.take(frames, -2), keys.take(frames + (place > frames), -2)
    mixed = before + (after - before) * (place - frames)[..., None]
    return compose(mixed[..., :3], mixed[..., 3:7], mixed[..., 7:])


def fit(source: Array, target: Array) -> tuple[Array, float]:
    """The turn and move that best carry points onto their counterparts, and how much larger those are."""
    a, b = source - source.mean(0), target - target.mean(0)
    u, _, vt = np.linalg.svd(b.T @ a)
    matrix = np.eye(4)
    matrix[:3, :3] = u @ np.diag([1, 1, np.sign(np.linalg.det(u @ vt))]) @ vt
    matrix[:3, 3] = target.mean(0) - matrix[:3, :3] @ source.mean(0)
    return matrix, float(np.linalg.norm(b) / max(float(np.linalg.norm(a)), 1e-12))
