"""Changes to an asset's list of variants."""

from collections.abc import Sequence

from ...exporting.variants import new_surfaces, new_tints
from ...model.errors import TiedUpError
from ...model.game.locations import slug
from ...model.material import Material, from_hex
from ...model.names import unused, without_suffix
from ...surfaces.table import Surface
from ..data.assets import SceneAsset, all_assets
from ..data.saved import material_settings
from ..data.saved_types import VariantSettings
from ..read.variants import read_variants, surface_setting
from ..write.definition import add_row
from . import copies
from .materials import tint


def surfaces_of(asset: SceneAsset) -> list[str]:
    """Those that its materials have, and last the empty one if some material has none."""
    found = {material_settings(material).surface for material in asset.materials}
    return [surface for surface in (*Surface.__members__, "") if surface in found]


def add_variant(asset: SceneAsset, name: str, surface: str) -> VariantSettings:
    """A metal takes the place of the asset's metals, and anything else that of the rest.

    If that would change nothing, it takes the place of all, so that the variant looks different."""
    name = name.strip() or _free_name(f"{Surface[surface].value.label} {asset.title}" if surface else asset.title)
    own_id = unused(slug(name), _ids_in_use())
    row = add_row(asset.settings.variants, name=name, asset_id="" if own_id == slug(name) else own_id)
    if surface:
        used = [old for old in surfaces_of(asset) if old != surface]
        alike = [old for old in used if old and Surface[old].value.is_metal == Surface[surface].value.is_metal]
        for old in alike or used or [""]:
            setattr(row, surface_setting(old), surface)
    asset.settings.variant_index = len(asset.settings.variants) - 1
    return row


def _ids_in_use() -> set[str]:
    return {own_id for asset in all_assets() for own_id in asset.ids}


def _free_name(name: str) -> str:
    """With a number, if its id is in use."""
    return name + unused(slug(name), _ids_in_use()).removeprefix(slug(name)).replace("_", " ")


def active_variant(asset: SceneAsset) -> VariantSettings | None:
    rows, index = asset.settings.variants, asset.settings.variant_index
    return rows[index] if 0 <= index < len(rows) else None


def require_variant(asset: SceneAsset) -> VariantSettings:
    if not (row := active_variant(asset)):
        raise TiedUpError("Choose a variant first.")
    return row


def remove_variant(asset: SceneAsset) -> None:
    require_variant(asset)
    settings = asset.settings
    settings.variants.remove(settings.variant_index)
    settings.variant_index = max(min(settings.variant_index, len(settings.variants) - 1), 0)


def toggle_tint(asset: SceneAsset, channel: str) -> None:
    """Give the active variant a colour of its own for a channel, or let it follow the asset's again."""
    tints, channels = require_variant(asset).tints, tint.channels(asset)
    if channel in tints:
        tints.remove(tints.find(channel))
    elif channel in channels:
        add_row(tints, name=channel, colour=_followed_tint(asset, channel))
    else:
        raise TiedUpError(f"{asset.title} has no channel {channel!r}.")


def _followed_tint(asset: SceneAsset, channel: str) -> Sequence[float]:
    """The colour that the active variant has in a channel while it has none of its own."""
    variant = read_variants(asset, asset.namespace, [])[asset.settings.variant_index]
    read = (Material(without_suffix(own.name), surface=material_settings(own).surface) for own in asset.materials)
    natural = from_hex(new_tints(new_surfaces(read, variant), variant).get(channel))
    return material_settings(tint.channels(asset)[channel]).tint[:] if natural is None else natural.tolist()


def rename_copies(copy: SceneAsset) -> None:
    """The rows of a duplicated asset would name the original's files."""
    for row, name in zip(copy.settings.variants, copy.variant_names, strict=False):
        row.name, row.asset_id, row.recipe.file_name = _free_name(f"{name} Copy"), "", ""
        row.former_ids = slug(row.name)
        row.icon_image = row.icon_image and copies.copy_image(row.icon_image)
