"""Changes to the keys of one clip."""

from collections.abc import Mapping, Sequence

import numpy as np
from bpy.types import FCurve

from ....model import transforms
from ....model.transforms import Array
from ...data.access import pose_bones
from ...data.cliplist import AT_REST, ROTATIONS, SceneClip, rotation_property
from ...read.clips.sampling import channels_of, quaternions, sample
from ...write.keys import set_keys, write_tracks

_MODE_OF = {"rotation_quaternion": "QUATERNION", "rotation_axis_angle": "AXIS_ANGLE", "rotation_euler": "XYZ"}


def keyed_tracks(clip: SceneClip) -> tuple[Array, dict[str, Array]]:
    """The clip's frames and what its keys alone say on each, control bones included.

    Keys for another rotation mode than the bone's are read as they were meant."""
    first, last = clip.frame_range()
    frames = list(range(first, last + 1))
    modes = {bone.name: bone.rotation_mode for bone in pose_bones(clip.rig)}
    tracks = {}
    for bone, curves in channels_of(clip, modes).items():
        own = rotation_property(modes[bone])
        name = (
            own
            if own in curves
            else next((rotation_name for rotation_name in ROTATIONS if rotation_name in curves), own)
        )
        rotation = quaternions(sample(curves, name, frames), modes[bone] if name == own else _MODE_OF[name])
        tracks[bone] = transforms.compose(sample(curves, "location", frames), rotation, sample(curves, "scale", frames))
    return np.array(frames), tracks


def first_pose(clip: SceneClip) -> dict[str, Array]:
    return {bone: track[0] for bone, track in keyed_tracks(clip)[1].items()}


def convert_rotations(clip: SceneClip, bones: Sequence[str]) -> None:
    frames, tracks = keyed_tracks(clip)
    write_tracks(clip, frames, {bone: tracks[bone] for bone in bones if bone in tracks})


def rekey(clip: SceneClip, new: Mapping[str, Array]) -> None:
    """Give some bones new tracks. One that only loses a location or a scale keeps the artist's other curves."""
    frames, old = keyed_tracks(clip)
    curves = channels_of(clip, dict.fromkeys(new))
    for bone, track in new.items():
        before, after = (
            dict(zip(("location", "rotation", "scale"), transforms.decompose(version), strict=True))
            for version in (old.get(bone, transforms.IDENTITY), track)
        )
        changed = [name for name in after if not transforms.near(before[name], after[name])]
        own = curves.get(bone, {})
        if all(name in own and transforms.near(after[name], np.array(AT_REST[name])) for name in changed):
            for name in changed:
                for curve in own[name]:
                    _hold(curve, np.unique(frames[[0, -1]]), AT_REST[name][curve.array_index])
        else:
            write_tracks(clip, frames, {bone: track})


def _hold(curve: FCurve, frames: Array, value: float) -> None:
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    set_keys(curve, frames, np.full(len(frames), value))


def drop_object_keys(clip: SceneClip) -> None:
    curves = clip.curves
    for curve in clip.object_curves():
        curves.remove(curve)


def keep_first_frame(clip: SceneClip) -> None:
    first, _ = clip.frame_range()
    clip.action.use_frame_range = False
    for curve in clip.curves:
        _hold(curve, np.array([first]), curve.evaluate(first))


def close_loop(clip: SceneClip) -> None:
    first, last = clip.frame_range()
    for curve in clip.curves:
        value = curve.evaluate(first)
        if curve.evaluate(last) != value:
            for frame in (first, last):
                curve.keyframe_points.insert(frame, value)


def retime(clip: SceneClip, frames: int) -> None:
    first, last = clip.frame_range()
    for curve in clip.curves:
        if first == last:
            curve.keyframe_points.insert(first + frames, curve.evaluate(first))
            continue
        for point in curve.keyframe_points:
            for place in (point.co, point.handle_left, point.handle_right):
                place.x = first + (place.x - first) * frames / (last - first)
        curve.update()
    if clip.action.use_frame_range:
        clip.action.frame_end = first + frames
