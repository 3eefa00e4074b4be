"""The solids of a chain, a rope or a strap along an arc.

An item has no bones of its own, so what lies between two limbs follows a blend of both. Each link of a chain has one
blend for all its vertices: it then keeps its shape when the limbs part, and only slides in its neighbours."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..model.transforms import Array, cross, unit
from .anchors import Anchor
from .figure import Figure, keeps_shapes
from .hanging import Arc
from .shapes import SQUARE, Solid, plate, sweep

WIRE, BREADTH = 1 / 5, 2 / 3
"""Of a chain's link, as shares of its length."""
_LINK = (".....", ".   .", ".....")
_MOST_PIECES = 41
_SEGMENT = 2
_BLENDS = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Line:
    arc: Arc
    start: Anchor
    end: Anchor
    figure: Figure

    def weights_at(self, shares: Array) -> list[Mapping[str, float]]:
        """The weights at each share of the way from one end to the other."""
        first, last = self.start.weights, self.end.weights
        turns = np.multiply.outer(1 - _BLENDS, self.figure.blend(first)) + np.multiply.outer(
            _BLENDS, self.figure.blend(last)
        )
        usable = _BLENDS[keeps_shapes(turns[:, :3, :3])]
        chosen = usable[np.abs(usable - shares[:, None]).round(6).argmin(1)].tolist()
        bones = dict.fromkeys([*first, *last])
        return [{bone: (1 - at) * first.get(bone, 0) + at * last.get(bone, 0) for bone in bones} for at in chosen]

    @property
    def flat_side(self) -> Array:
        """The direction that is square to the plane in which it hangs."""
        points, (across, outward, up) = self.arc.points, self.start.matrix[:3, :3].T
        chord, bulge = points[-1] - points[0], points.mean(0) - (points[0] + points[-1]) / 2
        choices = (cross(chord, other) for other in (bulge, outward, up))
        return unit(next((side for side in choices if np.linalg.norm(side) > 0.01), across))

    def chain(self, size: float) -> list[Solid]:
        """Each link is a plate with a hole in its texture, and every other one lies on its side.

        Neighbours overlap by little more than a wire, which leaves the holes open."""
        wire, side = size * WIRE, self.flat_side
        count = int(np.clip(round(self.arc.length / (size - wire) / 2 - 0.25) * 2 + 1, 3, _MOST_PIECES))
        blends, links = self.weights_at((np.arange(count) + 0.5) / count), []
        for number, (start, end) in enumerate(pairwise(self.arc.divided(count))):
            along = unit(end - start)
            normal = unit(cross(along, side)) if number % 2 else unit(side - along * (along @ side))
            matrix = np.eye(4)
            matrix[:3] = np.column_stack([along, cross(normal, along), normal, (start + end) / 2])
            link = plate(max(float(np.linalg.norm(end - start)) + 1.25 * wire, 3 * wire), size * BREADTH, _LINK)
            links.append(replace(link.moved(matrix), weights=blends[number], density=2))
        return links

    def tube(self, width: float, depth: float) -> Solid:
        count = int(np.clip(round(self.arc.length / _SEGMENT / 2) * 2, 4, _MOST_PIECES))
        points = self.arc.points if self.arc.is_taut else self.arc.divided(count)
        steps = np.diff(points, axis=0)
        before, after = unit(steps[[0, *range(len(steps))]]), unit(steps[[*range(len(steps)), -1]])
        along = unit(before + after)
        up = unit(cross(along, self.flat_side))
        mitre = 1 / np.maximum((along * before).sum(1, keepdims=True), 0.5)
        travelled = np.append(0, np.linalg.norm(steps, axis=1).cumsum())
        blends = self.weights_at(travelled / travelled[-1])
        weights = {bone: np.repeat([blend[bone] for blend in blends], len(SQUARE)) for bone in blends[0]}
        return replace(sweep(SQUARE * (width, depth), points, cross(up, along), up * mitre), weights=weights, density=2)
