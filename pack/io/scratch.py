"""Folders for work in progress. Each goes when its work ends or, if its process is killed, when the next is made."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

_PREFIX, _DIGITS = ".tiedup-", 12
_LOCK = ".lock"
"""Held while the folder is in use. The system frees it if the process dies."""


@contextlib.contextmanager
def scratch_folder(parent: Path, mode: int = 0o777) -> Iterator[Path]:
    """A folder that is removed afterwards.

    It does not use `tempfile`, which on Windows hangs where it may not write, and makes files that only their owner
    can read."""
    clear_abandoned(parent)
    with removed_if_empty(parent):
        while True:  # another process may take a new folder for an abandoned one, before it is locked
            folder = parent / f"{_PREFIX}{os.urandom(_DIGITS // 2).hex()}"
            lock = FileLock(folder / _LOCK)
            try:
                folder.mkdir(mode, parents=True)
                with contextlib.suppress(Timeout, FileNotFoundError):
                    lock.acquire(blocking=False)
                if lock.is_locked and (folder / _LOCK).exists():
                    yield folder
                    return
            finally:
                lock.release()
                shutil.rmtree(folder, ignore_errors=True)


def temporary_folder() -> contextlib.AbstractContextManager[Path]:
    """A private scratch folder among the system's temporary files."""
    return scratch_folder(Path(tempfile.gettempdir()), 0o700)


def clear_abandoned(parent: Path) -> None:
    """Remove the scratch folders here that no living process holds."""
    for folder in parent.glob(_PREFIX + "[0-9a-f]" * _DIGITS):
        with contextlib.suppress(OSError):  # which a Timeout is too
            if not folder.is_symlink():
                with FileLock(folder / _LOCK).acquire(blocking=False):
                    shutil.rmtree(folder, ignore_errors=True)
                if os.name == "nt":  # where the lock could not be removed while it was open
                    (folder / _LOCK).unlink(missing_ok=True)
                    folder.rmdir()


@contextlib.contextmanager
def removed_if_empty(folder: Path) -> Iterator[None]:
    """Afterwards, remove this folder and its parents if they are not there now and are empty then."""
    missing = [place for place in (folder, *folder.parents) if not os.path.lexists(place)]
    try:
        yield
    finally:
        for place in missing:
            with contextlib.suppress(OSError):
                place.rmdir()
