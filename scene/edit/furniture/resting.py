"""Rest On: puts seats on the top of a mesh."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....model.errors import TiedUpError
from ....model.game.clip_names import IDLE
from ....model.names import listed
from ....model.transforms import PIXEL, Array, invert
from ....parts.figure import Figure
from ....parts.kinds.block import Block
from ....parts.support import Layer
from ....parts.tops import top_of
from ....templates.motion.keys import held, player
from ....templates.resting import Posture, facing, rested, room_on
from ...data.assets import SceneAsset, refreshed
from ...data.cliplist import clip_named, listed_clips
from ...data.part_settings import is_part, part_of
from ...read.armature import world_at_rest
from ...read.meshes.resting import resting_pieces
from ...read.parts.surroundings import Surroundings
from ..clips import clip_list, handles, poses, rebase
from ..linked import require_local
from ..parts import rebuilding
from . import furniture_clips, seats


def rest_on(
    asset: SceneAsset, meshes: Sequence[Object], chosen: Sequence[Object], posture: Posture
) -> tuple[list[Object], list[str]]:
    """Rest the `chosen` seats on some meshes or, with none, as many of the nearest as fit. Parts and clips follow.

    Returns the seats that were placed, and a sentence for each thing that could not follow."""
    if not asset.seats:
        raise TiedUpError("There is no seat to place. Press Add Seat.")
    names, around = listed(obj.name for obj in meshes), Surroundings(asset)
    own = _triangles(asset, meshes)
    others = _triangles(asset, [obj for obj in asset.meshes if obj not in meshes and _is_in_the_way(obj)])
    if not (top := top_of(own, others, posture.value.heights)):
        raise TiedUpError(f"{names} has nothing level to rest on. Choose a mesh with a flat top.")
    hips = {seat: around.player(seat).corners("torso")[:4].mean(0) for seat in chosen or asset.seats}
    middle = top.matrix[:3, 3]
    nearest = sorted(hips, key=lambda seat: float(np.linalg.norm(hips[seat] - middle)))
    frame = np.concatenate([own, others])
    top = facing(top, frame, posture, around.player(nearest[0]).placement[:3, 1])
    if len(chosen) > room_on(top):
        raise TiedUpError(f"{names} has room for {room_on(top)} of the {len(chosen)} selected seats.")
    across = top.matrix[:3, 0]
    placed = sorted(nearest[: room_on(top)], key=lambda seat: round(float(hips[seat] @ across), 2))
    if not (figures := rested(top, frame, posture, len(placed))):
        raise TiedUpError(f"The rest of the furniture leaves a player no room to {posture.name.lower()} on {names}.")
    for seat in placed:
        require_local(seat)
        poses.require_player(seat)
        if seat.constraints or any(clip.object_curves() for clip in listed_clips(seat)):
            raise TiedUpError(f"Keys or constraints on the object {seat.name} decide where it is. Remove them first.")
    for seat, figure in zip(placed, figures, strict=True):
        _put(asset, seat, figure)
    problems = rebuilding.update_all(asset := refreshed(asset)).problems
    for seat in placed:
        try:
            rebase.follow_idle(asset, seat)
        except TiedUpError as error:
            problems.append(f"The generated clips of {seat.name} did not follow Idle. {error}")
    seats.play_situation(asset, "Occupied")
    return placed, problems


def _is_in_the_way(obj: Object) -> bool:
    """Holds, links and boards with holes will make way for the player."""
    part = part_of(obj) if is_part(obj) else None
    return not part or not (part.layer is Layer.FITTING or (isinstance(part, Block) and part.has_holes))


def _triangles(asset: SceneAsset, objects: Sequence[Object]) -> Array:
    """(n, 3, 3) in pixels, with every moving part shut."""
    found = [np.zeros((0, 3, 3))]
    with resting_pieces(asset, objects) as pieces:
        for piece in pieces:
            points = (piece.positions @ piece.matrix[:3, :3].T + piece.matrix[:3, 3]) / PIXEL
            corners = points[piece.corner_vertices[piece.loops]]
            found.append(corners[:, ::-1] if np.linalg.det(piece.matrix) < 0 else corners)
    triangles = np.concatenate(found).round(4)
    return triangles[np.isfinite(triangles).all((1, 2))]


def _put(asset: SceneAsset, seat: Object, figure: Figure) -> None:
    """As with Add Seat, the seat's Location is at the figure's lowest point, and the drop from there is a delta."""
    (idle,) = poses.on_rig(seat, player(held(figure.pose)))
    old = clip_named(listed_clips(seat), IDLE)
    furniture_clips.replace_clip(asset, seat, held(idle.at(0) | (handles.released(old, idle.tracks) if old else {})))
    place = seat.matrix_basis @ Matrix(
        (invert(world_at_rest(seat)) @ world_at_rest(asset.require_rig()) @ figure.placement).round(6).tolist()
    )
    seat.delta_location = (0, 0, round(figure.placement[2, 3] - figure.lowest * PIXEL, 6))
    seat.matrix_basis = place
    clip_list.play_active(asset.scene, seat)
