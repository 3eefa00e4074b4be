"""Brings what is remembered of a pack up to date with its files."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from ...exporting.mod.facts import ModFacts
from ...importing.packs.assets import asset_at
from ...importing.packs.full_pack import pack_findings
from ...model import limits
from ...model.asset import Asset
from ...model.game import layout
from ...pack.update.planned_files import PlannedFiles
from ...pack.update.source import Built
from ...validation.framework import Finding
from .changes import LISTING, WholeIndex, changed_subjects
from .memory import Memory, Verdict
from .one_asset import verdict_on

_SURELY_WITHIN_LIMITS = min(limits.GLB_SIZE.most, limits.JSON_SIZE.most) * limits.MEGABYTE


def updated(old: Memory, files: PlannedFiles, exported: Mapping[str, Built], facts: ModFacts | None) -> Memory:
    """The cache after checking what has changed.

    `exported` has the assets just validated, by the path of each of their files."""
    new, index = Memory(old.context, files.signatures), WholeIndex(files)
    changed = changed_subjects(old, new, index)
    recipes = defaultdict(list)
    for path, item in new.results.items():
        recipes[item].append(path)
    arrived = filter(asset_at, new.signatures.keys() - old.signatures.keys())
    for path in sorted({*arrived, *(old.verdicts.keys() & new.signatures.keys())}):
        verdict = old.verdicts.get(path)
        if path in exported:
            validated = _models_of(exported[path], path)
        elif verdict and changed.isdisjoint((path, *verdict.undecoded)):
            validated = verdict.undecoded
        else:
            validated = []
        # What is in a model that an export has validated does not matter here, for as long as that holds.
        if not verdict or not changed.isdisjoint(verdict.needs) or verdict.undecoded not in ([], sorted(validated)):
            found = _found_by(path)
            verdict = verdict_on(found, index, recipes[str(found.location)], validated, facts)
        new.verdicts[path] = verdict
        if verdict.undecoded:
            new.of_models[path] = old.of_models.get(path, [])
    is_same = _is_same_between(old, new, changed)
    new.between = old.between if is_same else [found.to_json() for found in _findings_between(new, index)]
    return new


@lru_cache(maxsize=4096)
def _found_by(path: str) -> Asset:
    asset = asset_at(path)
    assert asset
    return asset


def _models_of(built: Built, main_file: str) -> list[str]:
    """The GLBs and clips that need not be decoded. A biped context is one clip, which is always read."""
    paths = [path for path in built.files if path.endswith(layout.GLB.suffix) or layout.CLIP.holds(path)]
    is_too_large = any(len(built.files[path]) > _SURELY_WITHIN_LIMITS for path in paths)
    return [] if is_too_large or layout.CLIP.holds(main_file) else paths


def _is_same_between(old: Memory, new: Memory, changed: set[str]) -> bool:
    """Whether the checks between assets can be skipped, because nothing that they look at has changed."""

    def outside(verdict: Verdict) -> object:
        return verdict.taken, verdict.named, verdict.outline, verdict.has_model

    if LISTING in changed:
        return False
    taken = {path for verdict in new.verdicts.values() for path in verdict.taken}
    # A recipe is inside an asset, but may name another.
    is_inside = all(path in taken and path not in new.results for path in changed & new.signatures.keys())
    return is_inside and all(outside(verdict) == outside(old.verdicts[path]) for path, verdict in new.verdicts.items())


def _findings_between(memory: Memory, index: WholeIndex) -> list[Finding]:
    found, outlines = [], []
    for path, verdict in memory.verdicts.items():
        index.taken.update(verdict.taken)
        index.named.update(verdict.named)
        found.append(_found_by(path))
        if verdict.outline is not None:
            outlines.append(replace(found[-1], definition=verdict.outline, has_model=verdict.has_model))
    return pack_findings(index, found, outlines)
