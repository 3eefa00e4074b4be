"""The validator on finished files, whoever made them."""

from dataclasses import replace
from pathlib import Path

from ..exporting.mod.facts import ModFacts
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.rule_ids import RuleId
from ..validation.catalogue import finding, validate
from ..validation.framework import Finding, by_severity
from ..validation.pack_files import unreadable
from .packs import read_path


def check_path(path: str | Path, facts: ModFacts | None = None) -> list[Finding]:
    """All that is wrong with a pack, a GLB or a definition, most severe first. In a pack, `file` is the path within it.

    Raises TiedUpError only if the path cannot be opened at all."""
    contents = read_path(path)
    assets = [
        replace(asset, generation=(facts or ModFacts()).applied_to(asset.generation)) for asset in contents.assets
    ]
    return by_severity([*contents.findings, *(finding for asset in assets for finding in _findings(asset))])


def _findings(asset: Asset) -> list[Finding]:
    try:
        return validate(asset)
    except TiedUpError as error:  # a texture is decoded only when a rule needs its pixels
        return [finding(unreadable(error, RuleId.PACK_UNREADABLE), asset.id, asset.file)]
