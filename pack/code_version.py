"""Tells this version of the add-on from every other, for what is remembered between exports."""

from functools import cache
from pathlib import Path

from .io.disk import digest

VERSION = "0.2.0"
"""That of the manifest and of `pyproject.toml`, neither of which every kind of installation has."""


@cache
def own_code() -> str:
    """A digest of the add-on's source, since a checkout changes without changing its version number."""
    folders = sorted(file.parent for file in Path(__file__).parent.parent.glob("*/__init__.py"))
    return digest(b"".join(file.read_bytes() for folder in folders for file in sorted(folder.rglob("*.py"))))
