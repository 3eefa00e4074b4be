"""The pixel art of each surface: for every texel of a face, one of a few tones.

A pattern adds up light in sixteenths of a tone: that of the face's form, and that of its own grain. A grain that is
weaker than a tone shows only where the form passes from one tone to the next, which makes patches and not speckles."""

from collections.abc import Callable

import numpy as np

from ..model.transforms import Array
from ..rigging.face_texels import FaceTexels
from .ramps import Tone

Pattern = Callable[[FaceTexels], Array]

_TONE = 16
_PANEL = 7
"""A face this many texels broad is a panel. A narrower one is a strip: a strap, a beam or the side of a limb."""
_PLANK = 5
"""About how many texels broad a plank is."""


def noise(*keys: Array | int) -> Array:
    """0 to 99 for each set of keys. It is a hash, since numpy's random numbers may change between versions."""
    mixed: Array = np.zeros(1, np.uint32)
    for key in keys:
        mixed = (mixed ^ np.asarray(key).astype(np.uint32)) * np.uint32(0x9E3779B1) + np.uint32(0x7F4A7C15)
        mixed = mixed ^ (mixed >> np.uint32(15))
    return (mixed % 100).astype(int)


def _grain(strength: int, *keys: Array | int) -> Array:
    """Light from -strength to strength, the same wherever the keys are."""
    return noise(*keys) * (2 * strength + 1) // 100 - strength


def _patches(at: FaceTexels, strength: int) -> Array:
    """A grain of two overlapping layers, in patches of two or three texels."""
    lying = _grain(strength, at.face, (at.x + at.y) // 2, at.y)
    return (lying + _grain(strength, at.face, (at.x + 1) // 2, (at.y + at.x // 3) // 2, 1)) * 2 // 3


def _form(at: FaceTexels) -> Array:
    """The light on a rounded thing: most just above the middle of a face, and least in its lower corners."""
    x = 16 * np.abs(at.left - at.right) // at.width
    y = 16 * (at.up - at.down) // at.height + np.where(at.facing == 0, 5, 1)
    return 15 - x * x // 9 - y * y // 13 + 5 * at.facing


def _tones(light: Array, darkest: Tone = Tone.DARK, lightest: Tone = Tone.SHINE) -> Array:
    return (Tone.BASE + (light + _TONE // 2) // _TONE).clip(darkest, lightest)


def metal(at: FaceTexels) -> Array:
    """Smooth, with a bright upper edge, a dark lower one and a glint.

    Bands and small fittings are dark at their ends, so that each shows against the next."""
    is_plate, is_wire = at.breadth >= _PANEL, at.breadth == 1
    has_rim = (at.height > 1) & ~(at.is_upright & (at.width <= 2))
    glint = (np.abs(3 * at.before - at.length + 2) <= np.minimum(1 + at.length // 4, 4)) & (at.length > 2)
    is_band = ~is_plate & ~at.is_upright & at.is_fine & (at.length > 7)
    is_fitting = at.is_fine & (at.breadth > 2) & (at.length <= 7)
    strip = (
        _form(at) // 2
        + np.where(has_rim, 12 * (at.up == 0) - 10 * (at.down == 0), 3 - 14 * ((at.above > 0) & (at.below == 0)))
        + 14 * (glint & ((at.below > 0) | is_wire) & (at.above <= at.breadth // 3))
        + (is_wire & (at.length > 12)) * _grain(9, at.face, at.along // 4)
        - is_fitting * (18 * (at.from_end == 0) + 12 * (at.below == 0))
        - is_band * (32 * (at.from_end == 0) + 4 * (at.from_end == 1))
    )
    # A plate mirrors the sky in its upper part and the ground below, in level streaks.
    streaks = _grain(5, at.face, (at.x + noise(at.y)) // 5, at.y)
    rim = 14 * (at.up == 0) - 12 * (np.minimum(at.left, at.right) == 0) - 12 * (at.down == 0)
    shine = (np.minimum(at.left, at.up) == 1) & (at.left + at.up <= 2 + at.breadth // 4)
    plate = _form(at) // 3 + 6 - 12 * at.up // at.height + streaks + rim + 26 * shine
    return _tones(np.where(is_plate, plate.clip(-2 * _TONE), strip), Tone.DEEP)


def leather(at: FaceTexels) -> Array:
    """Supple and a little mottled. Only a strap has stitches: down its middle, or inside both edges of a broad one."""
    is_strap = at.is_fine & (at.length >= 2 * at.breadth) & (at.breadth < _PANEL)
    seam = np.where(at.breadth > 4, at.from_side == 1, (at.above == 1) & (at.below > 0))
    stitch = seam & (at.from_end % 3 != 0)
    edges = np.where(at.breadth > 2, -6 * (at.above == 0), 8 * (at.above == 0)) - 14 * (at.below == 0) * (at.above > 0)
    strap = _form(at) // 3 + _patches(at, 3) + edges + 16 * stitch - 18 * ((at.from_end == 0) & (at.length > 7))
    return _tones(np.where(is_strap, strap, _form(at) + _patches(at, 9)))


def rope(at: FaceTexels) -> Array:
    """Slanting strands. A broad face is coils side by side, each round with light and shadow."""
    is_wound = at.breadth > 4
    along, across = np.where(is_wound, at.x, at.along), np.where(is_wound, at.up, at.above)
    coil, row, is_last = _strips(across, np.where(is_wound, at.height, at.breadth), (at.height // 3 * is_wound).clip(1))
    strand = np.array([12, 12, 0, -14])[(along + row + 2 * coil) % 4]
    underside = is_last & (row > 0)
    return _tones(np.where(underside & is_wound, strand // 2 - 28, strand - 12 * underside) + _form(at) // 4 + 2)


def cloth(at: FaceTexels) -> Array:
    """A fine weave with soft folds, which hang down a panel and run along a strip."""
    is_strip = (at.breadth < _PANEL) & (at.length >= 2 * at.breadth)
    weave = 2 - 4 * ((at.x // 2 + at.y) % 2)
    crease = np.array([12, 0, -13, 0])[(at.above + (at.along + noise(at.face)) // 5) % 4] * (at.breadth > 1)
    strip = _form(at) // 2 + crease - 2
    return _tones(np.where(is_strip, strip, _form(at) * 3 // 4 + _folds(at)) + weave)


def _folds(at: FaceTexels) -> Array:
    """Upright folds of uneven length in the lower part of a face, each a shadow with a ridge of light beside it.

    What lies level has short wrinkles."""
    fold, column = np.divmod(at.x + noise(at.face), 3)
    is_low = 100 * at.down < at.height * (20 + noise(at.face, fold) * 3 // 5)
    hanging = np.array([-13, 9, 0])[column] * (is_low & (at.height > 3))
    return np.where(at.facing == 0, hanging, _grain(8, at.face, (at.x + 2 * at.y) // 5, at.y) - 3)


def wood(at: FaceTexels) -> Array:
    """Streaks along the grain, and rings on a beam's end. A broad face is planks, with a dark seam between them."""
    planks = np.where((at.breadth > _PANEL) & ~at.is_fine, (at.breadth + _PLANK // 2) // _PLANK, 1)
    plank, row, is_last = _strips(at.above, at.breadth, planks)
    shift = noise(at.face, at.across)
    streak = _grain(13, at.face, at.across, (at.along + shift) // (3 + shift % 4))
    streak += _grain(5, at.face, at.across, (at.along + shift) // 3, 1)
    rounded = (at.breadth > 1) * (6 * (row == 0) - 7 * is_last) - 9 * ((at.from_end == 0) & (at.length > 3))
    is_seam = is_last & (plank < planks - 1)
    boards = np.where(is_seam, streak // 2 - 30, streak + rounded + _grain(4, at.face, plank) + 2)
    rings = np.array([-13, 12, -3, 12])[np.minimum(at.from_side, at.from_end) % 4] + _patches(at, 5)
    return _tones(np.where(at.is_end & (at.length < 2 * at.breadth), rings, boards), Tone.DEEP, Tone.LIGHT)


def knit(at: FaceTexels) -> Array:
    """Upright ribs, and a zigzag round any face that has room for one."""
    zigzag = (at.up == 1 + at.x % 2) & (at.height > np.where(at.is_fine, 5, 3)) & (at.facing == 0) & (at.width > 3)
    ribs = 8 - 16 * (at.x % 2) + 8 * (at.up == 0) - 8 * (at.down == 0)
    return _tones(_form(at) // 4 + np.where(zigzag, 30, ribs))


def quilt(at: FaceTexels) -> Array:
    """Seams that cross in diamonds about the middle of a face, with the padding lighter between them."""
    half = np.where(at.breadth > 13, 4, np.where(at.is_fine & (at.breadth < _PANEL), 2, 3))
    x, y = at.left - (at.width - 1) // 2, at.up - (at.height - 1) // 2
    rising, falling = (x + y + half) % (2 * half), (x - y + half) % (2 * half)
    from_seam = np.minimum(half - np.abs(rising - half), half - np.abs(falling - half))
    padding = np.array([-15, 2, 15, 17, 19])[from_seam] - 14 * (rising + falling == 0)
    return _tones(np.where(at.breadth > 2, padding + _form(at) // 3, _form(at) // 2 - 4))


def padded(at: FaceTexels) -> Array:
    """Broad, level rolls, each light on top and with a seam beneath it."""
    return _tones(np.where(at.facing == 0, np.array([16, 16, 0, 0, 0, -16])[at.y % 6], _form(at) // 4))


def canvas(at: FaceTexels) -> Array:
    """Stiff and nearly plain, with a slanting twill."""
    twill = np.array([2, 2, -1, -2])[(at.x + at.y) % 4]
    return _tones(_form(at) // 2 + twill + 2 - 10 * ((at.down == 0) & (at.height > 3)))


def fur(at: FaceTexels) -> Array:
    """Tufts that lie along a face, each dark at its root and light at its tip."""
    tuft, step = np.divmod(at.along + 2 * at.across + noise(at.face, at.across) // 50, 3)
    return _tones(_form(at) // 2 + 8 * (step - 1) + _grain(12, at.face, at.across, tuft))


def feather(at: FaceTexels) -> Array:
    """A strip is one feather, with a light edge and a dark one. A broad face is rows of them, which hang like tiles."""
    barbs = _grain(5, at.face, (at.along + at.across) // 2)
    single = 6 + 10 * (at.above == 0) - 20 * ((at.below == 0) & (at.above > 0)) + barbs
    column, side = np.divmod(at.x, 2)
    rows = np.array([(16, 0), (14, 2), (6, -6), (-12, -22)])[(at.down + 2 * column) % 4, side]
    return _tones(np.where(at.breadth > 3, rows, single) + _form(at) // 4)


def _strips(place: Array, size: Array, count: Array) -> tuple[Array, Array, Array]:
    """A face cut into even strips: each texel's strip, its row in that, and whether that is the last."""
    strip = place * count // size
    first = -(-strip * size // count)
    return strip, place - first, (place + 1) * count // size != strip
