"""Tracks and poses as ordinary keys, in each bone's own rotation mode."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
from bpy.types import FCurve, Scene
from mathutils import Quaternion

from ...model import transforms
from ...model.rig import Clip
from ...model.transforms import Array
from ..data import compat
from ..data.access import RotationMode, pose_bones
from ..data.attachment import drivers_of
from ..data.cliplist import AT_REST, SceneClip, bone_channel, rotation_property

_TOLERANCE = 5e-5
_LONG_STRETCH = 256
_LINEAR = 1
"""The number of that interpolation, for `foreach_set`."""


def write_clip(scene: Scene, target: SceneClip, clip: Clip) -> None:
    """Key a clip's tracks from frame 0, at the scene's rate, in place of those bones' keys."""
    last = round(clip.duration * scene.render.fps / scene.render.fps_base)
    at = np.linspace(0, clip.duration, last + 1)
    on_frames = len(at) == len(clip.times) and transforms.near(at, clip.times)
    tracks = {
        bone: track if on_frames else transforms.blend(clip.times, track, at) for bone, track in clip.tracks.items()
    }
    write_tracks(target, np.arange(last + 1), tracks)


def write_tracks(target: SceneClip, frames: Array, tracks: Mapping[str, Array]) -> None:
    """Replace these bones' keys. A frame that lies on a straight line between its neighbours gets no key."""
    remove_keys(target, tracks)
    for bone, track in tracks.items():
        for name, values in _channels(target, bone, track, ()):
            kept = _corners(values, is_quaternion=name == "rotation_quaternion")
            for index in range(values.shape[1]):
                set_keys(_new_curve(target, bone, name, index), frames[kept], values[kept, index])


def set_keys(curve: FCurve, frames: Array, values: Array) -> None:
    points = curve.keyframe_points
    points.clear()
    points.add(len(frames))
    points.foreach_set("co", np.column_stack([frames, values]).astype(np.float32).ravel())
    points.foreach_set("interpolation", [_LINEAR] * len(frames))
    curve.update()


def key_pose(target: SceneClip, frame: int, changes: Mapping[str, Array]) -> None:
    """Key bones at one frame, and leave their other keys. A bone that drivers both move and turn gets none."""
    driven = {bone_channel(curve.data_path) for curve in drivers_of(target.rig)}
    modes = {bone.name: rotation_property(bone.rotation_mode) for bone in pose_bones(target.rig)}
    changes = {
        bone: change for bone, change in changes.items() if not {(bone, "location"), (bone, modes[bone])} <= driven
    }
    curves = {(bone, name, curve.array_index): curve for bone, name, curve in target.bone_curves()}
    # A manual range may run on past the last key, where the pose holds.
    last_key = max((round(curve.range()[1]) for curve in curves.values()), default=0)
    ends = {min(end, last_key) for end in target.frame_range()} - {frame} if curves else set()
    for bone, change in changes.items():
        for name, (values,) in _channels(target, bone, change[None], {key[1] for key in curves if key[0] == bone}):
            before = [curves.get((bone, name, index)) for index in range(len(values))]
            if name == "rotation_quaternion" and all(before):
                values = values * np.copysign(1, values @ [old.evaluate(frame) for old in before if old])
            for index, (curve, value) in enumerate(zip(before, values, strict=True)):
                if curve is None:  # the bone was at rest throughout, and stays so at the clip's ends
                    curve = _new_curve(target, bone, name, index)
                    for end in ends:
                        curve.keyframe_points.insert(end, AT_REST[name][index])
                curve.keyframe_points.insert(frame, value)


def remove_keys(target: SceneClip, bones: Collection[str]) -> None:
    curves = target.curves
    for curve in [curve for bone, _, curve in target.bone_curves() if bone in bones]:
        curves.remove(curve)


def _new_curve(target: SceneClip, bone: str, name: str, index: int) -> FCurve:
    path = pose_bones(target.rig)[bone].path_from_id(name)
    return compat.new_curve(target.action, target.slot, target.rig, path, index, bone)


def _channels(target: SceneClip, bone: str, track: Array, keyed: Collection[str]) -> Iterator[tuple[str, Array]]:
    """The rotation, and the location and scale if they leave their rest or are `keyed` already."""
    location, rotation, scale = transforms.decompose(track)
    mode = pose_bones(target.rig)[bone].rotation_mode
    if "location" in keyed or np.abs(location).max() > 1e-5:
        yield "location", location
    yield rotation_property(mode), _in_mode(transforms.continuous(rotation), mode)
    if "scale" in keyed or np.abs(scale - 1).max() > 1e-5:
        yield "scale", scale


def _in_mode(rotations: Array, mode: RotationMode) -> Array:
    if mode == "QUATERNION":
        return rotations
    turns = [Quaternion(rotation) for rotation in rotations]
    if mode == "AXIS_ANGLE":
        return np.array([(turn.angle, *turn.axis[:]) for turn in turns])
    eulers = [turns[0].to_euler(mode)]
    for turn in turns[1:]:
        eulers.append(turn.to_euler(mode, eulers[-1]))
    return np.array(eulers)


def _corners(values: Array, is_quaternion: bool) -> Array:
    """The rows to keep: the ends, then the worst one of any stretch that a line misses, until none does.

    All stretches are split at once. A long one is split in the middle, since the worst row of a repeating motion is
    in its first lap, and the time would grow with the square of the length."""
    kept = np.zeros(len(values), bool)
    kept[[0, -1]] = True
    rows = np.flatnonzero(~kept)
    while len(rows):
        corners = np.flatnonzero(kept)
        after = np.searchsorted(corners, rows)
        first, last = corners[after - 1], corners[after]
        line = (rows - first)[:, None] * ((values[last] - values[first]) / (last - first)[:, None]) + values[first]
        errors = np.abs((transforms.unit(line) if is_quaternion else line) - values[rows]).max(1)
        starts = np.flatnonzero(rows == first + 1)
        worst = np.lexsort((-errors, first))[starts]
        missed = worst[errors[worst] > _TOLERANCE]
        kept[np.where(last - first > _LONG_STRETCH, (first + last) // 2, rows)[missed]] = True
        is_split = np.zeros(len(values), bool)
        is_split[first[missed]] = True
        rows = rows[is_split[first] & ~kept[rows]]
    return np.flatnonzero(kept)
