"""Vertex colours, times a texture, as a new texture with a square for each triangle."""

import numpy as np

from ...model import limits
from ...model.material import to_bytes, to_linear, to_srgb
from ...model.transforms import Array, near

_SIDE = 1024
"""The side of the atlas in texels, unless even the smallest squares need more."""
_SMALLEST, _LARGEST = 2, 128
_SHADES = np.arange(256)[:, None] / 255
_LINEAR = np.hstack([to_linear(_SHADES).repeat(3, 1), _SHADES]).astype(np.float32)
"""(256, 4): each byte of each channel as a linear value."""


class ColourAtlas:
    """It is laid out at once but painted only by `paint`, so that all of a file's atlases can be counted first."""

    def __init__(self, pixels: Array, uvs: Array, colours: Array, is_plain: bool) -> None:
        """From a texture, and each corner's UV (triangles, 3, 2) and linear colour (triangles, 3, 4).

        `is_plain` says that the pixels are all alike. Flat triangles of one colour then share their square."""
        square_of = np.arange(len(colours))
        is_flat = is_plain and near(colours, colours[:, :1], 1e-3)
        if is_flat:
            _, first, square_of = np.unique(colours[:, 0].round(4), axis=0, return_index=True, return_inverse=True)
            colours, uvs, square_of = colours[first], uvs[first], square_of.ravel()
        across = int(np.ceil(np.sqrt(len(colours))))
        side = _SMALLEST if is_flat else int(np.clip(_SIDE // across, _SMALLEST, _LARGEST))
        limits.IMPORT_TEXELS.spend((across * side) ** 2, "The GLB")
        self._source, self._side = (pixels, uvs, colours), side
        self.pixels = np.zeros((across * side, across * side, 4), np.uint8)
        corners = np.column_stack(np.divmod(square_of, across)[::-1])[:, None] * side + 0.5
        corners = corners + np.array([(0, 0), (0, 1), (1, 0)]) * (side - 1)
        self.uvs = corners / len(self.pixels) * (1, -1) + (0, 1)
        """(triangles, 3, 2) on the atlas."""

    def paint(self) -> None:
        """A triangle's corners lie on the middles of three corner texels, and the rest of its square continues it."""
        (pixels, uvs, colours), side = self._source, self._side
        down, right = np.indices((side, side), np.float32) / (side - 1)
        shares = np.stack([1 - down - right, down, right], -1).reshape(-1, 3)
        height, width, _ = pixels.shape
        places = np.floor(shares @ (uvs * (width, -height))).astype(int)
        texels = pixels[places[..., 1] % height, places[..., 0] % width]
        shown = shares @ colours.astype(np.float32) * _LINEAR[texels, np.arange(4)]
        shown[..., :3] = to_srgb(shown[..., :3])
        across = len(self.pixels) // side
        rows, columns = np.divmod(np.arange(len(shown)), across)
        self.pixels.reshape(across, side, across, side, 4)[rows, :, columns] = to_bytes(shown).reshape(
            -1, side, side, 4
        )
