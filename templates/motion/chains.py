"""Finds the chains in a mesh: loose links that each have one blend of weights, and so part instead of stretching."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...model.game.standards import CLASSIC, LIMBS
from ...model.mesh import Mesh
from ...model.transforms import PIXEL, Array, invert
from ...rigging.unwrap import islands, mesh_islands

_MOST_PIECES = 1000
_TOUCHING = 0.1 * PIXEL


@dataclass(frozen=True, eq=False)
class Chains:
    """The chains of a mesh. Its meshes have no faces, only pairs of vertices whose distance is measured."""

    joints: Mesh
    """The spot where two pieces meet in Idle, once for each of them."""
    ends: Mesh
    """Where each chain is fixed."""
    lengths: Array
    """(chains,) when it is pulled straight."""


def chains_of(mesh: Mesh, idle: Mapping[str, Array]) -> Chains | None:
    """`idle` is what `Skeleton.skinning` gives."""
    pieces = mesh_islands(len(mesh.positions), mesh.triangles)
    first = np.unique(pieces, return_index=True)[1]
    shares = np.column_stack([mesh.weights_on(CLASSIC.bones([limb])).sum(1) for limb in LIMBS])
    is_even = np.bincount(pieces, np.abs(shares - shares[first][pieces]).sum(1)) < 1e-4
    links = np.flatnonzero(is_even & (shares[first].max(1) < 0.999))
    if not len(links) or len(first) > _MOST_PIECES:
        return None
    points = mesh.skinned(idle, normals=False).positions
    low, high = np.full((len(first), 3), np.inf), np.full((len(first), 3), -np.inf)
    np.minimum.at(low, pieces, points)
    np.maximum.at(high, pieces, points)
    pairs = _neighbours(links, low, high, is_even)
    if not len(pairs):
        return None
    spots = (low[pairs].max(1) + high[pairs].min(1)) / 2
    ends, lengths = _runs(pairs, spots, links)
    held_by = np.where(np.isin(pairs[ends, 0], links), pairs[ends, 1], pairs[ends, 0])
    return Chains(
        _pinned(mesh, idle, first[pairs.ravel()], spots.repeat(2, 0)),
        _pinned(mesh, idle, first[held_by], spots[ends]),
        lengths,
    )


def _neighbours(links: Array, low: Array, high: Array, is_even: Array) -> Array:
    """(joints, 2): each link with the two nearest pieces whose bounds touch its own."""
    touches = ((low[links, None] < high + _TOUCHING) & (low < high[links, None] + _TOUCHING)).all(2) & is_even
    touches[np.arange(len(links)), links] = False
    middles = (low + high) / 2
    distances = np.where(touches, np.linalg.norm(middles[links, None] - middles, axis=2).round(5), np.inf)
    nearest = np.argsort(distances, 1, kind="stable")[:, :2]
    found = np.isfinite(np.take_along_axis(distances, nearest, 1))
    pairs = np.column_stack([np.broadcast_to(links[:, None], nearest.shape)[found], nearest[found]])
    return np.unique(np.sort(pairs, 1), axis=0)


def _runs(pairs: Array, spots: Array, links: Array) -> tuple[Array, Array]:
    """For each run of links that is fixed at two ends: the numbers of those two joints, and its length."""
    is_link = np.isin(pairs, links)
    runs = islands(pairs.max() + 1, pairs[is_link.all(1)])
    run_of_joint = runs[np.where(is_link[:, 0], pairs[:, 0], pairs[:, 1])]
    ends, lengths = [], []
    for run in np.unique(run_of_joint):
        fixed = np.flatnonzero((run_of_joint == run) & ~is_link.all(1))
        own = [spots[(pairs == link).any(1)] for link in np.intersect1d(links, np.flatnonzero(runs == run))]
        if len(fixed) == 2 and all(len(joints) == 2 for joints in own):
            ends += fixed.tolist()
            lengths.append(sum(np.linalg.norm(start - end) for start, end in own))
    return np.array(ends, int), np.array(lengths)


def _pinned(mesh: Mesh, idle: Mapping[str, Array], vertices: Array, spots: Array) -> Mesh:
    """Points that are at these spots in Idle, and move as these vertices do."""
    pinned = Mesh(spots, joints=mesh.joints[vertices], weights=mesh.weights[vertices], bones=mesh.bones)
    back = invert(pinned.blended(idle))
    at_rest = np.einsum("vjk,vk->vj", back[:, :3, :3], spots) + back[:, :3, 3]
    return Mesh(at_rest, joints=pinned.joints, weights=pinned.weights, bones=mesh.bones)
