"""Runs `check` on the pack that an export is about to write.

Each asset's result is cached with what it depends on, so an export reads again only the files that have changed. The
readers are imported only then: loading them would double an unchanged rebuild's time."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...pack.code_version import own_code
from ...pack.io.disk import Staging
from ...pack.io.files import Files
from ...pack.update.output import is_zip, write_pack
from ...pack.update.plan import Plan
from ...pack.update.planned_files import PlannedFiles
from ...pack.update.source import Built, Source
from ...pack.update.writer import Written
from ...validation.catalogue import RULES
from ...validation.framework import ERROR, Finding, by_severity
from .memory import Memory

if TYPE_CHECKING:
    from ...exporting.mod.facts import ModFacts


def write_checked(
    output: Path, sources: Sequence[Source], scanned: Sequence[Path] = (), facts: "ModFacts | None" = None
) -> Written:
    """`write_pack`, with all that `check` would say of the result."""
    written = write_pack(output, sources, scanned, Rechecker(facts))
    if written.files and is_zip(output) and output.suffix != ".zip":  # the name is all that the artist chose of a zip
        from ...importing.packs.archive import packing_findings

        written.findings += packing_findings(Files({}, unwrap=False, members=[]), output.name)
    return written


class Rechecker:
    """The `Checker` of one export."""

    def __init__(self, facts: "ModFacts | None") -> None:
        self._facts = facts
        self._old: Memory | None = None

    def findings(self, plan: Plan) -> list[Finding]:
        old = self._old = self._old or Memory.read(plan.pack, _context(self._facts))
        files = self._files = PlannedFiles(plan)
        assets = [(source, built) for source, built in plan.accepted if not built.is_extras]
        exported = {path: built for _, built in assets for path in built.files}
        new = old
        if files.signatures != old.signatures:
            from .update import updated

            new = updated(old, files, exported, self._facts)
        earlier = [entry for path, entries in new.of_models.items() if path not in exported for entry in entries]
        earlier = [entry for entry in earlier if RULES[entry["rule"]].check and RULES[entry["rule"]].needs_model]
        own = {path: _found_in(*pair, path) for pair in assets for path in pair[1].files if path in new.of_models}
        self._new = replace(new, of_models=new.of_models | own)
        entries = (*new.between, *(entry for verdict in new.verdicts.values() for entry in verdict.findings), *earlier)
        return by_severity(map(Finding.from_json, entries))

    def remember(self, plan: Plan, staging: Staging) -> None:
        memory = replace(self._new, signatures=self._files.written_signatures())
        if memory != self._old:
            memory.save(plan.pack, staging)


def _context(facts: "ModFacts | None") -> str:
    """What every cached result depends on outside the pack: the add-on's code, and the facts learnt from the mod."""
    if not facts:
        return own_code()
    rests = [bone.rest.tolist() for rest in facts.rests.values() for bone in rest.skeleton]
    return f"{own_code()} {facts.found_sounds} {facts.found_templates} {rests}"


def _found_in(source: Source, built: Built, path: str) -> list[dict[str, str]]:
    """This export's findings for an asset. Later exports reuse those that need its model, and so need not decode it."""
    own = (found for found in source.findings if found.asset == built.id and found.severity is not ERROR)
    return [replace(found, file=path).to_json() for found in own]
