"""A pack's bookkeeping: which files the export wrote, for which asset, from which `.blend`."""

import json
import os
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any

from ..model.errors import TiedUpError
from ..model.game.layout import BOOKKEEPING
from .disk import read_if_there

VERSION = 1
LEDGER = f"{BOOKKEEPING}/ledger.json"
UNSAVED = "unsaved:"
"""The prefix of the name of a source that has not been saved yet."""


@dataclass(frozen=True)
class Owner:
    source: str
    origin: str
    files: list[str]
    lang: dict[str, dict[str, str]]


@dataclass
class Ledger:
    owners: dict[str, Owner] = field(default_factory=dict)
    digests: dict[str, list[str]] = field(default_factory=dict)
    """For each file, the content that is ours: one digest, or two while an export is under way."""
    builds: dict[str, Any] = field(default_factory=dict)
    """For each source, what `cache` needs to skip it."""
    description: str = ""

    def entries(self, path: str) -> dict[str, str]:
        """The owners' part of a lang file. Extra files come last in key order, and so overrule an asset's own name."""
        owners = (self.owners[key] for key in sorted(self.owners))
        return {key: text for owner in owners for key, text in owner.lang.get(path, {}).items()}

    @property
    def lang_files(self) -> set[str]:
        return {path for owner in self.owners.values() for path in owner.lang}

    @classmethod
    def read(cls, pack: Path) -> "Ledger":
        """A damaged ledger is treated as empty. No file then counts as ours, so none is lost."""
        try:
            saved = json.loads(read_if_there(pack / LEDGER) or b"")
            if saved["version"] > VERSION:
                raise TiedUpError(f"{pack} was written by a newer TiedUp Blender. Update it, or export elsewhere.")
            owners = {key: _owner(**owner) for key, owner in saved["owners"].items()}
            digests = {path: list(map(str, known)) for path, known in saved["digests"].items() if _is_inside(path)}
            return cls(owners, digests, dict(saved["builds"]), str(saved["description"]))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return cls()

    def to_bytes(self) -> bytes:
        return json.dumps({"version": VERSION, **vars(self)}, default=vars, sort_keys=True).encode()


def source_name(path: str, pack: Path) -> str:
    """A source as the ledger names it: relative to the pack, so that the two can move together."""
    return path if path.startswith(UNSAVED) else _relative(Path(path).absolute(), pack.absolute())


@lru_cache(maxsize=4096)  # resolving was a third of an unchanged rebuild
def _relative(source: Path, pack: Path) -> str:
    source, pack = source.resolve(), pack.resolve()
    return Path(os.path.relpath(source, pack) if source.drive == pack.drive else source).as_posix()


def _is_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # which takes both kinds of slash
    return not path.anchor and ".." not in path.parts


def _owner(source: Any, origin: Any, files: Any, lang: Any) -> Owner:
    entries = {path: dict(texts.items()) for path, texts in lang.items() if _is_inside(path)}
    return Owner(str(source), str(origin), list(filter(_is_inside, files)), entries)
