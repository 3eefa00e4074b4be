"""The project that the open file is part of, and the pack's settings with the project's in place."""

import contextlib
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import bpy
from bpy.types import Scene

from ...model.errors import TiedUpError
from ...model.game.fields import Json
from ...model.game.locations import Location
from ...model.kinds import Kind
from ...pack.project.project_file import Project, project_file, read_project
from .saved import pack_settings

_GIVEN: list[Path | None] = []


@contextlib.contextmanager
def given(file: Path | None) -> Iterator[None]:
    """Use this project file meanwhile, in place of searching for one. The command has one for all its files."""
    _GIVEN.append(file)
    try:
        yield
    finally:
        _GIVEN.pop()


def require_project() -> Project:
    """The open file's project, which is empty if there is none. Raises TiedUpError if `tiedup.toml` is broken."""
    folders = (Path(bpy.data.filepath).parent, Path()) if bpy.data.filepath else (Path(),)
    with contextlib.suppress(OSError):  # it may go, or the working folder may have gone
        if file := _GIVEN[-1] if _GIVEN else project_file(*folders):
            stat = os.stat(file)  # noqa: PTH116
            return _read(file, stat.st_mtime_ns, stat.st_size)
    return Project()


@lru_cache(maxsize=4)
def _read(file: Path, *_changes_with_the_file: int) -> Project:
    return read_project(file)


def project() -> Project:
    """The project, for panels and tools. An export uses `require_project`, so that a broken file stops it."""
    with contextlib.suppress(TiedUpError):
        return require_project()
    return Project()


def project_fields(kind: Kind, namespace: str, asset_id: str) -> Json:
    return project().fields_for(kind, Location(namespace, asset_id))


def namespace_of(scene: Scene) -> str:
    return project().namespace or pack_settings(scene).namespace.strip()


def creator_of(scene: Scene) -> str:
    return project().creator or pack_settings(scene).creator.strip()


def extra_files_of(scene: Scene) -> str:
    """The folder, as a path of Blender's; empty if there is none."""
    shared = project()
    return str(shared.path(shared.extra_files)) if shared.extra_files else pack_settings(scene).extra_files.strip()
