"""The icon of any mesh: a flat view from its best side, fitted to the pixel grid and shaded as pixel art."""

import numpy as np

from ..model.mesh import Mesh, face_vectors
from ..model.transforms import Array, unit
from ..surfaces.icon_tones import EMPTY, SIDE, neighbours, outlined, shaded
from ..surfaces.ramps import LUMA, Tone
from .camera import View
from .coverage import nearest
from .pixel_grid import FINE, chosen_samples
from .raster import Texels
from .sprite import Sprite

_RECESS, _OPENING = 0.9, 2.2
"""In the icon's pixels: how far behind the rim of an opening a thing is in shadow, and how far it is left out."""
_WIDEST_GAP = 0.12
"""Between two pieces, as a share of the length that the pieces take up."""
_CELLS = 30_000
_MOST_RAMPS = 5
_LIKE_HUE, _LIKE_LIGHTNESS = 0.24, 0.55
_TONE_STEP = 0.22
"""Paint that is lighter or darker than its ramp by this share is a tone away."""
_AROUND = 2 * np.indices((3, 3)).reshape(2, -1, 1, 1) - 2
_SKETCH_COLOUR = (120, 120, 128)


def flat_view(mesh: Mesh, texels: Texels, is_worn: bool, is_from_behind: bool) -> Sprite:
    points = _gaps_narrowed(np.ascontiguousarray(mesh.positions.T), mesh.triangles)
    faces = face_vectors(points.T, mesh.triangles)
    view = _best_view(points, mesh.triangles, faces, is_worn, is_from_behind)
    points, (width, height) = _framed(view.axes @ points)
    size = (width * FINE, height * FINE)

    hits = nearest(points, mesh.triangles, size)
    if not (colours := texels(hits))[:, 3].all():
        hits = nearest(points, mesh.triangles, size, lambda spots: texels(spots)[:, 3] > 0)
        colours = texels(hits)
    if len(hits.pixels) < FINE * SIDE:  # a hair, or a texture that is all holes
        return _sketch(points[:2, mesh.triangles])

    def picture(values: Array, empty: float) -> Array:
        whole = np.full(size[0] * size[1], empty, values.dtype)
        whole[hits.pixels] = values
        return whole.reshape(size[::-1])

    mains, inks = _ramps_of(colours[:, :3])
    paint = picture((colours[:, :3] @ LUMA + 8) / (mains @ LUMA + 8)[inks], 1)
    inks, depths, shown = picture(inks, EMPTY), picture(hits.depths / FINE, np.inf), picture(hits.triangles, 0)
    recesses = _recesses(depths) if view.pitch == 0 else np.zeros_like(depths)
    inks[recesses > _OPENING] = EMPTY
    chosen = chosen_samples(np.where(inks == EMPTY, EMPTY, inks + _MOST_RAMPS * (recesses > _RECESS)))

    right, down, away = np.moveaxis(unit(faces[shown[chosen]] @ view.axes.T).round(4), 2, 0)
    right, down = np.where(away > 0, (-right, -down), (right, down))
    steps = np.trunc(np.log(_smoothed(paint, inks, *chosen)).round(4) / _TONE_STEP).clip(-2, 1).astype(int)
    steps += (down < -0.6) * 1 - ((right > 0.5) | (down > 0.6)) - 2 * (recesses[chosen] > _RECESS)
    inks = inks[chosen]
    sprite, tones = Sprite(), _tones(inks, steps, np.where(inks == EMPTY, np.inf, depths[chosen]))
    for colour in mains:
        sprite.add_ramp(colour)
    sprite.inks[: len(inks), : inks.shape[1]], sprite.tones[: len(inks), : inks.shape[1]] = inks, tones
    return sprite


def _smoothed(values: Array, inks: Array, rows: Array, columns: Array) -> Array:
    """The mean round each of some samples, over those of its own ramp. It takes the grain out of a texture."""
    near = (rows + _AROUND[0]).clip(0, len(inks) - 1) * inks.shape[1] + (columns + _AROUND[1]).clip(
        0, inks.shape[1] - 1
    )
    is_alike = inks.take(near) == inks[rows, columns]
    return (values.take(near) * is_alike).sum(0) / is_alike.sum(0)


def _tones(inks: Array, steps: Array, depths: Array) -> Array:
    """`steps` say how much lighter than its ramp's main tone each pixel is, by its paint and the way that it faces.

    A small hole gets no outline, which would leave nothing of the board round it."""
    solid = inks != EMPTY
    reach = neighbours(solid)
    for _ in range(2):
        reach |= np.array([neighbours(own)[side] for side, own in enumerate(reach)])
    whole = solid | (reach.all(0) & _is_small_hole(~solid, reach.all(0)))
    is_overhung = neighbours(depths, np.inf)[0] < depths - 2.5
    tones = np.maximum(shaded(whole), Tone.SHADE) + steps - is_overhung
    tones = tones.clip(Tone.DARK, Tone.SHINE)
    beside, is_alike = neighbours(tones), neighbours(inks, EMPTY) == inks
    nearest_tone = np.where(is_alike, np.abs(beside - tones), len(Tone)).argmin(0)[None]
    is_speck = is_alike.any(0) & (tones < Tone.SHINE)  # a tone that no neighbour shares gives way to the closest
    tones = np.where(is_speck, np.take_along_axis(beside, nearest_tone, 0)[0], tones)
    return np.where(solid, outlined(tones, whole), EMPTY)


def _is_small_hole(empty: Array, is_enclosed: Array) -> Array:
    """Whether an empty pixel has only enclosed ones beside it."""
    return ~neighbours(empty & ~is_enclosed).any(0)


def _recesses(depths: Array) -> Array:
    """How far each sample lies behind a closed rim, as a cage's far bars do.

    It is found like the depth of water in a basin."""
    nearest_in_pixel = depths.reshape(len(depths) // FINE, FINE, -1, FINE).min((1, 3))
    level = np.full_like(nearest_in_pixel, -np.inf)
    for _ in range(SIDE):
        level = np.minimum(nearest_in_pixel, neighbours(level, np.inf).max(0))
    level = np.maximum(level, neighbours(level, np.inf).max(0)).repeat(FINE, 0).repeat(FINE, 1)
    return np.subtract(depths, level, out=np.zeros_like(depths), where=np.isfinite(depths))


def _ramps_of(colours: Array) -> tuple[Array, Array]:
    """The few main colours (ramps, 3) of many (n, 3), the commonest first, and (n,) which of them each belongs to."""
    keys = (colours >> 4) @ (256, 16, 1)
    counts = np.bincount(keys)
    used = np.flatnonzero(counts)
    counts = counts[used]
    means = np.column_stack([np.bincount(keys, own)[used] for own in colours.T]) / counts[:, None]
    hues, lightness = (means + 8) / (means.max(1, keepdims=True) + 8), np.log(means @ LUMA + 8)
    mains: list[Array] = []
    distances, left = [], counts.copy()
    while left.any() and len(mains) < _MOST_RAMPS:
        seed = left.argmax()
        distance = np.maximum(
            np.abs(hues - hues[seed]).sum(1) / _LIKE_HUE, np.abs(lightness - lightness[seed]) / _LIKE_LIGHTNESS
        ).round(4)
        weights = left * (distance <= 1)
        mains.append((weights @ means / weights.sum()).round(3))
        distances.append(distance)
        left -= weights
    return np.array(mains), np.argmin(distances, 0)[np.searchsorted(used, keys)]


def _sketch(corners: Array) -> Sprite:
    """The edges of triangles (2, triangles, 3), in samples, as plain lines."""
    tones, sprite = np.full((SIDE, SIDE), EMPTY), Sprite()
    sides = np.roll(corners, 1, 2) - corners
    for step in range(2 * SIDE):
        columns, rows = np.clip((corners + sides * (step / (2 * SIDE))).round(3) // FINE, 0, SIDE - 1).astype(int)
        tones[rows, columns] = Tone.DARK
    sprite.paint(sprite.add_ramp(np.array(_SKETCH_COLOUR)), tones)
    return sprite


def _framed(points: Array) -> tuple[Array, tuple[int, int]]:
    """Points (3, n) in samples, and the width and the height that they fill in pixels.

    A short side is drawn longer than it is, and a wide thing takes the whole square."""
    low, extent = points.min(1), np.ptp(points, axis=1)
    longest = extent[:2].max() or 1
    shares = (extent[:2] / longest).round(4)
    spans = np.array([SIDE if shares[1] < 0.6 else SIDE - 2, SIDE - 1]) * shares**0.55
    width, height = max(2 * round(spans[0] / 2), 2), max(round(spans[1]), 2)
    scales = np.array([width, height, SIDE - 2]) / np.maximum([*extent[:2], longest], 1e-6 * longest)
    return (points - low[:, None]) * scales[:, None] * FINE, (width, height)


def _gaps_narrowed(points: Array, triangles: Array) -> Array:
    """Points (3, n) with the empty slabs between pieces narrowed along each axis. No piece changes shape."""
    step = np.ptp(points, axis=1).max() / _CELLS or 1
    cells = ((points - points.min(1, keepdims=True)) / step + 0.49).astype(np.int16)  # these sort in linear time
    corners = cells.take(triangles.T, 1)
    # With starts and ends sorted apart, a slab is empty where one more triangle starts after all before it ended.
    starts, ends = np.sort(corners.min(1), kind="stable")[:, 1:], np.sort(corners.max(1), kind="stable")[:, :-1]
    gaps = np.maximum(starts - ends, 0)
    excess = gaps - _WIDEST_GAP * (cells.max(1) - gaps.sum(1)).max()
    result = points.copy()
    for axis in range(3):
        if (wide := excess[axis] > 1).any():
            shifts = np.cumsum(np.append(0, excess[axis, wide])) * step
            result[axis] -= shifts[np.searchsorted(starts[axis, wide], cells[axis], "right")]
    return result


def _best_view(points: Array, triangles: Array, faces: Array, is_worn: bool, is_from_behind: bool) -> View:
    """The front, unless the side is plainly longer. What is low is seen from above, and what is slender on a diagonal.

    A seat or a bed is seen from a little above, and from the side unless it is wide."""
    width, depth, height = (np.ptp(points, axis=1) / (np.ptp(points, axis=1).max() or 1)).round(4)
    is_seat = not is_worn and _is_seat(points, triangles, faces)
    is_from_the_side = depth > width * (1.7 if is_worn else 0.75 if is_seat else 1.15)
    from_the_side, from_the_front, _ = np.abs(np.ascontiguousarray(faces.T)).sum(1)
    is_from_the_side &= is_seat or bool(from_the_side > 0.79 * from_the_front)
    across, away = (depth, width) if is_from_the_side else (width, depth)
    pitch = 90 if height < 0.03 * away else 35 if height < 0.6 * away else 25 if is_seat else 0
    up = height if pitch == 0 else max(height, away * pitch / 60)
    roll = -45 if min(across, up) < 0.2 * max(across, up) else 0
    if not is_worn and height < 0.5 * min(width, depth) and pitch < 90:
        return View(-45, 30)  # its edges then run in steps of two pixels
    return View(-90 if is_from_the_side else 180 * is_from_behind, pitch, roll)


def _is_seat(points: Array, triangles: Array, faces: Array) -> bool:
    """Whether it has a broad, level top that is neither its floor nor its roof, with little above that."""
    is_top = faces[:, 2] > 0.9 * np.linalg.norm(faces, axis=1)
    heights = (points[2, triangles[is_top, 0]] - points[2].min()) / (np.ptp(points[2]) or 1)
    areas = np.bincount((heights * 6).round(4).astype(int), faces[is_top, 2] / 2, 7)
    areas = (areas / (np.ptp(points[:2], axis=1).prod() or 1)).round(4)
    return bool(areas[1:4].max() > 0.75 and areas[4:].sum() < 0.45)
