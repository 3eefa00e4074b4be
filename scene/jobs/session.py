"""What the panel shows but no file saves: findings, icons and the last export's result. Undo does not affect it."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from ...exporting.variants import as_asset
from ...model import remembered
from ...model.asset import Asset
from ...model.game.motions import Binding, bindings
from ...model.mesh import Mesh
from ...model.transforms import Array
from ...model.variants import Variant
from ...preview.icon import draw_icon
from ...validation.catalogue import RULES
from ...validation.framework import Cost, Finding, by_severity, fails
from ..data.assets import SceneAsset


def _icon(asset: Asset, variant: Variant | None) -> Array:
    return draw_icon(as_asset(asset, variant) if variant else asset)


@dataclass(frozen=True)
class LastExport:
    message: str
    """Short enough for one line of the panel."""
    output: Path
    is_written: bool = False


@dataclass
class Session:
    by_asset: dict[int, list[Finding]] = field(default_factory=dict)
    outlines: dict[int, Asset | None] = field(default_factory=dict)
    """Each asset as it was last read, less its meshes."""
    icons: dict[int, dict[str, Callable[[], Array]]] = field(default_factory=dict)
    """Each asset's drawn icon as of its last full check, and each variant's by its id. They are drawn on demand."""
    chosen: dict[int, tuple[tuple[object, ...], int]] = field(default_factory=dict)
    """For each asset, the key of the row that is chosen in the list, and the place of a finding in that row."""
    exports: dict[int, LastExport] = field(default_factory=dict)
    of_pack: list[Finding] = field(default_factory=list)
    """The last export's findings about the pack rather than one asset."""
    installed: str = ""
    """Where Install to Game put the pack, and what to press in the game."""
    motion_bones: list[str] = field(default_factory=list)
    """The bones of the last motion that was read, for the artist to choose among."""
    file_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Stands for the open file's name until it is saved."""

    def findings(self, asset: SceneAsset) -> list[Finding] | None:
        """The asset's last findings, or None if it has not been validated."""
        return self.by_asset.get(asset.anchor.session_uid)

    def is_approximate(self, asset: SceneAsset) -> bool:
        """Whether its findings come from a few frames of each clip, and from the light rules only."""
        outline = self.outlines.get(asset.anchor.session_uid)
        return outline is not None and outline.is_approximate

    def last_export(self, asset: SceneAsset) -> LastExport | None:
        return self.exports.get(asset.anchor.session_uid)

    def icon(self, asset: SceneAsset, variant_id: str = "") -> Array | None:
        """(16, 16, 4) bytes, top row first. None until a full check has found no error."""
        draw = self.icons.get(asset.anchor.session_uid, {}).get(variant_id)
        return draw() if draw else None

    def bindings(self, asset: SceneAsset) -> list[Binding]:
        """What each of the biped's motions played when the asset was last read."""
        outline = self.outlines.get(asset.anchor.session_uid)
        return bindings(outline) if outline else []

    def note(self, asset: SceneAsset, read: Asset | None, findings: list[Finding]) -> None:
        if read and read.is_approximate:  # it has skipped the heavy rules, so their last findings stand
            heavy = (found for found in self.findings(asset) or () if RULES[found.rule].cost is Cost.HEAVY)
            kept = [found for found in heavy if found.rule not in {*read.muted, *(new.rule for new in findings)}]
            findings = by_severity([*findings, *kept])
        elif read and read.traits.has_mesh and not fails(findings):
            self.icons[asset.anchor.session_uid] = {
                variant.id if variant else "": cache(partial(_icon, read, variant))
                for variant in (None, *read.variants)
            }
        self.by_asset[asset.anchor.session_uid] = findings
        self.outlines[asset.anchor.session_uid] = read and replace(read, mesh=Mesh(), slim_mesh=None)

    def clear(self) -> None:
        remembered.forget()
        vars(self).update(vars(Session()))


SESSION = Session()
