"""The other files that the open file reads: images, libraries, imported meshes and the like."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import bpy
from bpy.types import ID

from ..data.file_paths import absolute_path
from ..data.node_types import Node, Socket


@dataclass(frozen=True)
class NamedFiles:
    paths: list[str]
    """Absolute, and with links unresolved, since a link may be turned to another file."""
    are_relative: bool
    """Whether the `.blend` and its libraries name them all with `//`."""
    are_complete: bool
    """False if nodes compute a path, so that only evaluating them tells which file is read."""


def named_files() -> NamedFiles:
    """All the files that the open file and its libraries read."""
    imports = list(_import_sockets())
    typed = [socket for socket in imports if not socket.is_linked and socket.default_value]
    paths = [Path(path.replace("\\", "/")) for path in bpy.utils.blend_paths(absolute=True, packed=False) if path]
    meshes = [_absolute(socket.default_value, socket.id_data) for socket in typed]
    paths += [*meshes, *(path.with_suffix(".mtl") for path in meshes if path.suffix.lower() == ".obj")]
    paths += [tile for path in paths if "<" in path.name for tile in _siblings(path, "<.*>")]
    sequences = (_absolute(image.filepath, image) for image in bpy.data.images if image.source == "SEQUENCE")
    paths += [frame for path in sequences for frame in _siblings(path, r"\d+")]
    as_named = [*bpy.utils.blend_paths(packed=False), *(socket.default_value for socket in typed)]
    return NamedFiles(
        sorted({str(path) for path in paths if not os.path.isdir(path)}),  # noqa: PTH112  (never raises)
        all(path.startswith("//") for path in as_named if path),
        not any(socket.is_linked for socket in imports),
    )


def _import_sockets() -> Iterator[Socket]:
    """The path of each Import node of Geometry Nodes, which Blender leaves out of its own list of paths."""
    for tree in bpy.data.node_groups:
        yield from (
            cast(Node, node).inputs[0] for node in tree.nodes if node.bl_idname.startswith("GeometryNodeImport")
        )


def _absolute(path: str, owner: ID) -> Path:
    return Path(os.path.normpath(absolute_path(path, owner)))


def _siblings(path: Path, varying: str) -> list[Path]:
    """The tiles or frames of an image: the files whose names differ only in `varying`, such as <UDIM>."""
    return list(path.parent.glob("*".join(map(glob.escape, re.split(varying, path.name))))) if path.name else []
