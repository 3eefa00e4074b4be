"""An asset's collection takes the asset's name."""

from bpy.types import Collection

from ...model.kinds import KINDS
from ...model.names import without_suffix
from ..data.assets import SceneAsset
from ..data.links import is_linked
from ..data.saved import asset_settings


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
