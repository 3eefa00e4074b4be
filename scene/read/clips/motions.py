"""The motion of any armature of the open file."""

import numpy as np
from bpy.types import Action, Object, Scene

from ....formats.motion.capture import Capture, sample_times
from ....model import limits
from ....model.errors import TiedUpError
from ...data import compat
from ...data.access import pose_bones
from ...data.cliplist import SceneClip, keyed_bones
from ..armature import matrices
from ..temp_scene import TempScene


def action_of(armature: Object) -> SceneClip:
    """The one that it plays or, failing that, the first on its NLA tracks."""
    for action, slot in compat.assignments(armature):
        if keyed_bones(action, armature):
            return SceneClip(armature, action.name, action, slot)
    raise TiedUpError(f"{armature.name} has no action that moves its bones. Give it one in the Action Editor.")


def read_capture(scene: Scene, armature: Object, action: Action, slot: int = 0, subject: str = "") -> Capture:
    """The action as it shows on that armature, constraints and all."""
    subject, names = subject or armature.name, list(pose_bones(armature).keys())
    limits.MOTION_BONES.enforce(len(names), subject)
    first, last = action.frame_range[:]
    rate = scene.render.fps / scene.render.fps_base
    times = sample_times((last - first) / rate, len(names), subject)
    poses = np.empty((len(names), len(times), 4, 4))
    with TempScene(scene, at_rest=False) as temp:
        temp.play_alone(armature, action, slot)
        copy = temp.copy_of(armature)
        for sample, frame in enumerate(first + times * rate + 1e-4):
            temp.scene.frame_set(int(np.floor(frame)), subframe=frame % 1)
            shown = copy.evaluated_get(temp.graph)
            poses[:, sample] = np.array(shown.matrix_world) @ matrices(pose_bones(shown), "matrix")
        world = np.array(shown.matrix_world)
    rest = world @ np.array([bone.bone.matrix_local for bone in pose_bones(armature)]).reshape(-1, 4, 4)
    return Capture(subject, names, rest, times, poses)
