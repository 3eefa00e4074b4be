"""Removes from a definition the fields that an export derives, so that they follow the artist's later edits."""

from collections.abc import Iterator
from dataclasses import replace

from ...exporting.targets import target_for
from ...model.asset import Asset
from ...model.game.clip_ids import clip_ids, find_clip
from ...model.game.fields import SEAT_FIELDS, Field, Json, merged, nested, nulls_in, without
from ...model.game.motions import FULL_BODY, LIVING_MOTIONS, ONE_SHOTS

_DERIVED = ("type", "id", "model", "slim_model", "icon", "translation_key", "supports_color", "animation_bones")


def without_derived(asset: Asset) -> Asset:
    """The asset, no longer `from_pack`. A field stays, as an override, unless the export is the same without it."""
    target = target_for(asset.generation.name)
    asset = replace(asset, definition=_with_clip_names(_without_nulls(asset)), from_pack=False)

    def exported(definition: Json) -> Json:
        return target.define(replace(asset, definition=definition)).definition

    definition = asset.definition
    expected = exported(definition)
    for path in _candidates(asset):
        shorter = without(definition, path)
        if shorter != definition and exported(shorter) == expected:
            definition = shorter
    return replace(asset, definition=definition)


def _without_nulls(asset: Asset) -> Asset:
    """A field of the mod's that is null says nothing, so it comes in as unset."""

    def cleaned(values: Json, fields: tuple[Field, ...]) -> Json:
        for path in nulls_in(values, fields):
            values = without(values, path)
        return values

    definition = cleaned(asset.definition, asset.traits.fields)
    if asset.traits.has_seats and (seats := asset.value("seats", list)):
        definition = definition | {"seats": [cleaned(seat, SEAT_FIELDS) for seat in seats]}
    return replace(asset, definition=definition)


def _candidates(asset: Asset) -> Iterator[tuple[str | int, ...]]:
    """The paths of the fields that may be derived. A field comes before those inside it."""
    # Without its `icon`, an asset that borrows one would name a model that nothing writes.
    yield from ((key,) for key in _DERIVED if key != "icon" or not asset.borrows_icon)
    motions = tuple(LIVING_MOTIONS.split("."))
    yield motions
    for motion in asset.value(LIVING_MOTIONS, dict) or ():
        yield from ((*motions, motion, *part) for part in ((), ("joints",), ("mode",)))
    yield from (("seats", index, "sit_animation") for index in range(len(asset.value("seats", list) or ())))


def _with_clip_names(asset: Asset) -> Json:
    """The definition with the asset's own clips called by name, since their ids follow from those."""
    ids = clip_ids(asset)

    def named(entry: object, keys: tuple[str, ...]) -> object:
        if not isinstance(entry, dict):
            return entry
        return entry | {key: clip.name for key in keys if (clip := find_clip(ids, entry.get(key)))}

    definition = dict(asset.definition)
    if animations := asset.value("animations", dict):
        definition["animations"] = named(animations, ONE_SHOTS)
    if motions := asset.value(LIVING_MOTIONS, dict):
        # With no mode the game plays the whole body, where an export would choose one by the clip's name.
        renamed = {
            motion: named(entry | {"mode": entry.get("mode", FULL_BODY)}, ("animation",))
            for motion, entry in motions.items()
            if isinstance(entry, dict)
        }
        definition = merged(definition, nested(LIVING_MOTIONS, renamed))
    if asset.traits.has_seats and (seats := asset.value("seats", list)):
        definition["seats"] = [named(seat, ("sit_animation",)) for seat in seats]
    return definition
