"""Changes to a folder that happen whole or not at all."""

import contextlib
import hashlib
import itertools
import os
from collections import deque
from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial
from pathlib import Path

from ...model.errors import TiedUpError
from ...model.game.layout import BOOKKEEPING
from .scratch import scratch_folder

_IN_USE = (5, 32)
"""What Windows answers to a change of a file that is open: access denied, or a sharing violation."""
_LARGE = range(2**18, 2**24)
_hashed: deque[tuple[bytes, str]] = deque(maxlen=4)
"""The last few large files. An export hashes what the one before it wrote, and comparing is ten times as quick."""


def digest(data: bytes) -> str:
    if known := next((known for earlier, known in tuple(_hashed) if earlier == data), None):
        return known
    found = hashlib.sha256(data).hexdigest()
    if len(data) in _LARGE:
        _hashed.append((data, found))
    return found


def read_if_there(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


@contextlib.contextmanager
def writing_to(output: Path) -> Iterator[None]:
    """Turn an OSError into a one-line TiedUpError."""
    try:
        yield
    except OSError as error:
        raise TiedUpError(f"Cannot write {output}: {error.strerror or error}.") from error


def require_folder(folder: Path) -> None:
    """Raise TiedUpError now if it is clear that the folder cannot be written."""
    with writing_to(folder):
        existing = next((ancestor for ancestor in (folder, *folder.absolute().parents) if ancestor.exists()), None)
    if existing is None:
        raise TiedUpError(f"Cannot write {folder}: there is no drive or share {folder.absolute().drive}.")
    if not existing.is_dir():
        raise TiedUpError(f"Cannot write {folder}: {existing} is a file, not a folder.")
    if not os.access(existing, os.W_OK):
        raise TiedUpError(f"Cannot write {folder}: {existing} is read-only.")


def replace_files(changes: Mapping[Path, bytes | None], scratch: Path) -> None:
    with Staging(scratch) as staging:
        staging.replace_files(changes)


class Staging(contextlib.ExitStack):
    """Room inside `scratch` for one change of files, or for several in a row. It is made when it is first needed."""

    def __init__(self, scratch: Path) -> None:
        super().__init__()
        self._scratch, self._numbers = scratch, itertools.count()
        self._by_disk: dict[int, Path] = {}

    def replace_files(self, changes: Mapping[Path, bytes | None]) -> None:
        """Write each file, or remove it for None, in the order given. After a failure all are as they were.

        Everything that needs room on the disk is staged first, so only renames touch the real files.
        A link is written through. Removing one leaves the file that it leads to.
        """
        if not self._by_disk:
            usual = self.enter_context(scratch_folder(self._scratch))
            self._by_disk[usual.stat().st_dev] = usual
        steps = [self._step(path, data) for path, data in changes.items()]
        with contextlib.ExitStack() as undo:
            for path, new, old in steps:
                missing = itertools.takewhile(lambda ancestor: not ancestor.exists(), path.parents)
                for folder in reversed(list(missing)):
                    undo.callback(_undo, folder.rmdir)
                undo.callback(_undo, partial(_put, old, path))
                with _unless_in_use(path):
                    _put(new, path)
            undo.pop_all()

    def _step(self, path: Path, data: bytes | None) -> tuple[Path, Path | None, Path | None]:
        """The file to change, and what it is to be and has been."""
        if data is None and path.is_symlink():
            link = self._free_name(path)
            link.symlink_to(path.readlink())
            return path, None, link
        path = Path(os.path.realpath(path))
        return path, self._staged(path, data), self._kept(path)

    def _free_name(self, path: Path) -> Path:
        """A rename cannot leave its disk, and a link may lead to another."""
        folder = next(ancestor for ancestor in path.absolute().parents if ancestor.exists())
        disk = folder.stat().st_dev
        if disk not in self._by_disk:
            self._by_disk[disk] = self.enter_context(scratch_folder(folder))
        return self._by_disk[disk] / str(next(self._numbers))

    def _staged(self, path: Path, data: bytes | None) -> Path | None:
        if data is None:
            return None
        file = self._free_name(path)
        file.write_bytes(data)
        return file

    def _kept(self, path: Path) -> Path | None:
        """What the file holds now. Windows may refuse to remove a second name of a file that is in use."""
        if os.name != "nt" and path.is_file():
            with contextlib.suppress(OSError):  # not every disk lets a file have two names
                os.link(path, second_name := self._free_name(path))
                return second_name
        return self._staged(path, read_if_there(path))


@contextlib.contextmanager
def _unless_in_use(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        if getattr(error, "winerror", 0) not in _IN_USE or not path.exists():
            raise
        if not os.access(path, os.W_OK):
            raise TiedUpError(f"Cannot write {path}: it is read-only.") from error
        raise TiedUpError(
            f"Cannot write {path}: another program seems to have it open. The game holds a zip while that pack is on, "
            "so turn the pack off, or export to a folder."
        ) from error


def _put(file: Path | None, path: Path) -> None:
    if file is None:
        path.unlink(missing_ok=True)
        return
    if path.is_dir():
        raise TiedUpError(f"Cannot write {path}: a folder of that name is in the way.")
    require_folder(path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    file.replace(path)


def _undo(step: Callable[[], None]) -> None:
    # The step that failed may fail again, and the others must still be undone.
    with contextlib.suppress(OSError, TiedUpError):
        step()


def save(path: Path, data: bytes) -> None:
    """Write one file outside a pack."""
    with writing_to(path):
        if path.is_char_device() or path.is_fifo():  # such as /dev/stdout, which a rename would destroy
            path.write_bytes(data)
            return
        path = Path(os.path.realpath(path))
        require_folder(path.parent)
        replace_files({path: data}, path.parent)


def save_with_backups(files: Mapping[Path, bytes | None], folder: Path, replaceable: Container[Path] = ()) -> list[str]:
    """Write or remove several files outside a pack, all or none. Returns a sentence for each backup.

    A different file that is in the way is kept among this folder's backups, unless it is `replaceable`.
    """
    backups: dict[Path, bytes | None] = {}
    changes, sentences = {}, []
    with writing_to(folder):
        require_folder(folder)
        for path, data in files.items():
            if (found := read_if_there(path)) != data:
                changes[path] = data
                if found is not None and path not in replaceable:
                    name = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name
                    backups[backup := free_backup(folder, name, found)] = found
                    sentences.append(f"The earlier {name} is kept as {backup}.")
        replace_files(backups | changes, folder)
    return sentences


def free_backup(folder: Path, name: str, data: bytes) -> Path:
    """Where to keep a folder's file so that no earlier backup with other content is lost."""
    path = folder / BOOKKEEPING / "backups" / name
    candidates = (path.with_stem(f"{path.stem}.{n}") if n > 1 else path for n in itertools.count(1))
    return next(candidate for candidate in candidates if not candidate.exists() or read_if_there(candidate) == data)
