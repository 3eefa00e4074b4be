"""The jobs that the command line has Blender do. Each opens or makes one file, and none saves over its input."""

from pathlib import Path

import bpy
from bpy.types import Object

from ...exporting.options import Options
from ...importing.motions.trimming import Trim
from ...importing.request import Request
from ...model.errors import TiedUpError
from ...model.game.fields import Json
from ...model.game.standards import SEAT_PREFIX
from ...model.kinds import Kind
from ...model.names import listed, without_suffix
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...pack.update.source import Source
from ...templates.starters import STARTERS
from ...validation.catalogue import finding
from ...validation.framework import Finding
from ..data import modes, project
from ..data.access import scene_of
from ..data.assets import SceneAsset
from ..edit import lifecycle
from ..edit.fixes.applying import fix_all
from ..read.named_files import named_files
from . import building
from .blend_files import open_blend, save_blend, saved_by_newer_blender, start_empty
from .importing import import_file
from .motions import MotionRequest, import_motion
from .packs import whole_file

_NOT_SAVED = "The .blend is unchanged. Press Fix All in Blender to keep this."


def export_file(path: str, output: str, options: Json) -> Json:
    """The file's Source, as plain data. With no output it is only checked."""
    open_blend(Path(path))
    chosen = Options(**options)
    with project.given(Path(chosen.project) if chosen.project else None):
        return _exported(path, output, chosen)


def _exported(path: str, output: str, chosen: Options) -> Json:
    fixed = [note for asset in whole_file().assets for note in _fixed(asset, chosen)] if chosen.fix else []
    pack, named = whole_file(), named_files()
    source = building.build_source(pack.assets, pack, chosen, Path(output or bpy.app.tempdir))
    if not pack.assets and not source.findings:
        source = Source(path, findings=[_no_asset(path)], is_empty=True)
    source.path = path
    source.inputs += named.paths
    source.is_portable &= named.are_relative
    source.has_unknown_inputs = not named.are_complete
    source.findings += [*saved_by_newer_blender(path), *fixed]
    plain = source.to_plain()
    for entry in plain["findings"]:
        entry["file"] = path if entry["file"] == bpy.data.filepath else entry["file"]
    return plain


def new_file(starter: str, output: str) -> list[str]:
    start_empty()
    lifecycle.look_at(lifecycle.create(scene_of(bpy.context), STARTERS[starter].make()))
    return save_blend(Path(output))


def import_into_new_file(path: str, output: str, kind: str, texture: str, geometry: str, animation: str) -> list[str]:
    start_empty()
    image, clips = (Path(given) if given else None for given in (texture, animation))
    request = Request(Path(path), Kind(kind) if kind else None, image, geometry, clips)
    extra_files: dict[Path, bytes] = {}
    assets, notes = import_file(scene_of(bpy.context), request, output, extra_files)
    lifecycle.look_at(assets[0])
    return notes + save_blend(Path(output), extra_files)


def import_onto(
    path: str,
    output: str,
    onto: str,
    clip: str,
    limbs: str,
    source: str,
    asset: str,
    bone: list[str],
    start: float,
    end: float,
    find_loop: bool,
) -> list[str]:
    if not Path(onto).is_file():
        raise TiedUpError(f"Cannot open {onto}: there is no such file.")
    open_blend(Path(onto))
    target, seat = _asset_and_seat(asset, onto)
    joints = {joint.strip(): name for joint, _, name in (pair.partition("=") for pair in bone)}
    request = MotionRequest(
        Path(path), source, clip, limbs.upper() or MotionRequest.limbs, joints, Trim(start, end, find_loop)
    )
    with bpy.context.temp_override(scene=target.scene, view_layer=target.scene.view_layers[0]):
        modes.set_mode("OBJECT")
        managed = lifecycle.adopt(target)
        made, notes = import_motion(managed, seat or managed.require_rig(), request)
    if Path(output).absolute().parent != Path(onto).absolute().parent:
        bpy.ops.file.make_paths_absolute()
    return [*notes, f"Keyed the motion as {made.name}.", *save_blend(Path(output))]


def _asset_and_seat(wanted: str, file: str) -> tuple[SceneAsset, Object | None]:
    places: dict[str, tuple[SceneAsset, Object | None]] = {}
    for asset in (asset for asset in whole_file().assets if not asset.is_newer and not asset.anchor.library):
        seats = {f"{asset.id}/{without_suffix(seat.name).removeprefix(SEAT_PREFIX)}": seat for seat in asset.seats}
        places |= {name: (asset, seat) for name, seat in seats.items()} if seats else {asset.id: (asset, None)}
    if wanted in places or (not wanted and len(places) == 1):
        return places[wanted or next(iter(places))]
    if not places:
        raise TiedUpError(f"{file} has no asset that can be given a clip.")
    raise TiedUpError(f"Name one of the assets of {file} with --asset: {listed(places, 20)}.")


def _fixed(asset: SceneAsset, options: Options) -> list[Finding]:
    with bpy.context.temp_override(scene=asset.scene, view_layer=asset.scene.view_layers[0]):
        modes.set_mode("OBJECT")
        fixed, _ = fix_all(asset, lambda current: building.review(current, options))
    return [
        finding(
            Remark(RuleId.SCENE_FIXED, Problem(f"{done.rule}: {done.fix.description}.", _NOT_SAVED)),
            asset.id,
            done.file,
        )
        for done in fixed
        if done.fix
    ]


def _no_asset(path: str) -> Finding:
    hint = "Press Blank Item, or name your armature PlayerArmature and bind a mesh to it."
    problem = Problem("The file has no TiedUp asset, and no armature that looks like one.", hint)
    return finding(Remark(RuleId.RIG_MISSING, problem), "", path)
