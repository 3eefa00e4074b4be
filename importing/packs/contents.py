"""What was read from a path."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...model.asset import Asset
from ...model.game.generations import CLASSIC_GENERATION, Generation
from ...model.game.locations import DEFAULT_NAMESPACE
from ...model.problems import Remark
from ...validation.catalogue import finding
from ...validation.framework import Finding


@dataclass(frozen=True, eq=False)
class Contents:
    assets: tuple[Asset, ...] = ()
    """Each with remarks on the files that it names."""
    findings: tuple[Finding, ...] = ()
    """About the pack, and about files that gave no asset."""
    unreadable: tuple[str, ...] = ()
    """The reason for each file that could not be read, and that an import would lose."""
    description: str = ""
    extra_files: Mapping[str, bytes] = field(default_factory=dict)
    """The files that belong to no asset, less a plain `pack.mcmeta`. Lang files are without the assets' names."""
    constructor: str = ""
    """The command of its biped clips, unless that is the one that we assume."""

    @property
    def namespace(self) -> str:
        """The namespace that most of the assets have."""
        return Counter([asset.namespace for asset in self.assets] or [DEFAULT_NAMESPACE]).most_common(1)[0][0]

    @property
    def generation(self) -> Generation:
        """The generation that most of the assets have."""
        return Counter([asset.generation for asset in self.assets] or [CLASSIC_GENERATION]).most_common(1)[0][0]


def failed(remark: Remark, file: str, asset: str = "") -> Contents:
    return Contents(findings=(finding(remark, asset, file),), unreadable=(remark.problem.message,))
