"""The icon of furniture that is made of parts: its front or its side, with each block set on whole pixels.

As in a drawn sprite, bars are evenly spaced and a board's holes are clean, whatever their true sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.mesh import Mesh
from ..model.transforms import Array
from ..parts.kinds.block import Block, BlockForm
from ..parts.signs import COLUMNS, ROWS
from ..surfaces.icon_tones import EMPTY, SIDE, lit
from ..surfaces.ramps import Tone
from .camera import View
from .coverage import nearest
from .icon_objects import IconObject, is_mostly_parts, objects_of
from .raster import Tints
from .sprite import Sprite

_FINE = 3
_MOST_TRIANGLES = 600
"""An object with more is drawn as one solid."""
_LOW, _SLENDER = 0.5, 0.62
"""Ratios of height to depth, below which a side shows too little; and of the picture's short side to its long one."""
_THINNEST = 0.3
"""In the icon's pixels. A thinner block is left out, unless it is a board or of metal."""


@dataclass(frozen=True, eq=False)
class _Shape:
    owner: IconObject
    tones: Array
    depth: float


def elevation(mesh: Mesh, tints: Tints) -> Sprite | None:
    """None if it is better shown by a view of its mesh."""
    objects = objects_of(mesh)
    width, depth, height = np.ptp(mesh.positions, axis=0).round(4)
    if not is_mostly_parts(objects) or height <= _LOW * min(width, depth) or not max(width, depth):
        return None
    boards = [own for own in objects.values() if isinstance(own.part, Block) and own.part.has_holes]
    is_seat = not boards and any(map(_is_seat, objects.values()))
    points = _framed(View(-90 * (depth > (0.6 if is_seat else 1.15) * width)).project(mesh.positions))
    bars = [own for own in objects.values() if _form(own) is BlockForm.BARS]
    shapes = [shape for own in objects.values() if own not in boards + bars for shape in _solids(own, points)]
    for colour in dict.fromkeys(tuple(own.colour(tints)) for own in bars):
        grille = _grille([own for own in bars if tuple(own.colour(tints)) == colour], points)
        shapes = [own for own in shapes if tuple(own.owner.colour(tints)) != colour or _is_rail(own)] + [grille]

    sprite = Sprite()
    inks = {own: sprite.add_ramp(own.colour(tints), own.is_metal) for own in objects.values()}
    for shape in sorted(shapes, key=lambda own: -own.depth):
        if not (boards and _is_floor(shape, points)):  # a board with holes would look like a cupboard on it
            sprite.paint(inks[shape.owner], shape.tones)
    if boards:
        tones, holes = _board(boards, points)
        sprite.paint(inks[boards[0]], tones)
        sprite.tones[holes] = EMPTY
    sprite.surround(sprite.tones != EMPTY)
    return sprite if (sprite.tones != EMPTY).any() else None


def _form(own: IconObject) -> BlockForm | None:
    return own.part.form if isinstance(own.part, Block) else None


def _is_seat(own: IconObject) -> bool:
    """Whether it is a cushion that lies flat."""
    return isinstance(own.part, Block) and own.part.form is BlockForm.CUSHION and np.argmin(own.part.size) == 2


def _framed(points: Array) -> Array:
    """Points (3, n) in pixels, with room for an outline. The width is odd, so that a post or a bar has the middle."""
    low, extent = points.min(1), np.ptp(points, axis=1).clip(1e-6)
    across, down = (extent[:2] / extent[:2].max()).round(4)
    width = 13 if down < _SLENDER else 11 if across > 0.55 else 9
    height = max(round((14 if across < _SLENDER else 12) * down**0.3), 2)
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


def _points_of(objects: Sequence[IconObject], points: Array) -> Array:
    return points[:, np.concatenate([own.mesh.triangles[own.triangles].ravel() for own in objects])]


def _solids(own: IconObject, points: Array) -> Iterator[_Shape]:
    """A shape for each of an object's separate solids. A seat's cushion is at least two pixels thick."""
    whole = own.mesh.triangles[own.triangles]
    for triangles in _connected(whole) if len(whole) <= _MOST_TRIANGLES else [whole]:
        vertices, corners = np.unique(triangles, return_inverse=True)
        mine = points[:, vertices]
        (low, high), extent = _snapped(mine), np.ptp(mine[:2], axis=1)
        if extent.min() < _THINNEST and not own.is_metal and _form(own) is not BlockForm.BOARD:
            continue
        if _is_seat(own):
            low[1] = min(low[1], high[1] - 2)
        fitted = (mine[:2].T - mine[:2].min(1)) / extent.clip(1e-6) * (high - low) + low
        fine = np.vstack([fitted.T * _FINE, mine[2]])
        rows, columns = np.divmod(nearest(fine, corners.reshape(-1, 3), (_FINE * SIDE,) * 2).pixels, _FINE * SIDE)
        cover = np.bincount(rows // _FINE * SIDE + columns // _FINE, minlength=SIDE * SIDE).reshape(SIDE, SIDE)
        cells = cover >= np.clip(cover.max(), 1, 5)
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
    mine = _points_of(bars, points)
    cells = _rectangle(mine)
    cells &= (COLUMNS - COLUMNS[cells].min()) % 2 == 0
    return _Shape(bars[0], np.where(cells, Tone.LIGHT, EMPTY), float(mine[2].min()))


def _board(halves: Sequence[IconObject], points: Array) -> tuple[Array, Array]:
    """The tones of boards with holes, as one with a seam; and as many of the holes as have room, the largest first."""
    mesh, mine = halves[0].mesh, _points_of(halves, points)
    numbers = np.concatenate([own.triangles for own in halves])
    hits = nearest(points * _FINE * 2, mesh.triangles[numbers], (2 * _FINE * SIDE,) * 2)
    is_wood = np.zeros((2 * _FINE * SIDE,) * 2, bool)
    is_wood.flat[hits.pixels] = True
    is_hole = ~is_wood & is_wood.any(0) & (is_wood.mean(1) > 0)[:, None]
    runs = np.flatnonzero(np.diff(is_hole.any(0), prepend=False, append=False)).reshape(-1, 2)
    cells = _rectangle(mine)
    tones, holes = np.where(cells, lit(cells), EMPTY), np.zeros_like(cells)
    for first, last in sorted(runs.tolist(), key=lambda run: -is_hole[:, run[0] : run[1]].sum()):
        row = int(np.nonzero(is_hole[:, first:last])[0].mean() / (2 * _FINE))
        down, across = np.abs(ROWS - row), np.abs(COLUMNS - int((first + last) / (4 * _FINE)))
        if not holes[np.maximum(down, across) <= 2].any():
            holes |= cells & (np.maximum(down, across) <= 1)
            tones[row, cells[row]] = Tone.SHADE
    return tones, holes
