"""The cut of shells that are more than boxes: a zip, one laced sleeve round both legs, and a gathered hood."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..model.transforms import Array, apply, invert
from ..rigging.body import most_bend
from .outlines import Pair
from .shapes import BACK, LEFT, RIGHT, Solid, Stencil, loft, rectangle
from .support import Support

STEP = 0.06
"""Of two pieces that overlap, one is this much thicker, or they would flicker."""
_ZIP = ("2512", "2152")
_LACING = ("2442#2442", "2442#2442", "244555442", "2442#2442")
_THIGH_SIDE = ("44443", "34333", "33323", "33333", "32333", "33343", *["33333"] * 5)
"""The side of a sleeve round both legs. It is plain below the knee, where it stretches."""
_SHIN_SIDE = ("33333", "34333", "33323", "23333")
_HEM = 1.25
"""How much of the sleeve shows below a shin panel, so that a strap there lies on the sleeve itself."""
_STRAIGHT = 0.98
"""The cosine of the greatest bend at which a knee counts as straight."""
_FOLDS = {
    0: ("313213122", "435424535"),
    2: ("333233233", "323133132"),
    3: ("444434444", "344323444", "333323433", "343333423", "324333423", "314323413"),
}
"""The tones of a gathered hood's hem, of the cloth above its cord, and of its sides."""


def _size_of(solid: Solid, face: int) -> tuple[int, int]:
    """The width and the height of a loft's wall, in whole pixels."""
    first, second, third, fourth = solid.points[solid.quads[face]]
    width = max(np.linalg.norm(second - first), np.linalg.norm(third - fourth))
    return max(round(width), 1), max(round(np.linalg.norm(third + fourth - first - second) / 2), 1)


def zipped(solid: Solid, face: int) -> Stencil:
    """A fastening up the middle of a wall."""
    width, height = _size_of(solid, face)
    return [_ZIP[row % 2].center(max(width // 2 * 2, 4), ".") for row in range(height)]


def one_sleeve(support: Support, pieces: list[Solid]) -> list[Solid]:
    """The boxes round straight thighs and shins as one sleeve, laced between the legs. Others stay as they are.

    The loop at the knees follows the thighs and slants as a mitre for sitting, so nothing juts out at a lesser bend.
    That shears the sides below it, so a panel on each shin covers them."""
    knees, shins = (Pair(support, bone, 6).frame for bone in ("rightUpperLeg", "rightLowerLeg"))
    if [len(piece.points) for piece in pieces] != [8, 8] or knees[:3, 2] @ shins[:3, 2] < _STRAIGHT:
        return pieces
    thigh, shin = pieces
    mitre, hem = (apply(invert(knees), piece.points[:4]) for piece in pieces)
    mitre[:, 2] = -mitre[:, 1] * np.tan(np.radians(most_bend("rightLeg", 0)) / 2)
    if hem[:, 2].max() > mitre[:, 2].min() - 1:
        return pieces
    weights = {
        bone: np.append(
            np.broadcast_to(shin.weights.get(bone, 0), 8)[:4], np.broadcast_to(thigh.weights.get(bone, 0), 8)
        )
        for bone in {**shin.weights, **thigh.weights}
    }
    sleeve = replace(loft([shin.points[:4], apply(knees, mitre), thigh.points[4:]]), weights=weights)
    quads = np.vstack([sleeve.quads[:-4], np.roll(sleeve.quads[-4:], 2, 1)])  # texels line up with a face's first edge
    stencils = {face: _laced(sleeve, face) for face in range(BACK, len(quads), 2)}
    patches = np.array([*range(6), 6, RIGHT, 7, LEFT])  # each side is painted as one, or the mitre would show
    stencils |= dict.fromkeys((RIGHT, LEFT), _THIGH_SIDE)
    panels = _shin_panels(apply(invert(shins), sleeve.points[:8]))
    return [replace(sleeve, quads=quads, stencils=stencils, patches=patches), *(own.moved(shins) for own in panels)]


def _shin_panels(corners: Array) -> Iterator[Solid]:
    """A stiff panel on each side of a sleeve, from the corners (8, 3) of its hem and its mitre. The knee is at 0."""
    for bone, face, outward in (("rightLowerLeg", RIGHT, 1), ("leftLowerLeg", LEFT, -1)):
        hem, mitre = (loop[np.argsort(outward * loop[:, 0])[2:]] for loop in (corners[:4], corners[4:]))
        loops = [
            rectangle(2 * STEP, np.ptp(edge[:, 1]) - 2 * STEP, level) + edge.mean(0) * (1, 1, 0)
            for edge, level in ((hem, hem[:, 2].max() + _HEM), (mitre, 0))
        ]
        yield replace(loft(loops), weights={bone: 1}, stencils={face: _SHIN_SIDE})


def _laced(solid: Solid, face: int) -> Stencil:
    """A dark gap up the middle of a wall, which a lace crosses, with the light on a leg at each side."""
    width, height = _size_of(solid, face)
    return [_LACING[row % 4].center(width // 2 * 2 + 1, ".") for row in range(max(2 * height, 8))]


def gathered_hood(low: Array, high: Array, face: Stencil) -> Solid:
    """A loose bag round the box of a head. It is drawn in at the jaw, above a ruffle that clears the shoulders."""
    (width, depth, _), (x, y, _) = high - low, (low + high) / 2
    loops = [
        rectangle(width + wider, depth + deeper, level, corner) + np.array([x, y, 0])
        for wider, deeper, level, corner in (
            (-1, 1.75, 22.875, 0.5),
            (0, 0, 24.125, 0.25),
            (0, 0, 25.25, 0.25),
            (1.75, 1.25, 27, 1.375),
            (1, 0.75, high[2] - 0.625, 1.125),
            (-0.125, -0.125, high[2], 0.25),
            (-4, -4, high[2] + 0.875, 0.75),
        )
    ]
    bag = loft(loops)
    walls, stencils = len(bag.quads) - 8 * (len(loops) - 1), {}
    for storey, folds in _FOLDS.items():
        for wall in range(8):
            width, _ = _size_of(bag, number := walls + 8 * storey + wall)
            stencils[number] = [(row * 4)[3 * wall % 5 :][:width] for row in folds]
    if face:
        for storey, rows in ((3, face[:5]), (2, face[5:7])):
            tones = [row[:8] for row in _FOLDS[storey][-len(rows) :]]
            stencils[walls + 8 * storey + 5] = [
                "".join(" " if hole == " " else tone for hole, tone in zip(*pair, strict=True))
                for pair in zip(rows, tones, strict=True)
            ]
    return replace(bag, stencils=stencils)
