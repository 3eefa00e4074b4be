"""A pack's files as they would be after an export, without writing any."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...model.game.layout import MCMETA
from ...model.game.pack_paths import misplacement
from ..io.files import read_file
from ..io.folders import LITTER, files_in, is_content, walk
from .plan import Plan

UNWRITTEN = "unwritten"
"""The signature of a file that the plan changes."""
_HALVES = ("assets", "data")


class PlannedFiles(Mapping[str, bytes]):
    """Contents by posix path, in sorted order. A file on the disk is read only when it is asked for.

    The folder may also hold the artist's own work. The game reads none of that, so only its names are given.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        found = _signatures_in(plan.pack) | dict.fromkeys(plan.changes, UNWRITTEN)
        self.signatures = {path: found[path] for path in sorted(found) if plan.changes.get(path, b"") is not None}
        """For each file, a text that changes when the file does."""

    def __getitem__(self, path: str) -> bytes:
        if not self.signatures[path]:
            return b"{}"
        return self._plan.files[path] if path in self._plan.files else read_file(self._plan.pack / path)

    def __contains__(self, path: object) -> bool:
        return path in self.signatures

    def __iter__(self) -> Iterator[str]:
        return iter(self.signatures)

    def __len__(self) -> int:
        return len(self.signatures)

    def written_signatures(self) -> dict[str, str]:
        """The signatures once the plan has been carried out."""
        written = (path for path in self._plan.changes if path in self.signatures)
        return self.signatures | {path: _signature((self._plan.pack / path).stat()) for path in written}


def _signature(stat: os.stat_result) -> str:
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ino}"


def _signatures_in(pack: Path) -> dict[str, str]:
    """Empty for a file that the game does not read. Of any other folder than the two halves, one file is enough."""
    signatures = {}
    for top in (path for path in pack.iterdir() if not path.name.startswith(".")):
        if top.name in _HALVES and top.is_dir():
            for name, entry in files_in(top).items():
                with suppress(FileNotFoundError):
                    signatures[f"{top.name}/{name}"] = _signature(entry.stat())
        elif top.is_dir():
            inside = (name for name, entry in walk(top) if is_content(entry) and misplacement(f"{top.name}/{name}"))
            signatures |= {f"{top.name}/{name}": "" for name in islice(inside, 1)}
        elif top.is_file() and top.name.lower() not in LITTER:
            signatures[top.name] = _signature(top.stat()) if top.name in (MCMETA, "pack.png") else ""
    return signatures
