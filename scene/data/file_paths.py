"""The paths that a `.blend` holds to other files."""

import bpy
from bpy.types import ID


def absolute_path(path: str, owner: ID) -> str:
    """A file saved on Windows has backslashes. Those of a network share stay, or it would read as Blender's `//`."""
    return path if path.startswith("\\\\") else bpy.path.abspath(path.replace("\\", "/"), library=owner.library)
