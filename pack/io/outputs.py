"""Files that are made again and again outside a pack, such as a sheet or a gallery, and that people may edit."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ...model.game.layout import BOOKKEEPING
from ..code_version import own_code
from . import disk

_RECORD = f"{BOOKKEEPING}/written.json"
"""The digest of what was last written under each name in a folder."""
_KEYS = f"{BOOKKEEPING}/made_from.json"
"""For some of those names, a digest of the file together with the key of what it was made from."""


def save_outputs(
    folder: Path, files: Mapping[str, bytes], whole_subfolder: str = "", keys: Mapping[str, str] | None = None
) -> list[str]:
    """Write all the files or none. Returns a sentence for each that was edited or is not ours, and has a backup.

    What an earlier call put in `whole_subfolder`, and this one does not, is removed unless it was edited.
    `keys` say what some of the files were made from, for `still_valid`.
    """
    with disk.writing_to(folder):
        record = _read_record(folder)
        stale = [name for name in record if name.partition("/")[0] == whole_subfolder and name not in files]
        ours = {folder / name for name in (*files, *stale) if _matches(folder, name, record)}
    new = {name: known for name, known in record.items() if name not in stale}
    new |= {name: disk.digest(data) for name, data in files.items()}
    changes: dict[Path, bytes | None] = {folder / name: None for name in stale if folder / name in ours}
    changes |= {folder / name: data for name, data in files.items()}
    changes[folder / _RECORD] = json.dumps(new, indent=0, sort_keys=True).encode()
    if keys:
        seals = {name: seal for name, seal in _read_record(folder, _KEYS).items() if name in new}
        seals |= {name: _seal(key, files[name]) for name, key in keys.items()}
        changes[folder / _KEYS] = json.dumps(seals, indent=0, sort_keys=True).encode()
    return disk.save_with_backups(changes, folder, replaceable={*ours, folder / _RECORD, folder / _KEYS})


def still_valid(folder: Path, keys: Mapping[str, str]) -> dict[str, bytes]:
    """The files that this very code saved with these keys, and that nobody has changed since."""
    with disk.writing_to(folder):
        seals = _read_record(folder, _KEYS)
        found = {name: disk.read_if_there(folder / name) for name in keys if name in seals}
    return {name: data for name, data in found.items() if data and seals[name] == _seal(keys[name], data)}


def _seal(key: str, data: bytes) -> str:
    return disk.digest(f"{own_code()} {key} ".encode() + data)


def is_ours(file: Path) -> bool:
    """Whether `save_outputs` wrote it into its folder, and nobody has changed it since."""
    return _matches(file.parent, file.name, _read_record(file.parent))


def _matches(folder: Path, name: str, record: Mapping[str, object]) -> bool:
    found = disk.read_if_there(folder / name) if name in record else None
    return found is not None and disk.digest(found) == record[name]


def _read_record(folder: Path, name: str = _RECORD) -> dict[str, object]:
    """Empty if it is damaged, so that every file counts as somebody else's."""
    with suppress(ValueError, AttributeError, RecursionError):
        saved = json.loads(disk.read_if_there(folder / name) or b"{}")
        return {name: known for name, known in saved.items() if ".." not in Path(name).parts}
    return {}
