"""Every rule, and the function that runs them on an asset."""

from functools import cache
from importlib import import_module

from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.problems import Problem, Remark
from .framework import ERROR, RULES, Finding, by_severity

# Importing a subject declares its rules. Findings, Fix All and the manual keep this order.
SUBJECTS = (
    "rigs",
    "meshes",
    "weights",
    "materials",
    "clips",
    "definitions",
    "items",
    "furniture",
    "contexts",
    "overlays",
    "scenes",
    "packs",
)
for _subject in SUBJECTS:
    import_module(f".{_subject}", __package__)


def validate(asset: Asset) -> list[Finding]:
    """All that is wrong with an asset, gravest first."""

    @cache
    def problems(rule_id: str) -> list[Problem]:
        rule = RULES[rule_id]
        if not rule.applies_to(asset) or any(map(problems, rule.unless)):
            return []
        found = [problem for remarked, problem in asset.remarks if remarked == rule_id]
        if rule.check and (asset.has_model or not rule.needs_model):
            found += rule.check(asset)
        return found

    findings = (rule.finding(each, asset.id, asset.file) for rule in RULES.values() for each in problems(rule.id))
    # The wide and the slim mesh share parts, and so can give one problem twice.
    distinct = {(finding.rule, finding.message): finding for finding in findings}
    return by_severity(each for each in distinct.values() if each.severity is ERROR or each.rule not in asset.muted)


def finding(remark: Remark, asset: str = "", file: str = "") -> Finding:
    """A finding about something other than one asset, such as a file of a pack."""
    rule_id, problem = remark
    return RULES[rule_id].finding(problem, asset, file)


def refusal(error: TiedUpError, asset: str = "", file: str = "") -> Finding:
    """The finding for something that is past a limit or cannot be read at all."""
    return finding(("pack.unreadable", Problem(str(error))), asset, file)
