"""Icons as images that a panel can show."""

from functools import cache

import numpy as np
from bpy.utils import previews

from ..model.transforms import Array
from ..pack.io.disk import digest
from ..surfaces.painter import swatch
from ..surfaces.table import Surface

_SIDE = 128
"""Blender blurs what it enlarges, so the pixels are repeated up to this size first."""
_MOST_KEPT = 128


@cache
def _collection() -> previews.ImagePreviewCollection:
    return previews.new()


def icon_id(pixels: Array) -> int:
    """Blender's icon id for a picture, given as (height, width, 4) bytes with the top row first."""
    name, known = digest(pixels.tobytes()), _collection()
    if name not in known:
        if len(known) >= _MOST_KEPT:
            del known[next(iter(known))]
        rows, columns = (np.arange(_SIDE) * side // _SIDE for side in pixels.shape[:2])
        preview = known.new(name)
        large = pixels[::-1][rows][:, columns] / np.float32(255)
        preview.image_size, preview.icon_size = (_SIDE, _SIDE), (_SIDE // 4, _SIDE // 4)
        preview.image_pixels_float.foreach_set(large.ravel())  # type: ignore[attr-defined]
        preview.icon_pixels_float.foreach_set(large[::4, ::4].ravel())  # type: ignore[attr-defined]
    return int(known[name].icon_id)


def surface_icon(surface: Surface) -> int:
    return icon_id(swatch(surface))


def release() -> None:
    previews.remove(_collection())
    _collection.cache_clear()
