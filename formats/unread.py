"""Names the keys of an imported file that nothing has read, so that none is passed over in silence."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from ..model.names import listed
from .cursor import WHOLE, Cursor, Reads

_ANYWHERE = "$schema comment comments _comment* __comment* //* credit credits author description format_version"
_Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Harmless:
    """The keys of one format that may stay unread, because they change neither the look nor the motion."""

    names: str = ""
    """Separated by spaces. A `*` stands for any letters."""
    usual: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    """Keys that are harmless only with one of these values."""
    has_spare_entries: bool = False
    """Whether a list's entry counts only once something refers to it, as in glTF."""

    def covers(self, key: str) -> bool:
        return any(fnmatchcase(key, name) for name in f"{_ANYWHERE} {self.names}".split())


def note_unread(cursor: Cursor, harmless: Harmless, notes: list[str]) -> None:
    """Add one note for the cursor's whole file, if it has such keys. Call it once the file has been read."""
    first: dict[str | int, _Path] = {}
    for path in _unread(cursor.top.value, (), cursor.source.reads or {}, harmless):
        first.setdefault(path[-1], path)
    if places := [_spelt(path) for key, path in first.items() if not harmless.covers(str(key))]:
        notes.append(
            f"{cursor.source.name} has {listed(places, 12)}, which the import does not use. "
            "The result may look or move differently."
        )


def _unread(value: object, path: _Path, reads: Reads, harmless: Harmless) -> Iterator[_Path]:
    read = reads.get(id(value), set())
    if WHOLE in read:
        return
    if isinstance(value, list):
        for index, inner in enumerate(value):
            if isinstance(inner, dict | list) and (id(inner) in reads or not harmless.has_spare_entries):
                yield from _unread(inner, (*path, index), reads, harmless)
    elif isinstance(value, dict):
        for key, inner in value.items():
            if key in read:
                yield from _unread(inner, (*path, key), reads, harmless)
            elif inner not in (None, "", [], {}, *harmless.usual.get(key, ())):
                yield (*path, key)


def _spelt(path: _Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else "." + json.dumps(step[:40])[1:-1] for step in path[-9:])
    return "".join(steps).removeprefix(".")
