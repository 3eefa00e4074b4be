"""A pack's bookkeeping: which files the export wrote, for which asset, from which `.blend`."""

import json
import math
import operator
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ...formats.jsonfile import SURROGATE
from ...model.errors import TiedUpError
from ...model.game.fields import Json
from ...model.game.layout import BOOKKEEPING
from ..io.disk import read_if_there

VERSION = 1
LEDGER = f"{BOOKKEEPING}/ledger.json"
UNSAVED = "unsaved:"
"""The prefix of the name of a source that has not been saved yet."""
UNFINISHED = "unfinished"
"""Owns the lang entries of an export under way, so that the next one removes them if this one is killed."""

_LEADS_OUTSIDE = re.compile(r"[/\\]|.:|(?:.*[/\\])?\.\.(?:$|[/\\])", re.DOTALL)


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
    builds: dict[str, Json] = field(default_factory=dict)
    """For each source, what `cache` needs to skip it."""
    description: str = ""
    muted: dict[str, list[str]] = field(default_factory=dict)
    """The muted rules of each owner that has any."""
    links: dict[str, str] = field(default_factory=dict)
    """For each source that was reached through a link, the path that led to it."""
    is_damaged: bool = False
    """True if there is a ledger, but this empty one stands in for it. No file then counts as ours, so none is lost."""

    def entries(self, path: str) -> dict[str, str]:
        """The entries that the owners put into a lang file.

        Extra files sort last, and so overrule an asset's own name."""
        owners = (self.owners[key] for key in sorted(self.owners))
        return {key: text for owner in owners for key, text in owner.lang.get(path, {}).items()}

    @property
    def lang_files(self) -> set[str]:
        return {path for owner in self.owners.values() for path in owner.lang}

    @classmethod
    def read(cls, pack: Path) -> "Ledger":
        data = read_if_there(pack / LEDGER)
        if data is None:
            return cls()
        try:
            saved = json.loads(data)
            if operator.index(saved["version"]) > VERSION:
                raise TiedUpError(f"{pack} was written by a newer TiedUp Blender. Update it, or export elsewhere.")
            _names(list(saved["digests"]))
            return cls(
                {key: _owner(**owner) for key, owner in saved["owners"].items()},
                {path: _names(known) for path, known in saved["digests"].items() if _is_inside(path)},
                dict(saved["builds"].items()),
                _text(saved["description"]),
                {key: _names(rules) for key, rules in saved.get("muted", {}).items()},
                {name: _name(link) for name, link in saved.get("links", {}).items()},
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return cls(is_damaged=True)

    def to_bytes(self) -> bytes:
        saved = {key: value for key, value in vars(self).items() if key != "is_damaged"}
        return json.dumps({"version": VERSION, **saved}, default=vars, sort_keys=True).encode()


def source_name(path: str, pack: Path) -> str:
    """A source as the ledger names it: relative to the pack, so that the two can move together."""
    if path.startswith(UNSAVED):
        return path
    source, folder = os.path.realpath(path), os.path.realpath(pack)
    is_on_one_drive = os.path.splitdrive(source)[0] == os.path.splitdrive(folder)[0]
    return (os.path.relpath(source, folder) if is_on_one_drive else source).replace(os.sep, "/")


def is_lang_entry(key: str, text: object) -> bool:
    """Whether it can be written as UTF-8 JSON that the game takes. The game takes a number for its digits."""
    if isinstance(text, str):
        return not SURROGATE.search(key + text)
    return not SURROGATE.search(key) and (isinstance(text, int) or (isinstance(text, float) and math.isfinite(text)))


# These raise ValueError or TypeError for what no export has written.


def _text(value: str) -> str:
    if SURROGATE.search(value):
        raise ValueError(value)
    return value


def _name(value: str) -> str:
    """Unlike text, a file's name may hold the surrogates that stand for bytes which are not UTF-8."""
    if b"\0" in os.fsencode(value):
        raise ValueError(value)
    return value


def _names(values: object) -> list[str]:
    if not isinstance(values, list):
        raise TypeError(values)
    _name("".join(values))
    return values


def _is_inside(name: str) -> bool:
    return not _LEADS_OUTSIDE.match(name)


def _owner(source: str, origin: str, files: object, lang: dict[str, dict[str, str]]) -> Owner:
    entries = {path: texts for path, texts in lang.items() if _is_inside(_name(path))}
    if not all(is_lang_entry(*entry) for texts in entries.values() for entry in texts.items()):
        raise ValueError(lang)
    return Owner(_name(source), _name(origin), list(filter(_is_inside, _names(files))), entries)
