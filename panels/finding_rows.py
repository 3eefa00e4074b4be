"""The rows of the list of findings, and which one is chosen."""

from dataclasses import dataclass

from ..model.problems import Severity
from ..scene.data.assets import SceneAsset
from ..scene.jobs.session import SESSION
from ..validation.catalogue import RULES
from ..validation.framework import Finding
from ..validation.groups import Group, grouped


@dataclass(frozen=True)
class Row:
    rule: str
    group: Group | None = None
    """None for a rule that is muted."""
    is_own: bool = True
    """False for findings about the rest of the pack, which have no buttons."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.group.findings if self.group else ()

    @property
    def title(self) -> str:
        """The rule's title, or its id if the rule is unknown, as when another version has muted it."""
        return RULES[self.rule].title if self.rule in RULES else self.rule

    @property
    def key(self) -> tuple[object, ...]:
        """Identifies the row, and stays the same while other rows come and go."""
        return self.rule, self.group and self.group.severity, self.is_own


def rows_of(asset: SceneAsset | None) -> list[Row]:
    """The list's rows: the most severe first, the asset's before the pack's, and last the muted rules."""
    if asset is None:
        return []
    own, of_pack = grouped(SESSION.findings(asset) or ()), grouped(SESSION.of_pack)
    rows = [
        Row(group.rule, group, is_own)
        for severity in Severity
        for groups, is_own in ((own, True), (of_pack, False))
        for group in groups
        if group.severity is severity
    ]
    return rows + [Row(entry.name) for entry in (asset.settings.muted if asset.collection else ())]


def chosen(asset: SceneAsset, rows: list[Row]) -> tuple[int, int]:
    """The chosen row, and the chosen one of its findings. When a row has gone, the first takes its place."""
    key, place = SESSION.chosen.get(asset.anchor.session_uid, ((), 0))
    for index, row in enumerate(rows):
        if row.key == key:
            return index, max(min(place, len(row.findings) - 1), 0)
    return 0, 0
