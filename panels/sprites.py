"""Exported icons as images that a panel can show."""

from functools import cache
from typing import Any

import numpy as np
from bpy.utils import previews

from ..formats import png
from ..pack.disk import digest

_SIDE = 128
"""Blender blurs what it enlarges, so the pixels are repeated up to this size first."""


@cache
def _collection() -> Any:
    return previews.new()


def icon_id(sprite: bytes) -> int:
    name = digest(sprite)
    if name not in _collection():
        pixels = png.decode(sprite)[::-1]
        rows, columns = (np.arange(_SIDE) * side // _SIDE for side in pixels.shape[:2])
        preview = _collection().new(name)
        preview.image_size = (_SIDE, _SIDE)
        preview.image_pixels_float.foreach_set((pixels[rows][:, columns] / np.float32(255)).ravel())
    return int(_collection()[name].icon_id)


def release() -> None:
    previews.remove(_collection())
    _collection.cache_clear()
