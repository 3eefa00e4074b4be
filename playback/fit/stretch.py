"""How far the edges of a worn item stretch and shrink, against their lengths in Idle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model.game.standards import LIMBS
from ...model.transforms import IDENTITY, PIXEL, Array
from .body_zones import Worn
from .situations import Wearing

SHORTEST, LONGEST = 0.7, 1.3

_UNSEEN = 0.25 * PIXEL
"""Nobody sees a change of length this small, summed over all the edges that are past a limit."""
_NO_LENGTH = 0.005 * PIXEL
_JOINTED = np.array([limb.endswith(("Arm", "Leg")) for limb in LIMBS] + [False])
_PROBES, _POSES = 256, 12
_LENGTHS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Stretch:
    wearing: Wearing
    sample: int
    """The index in `wearing.times` at which the stretch is worst."""
    lengths: tuple[float, float]
    """The worst edge's length in pixels: in Idle, and at that sample."""
    vertices: Array
    """(vertices,) True for the ends of each edge that is too long or too short, there or in a pose nearly as bad."""

    @property
    def factor(self) -> float:
        return self.lengths[1] / self.lengths[0]


def elastic_edges(worn: Worn) -> Array:
    """(edges, 2): the edges that can stretch. Their ends follow different bones, and not within one arm or leg."""
    mesh, limbs = worn.mesh, worn.limbs
    groups = np.where(_JOINTED[limbs], limbs, -1)
    if (others := groups < 0).any():
        shares = worn.shares[others]
        strongest = np.take_along_axis(mesh.joints[others], shares.argmax(1)[:, None], 1)[:, 0]
        groups[others] = np.where(shares.max(1) > 0.999, len(LIMBS) + strongest, -1)
    first, second, third = groups.take(mesh.triangles).T
    triangles = mesh.triangles[(first != second) | (first != third) | (first < 0)].astype(np.int64)
    ends = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), 1)
    edges = np.column_stack(np.divmod(np.unique(ends[:, 0] * len(groups) + ends[:, 1]), max(len(groups), 1)))
    return edges[(groups[edges[:, 0]] != groups[edges[:, 1]]) | (groups[edges[:, 0]] < 0)]


def worst_stretch(worn: Worn, edges: Array, wearings: Sequence[Wearing]) -> Stretch | None:
    """Find the worst stretch. On a large mesh, a few edges pick the worst poses, and all are measured in those."""
    bones = worn.mesh.bones
    counts = [len(wearing.times) for wearing in wearings]
    idle = np.array([worn.in_idle[0].get(bone, IDENTITY) for bone in bones])[None]
    poses = np.tile(IDENTITY, (sum(counts), len(bones), 1, 1))
    for number, bone in enumerate(bones):
        if bone in wearings[0].skinning:
            poses[:, number] = np.concatenate([wearing.skinning[bone] for wearing in wearings])
    tried = np.arange(len(poses))
    if len(edges) > 2 * _PROBES:
        strains = _strains(_lengths(worn, _probes(worn, edges), np.concatenate([idle, poses])))
        tried = np.sort(np.argsort(-strains.max(0), kind="stable")[:_POSES])

    vertices, worst, found = np.zeros(len(worn.positions), bool), 0.0, None
    changes = np.zeros(len(tried))
    step = max(_LENGTHS_AT_ONCE // (len(tried) + 4 * len(bones)), 1)
    for start in range(0, len(edges), step):
        some = edges[start : start + step]
        lengths = _lengths(worn, some, np.concatenate([idle, poses[tried]]))
        strains = _strains(lengths).round(3)
        vertices[some[(strains > 1).any(1)]] = True
        changes += (np.abs(lengths[:, 1:] - lengths[:, :1]) * (strains > 1)).sum(0)
        pose, edge = np.unravel_index(strains.T.argmax(), strains.T.shape)
        if strains[edge, pose] > max(worst, 1):
            worst, found = strains[edge, pose], (tried[pose], lengths[edge, [0, pose + 1]] / PIXEL)
    if found is None or changes.max() <= _UNSEEN:
        return None
    index, (before, after) = found
    number = int(np.searchsorted(np.cumsum(counts), index, "right"))
    return Stretch(wearings[number], int(index) - sum(counts[:number]), (float(before), float(after)), vertices)


def _probes(worn: Worn, edges: Array) -> Array:
    """The edges along which the weights change fastest, and an even choice of the rest."""
    first, second = (_dense_shares(worn, ends) for ends in edges.T)
    lengths = np.linalg.norm(worn.positions[edges[:, 0]] - worn.positions[edges[:, 1]], axis=1)
    steepness = np.abs(first - second) / (lengths[:, None] + _NO_LENGTH)
    for_each_bone = max(_PROBES // steepness.shape[1], 1)
    steepest = np.argpartition(-steepness.T, for_each_bone)[:, :for_each_bone].ravel()
    return np.concatenate([edges[steepest], edges[:: len(edges) // _PROBES]])


def _dense_shares(worn: Worn, vertices: Array) -> Array:
    """(vertices, bones)."""
    dense = np.zeros((len(vertices), len(worn.mesh.bones)), np.float32)
    for joints, shares in zip(worn.mesh.joints[vertices].T, worn.shares[vertices].T, strict=True):
        dense[np.arange(len(vertices)), joints] += shares
    return dense


def _lengths(worn: Worn, edges: Array, poses: Array) -> Array:
    """(edges, poses): each edge's length, from the bones' matrices (poses, bones, 4, 4)."""
    first, second = (
        _dense_shares(worn, ends)[..., None] * np.column_stack([worn.positions[ends], np.ones(len(ends))])[:, None]
        for ends in edges.T
    )
    vectors = (first - second).reshape(len(edges), -1) @ poses[:, :, :3].transpose(1, 3, 2, 0).reshape(
        -1, 3 * len(poses)
    )
    x, y, z = vectors.reshape(len(edges), 3, -1).swapaxes(0, 1)
    return np.sqrt(x * x + y * y + z * z)


def _strains(lengths: Array) -> Array:
    """(edges, poses): over 1 where an edge is too long or too short. The first column of `lengths` is Idle's."""
    before, after = np.maximum(lengths[:, :1], 1e-9), lengths[:, 1:]
    strains = np.maximum(after / before / LONGEST, 2 - after / before / SHORTEST)
    return np.where(before > _NO_LENGTH, strains, 0)
