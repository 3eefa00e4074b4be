"""Puts the add-on into Blender, and takes all of it out again."""

import atexit
from contextlib import ExitStack
from typing import Any

import bpy

from . import operators, panels
from .cli.main import main
from .operators import paint
from .panels import captions, handles, hitbox, menus, sprites, starters
from .scene import migrations, properties
from .scene.data import unrecorded
from .scene.data.preferences import TIEDUP_AP_preferences
from .scene.jobs import live

_undo = ExitStack()


def register() -> None:
    unregister()
    for cls in (*properties.CLASSES, TIEDUP_AP_preferences, *operators.classes(), *panels.classes()):
        bpy.utils.register_class(cls)
        _undo.callback(bpy.utils.unregister_class, cls)
    for owner, group in properties.OWNERS.items():
        owner.tiedup = bpy.props.PointerProperty(type=group)
        _undo.callback(delattr, owner, "tiedup")
    hooks: list[tuple[Any, Any]] = [*menus.ENTRIES, *migrations.HANDLERS, *unrecorded.HANDLERS, *live.HANDLERS]
    for holder, function in hooks:
        holder.append(function)
        _undo.callback(holder.remove, function)
    _undo.callback(paint.take_clicks())
    _undo.callback(live.stop)
    _undo.callback(sprites.release)
    _undo.callback(handles.stop)
    _undo.callback(starters.stop)
    for draw, stage in ((hitbox.draw, "POST_VIEW"), (captions.draw, "POST_PIXEL")):
        overlay = bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage)
        _undo.callback(bpy.types.SpaceView3D.draw_handler_remove, overlay, "WINDOW")
    command = bpy.utils.register_cli_command("tiedup", main)
    _undo.callback(bpy.utils.unregister_cli_command, command)
    # The program unregisters add-ons as it quits. The module does not, and crashes on what is left.
    if getattr(bpy.app, "module", not bpy.app.binary_path):
        atexit.register(unregister)
        _undo.callback(atexit.unregister, unregister)


def unregister() -> None:
    _undo.close()
