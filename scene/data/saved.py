"""The add-on's data in a `.blend`. `properties` declares it, as `tiedup` on collections, objects and so on."""

from typing import Any

FORMAT_VERSION = 1
"""Raise it, and migrate older files as they load, whenever the meaning of a saved property changes."""

BACKUP = "tiedup_backup"
"""Marks an action that keeps what a fix removed. It is never a clip."""
PREVIEW = "tiedup_preview"
"""Marks the game preview's collection and objects. They are never an asset."""


def saved(owner: Any) -> Any:
    """The settings of a scene, collection, object or material."""
    return owner.tiedup
