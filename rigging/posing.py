"""A mesh in one frame of a clip."""

from collections.abc import Mapping

from ..model.mesh import Mesh
from ..model.rig import Clip
from ..model.skeleton import Skeleton
from ..model.transforms import Array


def frame_of(clip: Clip | None, frame: int = 0) -> dict[str, Array]:
    """Each driven bone's change (4, 4) from rest."""
    return {bone: track[frame] for bone, track in clip.tracks.items()} if clip else {}


def posed(mesh: Mesh, skeleton: Skeleton, changes: Mapping[str, Array]) -> Mesh:
    """The mesh with its vertices moved and its normals turned."""
    return mesh.skinned(skeleton.skinning(changes)) if changes and mesh.bones else mesh
