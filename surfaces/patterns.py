"""The pixel art of each surface: for every texel of a face, one of a few tones."""

from collections.abc import Callable

import numpy as np

from ..model.transforms import Array
from ..rigging.face_texels import FaceTexels
from .ramps import Tone

Pattern = Callable[[FaceTexels], Array]

DEEP, DARK, SHADE, BASE, LIGHT, SHINE = Tone
_PANEL = 8
"""A face this many texels broad is finished all round. A narrower one is a strip, which runs on into the next."""
_PLANK = 5
"""About how many texels broad a plank is."""


def noise(*keys: Array | int) -> Array:
    """0 to 99 for each set of keys. It is a hash, since numpy's random numbers may change between versions."""
    mixed: Array = np.zeros(1, np.uint32)
    for key in keys:
        mixed = (mixed ^ np.asarray(key).astype(np.uint32)) * np.uint32(0x9E3779B1) + np.uint32(0x7F4A7C15)
        mixed = mixed ^ (mixed >> np.uint32(15))
    return (mixed % 100).astype(int)


def _layered(ground: Array | int, *layers: tuple[Array, Array | int]) -> Array:
    """Each layer is where it lies and its tone. A later one covers an earlier one."""
    return np.select([where for where, _ in layers[::-1]], [tone for _, tone in layers[::-1]], ground)


def _is_panel(at: FaceTexels) -> Array:
    return np.minimum(at.breadth, at.length) >= _PANEL


def metal(at: FaceTexels) -> Array:
    """A bevel that is lit from above, a slanting gleam, and rivets in the corners of a plate."""
    is_plate, is_wire = _is_panel(at), at.breadth == 1
    slant = (at.along + at.across - at.length // 4 - at.breadth // 2) % 19
    gleam = (slant < np.where(at.length > 5, 2, 1)) | ((slant == 3) & (at.length > 7))
    has_ends = (at.breadth > 2) & (at.length > 2)
    rivet = is_plate & (at.from_end == 2)
    return _layered(
        BASE,
        ((noise(at.face, at.across, (at.along + at.across) // 3) < 14) & (at.breadth > 3), SHADE),
        (gleam, LIGHT),
        (has_ends & (at.before == 0), LIGHT),
        (has_ends & (at.after == 0), SHADE),
        (~is_wire & (at.below == 0), np.where(at.breadth > 2, DARK, SHADE) + gleam),
        (~is_wire & (at.above == 0), LIGHT + gleam - (at.after == 0)),
        (is_wire & (at.length > 2) & (at.after == 0), SHADE),
        (rivet & ((at.above == 3) | (at.below == 1)), DARK),
        (rivet & (at.from_side == 2), SHINE),
    )


def leather(at: FaceTexels) -> Array:
    """Dark edges with a row of stitches inside each; a narrow strap has one row, down its middle."""
    is_panel = _is_panel(at)
    inset = np.where(is_panel, np.minimum(at.from_side, at.from_end), at.from_side)
    mottle = noise(at.face, (at.along + at.across % 2) // 2, at.across)
    seam = np.where(at.breadth > 4, inset == 1, (at.breadth > 2) & (at.above == 1)) & (at.length > 3)
    stitch = np.where(inset == at.from_side, at.from_end, at.from_side) % 3 != 0
    return _layered(
        BASE,
        ((mottle < 16) & (inset != 1), SHADE),
        ((mottle > 90) & (inset != 1), LIGHT),
        (seam & stitch, SHINE),
        ((inset == 0) & (at.breadth > 2), SHADE),
        ((at.above == 0) & (at.breadth == 2) & (mottle > 60), LIGHT),
        ((at.below == 0) & (at.breadth > 1), np.where(at.breadth > 2, DARK, SHADE)),
        (at.breadth == 1, np.where(mottle < 30, DARK, SHADE)),
    )


def rope(at: FaceTexels) -> Array:
    """Slanting strands. A broad face is coils side by side, each round with light and shadow."""
    coils = np.maximum((at.breadth + 1) // 4, 1)
    row, is_last = _strips(at, coils)[1:]
    strand = np.array([LIGHT, LIGHT, BASE, SHADE])[(at.along + row) % 4]
    return strand + ((row == 0) & (at.along % 4 == 1)) - is_last * np.minimum(row, 2)


def cloth(at: FaceTexels) -> Array:
    """A weave with soft folds, and a sewn hem."""
    is_panel = _is_panel(at)
    inset = np.where(is_panel, np.minimum(at.from_side, at.from_end), at.from_side)
    weave = (at.along + at.across) % 2 == 0

    def fold(rows_down: int) -> Array:
        row = at.across - rows_down
        return (row % 3 == 1) & (noise(at.face, row, (at.along + 3 * row) // 5) < 38)

    return _layered(
        BASE,
        (weave & (noise(at.face, at.along // 3, at.across // 2) < 45), LIGHT),
        (fold(-1), LIGHT),
        (fold(0), SHADE),
        ((inset < 2) & is_panel, np.where(weave & (inset == 1), DARK, BASE)),
        ((at.above == 0) & (at.breadth > 1), LIGHT + (weave & (at.along % 4 < 2))),
        ((at.below == 0) & (at.breadth > 1), SHADE - (weave & (at.breadth > 2))),
    )


def wood(at: FaceTexels) -> Array:
    """Grain along the face. A broad one is planks, with a nail at each end."""
    planks = np.where(at.breadth >= _PANEL, (at.breadth + _PLANK // 2) // _PLANK, 1)
    plank, row, is_last = _strips(at, planks)
    shift = noise(at.face, at.across)
    streak = noise(at.face, at.across, (at.along + shift) // (4 + shift % 4))
    is_boarded = planks > 1
    butt = (at.along + 11 * plank + noise(at.face)) % 24 == 0
    return _layered(
        BASE,
        (streak < 28, SHADE),
        (streak > 76, LIGHT),
        ((row == 0) & (at.breadth > 2), LIGHT + (streak > 70) - (streak < 15)),
        ((at.from_end == 0) & (at.length > 3) & (at.breadth > 2), SHADE),
        (is_boarded & butt & (at.from_end > 4), DARK),
        (is_boarded & (at.from_end == 1) & (row == (at.breadth // planks - 1) // 2), DEEP),
        (is_last & (at.breadth > 2), DARK - (is_boarded & (streak < 50)) + (~is_boarded & (streak > 60))),
    )


def knit(at: FaceTexels) -> Array:
    """Ribs down the length, and a zigzag round any face that has room for one."""
    zigzag = (at.above == 1 + at.along % 2) & (at.breadth > 3)
    return _layered(
        BASE, (at.along % 2 == 1, SHADE), (noise(at.face, at.along, at.across) > 88, LIGHT), (zigzag, SHINE)
    )


def quilt(at: FaceTexels) -> Array:
    """Seams that cross in diamonds, with the padding lighter between them."""
    rising, falling = (at.along + at.across) % 4, (at.along - at.across) % 4
    seams = (rising == 0) | (falling == 0)
    return _layered(
        BASE, ((rising == 2) & (falling == 2), LIGHT), (seams, SHADE), ((rising == 0) & (falling == 0), DARK)
    )


def canvas(at: FaceTexels) -> Array:
    """Nearly plain, with a hem all round."""
    grain = noise(at.face, at.along // 2, at.across)
    is_hem = np.minimum(at.from_side, at.from_end) == 0
    return _layered(BASE, (grain > 70, LIGHT), (is_hem, SHADE), (is_hem & (grain < 15), DARK))


def fur(at: FaceTexels) -> Array:
    """Short tufts that lie along the face."""
    tuft = noise(at.face, at.across, (at.along + 2 * at.across) // 3)
    return _layered(BASE, (tuft < 30, SHADE), (tuft > 70, LIGHT), ((at.below == 0) & (tuft < 15), DARK))


def feather(at: FaceTexels) -> Array:
    """A light shaft along the face, and a shadow where the next feather lies."""
    barb = noise(at.face, (at.along + at.across) // 2) < 30
    return _layered(BASE, (at.above == 0, LIGHT + barb), ((at.below == 0) & (at.breadth > 1), SHADE - barb))


def _strips(at: FaceTexels, count: Array) -> tuple[Array, Array, Array]:
    """A face cut lengthwise into even strips: each texel's strip, its row in that, and whether that is the last."""
    strip = at.above * count // at.breadth
    first = -(-strip * at.breadth // count)
    return strip, at.above - first, (at.above + 1) * count // at.breadth != strip
