"""What an item ties together, read from its mesh, so that generated motion does not tear it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...model.game.standards import CLASSIC
from ...model.mesh import Mesh
from ...model.rig import Clip
from ...model.transforms import PIXEL, Array
from .chains import Chains, chains_of
from .limbs import SIDES

_GIVE = 0.17
"""By how much of its length an edge of a chain may grow or shrink."""
_MOST_CHANGE = 0.35 * PIXEL
"""And by how much at most, so that a bar keeps its length."""
_PLAY = 0.55 * PIXEL
"""How far a link may slide in its neighbour."""
_TAUT = 0.1 * PIXEL
"""How much further apart than its length the ends of a chain may be."""
_SHORTEST = 0.1 * PIXEL
_MOST_EDGES = 2000
"""Of a denser mesh, an even sample is measured."""
_LIMBS = [f"{side}{name}" for side in SIDES for name in ("Arm", "Leg")]


@dataclass(frozen=True, eq=False)
class Ties:
    """An item's mesh on the classic bones, with weights that sum to 1, and the pose in which it has its true shape."""

    mesh: Mesh = field(default_factory=Mesh)
    idle: Mapping[str, Array] = field(default_factory=dict)

    def joins(self, limb: str) -> bool:
        """Whether the mesh runs from this limb to some other part of the body."""
        return bool(self._spanning.weights_on(CLASSIC.bones([limb])).any())

    def strain(self, tracks: Mapping[str, Array]) -> float:
        """Over 1 if, in any frame, an edge between two limbs changes its length too much, or a chain would break."""
        if not len(self._spanning.positions):
            return 0
        pose = {**self.idle, **tracks}
        lengths, in_idle = _lengths(self._spanning, pose), self._in_idle
        measured = in_idle > _SHORTEST
        allowed = np.minimum(_GIVE * in_idle[measured], _MOST_CHANGE)
        strains = [np.abs(lengths[:, measured] - in_idle[measured]) / allowed]
        if chains := self._chains:
            strains += [_lengths(chains.joints, pose) / _PLAY, (_lengths(chains.ends, pose) - chains.lengths) / _TAUT]
        return max(float(strain.max(initial=0)) for strain in strains)

    def first_to_hold(self, choices: Iterable[Clip]) -> Clip:
        """The first clip that tears nothing, or else the one that strains least. There must be one to choose."""
        tried = []
        for clip in choices:
            if (strain := self.strain(clip.tracks)) <= 1:
                return clip
            tried.append((round(strain, 1), clip))
        return min(tried, key=lambda entry: entry[0])[1]

    @cached_property
    def _in_idle(self) -> Array:
        return _lengths(self._spanning, self.idle)[0]

    @cached_property
    def _chains(self) -> Chains | None:
        return chains_of(self.mesh, CLASSIC.skeleton.skinning(self.idle))

    @cached_property
    def _spanning(self) -> Mesh:
        """The two ends of each edge that follows two limbs, or a forearm or shin and the trunk or head."""
        mesh = self.mesh
        edges = mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)

        def follow(bones: Iterable[str]) -> Array:
            return mesh.weights_on(list(bones)).any(1)[edges].any(1)

        limbs = np.sum([follow(CLASSIC.bones([limb])) for limb in _LIMBS], 0)
        lower = follow(bone for bone in CLASSIC.skeleton.names if "Lower" in bone)
        edges = edges[(limbs > 1) | (lower & follow(CLASSIC.bones(["body", "head"])))]
        ends = edges[:: len(edges) // _MOST_EDGES + 1].ravel()
        return Mesh(
            positions=mesh.positions[ends], joints=mesh.joints[ends], weights=mesh.weights[ends], bones=mesh.bones
        )


def _lengths(pairs: Mesh, tracks: Mapping[str, Array]) -> Array:
    """(frames, pairs): the distance from each even vertex to the next one."""
    skinning = CLASSIC.skeleton.skinning(tracks)
    matrices = np.stack(np.broadcast_arrays(*(skinning[bone] for bone in pairs.bones)), -3)
    points = np.column_stack([pairs.positions, np.ones(len(pairs.positions))])
    shares = np.column_stack([pairs.weights_on([bone]).sum(1) for bone in pairs.bones])
    ends = np.tensordot(
        matrices.reshape(-1, len(pairs.bones), 4, 4), shares[..., None] * points[:, None], ((1, 3), (1, 2))
    )
    return np.linalg.norm(ends[:, :3, ::2] - ends[:, :3, 1::2], axis=1)


NO_TIES = Ties()
