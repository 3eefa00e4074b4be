"""Which data belongs to other files, and which datablocks use which."""

from collections import defaultdict
from collections.abc import Iterable

import bpy
from bpy.types import ID, Library, Scene


def library_of(block: ID) -> Library | None:
    """The file that a datablock is linked from, also if it is a library override."""
    return ((block.override_library and block.override_library.reference) or block).library


def is_linked(block: ID) -> bool:
    """Whether changes to it are lost when the file is opened again. An override loses most kinds of change too."""
    return bool(block.library or block.override_library)


def used_by(blocks: Iterable[ID]) -> set[ID]:
    """These and all that they use, at any depth. A driver that reads a scene does not use all that is in it."""
    uses = defaultdict(list)
    for block, users in bpy.data.user_map().items():
        for user in users:
            uses[user].append(block)
    waiting = list(blocks)
    found = set(waiting)
    for block in waiting:
        new = [used for used in uses[block] if used not in found and not isinstance(used, Scene)]
        found.update(new)
        waiting += new
    return found
