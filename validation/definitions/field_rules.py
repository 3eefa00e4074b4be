"""Rules that hold a definition against the table of its fields."""

import json
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...model import fixes
from ...model.asset import Asset
from ...model.game import fields, locations
from ...model.game.fields import Field, Json, Type, lookup
from ...model.game.regions import REGIONS
from ...model.game.standards import LIMBS
from ...model.game.vanilla_sounds import VANILLA_SOUNDS
from ...model.kinds import EVERY_KIND
from ...model.names import listed, near_miss
from ...model.problems import Problem
from ..framework import ERROR, WARNING, rule

_EXPECTED: dict[Type, tuple[type | tuple[type, ...], str]] = {
    **dict.fromkeys((Type.TEXT, Type.LOCATION, Type.SOUND, Type.CLIP, Type.CHOICE), (str, "text in quotes")),
    Type.FLAG: (bool, "true or false"),
    Type.INTEGER: ((int, float), "a whole number"),
    Type.NUMBER: ((int, float), "a number"),
    Type.REGIONS: (list, "a list of regions"),
    Type.OBJECT: (dict, "an object"),
    Type.LIST: (list, "a list"),
}
_JUDGED_ELSEWHERE = ("regions", "seats")
"""Required fields whose absence `item.regions` and `seat.count` report."""


@dataclass(frozen=True)
class _Section:
    """The definition itself, or one of its seats."""

    values: Json
    fields: tuple[Field, ...]
    required: tuple[str, ...]
    prefix: str = ""

    def stated(self) -> Iterator[tuple[Field, object]]:
        return ((field, value) for field in self.fields if (value := lookup(self.values, field.path)) is not None)

    @property
    def groups(self) -> dict[str, list[str]]:
        """The known keys of each object, by its path; the top one has the empty path."""
        groups: dict[str, list[str]] = {}
        for field in self.fields:
            keys = field.path.split(".")
            for depth, key in enumerate(keys):
                groups.setdefault(".".join(keys[:depth]), []).append(key)
        return groups


def _sections(asset: Asset) -> Iterator[_Section]:
    if schema := asset.traits.definition:
        yield _Section(asset.definition, schema.fields, schema.required(asset.generation))
    if asset.traits.has_seats:
        for index, seat in enumerate(asset.seat_definitions):
            yield _Section(seat, fields.SEAT_FIELDS, fields.SEAT_REQUIRED, f"seats[{index}].")


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:59] + "…"


@rule(
    "definition.field", ERROR, "A required field is absent, or a field has the wrong type or range", needs_model=False
)
def fields_are_well_formed(asset: Asset) -> Iterator[Problem]:
    for section in _sections(asset):
        by_path = {field.path: field for field in section.fields}
        for path in section.required:
            if section.values.get(path) is None and path not in _JUDGED_ELSEWHERE:
                yield Problem(
                    f"The definition has no {section.prefix}{path}, so the game rejects it.",
                    hint=f"Add it. {by_path[path].help.partition('. ')[0]}.",
                )
        faults = [(field.path, value, _wanted_of(asset, field, value)) for field, value in section.stated()]
        for path in section.groups.keys() - by_path.keys() - {""}:
            if not isinstance(value := lookup(section.values, path), dict | None):
                faults.append((path, value, "an object"))
        for path in fields.nulls_in(section.values, section.fields):
            if path not in section.required:
                yield Problem(
                    f"{section.prefix}{path} is null, where the game expects a value.", "Give it one, or leave it out."
                )
        for path, value, right in sorted(faults, key=lambda fault: fault[0]):
            if right:
                yield Problem(
                    f"{section.prefix}{path} is {_shown(value)}, so the game rejects the definition.",
                    hint=f"It must be {right}.",
                )


def _wanted_of(asset: Asset, field: Field, value: object) -> str:
    """An item's regions and a seat's difficulty have rules of their own."""
    if field.path == "locked_difficulty":
        field = replace(field, low=None, high=None)
    if field.type is Type.REGIONS and asset.traits.has_seats:
        return wanted(field, value) or wanted(field, asset.region_list(value), REGIONS)
    return wanted(field, value)


def wanted(field: Field, value: Any, regions: Collection[str] = ()) -> str:
    """Describe what the value should be. Empty if it is right. With no `regions`, any name passes for one."""
    kind, words = _EXPECTED[field.type]
    if field.path == "animations":
        return "" if value == "auto" or isinstance(value, dict) else '"auto" or an object'
    if not issubclass(type(value), kind) or (type(value) is bool and field.type is not Type.FLAG):
        return words
    if field.type in (Type.INTEGER, Type.NUMBER):
        if not abs(value) < 2**31 or (field.type is Type.INTEGER and value != math.floor(value)):
            return words
        low, high = -math.inf if field.low is None else field.low, math.inf if field.high is None else field.high
        if not low <= value <= high:
            return f"{low:g} or more" if field.high is None else f"from {low:g} to {high:g}"
    if field.choices and value not in field.choices:
        return f"one of {', '.join(field.choices)}"
    if field.type is Type.REGIONS and not all(isinstance(inner, str) for inner in value):
        return words
    if field.type is Type.REGIONS and regions and set(value) - set(regions):
        return f"a list from {', '.join(regions)}"
    return _wanted_inside(field.path, value)


def _wanted_inside(path: str, value: Any) -> str:
    match path:
        case "type" if value != fields.ITEM_TYPE:
            return f'"{fields.ITEM_TYPE}"'
        case "seats" if not all(isinstance(seat, dict) for seat in value):
            return "a list of objects"
        case "components" if not all(isinstance(inner, dict) for inner in value.values()):
            return "an object of objects"
        case "animation_bones" if not all(
            isinstance(limbs, list) and all(limb in LIMBS for limb in limbs) for limbs in value.values()
        ):
            return f"an object of lists, each from {listed(LIMBS)}"
    return ""


@rule("definition.unknown-field", WARNING, "A key that the mod does not know", needs_model=False)
def keys_are_known(asset: Asset) -> Iterator[Problem]:
    for section in _sections(asset):
        for path, known in section.groups.items():
            # The keys of `animations` are the artist's own, and not all of a component's are documented.
            if path.startswith(("animations", "components.")):
                continue
            values = lookup(section.values, path) if path else section.values
            known = list(fields.COMPONENTS) if path == "components" else known
            if not isinstance(values, dict):
                continue
            for key in values:
                if key not in known:
                    nearest = near_miss(key, known, 0.6)
                    yield Problem(
                        f"The mod does not know the field {section.prefix}{path and path + '.'}{key}, and ignores it.",
                        hint=f"Did you mean {nearest}?" if nearest else "Remove it, unless a newer mod reads it.",
                    )


@rule(
    "definition.location",
    ERROR,
    "A malformed resource location, namespace or id",
    kinds=EVERY_KIND,
    buttons="F",
    needs_model=False,
)
def locations_are_well_formed(asset: Asset) -> Iterator[Problem]:
    def problem(what: str, text: str, right: str, fix: fixes.Fix) -> Problem:
        return Problem(
            f"{what} is {text!r}, which Minecraft cannot load.",
            hint=f"Use lower-case letters, digits, _, - and ., as in {right!r}.",
            fix=fix,
        )

    if not locations.is_namespace(asset.namespace):
        right = locations.slug(asset.namespace)
        yield problem("The namespace", asset.namespace, right, fixes.SetNamespace(right))
    elif not locations.is_path(asset.id):
        right = locations.slug(asset.id)
        yield problem("The id", asset.id, right, fixes.SetId(right))
    else:  # most locations are made from those two
        for language in asset.translations:
            if not locations.is_namespace(language):
                yield Problem(f"{language!r} is no language that Minecraft can load.", "Use a code such as fr_fr.")
        for section in _sections(asset):
            for field, value in section.stated():
                if isinstance(value, str) and (right := _right_location(field, value)) != value:
                    yield problem(section.prefix + field.path, value, right, fixes.SetField(field.path, right))


def _right_location(field: Field, text: str) -> str:
    if field.type not in (Type.LOCATION, Type.SOUND) and not (field.type is Type.CLIP and ":" in text):
        return text
    right = text if locations.is_location(text) else locations.corrected(text)
    if field.path in ("model", "slim_model", "animation_source"):
        return right.removesuffix(".glb").removesuffix(".gltf") + ".glb"
    return right.removesuffix(".json") if field.path == "icon" else right


@rule(
    "sound.unknown",
    WARNING,
    "A sound that neither Minecraft nor the mod has, or an `.ogg` in the pack that replaces none or is no Ogg file",
    unless=("definition.location",),
    needs_model=False,
)
def sounds_are_registered(asset: Asset) -> Iterator[Problem]:
    known = asset.generation.sounds
    for field in asset.traits.fields:
        sound = asset.value(field.path, str) if field.type is Type.SOUND else None
        if not sound or sound in known:
            continue
        if (vanilla := locations.Location.parse(sound)).namespace == "minecraft":
            if vanilla.path not in VANILLA_SOUNDS:
                yield Problem(
                    f"Minecraft 1.20.1 has no sound {sound}, so {field.path} does not play it.",
                    hint=f"The nearest is {near_miss(vanilla.path, VANILLA_SOUNDS, 0)}.",
                )
        else:
            yield Problem(
                f"The mod registers no sound {sound}, so {field.path} plays its default one.",
                hint=f"A pack cannot add sounds. Use a minecraft: id, or one of {', '.join(known)}.",
            )
