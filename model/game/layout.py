"""Where things go in a pack."""

from ..asset import Asset, Kind

PACK_FORMAT = 15
MCMETA = "pack.mcmeta"
BOOKKEEPING = ".tiedup"
"""The dot-folder for the ledger, backups and temporary files."""

DEFINITION_FOLDERS = {Kind.ITEM: "tiedup_items", Kind.FURNITURE: "tiedup_furniture"}
DEFAULT_LANGUAGE = "en_us"

# Patterns for `Location.file`.
FURNITURE_MODEL = "models/gltf/furniture/{}.glb"
CONTEXT = "tiedup_contexts/{}.glb"
CLIP = "animmodels/animations/{}.json"
ICON = "item/{}_icon"
ICON_MODEL = "models/{}.json"
ICON_TEXTURE = "textures/{}.png"
LANG = "lang/{}.json"
RECIPE = "recipes/{}.json"

RECIPE_TYPE = "tiedup:bondage_item_crafting"


def definition_file(asset: Asset) -> str:
    """The file by which the game finds an asset. For a context, that is its GLB."""
    if asset.kind is Kind.CONTEXT:
        return asset.location.file(CONTEXT)
    half = asset.generation.item_half if asset.kind is Kind.ITEM else "data"
    return asset.location.file(DEFINITION_FOLDERS[asset.kind] + "/{}.json", half)
