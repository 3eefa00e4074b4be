"""What a slim copy remembers of its making, in custom properties, which Blender keeps through a copy or a rename."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bpy.types import Material, Object

from .saved import object_settings

_KEY = "tiedup_slim_key"
_RECORD = "tiedup_slim_copy"


@dataclass(frozen=True)
class Record:
    key: str
    """The same text as its source holds."""
    own: str
    """The copy's fingerprint when it was made."""
    source: str
    """The source's, at that time."""
    materials: Sequence[Material | None]
    """Those of its slots. They are kept as pointers, since renaming a material is no edit."""


def record_of(obj: Object) -> Record | None:
    if not (saved := obj.get(_RECORD)):
        return None
    materials = [saved["materials"].get(str(slot)) for slot in range(saved["slots"])]
    return Record(saved["key"], saved["own"], saved["source"], materials)


def set_record(obj: Object, record: Record | None) -> None:
    obj.pop(_RECORD, None)
    if record:
        materials = {str(slot): material for slot, material in enumerate(record.materials) if material}
        obj[_RECORD] = vars(record) | {"materials": materials, "slots": len(record.materials)}


def relink_materials(obj: Object, stand_in: Callable[[Any], Any]) -> None:
    """For a copied object whose materials were copied too."""
    if record := record_of(obj):
        set_record(obj, replace(record, materials=[stand_in(material) for material in record.materials]))


def key_of(source: Object) -> str:
    """Empty if it never had a slim copy. A mesh that Attach made takes over the copy of what it was made from."""
    made_from = object_settings(source).attached.source
    return source.get(_KEY) or (made_from.get(_KEY, "") if made_from else "")


def give_new_key(source: Object) -> None:
    source[_KEY] = uuid.uuid4().hex


def remove_key(source: Object) -> None:
    source.pop(_KEY, None)
