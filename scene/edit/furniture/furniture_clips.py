"""Generated clips for furniture: the frame's Shake, and a seat's Enter and Exit."""

from bpy.types import Object

from ....model.errors import TiedUpError
from ....model.rig import Clip
from ....templates.motion.keys import player
from ....templates.motion.transitions import transitions
from ....templates.starters.furniture import shake
from ...data.assets import SceneAsset
from ...data.cliplist import SceneClip, clip_named, listed_clips
from ...read.armature import read_rig
from ...read.clips.idle import classic_idle
from ...write.clip_entries import new_clip
from ...write.fingerprints import is_as_generated, mark_as_generated
from ...write.keys import remove_keys, write_clip
from ..clips import clip_list
from ..clips.generated import seating_of
from ..clips.poses import on_rig, require_player
from .frame_clips import GENERATED, shut_pose


def artists_own(rig: Object, *names: str) -> list[SceneClip]:
    """The clips of these names that have keys which were not generated."""
    found = filter(None, (clip_named(listed_clips(rig), name) for name in names))
    return [clip for clip in found if clip.curves and not is_as_generated(clip)]


def generate_shake(asset: SceneAsset) -> None:
    """Generate the frame's rattle. Its moving parts stay shut."""
    rig = asset.require_rig()
    if not (roots := [bone.name for bone in read_rig(rig).as_furniture.skeleton if not bone.parent]):
        raise TiedUpError(f"{rig.name} has no bone to shake.")
    replace_clip(asset, rig, shake(shut_pose(asset), roots))


def generate_transitions(asset: SceneAsset, seat: Object) -> None:
    require_player(seat)
    made = transitions(seating_of(asset, seat, classic_idle(asset, seat, read_rig(seat))))
    for clip in reversed(on_rig(seat, player(*made))):
        replace_clip(asset, seat, clip)


def replace_clip(asset: SceneAsset, rig: Object, clip: Clip) -> None:
    """Key a generated clip in place of the one with its name. The artist's own becomes a backup."""
    for own in artists_own(rig, clip.name):
        clip_list.set_aside(own)
    old = next((other for other in listed_clips(rig) if other.name == clip.name), None)
    made = clip_list.made_own(old) if old else new_clip(rig, clip.name)
    remove_keys(made, {bone for bone, _, _ in made.bone_curves()})
    made.action.use_frame_range = False
    write_clip(asset.scene, made, clip)
    mark_as_generated(made, GENERATED)
    clip_list.activate(asset.scene, made)
