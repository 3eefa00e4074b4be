"""A mesh in one frame of a clip."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..model.mesh import Mesh
from ..model.rig import Clip
from ..model.skeleton import Skeleton
from ..model.transforms import IDENTITY, Array


def frame_of(clip: Clip | None, frame: int = 0) -> dict[str, Array]:
    """Each driven bone's change (4, 4) from rest."""
    return {bone: track[frame] for bone, track in clip.tracks.items()} if clip else {}


def posed(mesh: Mesh, skeleton: Skeleton, changes: Mapping[str, Array]) -> Mesh:
    """The mesh with its vertices moved. Pictures are lit by faces, so the cost of turning normals is saved."""
    if not changes or not mesh.bones:
        return mesh
    skinning = skeleton.skinning(changes)
    moves = np.array([skinning.get(bone, IDENTITY) - IDENTITY for bone in mesh.bones])[:, :3]
    sums = mesh.weights @ np.ones(mesh.weights.shape[1])
    points = np.column_stack([mesh.positions, np.ones(len(sums))])
    shift = np.zeros_like(mesh.positions, float)
    for joints, weights in zip(mesh.joints.T, mesh.weights.T, strict=True):
        if weights.any():
            shift += np.einsum("vij,vj->vi", moves.take(joints, 0), points) * weights[:, None]
    return replace(mesh, positions=mesh.positions + shift / np.where(sums > 0, sums, 1)[:, None])
