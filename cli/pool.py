"""Runs Blender in other processes, so that a crash fails only one file and its logging stays out of the report."""

import base64
import contextlib
import json
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, Self

from ..model.errors import TiedUpError
from ..pack.io.scratch import temporary_folder
from ..pack.launch import own_command

ANSWER = b"tiedup-answer "
"""Starts the line with which a worker answers, among whatever Blender prints."""
DEBUG = "TIEDUP_DEBUG"
"""Set this variable to see what Blender prints, tracebacks included."""

_MOST_BY_DEFAULT = 8
_WAIT_SECONDS = 0.1
"""How many seconds to wait at a time. On Windows, Ctrl+C does not end a wait."""


@dataclass(frozen=True)
class Job:
    function: str
    """The name of a function in `scene.jobs.headless`."""
    subject: str
    """The file that a failure is about."""
    arguments: Mapping[str, object] = field(default_factory=dict)


def blender_version() -> str:
    """The version that the workers will run, found without starting one."""
    if bpy := sys.modules.get("bpy"):
        return ".".join(map(str, bpy.app.version))
    from importlib import metadata

    return next((distribution.version for distribution in metadata.distributions(name="bpy")), "")


class _Worker:
    """One Blender process, started for its first job and again after a crash. It exits when the command does."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._temporary = contextlib.ExitStack()
        self._stopping = threading.Lock()
        """A job's thread stops its worker too. The pool must wait for that, or the next worker would race with it
        to remove the temporary folder."""

    def run(self, job: Job) -> object:
        if self.process is None:
            # Blender's temporary files go into a folder of ours, so that not even a crash leaves them behind.
            folder = str(self._temporary.enter_context(temporary_folder()))
            environment, pipe = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder), subprocess.PIPE
            self.process = subprocess.Popen(
                own_command("--worker"), stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env=environment
            )
        process = self.process
        assert process.stdin
        assert process.stdout
        with contextlib.suppress(OSError, ValueError):  # a worker that has died, or was stopped
            process.stdin.write(json.dumps(vars(job)).encode() + b"\n")
            process.stdin.flush()
            for line in process.stdout:
                if line.startswith(ANSWER) and line.endswith(b"\n"):
                    failure, result = pickle.loads(base64.b64decode(line.removeprefix(ANSWER)))
                    return TiedUpError(failure) if failure else result
                if os.environ.get(DEBUG):
                    sys.stderr.write(line.decode(errors="replace"))
        self.stop()
        return TiedUpError(f"Blender crashed on {job.subject} (status {process.returncode}). The file may be damaged.")

    def stop(self) -> None:
        with self._stopping:
            process, self.process = self.process, None
            if process and process.stdin and process.stdout:
                with contextlib.suppress(OSError):
                    process.stdin.close()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(1)
                process.kill()
                process.wait()
                process.stdout.close()
            self._temporary.close()


class Pool:
    def __init__(self, size: int | None = None) -> None:
        self._workers = [_Worker() for _ in range(size or min(os.cpu_count() or 1, _MOST_BY_DEFAULT))]
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()  # so that one that runs is taken first
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(self._workers))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.stop()

    def stop(self) -> None:
        """End the workers. A later job starts new ones."""
        for worker in self._workers:
            worker.stop()

    def map(self, jobs: Sequence[Job], progress: Callable[[int, int], None] | None = None) -> list[Any]:
        """Each job's result, or the TiedUpError that stopped it."""
        results = []
        if progress:
            progress(0, len(jobs))
        for future in [self._threads.submit(self._run, job) for job in jobs]:
            while not wait([future], _WAIT_SECONDS).done:
                pass
            results.append(future.result())
            if progress:
                progress(len(results), len(jobs))
        return results

    def call(self, job: Job) -> list[str]:
        """Run one job that answers with notes for the user."""
        (result,) = self.map([job])
        if isinstance(result, TiedUpError):
            raise result
        return result

    def _run(self, job: Job) -> object:
        worker = self._idle.get()
        try:
            return worker.run(job)
        finally:
            self._idle.put(worker)
