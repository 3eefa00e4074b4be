"""Assets of a pack that share one GLB, as one asset with variants."""

from collections.abc import Sequence
from dataclasses import replace

from ...exporting.targets import target_for
from ...exporting.variants import MODEL_FIELDS, as_asset, family
from ...model.asset import Asset
from ...model.game.fields import Json
from ...model.material import from_hex, to_hex
from ...model.rig import Clip
from ...model.transforms import near
from ...model.variants import Variant

_HARDEST = 10_000


def with_variants(assets: Sequence[Asset]) -> list[Asset]:
    """Merge assets that share a model into one with variants, but only where the export would stay the same."""
    groups: dict[object, list[Asset]] = {}
    for asset in assets:
        model = str(_exported(asset).get("model", id(asset)))
        groups.setdefault((asset.kind, asset.namespace, model), []).append(asset)
    replaced: dict[Asset, Asset | None] = {}
    for group in groups.values():
        first = min(group, key=lambda asset: "model" in asset.definition)  # the GLB is named after it
        variants = {other: variant for other in group if other is not first and (variant := _as_variant(first, other))}
        replaced |= dict.fromkeys(variants) | {first: replace(first, variants=tuple(variants.values()))}
    return [kept for asset in assets if (kept := replaced.get(asset, asset))]


def _exported(asset: Asset) -> Json:
    return target_for(asset.generation.name).define(asset).definition


def _as_variant(first: Asset, other: Asset) -> Variant | None:
    variant = Variant(
        other.id,
        other.display_name,
        other.translations,
        tints=_own_tints(first, other),
        difficulty=_difficulty(other) if _difficulty(other) != _difficulty(first) else None,
        recipe=other.recipe,
        recipe_name=other.recipe_name,
        icon=other.icon,
        borrowed_icon=(other.borrows_icon and other.value("icon", str)) or "",
    )
    stated = {key: value for key, value in other.definition.items() if key not in MODEL_FIELDS}
    variant = replace(variant, other_fields=_beyond(stated, as_asset(first, variant).definition))
    _, member = family(replace(first, variants=(variant,)), target_for(first.generation.name))
    return variant if member.definition == _exported(other) and has_same_clips(first, other) else None


def _own_tints(first: Asset, other: Asset) -> dict[str, str]:
    """The tints of `other` that differ from `first`'s, less any whose spelling a colour picker would change."""
    usual, own = (asset.value("tint_channels", dict) or {} for asset in (first, other))
    different = ((name, from_hex(text), text) for name, text in own.items() if text != usual.get(name, text))
    return {name: text for name, colour, text in different if colour is not None and to_hex(colour) == text}


def _difficulty(asset: Asset) -> int | None:
    seats = [seat.get("locked_difficulty") for seat in asset.seat_definitions]
    first, *others = seats or [asset.definition.get("escape_difficulty")]
    is_one_number = type(first) is int and 0 <= first <= _HARDEST and all(value == first for value in others)
    return first if is_one_number else None


def _beyond(wanted: Json, given: Json) -> Json:
    """What must be merged over `given` for it to hold all of `wanted`."""
    missing: Json = {}
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(given.get(key), dict):
            missing |= {key: inner} if (inner := _beyond(value, given[key])) else {}
        elif key not in given or given[key] != value:
            missing[key] = value
    return missing


def has_same_clips(first: Asset, other: Asset) -> bool:
    """Assets that share a GLB need not have, since the biped's are in files of their own."""
    ours, theirs = ([clip for rig in (asset.rig, *asset.seats) for clip in rig.clips] for asset in (first, other))
    return len(ours) == len(theirs) and all(map(_is_same_clip, ours, theirs))


def _is_same_clip(a: Clip, b: Clip) -> bool:
    is_alike = (a.name, a.times.shape, a.tracks.keys()) == (b.name, b.times.shape, b.tracks.keys())
    return is_alike and near(a.times, b.times) and all(near(track, b.tracks[bone]) for bone, track in a.tracks.items())
