"""Many `.blend` files to one pack."""

import contextlib
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ..exporting.options import Options
from ..model.errors import TiedUpError
from ..model.names import counted
from ..model.problems import Severity
from ..pack.clashes import without_clashes
from ..pack.folders import contents_of
from ..pack.ledger import Ledger
from ..pack.output import require_writable, working_folder, write_pack
from ..pack.source import Source
from .cache import Cache, mod_files
from .pool import Job, Pool, blender_version
from .report import Report

_POLL_SECONDS = 0.3


def given_or_open(paths: Sequence[Path]) -> Sequence[Path]:
    """With no path, the file that Blender was started on."""
    opened = getattr(getattr(sys.modules.get("bpy"), "data", None), "filepath", "")
    if not paths and not opened:
        raise TiedUpError("Name at least one PATH.")
    return paths or [Path(opened)]


def is_blend(path: Path) -> bool:
    """Blender's own backups, such as `.blend1`, count if they are asked for by name."""
    return path.suffix.lower().rstrip("0123456789") == ".blend"


def blends_in(folder: Path) -> list[Path]:
    """At any depth, passing over hidden files and folders, such as the `._` twins that macOS leaves."""
    return sorted(path for path in contents_of(folder) if path.suffix.lower() == ".blend" and path.is_file())


@dataclass
class Batch:
    paths: Sequence[Path]
    options: Options
    pool: Pool
    report: Report
    inputs: set[Path] = field(default_factory=set)
    """The images, libraries and extra files that the exports so far have read."""

    def export(self, output: Path) -> bool:
        """Returns False if an input was saved while it was being read."""
        require_writable(output)
        started = time.perf_counter()
        cache = Cache(working_folder(output), self.options, blender_version())
        blends = self._blends()
        recalled = {blend: source for blend in blends if (source := cache.recall(blend))}
        fresh = self._build([blend for blend in blends if blend not in recalled], output)
        for source in fresh.values():
            cache.stamp(source)
        sources = [source for blend in blends if (source := recalled.get(blend) or fresh.get(blend))]
        self.inputs |= {Path(path) for source in sources for path in source.inputs}
        self._report_findings(sources)
        # A folder with no .blend at all is more likely a mistake than a wish to empty the pack.
        scanned = [
            path for path in self.paths if path.is_dir() and any(candidate.is_relative_to(path) for candidate in blends)
        ]
        written = write_pack(output, sources, scanned)
        self.report.findings += written.findings
        self.report.files += written.files
        if sources:
            self.report.summary.append(
                f"Exported {counted(len(written.assets), 'asset')} from {counted(len(blends), 'file')} "
                f"({len(recalled)} unchanged) to {output} in {time.perf_counter() - started:.1f} s: "
                f"{self.report.tally()}."
            )
        return all(source.stamp for source in sources)

    def check(self) -> None:
        sources = list(self._build(self._blends(), None).values())
        self._report_findings(sources)
        self.report.findings += without_clashes(sources, Ledger(), Path())[1]

    def watch(self, output: Path) -> None:
        """Ends only by KeyboardInterrupt."""
        while True:
            before, mod = _times(self._watched()), _times(mod_files(self.options))
            is_current = self.export(output)
            # A save during the export counts; an input that the export has only now named does not.
            before = _times(self.inputs) | before
            self.report.summary.append("Watching for saves. Ctrl+C stops.")
            self.report.finish()
            while is_current and _times(self._watched()) == before:
                time.sleep(_POLL_SECONDS)
            time.sleep(_POLL_SECONDS)  # let a save finish
            if _times(mod_files(self.options)) != mod:
                self.pool.stop()  # the workers remember what they have learnt from it

    def _watched(self) -> list[Path]:
        blends = [blend for path in self.paths for blend in (blends_in(path) if path.is_dir() else [path])]
        return [*blends, *self.inputs, *mod_files(self.options)]

    def _blends(self) -> list[Path]:
        found: dict[Path, Path] = {}
        for path in self.paths:
            try:
                for blend in _blends_at(path):
                    found.setdefault(blend.resolve(), blend)
            except TiedUpError as error:
                self.report.refuse(error, str(path))
        return list(found.values())

    def _build(self, blends: Sequence[Path], output: Path | None) -> dict[Path, Source]:
        common = {"output": str(output or ""), "options": asdict(self.options)}
        jobs = [Job("export_file", str(blend), {"path": str(blend), **common}) for blend in blends]
        sources = {}
        for blend, result in zip(blends, self.pool.map(jobs, self.report.progress), strict=True):
            if isinstance(result, TiedUpError):
                self.report.refuse(result, str(blend))
            else:
                sources[blend] = Source.from_plain(result)
        return sources

    def _report_findings(self, sources: Sequence[Source]) -> None:
        """A file with no asset, such as a library, is only a note if it was found by scanning a folder."""
        named = set(map(str, self.paths))
        some_asset = any(not source.is_empty for source in sources)
        for source in sources:
            is_unrelated = some_asset and source.is_empty and source.path not in named
            if is_unrelated:
                source.keeps = []  # whatever it once gave leaves the pack
            for finding in source.findings:
                self.report.findings.append(replace(finding, severity=Severity.NOTE) if is_unrelated else finding)


def _times(paths: Iterable[Path]) -> dict[Path, int]:
    """When each file was saved; 0 for one that is not there."""
    times = {}
    for file in (entry for path in paths for entry in contents_of(path)):
        times[file] = 0
        with contextlib.suppress(OSError):
            times[file] = file.stat().st_mtime_ns
    return times


def _blends_at(path: Path) -> list[Path]:
    try:
        if not path.is_dir():
            if path.exists() and not path.is_file():  # reading a pipe would wait for ever
                raise TiedUpError(f"Cannot open {path}: it is not an ordinary file.")
            path.open("rb").close()
            return [path]
        if blends := blends_in(path):
            return blends
    except OSError as error:
        raise TiedUpError(f"Cannot open {path}: {error.strerror or error}.") from error
    raise TiedUpError(f"There is no .blend file in {path}.")
