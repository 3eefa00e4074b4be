"""What an item ties together, read from its mesh, so that generated motion does not tear it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...model.game.standards import CLASSIC
from ...model.mesh import Mesh
from ...model.rig import Clip
from ...model.transforms import PIXEL, Array
from ...rigging.body import BOXES, OUTER_LAYER
from ...rigging.sampling import areas_of, spread
from ...rigging.slim import slim_positions
from .bounds import BONES, Bound, Poses, depths, in_pose, kept_apart, kept_out, lengths, on_axis, points_of, strain_of
from .chains import chains_of
from .keys import player
from .limbs import SIDES

_GIVE = 0.17
"""By how much of its length an edge of a chain may grow or shrink."""
_MOST_CHANGE = 0.35
"""The upper limit on that change, however long the edge is, so that a bar keeps its length."""
_PLAY = 0.55
"""How far a link may slide in its neighbour."""
_TAUT = 0.1
"""How much further apart than its length the ends of a chain may be."""
_SHORTEST = 0.1
_MOST_EDGES = 2000
"""Of a denser mesh, an even sample is measured."""
_BETWEEN_SAMPLES = 0.1
_MOST_SAMPLES, _NEAR, _CLEAR = 300, 2.5, 0.6
"""Of so many points on the ties, those that are this near a piece of the body stay this clear of it."""
_IS_ARM, _IS_LEG = (np.char.endswith(BONES, name) for name in ("Arm", "Leg"))
_IS_BOX = np.isin(BONES, list(BOXES))
_LIMBS = [f"{side}{name}" for side in SIDES for name in ("Arm", "Leg")]
_TRUNK = CLASSIC.bones(["body", "head"])


@dataclass(frozen=True, eq=False)
class Ties:
    """An item's mesh on the classic bones, with weights that sum to 1, and the pose in which it has its true shape."""

    mesh: Mesh = field(default_factory=Mesh)
    idle: Mapping[str, Array] = field(default_factory=dict)

    def joins(self, limb: str) -> bool:
        """Whether the mesh runs from this limb to any other limb, the trunk or the head."""
        return bool(self._follow(self._spanning, CLASSIC.bones([limb])).any())

    @cached_property
    def tethers_legs(self) -> bool:
        """Whether it runs from a leg to an arm, or past the thighs from a shin to the trunk or the head."""
        arms, thighs, shins = (
            self._follow(self._spanning, [bone for bone in BONES if bone.endswith(name)])
            for name in ("Arm", "UpperLeg", "LowerLeg")
        )
        return bool(((arms & (thighs | shins)) | (shins & ~thighs & self._follow(self._spanning, _TRUNK))).any())

    @cached_property
    def is_stiff(self) -> bool:
        """Whether one piece runs round both legs from the trunk to the shins, as a sack does. They then hardly bend."""
        return bool(self._over_the_hips.any())

    def strain(self, tracks: Mapping[str, Array]) -> float:
        """Over 1 if, in any frame, an edge between two limbs changes too much, a chain breaks or a leg comes out."""
        return float(strain_of([*self.bounds, *self.wraps], {**self.idle, **tracks}).max())

    def most_stretch(self, pose: Mapping[str, Array]) -> float:
        """How many times its length in Idle the most stretched edge between two limbs is."""
        edges = _between(self.mesh, self._spanning)
        before, after = (in_pose(Poses(own), lengths, edges) for own in (self.idle, {**self.idle, **pose}))
        return float((after / before.clip(_SHORTEST)).max(initial=1))

    def first_to_hold(self, choices: Iterable[Clip]) -> Clip:
        """The first clip that tears nothing, or else the one that strains least. At least one clip must be given."""
        tried = []
        for clip in choices:
            if (strain := self.strain(clip.tracks)) <= 1:
                return clip
            tried.append((round(strain, 1), clip))
        return min(tried, key=lambda entry: entry[0])[1]

    @cached_property
    def bounds(self) -> list[Bound]:
        """Those that keep each tie at its length, on wide arms and on slim ones."""
        if not len(self._spanning):
            return []
        slim = replace(self.mesh, positions=slim_positions(self.mesh, player()))
        vectors, on_slim = (_between(mesh, self._spanning) for mesh in (self.mesh, slim))
        vectors = np.vstack([vectors, on_slim[np.abs(on_slim - vectors).max(1) > _SHORTEST]])
        in_idle = in_pose(Poses(self.idle), lengths, vectors)
        vectors, in_idle = vectors[in_idle > _SHORTEST], in_idle[in_idle > _SHORTEST]
        bounds = [Bound(lengths, (vectors,), in_idle, np.minimum(_GIVE * in_idle, _MOST_CHANGE), both_ways=True)]
        if chains := chains_of(self.mesh, CLASSIC.skeleton.skinning(self.idle)):
            joints, ends = (
                _between(pairs, np.arange(len(pairs.positions)).reshape(-1, 2))
                for pairs in (chains.joints, chains.ends)
            )
            bounds.append(Bound(lengths, (joints,), np.zeros(len(joints)), _PLAY))
            bounds.append(Bound(lengths, (ends,), chains.lengths / PIXEL, _TAUT))
        return bounds

    def bounds_about(self, pose: Mapping[str, Array]) -> list[Bound]:
        """For motion about a pose. No tie is strained much more than it is there, and nothing comes through one."""
        start = Poses(pose)
        eased = [replace(b, give=b.give * np.maximum(1.2 * b.strains(start)[0, 0], 1)) for b in self.bounds]
        if self.is_stiff:  # the sack has no room for the arms to move against the trunk
            arms = np.vstack([on_axis(f"{side}LowerArm", along) for side in SIDES for along in (0, 6)])
            trunk = np.vstack([on_axis("torso", along) for along in (0, 12)])
            eased.append(kept_apart(start, (arms[:, None] - trunk).reshape(-1, arms.shape[1]), _TAUT))
        return [*eased, self._unpierced(start, self._spread_over(self._faces))] if eased else []

    @cached_property
    def wraps(self) -> list[Bound]:
        """The legs stay inside a face that runs straight from one to the other, as that of a shell round both does."""
        is_whole = self.mesh.weights.max(1, initial=0) > 0.999
        faces = self._faces[is_whole[self._faces].all(1)]
        faces = faces[
            self._follow(faces, CLASSIC.bones(["rightLeg"])) & self._follow(faces, CLASSIC.bones(["leftLeg"]))
        ]
        return [self._unpierced(Poses(self.idle), self._spread_over(faces))] if len(faces) else []

    @staticmethod
    def _unpierced(start: Poses, points: Array) -> Bound:
        shares = points[:, 3::4]
        # A piece on the legs lies over the hips and the knees by design, so only its own bones are kept within it.
        rows, boxes = np.nonzero(((shares > 0) | np.outer(shares[:, _IS_ARM].any(1), ~_IS_LEG)) & _IS_BOX)
        is_near = in_pose(start, depths, points[rows], boxes).round(3) > -_NEAR
        return kept_out(
            start, points[rows[is_near]], boxes[is_near], _CLEAR, _CLEAR - OUTER_LAYER["body"] - _BETWEEN_SAMPLES
        )

    @cached_property
    def _faces(self) -> Array:
        """(faces, 3): those that have an edge between two limbs."""
        return self.mesh.triangles[self._spans.reshape(-1, 3).any(1)]

    def _spread_over(self, corners: Array) -> Array:
        areas = areas_of(self.mesh.positions[corners] / PIXEL).round(3) + 1e-3
        samples = spread(areas, min(int(areas.sum() / 2) + 1, _MOST_SAMPLES))
        return samples.points(np.stack([points_of(self.mesh, ends) for ends in corners[samples.rows].T], 1))

    def _follow(self, edges: Array, bones: Iterable[str]) -> Array:
        """(edges,) True where either end has weight on one of the bones."""
        return self.mesh.weights_on(list(bones)).any(1)[edges].any(1)

    @cached_property
    def _edges(self) -> Array:
        return self.mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)

    @cached_property
    def _spans(self) -> Array:
        """(edges,) True for each that follows two limbs, or a forearm or shin and the trunk or head."""
        limbs = np.sum([self._follow(self._edges, CLASSIC.bones([limb])) for limb in _LIMBS], 0)
        lower = self._follow(self._edges, (bone for bone in BONES if "Lower" in bone))
        return (
            ((limbs > 1) | (lower & self._follow(self._edges, _TRUNK))) & ~self._over_the_hips & ~self._over_the_knees
        )

    @cached_property
    def _over_the_knees(self) -> Array:
        """(edges,) True for each from a thigh to a shin in a sleeve that bends with the knees, and so gives there."""
        is_over, at_a_knee = np.zeros(len(self._edges), bool), np.zeros(len(self.mesh.positions), bool)
        thighs, shins = (
            [self.mesh.weights_on([side + name]).sum(1)[self._edges] > 0.999 for side in SIDES]
            for name in ("UpperLeg", "LowerLeg")
        )
        for thigh, own, other in zip(thighs, shins, shins[::-1], strict=True):
            at_a_knee[self._edges[thigh.any(1) & own.any(1)]] = True
            is_over |= thigh.any(1) & other.any(1)
        return is_over & at_a_knee[self._edges].all(1)

    @cached_property
    def _over_the_hips(self) -> Array:
        """(edges,) True for each that ends on the hips of a sack. Its cloth gives there, so these tie nothing."""
        trunk, right, left = (
            self.mesh.weights_on([bone]).any(1) for bone in ("torso", "rightUpperLeg", "leftUpperLeg")
        )
        on_right, on_left = (
            (trunk & own & ~other)[self._edges].any(1) for own, other in ((right, left), (left, right))
        )
        return (on_right | on_left) & (on_right & on_left).any()

    @cached_property
    def _spanning(self) -> Array:
        """(edges, 2): those edges, each once."""
        edges = np.unique(np.sort(self._edges[self._spans], 1), axis=0)
        return edges[:: len(edges) // _MOST_EDGES + 1]


def _between(mesh: Mesh, pairs: Array) -> Array:
    return points_of(mesh, pairs[:, 0]) - points_of(mesh, pairs[:, 1])


NO_TIES = Ties()
