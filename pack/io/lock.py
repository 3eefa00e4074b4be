"""Lets one export at a time change a pack."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ...model.errors import TiedUpError
from ...model.game.layout import BOOKKEEPING
from .disk import writing_to
from .scratch import scratch_folder

LOCK = f"{BOOKKEEPING}/lock"
PATIENCE = 120
"""How many seconds to wait for another export."""


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a pack folder's lock. The holder may take it again, and the system frees it if the process dies."""
    lock = FileLock(folder.resolve() / LOCK, is_singleton=True)
    try:
        held: contextlib.AbstractContextManager[object] = lock.acquire(blocking=False)
    except Timeout:
        held = _wait_for(lock, folder)
    with held:
        yield


def _wait_for(lock: BaseFileLock, folder: Path) -> contextlib.AbstractContextManager[object]:
    # On Windows a lock that may not be written looks like one that is held. Only trying to write tells them apart.
    with writing_to(folder), scratch_folder(folder / BOOKKEEPING):
        pass
    try:
        return lock.acquire(timeout=PATIENCE)
    except Timeout as error:
        raise TiedUpError(f"Another export has been writing {folder} for {PATIENCE} s. Try again.") from error
