"""Lengths as the artist reads them."""

from .transforms import PIXEL

_LONG = 100


def pixels(blocks: float) -> str:
    """The number of pixels, without a unit: `0.25`, `14.1`, `4,800`."""
    count = blocks / PIXEL
    return f"{count:,.0f}" if abs(count) >= _LONG else f"{count:.3g}"
