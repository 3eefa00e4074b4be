"""`tiedup release`: a clean build for each target, as zips, with a record of its ids."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from ..exporting.options import Options
from ..model.errors import TiedUpError
from ..model.game.locations import DEFAULT_NAMESPACE
from ..model.names import listed
from ..pack.io import disk
from ..pack.io.files import open_files
from ..pack.project.project_file import FILE, RELEASES, Project
from ..pack.project.releases import Release, Released, encode_releases, read_releases, source_of
from ..pack.update.output import zipped
from ..pack.update.source import Built, Source
from ..validation.framework import fails
from .fresh_packs import FreshPack, build_afresh, build_once
from .pool import Pool
from .report import Report

FOLDER = "dist"


def release(project: Project, options: Options, pool: Pool, report: Report, folder: Path, replaces: bool) -> None:
    """Nothing is written unless every target builds. A released version keeps its content, unless `replaces`."""
    if not project.version:
        raise TiedUpError(f'A release needs a version. Add a line such as version = "1.0.0" to {FILE}.')
    releases = {known.version: known for known in read_releases(project)}
    packs = build_afresh(project, options, pool, report)
    if report.refusals or fails(report.findings, report.strict):
        report.summary.append(f"Nothing was released: {report.tally()}.")
        return
    if not all(pack.files for pack in packs.values()):
        raise TiedUpError("The project has no asset and no extra file to release.")
    sources = [source for pack in packs.values() for source in pack.sources]
    digests = {target: _digest(target, pack) for target, pack in packs.items()}
    current = Release(project.version, _released(project, sources), digests)
    stem = f"{project.namespace or _usual_namespace(sources)}-{project.version}"
    zips: dict[Path, dict[str, bytes]] = {}
    for target, pack in packs.items():
        client = {path: data for path, data in pack.files.items() if not path.startswith("data/")}
        zips |= {folder / f"{stem}-{target}.zip": pack.files, folder / f"{stem}-{target}-client.zip": client}

    known = releases.get(current.version)
    in_the_way = [path for path, content in zips.items() if path.exists() and not _holds(path, content)]
    if known and known.packs and known.packs.keys().isdisjoint(digests):  # so there would be nothing to compare
        other = min(known.packs)
        digests = digests | {other: _digest(other, build_once(project, replace(options, target=other), pool))}
    is_repeat = bool(known and known.agrees_with(replace(current, packs=digests)))
    if known and not is_repeat and not replaces:
        raise _refusal(f"Version {current.version} has been released with other content.")
    if in_the_way and not replaces:
        raise _refusal(f"{in_the_way[0]} is there already, with other content.")
    earlier = [releases[version] for version in takewhile(lambda version: version != current.version, releases)]
    releases[current.version] = known.with_targets_of(current) if known and is_repeat else current

    changes = list(_changes(earlier[-1] if earlier else Release("", {}), current))
    notes = folder / f"{stem}-changes.txt"
    files = {project.folder / RELEASES: encode_releases(releases.values())}  # first, in case the process is killed
    files |= {path: zipped(content) for path, content in zips.items() if path in in_the_way or not path.exists()}
    if not (is_repeat and notes.exists()):  # the artist may have added to it
        files[notes] = "".join(f"{line}\n" for line in changes).encode()
    report.summary += disk.save_with_backups(files, folder, replaceable=[project.folder / RELEASES])
    report.files += map(str, (notes, *zips))
    report.summary += [
        *changes,
        f"Released {stem} for {listed(packs)} to {folder}: {report.tally()}. Commit {RELEASES}.",
    ]


def _digest(target: str, pack: FreshPack) -> str:
    return Built(target, pack.files).digest[:16]


def _refusal(cause: str) -> TiedUpError:
    return TiedUpError(
        f"{cause} Raise version in {FILE}. If nobody has that release yet, run tiedup release --replace."
    )


def _holds(archive: Path, files: Mapping[str, bytes]) -> bool:
    """Whether the zip has this content. Its bytes are not compared, since another Python may compress differently."""
    with suppress(TiedUpError), open_files(archive, unwrap=False) as found:
        return dict(found) == files
    return False


def _usual_namespace(sources: Sequence[Source]) -> str:
    counts = Counter(built.namespace for source in sources for built in source.built if built.namespace)
    return max(counts, key=counts.__getitem__, default=DEFAULT_NAMESPACE)


def _released(project: Project, sources: Sequence[Source]) -> dict[str, Released]:
    """The record of a release. Each asset's digest covers its files in every target."""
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
