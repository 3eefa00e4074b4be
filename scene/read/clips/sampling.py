"""Samples clips: from the F-curves if nothing else moves the bones, otherwise by evaluating a copy of the rig."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from copy import deepcopy

import numpy as np
from bpy.types import FCurve, Object, Scene
from mathutils import Matrix

from ....model import fixes, transforms
from ....model.names import listed
from ....model.problems import Bones, ClipKeys, Objects, Problem, Remark
from ....model.remembered import recall
from ....model.rig import Clip
from ....model.rule_ids import RuleId
from ....model.skeleton import Skeleton
from ....model.transforms import Array
from ...data import compat
from ...data.access import RotationMode, pose_bones, present
from ...data.attachment import drivers_of
from ...data.cliplist import AT_REST, ROTATIONS, SceneClip, rotation_property
from ...data.switches import Values, first_values, set_values
from ..armature import matrices
from ..detail import Detail
from ..temp_scene import TempScene
from .rig_inputs import Channels, plain_keys, rig_inputs

_QUICK_FRAMES = 5
"""How many frames of each clip an approximate reading samples."""


def read_clips(
    scene: Scene,
    rig: Object,
    skeleton: Skeleton,
    clips: Sequence[SceneClip],
    detail: Detail = Detail.FULL,
    spans: Sequence[tuple[int, int]] = (),
) -> tuple[tuple[Clip, ...], list[Remark]]:
    """Each clip as it plays alone, from rest. `spans` are their frame ranges, if the caller has them already."""
    fps = scene.render.fps / scene.render.fps_base
    modes = {bone.name: bone.rotation_mode for bone in pose_bones(rig) if bone.name in skeleton}
    channels = [channels_of(clip, modes) for clip in clips]
    frames = [_frames(*span, detail) for span in spans or [clip.frame_range() for clip in clips]]
    remarks = [remark for pair in zip(clips, channels, strict=True) for remark in _remarks(*pair, modes)]
    if _needs_no_evaluation(rig):
        connected = [pose.name for pose in pose_bones(rig) if pose.parent and pose.bone.use_connect]
        keys = plain_keys(channels) if detail is Detail.FULL else None  # a few frames are quicker to sample
        inputs: object = keys and (keys, repr((frames, modes, connected)))
        tracks = _recalled(inputs, lambda: _from_curves(channels, frames, modes, connected))
    else:

        def evaluated() -> list[dict[str, Array]]:
            with TempScene(scene, at_rest=False) as temp:
                stepped = [_stepped(temp, *own, skeleton, starts) for own in zip(clips, channels, frames, strict=True)]
                remarks.extend(_blocked_drivers(temp, rig))  # a rig with drivers has no `inputs`
            return stepped

        starts, inputs = first_values(clips), rig_inputs(rig, clips, frames)
        tracks = _recalled(inputs and (inputs, starts, skeleton, fps), evaluated)
    read = (
        Clip(clip.name, (np.array(at) - at[0]) / fps, track, fps, clip.action.name, clip.prefixed, at[0])
        for clip, at, track in zip(clips, frames, tracks, strict=True)
    )
    return tuple(read), remarks


def _recalled(inputs: object, work: Callable[[], list[dict[str, Array]]]) -> list[dict[str, Array]]:
    """Tracks that the caller may change. With no `inputs`, they are worked out every time."""
    return work() if inputs is None else deepcopy(recall(inputs, work))


def channels_of(clip: SceneClip, bones: Container[str]) -> Channels:
    channels: Channels = defaultdict(lambda: defaultdict(list))
    for bone, name, curve in clip.bone_curves():
        if bone in bones and not compat.is_silent(curve):
            channels[bone][name].append(curve)
    return dict(channels)


def _frames(first: int, last: int, detail: Detail) -> list[int]:
    if detail is Detail.APPROXIMATE:
        return sorted({first + (last - first) * step // (_QUICK_FRAMES - 1) for step in range(_QUICK_FRAMES)})
    return list(range(first, last + 1))


def _needs_no_evaluation(rig: Object) -> bool:
    if drivers_of(rig):
        return False
    return not any(
        pose.constraints
        or pose.bone.inherit_scale != "FULL"
        or not (pose.bone.use_inherit_rotation and pose.bone.use_local_location)
        for pose in pose_bones(rig)
    )


def sample(curves: dict[str, list[FCurve]], name: str, frames: Sequence[float]) -> Array:
    """(frames, width) of one property of one bone."""
    values = np.empty((len(AT_REST[name]), len(frames)))
    values.T[:] = AT_REST[name]
    for curve in curves.get(name, ()):
        if (index := curve.array_index) < len(values):
            values[index] = np.fromiter(map(curve.evaluate, frames), float, len(frames))
    return np.ascontiguousarray(values.T)


def quaternions(values: Array, mode: str) -> Array:
    """The rotations that a bone in this mode makes of its property's values."""
    if mode == "QUATERNION":
        return values
    return (
        transforms.axis_angle(values[:, 1:], values[:, 0]) if mode == "AXIS_ANGLE" else transforms.euler(values, mode)
    )


def _from_curves(
    channels: list[Channels], frames: list[list[int]], modes: dict[str, RotationMode], connected: list[str]
) -> list[dict[str, Array]]:
    """Blender ignores the location of a bone that is `connected` to its parent."""
    samples = [
        (
            sample({} if bone in connected else curves, "location", at),
            quaternions(sample(curves, rotation_property(modes[bone]), at), modes[bone]),
            sample(curves, "scale", at),
        )
        for by_bone, at in zip(channels, frames, strict=True)
        for bone, curves in by_bone.items()
    ]
    if not samples:
        return [{} for _ in channels]
    # One call for all clips, since numpy's cost here is in its calls.
    changes = transforms.compose(*(np.concatenate(column) for column in zip(*samples, strict=True)))
    tracks = iter(np.split(changes, np.cumsum([len(sampled[0]) for sampled in samples])))
    return [{bone: next(tracks) for bone in by_bone} for by_bone in channels]


def play_from_rest(temp: TempScene, clip: SceneClip, starts: Values) -> Object:
    """Have the rig's copy play one clip, with nothing left over from another. Returns that copy."""
    copy = temp.copy_of(clip.rig)
    for bone in pose_bones(copy):
        bone.matrix_basis = Matrix()
    set_values(copy, starts)
    temp.play_alone(clip.rig, clip.action, clip.slot)
    for helper in (obj for obj in temp.originals if obj != clip.rig):
        if slot := compat.own_slot(clip.action, helper):  # as an IK target has that is keyed in the clip's action
            temp.play_alone(helper, clip.action, slot)
        else:
            temp.play_own(helper)
    return copy


def _stepped(
    temp: TempScene, clip: SceneClip, keyed: Channels, frames: list[int], skeleton: Skeleton, starts: Values
) -> dict[str, Array]:
    copy = play_from_rest(temp, clip, starts)
    poses = np.array([matrices(pose_bones(copy.evaluated_get(temp.evaluate(frame))), "matrix") for frame in frames])
    changes = skeleton.changes({name: poses[:, i] for i, name in enumerate(pose_bones(copy).keys())})
    return {
        bone: track
        for bone, track in changes.items()
        if bone in keyed or not transforms.near(track, transforms.IDENTITY)
    }


def _blocked_drivers(temp: TempScene, rig: Object) -> Iterator[Remark]:
    for owner in temp.originals:
        for curve in drivers_of(temp.copy_of(owner).evaluated_get(temp.graph)):
            driver = present(curve.driver)
            if driver.type == "SCRIPTED" and not driver.is_simple_expression and not driver.is_valid:
                poses = pose_bones(rig) if owner == rig else ()
                bones = tuple(bone.name for bone in poses if curve.data_path.startswith(bone.path_from_id()))
                subject = f"The driver {driver.expression!r} of {listed(bones) or owner.name}"
                hint = "Python drivers are off in a batch export. Use a simple expression, or bake the motion to keys."
                pointer = Bones(rig.name, bones) if bones else Objects((owner.name,))
                yield Remark(
                    RuleId.CLIP_SCRIPT_DRIVER, Problem(f"{subject} did not run, so it moves nothing.", hint, pointer)
                )


def _remarks(clip: SceneClip, channels: Channels, modes: dict[str, RotationMode]) -> Iterator[Remark]:
    rig, action = clip.rig.name, clip.action.name
    if clip.object_curves():
        message = (
            f"{clip.name} keys the armature object {rig} itself. The game ignores that, so those keys are dropped."
        )
        hint = "Key the root bone instead."
        yield Remark(RuleId.RIG_OBJECT_KEYED, Problem(message, hint, fix=fixes.DropObjectKeys(rig, action)))
    ignored = tuple(
        bone
        for bone, curves in channels.items()
        if rotation_property(modes[bone]) not in curves and not curves.keys().isdisjoint(ROTATIONS)
    )
    if ignored:
        message = f"In {clip.name}, {listed(ignored)} will not turn: the keys are for another rotation mode."
        hint = "Set the bone's rotation mode back, or key it again."
        pointer, fix = ClipKeys(rig, action, ignored), fixes.ConvertRotationKeys(rig, action, ignored)
        yield Remark(RuleId.CLIP_ROTATION_MODE, Problem(message, hint, pointer, fix))
