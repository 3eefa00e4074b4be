"""How a rule is declared, and what it gives."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..model.asset import Asset, Kind
from ..model.fixes import Fix
from ..model.game.generations import GENERATIONS
from ..model.names import counted
from ..model.problems import Pointer, Problem, Severity

ERROR, WARNING, NOTE = Severity.ERROR, Severity.WARNING, Severity.NOTE

EVERY_KIND = tuple(Kind)
ITEMS, FURNITURE, CONTEXTS = (Kind.ITEM,), (Kind.FURNITURE,), (Kind.CONTEXT,)
MODELS = ITEMS + FURNITURE

Check = Callable[[Asset], Iterator[Problem]]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    asset: str
    file: str
    message: str
    hint: str
    select: Pointer | None = None
    fix: Fix | None = None

    def to_json(self) -> dict[str, str]:
        """The finding as the report has it."""
        return {key: str(getattr(self, key)) for key in ("rule", "severity", "asset", "file", "message", "hint")}

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> "Finding":
        fields: dict[str, Any] = {**entry, "severity": Severity(entry["severity"])}
        return cls(**fields)


@dataclass
class Rule:
    id: str
    severities: tuple[Severity, ...]
    """The usual one first."""
    summary: str
    """When it fires, for the manual."""
    kinds: tuple[Kind, ...]
    targets: tuple[str, ...]
    buttons: str
    """S if its findings can be selected, F if they can be fixed."""
    unless: tuple[str, ...]
    """Rules that report the same cause. If one of them has fired, this one keeps quiet."""
    needs_model: bool
    """False if a definition alone is enough to judge."""
    check: Check | None = None
    """None for a rule that only a reader or writer can see, and reports as a remark."""

    def __call__(self, check: Check) -> Check:
        self.check = check
        return check

    def applies_to(self, asset: Asset) -> bool:
        return asset.kind in self.kinds and asset.generation.name in self.targets

    def finding(self, problem: Problem, asset: str = "", file: str = "") -> Finding:
        severity = problem.severity or self.severities[0]
        return Finding(self.id, severity, asset, file, problem.message, problem.hint, problem.select, problem.fix)


RULES: dict[str, Rule] = {}


def rule(
    rule_id: str,
    severity: Severity | tuple[Severity, ...],
    summary: str,
    *,
    kinds: tuple[Kind, ...] = MODELS,
    targets: Iterable[str] = GENERATIONS,
    buttons: str = "",
    unless: tuple[str, ...] = (),
    needs_model: bool = True,
) -> Rule:
    """Declare a rule. As a decorator, it also takes the function that checks an asset."""
    severities = severity if isinstance(severity, tuple) else (severity,)
    RULES[rule_id] = Rule(rule_id, severities, summary, kinds, tuple(targets), buttons, unless, needs_model)
    return RULES[rule_id]


def fails(findings: Iterable[Finding], strict: bool = False) -> bool:
    """Whether there is an error or, when strict, a warning."""
    return any(each.severity is ERROR or (strict and each.severity is WARNING) for each in findings)


def by_severity(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))


def tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[each], each) for each in Severity if counts[each]) or "no findings"
