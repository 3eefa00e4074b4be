"""Rewrites scene/data/saved_types.py from the registered properties, and so from the table of fields.

uv run scripts/generate_types.py
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tiedup_blender

TARGET = Path(__file__).parent.parent / "scene" / "data" / "saved_types.py"
_HEAD = '''"""The types of the saved properties, for mypy. Do not edit: scripts/generate_types.py writes this file."""

from collections.abc import Sequence
from typing import Literal

import bpy

from .group_types import Group, Rows

# fmt: off
# ruff: noqa: E501
'''
_PLAIN = {"STRING": "str", "BOOLEAN": "bool", "INT": "int", "FLOAT": "float"}


def _class_name(identifier: str) -> str:
    """`ClipLimbsSettings` for `TIEDUP_PG_clip_limbs`."""
    return "".join(word.title() for word in identifier.split("_")[2:]) + "Settings"


def _type_of(prop: Any) -> str:
    if prop.type == "ENUM":
        return "set[str]" if prop.is_enum_flag else f"Literal{prop.enum_items.keys()}".replace("'", '"')
    if prop.type in _PLAIN:
        return f"Sequence[{_PLAIN[prop.type]}]" if getattr(prop, "is_array", False) else _PLAIN[prop.type]
    name = prop.fixed_type.identifier
    if prop.type == "COLLECTION":
        return f"Rows[{_class_name(name)}]"
    return _class_name(name) if name.startswith("TIEDUP") else f"bpy.types.{name} | None"


def _lines() -> Iterator[str]:
    from tiedup_blender.scene.data.preferences import TIEDUP_AP_preferences
    from tiedup_blender.scene.properties import CLASSES

    yield _HEAD
    for cls in (*CLASSES, TIEDUP_AP_preferences):
        yield f"\nclass {_class_name(cls.__name__)}(Group):"
        yield from (f"    {name}: {_type_of(cls.bl_rna.properties[name])}" for name in cls.__annotations__)
        yield ""


def generated() -> str:
    """The add-on must be registered."""
    return "\n".join(_lines())


if __name__ == "__main__":
    import bpy  # noqa: F401  (the add-on needs it loaded)

    tiedup_blender.register()
    TARGET.write_text(generated(), encoding="utf-8")
    tiedup_blender.unregister()
