"""The icon of furniture that is made of parts: its front or its side, with each block set on whole pixels.

As in a drawn sprite, bars are evenly spaced and a board's holes are clean, whatever their true sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.mesh import Mesh
from ..model.transforms import Array
from ..parts.kinds.block import Block, BlockForm
from ..parts.kinds.hardware import Hardware
from ..parts.kinds.hold import Hold
from ..parts.kinds.link import Link
from ..parts.signs import COLUMNS, MIDDLE, ROWS, tones_of
from ..surfaces.icon_tones import EMPTY, SIDE, lit, neighbours
from ..surfaces.ramps import Tone
from .camera import View
from .coverage import nearest
from .furniture_signs import bench_sign, nest_sign, post_sign
from .icon_objects import IconObject, form_of, hangs, is_mostly_parts, is_seat_cushion, objects_of, points_of
from .raster import Tints
from .sprite import Sprite

_FINE = 3
_MOST_TRIANGLES = 600
"""An object with more is drawn as one solid."""
_LOW, _SLENDER = 0.5, 0.62
"""Ratios of height to depth, below which a side shows too little; and of the picture's short side to its long one."""
_THINNEST = 0.3
"""In the icon's pixels. A thinner block is left out, unless it is a board or of metal."""
_SQUEEZE, _TALL = 0.3, 1.5
"""The share of their height that bars or a board may lose; and the blocks above which a board is on legs."""
_FITTING = 8
_SMALL_HOLE = 0.6
"""As a share of the area of a board's largest."""
_RING = tones_of([".544.", "5...1", "4...1", "4...0", ".100."])


@dataclass(frozen=True, eq=False)
class _Shape:
    owner: IconObject
    tones: Array
    depth: float


def elevation(mesh: Mesh, tints: Tints) -> Sprite | None:
    """None if it is better shown by a view of its mesh."""
    named = objects_of(mesh)
    width, depth, height = np.ptp(mesh.positions, axis=0).round(4)
    if not is_mostly_parts(named) or not max(width, depth):
        return None
    objects = list(named.values())
    if height <= _LOW * min(width, depth):
        return nest_sign(objects, tints)
    boards = [own for own in objects if isinstance(own.part, Block) and own.part.has_holes]
    bars = [own for own in objects if form_of(own) is BlockForm.BARS]
    holds, links, locks = ([own for own in objects if isinstance(own.part, kind)] for kind in (Hold, Link, Hardware))
    if not (boards or holds or links or locks) and (bench := bench_sign(objects, tints)):
        return bench
    if not (boards or bars) and (post := post_sign(objects, tints)):
        return post
    if boards or bars or holds:  # hinges, plates and rails would only blur these
        objects = [own for own in objects if not _is_fitting(own, bool(boards))]
    is_seat = not boards and any(map(is_seat_cushion, objects))
    points = View(-90 * (depth > (0.6 if is_seat else 1.15) * width)).project(mesh.positions)
    # Shorter bars leave room for the chain that they hang from, and a lower board for the legs that it stands on.
    if squeezed := bars * bool(links) or boards * bool(height > _TALL):
        rows = points_of(squeezed, points)[1]
        points[1] -= _SQUEEZE * points[1].clip(rows.min(), rows.max())
    points = _framed(points, is_large=bool(squeezed or holds))
    shapes = [shape for own in objects if own not in boards + bars + holds for shape in _solids(own, points)]
    for colour in dict.fromkeys(tuple(own.colour(tints)) for own in bars):
        grille = _grille([own for own in bars if tuple(own.colour(tints)) == colour], points)
        shapes = [own for own in shapes if tuple(own.owner.colour(tints)) != colour or _is_rail(own)] + [grille]

    sprite, holes = Sprite(), np.zeros((SIDE, SIDE), bool)
    inks = {own: sprite.add_ramp(own.colour(tints), own.is_metal) for own in objects}
    is_chair = is_seat and height > depth  # whose armrest would hide its cushion
    for shape in sorted(shapes, key=lambda own: (is_chair and is_seat_cushion(own.owner), -own.depth)):
        # On a floor, a board with holes would look like a cupboard, and a cage would not seem to hang.
        if not ((boards or squeezed) and _is_floor(shape, points)):
            sprite.paint(inks[shape.owner], shape.tones)
    if boards:
        tones, holes = _board(boards, points)
        sprite.paint(inks[boards[0]], tones)
        for shape in (shape for shape in shapes if shape.owner in locks):
            sprite.paint(inks[shape.owner], shape.tones)
    for own in (own for own in holds if not hangs(own)):
        sprite.paint(inks[own], np.where(_clasps(own, points) & (sprite.tones != EMPTY), Tone.BASE, EMPTY))
    sprite.surround(sprite.tones != EMPTY)
    sprite.tones[holes] = EMPTY
    for own in filter(hangs, holds):
        sprite.paint(inks[own], _shackles(own, points))
    return sprite if (sprite.tones != EMPTY).any() else None


def _is_fitting(own: IconObject, has_board: bool) -> bool:
    """Whether it is a small box of metal, or a thin rail along a board."""
    if not isinstance(own.part, Block) or own.part.has_holes:
        return False
    width, _, height = own.part.size
    if own.part.form is BlockForm.BOX:
        return own.is_metal and max(own.part.size) <= _FITTING
    return has_board and own.part.form is BlockForm.BEAM and width > 20 * height


def _is_slanted(own: IconObject) -> bool:
    return isinstance(own.part, Block) and own.part.form is BlockForm.BEAM and bool(own.part.rotation[1] % 90)


def _framed(points: Array, is_large: bool) -> Array:
    """Points (3, n) in pixels, with room for an outline. The width is odd, so that a post or a bar has the middle."""
    low, extent = points.min(1), np.ptp(points, axis=1).clip(1e-6)
    across, down = (extent[:2] / extent[:2].max()).round(4)
    width = 13 if across > 0.8 or is_large else 11 if across > 0.55 else 9
    height = 14 if is_large else max(round((13 if across < _SLENDER else 12) * down**0.3), 2)
    scales = np.array([width, height, width]) / extent
    return ((points - low[:, None]) * scales[:, None] + [[(SIDE - 1 - width) / 2], [1], [0]]).round(3)


def _snapped(points: Array) -> tuple[Array, Array]:
    """The corners (2,) of the whole pixels that stand for points (3, n): at least one, and alike left and right."""
    low, high = points[:2].min(1), points[:2].max(1)
    middle = np.array([(SIDE - 1) / 2, -0.5])

    def line(place: Array) -> Array:
        return middle + np.where(place < middle, -1, 1) * (np.floor(np.abs(place - middle).round(3)) + 0.5)

    centre = middle + np.round(((low + high) / 2 - middle).round(3))
    is_thin = (high - low < 1.35) | (line(low) == line(high))
    return np.where(is_thin, centre - 0.5, line(low)), np.where(is_thin, centre + 0.5, line(high))


def _rectangle(points: Array) -> Array:
    (left, top), (right, bottom) = _snapped(points)
    return (left <= COLUMNS) & (right > COLUMNS) & (top <= ROWS) & (bottom > ROWS)


def _solids(own: IconObject, points: Array) -> Iterator[_Shape]:
    """A shape for each of an object's separate solids. A seat's cushion is at least two pixels thick."""
    whole = own.mesh.triangles[own.triangles]
    for triangles in _connected(whole) if len(whole) <= _MOST_TRIANGLES else [whole]:
        vertices, corners = np.unique(triangles, return_inverse=True)
        mine = points[:, vertices]
        (low, high), extent = _snapped(mine), np.ptp(mine[:2], axis=1)
        if extent.min() < _THINNEST and not own.is_metal and form_of(own) is not BlockForm.BOARD:
            continue
        if is_seat_cushion(own):
            low[1] = min(low[1], high[1] - 2)
        fitted = (mine[:2].T - mine[:2].min(1)) / extent.clip(1e-6) * (high - low) + low
        fine = np.vstack([fitted.T * _FINE, mine[2]])
        rows, columns = np.divmod(nearest(fine, corners.reshape(-1, 3), (_FINE * SIDE,) * 2).pixels, _FINE * SIDE)
        cover = np.bincount(rows // _FINE * SIDE + columns // _FINE, minlength=SIDE * SIDE).reshape(SIDE, SIDE)
        cells = cover >= np.clip(cover.max(), 1, 3 if _is_slanted(own) else 5)
        if cells.any():
            yield _Shape(own, np.where(cells, lit(cells), EMPTY), float(mine[2].min()))


def _connected(triangles: Array) -> list[Array]:
    """The triangles (n, 3) in groups that share no vertex."""
    vertices, corners = np.unique(triangles, return_inverse=True)
    corners, labels = corners.reshape(-1, 3), np.arange(len(vertices))
    while np.ptp(labels[corners], axis=1).any():
        np.minimum.at(labels, corners, labels[corners].min(1, keepdims=True))
        labels = labels[labels]
    return [triangles[labels[corners[:, 0]] == label] for label in np.unique(labels)]


def _is_rail(shape: _Shape) -> bool:
    """Whether it may stay beside a grille of its colour, with whose bars an upright would merge."""
    cells = shape.tones != EMPTY
    return bool(cells.any(1).sum() <= max(cells.any(0).sum(), 3) or not shape.owner.is_metal)


def _is_floor(shape: _Shape, points: Array) -> bool:
    """Whether it is broad, and lies in the two lowest rows."""
    rows, columns = np.nonzero(shape.tones != EMPTY)
    return bool(np.ptp(columns) > 4 and rows.min() >= points[1].max() - 2)


def _grille(bars: Sequence[IconObject], points: Array) -> _Shape:
    """A bar in every other column of the space that they take."""
    mine = points_of(bars, points)
    cells = _rectangle(mine)
    cells &= (COLUMNS - COLUMNS[cells].min()) % 2 == 0
    return _Shape(bars[0], np.where(cells, Tone.LIGHT, EMPTY), float(mine[2].min()))


def _each_of_a_pair(hold: IconObject, points: Array) -> list[Array]:
    """A hold's points (3, n) to the left and to the right, or all of them if it is one ring."""
    mine = points_of([hold], points)
    is_left = mine[0] < MIDDLE
    is_pair = isinstance(hold.part, Hold) and hold.part.is_pair
    return [side for side in (mine[:, is_left], mine[:, ~is_left]) if side.size] if is_pair else [mine]


def _clasps(hold: IconObject, points: Array) -> Array:
    """The cells of a level band for each ring. It goes only on what is drawn already, so the outline stays clean."""
    sides = _each_of_a_pair(hold, points)
    return np.any([_rectangle(side).any(0) & (int(_middle(side)[1]) == ROWS) for side in sides], 0)


def _shackles(hold: IconObject, points: Array) -> Array:
    """The tones of a chain for each ring, with the ring open at its lower end."""
    tones = np.full((SIDE, SIDE), EMPTY)
    for side in _each_of_a_pair(hold, points):
        column, top = int(np.clip(_middle(side)[0], 2, SIDE - 4)), int(side[1].min() + 0.5)
        ring = min(max(int(side[1].max()) - 2, top + 3), SIDE - len(_RING))
        tones[top:ring, column] = np.resize([Tone.LIGHT, Tone.DARK], max(ring - top, 0))
        tones[ring : ring + len(_RING), column - 2 : column + 3] = _RING
    return tones


def _middle(points: Array) -> Array:
    return ((points.min(1) + points.max(1)) / 2).round(3)


def _openings(halves: Sequence[IconObject], points: Array) -> Array:
    """(holes, 3) from the left: the column and the row of each hole's middle, and its area."""
    numbers, fine = np.concatenate([own.triangles for own in halves]), 2 * _FINE
    is_wood = np.zeros((fine * SIDE,) * 2, bool)
    is_wood.flat[nearest(points * fine, halves[0].mesh.triangles[numbers], (fine * SIDE,) * 2).pixels] = True
    is_hole = ~is_wood & is_wood.any(0) & is_wood.any(1)[:, None]
    runs = np.flatnonzero(np.diff(is_hole.any(0), prepend=False, append=False)).reshape(-1, 2)
    found = [(first, *np.nonzero(is_hole[:, first:last])) for first, last in runs.tolist()]
    return np.reshape([(first + x.mean(), y.mean(), len(x) / fine) for first, y, x in found], (-1, 3)) / fine


def _board(halves: Sequence[IconObject], points: Array) -> tuple[Array, Array]:
    """The tones of boards with holes, as one with a seam; and where one sees through it.

    The holes are evenly spaced. If there are too many, only those of one player are drawn."""
    cells, openings = _rectangle(points_of(halves, points)), _openings(halves, points)
    if not len(openings) or not cells.any():
        return np.where(cells, lit(cells), EMPTY), np.zeros_like(cells)
    is_large = openings[:, 2] > _SMALL_HOLE * openings[:, 2].max()
    sizes = np.where(is_large, 3, 1)
    if sizes.sum() + len(sizes) >= cells.any(0).sum():
        sizes = sizes[: max(len(sizes) // max(is_large.sum(), 1), 2)]
    columns, rows = np.flatnonzero(cells.any(0)), np.flatnonzero(cells.any(1))
    sizes = sizes[np.cumsum(sizes + 1) < len(columns)]
    row = int(np.clip(openings[:, 1].mean(), rows[0] + 2, max(rows[-1] - 2, rows[0])))
    tones, holes = np.where(cells, lit(cells), EMPTY), np.zeros_like(cells)
    tones[row, columns] = Tone.SHADE
    gap = (len(columns) - sizes.sum()) / (len(sizes) + 1)
    for size, end in zip(sizes.tolist(), np.cumsum(sizes + gap) + columns[0], strict=True):
        away = end - size / 2 - MIDDLE
        middle = MIDDLE + np.copysign(np.floor(abs(away) - size / 2 + 1.001) + size / 2 - 0.5, away)
        hole = cells & (np.abs(COLUMNS + 0.5 - middle) < size / 2 + 0.1) & (np.abs(ROWS - row) <= (size > 1))
        tones[hole] = Tone.DEEP
        holes |= hole & neighbours(hole)[:2].all(0) & (size > 2)
    return tones, holes
