"""Pictures that are still to be drawn: what each is made from, and drawing many on all the processor's cores.

Drawing is mostly Python, which one process runs on one core. The other cores get a Python each, with no Blender in it.
`multiprocessing` cannot start those, since Blender gives the add-on a package name that only Blender can import."""

import hashlib
import io
import os
import pickle
import subprocess
import sys
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from typing import IO, TypeVar, cast

import numpy as np

from ..model.game.generations import GENERATIONS
from ..model.game.standards import STANDARDS

T = TypeVar("T")
Progress = Callable[[int, int], None]
"""Is told how many are done, and how many there are."""

_PACKAGE = __name__.rsplit(".", 2)[0]
_CONSTANTS = (*GENERATIONS.values(), *STANDARDS.values())
"""Code compares these with `is`, so another process must use its own."""
_NUMBERS = {id(constant): number for number, constant in enumerate(_CONSTANTS)}
_MOST_PROCESSES = 8
_DRAWINGS_A_PROCESS = 6
"""With fewer than this for each, the work is done before another process has started."""


class _Writer(pickle.Pickler):
    """Leaves out what a dataclass has cached, so that the bytes depend on its content alone."""

    def reducer_override(
        self, obj: object
    ) -> tuple[Callable[..., object], tuple[object, ...], dict[str, object] | None]:
        if id(obj) in _NUMBERS:
            return _constant, (_NUMBERS[id(obj)],), None
        if isinstance(obj, Enum):  # by its name, since its value may be equal only to itself
            return getattr, (type(obj), obj.name), None
        if is_dataclass(obj) and not isinstance(obj, type):
            return object.__new__, (type(obj),), {field.name: getattr(obj, field.name) for field in fields(obj)}
        return NotImplemented


def _constant(number: int) -> object:
    return _CONSTANTS[number]


class _Reader(pickle.Unpickler):
    """Reads what was written under another name for this package."""

    def __init__(self, file: IO[bytes], package: str) -> None:
        super().__init__(file)
        self._package = package

    def find_class(self, module: str, name: str) -> object:
        is_ours = module.startswith(f"{self._package}.")
        return super().find_class(_PACKAGE + module.removeprefix(self._package) if is_ours else module, name)


def content_key(*content: object) -> str:
    """A digest of assets and other plain data, and of the libraries that draw and compress."""
    writer = _Writer(file := io.BytesIO())
    writer.fast = True  # or equal things would differ by whether they are one object
    writer.dump((np.__version__, zlib.ZLIB_RUNTIME_VERSION, content))
    return hashlib.sha256(file.getbuffer()).hexdigest()


def draw_all(drawings: Sequence[Callable[[], T]], progress: Progress | None = None) -> list[T]:
    """The result of each. A drawing is a `partial` of a module's function, and gives bytes, text or arrays."""
    waiting, results = deque(enumerate(drawings)), dict[int, T]()

    def take(draw: Callable[[Callable[[], T]], T]) -> bool:
        try:
            number, drawing = waiting.popleft()
        except IndexError:
            return False
        results[number] = draw(drawing)
        return True

    def feed(helper: _Helper) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):  # it has ended; what it had is drawn here
            helper.wait_until_ready()
            while take(helper.draw):
                pass

    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(drawings) // _DRAWINGS_A_PROCESS) - 1
    with ExitStack() as started:
        threads, helpers = started.enter_context(ThreadPoolExecutor(max(count, 1))), []
        with suppress(OSError):
            for _ in range(count):
                helpers.append(helper := _Helper())
                started.callback(helper.stop)
        fed = {helper: threads.submit(feed, helper) for helper in helpers}
        while take(_draw):
            if progress:
                progress(len(results), len(drawings))
        for helper, feeding in fed.items():
            if helper.is_ready:
                feeding.result()
    found = [results[number] if number in results else _draw(drawing) for number, drawing in enumerate(drawings)]
    if progress:
        progress(len(found), len(found))
    return found


def _draw(drawing: Callable[[], T]) -> T:
    with np.errstate(all="ignore"):  # a broken file may hold any number
        return drawing()


class _Helper:
    """A process that runs `serve`."""

    def __init__(self) -> None:
        batch = Path(__file__).resolve().parent.parent / "batch.py"
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(batch), "--", "--draw", _PACKAGE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self.is_ready = False

    def wait_until_ready(self) -> None:
        self.is_ready = pickle.load(self._answers)

    def draw(self, drawing: Callable[[], T]) -> T:
        _Writer(self._requests).dump(drawing)
        self._requests.flush()
        return cast(T, pickle.load(self._answers))

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # which closes its pipes and waits for it
            pass


def serve(package: str) -> None:
    """Draw what comes on standard input, until that ends. `package` is the sender's name for this one."""
    answer: object = True
    with suppress(EOFError):
        while True:
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            answer = _draw(_Reader(sys.stdin.buffer, package).load())
