"""Walking the artist's own folders."""

import os
from collections.abc import Iterator
from pathlib import Path


def contents_of(path: Path) -> Iterator[Path]:
    """The path itself and, if it is a folder, all in it that is not hidden."""
    yield path
    for parent, folders, files in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in (*folders, *sorted(files)) if not name.startswith("."))
