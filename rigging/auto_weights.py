"""Weights that suit a blocky figure, from where a mesh lies on it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..model.errors import TiedUpError
from ..model.game.regions import limbs_under
from ..model.game.standards import CLASSIC, LIMBS
from ..model.lengths import pixels
from ..model.rig import Rig
from ..model.transforms import IDENTITY, PIXEL, Array, apply, invert
from .appendages import BEHIND, ON_THE_BACK, appendages
from .body import BOXES, box_distances, limb_boxes, to_standard_space
from .box_tree import grouped_bounds, lying_together

_FAR = 0.75
"""Blocks from the body past which no bone is a better guess than another."""
_TOUCH = 1 * PIXEL
_WRAPS = 2.5 * PIXEL
_BEND = 3 * PIXEL
"""The length over which a flexible mesh passes from an upper limb to the lower."""
_HEAD_START = 1.5 * PIXEL
"""How much nearer another limb must be to win an island from one that the item's regions own."""
_NECK = 0.6 * PIXEL
"""Added to the head's distance. The figure has no neck, and a collar must not turn with the head."""
_ON = 1.5 * PIXEL
_BETWEEN_BARS = 4.5 * PIXEL
_EARS = 25.5 * PIXEL
"""Above this height, what is nearest to the head is the head's, whatever the regions say."""

_NAMES = list(BOXES)
_COLUMNS = {limb: [_NAMES.index(bone) for bone in limb_boxes(limb)] for limb in LIMBS}


@dataclass(frozen=True, eq=False)
class PlayerWeights:
    """A player rig as something to attach to."""

    rig: Rig
    regions: Collection[str]
    """Those that are chosen for the item."""
    skinning: Mapping[str, Array]
    """The pose that the mesh was modelled on; empty for the rest pose."""

    @property
    def bones(self) -> list[str]:
        """The rig's bone for each column of the weights."""
        return [self.rig.standard.counterpart[name] for name in _NAMES]

    @property
    def owned(self) -> list[str]:
        return limbs_under(self.regions)

    def _at_rest(self, points: Array) -> Iterator[tuple[str, Array]]:
        """The points in the resting space of each box of the standard figure."""
        return ((name, self._on(name, points)) for name in _NAMES)

    def _on(self, name: str, points: Array) -> Array:
        return apply(self._to_boxes[name], points)

    @cached_property
    def _to_boxes(self) -> dict[str, Array]:
        moves = np.array([self.skinning.get(bone, IDENTITY) for bone in self.bones])
        return dict(zip(_NAMES, to_standard_space(self.rig) @ invert(moves), strict=True))

    def distances(self, points: Array) -> Array:
        """(points, bones): how far each point is from the piece of the body that each bone moves."""
        return np.concatenate([box_distances(own, [name]) for name, own in self._at_rest(points)], 1)

    def _encircled(self, points: Array, islands: Array) -> Array:
        """(islands, limbs): True where an island reaches round a limb on all four sides, as a belt or a sleeve does."""
        encircled = np.zeros((islands.max() + 1, len(LIMBS)), bool)
        for name, own in self._at_rest(points):
            (low, high), (box_low, box_high) = _extremes(own, islands), BOXES[name]
            around = ((low <= box_low + _TOUCH) & (high >= box_high - _TOUCH))[:, :2].all(1)
            encircled[:, LIMBS.index(CLASSIC.limb_of[name])] |= (
                around & (low[:, 2] < box_high[2]) & (high[:, 2] > box_low[2])
            )
        return encircled

    def misfit(self, points: Array) -> float:
        """How far the points are from the body's skin on average, above it or sunk into it."""
        return float(np.abs(self.distances(points).min(1)).mean())

    def require_near(self, points: Array, name: str) -> None:
        if (distance := self.distances(points).min()) > _FAR:
            raise TiedUpError(
                f"{name} is {pixels(distance)} px from the body. Move it onto the figure first; one unit is 16 px."
            )

    def rigid(self, points: Array, islands: Array) -> Array:
        """(points, bones): each island wholly on the bone that it surrounds, or else lies nearest to."""
        # Halfway from the middle to each vertex: a ring is judged by what it goes round, not by what it brushes.
        inner = (_means(points, islands)[islands] + points) / 2
        scores = _means(np.maximum(self.distances(inner), -PIXEL / 2), islands)
        owned = np.array([CLASSIC.limb_of[name] in self.owned for name in _NAMES])
        scores[:, _NAMES.index("head")] += _NECK
        return self._settled(np.eye(len(_NAMES))[(scores - _HEAD_START * owned).argmin(1)][islands], points, islands)

    def _settled(self, weights: Array, points: Array, islands: Array) -> Array:
        """Correct the weights: what lies by the ears follows only the head, and wings and a tail only the trunk."""
        head, trunk = _NAMES.index("head"), _NAMES.index("torso")
        middles = np.add(*_extremes(points, islands)) / 2
        by_the_ears = self._on("head", middles)[:, 2] > _EARS
        by_the_ears &= self.distances(middles).argmin(1) == head
        by_the_ears &= _extremes(self._on("head", points), islands)[0][:, 2] > _EARS - 2 * PIXEL
        weights[by_the_ears[islands]] = np.eye(len(_NAMES))[head]
        on_trunk = self._on("torso", points)
        is_behind = _extremes(on_trunk, islands)[1][:, 1] <= BEHIND
        if is_behind.any() and (ON_THE_BACK.intersection(self.regions) or not self._is_tied_behind()):
            distances = self.distances(points)
            to_limbs = np.delete(distances, trunk, 1).min(1)
            found = appendages(on_trunk, islands, distances[:, trunk], to_limbs, self.regions)
            weights[found != ""] = np.eye(len(_NAMES))[trunk]
        return weights

    def _is_tied_behind(self) -> bool:
        """Whether a hand or a foot of the item's own is posed behind the back, where a chain may hang from it."""
        ends = (limb_boxes(limb)[-1] for limb in self.owned if limb not in ("head", "body"))
        placed = (apply(invert(self._to_boxes[end]), BOXES[end].mean(0) - (0, 0, 2 * PIXEL)) for end in ends)
        return any(self._on("torso", point)[1] < 2 * BEHIND for point in placed)

    def flexible(self, points: Array, islands: Array) -> Array:
        """(points, bones): blended across elbows and knees, and along whatever spans two limbs."""
        distances = self.distances(points)
        to_limb = np.stack([distances[:, _COLUMNS[limb]].min(1) for limb in LIMBS], 1)
        gaps = np.maximum(to_limb - _TOUCH, 0) + 1e-6 * np.exp(np.minimum(to_limb, _TOUCH) * 3 / PIXEL)
        shares = self._limbs_in_play(points, islands, to_limb)[islands] / gaps
        weights = np.zeros_like(distances)
        for share, limb in zip(shares.T, LIMBS, strict=True):
            upper, lower = _COLUMNS[limb][0], _COLUMNS[limb][-1]
            # By Pythagoras, how far past the joint a point is, however far out from the limb it lies.
            squares = np.maximum(distances[:, upper], 0) ** 2 - np.maximum(distances[:, lower], 0) ** 2
            below = np.clip(0.5 + np.sign(squares) * np.sqrt(np.abs(squares)) / _BEND, 0, 1)
            weights[:, upper] += share * (1 - below)
            weights[:, lower] += share * below
        weights[weights < 0.02 * weights.sum(1, keepdims=True)] = 0
        return self._settled(weights / weights.sum(1, keepdims=True), points, islands)

    def _limbs_in_play(self, points: Array, islands: Array, to_limb: Array) -> Array:
        """(islands, limbs): the one limb that an island wraps, or else those that it reaches, the item's own first."""
        nearest, farthest = _extremes(to_limb, islands)
        limb_of_column = np.array([LIMBS.index(CLASSIC.limb_of[name]) for name in _NAMES])
        main = np.eye(len(LIMBS), dtype=bool)[limb_of_column[_means(self.rigid(points, islands), islands).argmax(1)]]
        owned = np.array([limb in self.owned for limb in LIMBS])
        reached = (nearest < _WRAPS) | main
        reached = np.where((reached & owned).any(1, keepdims=True), reached & owned, reached)
        # A link in the middle of a chain touches neither end, and hangs between the item's two limbs.
        between = (nearest[:, owned] < _FAR).sum(1) >= 2
        loose = between & (nearest[:, owned].min(1, initial=np.inf) > _TOUCH / 2) & ("body" not in self.owned)
        reached[loose] = owned
        wraps = ((farthest < _WRAPS) & main & reached).any(1) & ~loose
        # What goes round other limbs and none of the item's own is theirs, whatever the regions say so far.
        encircled = self._encircled(points, islands)
        is_theirs = encircled.any(1) & ~(encircled & owned).any(1)
        theirs = np.where(
            (encircled & main).any(1, keepdims=True) & (farthest < _WRAPS)[main][:, None], main, encircled
        )
        return np.where(is_theirs[:, None], theirs, np.where(wraps[:, None], main, reached))


@dataclass(frozen=True, eq=False)
class FurnitureWeights:
    """Any other skeleton as something to attach to. It has no body, so its bones stand for one."""

    rig: Rig
    skinning: Mapping[str, Array]
    moving: Mapping[str, Array]
    """The lowest and highest corner (2, 3) at rest of what each bone but the first moves already."""

    @property
    def bones(self) -> list[str]:
        return list(self.rig.skeleton.names)

    def distances(self, points: Array) -> Array:
        """(points, bones). A bone that has a door is at no distance from what is on the door, and far from all else."""
        gaps = []
        for bone in self.rig.skeleton:
            at_rest = apply(invert(self.skinning.get(bone.name, IDENTITY)), points)
            if bone.name in self.moving:
                low, high = self.moving[bone.name]
                gaps.append(np.where(((at_rest > low - _ON) & (at_rest < high + _ON)).all(1), -_TOUCH, np.inf))
            else:
                local = apply(invert(bone.rest), at_rest)
                local[:, 1] -= np.clip(local[:, 1], 0, bone.length)
                gaps.append(np.linalg.norm(local, axis=1))
        return np.stack(gaps, 1)

    def misfit(self, points: Array) -> float:
        return float(self.distances(points).min(1).mean())

    def require_near(self, points: Array, name: str) -> None:
        if not self.bones:
            raise TiedUpError(f"{self.rig.name} has no bone for {name} to follow.")

    def rigid(self, points: Array, islands: Array) -> Array:
        """(points, bones): islands that lie together, like the bars of a door, wholly on their nearest bone."""
        groups = islands
        if len(self.bones) > 1:
            groups = lying_together(*grouped_bounds(points.T, points.T, islands), _BETWEEN_BARS)[islands]
        low, high = _extremes(points, groups)
        return np.eye(len(self.bones))[self.distances((low + high) / 2).argmin(1)][groups]

    flexible = rigid


def _means(values: Array, islands: Array) -> Array:
    return np.stack([np.bincount(islands, column) for column in values.T], 1) / np.bincount(islands)[:, None]


def _extremes(values: Array, islands: Array) -> tuple[Array, Array]:
    """The least and the greatest of each column, for each island."""
    low, high = grouped_bounds(values.T, values.T, islands)
    return low.T, high.T
