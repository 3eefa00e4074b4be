"""The motion in an FBX file. Blender's importer reads it, and all that it made is removed again."""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

import bpy
from bpy.types import ID, Scene

from ...formats.motion.capture import Capture
from ...formats.motion.fbx import SIGNATURE, without_pictures
from ...importing.motions.files import chosen
from ...importing.refusals import MOTIONS, refuse_by_content
from ...model import limits
from ...model.errors import FormatError, TiedUpError
from ...pack.io.files import read_file
from ..data import modes
from ..data.access import pose_bones, view_layer
from ..data.cliplist import keyed_bones
from ..read.clips.motions import read_capture

_MADE = ("objects", "armatures", "meshes", "actions", "materials", "images", "cameras", "lights", "collections")


def read_fbx(scene: Scene, path: Path, wanted: str, notes: list[str]) -> Capture:
    data = read_file(path, limits.GLB_SIZE)
    refuse_by_content(path, data, MOTIONS)
    if not data.startswith(SIGNATURE):
        raise FormatError(f"{path.name} is not a binary FBX file, which is all that Blender reads. Export it as one.")
    if "fbx" not in dir(bpy.ops.import_scene):
        raise TiedUpError("Blender's FBX add-on is off. Turn it on in Preferences > Add-ons.")
    before = _datablocks()
    with _undone(scene, before), tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "motion.fbx")).write_bytes(without_pictures(data, path.name))
        try:
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                bpy.ops.import_scene.fbx(filepath=str(copy), use_image_search=False)
        except RuntimeError as error:
            raise FormatError(f"Blender cannot read {path.name}. It may be damaged, or older than FBX 7.1.") from error
        animations = [
            (obj, action)
            for obj in bpy.data.objects
            if obj not in before and obj.type == "ARMATURE"
            for action in bpy.data.actions
            if action not in before and not keyed_bones(action, obj).isdisjoint(pose_bones(obj).keys())
        ]
        # The longest first, since one of them is often a still T-pose.
        animations.sort(key=lambda pair: pair[1].frame_range[0] - pair[1].frame_range[1])
        armature, action = animations[chosen([action.name for _, action in animations], wanted, path.name, notes)]
        return read_capture(scene, armature, action, subject=path.name)


def _datablocks() -> set[ID]:
    return {block for kind in _MADE for block in getattr(bpy.data, kind)}


@contextlib.contextmanager
def _undone(scene: Scene, before: set[ID]) -> Iterator[None]:
    """Afterwards, remove what the importer made, and restore the selection and the frame rate."""
    objects, render = view_layer().objects, scene.render
    active, selected, rate = objects.active, objects.selected[:], (render.fps, render.fps_base)
    try:
        yield
    finally:
        modes.set_mode("OBJECT")
        bpy.data.batch_remove(list(_datablocks() - before))
        render.fps, render.fps_base = rate
        objects.active = active
        for obj in selected:
            obj.select_set(True)
