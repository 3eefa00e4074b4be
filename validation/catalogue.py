"""Every rule, and the function that runs them on an asset."""

from collections import defaultdict
from importlib import import_module

from ..model.asset import Asset
from ..model.problems import Problem, Remark
from .framework import ERROR, RULES, Finding, by_severity

# Importing a subject declares its rules. They run, and the manual lists them, in this order.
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
    "packs",
)
for _subject in SUBJECTS:
    import_module(f".{_subject}", __package__)


def validate(asset: Asset) -> list[Finding]:
    """All that is wrong with an asset, gravest first."""
    problems: dict[str, list[Problem]] = defaultdict(list)
    for rule_id, problem in asset.remarks:
        problems[rule_id].append(problem)
    rules = [rule for rule in RULES.values() if rule.applies_to(asset)]
    for rule in rules:
        explained = any(problems.get(cause) for cause in rule.unless)
        if rule.check and not explained and (asset.has_model or not rule.needs_model):
            problems[rule.id] += rule.check(asset)
    findings = (rule.finding(problem, asset.id, asset.file) for rule in rules for problem in problems[rule.id])
    # The wide and the slim mesh share parts, and so can give one problem twice.
    distinct = {(finding.rule, finding.message): finding for finding in findings}
    return by_severity(each for each in distinct.values() if each.severity is ERROR or each.rule not in asset.muted)


def finding(remark: Remark, asset: str = "", file: str = "") -> Finding:
    """A finding about something other than one asset, such as a file of a pack."""
    rule_id, problem = remark
    return RULES[rule_id].finding(problem, asset, file)
