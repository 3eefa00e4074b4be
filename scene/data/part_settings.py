"""A part's settings as Blender properties: declaring them, and values in and out."""

from collections.abc import Iterator
from enum import Enum

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import Object

from ...model.options import enum_items
from ...parts.part import Part
from ...parts.settings import Setting
from ...parts.table import PART_KINDS
from .records import record_of
from .saved import object_settings


def declare(default: object, setting: Setting, *options: str, **more: object) -> object:
    """The property for a setting, in a group or an operator."""
    named = {"name": setting.label, "description": setting.help, "options": set(options), **more}
    limits = {"default": default, "min": setting.low, "max": setting.high}
    if setting.flags:
        return _call(EnumProperty, named, items=enum_items(setting.flags), options={"ENUM_FLAG", *options})
    if isinstance(default, Enum):
        return _call(EnumProperty, named, items=enum_items(type(default)), default=default.name)
    if isinstance(default, bool):
        return _call(BoolProperty, named, default=default)
    if isinstance(default, int):
        return _call(IntProperty, named | limits)
    named |= limits | {"step": 100 if setting.unit == "DEGREES" else 12.5, "precision": 2}
    if isinstance(default, tuple):
        steps = {"PIXEL": 50, "DEGREES": 500, "COLOUR": 1}[setting.unit]
        return _call(
            FloatVectorProperty, named, subtype="COLOR_GAMMA" if setting.unit == "COLOUR" else "XYZ", step=steps
        )
    return _call(FloatProperty, named, subtype="PIXEL" if setting.unit == "PIXEL" else "NONE")


def _call(maker: object, named: dict[str, object], **more: object) -> object:
    assert callable(maker)
    return maker(**named | more)


def property_name(kind: type[Part], setting: str) -> str:
    """Each kind has a property of its own for its form, and shares the others."""
    return kind.name() if setting == "form" else setting


def from_property(value: object, default: object, setting: Setting) -> object:
    if setting.flags and isinstance(value, set):
        return frozenset(setting.flags[name] for name in value)
    if isinstance(default, Enum):
        return type(default).__members__.get(str(value), default)  # a newer version may have saved another
    if isinstance(default, tuple):
        return tuple(round(own, 4) for own in value)  # type: ignore[attr-defined]
    return round(value, 4) if isinstance(value, float) else value


def to_property(value: object) -> object:
    if isinstance(value, frozenset):
        return {member.name for member in value}
    return value.name if isinstance(value, Enum) else value


def is_part(obj: Object) -> bool:
    return obj.type == "MESH" and object_settings(obj).part.kind in PART_KINDS


def _stated(obj: Object) -> Iterator[tuple[str, object]]:
    """The settings that the object has saved. It has none for those that were added to its kind later."""
    saved = object_settings(obj).part
    kind = PART_KINDS[saved.kind]
    for name, (default, setting) in kind.declared().items():
        if saved.is_property_set(own := property_name(kind, name)):
            yield name, from_property(getattr(saved, own), default, setting)


def part_of(obj: Object) -> Part:
    return PART_KINDS[object_settings(obj).part.kind](**dict(_stated(obj)))  # type: ignore[arg-type]


def settings_text(obj: Object) -> str:
    values = ((name, to_property(value)) for name, value in _stated(obj))
    return repr(sorted((name, sorted(value) if isinstance(value, set) else value) for name, value in values))


def hosts_of(obj: Object) -> list[Object]:
    saved = object_settings(obj).part
    return [host for host in (saved.host, saved.other_host) if host] if is_part(obj) else []


def write_part(obj: Object, part: Part, hosts: list[Object]) -> None:
    """The kind is set last, since until then a change rebuilds nothing."""
    saved, kind = object_settings(obj).part, type(part)
    saved.kind = "NONE"
    for name in kind.declared():
        setattr(saved, property_name(kind, name), to_property(getattr(part, name)))
    saved.host, saved.other_host = [*hosts, None, None][:2]
    saved.kind, record_of(obj).made_as = kind.name().upper(), "PART"  # type: ignore[assignment]
