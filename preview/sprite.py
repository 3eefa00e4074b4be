"""An icon while it is being drawn: for each pixel a ramp, and a tone of it."""

from dataclasses import dataclass, field

import numpy as np

from ..model.transforms import Array
from ..surfaces.icon_tones import EMPTY, SIDE, icon_ramp, neighbours
from ..surfaces.ramps import Tone

_MOST_COLOURS, _MOST_IN_OUTLINE = 14, 5
_CLOSE = 100
"""Colours of the outline that are further apart than this stay, however many they are."""
_SLOT = np.array([139, 139, 139])
"""The colour behind an icon in the inventory. An edge that is like it is darkened."""


@dataclass(eq=False)
class Sprite:
    ramps: list[Array] = field(default_factory=list)
    inks: Array = field(default_factory=lambda: np.full((SIDE, SIDE), EMPTY))
    """(SIDE, SIDE) into `ramps`."""
    tones: Array = field(default_factory=lambda: np.full((SIDE, SIDE), EMPTY))

    def add_ramp(self, colour: Array, is_metal: bool = False) -> int:
        self.ramps.append(icon_ramp(tuple(colour.tolist()), is_metal))
        return len(self.ramps) - 1

    def paint(self, ink: int, tones: Array) -> None:
        self.inks[tones != EMPTY] = ink
        np.copyto(self.tones, tones, where=tones != EMPTY)

    def surround(self, cells: Array) -> None:
        """Draw an outline on the empty pixels beside these, darkest below and to the right."""
        inks, is_empty = neighbours(np.where(cells, self.inks, EMPTY), EMPTY), self.tones == EMPTY
        for side, tone in ((3, Tone.DARK), (2, Tone.DARK), (1, Tone.DEEP), (0, Tone.DEEP)):
            rim = is_empty & (inks[side] != EMPTY)
            self.inks[rim], self.tones[rim] = inks[side][rim], tone

    def pixels(self) -> Array:
        """(SIDE, SIDE, 4) bytes, centred."""
        rows, columns = np.nonzero(self.tones != EMPTY)
        ramps = np.array(self.ramps)[self.inks[rows, columns]]
        colours = ramps[np.arange(len(rows)), self.tones[rows, columns]]
        is_edge = (neighbours(self.tones, EMPTY) == EMPTY).any(0)[rows, columns]
        is_lost = is_edge & (np.abs(colours - _SLOT).max(1) < 48)
        colours[is_lost] = ramps[is_lost, Tone.DARK]
        colours[is_edge] = _fewer(colours[is_edge], _MOST_IN_OUTLINE, _CLOSE)
        rows, columns = (own + int((SIDE - 1 - own.min() - own.max()) / 2) for own in (rows, columns))
        icon = np.zeros((SIDE, SIDE, 4), np.uint8)
        icon[rows, columns] = np.column_stack([_fewer(colours, _MOST_COLOURS), np.full(len(rows), 255)])
        return icon


def _fewer(colours: Array, most: int, within: float = np.inf) -> Array:
    """Reduce colours (n, 3) to a limited number, by merging rare ones into a close neighbour."""
    _, firsts, numbers, counts = np.unique(colours @ (65536, 256, 1), True, True, True)
    if len(firsts) <= most:
        return colours
    palette = colours[firsts].astype(int)
    steps = palette[:, None] - palette
    distances = np.abs(steps).sum(2) + 2 * np.ptp(steps, axis=2)  # a change of hue shows more than one of lightness
    distances = distances + np.diag(np.full(len(palette), np.inf))
    distances[distances > within] = np.inf
    for _ in range(len(palette) - most):
        if np.isinf(distances).all():
            break
        lost, kept = divmod(int((distances * np.sqrt(counts)[:, None]).argmin()), len(palette))
        numbers[numbers == lost], counts[kept] = kept, counts[kept] + counts[lost]
        distances[lost] = distances[:, lost] = np.inf
    return palette[numbers]
