"""New entries on a rig's list of clips."""

import bpy
from bpy.types import Object, Scene

from ...model.rig import Clip
from ..data import compat
from ..data.cliplist import SceneClip, action_name
from ..data.saved import object_settings
from .keys import write_clip


def list_clip(clip: SceneClip) -> SceneClip:
    """Put a clip on its rig's list, which keeps the action alive from then on."""
    entry = object_settings(clip.rig).clips.add()
    entry.action, entry.slot = clip.action, clip.slot or compat.slot_handle(clip.action, clip.rig)
    entry.name = clip.name
    return clip


def new_clip(rig: Object, name: str, listed: bool = True) -> SceneClip:
    """An empty clip. In a scene made by hand, which has no list, a fake user keeps it."""
    clip = SceneClip(rig, name, bpy.data.actions.new(action_name(rig, name)))
    clip.action.use_fake_user = not listed
    return list_clip(clip) if listed else clip


def add_keyed_clip(scene: Scene, rig: Object, clip: Clip) -> SceneClip:
    made = new_clip(rig, clip.name)
    write_clip(scene, made, clip)
    return made
