"""What the panel shows but no file saves: findings, and the last export's result. Undo does not affect it."""

import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...model.asset import Asset
from ...model.game.motions import Binding, bindings
from ...model.mesh import Mesh
from ...validation.catalogue import RULES
from ...validation.framework import Cost, Finding, by_severity
from ..data.assets import SceneAsset


@dataclass
class Session:
    by_asset: dict[int, list[Finding]] = field(default_factory=dict)
    outlines: dict[int, Asset | None] = field(default_factory=dict)
    """Each asset as it was last read, less its meshes."""
    sprites: dict[int, bytes | None] = field(default_factory=dict)
    """Each asset's icon as it was last exported."""
    of_pack: list[Finding] = field(default_factory=list)
    """The last export's findings about the pack rather than one asset."""
    outcome: str = ""
    """A sentence or two on the last export."""
    output: Path | None = None
    file_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Stands for the open file's name until it is saved."""

    def findings(self, asset: SceneAsset) -> list[Finding] | None:
        """None until the asset has been validated."""
        return self.by_asset.get(asset.anchor.session_uid)

    def is_approximate(self, asset: SceneAsset) -> bool:
        """Whether its findings come from a few frames of each clip, and from the light rules only."""
        outline = self.outlines.get(asset.anchor.session_uid)
        return outline is not None and outline.is_approximate

    def bindings(self, asset: SceneAsset) -> list[Binding]:
        """What each of the biped's motions played when the asset was last read."""
        outline = self.outlines.get(asset.anchor.session_uid)
        return bindings(outline) if outline else []

    def note(self, asset: SceneAsset, read: Asset | None, findings: list[Finding]) -> None:
        if read and read.is_approximate:  # it has skipped the heavy rules, so their last findings stand
            heavy = (found for found in self.findings(asset) or () if RULES[found.rule].cost is Cost.HEAVY)
            kept = [found for found in heavy if found.rule not in {*read.muted, *(new.rule for new in findings)}]
            findings = by_severity([*findings, *kept])
        self.by_asset[asset.anchor.session_uid] = findings
        self.outlines[asset.anchor.session_uid] = read and replace(read, mesh=Mesh(), slim_mesh=None)

    def clear(self) -> None:
        vars(self).update(vars(Session()))


SESSION = Session()
