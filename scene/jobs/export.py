"""The Export button, and the buttons that use its pack: install, client zip and contact sheet."""

from collections.abc import Sequence
from pathlib import Path

from bpy.types import Scene

from ...exporting.install import copy_pack, install
from ...exporting.options import Options
from ...importing.sheet import write_sheet
from ...model.errors import TiedUpError
from ...model.game.locations import require_namespace
from ...model.names import counted, listed
from ...pack.output import require_writable, working_folder, write_pack
from ...validation.framework import ERROR, Finding, fails
from ..data.access import window_manager
from ..data.assets import SceneAsset, assets_of, refreshed
from ..data.options import output_of, target_of
from ..data.preferences import preferred_path
from ..data.saved import pack_settings
from ..read.detail import Detail
from . import building
from .session import SESSION


def validate(asset: SceneAsset, detail: Detail = Detail.FULL) -> list[Finding]:
    """Find what is wrong with an asset now, for the panel."""
    return building.review(refreshed(asset), Options(), detail)


def confirmed(asset: SceneAsset, finding: Finding) -> Finding:
    """The finding as an exact reading has it. A live one may have missed a movement, and offer the wrong fix."""
    if not SESSION.is_approximate(asset):
        return finding
    same_rule = [exact for exact in validate(asset) if exact.rule == finding.rule]
    matches = [exact for exact in same_rule if exact.fix == finding.fix]
    matches += [exact for exact in same_rule if exact.message == finding.message]
    if not matches:
        raise TiedUpError(
            "A full check did not confirm that finding, so nothing was changed. The list is up to date now."
        )
    return matches[0]


def export_assets(assets: Sequence[SceneAsset], output: Path) -> str:
    """Returns a sentence for the artist. Raises TiedUpError, once the others are written, if an asset has an error."""
    SESSION.of_pack, SESSION.outcome, SESSION.output = [], "", None
    require_writable(output)
    manager = window_manager()
    manager.progress_begin(0, len(assets))
    try:
        source = building.build_source(assets, Options(), output, manager.progress_update)
    finally:
        manager.progress_end()
    written = write_pack(output, [source])
    SESSION.of_pack = [finding for finding in source.findings if not finding.asset] + written.findings
    stopped = [asset.title for asset in assets if fails(SESSION.findings(asset) or ())]
    done = [built.title for built in written.assets]
    if done:
        SESSION.output = output
        SESSION.outcome = f"Exported {done[0] if len(done) == 1 else counted(len(done), 'asset')} to {output}"
    if error := next((finding for finding in (*source.findings, *written.findings) if finding.severity is ERROR), None):
        raise TiedUpError(f"Not exported: {listed(stopped) or 'some files'}. {error.message}")
    return SESSION.outcome


def _exported(scene: Scene) -> Path:
    """The pack's folder, brought up to date with every asset of the scene."""
    export_assets(assets_of(scene), output_of(scene))
    return working_folder(output_of(scene))


def install_to_game(scene: Scene) -> str:
    game = preferred_path("game_folder")
    if game is None:
        raise TiedUpError("Set the Game Folder in the add-on's preferences first.")
    name = require_namespace(pack_settings(scene).namespace.strip())
    sentences, written = install(_exported(scene), name, target_of(scene, Options()), game, preferred_path("world"))
    SESSION.of_pack += written.findings
    SESSION.outcome = " ".join(sentences)
    return SESSION.outcome


def export_client_zip(scene: Scene, path: Path) -> None:
    SESSION.of_pack += copy_pack(_exported(scene), path, ("assets",)).findings


def draw_sheet(scene: Scene, path: Path) -> None:
    write_sheet(_exported(scene), path)
