"""What a command tells its caller: text for a person, one JSON object for a script, and the exit status."""

import errno
import json
import os
import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from ..model.errors import TiedUpError
from ..model.problems import Severity
from ..pack.io import disk
from ..validation.catalogue import refusal
from ..validation.framework import Finding, fails, tally
from ..validation.groups import Group, grouped

DONE, FAILED, UNUSABLE = 0, 1, 2

_COLOURS = {Severity.ERROR: "31", Severity.WARNING: "33", Severity.NOTE: "36"}
_BOLD, _FAINT = "1", "2"
_BAR = 24
_INDENT = "    "
_NARROWEST = 40
_REPORT_START = b'{\n  "ok": '


@dataclass
class Report:
    as_json: bool = False
    file: Path | None = None
    strict: bool = False
    findings: list[Finding] = field(default_factory=list)
    refusals: list[Finding] = field(default_factory=list)
    """Input that could not be used at all."""
    files: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)

    def refuse(self, error: TiedUpError, file: str = "") -> None:
        self.refusals.append(refusal(error, file=file))

    def add_new(self, other: "Report") -> None:
        """Take over what another run over the same files has found, without repeating anything."""
        self.refusals += [found for found in other.refusals if found not in self.refusals]
        self.findings += [found for found in other.findings if found not in self.findings]

    def progress(self, done: int, total: int) -> None:
        if total > 1 and sys.stderr.isatty():
            filled = _BAR * done // total
            line = f"[{'#' * filled}{'.' * (_BAR - filled)}] {done}/{total} files" if done < total else ""
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)

    def finish(self) -> int:
        """Print the report, clear it, and return the exit status."""
        if self.file:
            try:
                self.summary += _save_report(self.file, f"{self._json()}\n".encode())
            except TiedUpError as error:
                self.refuse(error)
        for finding in self.refusals:
            _print(f"tiedup: {_printable(finding.message)}", sys.stderr)
        for line in [self._json()] if self.as_json else [*_by_asset(self.findings), *map(_printable, self.summary)]:
            _print(line, sys.stdout)
        status = self._status()
        self.findings, self.refusals, self.files, self.summary = [], [], [], []
        return status

    def tally(self) -> str:
        return tally([*self.refusals, *self.findings])

    def _status(self) -> int:
        return UNUSABLE if self.refusals else FAILED if fails(self.findings, self.strict) else DONE

    def _json(self) -> str:
        findings = [finding.to_json() for finding in (*self.refusals, *self.findings)]
        return json.dumps({"ok": self._status() == DONE, "findings": findings, "files": self.files}, indent=2)


def _save_report(file: Path, data: bytes) -> list[str]:
    """Write the JSON report. A file in its way gets a backup, unless it is an earlier report."""
    with disk.writing_to(file):
        found = disk.read_if_there(file)
    if found and not found.startswith(_REPORT_START):
        return disk.save_with_backups({file: data}, file.parent)
    disk.save(file, data)
    return []


def _print(text: str, stream: TextIO) -> None:
    """Characters that the terminal cannot show are escaped."""
    try:
        print(text.encode(stream.encoding, "backslashreplace").decode(stream.encoding), file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the reader, such as head, has seen enough
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _styled(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text


def _printable(text: str) -> str:
    """Replace control characters, so that a file's text cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _wrapped(text: str) -> str:
    width = max(shutil.get_terminal_size().columns, _NARROWEST) if sys.stdout.isatty() else sys.maxsize
    lines = textwrap.wrap(_printable(text), width - len(_INDENT), break_long_words=False, break_on_hyphens=False)
    return "\n".join(_INDENT + line for line in lines)


def _by_asset(findings: Iterable[Finding]) -> Iterable[str]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.file, finding.asset].append(finding)
    for (file, asset), own in groups.items():
        yield _styled(_printable(f"{asset} ({file})" if asset and file else asset or file), _BOLD)
        for group in grouped(own):
            count = f" ({len(group.findings)})" * (len(group.findings) > 1)
            severity = _styled(group.severity, _COLOURS[group.severity])
            yield f"  {severity}: {group.title}{count} {_styled(f'[{group.rule}]', _FAINT)}"
            yield from _messages_and_hints(group)
        yield ""


def _messages_and_hints(group: Group) -> Iterable[str]:
    """A hint is printed once, after all the messages that it is for."""
    by_hint = defaultdict(list)
    for finding in group.findings:
        by_hint[finding.hint].append(finding.message)
    for hint, messages in by_hint.items():
        yield from map(_wrapped, messages)
        if hint:
            yield _styled(_wrapped(hint), _FAINT)
