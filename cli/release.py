"""`tiedup release`: a clean build for each target, as zips, with a record of its ids."""

import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..exporting.options import Options
from ..model.errors import TiedUpError
from ..model.game.locations import DEFAULT_NAMESPACE
from ..model.names import listed
from ..pack.io import disk
from ..pack.io.folders import files_in
from ..pack.project.project_file import FILE, RELEASES, Project
from ..pack.project.releases import Release, Released, encode_releases, read_releases, source_of
from ..pack.update.output import zipped
from ..pack.update.source import Built, Source
from ..validation.framework import fails
from .blends import Batch, sources_of
from .pool import Pool
from .report import Report

FOLDER = "dist"


def release(project: Project, options: Options, pool: Pool, report: Report, folder: Path) -> None:
    """Nothing is written unless every target builds."""
    if not project.version:
        raise TiedUpError(f'A release needs a version. Add a line such as version = "1.0.0" to {FILE}.')
    earlier = [known for known in read_releases(project) if known.version != project.version]
    packs: dict[str, dict[str, bytes]] = {}
    sources: list[Source] = []
    for target in _targets(project, options):
        with tempfile.TemporaryDirectory() as scratch:
            own, pack = Report(), Path(scratch, "pack")
            batch = Batch(sources_of(project), replace(options, target=target), pool, own, project)
            batch.export(pack)
            report.refusals += [found for found in own.refusals if found not in report.refusals]
            report.findings += [found for found in own.findings if found not in report.findings]
            packs[target] = {path: (pack / path).read_bytes() for path in files_in(pack)} if pack.exists() else {}
            sources += batch.sources
    if report.refusals or fails(report.findings, report.strict):
        report.summary.append(f"Nothing was released: {report.tally()}.")
        return
    if not all(packs.values()):
        raise TiedUpError("The project has no asset and no extra file to release.")
    current = Release(project.version, _released(project, sources))
    stem = f"{project.namespace or _usual_namespace(sources)}-{project.version}"
    changes = list(_changes(earlier[-1] if earlier else Release("", {}), current))
    files = {folder / f"{stem}-changes.txt": "".join(f"{line}\n" for line in changes).encode()}
    for target, pack_files in packs.items():
        files[folder / f"{stem}-{target}.zip"] = zipped(pack_files)
        client = {path: data for path, data in pack_files.items() if not path.startswith("data/")}
        files[folder / f"{stem}-{target}-client.zip"] = zipped(client)
    disk.save_all({**files, project.folder / RELEASES: encode_releases([*earlier, current])}, folder)
    report.files += [str(path) for path in files]
    report.summary += [
        *changes,
        f"Released {stem} for {listed(packs)} to {folder}: {report.tally()}. Commit {RELEASES}.",
    ]


def _targets(project: Project, options: Options) -> Sequence[str]:
    if options.target or project.targets:
        return [options.target] if options.target else project.targets
    from ..exporting.targets import target_for

    return [target_for(mod=options.mod).generation.name]


def _usual_namespace(sources: Sequence[Source]) -> str:
    counts = Counter(built.namespace for source in sources for built in source.built if built.namespace)
    return max(counts, key=counts.__getitem__, default=DEFAULT_NAMESPACE)


def _released(project: Project, sources: Sequence[Source]) -> dict[str, Released]:
    """An asset's digest covers what it is in every target."""
    builds: dict[str, list[Built]] = defaultdict(list)
    found = {}
    for source in sources:
        origins = set()
        for built in (built for built in source.built if not built.is_extras):
            builds[built.key].append(built)
            origin = "" if built.origin in origins else built.origin  # an asset comes before its variants
            origins.add(built.origin)
            digest = disk.digest(json.dumps([build.digest for build in builds[built.key]]).encode())[:16]
            found[built.key] = Released(built.full_id, source_of(project, source.path), origin, digest)
    return found


def _changes(before: Release, after: Release) -> Iterator[str]:
    old, new = before.assets, after.assets
    changed = {key: new[key] for key in new if key in old and old[key].digest != new[key].digest}
    groups = {"Added": _without(new, old), "Changed": changed, "Removed": _without(old, new)}
    yield f"Since {before.version}:" if before.version else "This is the first release."
    for heading, assets in groups.items():
        if assets:
            yield f"{heading}: {', '.join(sorted(asset.id for asset in assets.values()))}"
    if not any(groups.values()):
        yield "No asset has changed."


def _without(assets: Mapping[str, Released], others: Mapping[str, Released]) -> dict[str, Released]:
    return {key: asset for key, asset in assets.items() if key not in others}
