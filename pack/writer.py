"""Brings a pack folder up to date, and loses nothing that it did not write."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..formats import jsonfile
from ..model.errors import TiedUpError
from ..model.game import layout
from ..model.problems import Problem, Remark
from ..model.rule_ids import RuleId
from ..validation.catalogue import finding
from ..validation.framework import Finding
from .clashes import without_clashes
from .disk import digest, free_backup, read_if_there, replace_files
from .ledger import LEDGER, Ledger, Owner, source_name
from .source import Built, Source

DEFAULT_DESCRIPTION = "A pack for TiedUp!"
_UNFINISHED = "unfinished"
"""Owns the lang entries of an export under way, so that the next one removes them if this one is killed."""


@dataclass
class Written:
    files: list[str] = field(default_factory=list)
    """Every file of this export, whether it had to change or not."""
    findings: list[Finding] = field(default_factory=list)
    assets: list[Built] = field(default_factory=list)
    """Those that went in."""


def write_folder(pack: Path, sources: Sequence[Source], scanned: Sequence[Path] = ()) -> Written:
    """Put the sources' files into the pack. What came from a `.blend` that has left a `scanned` folder goes."""
    before = Ledger.read(pack)
    offered = [(source, built) for source in sources for built in source.built]
    accepted, findings = without_clashes(sources, _without_removed(before, sources, offered, pack, scanned), pack)
    if not accepted and not before.digests:
        return Written([], findings)

    after = _without_removed(before, sources, accepted, pack, scanned)
    after.description = _description(after, sources, pack)
    files: dict[str, bytes] = {}
    for source, built in accepted:
        after.owners[built.key] = Owner(source_name(source.path, pack), built.origin, sorted(built.files), built.lang)
        files |= built.files
    owned = {path for owner in after.owners.values() for path in owner.files}
    if accepted and layout.MCMETA not in owned:
        meta = {"pack_format": layout.PACK_FORMAT, "description": after.description or DEFAULT_DESCRIPTION}
        files[layout.MCMETA] = jsonfile.encode({"pack": meta})
    lang = _lang_files(pack, before, after, {path for _, built in accepted for path in built.lang})
    files |= {path: data for path, data in lang.items() if data}
    needed = owned | after.lang_files | {layout.MCMETA}
    stale = [path for path in before.digests if path not in needed and path not in files]

    # A lang file that is left with only other people's entries is theirs from now on.
    after.digests = {path: before.digests[path] for path in needed if path in before.digests}
    after.digests |= {path: [digest(data)] for path, data in files.items() if path in needed}
    for source in sources:
        name = source_name(source.path, pack)
        after.builds.pop(name, None)
        if source.stamp:
            after.builds[name] = source.stamp
    findings += _commit(pack, before, after, {**dict.fromkeys(stale), **files})
    return Written(sorted(files), findings, [built for _, built in accepted if not built.is_extras])


def _description(kept: Ledger, sources: Sequence[Source], pack: Path) -> str:
    """The first title among the sources. Failing that, the old one stays if another `.blend` may have set it."""
    exported = {source_name(source.path, pack) for source in sources}
    earlier = kept.description if any(owner.source not in exported for owner in kept.owners.values()) else ""
    return next((source.description for source in sources if source.description), earlier)


def _without_removed(
    ledger: Ledger,
    sources: Sequence[Source],
    accepted: Sequence[tuple[Source, Built]],
    pack: Path,
    scanned: Sequence[Path],
) -> Ledger:
    """The ledger without what has left its source. An asset that was refused keeps its last export, under any id."""
    replacing = {built.key for _, built in accepted}
    held = {
        source_name(source.path, pack): {
            *source.keeps,
            *(built.key for built in source.built),
            *(built.origin for built in source.built if built.origin and built.key not in replacing),
        }
        for source in sources
        if source.keeps is not None
    }
    folders = [folder.resolve() for folder in scanned]

    def is_gone(name: str) -> bool:
        if not folders or name in held:
            return False
        path = (pack.resolve() / name).resolve()
        return path.suffix.lower() == ".blend" and any(map(path.is_relative_to, folders)) and not path.exists()

    def stays(key: str, owner: Owner) -> bool:
        names = held.get(owner.source)
        is_held = names is None or key in names or owner.origin in names
        return is_held and key != _UNFINISHED and not is_gone(owner.source)

    return replace(
        ledger,
        owners={key: owner for key, owner in ledger.owners.items() if stays(key, owner)},
        builds={name: stamp for name, stamp in ledger.builds.items() if not is_gone(name)},
    )


def _lang_files(pack: Path, before: Ledger, after: Ledger, touched: set[str]) -> dict[str, bytes | None]:
    """Each lang file that is touched or changed. Entries that somebody else put there stay."""
    files: dict[str, bytes | None] = {}
    for path in sorted(touched | before.lang_files):
        old, new = before.entries(path), after.entries(path)
        if path in touched or old != new or _UNFINISHED in before.owners:
            with contextlib.suppress(TiedUpError):  # an unreadable one is kept as a backup
                found = jsonfile.parse_object(read_if_there(pack / path) or b"{}")
                new = {key: text for key, text in found.items() if key not in old} | new
            files[path] = jsonfile.encode(dict(sorted(new.items()))) if new else None
    return files


def _commit(pack: Path, before: Ledger, after: Ledger, wanted: dict[str, bytes | None]) -> list[Finding]:
    scratch = pack / layout.BOOKKEEPING
    backups: dict[Path, bytes | None] = {}
    changes: dict[Path, bytes | None] = {}
    findings = []
    for path, data in wanted.items():
        found = read_if_there(pack / path)
        if found != data:
            changes[pack / path] = data
            if found is not None and digest(found) not in before.digests.get(path, ()):
                backup = free_backup(pack, path, found)
                backups[backup] = found
                findings.append(backup_finding(path, backup, edited=path in before.digests))
    ledger = after.to_bytes()
    if changes:
        replace_files({pack / LEDGER: _interim_ledger(before, after, wanted).to_bytes()}, scratch)
    if changes or ledger != read_if_there(pack / LEDGER):
        replace_files(backups | changes | {pack / LEDGER: ledger}, scratch)
    for emptied in (file for file, data in changes.items() if data is None):
        with contextlib.suppress(OSError):
            for folder in emptied.relative_to(pack).parents[:-1]:
                (pack / folder).rmdir()
    return findings


def _interim_ledger(before: Ledger, after: Ledger, wanted: dict[str, bytes | None]) -> Ledger:
    """If the process is killed half-way, the next run must know both the old and the new content as its own."""
    both = {
        path: sorted({*before.digests.get(path, ()), digest(data)}) for path, data in wanted.items() if data is not None
    }
    lang = {path: after.entries(path) | before.entries(path) for path in before.lang_files | after.lang_files}
    owners = before.owners | {_UNFINISHED: Owner("", "", [], lang)}
    return replace(before, owners=owners, digests=before.digests | both)


def backup_finding(path: str, backup: Path, edited: bool) -> Finding:
    why = "was edited since the last export" if edited else "was not written by the export"
    hint = "To ship a file of your own, put it in the Extra Files folder."
    return finding(Remark(RuleId.PACK_BACKUP, Problem(f"{path} {why}. It is kept as {backup}.", hint)), file=path)
