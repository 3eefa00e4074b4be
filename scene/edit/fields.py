"""Setting one field of a definition, wherever the settings keep it."""

import contextlib
from collections.abc import Iterable

from ...exporting.targets.classic import animation_bones
from ...model.errors import TiedUpError
from ...model.game.fields import SEAT_FIELDS, Field, lookup, merged, nested, without
from ...model.game.motions import LIVING_MOTIONS
from ...rigging import body
from ..data.assets import SceneAsset, refreshed
from ..data.fields import editable, set_value
from ..data.group_types import Group, Rows
from ..data.options import facts
from ..data.saved import object_settings
from ..data.saved_types import AssetSettings
from ..read.asset import read_asset
from ..read.definition import other_fields
from ..read.detail import Detail
from ..write.definition import add_row, set_other_fields
from .variants import require_variant

_FITTED = "tiedup_fitted_hitbox"
OF_VARIANT = "variant_translations"
"""The name of the one list that is the active variant's, and not the asset's."""


def set_field(asset: SceneAsset, path: str, value: object, seat: str = "") -> None:
    """The path may be that of an object, such as `hitbox`. None leaves the field out."""
    of_seat = object_settings(asset.rig_named(seat)) if seat else None
    holder = of_seat or asset.settings
    group, fields = (of_seat.seat, SEAT_FIELDS) if of_seat else (asset.stated, asset.traits.fields)
    own: list[Field] = [field for field in editable(fields) if f"{field.path}.".startswith(f"{path}.")]
    for field in own:
        set_value(group, field, lookup(nested(path, value), field.path))
    # Tints live on the materials, so only what Other Fields adds to them can be wrong.
    has_a_home = bool(own) or path == "tint_channels" or _set_binding(asset.settings, path, value)
    with contextlib.suppress(TiedUpError):  # text that is not JSON yet stays as it was typed
        before = other_fields(holder)
        after = without(before, path) if has_a_home or value is None else merged(before, nested(path, value))
        if after != before:
            set_other_fields(holder, after)


def _set_binding(settings: AssetSettings, path: str, value: object) -> bool:
    motion, _, key = path.removeprefix(f"{LIVING_MOTIONS}.").rpartition(".")
    if not path.startswith(LIVING_MOTIONS) or key not in ("joints", "mode"):
        return False
    rows = [row for row in settings.bindings if row.name.strip().upper() == motion]
    for row in rows or [add_row(settings.bindings, name=motion)]:
        setattr(
            row, key, ", ".join(value if isinstance(value, Iterable) else ()) if key == "joints" else value or "AUTO"
        )
    return True


def suggest_regions(asset: SceneAsset) -> list[str]:
    read = read_asset(asset, detail=Detail.NO_TEXTURES)
    regions = body.suggest_regions(read.mesh, read.rig, read.regions)
    if not regions:
        raise TiedUpError("There are no weights or keys to go by. Press Attach first.")
    set_field(asset, "regions", regions)
    return regions


def give_first_regions(asset: SceneAsset) -> None:
    """An item that has no region yet takes those of its mesh."""
    if asset.collection and asset.traits.is_worn and not asset.settings.item.regions:
        with contextlib.suppress(TiedUpError):
            suggest_regions(asset)


def fit_hitbox(asset: SceneAsset) -> dict[str, float]:
    hitbox = body.fitted_hitbox(read_asset(asset, detail=Detail.NO_TEXTURES).mesh)
    set_field(asset, "hitbox", hitbox)
    return hitbox


def follow_hitbox(asset: SceneAsset) -> None:
    """Fit a hitbox that the artist has never chosen, as blank furniture's is."""
    if not (asset.traits.has_seats and asset.collection):
        return
    stated = asset.settings.furniture
    is_unset = not any(map(stated.is_property_set, ("hitbox_width", "hitbox_height")))
    if is_unset or list(asset.collection.get(_FITTED, ())) == [stated.hitbox_width, stated.hitbox_height]:
        fit_hitbox(refreshed(asset))
        asset.collection[_FITTED] = [stated.hitbox_width, stated.hitbox_height]


def rows_named(asset: SceneAsset, rows: str) -> Rows[Group]:
    return require_variant(asset).translations if rows == OF_VARIANT else getattr(asset.settings, rows)


def add_entry(asset: SceneAsset, rows: str, name: str) -> None:
    """A new row of one of the settings' lists. An override of `animation_bones` starts from what is derived."""
    entries = rows_named(asset, rows)
    if rows == "more_recipes":
        add_row(entries, enabled=True)
        return
    is_first = rows == "animation_bones" and not entries
    if is_first and (
        derived := animation_bones(read_asset(asset, detail=Detail.NO_TEXTURES), facts(asset.scene).templates)
    ):
        for clip, limbs in derived.items():
            add_row(entries, name=clip, limbs=set(limbs))
    else:
        add_row(entries, **({"name": name} if name else {}))
