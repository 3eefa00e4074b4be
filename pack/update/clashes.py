"""Finds assets that would have the same id, or write the same file."""

from collections.abc import Sequence
from pathlib import Path

from ...model.problems import Problem, Remark, Severity
from ...model.rule_ids import RuleId
from ...validation.catalogue import finding
from ...validation.framework import Finding
from ..io.disk import digest
from .ledger import UNSAVED, Ledger
from .source import Built, Source

_OWN_PLACE = "Give each model and icon a location of its own, or take the file out of the Extra Files folder."


def without_clashes(
    sources: Sequence[Source], kept: Ledger, pack: Path
) -> tuple[list[tuple[Source, Built]], list[Finding]]:
    """What may be written beside the owners in `kept`. If two in one export clash, neither is written."""
    offered = [(source, built) for source in sources for built in source.built]
    findings = []
    refused: set[int] = set()
    keys: dict[str, int] = {}
    paths: dict[str, int] = {}
    offered_keys = {built.key for _, built in offered}
    staying = {path: key for key, owner in kept.owners.items() if key not in offered_keys for path in owner.files}

    def report(source: Source, built: Built, problem: Problem) -> None:
        findings.append(finding(Remark(RuleId.PACK_DUPLICATE_ID, problem), built.id, source.path))

    for index, (source, built) in enumerate(offered):
        if built.is_extras:  # several files may name one folder
            keys.pop(built.key, None)
        first = keys.setdefault(built.key, index)
        shared, hint = f"have one id, {built.full_id}", "Give one of them another id."
        if first == index:
            for path, data in built.files.items():
                other = paths.setdefault(path, index)
                if offered[other][1].files[path] != data:
                    first, shared, hint = other, f"both write {path}", _OWN_PLACE
                elif path in staying and digest(data) not in kept.digests.get(path, ()) and index not in refused:
                    refused.add(index)
                    message = f"{_title(source, built)} writes {path}, which the pack has from {staying[path]}."
                    report(source, built, Problem(message, _OWN_PLACE))
        if first != index:
            refused |= {first, index}
            message = f"{_title(*offered[first])} and {_title(source, built)} {shared}, so neither is written."
            report(source, built, Problem(message, hint))

    exported = {source.name_in(pack) for source in sources}
    accepted = [pair for index, pair in enumerate(offered) if index not in refused]
    for source, built in accepted:
        earlier = kept.owners[built.key].source if built.key in kept.owners else UNSAVED
        is_other = earlier not in exported and not earlier.startswith(UNSAVED) and (pack / earlier).is_file()
        if is_other and not built.is_extras:
            message = f"{_title(source, built)} replaces the one with that id from {Path(earlier).name}."
            report(source, built, Problem(message, "If you want both, change one's id.", severity=Severity.NOTE))
    return accepted, findings


def _title(source: Source, built: Built) -> str:
    where = "this file" if source.path.startswith(UNSAVED) else source.path
    return f"{built.title or built.key} in {where}"
