"""The other end of `pool`: runs jobs in Blender until its input ends."""

import base64
import json
import os
import pickle
import queue
import signal
import sys
import tempfile
import threading
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from .. import register
from ..model.errors import TiedUpError
from ..pack.io.scratch import clear_abandoned
from .pool import ANSWER, DEBUG

_LIBRARIES = "libgl1 libsm6 libxfixes3 libxi6 libxrender1 libxkbcommon0 libxxf86vm1 libgomp1"


def serve() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the command's to handle
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    commands_temporary_files = Path(tempfile.gettempdir()).parent

    # On Windows, loading a library waits while another thread reads standard input, so the jobs get their own handle.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def listen() -> None:
        for line in requests:
            jobs.put(line)
        clear_abandoned(commands_temporary_files)  # in case it was killed
        os._exit(0)  # even in the middle of a job

    threading.Thread(target=listen, daemon=True).start()
    while True:
        answer = _answer(**json.loads(jobs.get()))
        sys.stdout.flush()
        sys.stdout.buffer.write(b"\n" + ANSWER + base64.b64encode(pickle.dumps(answer)) + b"\n")
        sys.stdout.buffer.flush()


def _answer(function: str, subject: str, arguments: dict[str, object]) -> tuple[str, object]:
    try:
        return "", getattr(_jobs(), function)(**arguments)
    except TiedUpError as error:
        return str(error), None
    except Exception as error:  # one file's trouble must not end the batch
        traceback.print_exc()
        return f"Failed on {subject}: {error!r}. Run again with {DEBUG}=1, and report what it prints.", None


@cache
def _jobs() -> ModuleType:
    try:
        import bpy  # noqa: F401
    except ImportError as error:
        raise TiedUpError(f"Cannot load Blender: {error}. On Debian or Ubuntu, install {_LIBRARIES}.") from error
    from ..scene.jobs import headless

    register()
    return headless
