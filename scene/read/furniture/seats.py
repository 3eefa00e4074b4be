"""Where a seat stands in the space of the furniture's armature."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from ....model import transforms
from ....model.game.clip_names import IDLE, ClipName
from ....model.rig import Rig
from ....model.skeleton import Skeleton
from ....model.transforms import IDENTITY, Array
from ....rigging.spaces import carried, upright
from ...data import attachment
from ...data.cliplist import SceneClip
from ..armature import place_at_rest
from ..temp_scene import TempScene


def placement_of(
    scene: Scene, seat: Object, furniture_rig: Object, clips: Mapping[Object, Sequence[SceneClip]]
) -> Array:
    """A seat's matrix. If its object is keyed, that is taken from Idle or the end of Enter, whatever is playing."""
    keyed = {rig: clip for rig in (furniture_rig, seat) if (clip := _placing_clip(clips[rig]))}
    line = {*attachment.lineage(seat), *attachment.lineage(furniture_rig)}
    if not keyed and not any(
        ancestor.constraints or (ancestor.animation_data and ancestor not in clips) for ancestor in line
    ):
        return place_at_rest(seat, furniture_rig)
    with TempScene(scene, at_rest=True) as temp:
        moment = scene.frame_start
        for rig, clip in keyed.items():
            temp.play_alone(rig, clip.action, clip.slot)
            first, last = clip.frame_range()
            moment = last if ClipName.parse(clip.name).base == "Enter" else first
        copies = temp.copy_of(furniture_rig), temp.copy_of(seat)
        graph = temp.evaluate(moment)
        origin, place = (np.array(obj.evaluated_get(graph).matrix_world) for obj in copies)
    return (transforms.invert(origin) @ place).round(6) + 0.0


def _placing_clip(clips: Sequence[SceneClip]) -> SceneClip | None:
    return min((clip for clip in clips if clip.object_curves()), key=lambda clip: clip.name != IDLE, default=None)


def settled(seat: Rig, space: Array) -> Rig:
    """The seat as an upright player of the right size, placed in the furniture's export `space`."""
    placement = seat.placement if space is IDENTITY else (space @ seat.placement).round(6) + 0.0
    own = upright(seat, placement)
    if own is not IDENTITY:
        seat, placement = carried(seat, own), (placement @ transforms.invert(own)).round(6) + 0.0
    return _with_offset_recovered(replace(seat, placement=placement))


def _with_offset_recovered(seat: Rig) -> Rig:
    """Apply All Transforms moves a seat's place into its bones, where the game does not look. This moves it back."""
    standard = seat.standard.skeleton
    if not all(name in seat.skeleton for name in standard.names):
        return seat
    heads, expected = (
        np.array([version[name].head for name in standard.names]) for version in (seat.skeleton, standard)
    )
    if not np.isfinite(heads).all() or transforms.near(heads, expected):
        return seat
    offset, _ = transforms.fit(expected, heads)
    if not transforms.near(transforms.apply(offset, expected), heads, 1e-3):
        return seat
    back = transforms.invert(offset)
    skeleton = Skeleton(tuple(replace(bone, rest=back @ bone.rest) for bone in seat.skeleton))
    return replace(seat, skeleton=skeleton, placement=seat.placement @ offset)
