"""Vertex colours, times a texture, as a new texture with a square for each triangle."""

import numpy as np

from ...model.material import to_bytes, to_linear, to_srgb
from ...model.transforms import Array, near

_SIDE = 1024
"""That of the atlas, unless even the smallest squares need more."""
_SMALLEST, _LARGEST = 2, 128


def baked(pixels: Array, uvs: Array, colours: Array, is_plain: bool) -> tuple[Array, Array]:
    """The atlas and the UVs on it, given each corner's UV (triangles, 3, 2) and linear colour (triangles, 3, 4).

    `is_plain` says that the pixels are all alike. Flat triangles of one colour then share their square."""
    square_of = np.arange(len(colours))
    is_flat = is_plain and near(colours, colours[:, :1], 1e-3)
    if is_flat:
        _, first, square_of = np.unique(colours[:, 0].round(4), axis=0, return_index=True, return_inverse=True)
        colours, uvs, square_of = colours[first], uvs[first], square_of.ravel()
    across = int(np.ceil(np.sqrt(len(colours))))
    side = _SMALLEST if is_flat else int(np.clip(_SIDE // across, _SMALLEST, _LARGEST))

    # The triangle's corners lie on the middles of three corner texels, and the rest of the square carries on from it.
    down, right = np.indices((side, side)) / (side - 1)
    shares = np.stack([1 - down - right, down, right], -1).reshape(-1, 3)
    height, width, _ = pixels.shape
    places = shares @ uvs % 1
    texels = (
        pixels[((1 - places[..., 1]) * height).astype(int) % height, (places[..., 0] * width).astype(int) % width] / 255
    )
    tints = shares @ colours
    shown = np.dstack([to_srgb(to_linear(texels[..., :3]) * tints[..., :3]), texels[..., 3] * tints[..., 3]])

    squares = np.zeros((across * across, side * side, 4), np.uint8)
    squares[: len(shown)] = to_bytes(shown)
    atlas = squares.reshape(across, across, side, side, 4).swapaxes(1, 2).reshape(across * side, across * side, 4)
    corners = np.column_stack(np.divmod(square_of, across)[::-1])[:, None] * side + 0.5
    corners = corners + np.array([(0, 0), (0, 1), (1, 0)]) * (side - 1)
    return atlas, corners / len(atlas) * (1, -1) + (0, 1)
