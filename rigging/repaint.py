"""The texture for a new UV layout: the old paint carried over, or marks that show where the faces lie."""

from collections.abc import Iterator

import numpy as np

from ..model.transforms import Array, unit

_BATCH = 1 << 18
"""Texels that are tested at once, which bounds the memory."""
_TOUCHED, _BORDER = 0.99, 2.9
"""In half texels from a triangle's edge to a texel's middle."""
_BACKGROUND = np.array([(56, 56, 56, 255), (64, 64, 64, 255)], np.uint8)
"""Grey, since a tintable material's texture must be."""
_SHADES = np.array([(176, 196, 150), (184, 212, 232)])
"""The grey of an unpainted face that looks along −x, −y, −z and +x, +y, +z."""


def barycentric(triangles: Array, points: Array) -> Array:
    """(n, 3): each point as shares of the corners of its triangle (n, 3, 2 or 3). Equal shares if that has no area."""
    a, b, offset = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0], points - triangles[:, 0]
    aa, ab, bb, pa, pb = ((u * v).sum(1) for u, v in ((a, a), (a, b), (b, b), (offset, a), (offset, b)))
    area = aa * bb - ab * ab
    is_flat = area <= 1e-12 * aa * bb
    second, third = np.array([bb * pa - ab * pb, aa * pb - ab * pa]) / np.where(is_flat, 1, area)
    return np.where(is_flat[:, None], 1 / 3, np.stack([1 - second - third, second, third], 1))


def carried_over(pixels: Array, old_uvs: Array, uvs: Array, side: int) -> Array:
    """A texture that shows on `uvs` what `pixels` shows on `old_uvs`. Both are (triangles, 3, 2).

    Each face's colours run one texel past its edge, so that no background shows at a seam."""
    painted, size = _background(side), np.array(pixels.shape[1::-1])
    for texels, triangles, _ in covered_texels(uvs * side, side):
        shares = barycentric(uvs[triangles] * side, texels + 0.5).clip(1e-4)  # just inside, not on the old edge
        at = np.einsum("nc,ncj->nj", shares / shares.sum(1, keepdims=True), np.nan_to_num(old_uvs[triangles]))
        columns, rows = (np.floor(at * size) % size).astype(int).T
        painted[texels[:, 1], texels[:, 0]] = pixels[::-1][rows, columns]
    return painted[::-1].copy()


def marked(colours: Array, uvs: Array, side: int) -> Array:
    """A texture with each triangle in its colour (triangles, 4), and a darker line round each patch."""
    painted = _background(side)
    for texels, triangles, is_border in covered_texels(uvs * side, side):
        painted[texels[:, 1], texels[:, 0]] = colours[triangles] * np.where(is_border[:, None], (0.6, 0.6, 0.6, 1), 1)
    return painted[::-1].copy()


def shades(normals: Array) -> Array:
    """(triangles, 4): a grey for each way that a face can look, so that the sides of a net can be told apart."""
    axes = np.abs(unit(normals)).round(3).argmax(1)
    grey = _SHADES[(normals[np.arange(len(axes)), axes] > 0).astype(int), axes]
    return np.column_stack([grey, grey, grey, np.full(len(grey), 255)])


def _background(side: int) -> Array:
    steps = (np.arange(side) // 4 % 2).astype(np.uint8)
    return _BACKGROUND[steps[:, None] ^ steps]


def covered_texels(corners: Array, side: int) -> Iterator[tuple[Array, Array, Array]]:
    """Batches of texels (n, 2), the triangle for each, and whether the texel only borders on it.

    A texel comes again only with a nearer triangle, so the last one counts."""
    low, high = corners.min(1), corners.max(1)
    first = np.maximum(np.floor(low + 1e-3) - 1, 0).astype(int)
    sizes = np.minimum(np.ceil(high - 1e-3) + 1, side).astype(int) - first
    ends = np.cumsum(sizes.prod(1))
    edges = np.roll(corners, -1, 1) - corners
    turn = np.sign(edges[:, 0, 0] * edges[:, 1, 1] - edges[:, 0, 1] * edges[:, 1, 0])
    outward = edges[..., ::-1] * (1, -1) * turn[:, None, None]
    outward *= 2 / np.maximum(np.abs(outward).sum(2, keepdims=True), 1e-12)
    nearest = np.full(side * side, _BORDER, np.float32)
    starts = ends - sizes.prod(1)
    # From here on the triangles are on the last axis, along which numpy is quickest.
    first, low, high, corners, outward = (np.ascontiguousarray(own.T) for own in (first, low, high, corners, outward))
    for start in range(0, ends[-1], _BATCH):
        numbers = np.arange(start, min(start + _BATCH, ends[-1]))
        triangles = np.searchsorted(ends, numbers, "right")
        rows, columns = np.divmod(numbers - starts[triangles], sizes[:, 0][triangles])
        texels = first.take(triangles, 1) + np.array([columns, rows])
        middles = texels + 0.5
        past_edges = ((middles[:, None] - corners.take(triangles, 2)) * outward.take(triangles, 2)).sum(0).max(0)
        past_bounds = 2 * np.maximum(low.take(triangles, 1) - middles, middles - high.take(triangles, 1)).max(0)
        gaps, places = np.maximum(past_edges, past_bounds).astype(np.float32), texels[0] + texels[1] * side
        np.minimum.at(nearest, places, gaps)
        wins = gaps == nearest[places]
        yield texels.compress(wins, 1).T, triangles[wins], gaps[wins] > _TOUCHED
