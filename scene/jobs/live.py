"""Handlers that refresh the findings after an edit, save paint, and export on save. None pushes an undo step."""

import time
from dataclasses import dataclass

import bpy
from bpy.app import handlers, timers

from ..data import modes, unrecorded
from ..data.access import scene_of, view_layer, window_manager
from ..data.assets import active_asset, assets_of, refreshed
from ..data.part_settings import is_part
from ..data.records import is_slim_copy, release_deleted
from ..data.saved import pack_settings
from ..edit import bodies, bones_in_front
from ..edit.derived import slim
from ..edit.materials import saved_paint, shown_variant, strokes
from ..edit.parts import rebuilding
from ..migrations import migrate
from ..read.detail import Detail
from . import export, other_files
from .session import SESSION

_PAUSE = 0.3
"""Seconds without an edit before the findings are refreshed."""
_MOST_LOAD = 0.1
"""The share of the time that refreshing may take. A heavy asset waits for a longer pause."""


@dataclass
class _Clock:
    due: float = 0
    cost: float = 0
    refreshing: bool = False
    mode: str = ""


_clock = _Clock()


@handlers.persistent
def _edited(*_: object) -> None:
    if not (bpy.app.background or _clock.refreshing):
        _clock.due = time.monotonic() + max(_PAUSE, _clock.cost / _MOST_LOAD)
        if not timers.is_registered(_tick):
            timers.register(_tick, first_interval=_PAUSE)
        if bpy.context.mode != _clock.mode and not timers.is_registered(_mode_changed):
            timers.register(_mode_changed)


def _mode_changed() -> None:
    _clock.mode = bpy.context.mode
    bones_in_front.follow_mode(scene_of(bpy.context))


def is_busy() -> bool:
    """Playback, a render, or a tool in mid-drag, such as a brush stroke or a move."""
    windows = window_manager().windows
    # Some add-ons keep a modal operator running for good; those have no undo step to finish.
    dragging = any(
        operator.bl_options & {"UNDO", "BLOCKING"} for window in windows for operator in window.modal_operators
    )
    return dragging or bpy.app.is_job_running("RENDER") or any(window.screen.is_animation_playing for window in windows)


def _tick() -> float | None:
    if time.monotonic() < _clock.due or is_busy():
        return _PAUSE / 3
    migrate()
    follow_edits()
    bodies.wear_skins()
    shown_variant.refresh()
    refresh()
    return None


@unrecorded.noting_changes()
def follow_edits() -> None:
    """Update moved blocks and visible slim copies. Only in Object and Pose Mode, since others could not undo it."""
    asset = active_asset(bpy.context) if bpy.context.mode in ("OBJECT", "POSE") else None
    selected = set(filter(is_part, view_layer().objects.selected))
    for other in assets_of(asset.scene) if asset else ():
        if asset and (other.anchor == asset.anchor or selected & other.members):
            rebuilding.follow_transforms(other)
    asset = asset and refreshed(asset)
    if asset and any(is_slim_copy(obj) and obj.visible_get() for obj in asset.meshes):
        slim.follow(asset)


def refresh() -> None:
    context = bpy.context
    asset = active_asset(context) if pack_settings(scene_of(context)).live else None
    if asset is None:
        return
    if asset.is_blank:  # it cannot be exported yet, but nothing is wrong with it
        SESSION.note(asset, None, [])
        modes.redraw()
        return
    started, _clock.refreshing = time.monotonic(), True
    try:
        export.validate(asset, Detail.APPROXIMATE)
        view_layer().update()  # the temporary scene's coming and going is no edit
    finally:
        _clock.cost, _clock.refreshing = time.monotonic() - started, False
    modes.redraw()


@handlers.persistent
def _loaded(*_: object) -> None:
    SESSION.clear()
    other_files.forget()
    _clock.mode = ""
    saved_paint.return_to_files()
    shown_variant.refresh()
    _edited()


@handlers.persistent
def _undone(*_: object) -> None:
    saved_paint.mark_undone_packing()
    strokes.follow_undo()
    _clock.mode = ""
    _edited()


@handlers.persistent
def _before_saving(*_: object) -> None:
    shown_variant.take_away()
    bodies.wear_skins(shared=False)
    saved_paint.pack_paint()
    release_deleted()


@handlers.persistent
def _after_saving(*_: object) -> None:
    saved_paint.return_to_files()
    shown_variant.refresh()
    if not bpy.app.background:
        bodies.wear_skins()


@handlers.persistent
def _saved(path: str, *_: object) -> None:
    """Export on Save. Saving a copy, as an autosave does, does not export."""
    if path == bpy.data.filepath and any(pack_settings(scene).export_on_save for scene in bpy.data.scenes):
        export.export_on_save()
        modes.redraw()


def stop() -> None:
    for timer in filter(timers.is_registered, (_tick, _mode_changed)):
        timers.unregister(timer)
    SESSION.clear()


HANDLERS = [
    (handlers.depsgraph_update_post, _edited),
    (handlers.undo_post, _undone),
    (handlers.redo_post, _undone),
    (handlers.load_post, _loaded),
    (handlers.save_pre, _before_saving),
    (handlers.save_post_fail, _after_saving),
    (handlers.save_post, _after_saving),
    (handlers.save_post, _saved),
]
