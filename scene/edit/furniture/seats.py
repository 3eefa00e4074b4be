"""The seats of a piece of furniture."""

from dataclasses import replace

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....model import transforms
from ....model.errors import TiedUpError
from ....model.game.clip_names import FURNITURE_SITUATIONS, IDLE
from ....model.game.fields import MOST_SEATS, is_seat_id
from ....model.game.standards import CLASSIC, SEAT_PREFIX, standard_of
from ....model.names import opposite, unused
from ....rigging.retarget import retarget_seat
from ....templates.starters import new_seat
from ...data import attachment
from ...data.access import pose_bones, view_layer
from ...data.assets import SceneAsset
from ...data.cliplist import clip_named, clips_of, listed_clips
from ...data.links import is_linked
from ...data.part_settings import hosts_of
from ...data.saved import object_settings
from ...read.armature import place_at_rest, world_at_rest
from ...write.asset import write_seat_rig
from ...write.names import LONGEST_RIG
from .. import copies
from ..clips import clip_list, poses

_STEP = 1.0
"""Blocks between a new seat and the last one."""
_LONGEST_ID = LONGEST_RIG - len(SEAT_PREFIX)


def _free_id(asset: SceneAsset, seat_id: str, fallback: str) -> str:
    taken = [object_settings(seat).seat_id for seat in asset.seats]
    if len(taken) >= MOST_SEATS:
        raise TiedUpError(f"A piece of furniture has {MOST_SEATS} seats at most.")
    if seat_id and not is_seat_id(seat_id):
        raise TiedUpError(f"{seat_id!r} cannot be a seat's id: use letters, digits and underscores.")
    if len(seat_id) > _LONGEST_ID:
        raise TiedUpError(f"A seat's id has {_LONGEST_ID} characters at most, since its armature is named after it.")
    if seat_id in taken:
        raise TiedUpError(f"There is a seat called {seat_id} already.")
    return seat_id or unused(fallback[: _LONGEST_ID - len(f"_{MOST_SEATS}")], taken)


def add_seat(asset: SceneAsset, seat_id: str = "") -> Object:
    furniture_rig = asset.require_rig()
    standard = standard_of(pose_bones(asset.seats[0]).keys()) if asset.seats else CLASSIC
    seat = retarget_seat(new_seat(_free_id(asset, seat_id.strip(), "seat" if asset.seats else "main")), standard)
    drop = seat.placement[2, 3]
    if asset.seats:
        last = max(asset.seats, key=lambda other: place_at_rest(other, furniture_rig)[0, 3])
        floor = place_at_rest(last, furniture_rig) @ transforms.compose((0, 0, poses.floor_of(last) * transforms.PIXEL))
        seat = replace(seat, placement=transforms.compose((_STEP, 0, 0)) @ floor @ seat.placement)
    made = write_seat_rig(asset.scene, seat, furniture_rig, asset.require_collection())
    # With the drop to sitting height as a delta, the seat's Location is the point on which its feet rest.
    made.delta_location.z, made.location.z = drop, made.location.z - drop
    return made


def _with_dependants(asset: SceneAsset, seat: Object) -> list[Object]:
    return [
        obj for obj in asset.objects if seat in (obj, attachment.rig_of(obj)) and (obj == seat or obj not in asset.rigs)
    ]


def duplicate_seat(asset: SceneAsset, seat: Object, mirror: bool) -> Object:
    """A copy beside the seat or, mirrored, across the furniture's middle with left and right exchanged."""
    furniture_rig, own_id = asset.require_rig(), object_settings(seat).seat_id
    seat_id = _free_id(asset, "", opposite(own_id) if mirror else own_id)
    copy = copies.copy_objects(_with_dependants(asset, seat), asset.require_collection())[seat]
    object_settings(copy).seat_order = max(object_settings(other).seat_order for other in asset.seats) + 1
    rename_seat(copy, seat_id)
    flip, place = np.diag([-1.0, 1, 1, 1]), place_at_rest(seat, furniture_rig)
    place = flip @ place @ flip if mirror else transforms.compose((_STEP, 0, 0)) @ place
    copy.matrix_basis @= Matrix(
        (transforms.invert(world_at_rest(copy)) @ world_at_rest(furniture_rig) @ place).tolist()
    )
    if mirror:
        for clip in listed_clips(copy):
            poses.mirror(clip)
    clip_list.play_active(asset.scene, copy)
    return copy


def rename_seat(seat: Object, seat_id: str) -> None:
    clip_list.rename_rig(seat, listed_clips(seat), SEAT_PREFIX + seat_id.strip())


def remove_seat(asset: SceneAsset, seat: Object) -> None:
    if len(asset.seats) == 1:
        raise TiedUpError("A piece of furniture needs at least one seat.")
    holds = [obj for obj in asset.meshes if seat in hosts_of(obj) and not is_linked(obj)]
    copies.delete([*_with_dependants(asset, seat), *holds])


def play_situation(asset: SceneAsset, situation: str) -> None:
    """Show the frame and the seats together."""
    of_furniture, of_seat = FURNITURE_SITUATIONS[situation]
    spans = [(0, 0)]
    for rig in asset.rigs:
        own = clips_of(asset, rig)
        name = of_furniture if rig == asset.rig else of_seat or IDLE
        if clip := clip_named(own, name) or clip_named(own, IDLE):
            clip_list.activate(asset.scene, clip)
            spans.append(clip.frame_range())
    for obj in asset.objects:
        if attachment.is_reference(obj) and obj.name in view_layer().objects:
            obj.hide_set(of_seat is None)
    clip_list.loop_over(asset.scene, *max(spans, key=lambda span: span[1] - span[0]))
