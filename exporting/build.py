"""One asset to its files, in memory."""

from dataclasses import replace

from ..formats import jsonfile, png
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.game import layout
from ..model.game.locations import Location
from ..model.kinds import KINDS, Kind
from ..pack.update.source import Built
from ..preview.icon import draw_icon
from ..validation.catalogue import refusal, validate
from ..validation.framework import Finding, fails
from .derive import recipe_file, sprite_model
from .targets.base import Target
from .tidy import tidied
from .variants import family


def asset_key(kind: Kind, namespace: str, asset_id: str) -> str:
    """The key under which the ledger owns an asset's files.

    Items and furniture share keys, since their icons share a folder. A context's key has no namespace."""
    if KINDS[kind].has_fixed_id:
        return f"{kind} {asset_id}"
    return f"{'asset' if KINDS[kind].definition else kind} {namespace}:{asset_id}"


def review(asset: Asset, target: Target) -> list[Finding]:
    """What an export would find. A variant has its asset's shape and clips, so the heavy rules are left out."""
    first, *variants = family(asset, target, paints=False)
    return [*validate(first), *(found for other in variants for found in validate(replace(other, is_approximate=True)))]


def build(asset: Asset, target: Target) -> tuple[list[Built], list[Finding]]:
    """The files of the asset and of each variant, unless any of them has an error, and their findings."""
    assert not asset.is_approximate
    members = family(asset, target)
    findings = [found for member in members for found in validate(member)]
    if fails(findings):
        return [], findings
    try:
        return [replace(_built(tidied(member), target), muted=sorted(asset.muted)) for member in members], findings
    except TiedUpError as error:
        return [], [refusal(error, asset.id, asset.file), *findings]


def _built(asset: Asset, target: Target) -> Built:
    key = asset_key(asset.kind, asset.namespace, asset.id)
    files = target.model_files(asset)
    if not asset.traits.definition:
        return Built(
            key, files, title=asset.id, namespace="" if asset.traits.has_fixed_id else asset.namespace, id=asset.id
        )
    files[asset.main_file] = jsonfile.encode(asset.definition)
    if not asset.borrows_icon:
        icon = Location.parse(asset.definition["icon"])
        files[layout.ITEM_MODEL.path(icon)] = jsonfile.encode(sprite_model(icon))
        files[layout.TEXTURE.path(icon)] = png.file_of(asset.icon) if asset.icon else png.encode(draw_icon(asset))
    files |= {recipe_file(asset, name): jsonfile.encode(recipe) for name, recipe in asset.recipes}
    if asset.override:
        files[Location.parse(asset.definition["texture"]).file()] = png.file_of(asset.override)
    names = {layout.DEFAULT_LANGUAGE: asset.display_name, **asset.translations}
    lang = {
        layout.LANG.path(Location(asset.namespace, language)): {asset.definition["translation_key"]: name}
        for language, name in names.items()
    }
    return Built(key, files, lang, asset.display_name, namespace=asset.namespace, id=asset.id)
