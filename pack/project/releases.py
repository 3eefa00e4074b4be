"""The record of what a project has released, by which an id that vanishes is noticed."""

import json
import os
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...formats import jsonfile
from ...formats.cursor import Cursor, Source
from ...model.errors import FormatError
from ...model.problems import Problem
from ..io.disk import read_if_there
from .project_file import RELEASES, Project

FORMAT = 1


@dataclass(frozen=True)
class Released:
    """One asset or variant."""

    id: str
    source: str
    """Its `.blend`, from the project's folder."""
    origin: str
    """The name of its collection in that file. Empty for a variant."""
    digest: str


@dataclass(frozen=True)
class Release:
    version: str
    assets: Mapping[str, Released]
    """By the key that a pack's ledger has for each."""
    packs: Mapping[str, str] = field(default_factory=dict)
    """For each target, a digest of all its files. A record need not have any."""

    def agrees_with(self, other: "Release") -> bool:
        """Whether the two have the same content, as far as their records tell. They may be for other targets."""
        if not self.packs:
            return _digests(self) == _digests(other)
        shared = self.packs.keys() & other.packs.keys()
        return self.assets.keys() == other.assets.keys() and all(
            self.packs[name] == other.packs[name] for name in shared
        )

    def with_targets_of(self, other: "Release") -> "Release":
        """The record after the same version is released again, perhaps for fewer or more targets."""
        assets = other.assets if self.packs.keys() <= other.packs.keys() else self.assets
        return Release(self.version, assets, {**self.packs, **other.packs})


def _digests(release: Release) -> dict[str, str]:
    return {key: asset.digest for key, asset in release.assets.items()}


def read_releases(project: Project) -> list[Release]:
    """The oldest first."""
    data = read_if_there(project.folder / RELEASES) if project else None
    if data is None:
        return []
    top = Cursor(jsonfile.parse_object(data, RELEASES), Source(RELEASES, 1e9))
    if top["format"].integer() > FORMAT:
        raise FormatError(f"A newer TiedUp Blender wrote {RELEASES}. Update the add-on.")
    return [
        Release(
            entry["version"].text(),
            {
                key: Released(*(asset[name].text() for name in ("id", "source", "origin", "digest")))
                for key, asset in entry["assets"].members().items()
            },
            {target: known.text() for target, known in entry["packs"].members().items()},
        )
        for entry in top["releases"].objects()
    ]


def encode_releases(releases: Iterable[Release]) -> bytes:
    entries = [
        {
            "version": release.version,
            "packs": dict(sorted(release.packs.items())),
            "assets": {key: asdict(release.assets[key]) for key in sorted(release.assets)},
        }
        for release in releases
    ]
    return f"{json.dumps({'format': FORMAT, 'releases': entries}, indent=2, ensure_ascii=False)}\n".encode()


def source_of(project: Project, blend: str | Path) -> str:
    """A `.blend`'s path as the record has it. It is the same on every machine, unless the file is on another drive."""
    whole = Path(os.path.abspath(blend))  # noqa: PTH100  (keeps links)
    return Path(os.path.relpath(whole, project.folder) if whole.drive == project.folder.drive else whole).as_posix()


def vanished(project: Project, present: Container[str]) -> Iterator[tuple[Released, Problem]]:
    """What the last release had, but is not among these keys."""
    for release in read_releases(project)[-1:]:
        for asset in (asset for key, asset in release.assets.items() if key not in present):
            yield (
                asset,
                Problem(
                    f"Release {release.version} had {asset.id}, which is gone, so worlds that hold it will lose it.",
                    f"Give it that id again, in {asset.source}. If it is meant to go, make the next release.",
                ),
            )
