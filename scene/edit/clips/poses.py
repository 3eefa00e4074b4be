"""Making clips: from the rig's pose, from the library, from the artist's own poses, or from another item."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ....model import transforms
from ....model.errors import TiedUpError
from ....model.game.clip_names import IDLE, LOCK_CLOSE, LOCK_OPEN, LOOPS, OCCUPIED, SHAKE, ClipName
from ....model.game.regions import limbs_of
from ....model.game.standards import CLASSIC, is_player
from ....model.rig import Clip, Rig
from ....model.transforms import IDENTITY, Array
from ....rigging.moving_parts import FRAMES
from ....rigging.retarget import retarget_rig
from ....templates.motion.keys import held, player
from ....templates.motion.limbs import lowest, mirrored
from ....templates.motion.poses import POSES
from ...data import own_poses
from ...data.access import armature_of, pose_bones
from ...data.assets import SceneAsset, assets_of
from ...data.cliplist import SceneClip, clip_named, clips_of, listed_clips
from ...data.saved import object_settings
from ...read.armature import matrices, read_rig
from ...read.clips.sampling import read_clips
from ...read.derived.sources import shown_pose
from ...write.clip_entries import add_keyed_clip, list_clip, new_clip
from ...write.fingerprints import is_as_generated
from ...write.keys import key_pose, remove_keys, write_tracks
from ..linked import local_copy
from . import clip_list, handles
from .keys import first_pose, keyed_tracks

_MOVING = frozenset({*LOOPS, "Enter", "Exit", LOCK_CLOSE, LOCK_OPEN})
"""The clips that are meant to move, even while they have only one key."""


def require_player(rig: Object, already_read: Rig | None = None) -> Rig:
    own = (already_read or read_rig(rig)).as_player
    if not is_player(pose_bones(rig).keys()) or len(own.skeleton) < len(own.standard.skeleton):
        raise TiedUpError(f"{rig.name} does not have the player's bones. Choose a seat, or press Validate.")
    return own


def on_rig(rig: Object, source: Rig) -> tuple[Clip, ...]:
    """Retarget another player rig's clips to this rig."""
    own = require_player(rig)
    return retarget_rig(source, own.standard, own.skeleton).clips


def _own_bones(asset: SceneAsset, rig: Object) -> list[str]:
    """The bones that a plain clip of this rig may drive."""
    own = read_rig(rig)
    if asset.traits.has_seats and rig == asset.rig:
        return list(own.as_furniture.skeleton.names)
    limbs = limbs_of(asset.settings.item.regions) if asset.traits.is_worn else own.standard.limb_of.values()
    return [bone for bone in own.standard.bones(limbs) if bone in own.skeleton]


def _idle_pose(rig: Object) -> dict[str, Array]:
    idle = clip_list.idle_of(rig)
    return first_pose(idle) if idle else {}


def add_clip(asset: SceneAsset, rig: Object, name: str) -> SceneClip:
    """A new clip in the Idle pose. Only one that comes back to that pose has a key at its end.

    A frame's Idle stands open, so its other clips are in the Occupied pose, or run between the two."""
    context, second = ClipName.parse(name).context, round(asset.scene.render.fps / asset.scene.render.fps_base)
    idle = _idle_pose(rig) or dict.fromkeys(_own_bones(asset, rig), IDENTITY)
    occupied = clip_named(listed_clips(rig), OCCUPIED)
    shut = dict.fromkeys(idle, IDENTITY) | first_pose(occupied) if occupied else idle
    opened = dict.fromkeys(shut, IDENTITY) | idle
    start = shut if context in (OCCUPIED, SHAKE, LOCK_OPEN) else opened
    clip = new_clip(rig, clip_list.free_name(rig, name))
    key_pose(clip, 0, start)
    if context in (*LOOPS, "Enter"):
        key_pose(clip, int(np.clip(second, 20, 40)) if "Struggle" in context else second, start)
    elif occupied and context in (LOCK_CLOSE, LOCK_OPEN):
        key_pose(clip, FRAMES, shut if context == LOCK_CLOSE else opened)
    elif context == "Exit":  # the game gives it one second, wherever its last key is
        clip.action.use_frame_range, clip.action.frame_start, clip.action.frame_end = True, 0, second
    clip_list.activate(asset.scene, clip)
    return clip


def _target(rig: Object, name: str) -> SceneClip:
    """The clip with this name, made if need be; with no name, the active one or else Idle."""
    clip = clip_named(listed_clips(rig), name) if name else clip_list.active_clip(rig) or clip_list.idle_of(rig)
    return clip_list.made_own(clip) if clip else new_clip(rig, name or IDLE)


def _key(asset: SceneAsset, clip: SceneClip, changes: Mapping[str, Array]) -> int:
    """Key a pose, and return its frame: the only frame of a one-frame clip, and otherwise the current one."""
    first, last = clip.frame_range()
    is_still = first == last and ClipName.parse(clip.name).context not in _MOVING
    frame = first if is_still else asset.scene.frame_current
    key_pose(clip, frame, changes)
    clip_list.activate(asset.scene, clip)
    return frame


def save_pose(asset: SceneAsset, rig: Object, name: str = "") -> tuple[SceneClip, int]:
    """Key the bones that are posed or keyed already, and no other. Returns the clip and the frame."""
    pose = dict(zip(pose_bones(rig).keys(), matrices(pose_bones(rig), "matrix_basis"), strict=True))
    clip = _target(rig, name)
    keyed = {bone for bone, _, _ in clip.bone_curves()}
    posed = {bone: change for bone, change in pose.items() if bone in keyed or not transforms.near(change, IDENTITY)}
    return clip, _key(asset, clip, posed)


def floor_of(seat: Object) -> float:
    """The height in pixels, within a seat's armature, at which the figure rests in Idle."""
    own = read_rig(seat).as_player
    pose = {bone: change for bone, change in _idle_pose(seat).items() if bone in own.skeleton}
    return round(lowest(retarget_rig(replace(own, clips=(held(pose),)), CLASSIC).clips[0].at(0)), 3)


def ready_made(name: str) -> Rig:
    """A pose of the library, as a rig with one clip."""
    return player(held(POSES[name].changes))


def artists_own(name: str) -> Rig:
    """Like `ready_made`, for a pose that the artist has kept."""
    pose = own_poses.load(name)
    return replace(player(held(pose.changes)), skeleton=pose.standard.skeleton)


def keyed_limbs(clip: SceneClip, pose: Rig) -> list[str]:
    """The limbs whose keys a pose would replace."""
    keyed = read_rig(clip.rig).standard.limbs(bone for bone, _, _ in clip.bone_curves())
    return [limb for limb in pose.standard.limbs(pose.clips[0].tracks) if limb in keyed]


def _raised(asset: SceneAsset, rig: Object, pose: Rig, direction: int) -> Rig:
    """A pose that keys the body, raised to a seat's floor (1) or lowered from it (-1). The seat may be lowered."""
    root, changes = pose.skeleton[pose.standard.root], pose.clips[0].at(0)
    if not (asset.traits.has_seats and root.name in changes):
        return pose
    lift = transforms.compose((0, 0, direction * max(floor_of(rig) * transforms.PIXEL, -rig.delta_location.z)))
    changes[root.name] = transforms.invert(root.rest) @ lift @ root.rest @ changes[root.name]
    return replace(pose, clips=(held(changes),))


def generated_from_idle(asset: SceneAsset, rig: Object) -> SceneClip | None:
    """The active clip, if it is still as it was generated. A pose that was keyed in it would be a jump in its loop."""
    clip = clip_list.active_clip(rig)
    if clip is None or asset.traits.has_one_clip or ClipName.parse(clip.name).context == IDLE:
        return None
    return clip if is_as_generated(clip) else None


def apply_pose(asset: SceneAsset, rig: Object, pose: Rig, name: str = "") -> tuple[SceneClip, int]:
    """Key a pose in the clip of this name, or else in the active one. Returns the clip and the frame."""
    require_player(rig)
    changes = on_rig(rig, _raised(asset, rig, pose, 1))[0].at(0)
    clip = _target(rig, name)
    return clip, _key(asset, clip, changes | handles.released(clip, changes))


def keep_pose(asset: SceneAsset, rig: Object, name: str) -> list[str]:
    """Keep the limbs that are posed or keyed, as they are shown, for any file. Returns those limbs."""
    standard = require_player(rig).standard
    if armature_of(rig).pose_position == "REST":
        raise TiedUpError(f"{rig.name} is shown in its rest position. Click a clip, or choose Pose Position.")
    shown, clip = shown_pose(rig), clip_list.active_clip(rig)
    keyed = [bone for bone, _, _ in clip.bone_curves() if bone in standard.limb_of] if clip else []
    posed = replace(read_rig(rig), clips=(held({**dict.fromkeys(keyed, IDENTITY), **shown}),))
    pose = _raised(asset, rig, retarget_rig(posed, standard), -1)
    changes = pose.clips[0].at(0)
    if not (limbs := standard.limbs(changes)):
        raise TiedUpError("The figure is at rest. Pose it first.")
    # A straight forearm is part of the pose too, and must straighten a bent one.
    straight = dict.fromkeys(standard.bones(limb for limb in limbs if limb != "body"), IDENTITY)
    own_poses.save(name, own_poses.OwnPose(standard, straight | changes))
    return limbs


def mirror(clip: SceneClip) -> SceneClip:
    clip = clip_list.made_own(clip)
    frames, tracks = keyed_tracks(clip)
    remove_keys(clip, tracks)
    write_tracks(clip, frames, mirrored(tracks, read_rig(clip.rig).skeleton))
    return clip


def clip_sources(asset: SceneAsset, rig: Object | None) -> dict[str, tuple[SceneAsset, Object]]:
    """Where a rig can copy clips from. An item is named by its id, a seat by its own, or else as `chair/main`."""
    alike = [other for other in assets_of(asset.scene) if other.kind is asset.kind and other.rig]
    if not asset.traits.has_seats:
        return {other.id: (other, other.require_rig()) for other in alike if other.rig != rig}
    return {
        f"{other.id}/" * (other.rig != asset.rig) + object_settings(seat).seat_id: (other, seat)
        for other in alike
        for seat in other.seats
        if seat != rig
    }


def copy_clips(asset: SceneAsset, rig: Object, source: SceneAsset, other: Object) -> int:
    """Copies of the clips of another item's rig, or of another seat. Those that they replace are set aside."""
    originals = clips_of(source, other)
    theirs, ours = read_rig(other), read_rig(rig)
    # Keys carry over as they are only between like rigs; otherwise what they show does.
    alike = theirs.skeleton.names == ours.skeleton.names and all(
        transforms.near(bone.rest, ours.skeleton[bone.name].rest) for bone in theirs.skeleton
    )
    sampled = (
        ()
        if alike
        else on_rig(rig, replace(theirs, clips=read_clips(source.scene, other, theirs.skeleton, originals)[0]))
    )
    for old in listed_clips(rig):
        if old.name in [obj.name for obj in originals]:
            clip_list.set_aside(old)
    for clip in sampled:
        add_keyed_clip(asset.scene, rig, clip)
    if alike:
        for original in originals:
            list_clip(replace(original, rig=rig, action=local_copy(original.action)))
            for bone, _, _ in original.bone_curves():
                if bone in pose_bones(rig):
                    pose_bones(rig)[bone].rotation_mode = pose_bones(other)[bone].rotation_mode
    clip_list.play_active(asset.scene, rig)
    return len(originals)
