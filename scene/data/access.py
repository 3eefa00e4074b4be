"""Pointers that Blender's type stubs call optional, but that are always set where the add-on uses them."""

from typing import TypeVar

import bpy
from bpy.types import Context, Object, PoseBone, Scene, ViewLayer, WindowManager

T = TypeVar("T")


def present(value: T | None) -> T:
    """For Blender's own pointers only. What the artist can remove, such as a rig, needs a real check."""
    assert value is not None
    return value


def scene_of(context: Context) -> Scene:
    return present(context.scene)


def view_layer() -> ViewLayer:
    return present(bpy.context.view_layer)


def window_manager() -> WindowManager:
    return present(bpy.context.window_manager)


def pose_bones(rig: Object) -> "bpy.types.bpy_prop_collection[PoseBone]":
    return present(rig.pose).bones
