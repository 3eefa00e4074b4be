"""The colours to offer for painting on a texture."""

import numpy as np

from ..model.material import TINT_PREFIX, to_hex
from ..model.transforms import Array
from .bare import from_text
from .ramps import LUMA
from .table import Finish, Surface

_MOST = 16


def palette_of(pixels: Array, surface: str, saved_bare: str, is_tintable: bool) -> Array:
    """(colours, 3) bytes, darkest first: the ramp of the texture's surface, or else its commonest colours.

    A surface that an earlier version painted has other tones than today's ramp, and gives those."""
    texels = (from_text(saved_bare) if saved_bare else pixels).reshape(-1, 4)
    packed, counts = np.unique(np.ascontiguousarray(texels[texels[:, 3] == 255]).view("<u4"), return_counts=True)
    colours = packed[np.argsort(-counts, kind="stable")[:_MOST], None].view(np.uint8)[:, :3]
    if surface in Surface.__members__:
        for main in colours:
            tones = Finish(Surface[surface], to_hex(main / 255), f"{TINT_PREFIX}1" * is_tintable).tones
            if (colours[:, None] == tones).all(2).any(1).all():
                return tones
    return colours[np.argsort(colours @ LUMA, kind="stable")]
