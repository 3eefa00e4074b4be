"""A definition's fields as Blender properties: declaring them, and values in and out."""

import re
from collections.abc import Callable, Iterable
from itertools import compress
from typing import Any

from bpy import props
from bpy.types import Context

from ...model.game.fields import Field, Json, Type, merged, nested
from ...model.game.regions import REGIONS, in_order
from .group_types import Group

UNSET = "NONE"
Suggestions = Callable[[object, Context, str], Iterable[str]]

_TEXTS = (Type.TEXT, Type.LOCATION, Type.SOUND, Type.CLIP)


def flag_items(entries: dict[str, str]) -> list[tuple[str, str, str, int]]:
    """Items for a set of toggles, from each one's tooltip. Files save the bits, so the order is fixed."""
    return [(key, label_of(key), text, 1 << i) for i, (key, text) in enumerate(entries.items())]


def label_of(key: str) -> str:
    """`built_in_lock` and `rightArm` as words."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key).title().replace("Gps", "GPS")


def toggles_for(name: str, flags: Iterable[str], description: str) -> object:
    """A view of a set of flags as separate checkboxes. It saves nothing of its own."""
    flags = tuple(flags)
    return props.BoolVectorProperty(
        name=label_of(name),
        description=description,
        size=len(flags),
        options=set(),
        get=lambda self: [flag in getattr(self, name) for flag in flags],
        set=lambda self, values: setattr(self, name, set(compress(flags, values))),
    )


def switch_of(field: Field) -> str | None:
    """The checkbox that says whether an optional field is set, where no value of its own can say that it is not."""
    return f"use_{field.attribute}" if field.default is None and field.type not in (*_TEXTS, Type.CHOICE) else None


def editable(fields: Iterable[Field]) -> list[Field]:
    return [field for field in fields if not field.derived]


def declare(fields: Iterable[Field], suggest: Callable[[Field], Suggestions | None]) -> dict[str, Any]:
    """The annotations of a property group that holds these fields."""
    annotations = {}
    for field in editable(fields):
        annotations[field.attribute] = _property(field, suggest(field))
        if field.type is Type.REGIONS:
            annotations[f"{field.attribute}_toggles"] = toggles_for(field.attribute, REGIONS, field.help)
        if switch := switch_of(field):
            annotations[switch] = props.BoolProperty(name=f"Set {field.label}", description=field.help, options=set())
    return annotations


def _property(field: Field, suggestions: Suggestions | None) -> object:
    common: Json = {"name": field.label, "description": field.help, "options": set()}
    if field.type in _TEXTS:
        common |= {"search": suggestions} if suggestions else {}
        return props.StringProperty(**common)
    if field.type is Type.REGIONS:
        tips = {name: f"The slot for {region.typical}" for name, region in REGIONS.items()}
        common["options"] = {"ENUM_FLAG"}
        return props.EnumProperty(**common, items=flag_items(tips))
    if field.type is Type.CHOICE:
        items = [(UNSET, "None", "Left out"), *((choice, label_of(choice), field.help) for choice in field.choices)]
        return props.EnumProperty(**common, items=items)
    if field.type is Type.FLAG:
        return props.BoolProperty(**common, default=bool(field.default))
    number = int if field.type is Type.INTEGER else float
    bounds = {"default": field.default or field.start, "min": field.low, "max": field.high}
    common |= {key: number(value) for key, value in bounds.items() if value is not None}
    if field.path == "pose_priority":  # the mod takes any, and `item.priority` explains why not to
        common |= {"soft_min": 1, "soft_max": 100}
    return props.IntProperty(**common) if field.type is Type.INTEGER else props.FloatProperty(**common)


def get_value(group: Group, field: Field) -> object:
    """The field as the definition has it; None if it is left out."""
    switch, value = switch_of(field), getattr(group, field.attribute)
    if switch and not getattr(group, switch):
        return None
    if field.type is Type.REGIONS:
        return in_order(value)
    if field.type is Type.NUMBER:
        return float(f"{value:.6g}")  # what was typed, not its nearest 32 bits
    if field.type is Type.CHOICE:
        return None if value == UNSET else value or None
    return value.strip() or None if field.type in _TEXTS else value


def values_of(group: Group, fields: Iterable[Field]) -> Json:
    definition: Json = {}
    for field in editable(fields):
        if (value := get_value(group, field)) is not None:
            definition = merged(definition, nested(field.path, value))
    return definition


def set_value(group: Group, field: Field, value: object) -> bool:
    """Set the field or, with None, leave it out. False if its property cannot hold this value."""
    group.property_unset(field.attribute)
    if switch := switch_of(field):
        setattr(group, switch, value is not None)
    if value is None:
        return True
    try:
        if field.type is Type.REGIONS:
            if isinstance(value, Iterable):
                setattr(group, field.attribute, {name.upper() for name in value})
            return isinstance(value, list)
        if field.type is Type.INTEGER and isinstance(value, float) and value.is_integer():
            value = int(value)
        setattr(group, field.attribute, value)
    except (TypeError, ValueError, AttributeError):
        return False
    return get_value(group, field) == value or value == ""
