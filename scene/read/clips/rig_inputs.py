"""All that Blender reads when it evaluates a rig's clips, so that unchanged clips are not stepped through again."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Armature, Bone, FCurve, Object, PoseBone, bpy_struct

from ...data import compat
from ...data.access import pose_bones
from ...data.attachment import drivers_of
from ...data.cliplist import SceneClip, rotation_property

Channels = dict[str, dict[str, list[FCurve]]]
"""A clip's curves, by bone and then by property."""

_PLAIN = bytes(range(3))
"""The numbers of the interpolations that a key's handles fully describe: Constant, Linear and Bezier."""
_IGNORED = frozenset({"rna_type", "original", "tag", "data", "custom_shape", "matrix", "matrix_basis", "dimensions"})
"""Properties that are listed in another way, follow from others, or move nothing."""


class _UnlistedError(Exception):
    """The rig depends on something whose content is not listed here."""


def plain_keys(clips: Sequence[Channels]) -> list[object] | None:
    """All that shapes these curves, which is quicker to read than their value on every frame.

    None unless only keys and handles shape them."""
    names, shapes = list[object](), list[bytes]()
    for number, channels in enumerate(clips):
        for bone, by_name in channels.items():
            for name, curve in ((name, curve) for name, curves in by_name.items() for curve in curves):
                keys = curve.keyframe_points
                keys.foreach_get("interpolation", ways := np.empty(len(keys), np.uint8))
                if not keys or curve.modifiers or ways.tobytes().strip(_PLAIN):
                    return None
                for point in ("co", "handle_left", "handle_right"):
                    keys.foreach_get(point, places := np.empty(2 * len(ways), np.float32))
                    shapes.append(places.tobytes())
                names.append((number, bone, name, curve.array_index, curve.extrapolation, ways.tobytes()))
    return [repr(names), b"".join(shapes)]


def rig_inputs(rig: Object, clips: Sequence[SceneClip], frames: Sequence[Sequence[int]]) -> list[object] | None:
    """The settings of the rig and of each object that it depends on, and the value of every curve on every frame.

    None unless those are all armatures and empties that only keys, parents and constraints move. A driver, for one,
    may read anything."""
    objects = [rig]
    inputs: list[object] = []
    try:
        for obj in objects:  # which grows as they refer to more
            inputs.append(_object(obj, objects))
    except _UnlistedError:
        return None
    for clip, at in zip(clips, frames, strict=True):
        inputs += (np.array(at), _values(clip.curves, at))
        for helper in objects[1:]:
            slot = compat.own_slot(clip.action, helper)
            inputs.append(_values(compat.curves(clip.action, slot, helper), at) if slot else None)
    every_frame = sorted(set().union(*frames))
    for helper in objects[1:]:
        for action, slot in compat.assignments(helper):
            # Which of its slots plays is Blender's choice, so all are listed.
            chosen = [(curve.data_path, curve.array_index) for curve in compat.curves(action, slot, helper)]
            inputs.append((helper.name, slot, repr(chosen), _values(compat.all_curves(action), every_frame)))
    return inputs


def _object(obj: Object, objects: list[Object]) -> str:
    is_helper, armature = obj != objects[0], obj.data
    if obj.type not in ("ARMATURE", "EMPTY") or obj.modifiers or obj.rigid_body or drivers_of(obj):
        raise _UnlistedError
    if is_helper and obj.animation_data and obj.animation_data.nla_tracks:
        raise _UnlistedError
    settings = [_settings(obj, objects)]
    constraints = [list(obj.constraints)]
    if isinstance(armature, Armature) and obj.pose:
        if armature.animation_data or armature.is_editmode or obj.pose.ik_solver != "LEGACY":
            raise _UnlistedError
        for pose in pose_bones(obj):
            # The rig's own bones are put at rest before each clip, however the artist has left them.
            reset = () if is_helper else ("location", "scale", rotation_property(pose.rotation_mode))
            rest = pose.bone.matrix_local, pose.bone.matrix, pose.bone.head, pose.bone.tail, pose.bone.tail_local
            settings += (_settings(pose, objects, reset), _settings(pose.bone, objects), list(map(_plain, rest)))
            settings.append([pose.bone.use_connect, pose.bone.length])
            constraints.append(list(pose.constraints))
    for own in constraints:
        links = [link for constraint in own for link in (constraint, *getattr(constraint, "targets", ()))]
        settings.append([(type(link).__name__, _settings(link, objects)) for link in links])
    return repr(settings)


def _settings(block: bpy_struct, objects: list[Object], left_out: Sequence[str] = ()) -> list[object]:
    """The values of its properties. An object is given by its place in `objects`, and joins them if it is new."""
    simple, arrays, pointers = _properties(type(block).__name__)
    values = [getattr(block, name) for name in simple]
    values += [_plain(getattr(block, name)) for name in arrays if name not in left_out]
    for name in pointers:
        target = getattr(block, name)
        if isinstance(target, Object):
            objects += [] if target in objects else [target]
            values.append(objects.index(target))
        elif isinstance(target, ID):
            raise _UnlistedError
        else:
            values.append(target.name if isinstance(target, Bone | PoseBone) else None)
    return values


@cache
def _properties(type_name: str) -> tuple[list[str], list[str], list[str]]:
    """The names of a type's built-in properties: settings with one value, those with several, and pointers."""
    simple, arrays, pointers = list[str](), list[str](), list[str]()
    for own in getattr(bpy.types, type_name).bl_rna.properties:
        if own.is_runtime or own.identifier in _IGNORED or own.type == "COLLECTION":
            continue
        if own.type == "POINTER":
            pointers.append(own.identifier)
        elif not own.is_readonly:
            (arrays if getattr(own, "is_array", False) else simple).append(own.identifier)
    return simple, arrays, pointers


def _plain(values: Any) -> object:
    """A vector or a matrix with every digit, which its own text does not have."""
    rows = values[:]
    return [row[:] for row in rows] if rows and hasattr(rows[0], "__len__") else rows


def _values(curves: Iterable[FCurve], frames: Sequence[int]) -> tuple[str, object]:
    """Sampled, since that takes in keys, handles, interpolation and modifiers alike."""
    playing = [curve for curve in curves if not compat.is_silent(curve)]
    channels = [(curve.data_path, curve.array_index, curve.is_valid) for curve in playing]
    return repr(channels), np.array([np.fromiter(map(curve.evaluate, frames), float, len(frames)) for curve in playing])
