"""Brings what earlier versions saved up to today's format. No other code knows of older files.

There is one module for each step. A step finds its own work, since an object or a material can be appended or linked
without its asset. Linked data is changed in memory only, and so again each time that the file is opened."""

import bpy
import numpy as np
from bpy.app import handlers

from . import to_format_2

_STEPS = (to_format_2.migrate,)
_newest_seen = [-1]


def migrate(*_: object, everything: bool = False) -> None:
    """Run every step.

    It is cheap unless data has come into the file since the last call. Blender 4.2 does not report an append or a
    link, so every operator calls this first."""
    newest = max(map(_newest, ("collections", "objects", "materials")))
    if everything or newest > _newest_seen[0]:
        are_done = [step() for step in _STEPS]
        _newest_seen[0] = newest if all(are_done) else -1


def _newest(kind: str) -> int:
    blocks = getattr(bpy.data, kind)
    numbers = np.empty(len(blocks), np.int32)
    blocks.foreach_get("session_uid", numbers)
    return int(numbers.max(initial=0))


@handlers.persistent
def _replaced(*_: object) -> None:
    migrate(everything=True)


HANDLERS = [
    (getattr(handlers, event), _replaced)
    for event in ("load_post", "undo_post", "redo_post", "blend_import_post")
    if hasattr(handlers, event)
]
