"""Groups findings of the same rule, for the panel and the printed report."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..model.problems import Severity
from .framework import Finding
from .titles import TITLES


@dataclass(frozen=True)
class Group:
    """The findings of one rule at one severity."""

    rule: str
    severity: Severity
    findings: tuple[Finding, ...]
    indices: tuple[int, ...]
    """Where each finding is in the list that was grouped."""

    @property
    def title(self) -> str:
        return TITLES.get(self.rule, self.rule)


def grouped(findings: Iterable[Finding]) -> list[Group]:
    """Group the findings. The most severe come first, and otherwise the order is kept."""
    alike: dict[tuple[str, Severity], dict[int, Finding]] = defaultdict(dict)
    for index, finding in enumerate(findings):
        alike[finding.rule, finding.severity][index] = finding
    groups = (Group(rule, severity, tuple(own.values()), tuple(own)) for (rule, severity), own in alike.items())
    return sorted(groups, key=lambda group: list(Severity).index(group.severity))
