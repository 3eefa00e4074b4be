"""The validator on finished files, whoever made them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..exporting.mod.facts import ModFacts
from ..importing.packs import Contents, read_pack, read_path
from ..importing.packs.assets import read_asset
from ..importing.packs.pack_index import PackIndex
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.rule_ids import RuleId
from ..validation.catalogue import finding, validate
from ..validation.framework import Finding, by_severity
from ..validation.pack.json_files import without_echoes
from ..validation.pack.pack_files import unreadable


def check_path(path: str | Path, facts: ModFacts | None = None) -> list[Finding]:
    """All that is wrong with a pack, a GLB or a definition, most severe first. In a pack, `file` is the path within it.

    Raises TiedUpError only if the path cannot be opened at all."""
    return _all_findings(read_path(path), facts)


def check_files(files: Mapping[str, bytes], facts: ModFacts | None = None) -> list[Finding]:
    """The same for a pack in memory."""
    return _all_findings(read_pack(files), facts)


def check_asset(asset: Asset, index: PackIndex, facts: ModFacts | None = None) -> tuple[Asset | None, list[Finding]]:
    """Read what `asset_at` gave, and find all that is wrong with it and its files. None if it cannot be read."""
    try:
        asset = read_asset(asset, index)
    except TiedUpError as error:
        return None, [finding(unreadable(error, RuleId.PACK_JSON), asset.id, asset.file)]
    return asset, _findings(asset, facts)


def _all_findings(contents: Contents, facts: ModFacts | None) -> list[Finding]:
    return by_severity([*contents.findings, *(found for asset in contents.assets for found in _findings(asset, facts))])


def _findings(asset: Asset, facts: ModFacts | None) -> list[Finding]:
    asset = replace(asset, generation=(facts or ModFacts()).applied_to(asset.generation))
    try:
        return without_echoes(validate(asset))
    except TiedUpError as error:  # a texture is decoded only when a rule needs its pixels
        return [finding(unreadable(error, RuleId.PACK_UNREADABLE), asset.id, asset.file)]
