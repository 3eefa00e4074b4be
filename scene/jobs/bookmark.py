"""Where the artist was: the frame, the selection, what was hidden, and poses that are not keyed yet.

It is kept in a datablock, and so lasts through undo and saving. Objects are pointed at, and so may be renamed."""

from collections.abc import Container
from dataclasses import asdict

from bpy.types import ID, Object, PoseBone, Scene

from ..data.access import Mode, pose_bones, view_layer
from ..data.cliplist import AT_REST
from ..data.timeline import Timeline

_KEY = "tiedup_bookmark"


def keep(scene: Scene, to_be_hidden: Container[Object], holder: ID, mode: Mode) -> None:
    objects = view_layer().objects
    entries = {
        str(number): {
            "object": obj,
            "reveal": obj in to_be_hidden and not obj.hide_get(),
            "selected": obj.select_get(),
            "active": obj == objects.active,
            "pose": {bone.name: _channels(bone) for bone in pose_bones(obj)} if obj.pose else {},
        }
        for number, obj in enumerate(objects)
        if obj in to_be_hidden or obj.pose or obj.select_get() or obj == objects.active
    }
    holder[_KEY] = {"timeline": asdict(Timeline.of(scene)), "objects": entries, "mode": mode}


def _channels(bone: PoseBone) -> dict[str, list[float]]:
    return {name: list(getattr(bone, name)) for name in AT_REST}


def go_back(scene: Scene, holder: ID) -> Mode:
    """Restore what `keep` saved. Returns the mode to go back to, which is Object Mode if the active object is gone."""
    mode: Mode = "OBJECT"
    # First, since a change of frame overwrites the poses.
    Timeline(**holder[_KEY]["timeline"]).restore(scene)
    objects = view_layer().objects
    present = set(objects)
    for obj in list(objects.selected):
        obj.select_set(False)
    for entry in holder[_KEY]["objects"].values():
        if (obj := entry["object"]) not in present:
            continue
        if entry["reveal"]:
            obj.hide_set(False)
        obj.select_set(entry["selected"])
        if entry["active"]:
            objects.active, mode = obj, holder[_KEY]["mode"]
        if obj.pose:
            for bone in pose_bones(obj):
                for name, values in entry["pose"].get(bone.name, {}).items():
                    setattr(bone, name, values)
    return mode
