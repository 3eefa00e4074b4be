"""Exports many `.blend` files into one pack."""

import contextlib
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ..checking.recheck import write_checked
from ..exporting.options import Options
from ..exporting.projects import idle_tables, project_source, removed_ids
from ..model.errors import TiedUpError
from ..model.names import counted, listed
from ..model.problems import Problem, Remark, Severity
from ..model.rule_ids import RuleId
from ..pack.io.folders import blends_in, contents_of, projects_in
from ..pack.io.lock import locked
from ..pack.project.project_file import FILE, Project, read_project
from ..pack.update.clashes import without_clashes
from ..pack.update.ledger import Ledger
from ..pack.update.output import require_writable, working_folder
from ..pack.update.source import Source
from ..pack.update.writer import Written
from ..validation.catalogue import finding, refusal
from ..validation.framework import Finding
from .cache import Cache, mod_facts, mod_files
from .pool import Job, Pool, blender_version
from .report import Report

_POLL_SECONDS = 0.3
_ATTEMPTS = 3


def open_file() -> list[Path]:
    """The one that Blender was started on, if any."""
    opened = getattr(getattr(sys.modules.get("bpy"), "data", None), "filepath", "")
    return [Path(opened)] if opened else []


def sources_of(project: Project) -> list[Path]:
    """The `.blend` files of a project. There may be none, since a project can consist of extra files alone."""
    if not project:
        raise TiedUpError(f"Name at least one PATH, or run this in a folder that has a {FILE}.")
    project.require_inputs()
    return [project.path(typed) for typed in project.sources] or [project.folder] * bool(blends_in(project.folder))


def is_blend(path: Path) -> bool:
    """Blender's own backups, such as `.blend1`, count if they are asked for by name."""
    return path.suffix.lower().rstrip("0123456789") == ".blend"


@dataclass(frozen=True)
class _Run:
    cache: Cache
    sources: list[Source]
    unchanged: set[Path]
    refusals: list[Finding]
    findings: list[Finding]
    """The sources' own."""
    written: Written


@dataclass
class Batch:
    paths: Sequence[Path]
    options: Options
    pool: Pool
    report: Report
    project: Project = field(default_factory=Project)
    sources: list[Source] = field(default_factory=list)
    """Those of the last export."""
    inputs: set[Path] = field(default_factory=set)
    """The images, libraries and extra files that the exports so far have read."""

    def export(self, output: Path) -> bool:
        """Returns False if an input was saved while it was being read."""
        require_writable(output)
        started = time.perf_counter()
        blends = self._blends()
        run = first = self._run(blends, output)
        # An item may borrow its clips from the pack, and so from a file that this run has only now put there.
        if any(map(run.cache.has_outdated_pack_input, run.sources)):
            run = self._run(blends, output)
            self.report.findings += [found for found in first.written.findings if found.rule == RuleId.PACK_BACKUP]
        self.inputs |= {Path(path) for source in run.sources for path in source.inputs}
        self.report.refusals += run.refusals
        self.sources = run.sources
        found = (*run.findings, *run.written.findings, *self._between(run.sources, output))
        self.report.findings += self.project.unmuted(found)
        self.report.files += run.written.files
        self.report.summary += _passed_over(self.paths)
        if run.sources:
            self.report.summary.append(
                f"Exported {counted(len(run.written.assets), 'asset')} from {counted(len(blends), 'file')} "
                f"({len(first.unchanged & run.unchanged)} unchanged) to {output} in "
                f"{time.perf_counter() - started:.1f} s: {self.report.tally()}."
            )
        return not any(run.cache.is_outdated(source) for source in run.sources if not source.stamp)

    def _run(self, blends: Sequence[Path], output: Path, attempts: int = _ATTEMPTS) -> _Run:
        """Build what has changed, and write the pack. It is not locked while Blender works, which may take minutes."""
        folder = working_folder(output)
        of_project = [project_source(self.project, output)] if self.project else []
        with _locked_if_there(folder):
            cache = Cache(folder, self.options, blender_version())
            recalled = {blend: source for blend in blends if (source := cache.recall(blend))}
        fresh, refusals = self._build([blend for blend in blends if blend not in recalled], output)
        for source in fresh.values():
            cache.stamp(source)
        sources = [*of_project, *(source for blend in blends if (source := recalled.get(blend) or fresh.get(blend)))]
        findings = self._findings(sources)
        # A folder with no .blend at all is more likely a mistake than a wish to empty the pack.
        scanned = [path for path in self.paths if path.is_dir() and any(blend.is_relative_to(path) for blend in blends)]
        with _locked_if_there(folder):
            # Another export may have written a later save of a file, which this one must not undo.
            if attempts == 1 or not (cache.is_overtaken() and any(map(cache.is_outdated, sources))):
                written = write_checked(output, sources, scanned, mod_facts(self.options))
                return _Run(cache, sources, set(recalled), refusals, findings, written)
        return self._run(blends, output, attempts - 1)

    def check(self) -> None:
        built, refusals = self._build(self._blends(), None)
        sources = list(built.values())
        self.report.refusals += refusals
        found = (*self._findings(sources), *without_clashes(sources, Ledger(), Path())[1])
        self.report.findings += self.project.unmuted([*found, *self._between(sources, None)] if sources else [])

    def _between(self, sources: Sequence[Source], output: Path | None) -> Iterator[Finding]:
        is_whole = bool(self.project and output) and not self.report.refusals and self.paths == sources_of(self.project)
        yield from removed_ids(self.project, sources, output, is_whole)
        yield from idle_tables(self.project, sources) if is_whole else ()
        titles = {source.description: source.path for source in reversed(sources) if source.description}
        if len(titles) > 1:
            first = next(source for source in sources if source.description)
            others = listed(f"{title!r} in {path}" for title, path in titles.items() if title != first.description)
            problem = Problem(
                f"The pack is named {first.description!r}, as in {first.path}, and not {others}.",
                f"Give all the files one name, best in a {FILE}: run tiedup init.",
            )
            yield finding(Remark(RuleId.PACK_SETTINGS, problem), file=first.path)

    def watch(self, output: Path) -> None:
        """Ends only by KeyboardInterrupt."""
        while True:
            before, mod = _times(self._watched()), _times(mod_files(self.options))
            try:
                self.project = read_project(self.project.file if self.project else None)
                is_current = self.export(output)
            except TiedUpError as error:
                if not self.project:
                    raise
                self.report.refuse(error)  # the file may be in the middle of an edit
                is_current = True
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
        return [*blends, *self.inputs, *([self.project.file] if self.project else []), *mod_files(self.options)]

    def _blends(self) -> list[Path]:
        found: dict[Path, Path] = {}
        for path in self.paths:
            try:
                for blend in _blends_at(path):
                    found.setdefault(blend.resolve(), blend)
            except TiedUpError as error:
                self.report.refuse(error, str(path))
        return list(found.values())

    def _build(self, blends: Sequence[Path], output: Path | None) -> tuple[dict[Path, Source], list[Finding]]:
        """Each file's build, and a refusal for each that could not be opened."""
        common = {"output": str(output.absolute() if output else ""), "options": asdict(self.options)}
        jobs = [Job("export_file", str(blend), {"path": str(blend), **common}) for blend in blends]
        sources, refusals = {}, []
        for blend, result in zip(blends, self.pool.map(jobs, self.report.progress), strict=True):
            if isinstance(result, TiedUpError):
                refusals.append(refusal(result, file=str(blend)))
            else:
                sources[blend] = Source.from_plain(result)
        return sources, refusals

    def _findings(self, sources: Sequence[Source]) -> list[Finding]:
        """A file with no asset, such as a library, is only a note if it was found by scanning a folder."""
        named = set(map(str, self.paths))
        some_asset = any(not source.is_empty and (source.built or is_blend(Path(source.path))) for source in sources)
        findings: list[Finding] = []
        of_files = set()
        for source in sources:
            is_unrelated = some_asset and source.is_empty and source.path not in named
            if is_unrelated:
                source.keeps = []  # whatever it once gave leaves the pack
            own = [found for found in source.findings if found.asset or found not in of_files]
            of_files.update(own)  # several files may share their extra files
            findings += [replace(found, severity=Severity.NOTE) for found in own] if is_unrelated else own
        return findings


def _locked_if_there(folder: Path) -> contextlib.AbstractContextManager[None]:
    """Lock the pack only if its folder exists.

    Locking would create the folder, even for a build that writes nothing."""
    return locked(folder) if folder.is_dir() else contextlib.nullcontext()


def _times(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    """When each file was saved, and its identity on disk, since a link may be redirected. Zeros for a missing file."""
    times = {}
    for file in (entry for path in paths for entry in contents_of(path)):
        times[file] = 0, 0
        with contextlib.suppress(OSError):
            stat = file.stat()
            times[file] = stat.st_mtime_ns, stat.st_ino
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
    raise TiedUpError(" ".join([f"There is no .blend file in {path}.", *_passed_over([path])]))


def _passed_over(paths: Sequence[Path]) -> list[str]:
    """A sentence that names the other projects in these folders, which were skipped, if there are any."""
    others = [str(found) for path in paths for found in projects_in(path) if found not in paths]
    return [f"Other projects are not searched unless they are named: {listed(others)}."] if others else []
