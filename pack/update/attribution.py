"""Traces findings about a pack's files back to the assets and sources that the files came from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...validation.catalogue import RULES
from ...validation.framework import ERROR, Finding
from .plan import Plan
from .source import Source

Traced = tuple[Source | None, Finding]
"""A finding, with the source of this export that it is about."""


def by_owner(findings: Sequence[Finding], plan: Plan, sources: Sequence[Source]) -> dict[str, list[Traced]]:
    """The findings that are not muted, by their owner's key. Files that nobody owns have the empty key.

    A finding about an asset of this export names its `.blend`, as the asset's other findings do.
    """
    ledger, files = plan.ledger, {found.file for found in findings}
    owners = {path: key for key, owner in ledger.owners.items() for path in owner.files if path in files}
    owners |= {path: built.key for _, built in plan.accepted for path in built.files if path in files}
    assets = {built.key: built.id for _, built in plan.accepted if not built.is_extras}
    exported = {source.name_in(plan.pack): source for source in sources}
    traced = defaultdict(list)
    for found in findings:
        key = owners.get(found.file, "")
        source = exported.get(ledger.owners[key].source) if key else None
        if found.severity is ERROR or found.rule not in ledger.muted.get(key, ()):
            named = replace(found, asset=assets[key], file=source.path) if source and key in assets else found
            traced[key].append((source, named))
    return traced


def not_yet_said(traced: Iterable[Traced], sources: Sequence[Source]) -> list[Finding]:
    """Each finding once, unless a source has it already."""
    said = {_wording(found, found.file) for source in sources for found in source.findings}
    # A rule words its finding for a scene or for a finished file, so of an asset only the rule is compared.
    checked = {(source.path, found.asset, found.rule) for source in sources for found in source.findings if found.asset}
    new = []
    for source, found in traced:
        place = source.path if source and found.asset else found.file
        wordings = {_wording(found, found.file), _wording(found, place)}
        if said.isdisjoint(wordings) and not (RULES[found.rule].check and (place, found.asset, found.rule) in checked):
            said |= wordings
            new.append(found)
    return new


def _wording(found: Finding, file: str) -> tuple[str, ...]:
    """What makes two findings the same.

    A finding about a definition among the Extra Files may not name its asset yet."""
    return file, found.rule, found.message, "" if file.endswith(".json") else found.asset
