"""Lets one export at a time change a pack."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from ..model.errors import TiedUpError
from ..model.game.layout import BOOKKEEPING

LOCK = f"{BOOKKEEPING}/lock"
PATIENCE = 120
"""How many seconds to wait for another export."""


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a pack folder's lock. The holder may take it again, and the system frees it if the process dies."""
    lock = FileLock(folder.resolve() / LOCK, is_singleton=True)
    try:
        held = lock.acquire(timeout=PATIENCE)
    except Timeout as error:
        raise TiedUpError(f"Another export has been writing {folder} for {PATIENCE} s. Try again.") from error
    with held:
        yield
