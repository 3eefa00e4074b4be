"""Brings a motion from a file, or from another armature, onto an asset."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import bpy
from bpy.types import Object, Scene

from ...formats.motion.capture import Capture
from ...importing.motions.files import READERS, Motion, read_motion
from ...importing.motions.trimming import Trim
from ...model import limits
from ...model.errors import TiedUpError
from ...model.names import listed
from ..data import compat
from ..data.assets import SceneAsset, assets_of
from ..data.cliplist import SceneClip
from ..data.saved import PREVIEW
from ..edit.clips.motions import AUTO, add_motion, motion_of
from ..edit.linked import require_local
from ..read.clips.motions import action_of
from .fbx import read_fbx
from .session import SESSION

_FBX = ".fbx"
SUFFIXES = (*READERS, _FBX)


@dataclass(frozen=True)
class MotionRequest:
    path: Path | None = None
    source: str = ""
    """An armature of the open file or, with a path, one of that file's animations."""
    clip: str = ""
    limbs: str = AUTO
    joints: Mapping[str, str] = field(default_factory=dict)
    """The artist's corrections: the bone that starts at a joint."""
    trim: Trim = field(default_factory=Trim)


def foreign_armatures(scene: Scene) -> list[Object]:
    """The armatures that have an action and belong to no asset."""
    own = {rig for asset in assets_of(scene) for rig in asset.rigs}
    armatures = (obj for obj in scene.objects if obj.type == "ARMATURE" and obj not in own and not obj.get(PREVIEW))
    return [obj for obj in armatures if any(compat.assignments(obj))]


def import_motion(asset: SceneAsset, rig: Object, request: MotionRequest) -> tuple[SceneClip, list[str]]:
    """The new clip, and notes for the artist."""
    require_local(asset.collection, rig)
    notes: list[str] = []
    with limits.budget():
        motion = _read(asset, rig, request, notes)
    SESSION.motion_bones = list(motion.names) if isinstance(motion, Capture) else []
    return add_motion(asset, rig, motion, request.clip, request.limbs, request.joints, request.trim, notes), notes


def _read(asset: SceneAsset, rig: Object, request: MotionRequest, notes: list[str]) -> Motion:
    if request.path and request.path.suffix.lower() == _FBX:
        return read_fbx(asset.scene, request.path, request.source, notes)
    if request.path:
        return read_motion(request.path, request.source, notes)
    if not request.source:
        raise TiedUpError("Name a file, or an armature of this file, to take the motion from.")
    armature = bpy.data.objects.get(request.source)
    if armature is None or armature.type != "ARMATURE" or armature == rig:
        others = listed(obj.name for obj in foreign_armatures(asset.scene)) or "none"
        raise TiedUpError(f"This file has no other armature called {request.source!r}. It has {others}.")
    played = action_of(armature)
    return motion_of(asset, armature, played.action, played.slot)
