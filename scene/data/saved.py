"""The add-on's data in a `.blend`. `properties` declares it, as `tiedup` on collections, objects and so on."""

from typing import Literal

from bpy.types import Collection, Material, Object, Scene

from .saved_types import AssetSettings, MaterialSettings, ObjectSettings, PackSettings

FORMAT_VERSION = 2
"""Raise it, and add a step to `scene/migrations/`, whenever the meaning of a saved property changes."""

Fit = Literal["BOTH", "WIDE", "SLIM"]
"""The arms that a mesh is made for."""
BACKUP = "tiedup_backup"
"""Marks an action that keeps what a fix removed. It is never a clip."""
PREVIEW = "tiedup_preview"
"""Marks the game preview's collection and objects. They are never an asset."""


def pack_settings(scene: Scene) -> PackSettings:
    return scene.tiedup  # type: ignore[attr-defined]


def asset_settings(collection: Collection) -> AssetSettings:
    return collection.tiedup  # type: ignore[attr-defined]


def object_settings(obj: Object) -> ObjectSettings:
    return obj.tiedup  # type: ignore[attr-defined]


def material_settings(material: Material) -> MaterialSettings:
    return material.tiedup  # type: ignore[attr-defined]
