"""Brings a pack folder up to date, and loses nothing that it did not write."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from ...model.game import layout
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...validation.catalogue import finding
from ...validation.framework import ERROR, Finding, fails
from ..io.disk import Staging, digest, free_backup, read_if_there, replace_files
from ..io.letter_case import respell
from .attribution import Traced, by_owner, not_yet_said
from .clashes import without_clashes
from .ledger import LEDGER, UNFINISHED, Ledger, Owner
from .plan import Plan, make_plan
from .removals import Removals
from .source import Built, Source


class Checker(Protocol):
    def findings(self, plan: Plan) -> list[Finding]:
        """What `check` would say of the pack if this plan were carried out."""

    def remember(self, plan: Plan, staging: Staging) -> None:
        """Called once the plan that was checked last has been carried out."""


@dataclass
class Written:
    files: list[str] = field(default_factory=list)
    """Every file of this export, whether it had to change or not."""
    findings: list[Finding] = field(default_factory=list)
    """Those that the sources do not have already."""
    assets: list[Built] = field(default_factory=list)
    """The assets that were written."""
    refusals: list[Finding] = field(default_factory=list)
    """The errors that kept something from being written.

    `findings` may have other errors, about files already there."""


def write_folder(
    pack: Path, sources: Sequence[Source], scanned: Sequence[Path] = (), checker: Checker | None = None
) -> Written:
    """Put the sources' files into the pack. What came from a `.blend` that has left a `scanned` folder goes.

    Whatever the checker finds an error in is not written. The caller holds the pack's lock.
    """
    before = Ledger.read(pack)
    removals = Removals(pack, before, sources, scanned)
    offered = [(source, built) for source in sources for built in source.built]
    accepted, findings = without_clashes(sources, removals.kept(offered), pack)
    refusals = [found for found in findings if found.severity is ERROR]
    checked: list[Traced] = []
    while True:  # leaving one asset out may break another that refers to it
        if not accepted and not before.digests:
            return Written([], findings + not_yet_said(checked, sources), [], refusals)
        plan = make_plan(pack, before, removals.kept(accepted), sources, accepted)
        verdict = by_owner(checker.findings(plan) if checker else [], plan, sources)
        refused = {built.key for _, built in accepted if fails(found for _, found in verdict.get(built.key, ()))}
        checked += [entry for key, entries in verdict.items() if key in refused or not refused for entry in entries]
        if not refused:
            break
        refusals += [found for _, found in checked if found.severity is ERROR and found not in refusals]
        accepted = [(source, built) for source, built in accepted if built.key not in refused]

    with Staging(pack / layout.BOOKKEEPING) as staging:
        findings += [*plan.findings, *_commit(plan, before, staging), *removals.findings(plan.ledger)]
        if checker:
            checker.remember(plan, staging)
    assets = [built for _, built in accepted if not built.is_extras]
    return Written(sorted(plan.files), findings + not_yet_said(checked, sources), assets, refusals)


def _commit(plan: Plan, before: Ledger, staging: Staging) -> list[Finding]:
    pack = plan.pack
    backups: dict[Path, bytes | None] = {}
    findings = []
    old_spellings = set(plan.renamed.values())
    changes = {path: data for path, data in plan.changes.items() if path not in old_spellings}
    for path in changes:
        found, known = read_if_there(pack / path), before.digests.get(plan.renamed.get(path, path), ())
        if found is not None and digest(found) not in known:
            backup = free_backup(pack, path, found)
            backups[backup] = found
            findings.append(backup_finding(path, backup, edited=bool(known)))
    ledger, old_ledger = plan.ledger.to_bytes(), read_if_there(pack / LEDGER)
    if before.is_damaged:
        findings.append(_keep_damaged_ledger(pack, old_ledger or b""))
    if plan.changes:
        staging.replace_files({pack / LEDGER: _interim_ledger(before, plan).to_bytes()})
    if plan.changes or ledger != old_ledger:
        respell(pack, (path for path, data in changes.items() if data is not None))
        files = {pack / path: data for path, data in changes.items()}
        staging.replace_files(backups | files | {pack / LEDGER: ledger})
    for emptied in (path for path, data in changes.items() if data is None):
        with contextlib.suppress(OSError):
            for folder in Path(emptied).parents[:-1]:
                (pack / folder).rmdir()
    return findings


def _interim_ledger(before: Ledger, plan: Plan) -> Ledger:
    """If the process is killed half-way, the next run must know both the old and the new content as its own."""
    after = plan.ledger
    both = {
        path: sorted({*before.digests.get(path, ()), *(after.digests.get(path) or [digest(data)])})
        for path, data in plan.files.items()
    }
    lang = {path: after.entries(path) | before.entries(path) for path in before.lang_files | after.lang_files}
    owners = before.owners | {UNFINISHED: Owner("", "", [], lang)}
    return replace(before, owners=owners, digests=before.digests | both)


def _keep_damaged_ledger(pack: Path, data: bytes) -> Finding:
    backup = free_backup(pack, LEDGER.rpartition("/")[2], data)
    replace_files({backup: data}, pack / layout.BOOKKEEPING)
    problem = Problem(
        f"{LEDGER} was damaged, so the files of earlier exports now count as somebody else's. It is kept as {backup}.",
        "Export every asset again. To be rid of old files, export to a new folder.",
    )
    return finding(Remark(RuleId.PACK_BACKUP, problem), file=LEDGER)


def backup_finding(path: str, backup: Path, edited: bool) -> Finding:
    why = "was edited since the last export" if edited else "was not written by the export"
    hint = "To ship a file of your own, put it in the Extra Files folder."
    return finding(Remark(RuleId.PACK_BACKUP, Problem(f"{path} {why}. It is kept as {backup}.", hint)), file=path)
