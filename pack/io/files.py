"""The files of a folder, a zip or a jar, behind one mapping that reads each only when asked."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from ...model import limits
from ...model.errors import FormatError, TiedUpError
from ...model.game import layout

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LITTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
_SIZE_LIMITS = {".glb": limits.GLB_SIZE, ".json": limits.JSON_SIZE, ".mcmeta": limits.JSON_SIZE}
_PACK_TOP = re.compile(rf"((?:[^/]+/)*?)(?:{re.escape(layout.MCMETA)}$|assets/|data/)")
# zipfile has no one error of its own: an unknown method is a RuntimeError, and a bad offset a ValueError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OverflowError)


@dataclass(frozen=True)
class _Entry:
    size: int
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Member:
    """An entry of a zip. The game is far less forgiving about these than `Files` is."""

    name: bytes
    """Exactly as it is stored."""
    method: int
    """The number of its compression method."""
    path: str
    """Its name in `Files`, with any wrapper. Empty for a folder or for litter."""


class Files(Mapping[str, bytes]):
    """Contents by posix path, in sorted order. Reading a damaged or oversized file raises TiedUpError."""

    def __init__(self, entries: Mapping[str, _Entry], unwrap: bool, members: Sequence[Member] | None = None) -> None:
        self.members = members
        """A zip's entries as it lists them; None for a folder."""
        tops = {found[1] for name in entries if unwrap and (found := _PACK_TOP.match(name))}
        self.wrapper = tops.pop() if len(tops) == 1 else ""
        """The folder, with its slash, that the whole pack was found in. The paths leave it out."""
        self._entries = {
            name.removeprefix(self.wrapper): entries[name] for name in sorted(entries) if name.startswith(self.wrapper)
        }

    def __getitem__(self, name: str) -> bytes:
        limits.IMPORT_DATA.spend(self._entries[name].size / limits.MEGABYTE, "The pack")
        return _read(name, self._entries[name])

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


@contextmanager
def open_files(path: str | Path, unwrap: bool = True) -> Iterator[Files]:
    """A folder's or an archive's files, less hidden ones and what file managers leave behind.

    With `unwrap`, a pack that lies wholly inside one folder is read from there."""
    path = Path(path)
    with _opening(path):
        archive = None if path.is_dir() else zipfile.ZipFile(_regular(path))
    if archive is None:
        with _opening(path):
            files = Files(_folder_entries(path), unwrap)
        yield files
    else:
        with archive:
            entries, members = _archive_entries(archive, path.name)
            yield Files(entries, unwrap, members)


def read_file(path: Path, limit: limits.Limit | None = None) -> bytes:
    """One file outside any pack, within `limit` or else the one that goes with its suffix."""
    with _opening(path):
        entry = _Entry(_regular(path).stat().st_size, path.read_bytes)
    return _read(path.name, entry, limit)


def _regular(path: Path) -> Path:
    if path.exists() and not path.is_file():  # reading a pipe would wait for ever
        raise TiedUpError(f"{path} is not an ordinary file.")
    return path


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TiedUpError(f"Cannot open {error.filename or path}: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        message = f"{path.name} has a name that is not UTF-8, so the game cannot open it either. Zip it again."
        raise FormatError(message) from error
    except _DAMAGE as error:
        if path.suffix.lower() not in (".zip", ".jar"):
            raise FormatError(f"{path.name} is not a pack's folder or zip, a .glb or a .json file.") from error
        raise FormatError(f"{path.name} is not a zip file, or is damaged: {error}.") from error


def _read(name: str, entry: _Entry, limit: limits.Limit | None = None) -> bytes:
    if limit := limit or _SIZE_LIMITS.get(PurePosixPath(name).suffix.lower()):
        limit.enforce_bytes(entry.size, name)
    try:
        return entry.read()
    except OSError as error:
        raise TiedUpError(f"Cannot read {name}: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise FormatError(f"{name} is damaged in its archive: {error}.") from error


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _LITTER


def _folder_entries(root: Path) -> dict[str, _Entry]:
    entries: dict[str, _Entry] = {}
    inside = root.resolve()
    waiting = [root]
    for folder in waiting:
        with os.scandir(folder) as listing:
            children = [child for child in listing if not _is_litter(child.name)]
        for child in children:
            path = Path(child.path)
            name = path.relative_to(root).as_posix()
            if child.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(inside):
                raise TiedUpError(f"{name} is a link that leads outside {inside.name}. Put a copy in its place.")
            if child.is_dir():
                leads_back = child.is_symlink() and any(map(path.samefile, path.parents))
                waiting += [] if leads_back else [path]
            elif child.is_file():
                entries[name] = _Entry(child.stat().st_size, path.read_bytes)
        limits.ARCHIVE_ENTRIES.enforce(len(entries) + len(waiting) - 1, inside.name)
    limits.ARCHIVE_SIZE.enforce_bytes(sum(entry.size for entry in entries.values()), inside.name)
    return entries


def _archive_entries(archive: zipfile.ZipFile, subject: str) -> tuple[dict[str, _Entry], list[Member]]:
    listing = archive.infolist()
    limits.ARCHIVE_ENTRIES.enforce(len(listing), subject)
    unpacked, packed = (sum(getattr(member, size) for member in listing) for size in ("file_size", "compress_size"))
    limits.ARCHIVE_SIZE.enforce_bytes(unpacked, subject)
    if unpacked > 64 * limits.MEGABYTE:
        limits.ARCHIVE_RATIO.enforce(unpacked // max(packed, 1), f"{subject}, unpacked,")
    entries, members = {}, []
    for member in listing:
        stored_name = member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_NAME else "cp437")
        name = stored_name.decode(errors="replace").replace("\\", "/").replace("\0", "\ufffd")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match(r"/.|(?:.*/)?[A-Za-z]:", name):
            raise FormatError(f"{subject} has an entry that leads outside it: {member.filename!r}.")
        if member.flag_bits & _ENCRYPTED:
            raise FormatError(f"{subject} is encrypted. Zip it again without a password.")
        path = "" if name.endswith("/") or any(map(_is_litter, parts)) else "/".join(parts)
        if path:
            entries[path] = _Entry(member.file_size, partial(_unpack, archive, member))
        members.append(Member(stored_name, member.compress_type, path))
    return entries, members


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        return file.read(member.file_size + 1)  # with no size, an entry that understates its own is inflated whole
