"""What is on the disk, read without the add-on's code."""

import json
import os
import zipfile

import pytest


def contents(pack):
    """A folder's or a zip's files by path; a folder's dot-folder is left out."""
    if pack.is_file():
        with zipfile.ZipFile(pack) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    paths = sorted(path.relative_to(pack).as_posix() for path in pack.rglob("*") if path.is_file())
    return {path: (pack / path).read_bytes() for path in paths if not path.startswith(".tiedup/")}


def backups(folder):
    return contents(folder / ".tiedup" / "backups")


def identities(folder):
    """Changes when any file is written again, even with the same bytes and within one tick of the clock."""
    return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in folder.rglob("*") if path.is_file()}


def put(path, data):
    """Bytes as they are, and anything else as JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
    return path


needs_links = pytest.mark.skipif(os.name != "posix", reason="making a link needs a privilege")
