"""The Export button, and the buttons that use its pack: install, client zip and contact sheet."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bpy.types import Scene

from ...checking.gallery import write_gallery
from ...checking.recheck import write_checked
from ...checking.sheet import write_sheet
from ...exporting.install import copy_pack, install
from ...exporting.options import Options
from ...exporting.projects import project_source, removed_ids
from ...model.errors import TiedUpError
from ...model.game.locations import require_namespace
from ...model.names import counted, listed
from ...pack.project.project_file import Project
from ...pack.update.output import require_writable, working_folder
from ...pack.update.source import Source
from ...pack.update.writer import Written
from ...validation.catalogue import refusal
from ...validation.framework import ERROR, Finding, by_severity, fails
from ..data.access import window_manager
from ..data.assets import SceneAsset, refreshed
from ..data.modes import shown_progress
from ..data.options import facts, target_of
from ..data.preferences import preferred_path
from ..data.project import namespace_of, project, require_project
from ..edit.naming import origin_of
from ..read.clips.borrowed import with_lenders
from ..read.detail import Detail
from ..read.skins import shared_skin, skin_file
from . import building
from .packs import ScenePack, as_in, lender_of, pack_of, packs_of_file
from .session import SESSION, LastExport


def validate(asset: SceneAsset, detail: Detail = Detail.FULL) -> list[Finding]:
    """Find what is wrong with an asset now, for the panel."""
    asset = refreshed(asset)
    if lender_of(asset.scene):
        (asset,) = as_in(pack_of(asset.scene), [asset])
    return building.review(asset, Options(), detail)


def confirmed(asset: SceneAsset, finding: Finding) -> Finding:
    """Check a live finding with a full validation, since a quick one may miss a movement and offer the wrong fix."""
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


def export_assets(assets: Sequence[SceneAsset], pack: ScenePack, output: Path | None = None) -> str:
    """Export assets and return a status line. If one has an error, the others are written and TiedUpError is raised."""
    SESSION.of_pack, SESSION.installed = [], ""
    assets, output = with_lenders(as_in(pack, assets), pack.assets), output or pack.output
    SESSION.exports |= {asset.anchor.session_uid: LastExport("The last export failed", output) for asset in assets}
    require_writable(output)
    shared = require_project()
    of_project = [project_source(shared, output)] if shared else []
    manager = window_manager()
    manager.progress_begin(0, len(assets))
    try:
        source = building.build_source(assets, pack, Options(), output, manager.progress_update)
    finally:
        manager.progress_end()
    written = write_checked(output, [*of_project, source], facts=facts(pack.scenes[0]))
    source.findings += [found for own in of_project for found in own.findings]
    written.findings = shared.unmuted([*written.findings, *removed_ids(shared, [source], output)])
    _show(assets, source, written)
    stopped = [asset.title for asset in assets if fails(SESSION.findings(asset) or ())]
    done = [built.title for built in written.assets]
    outcome = f"Exported {done[0] if len(done) == 1 else counted(len(done), 'asset')} to {output}" if done else ""
    _note_exports(assets, written, output)
    # An error in a file that is not this export's has stopped nothing, so it is only listed.
    errors = [finding for finding in (*source.findings, *written.refusals) if finding.severity is ERROR]
    if errors:
        raise TiedUpError(f"Not exported: {listed(stopped) or 'some files'}. {errors[0].message}")
    return outcome


def _note_exports(assets: Sequence[SceneAsset], written: Written, output: Path) -> None:
    done, when = {(built.origin, built.id) for built in written.assets}, time.strftime("%H:%M")
    for asset in assets:
        is_written = (origin_of(asset), asset.id) in done
        message = f"Exported at {when} to “{output.name}”" if is_written else f"An error stopped the export at {when}"
        SESSION.exports[asset.anchor.session_uid] = LastExport(message, output, is_written)


def _show(assets: Sequence[SceneAsset], source: Source, written: Written) -> None:
    """Give the panel what was found in the pack: under an asset of this export, or else with the file's name."""
    of_pack = project().unmuted(finding for finding in source.findings if not finding.asset)
    by_id = {own_id: asset for asset in assets for own_id in asset.ids}
    for finding in written.findings:
        if finding.file == source.path and (asset := by_id.get(finding.asset)):
            known = SESSION.findings(asset) or []
            if finding.asset == asset.id or finding.rule not in {found.rule for found in known}:
                SESSION.by_asset[asset.anchor.session_uid] = by_severity(
                    [*known, *building.for_panel(asset, [finding])]
                )
        else:
            of_pack.append(finding.with_its_file())
    SESSION.of_pack = by_severity(of_pack)


def export_on_save() -> None:
    """Export each pack that has Export on Save. No operator is running, so refusals are shown in the panel."""
    found = []
    for pack in (pack for pack in packs_of_file() if pack.exports_on_save):
        try:
            export_assets(pack.assets, pack)
        except TiedUpError as error:
            SESSION.of_pack.append(refusal(error))
        found += SESSION.of_pack
        SESSION.of_pack = list(found)


def _exported(pack: ScenePack) -> Path:
    """The pack's folder, brought up to date with every asset."""
    export_assets(pack.assets, pack)
    return working_folder(pack.output)


def install_to_game(scene: Scene) -> str:
    game = preferred_path("game_folder")
    if game is None:
        raise TiedUpError("Choose a Game Folder first.")
    pack = pack_of(scene)
    name = require_namespace(namespace_of(pack.scenes[0]))
    target = target_of(pack.scenes[0], Options())
    try:
        exported = _exported(pack)
    except TiedUpError as error:
        raise TiedUpError(f"Nothing was installed. {error}") from error
    sentences, written = install(exported, name, target, game, preferred_path("world"))
    SESSION.of_pack += written.findings
    SESSION.installed = " ".join(sentences)
    return SESSION.installed


def export_client_zip(scene: Scene, path: Path) -> None:
    written = copy_pack(_exported(pack_of(scene)), path, ("assets",))
    SESSION.of_pack += written.findings


def _with_skin() -> Project:
    """The project, with the artist's skin if it names none."""
    shared = project()
    if shared.skin or (skin := shared_skin()) is None:
        return shared
    if isinstance(skin, str):
        raise TiedUpError(f"{skin} Choose another as Your Skin, under Figure.")
    return replace(shared, skin=str(skin_file()))


def draw_sheet(scene: Scene, path: Path) -> list[str]:
    pack = pack_of(scene)
    exported = _exported(pack)
    with shown_progress() as progress:
        return write_sheet(exported, path, facts(pack.scenes[0]), _with_skin(), progress)


def draw_gallery(scene: Scene, folder: Path) -> list[str]:
    pack = pack_of(scene)
    exported = _exported(pack)
    with shown_progress() as progress:
        return write_gallery(exported, folder, facts(pack.scenes[0]), _with_skin(), progress)
