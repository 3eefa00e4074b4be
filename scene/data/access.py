"""Typed ways to reach Blender's data where its stubs are vague: they call most pointers optional, and data a union."""

from typing import TYPE_CHECKING, Protocol, TypeVar, cast

import bpy
from bpy.types import Area, Armature, Context, Mesh, Object, PoseBone, Scene, SpaceView3D, ViewLayer, WindowManager
from mathutils.bvhtree import BVHTree

from ...model.transforms import Array

if TYPE_CHECKING:
    from bpy.stub_internal import rna_enums

    Icon = rna_enums.IconItems
    Mode = rna_enums.ObjectModeItems
    RotationMode = rna_enums.ObjectRotationModeItems
    Status = set[rna_enums.OperatorReturnItems]
else:
    Icon, Mode, RotationMode, Status = str, str, str, set

T = TypeVar("T")


class Elements(Protocol):
    """A collection, such as a mesh's vertices, that can copy one property of all its elements into an array."""

    def __len__(self) -> int: ...
    def foreach_get(self, attr: str, seq: Array) -> None: ...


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


def image_paint() -> "bpy.types.ImagePaint":
    """The scene's settings for Texture Paint."""
    return present(present(bpy.context.tool_settings).image_paint)


def pose_bones(rig: Object) -> "bpy.types.bpy_prop_collection[PoseBone]":
    return present(rig.pose).bones


def mesh_of(obj: Object) -> Mesh:
    """The data of an object that is known to be a mesh."""
    assert isinstance(obj.data, Mesh)
    return obj.data


def armature_of(rig: Object) -> Armature:
    assert isinstance(rig.data, Armature)
    return rig.data


def bvh_tree(points: Array, triangles: Array) -> BVHTree:
    return cast(BVHTree, BVHTree.FromPolygons(points.tolist(), triangles.tolist()))  # the stubs give it no result


def view_of(area: Area) -> SpaceView3D:
    """The settings of an area that is known to be a 3D view."""
    assert isinstance(area.spaces.active, SpaceView3D)
    return area.spaces.active
