"""Checks or builds the assets of the open file."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import bpy

from ...exporting import build
from ...exporting.extras import build_extras
from ...exporting.options import Options
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...pack.ledger import UNSAVED
from ...pack.output import working_folder
from ...pack.source import EXTRAS_KEY, Source
from ...validation.catalogue import refusal
from ...validation.framework import Finding
from ..data.access import scene_of
from ..data.assets import SceneAsset, all_assets
from ..data.options import resolved, target_of
from ..data.saved import pack_settings
from ..read.asset import read_asset
from ..read.detail import Detail
from .session import SESSION

_PROCESS = uuid.uuid4().hex


def review(asset: SceneAsset, options: Options, detail: Detail = Detail.FULL) -> list[Finding]:
    """What an export would find. It is also stored for the panel."""
    read = None
    try:
        read = _read(asset, options, all_assets(), detail)
        findings = build.review(read, target_of(asset.scene, options))
    except TiedUpError as error:
        findings = [refusal(error, asset.id, bpy.data.filepath)]
    SESSION.note(asset, read, findings)
    return findings


def build_source(
    assets: Sequence[SceneAsset], options: Options, output: Path, progress: Callable[[int], object] = int
) -> Source:
    """What these assets and the extra files give for a pack. The panel gets each asset's findings."""
    everything = all_assets()
    settings = pack_settings(scene_of(bpy.context))
    source = Source(bpy.data.filepath or f"{UNSAVED}{_PROCESS}-{scene_of(bpy.context).session_uid}")
    source.description = settings.title.strip()
    done = set()
    for count, asset in enumerate(assets):
        progress(count)
        read = None
        try:
            read = _read(asset, options, everything)
            built, findings = build.build(read, target_of(asset.scene, options))
        except TiedUpError as error:
            built, findings = None, [refusal(error, asset.id, bpy.data.filepath)]
        SESSION.note(asset, read, findings)
        source.findings += findings
        if built:
            source.built.append(replace(built, origin=asset.anchor.name))
            done.add(asset.anchor)
            sprites = (data for path, data in built.files.items() if path.endswith(".png"))
            SESSION.sprites[asset.anchor.session_uid] = next(sprites, None)
    waiting = [asset for asset in everything if asset.anchor not in done]
    source.keeps = [name for asset in waiting for name in (_key(asset, options), asset.anchor.name)]
    if settings.extra_files.strip():
        folder = resolved(settings.extra_files)
        built, findings = build_extras(folder, working_folder(output))
        source.inputs.append(str(folder))
        source.findings += findings
        source.built += [built] if built else []
        source.keeps += [] if built else [EXTRAS_KEY]
    return source


def _key(asset: SceneAsset, options: Options) -> str:
    return build.asset_key(asset.kind, options.namespace or asset.namespace, asset.id)


def _read(asset: SceneAsset, options: Options, everything: Sequence[SceneAsset], detail: Detail = Detail.FULL) -> Asset:
    read = read_asset(asset, options.namespace, detail)
    twins = (other for other in everything if other.id == asset.id and other.anchor != asset.anchor)
    remarks = [
        Remark(
            RuleId.PACK_DUPLICATE_ID,
            Problem(f"{asset.anchor.name} and {twin.anchor.name} have one id, {asset.id}.", "Give one another id."),
        )
        for twin in twins
        if _key(twin, options) == _key(asset, options)
    ]
    return replace(read, remarks=(*read.remarks, *remarks))
