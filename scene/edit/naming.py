"""An asset's collection takes the asset's name. What an asset or a variant was once called is remembered."""

from bpy.types import Collection

from ...model.game.locations import slug
from ...model.kinds import KINDS
from ...model.names import without_suffix
from ..data.assets import SceneAsset
from ..data.links import is_linked
from ..data.saved import asset_settings
from ..data.saved_types import VariantSettings


def name_collection(collection: Collection, name: str) -> None:
    """An empty name changes nothing, since the asset is then called after its collection."""
    name, settings = name.strip(), asset_settings(collection)
    if name and name != without_suffix(collection.name) and not is_linked(collection):
        settings.first_name = settings.first_name or collection.name
        collection.name = name


def name_after_id(collection: Collection) -> None:
    """For the kinds that have no name but their id."""
    settings = asset_settings(collection)
    if any(kind.name == settings.kind and not traits.definition for kind, traits in KINDS.items()):
        name_collection(collection, settings.asset_id)


def origin_of(asset: SceneAsset) -> str:
    """What a pack's ledger knows the asset by once its id has changed. `name_collection` leaves this as it was."""
    return (asset.settings.first_name if asset.collection else "") or asset.anchor.name


def note_variant_id(row: VariantSettings) -> None:
    """Remember each id that a variant has had, so that it can be known as the one that a release had."""
    own = row.asset_id.strip() or slug(row.name)
    if own not in row.former_ids.split():
        row.former_ids = f"{row.former_ids} {own}".strip()
