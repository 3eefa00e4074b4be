"""Traces findings about a pack's files back to the assets and sources that the files came from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..validation.catalogue import RULES
from ..validation.framework import ERROR, Finding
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
    said = {_gist(source, found) for source in sources for found in source.findings}
    new: dict[tuple[str, ...], Finding] = {}
    for source, found in traced:
        if _gist(source, found) not in said:
            place = source.path if source and found.asset else found.file
            new.setdefault((place, found.asset, found.rule, found.message), found)
    return list(new.values())


def _gist(source: Source | None, found: Finding) -> tuple[str, ...]:
    """A rule words its finding for a scene or for a finished file, so for an asset only the rule is compared."""
    if source and found.asset:
        return source.path, found.asset, found.rule, "" if RULES[found.rule].check else found.message
    return found.file, found.rule, found.message
