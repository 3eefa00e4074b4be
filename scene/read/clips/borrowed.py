"""Finds the clips of an item's `animation_source`: in the open file, among its Extra Files, or in the output pack."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import bpy

from ....importing.clip_sources import default_models, rig_in_pack
from ....importing.packs.pack_index import location_in
from ....model.asset import Asset
from ....model.errors import TiedUpError
from ....model.game.layout import library_location
from ....model.game.locations import Location
from ....model.kinds import Kind
from ....model.rig import Rig
from ....model.transforms import IDENTITY
from ....pack.io.files import open_files
from ....pack.update.output import working_folder
from ....rigging.borrowing import borrowing
from ....rigging.spaces import carried
from ...data.assets import SceneAsset, all_assets
from ...data.options import output_of, resolved
from ...data.project import extra_files_of, project
from ..detail import Detail
from ..rigs import read_rigs
from ..space import export_space


def with_clip_source(
    item: Asset, owner: SceneAsset, namespace: str = "", output: Path | None = None, inputs: list[str] | None = None
) -> Asset:
    """What was read from `owner`, with the clips that it borrows. The target adds those of the mod's own templates.

    `namespace` and `output` overrule the file's. `inputs` gets the output's files that the result depends on."""
    source = location_in(item.definition.get("animation_source"))
    if not source or not item.traits.is_worn:
        return item
    rig = _in_this_file(source, item, owner, namespace)
    for folder in dict.fromkeys(map(extra_files_of, (owner.scene, *bpy.data.scenes))):
        if rig is None and folder:
            rig, paths = _in_folder(source, resolved(folder))
            if inputs is not None and project().extra_files:  # a scene's own folder is among its inputs already
                inputs += sorted(str(resolved(folder) / path) for path in paths)
    if rig is None:
        pack = working_folder(output or output_of(owner.scene))
        rig, paths = _in_folder(source, pack)
        if inputs is not None:
            inputs += sorted(str(pack / path) for path in paths)
    return item if rig is None else borrowing(item, rig)


def with_lenders(assets: Sequence[SceneAsset], others: Sequence[SceneAsset]) -> list[SceneAsset]:
    """The assets, and each of `others` whose clips one of them plays. The game would need its latest file too."""
    items = (own.settings.item for own in assets if own.collection and own.traits.is_worn)
    sources = set(filter(None, (location_in(item.animation_source.strip()) for item in items)))
    lenders = [other for other in others if sources and sources.intersection(_models_of(other, other.namespace))]
    return list({own.anchor: own for own in (*assets, *lenders)}.values())


def _in_this_file(source: Location, item: Asset, owner: SceneAsset, namespace: str) -> Rig | None:
    for other in all_assets():
        if source in _models_of(other, namespace or other.namespace):
            if other.anchor == owner.anchor:
                return item.rig
            detail = Detail.APPROXIMATE if item.is_approximate else Detail.NO_TEXTURES
            try:
                rig, space = read_rigs(other, detail, [])[0], export_space(other)
                return rig if space is IDENTITY else carried(rig, space)
            except TiedUpError:  # that item has a finding of its own, and its last export would be out of date
                return Rig()
    return None


def _models_of(item: SceneAsset, namespace: str) -> list[Location]:
    if item.kind is Kind.LIBRARY:
        return [library_location(namespace, item.id)]
    if not item.traits.is_worn:
        return []
    if stated := item.stated.model.strip() if item.collection else "":
        return [Location.parse(stated) if ":" in stated else Location(namespace, stated)]
    return default_models(Location(namespace, item.id))


def _in_folder(source: Location, folder: Path) -> tuple[Rig | None, set[str]]:
    with suppress(TiedUpError), open_files(folder) as files:
        return rig_in_pack(source, files)
    return rig_in_pack(source, {})
