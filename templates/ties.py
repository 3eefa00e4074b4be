"""What an item ties together, read from its mesh, so that generated motion does not tear it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..model.game.standards import CLASSIC
from ..model.mesh import Mesh
from ..model.rig import Clip
from ..model.transforms import PIXEL, Array
from .limbs import SIDES

_GIVE = 0.17
"""By how much of its length an edge of a chain may grow or shrink."""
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
        """The most that an edge between two limbs grows or shrinks in any frame, as a share of its length in Idle."""
        if not len(self._spanning.positions):
            return 0
        lengths, (in_idle,) = self._lengths({**self.idle, **tracks}), self._lengths(self.idle)
        measured = in_idle > _SHORTEST
        return float(np.abs(lengths[:, measured] / in_idle[measured] - 1).max(initial=0))

    def first_to_hold(self, choices: Iterable[Clip]) -> Clip:
        """The first clip that tears nothing, or else the one that strains least. There must be one to choose."""
        tried = []
        for clip in choices:
            if (strain := self.strain(clip.tracks)) <= _GIVE:
                return clip
            tried.append((round(strain, 2), clip))
        return min(tried, key=lambda entry: entry[0])[1]

    def _lengths(self, tracks: Mapping[str, Array]) -> Array:
        """(frames, edges)."""
        mesh, skinning = self._spanning, CLASSIC.skeleton.skinning(tracks)
        matrices = np.stack(np.broadcast_arrays(*(skinning[bone] for bone in mesh.bones)), -3)
        points = np.column_stack([mesh.positions, np.ones(len(mesh.positions))])
        shares = np.column_stack([mesh.weights_on([bone]).sum(1) for bone in mesh.bones])
        ends = np.tensordot(
            matrices.reshape(-1, len(mesh.bones), 4, 4), shares[..., None] * points[:, None], ((1, 3), (1, 2))
        )
        return np.linalg.norm(ends[:, :3, ::2] - ends[:, :3, 1::2], axis=1)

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


NO_TIES = Ties()
