"""Decides what leaves a pack, and names what stays although its source is gone."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from ...model.game.generations import GENERATIONS
from ...model.kinds import KINDS
from ...model.problems import Problem, Remark, Severity
from ...model.rule_ids import RuleId
from ...validation.catalogue import finding
from ...validation.framework import Finding
from ..io.folders import is_project
from .ledger import UNFINISHED, UNSAVED, Ledger, Owner, source_name
from .source import EXTRAS_KEY, Built, Source


class Removals:
    """Decides which owners leave the pack.

    Every `.blend` in the `scanned` folders is exported, so one that is missing there was deleted."""

    def __init__(self, pack: Path, ledger: Ledger, sources: Sequence[Source], scanned: Sequence[Path]) -> None:
        self._pack, self._ledger, self._sources, self._scanned = pack, ledger, sources, scanned
        self._real_pack = os.path.realpath(pack)
        self._exported = {source.name_in(pack) for source in sources}
        others = {owner.source for owner in ledger.owners.values()}.union(ledger.builds) - self._exported
        folders = [folder.resolve() for folder in scanned]
        self._gone = {
            name
            for name in others
            if name and (not self._is_there(name) or _is_passed_over(Path(self._path_of(name)), folders))
        }
        self._deleted = {
            name
            for name in self._gone
            if name.lower().endswith(".blend") and any(map(Path(self._path_of(name)).is_relative_to, folders))
        }

    def kept(self, accepted: Sequence[tuple[Source, Built]]) -> Ledger:
        """The ledger without what has left its source. A refused asset keeps its last export, under any id."""
        replacing = {built.key for _, built in accepted}
        held = {
            source.name_in(self._pack): {
                *source.keeps,
                *(built.key for built in source.built),
                *(built.origin for built in source.built if built.origin and built.key not in replacing),
            }
            for source in self._sources
            if source.keeps is not None
        }
        extra_files = {path for _, built in accepted if built.is_extras for path in (*built.files, *built.lang)}

        def stays(key: str, owner: Owner) -> bool:
            if key == UNFINISHED or owner.source in self._deleted:
                return False
            if owner.source in self._gone:
                has_moved = owner.origin == EXTRAS_KEY and not extra_files.isdisjoint([*owner.files, *owner.lang])
                return not has_moved and (self._pack / _main_file(owner)).exists()
            return owner.source not in held or not held[owner.source].isdisjoint((key, owner.origin))

        ledger = self._ledger
        owners = {key: owner for key, owner in ledger.owners.items() if stays(key, owner)}
        others = {owner.source for owner in owners.values()} - self._exported
        return replace(
            ledger,
            owners=owners,
            builds={name: stamp for name, stamp in ledger.builds.items() if name not in self._gone},
            muted={key: rules for key, rules in ledger.muted.items() if key in owners},
            links={name: link for name, link in ledger.links.items() if name in others} | self._links(),
        )

    def findings(self, after: Ledger) -> Iterator[Finding]:
        """One for each owner that stays, though nothing can build it again."""
        for key, owner in after.owners.items():
            if owner.source not in self._gone:
                continue
            file, title = _main_file(owner), "A folder of extra files" if owner.origin == EXTRAS_KEY else key
            title = title.removeprefix("asset ")
            hint = (
                f"If its source has moved, export that again. To take it out, delete {file} from the pack and export."
            )
            if owner.source.startswith(UNSAVED):
                problem = Problem(
                    f"{title} is in the pack from a file that was not saved.", hint, severity=Severity.NOTE
                )
            else:
                problem = Problem(f"{title} is still in the pack, but {self._path_of(owner.source)} is gone.", hint)
            yield finding(Remark(RuleId.PACK_SOURCE_GONE, problem), file=file)

    def _path_of(self, name: str) -> str:
        return os.path.normpath(os.path.join(self._real_pack, self._ledger.links.get(name, name)))  # noqa: PTH118

    def _is_there(self, name: str) -> bool:
        """Whether a source still exists. One that was reached through a link is gone once the link leads elsewhere."""
        path = self._path_of(name)
        if name.startswith(UNSAVED) or not os.path.exists(path):  # noqa: PTH110  (never raises)
            return False
        return name not in self._ledger.links or source_name(path, self._pack) == name

    def _links(self) -> dict[str, str]:
        """The path by which each source of this export was found, where that is not its name."""
        links, folders = {}, {}
        for source in (source for source in self._sources if not source.path.startswith(UNSAVED)):
            path = Path(source.path)
            folder = next(filter(path.is_relative_to, self._scanned), path.parent)
            if folder not in folders:
                folders[folder] = source_name(str(folder), self._pack)
            link = Path(folders[folder], path.relative_to(folder)).as_posix()
            if link != source.name_in(self._pack):
                links[source.name_in(self._pack)] = link
        return links


def _is_passed_over(source: Path, scanned: Sequence[Path]) -> bool:
    """Whether the scan skipped this `.blend` because it lies inside another project."""
    ways = [source.parents[: source.parents.index(folder)] for folder in scanned if folder in source.parents]
    return source.suffix.lower() == ".blend" and bool(ways) and all(any(map(is_project, way)) for way in ways)


def _main_file(owner: Owner) -> str:
    """The file by which the game finds it or, failing that, its first."""
    kinds = [traits.file_kind(generation) for traits, generation in product(KINDS.values(), GENERATIONS.values())]
    found_by = (path for path in owner.files if any(kind.holds(path) for kind in kinds))
    return next(found_by, min(owner.files or owner.lang, default=""))
