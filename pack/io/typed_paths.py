"""Paths as people type and paste them. Neither Windows' shells nor Blender's fields expand wildcards or `~`."""

import glob
import os
import re
from pathlib import Path

_VARIABLE = re.compile(r"^%(\w+)%(?=[\\/]|$)")
_HOME = re.compile(r"^~(?=[\\/]|$)")


def expanded(text: str) -> str:
    """Without the quotes of Explorer's Copy as Path, and with a leading `~` or `%APPDATA%` filled in.

    The name of something that exists is taken as it is.
    """
    if os.path.lexists(text):
        return text
    if os.name == "nt":  # no name there holds a quote, and cmd passes "C:\pack\" on as C:\pack"
        text = text.strip('"')
    elif len(text) > 2 and text[0] == text[-1] == '"':
        text = text[1:-1]
    text = _VARIABLE.sub(lambda found: os.environ.get(found[1], found[0]), text)
    return _HOME.sub(lambda _: str(Path.home()), text)


def matching(path: Path) -> list[Path]:
    """What `*` and `?` stand for in a path. One that exists, or matches nothing, stands for itself."""
    if os.path.lexists(path):
        return [path]
    pattern = str(path).replace("[", "[[]")
    return sorted(map(Path, glob.glob(pattern))) or [path]  # noqa: PTH207  (Path.glob takes no absolute pattern)
