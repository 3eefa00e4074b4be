"""What an export would do to a pack folder, worked out before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...formats import gson, jsonfile
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.names import listed
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...validation.catalogue import finding
from ...validation.framework import Finding
from ..io.disk import digest, read_if_there
from ..io.letter_case import renamed_by_case
from .ledger import UNFINISHED, Ledger, Owner, is_lang_entry
from .source import Built, Source

DEFAULT_DESCRIPTION = "A pack for TiedUp!"


@dataclass(frozen=True)
class Plan:
    pack: Path
    accepted: Sequence[tuple[Source, Built]]
    ledger: Ledger
    """The ledger as it will be after the export."""
    files: dict[str, bytes]
    """Every file of this export, whether it has to change or not."""
    changes: dict[str, bytes | None]
    """The files that differ from those on the disk. None removes one."""
    renamed: dict[str, str]
    """The old name of each file that is only spelt in another letter case, on a disk that ignores case."""
    findings: list[Finding]


def make_plan(
    pack: Path, before: Ledger, after: Ledger, sources: Sequence[Source], accepted: Sequence[tuple[Source, Built]]
) -> Plan:
    """`after` holds what is kept of the ledger `before`, and is filled in here."""
    after.description = _description(after, sources, pack)
    files: dict[str, bytes] = {}
    findings: list[Finding] = []
    for source, built in accepted:
        names = {path: _writable(path, entries, findings) for path, entries in built.lang.items()}
        after.owners[built.key] = Owner(source.name_in(pack), built.origin, sorted(built.files), names)
        after.muted.pop(built.key, None)
        if built.muted:
            after.muted[built.key] = sorted(built.muted)
        files |= built.files
    owned = {path for owner in after.owners.values() for path in owner.files}
    if accepted and layout.MCMETA not in owned:
        meta = {"pack_format": layout.PACK_FORMAT, "description": after.description or DEFAULT_DESCRIPTION}
        files[layout.MCMETA] = jsonfile.encode({"pack": meta})
    files |= _lang_files(pack, before, after, {path for _, built in accepted for path in built.lang}, findings)
    needed = owned | after.lang_files | {layout.MCMETA}
    stale = [path for path in before.digests if path not in needed and path not in files]

    # A lang file that is left with only other people's entries is theirs from now on.
    after.digests = {path: before.digests[path] for path in needed if path in before.digests}
    after.digests |= {path: [digest(data)] for path, data in files.items() if path in needed}
    for source in sources:
        after.builds.pop(source.name_in(pack), None)
        if source.stamp:
            after.builds[source.name_in(pack)] = source.stamp
    wanted: dict[str, bytes | None] = {**dict.fromkeys(stale), **files}
    renamed = renamed_by_case(pack, stale, files)
    changes = {path: data for path, data in wanted.items() if path in renamed or read_if_there(pack / path) != data}
    return Plan(pack, accepted, after, files, changes, renamed, findings)


def _description(kept: Ledger, sources: Sequence[Source], pack: Path) -> str:
    """The first title among the sources. Failing that, the old one stays if another `.blend` may have set it."""
    read_whole = {source.name_in(pack) for source in sources if source.keeps is not None}
    earlier = kept.description if any(owner.source not in read_whole for owner in kept.owners.values()) else ""
    return next((source.description for source in sources if source.description), earlier)


def _lang_files(
    pack: Path, before: Ledger, after: Ledger, touched: set[str], findings: list[Finding]
) -> dict[str, bytes]:
    """Each lang file that is touched or changed, unless it is left empty. Entries that somebody else put there stay."""
    files = {}
    for path in sorted(touched | before.lang_files):
        old, new = before.entries(path), after.entries(path)
        if path in touched or old != new or UNFINISHED in before.owners:
            try:
                found = gson.read_object(read_if_there(pack / path) or b"{}", layout.Parser.LENIENT, path).value
            except TiedUpError:  # it is kept as a backup, with a finding
                found = {}
            new = _writable(path, {key: text for key, text in found.items() if key not in old}, findings) | new
            if new:
                files[path] = jsonfile.encode(dict(sorted(new.items())))
    return files


def _writable(path: str, entries: dict[str, str], findings: list[Finding]) -> dict[str, str]:
    """The entries that a lang file can hold. One `null` would make the game skip the file, and every name in it."""
    good = {key: text for key, text in entries.items() if is_lang_entry(key, text)}
    if bad := [key.encode(errors="backslashreplace").decode() for key in entries if key not in good]:
        message = f"{path} had no proper text for {listed(bad)}, so that is left out."
        problem = Problem(message, 'Each entry is like "item.mypack.cuffs": "Cuffs".')
        findings.append(finding(Remark(RuleId.PACK_LANG, problem), file=path))
    return good
