"""How a rule is declared, and what it gives."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from ..model.asset import Asset
from ..model.fixes import Fix
from ..model.game.fields import Json
from ..model.game.generations import GENERATIONS
from ..model.kinds import MODELS, Kind
from ..model.names import counted
from ..model.problems import Moment, Pointer, Problem, Severity
from .titles import TITLES

ERROR, WARNING, NOTE = Severity.ERROR, Severity.WARNING, Severity.NOTE


Check = Callable[[Asset], Iterator[Problem]]


class Cost(Enum):
    LIGHT = auto()
    HEAVY = auto()
    """It poses the mesh or needs every frame, so an approximate reading leaves it out."""


@dataclass(frozen=True)
class Finding:
    """A problem as it is reported: with its rule, its severity, and the asset or file that it is in."""

    rule: str
    severity: Severity
    asset: str
    file: str
    message: str
    hint: str
    select: Pointer | None = None
    fix: Fix | None = None
    moment: Moment | None = None

    def with_its_file(self) -> "Finding":
        """The finding with its file's name in the message, for a list that shows only messages."""
        return self if self.file in self.message else replace(self, message=f"{self.file}: {self.message}")

    def to_json(self) -> dict[str, str]:
        """The finding as the report has it."""
        return {key: str(getattr(self, key)) for key in ("rule", "severity", "asset", "file", "message", "hint")}

    @classmethod
    def from_json(cls, entry: Json) -> "Finding":
        fields: Json = {**entry, "severity": Severity(entry["severity"])}
        return cls(**fields)


@dataclass
class Rule:
    id: str
    severities: tuple[Severity, ...]
    """The levels that its findings can have, the usual one first."""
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
    cost: Cost
    check: Check | None = None
    """None for a rule that only a reader or writer can see, and reports as a remark."""

    def __call__(self, check: Check) -> Check:
        self.check = check
        return check

    @property
    def title(self) -> str:
        return TITLES.get(self.id, self.id)

    def applies_to(self, asset: Asset) -> bool:
        return asset.kind in self.kinds and asset.generation.name in self.targets

    def runs_on(self, asset: Asset) -> bool:
        """Whether its check is called. Errors cannot be muted, so a rule that may give one runs even if it is."""
        is_muted = self.id in asset.muted and ERROR not in self.severities
        is_too_costly = asset.is_approximate and self.cost is Cost.HEAVY
        lacks_model = self.needs_model and not asset.has_model
        return self.applies_to(asset) and not (is_muted or is_too_costly or lacks_model)

    def finding(self, problem: Problem, asset: str = "", file: str = "") -> Finding:
        severity = problem.severity or self.severities[0]
        return Finding(
            self.id, severity, asset, file, problem.message, problem.hint, problem.select, problem.fix, problem.moment
        )


DECLARED: dict[str, Rule] = {}
"""The rules of the subjects that are imported. `catalogue.RULES` has them all."""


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
    cost: Cost = Cost.LIGHT,
) -> Rule:
    """Declare a rule. As a decorator, it also takes the function that checks an asset."""
    severities = severity if isinstance(severity, tuple) else (severity,)
    DECLARED[rule_id] = Rule(rule_id, severities, summary, kinds, tuple(targets), buttons, unless, needs_model, cost)
    return DECLARED[rule_id]


def fails(findings: Iterable[Finding], strict: bool = False) -> bool:
    """Whether there is an error or, when strict, a warning."""
    return any(finding.severity is ERROR or (strict and finding.severity is WARNING) for finding in findings)


def by_severity(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))


def tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[severity], severity) for severity in Severity if counts[severity]) or "no findings"
