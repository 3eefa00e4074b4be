"""The `tiedup` command: in this process with a shared Blender, which is quick, or as a process of its own."""

import contextlib
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

import tiedup_blender
from tiedup_blender.cli import commands
from tiedup_blender.cli.main import main
from tiedup_blender.cli.pool import Pool

COMMAND = [sys.executable, "-P", str(Path(tiedup_blender.__file__).with_name("batch.py")), "--"]


@dataclass
class Outcome:
    status: int
    out: str
    err: str
    opened: list[str] | None = None
    """The names of the files that Blender was given."""

    @property
    def report(self):
        return json.loads(self.out)

    def rules(self, severity=None):
        return [each["rule"] for each in self.report["findings"] if severity in (None, each["severity"])]

    @property
    def refusal(self):
        """The one line of a run that had unusable input."""
        assert self.status == 2, self
        (line,) = self.err.splitlines()
        assert line.startswith("tiedup: ")
        return line


@cache
def _pool():
    return Pool(1)  # its worker ends with this process


def tiedup(*arguments):
    """Paths must be absolute: the shared Blender stays in the folder where it started."""
    pool, opened = _pool(), []
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))

    def noting(jobs, progress=None):
        opened.extend(Path(job.subject).name for job in jobs)
        return Pool.map(pool, jobs, progress)

    with (
        mock.patch.object(commands, "Pool", lambda *_: contextlib.nullcontext(pool)),
        mock.patch.object(pool, "map", noting),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        status = main(list(map(str, arguments)))
    return Outcome(status, *(each.detach().getvalue().decode() for each in (out, err)), opened)


def start(*arguments, environment=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    return subprocess.Popen([*COMMAND, *map(str, arguments)], env=os.environ | (environment or {}), **options)


def run(*arguments, **options):
    with start(*arguments, **options) as process:
        out, err = process.communicate(timeout=300)
    return Outcome(process.returncode, out, err)
