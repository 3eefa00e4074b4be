"""Every rule, and the function that runs them on an asset."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module

from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.problems import Problem, Remark
from ..model.rule_ids import RuleId
from .framework import DECLARED, ERROR, Finding, Rule, by_severity
from .titles import TITLES

# Importing a subject declares its rules.
SUBJECTS = (
    "model.rigs",
    "model.meshes",
    "model.as_shown",
    "model.weights",
    "model.materials",
    "animation.clip_rules",
    "animation.player_limits",
    "fit.on_the_player",
    "definitions.field_rules",
    "animation.item_playback",
    "definitions.furniture",
    "animation.moving_parts",
    "fit.seat_places",
    "fit.on_the_frame",
    "fit.overlaps",
    "animation.contexts",
    "animation.synced_actions",
    "animation.overlays",
    "model.scenes",
    "definitions.recipes",
    "pack.pack_rules",
    "pack.builds",
)


@cache
def _declared() -> dict[str, Rule]:
    for subject in SUBJECTS:
        import_module(f".{subject}", __package__)
    return {rule_id: DECLARED[rule_id] for rule_id in (*TITLES, *DECLARED) if rule_id in DECLARED}


class _Rules(Mapping[str, Rule]):
    """The rules by id. They load on first use, since an unchanged rebuild needs none of them."""

    def __getitem__(self, rule_id: str) -> Rule:
        return _declared()[rule_id]

    def __iter__(self) -> Iterator[str]:
        return iter(_declared())

    def __len__(self) -> int:
        return len(_declared())


RULES = _Rules()


def validate(asset: Asset) -> list[Finding]:
    """All that is wrong with an asset, most severe first."""
    reported: dict[str, list[Problem]] = defaultdict(list)
    for remark in asset.remarks:
        reported[remark.rule].append(remark.problem)
        if not RULES[remark.rule].applies_to(asset):  # it is reported all the same, and a test fails on this
            warnings.warn(f"{remark.rule} is not declared for this {asset.kind}", RuntimeWarning, stacklevel=2)

    @cache
    def problems(rule_id: str) -> list[Problem]:
        rule = RULES[rule_id]
        is_checked = rule.runs_on(asset)
        if not (is_checked or reported[rule_id]) or any(map(problems, rule.unless)):
            return []
        return [*reported[rule_id], *(rule.check(asset) if rule.check and is_checked else ())]

    findings = (rule.finding(problem, asset.id, asset.file) for rule in RULES.values() for problem in problems(rule.id))
    # The wide and the slim mesh share parts, and so can give one problem twice.
    distinct = {(found.rule, found.message): found for found in findings}
    return by_severity(found for found in distinct.values() if found.severity is ERROR or found.rule not in asset.muted)


def finding(remark: Remark, asset: str = "", file: str = "") -> Finding:
    """A finding about something other than one asset, such as a file of a pack."""
    return RULES[remark.rule].finding(remark.problem, asset, file)


def refusal(error: TiedUpError, asset: str = "", file: str = "") -> Finding:
    """The finding for something that is past a limit or cannot be read at all."""
    return finding(Remark(RuleId.PACK_UNREADABLE, Problem(str(error))), asset, file)
