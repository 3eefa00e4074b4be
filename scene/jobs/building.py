"""Checks or builds the assets of the open file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import bpy

from ...exporting import build
from ...exporting.extras import build_extras
from ...exporting.options import Options
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.fixes import SetId, SetVariantId
from ...model.problems import Problem, Remark
from ...model.remembered import recall
from ...model.rig import Rig
from ...model.rule_ids import RuleId
from ...pack.project.releases import read_releases, source_of, vanished
from ...pack.update.ledger import UNSAVED
from ...pack.update.output import working_folder
from ...pack.update.source import EXTRAS_KEY, Built, Source
from ...validation.catalogue import finding, refusal
from ...validation.framework import Finding, by_severity
from ..data.assets import SceneAsset, all_assets
from ..data.options import resolved, target_of
from ..data.project import project
from ..edit.naming import origin_of
from ..read.asset import read_asset
from ..read.checks.missing_links import MissingLinks
from ..read.clips.borrowed import with_clip_source
from ..read.detail import Detail
from .packs import ScenePack
from .session import SESSION


def review(asset: SceneAsset, options: Options, detail: Detail = Detail.FULL) -> list[Finding]:
    """What an export would find in the scene. It is also stored for the panel."""
    everything, missing = all_assets(), MissingLinks()
    read, findings = None, _missing(missing.of_asset(asset), asset.id)
    if not findings:
        try:
            read = with_clip_source(_read(asset, options, everything, detail), asset, options.namespace)
            findings = for_panel(asset, build.review(read, target_of(asset.scene, options)))
        except TiedUpError as error:
            findings = [refusal(error, asset.id, bpy.data.filepath)]
    outside = _missing(missing.outside(everything))
    SESSION.of_pack = [known for known in SESSION.of_pack if known not in outside]
    SESSION.note(asset, read, [*outside, *findings])
    return [*outside, *findings]


def for_panel(asset: SceneAsset, findings: Sequence[Finding]) -> list[Finding]:
    """Drop the findings that a variant only repeats. Its own lose their Fix, which would change the whole asset."""
    names = {key: name for key, name in zip(asset.variant_ids, asset.variant_names, strict=True) if key != asset.id}
    own = list({(found.rule, found.message): found for found in findings if found.asset not in names}.values())
    said = {(found.rule, found.severity) for found in own}
    others = (found for found in findings if found.asset in names and (found.rule, found.severity) not in said)
    return by_severity(
        [*own, *(replace(found, message=f"{names[found.asset]}: {found.message}", fix=None) for found in others)]
    )


def build_source(
    assets: Sequence[SceneAsset],
    pack: ScenePack,
    options: Options,
    output: Path,
    progress: Callable[[int], object] = int,
) -> Source:
    """Build the files of these assets and the pack's extra files. The findings are also stored for the panel."""
    everything, missing = all_assets(), MissingLinks()
    source = Source(bpy.data.filepath or f"{UNSAVED}{SESSION.file_id}", description=pack.title)
    source.findings += _missing(missing.outside(everything))
    done = set()
    for count, asset in enumerate(assets):
        progress(count)
        built: list[Built] = []
        read, findings = None, _missing(missing.of_asset(asset), asset.id)
        if not findings:
            try:
                read = _read(asset, options, everything)
                read = with_clip_source(read, asset, options.namespace, output, source.inputs)
                built, findings = build.build(read, target := target_of(asset.scene, options))
                source.targets.append(target.generation.name)
            except TiedUpError as error:
                findings = [refusal(error, asset.id, bpy.data.filepath)]
        SESSION.note(asset, read, for_panel(asset, findings))
        source.findings += findings
        if built:
            source.built += [replace(member, origin=origin_of(asset)) for member in built]
            done.add(asset.anchor)
    waiting = [asset for asset in everything if asset.anchor not in done]
    keeps = [name for asset in waiting for name in (*_keys(asset, options), origin_of(asset))]
    keeps += _add_extra_files(source, pack, output)
    # A placeholder does not say which assets it held, so none can be known to have left the file.
    is_partial = missing.outside(everything) or any(map(missing.of_asset, everything))
    source.keeps = None if is_partial else keeps
    return source


def _add_extra_files(source: Source, pack: ScenePack, output: Path) -> list[str]:
    """Add the extra files to the source. Returns the ledger keys whose last export must stay, because they failed."""
    keeps = []
    source.is_portable = all(typed.startswith("//") for typed in pack.extra_files)
    for folder in dict.fromkeys(map(resolved, pack.extra_files)):
        built, findings = build_extras(folder, working_folder(output))
        source.inputs.append(str(folder))
        source.findings += findings
        if built:
            source.built.append(built)
        else:
            keeps = [EXTRAS_KEY]
    return keeps


def _missing(problems: Sequence[Problem], asset_id: str = "") -> list[Finding]:
    return [finding(Remark(RuleId.SCENE_MISSING_LIBRARY, problem), asset_id, bpy.data.filepath) for problem in problems]


def _keys(asset: SceneAsset, options: Options) -> list[str]:
    """The ledger keys of the asset and of its variants."""
    return [build.asset_key(asset.kind, options.namespace or asset.namespace, own_id) for own_id in asset.ids]


def _read(asset: SceneAsset, options: Options, everything: Sequence[SceneAsset], detail: Detail = Detail.FULL) -> Asset:
    read = read_asset(asset, options.namespace, detail)
    read = replace(read, rig=_known(read.rig), seats=tuple(map(_known, read.seats)))
    ids = asset.ids
    alike = [asset, *(other for other in everything if other.anchor != asset.anchor and set(other.ids) & set(ids))]
    holders = [
        holder
        for other in alike
        for holder in zip(_keys(other, options), other.ids, [other.anchor.name, *other.variant_names], strict=True)
    ]
    remarks = [
        Remark(
            RuleId.PACK_DUPLICATE_ID,
            Problem(f"{name} and {twin} have one id, {own_id}.", "Rename one of them, or type another id for it."),
        )
        for index, (key, own_id, name) in enumerate(holders[: len(ids)])
        for other_key, _, twin in holders[index + 1 :]
        if other_key == key
    ]
    return replace(read, remarks=(*read.remarks, *remarks, *_changed_id(asset, options, everything)))


def _known(rig: Rig) -> Rig:
    """An equal rig of an earlier press, if there is one. Its clips have been posed and converted already."""
    return recall(rig, lambda: rig)


def _changed_id(asset: SceneAsset, options: Options, everything: Sequence[SceneAsset]) -> Iterator[Remark]:
    """Report an id that has changed since the last release. The Fix restores the released id."""
    shared, namespace = project(), options.namespace or asset.namespace
    if not shared or not bpy.data.filepath:
        return
    source, keys = source_of(shared, bpy.data.filepath), _keys(asset, options)
    for released, problem in vanished(shared, {key for other in everything for key in _keys(other, options)}):
        old_namespace, _, old_id = released.id.rpartition(":")
        if released.source != source or old_namespace not in ("", namespace):
            continue
        if released.origin == origin_of(asset):
            yield Remark(RuleId.PACK_ID_REMOVED, replace(problem, fix=SetId(old_id)))
        elif not released.origin:
            rows = zip(asset.settings.variants, asset.variant_ids, keys[1:], strict=True) if keys[1:] else ()
            for row, own_id, key in rows:
                # A copy of a variant has its former ids too, and may have been released under an id of its own.
                if old_id in row.former_ids.split() and key not in read_releases(shared)[-1].assets:
                    yield Remark(RuleId.PACK_ID_REMOVED, replace(problem, fix=SetVariantId(own_id, old_id)))
                    break
