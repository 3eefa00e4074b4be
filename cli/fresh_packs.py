"""A project's pack for each of its targets, built from nothing. `check` judges just what `release` would ship."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..exporting.options import Options
from ..pack.io.folders import files_in
from ..pack.io.scratch import temporary_folder
from ..pack.project.project_file import Project
from ..pack.update.source import Source
from .blends import Batch, sources_of
from .pool import Pool
from .report import Report


@dataclass(frozen=True)
class FreshPack:
    files: dict[str, bytes]
    sources: list[Source]
    report: Report


def stated_targets(project: Project, options: Options) -> Sequence[str]:
    """Empty if the choice is left to each `.blend`."""
    return [options.target] if options.target else project.targets


def build_once(project: Project, options: Options, pool: Pool) -> FreshPack:
    with temporary_folder() as scratch:
        pack = scratch / "pack"
        batch = Batch(sources_of(project), options, pool, Report(), project)
        batch.export(pack)
        return FreshPack({path: (pack / path).read_bytes() for path in files_in(pack)}, batch.sources, batch.report)


def build_afresh(project: Project, options: Options, pool: Pool, report: Report) -> dict[str, FreshPack]:
    """Build a pack for each target: those stated, or else those that the files choose. The report gets the findings."""
    from ..exporting.targets import target_for  # slow to import

    def built(target: str) -> FreshPack:
        return build_once(project, replace(options, target=target), pool)

    packs = {target: built(target) for target in stated_targets(project, options)}
    if not packs:
        as_chosen = built("")
        chosen = sorted({target for source in as_chosen.sources for target in source.targets})
        if len(chosen) > 1:
            packs = {target: built(target) for target in chosen}
        else:
            packs = {chosen[0] if chosen else target_for(mod=options.mod).generation.name: as_chosen}
    for pack in packs.values():
        report.add_new(pack.report)
    return packs
