"""How to run the add-on's own command in another process."""

import sys
from pathlib import Path


def blender_program() -> str:
    """The Blender that runs this code. Empty under plain Python, where Blender is only a module."""
    return getattr(getattr(sys.modules.get("bpy"), "app", None), "binary_path", "")


def own_command(*arguments: str) -> list[str]:
    batch = str(Path(__file__).resolve().parent.parent / "batch.py")
    if blender := blender_program():
        return [blender, "-b", "--factory-startup", "--disable-autoexec", "--python", batch, "--", *arguments]
    return [sys.executable, "-P", batch, "--", *arguments]
