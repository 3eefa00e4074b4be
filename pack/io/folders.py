"""Walking the artist's own folders, and the links in them."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

LITTER = ("thumbs.db", "desktop.ini")
_SIGNS_OF_A_PROJECT = (".git", ".hg", ".svn", "tiedup.toml", "blender_manifest.toml", "pyvenv.cfg")
"""A repository, a pack's project, a Blender extension or a Python environment."""


def walk(folder: Path, is_closed: Callable[[str], bool] = lambda _: False) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All in a folder that is not hidden, at any depth, each with its posix path from there.

    A link to a folder is followed once, and never to a folder that it lies in, so a circle of links ends.
    A folder whose path `is_closed` is given, but not entered.
    """
    followed: set[Path] = set()
    waiting: list[tuple[str, str, tuple[Path, ...]]] = [("", str(folder), (_real(folder),))]
    for prefix, current, entered in waiting:
        for entry in _entries(current):
            yield prefix + entry.name, entry
            if entry.is_dir(follow_symlinks=False):
                waiting += [] if is_closed(entry.path) else [(f"{prefix}{entry.name}/", entry.path, entered)]
            elif entry.is_symlink() and os.path.isdir(entry.path) and not is_closed(entry.path):  # noqa: PTH112
                link, target = _real(current) / entry.name, _real(entry.path)
                if link not in followed and not any(place.is_relative_to(target) for place in (link, *entered)):
                    followed.add(link)
                    waiting.append((f"{prefix}{entry.name}/", entry.path, (*entered, target)))


def contents_of(path: Path) -> Iterator[Path]:
    """The path itself and, if it is a folder, all in it that is not hidden."""
    yield path
    yield from (path / name for name, _ in walk(path))


def files_in(folder: Path) -> dict[str, os.DirEntry[str]]:
    """A folder's files by their posix paths from there."""
    return {name: entry for name, entry in walk(folder) if is_content(entry)}


def blends_in(folder: Path) -> list[Path]:
    """At any depth, passing over other projects, and hidden files and folders such as the `._` twins of macOS."""
    found = walk(folder, is_project)
    return sorted(folder / name for name, entry in found if name.lower().endswith(".blend") and is_content(entry))


def projects_in(folder: Path) -> list[Path]:
    """The folders that `blends_in` passes over as other projects."""
    return [
        folder / name for name, entry in walk(folder, is_project) if not is_content(entry) and is_project(entry.path)
    ]


def is_project(folder: str | Path) -> bool:
    return any(os.path.lexists(Path(folder, sign)) for sign in _SIGNS_OF_A_PROJECT)


def _real(path: Path | str) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it does not raise on a link to itself


def is_content(entry: os.DirEntry[str]) -> bool:
    """Whether it is an ordinary file, and not one that a file manager has left behind."""
    is_file = os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file()  # noqa: PTH113  (never raises)
    return is_file and entry.name.lower() not in LITTER


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((entry for entry in entries if not entry.name.startswith(".")), key=lambda entry: entry.name)
    except OSError:
        return []
