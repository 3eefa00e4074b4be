"""The shapes that every part is made of: boxes, lofts and sweeps."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from ..model.boxes import BOX_CORNERS, BOX_QUADS
from ..model.names import opposite
from ..model.transforms import Array, apply, placing

SQUARE = BOX_CORNERS[:4, :2]
"""(4, 2) of side 1 about the origin, anticlockwise."""
BOTTOM, TOP, BACK, RIGHT, FRONT, LEFT = range(6)
"""The numbers of a box's faces."""
MIRROR = np.diag([-1.0, 1, 1, 1])
_PLATE = 0.25

Weights = Mapping[str, ArrayLike]
"""For each bone, one weight or (vertices,)."""
Stencil = Sequence[str]
"""A face's rows of texels, from the top: a space is a hole, `#` is dark, a digit is a `Tone` and `.` the surface."""


@dataclass(frozen=True, eq=False)
class Solid:
    """One closed shape, or a plate."""

    points: Array
    """(vertices, 3) in pixels."""
    quads: Array
    """(faces, 4) anticlockwise from outside."""
    weights: Weights = field(default_factory=dict)
    density: int = 1
    """Texels a pixel. Small metalwork and narrow straps have two."""
    inflation: float = 0
    """How far it stands out from the box whose texels it has. A hood has the head's, so a hole meets an eye."""
    stencils: Mapping[int, Stencil] = field(default_factory=dict)
    """By the number of the face."""
    patches: Array | None = None
    """(faces,) the same number for faces that lie in one plane and are painted as one. None: each on its own."""

    def moved(self, matrix: Array) -> "Solid":
        if np.linalg.det(matrix) >= 0:
            return replace(self, points=apply(matrix, self.points))
        stencils = {face: [row[::-1] for row in rows] for face, rows in self.stencils.items()}
        return replace(self, points=apply(matrix, self.points), quads=self.quads[:, [1, 0, 3, 2]], stencils=stencils)

    def mirrored(self) -> "Solid":
        """Its image across x = 0, which follows the opposite bones."""
        return replace(self.moved(MIRROR), weights={opposite(bone): own for bone, own in self.weights.items()})


def box(size: ArrayLike, centre: ArrayLike = (0, 0, 0), degrees: ArrayLike = (0, 0, 0)) -> Solid:
    return Solid(BOX_CORNERS * np.asarray(size), BOX_QUADS).moved(placing(centre, degrees))


def plate(width: float, depth: float, stencil: Stencil) -> Solid:
    """A thin, level box with no ends, whose shape is cut by its texture."""
    sides = replace(box((width, depth, _PLATE)), quads=BOX_QUADS[[BOTTOM, TOP, BACK, FRONT]])
    return replace(sides, stencils={BOTTOM: stencil, TOP: stencil})


def loft(loops: Sequence[Array], is_ring: bool = False) -> Solid:
    """A solid through loops (corners, 3), each anticlockwise seen from the next. The number of corners is even.

    In a ring the last loop joins the first. Otherwise both are closed flat."""
    corners, count = len(loops[0]), len(loops)
    storey = np.array([(i, (i + 1) % corners, (i + 1) % corners + corners, i + corners) for i in range(corners)])
    walls = np.concatenate([storey + corners * step for step in range(count - 1 + is_ring)]) % (corners * count)
    if is_ring:
        return Solid(np.concatenate(loops), walls)
    cap = np.array([(i, i + 1, corners - 2 - i, corners - 1 - i) for i in range(corners // 2 - 1)])
    patches = np.concatenate([np.repeat([0, 1], len(cap)), 2 + np.arange(len(walls))])
    return Solid(np.concatenate(loops), np.vstack([cap[:, ::-1], cap + corners * (count - 1), walls]), patches=patches)


def sweep(profile: Array, path: Array, across: Array, up: Array, is_ring: bool = False) -> Solid:
    """A profile (corners, 2) carried along an open or a closed path (points, 3).

    `across` and `up` (points, 3) are the profile's x and y at each point. Their cross product points along the path,
    and their lengths scale the profile, which is how a corner is mitred."""
    return loft(list(path[:, None] + profile[:, :1] * across[:, None] + profile[:, 1:] * up[:, None]), is_ring)


def rectangle(width: float, depth: float, height: float = 0, corner: float = 0) -> Array:
    """(4, 3), level and anticlockwise from above; or (8, 3), with so much cut off each corner."""
    points = SQUARE * (width, depth)
    if corner:
        toward_neighbours = np.stack([np.roll(SQUARE, step, 0) - SQUARE for step in (1, -1)], 1)
        points = (points[:, None] + corner * toward_neighbours).reshape(-1, 2)
    return np.column_stack([points, np.full(len(points), height)])


def hoop(outline: Array, height: float, wall: float) -> Solid:
    """A ring whose outside is a level outline (corners, 3), halfway up. Its faces begin with the outer ones."""
    low, high = outline.min(0), outline.max(0)
    inner = (low + high) / 2 + (outline - (low + high) / 2) * (1 - 2 * wall / (high - low + (0, 0, np.inf)))
    rise = np.array([0, 0, height / 2])
    return loft([outline - rise, outline + rise, inner + rise, inner - rise], is_ring=True)


def panel(low: Array, high: Array, holes: Array) -> Solid | None:
    """A box between two corners, with holes (n, 2, 2) through it along z. None if they leave nothing of it.

    Each hole is its low and its high corner. Holes may overlap each other and the edge."""
    holes = holes.clip(low[:2], high[:2])
    xs, ys = (np.unique(np.append(holes[..., axis], (low[axis], high[axis])).round(4)) for axis in range(2))
    middles = np.stack(np.meshgrid((xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2, indexing="ij"), -1)[:, :, None]
    is_solid = ~((middles > holes[:, 0]) & (middles < holes[:, 1])).all(3).any(2)
    if not is_solid.any():
        return None
    grid = np.stack(np.meshgrid(xs, ys, (low[2], high[2]), indexing="ij"), -1)
    padded, quads, patches = np.pad(is_solid, 1), [], []
    for face, (dx, dy) in enumerate(((0, 0), (0, 0), (0, -1), (1, 0), (0, 1), (-1, 0))):
        shows = is_solid & ~np.roll(padded, (-dx, -dy), (0, 1))[1:-1, 1:-1] if dx or dy else is_solid
        cells = np.column_stack([*np.nonzero(shows), np.zeros(shows.sum(), int)])
        corners = cells[:, None] + (BOX_CORNERS[BOX_QUADS[face]] > 0)
        quads.append(np.ravel_multi_index(tuple(np.moveaxis(corners, -1, 0)), grid.shape[:3]))
        patches.append(face + len(BOX_QUADS) * (cells @ np.abs((dx, dy, 0))))
    used, renumbered = np.unique(np.concatenate(quads), return_inverse=True)
    numbers = np.unique(np.concatenate(patches), return_inverse=True)[1]
    return Solid(grid.reshape(-1, 3)[used], renumbered.reshape(-1, 4), patches=numbers)


def tapered(sections: Iterable[tuple[float, float, float]]) -> Solid:
    """A solid through level rectangles, each given as its width, depth and height, from the bottom up."""
    return loft([rectangle(*section) for section in sections])


def on(weights: str | Weights, solids: Iterable[Solid]) -> list[Solid]:
    """The solids on one bone, or on a blend of bones."""
    return [replace(solid, weights={weights: 1} if isinstance(weights, str) else weights) for solid in solids]


def fine(solids: Iterable[Solid]) -> list[Solid]:
    """The solids with two texels a pixel."""
    return [replace(solid, density=2) for solid in solids]


def paired(solids: Sequence[Solid]) -> list[Solid]:
    return [*solids, *(solid.mirrored() for solid in solids)]
