"""Making clips: from the rig's pose, from the library, from another item, or generated."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...model import transforms
from ...model.errors import TiedUpError
from ...model.game.clip_names import IDLE, LOOPS, ClipName
from ...model.game.regions import limbs_of
from ...model.game.standards import CLASSIC, is_player
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, Array
from ...rigging.retarget import retarget_rig
from ...templates import cycles
from ...templates.keys import held, player
from ...templates.poses import POSES, mirrored
from ..data.access import pose_bones
from ..data.assets import SceneAsset
from ..data.cliplist import SceneClip, clips_of, listed_clips
from ..read.armature import matrices, read_rig
from ..read.clips import read_clips
from ..write.clips import add_keyed_clip, list_clip, new_clip
from ..write.keys import key_pose, remove_keys, write_clip, write_tracks
from . import clips
from .keys import keyed_tracks


def _player(rig: Object) -> Rig:
    own = read_rig(rig).as_player
    if not is_player(pose_bones(rig).keys()) or len(own.skeleton) < len(own.standard.skeleton):
        raise TiedUpError(f"{rig.name} does not have the player's bones. Choose a seat, or press Validate.")
    return own


def _on_rig(rig: Object, source: Rig) -> tuple[Clip, ...]:
    own = _player(rig)
    return retarget_rig(source, own.standard, own.skeleton).clips


def _own_bones(asset: SceneAsset, rig: Object) -> list[str]:
    """The bones that a plain clip of this rig may drive."""
    own = read_rig(rig)
    if asset.traits.has_seats and rig == asset.rig:
        return list(own.as_furniture.skeleton.names)
    limbs = limbs_of(asset.settings.item.regions) if asset.traits.is_worn else own.standard.limb_of.values()
    return [bone for bone in own.standard.bones(limbs) if bone in own.skeleton]


def _idle_pose(rig: Object) -> dict[str, Array]:
    idle = clips.idle_of(rig)
    return {bone: track[0] for bone, track in keyed_tracks(idle)[1].items()} if idle else {}


def add_clip(asset: SceneAsset, rig: Object, name: str) -> SceneClip:
    """A new clip that holds the Idle pose for as long as such a clip should last."""
    pose = _idle_pose(rig) or dict.fromkeys(_own_bones(asset, rig), IDENTITY)
    clip = new_clip(rig, clips.free_name(rig, name))
    context, second = ClipName.parse(name).context, round(asset.scene.render.fps / asset.scene.render.fps_base)
    last = second if context in (*LOOPS, "Enter", "Exit", "LockClose", "LockOpen") else 0
    for frame in sorted({0, int(np.clip(last, 20, 40)) if "Struggle" in context else last}):
        key_pose(clip, frame, pose)
    clips.activate(asset.scene, clip)
    return clip


def _target(rig: Object, name: str) -> SceneClip:
    """The clip with this name, made if need be; with no name, the active one or else Idle."""
    clip = clips.clip_named(listed_clips(rig), name) if name else clips.active_clip(rig) or clips.idle_of(rig)
    return clips.made_own(clip) if clip else new_clip(rig, name or IDLE)


def _key(asset: SceneAsset, clip: SceneClip, changes: Mapping[str, Array]) -> int:
    """Key a pose, and return its frame: the only frame of a one-frame clip, and otherwise the current one."""
    first, last = clip.frame_range()
    is_still = first == last and ClipName.parse(clip.name).context not in LOOPS
    frame = first if is_still else asset.scene.frame_current
    key_pose(clip, frame, changes)
    clips.activate(asset.scene, clip)
    return frame


def save_pose(asset: SceneAsset, rig: Object, name: str = "") -> tuple[SceneClip, int]:
    """Key the bones that are posed or keyed already, and no other. Returns the clip and the frame."""
    pose = dict(zip(pose_bones(rig).keys(), matrices(pose_bones(rig), "matrix_basis"), strict=True))
    clip = _target(rig, name)
    keyed = {bone for bone, _, _ in clip.bone_curves()}
    posed = {bone: change for bone, change in pose.items() if bone in keyed or not transforms.near(change, IDENTITY)}
    return clip, _key(asset, clip, posed)


def library_pose(rig: Object, name: str) -> dict[str, Array]:
    (clip,) = _on_rig(rig, player(held(POSES[name].changes)))
    return clip.at(0)


def keyed_limbs(clip: SceneClip, pose: str) -> list[str]:
    """The limbs whose keys a pose of the library would replace."""
    keyed = read_rig(clip.rig).standard.limbs(bone for bone, _, _ in clip.bone_curves())
    return [limb for limb in CLASSIC.limbs(POSES[pose].changes) if limb in keyed]


def apply_pose(asset: SceneAsset, rig: Object, name: str) -> tuple[SceneClip, int]:
    changes = library_pose(rig, name)
    clip = _target(rig, "")
    return clip, _key(asset, clip, changes)


def mirror(clip: SceneClip) -> SceneClip:
    clip = clips.made_own(clip)
    frames, tracks = keyed_tracks(clip)
    remove_keys(clip, tracks)
    write_tracks(clip, frames, mirrored(tracks, read_rig(clip.rig).skeleton))
    return clip


def copy_clips(asset: SceneAsset, rig: Object, source: SceneAsset) -> int:
    """Copies of another item's clips. Those that they replace are set aside."""
    other = source.require_rig()
    originals = clips_of(source, other)
    theirs, ours = read_rig(other), read_rig(rig)
    # Keys carry over as they are only between like rigs; otherwise what they show does.
    alike = theirs.skeleton.names == ours.skeleton.names and all(
        transforms.near(bone.rest, ours.skeleton[bone.name].rest) for bone in theirs.skeleton
    )
    sampled = (
        ()
        if alike
        else _on_rig(rig, replace(theirs, clips=read_clips(source.scene, other, theirs.skeleton, originals)[0]))
    )
    for old in listed_clips(rig):
        if old.name in [obj.name for obj in originals]:
            clips.set_aside(old)
    for clip in sampled:
        add_keyed_clip(asset.scene, rig, clip)
    if alike:
        for original in originals:
            list_clip(replace(original, rig=rig, action=original.action.copy()))
            for bone, _, _ in original.bone_curves():
                if bone in pose_bones(rig):
                    pose_bones(rig)[bone].rotation_mode = pose_bones(other)[bone].rotation_mode
    clips.play_active(asset.scene, rig)
    return len(originals)


def _shown_idle(asset: SceneAsset, rig: Object) -> Clip:
    """The Idle on the standard bones, with the effect of any constraints."""
    own, idle = read_rig(rig), clips.idle_of(rig)
    read = read_clips(asset.scene, rig, own.skeleton, [idle])[0] if idle else (Clip(IDLE),)
    return replace(own, clips=read).as_player.clips[0]


def _add_generated(asset: SceneAsset, rig: Object, clip: Clip) -> SceneClip:
    """A context has one clip, so the new one takes its place; elsewhere it is one more variant."""
    if asset.traits.has_one_clip:
        for old in listed_clips(rig):
            clips.set_aside(old)
    made = new_clip(rig, clips.free_name(rig, clip.name))
    write_clip(asset.scene, made, clip)
    clips.activate(asset.scene, made)
    return made


def generate_struggle(asset: SceneAsset, rig: Object, strength: float, frames: int, seed: int) -> SceneClip:
    """Add a Struggle loop. With seed 0, each variant gets a different seed."""
    own, bones = _player(rig), _own_bones(asset, rig)
    if not bones:
        raise TiedUpError("The item's regions hold no limb, so it has nothing to struggle with.")
    clip = cycles.struggle(own, _shown_idle(asset, rig), bones, strength, frames, seed or len(listed_clips(rig)) + 1)
    fps = asset.scene.render.fps / asset.scene.render.fps_base
    return _add_generated(asset, rig, replace(clip, times=np.arange(len(clip.times)) / fps))


def generate_gait(asset: SceneAsset, rig: Object, style: str) -> SceneClip:
    """The limbs that the gait leaves alone keep their Idle pose."""
    (gait,) = _on_rig(rig, player(cycles.gait(style)))
    if asset.traits.is_worn:
        pose = _shown_idle(asset, rig).at(0)
        kept = {bone: np.broadcast_to(change, (len(gait.times), 4, 4)) for bone, change in pose.items()}
        gait = replace(gait, name=f"Full{gait.name}", tracks={**kept, **gait.tracks})
    return _add_generated(asset, rig, gait)
