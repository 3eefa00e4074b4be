"""Makes undo safe after a change that is in no undo step, such as a moved block's snapping.

Blender's undo reads back only the datablocks that differ between two steps. One that was changed since the last step
would stay as it is and point to freed data, which crashes Blender. With Global Undo off, it reads back all of them. So
that preference is off for the moment of the next undo or redo."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
from bpy.app import handlers

from .access import present, scene_of


@dataclass
class _State:
    has_changes: bool = False
    scene_before: int = 0
    """Its address, while the preference is off."""


_state = _State()


def note_change() -> None:
    _state.has_changes = True


@contextmanager
def noting_changes() -> Iterator[None]:
    """Note a change if a mesh is made or removed meanwhile, as every rebuild does."""
    before = {mesh.session_uid for mesh in bpy.data.meshes}
    try:
        yield
    finally:
        _state.has_changes |= before != {mesh.session_uid for mesh in bpy.data.meshes}


def _set_global_undo(is_on: bool) -> None:
    preferences = present(bpy.context.preferences)
    was_dirty, preferences.edit.use_global_undo = preferences.is_dirty, is_on
    preferences.is_dirty = was_dirty


@handlers.persistent
def _before(*_: object) -> None:
    if _state.has_changes and present(bpy.context.preferences).edit.use_global_undo:
        _state.scene_before = scene_of(bpy.context).as_pointer()
        _set_global_undo(False)


@handlers.persistent
def _after(*_: object) -> None:
    if _state.scene_before:
        _set_global_undo(True)
        # A step of Edit Mode or of a brush reads nothing back, and leaves every datablock where it was.
        _state.has_changes = any(scene.as_pointer() == _state.scene_before for scene in bpy.data.scenes)
        _state.scene_before = 0


HANDLERS = [
    (handlers.undo_pre, _before),
    (handlers.redo_pre, _before),
    (handlers.undo_post, _after),
    (handlers.redo_post, _after),
]
