"""The one record that every derived mesh has: a part, a slim copy, or a mesh that Attach made from a source.

It points to what the mesh was made from, and holds fingerprints of that and of the mesh as it came out. A mesh is out
of date when the first no longer match, and edited when the second does not."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Object

from ...model.transforms import Array
from .saved import object_settings
from .saved_types import RecordSettings

_WAVES = np.sin(np.arange(1, 129) ** 2).reshape(-1, 8)
"""Eight fixed, unrelated directions in up to sixteen dimensions, along which the rows are projected."""
_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """A summary of a table of numbers, as eight numbers that change when any row does.

    It ignores the order of the rows and small rounding errors, since both vary between versions of Blender."""

    values: Array
    rows: int

    @classmethod
    def of(cls, rows: Array) -> "Fingerprint":
        """The fingerprint of a table (rows, columns). Lengths should be in pixels."""
        count = max(len(rows), 1)
        return cls(np.sin(np.where(np.isfinite(rows), rows, 0) @ _WAVES[: rows.shape[1]] + 1).sum(0) / count, count)

    @classmethod
    def of_text(cls, text: str) -> "Fingerprint":
        return cls.of(np.array([[number_for(text)]]))

    def matches(self, saved: list[float] | None) -> bool:
        return saved is not None and bool(np.abs(self.values - saved).max() <= _TOLERANCE / np.sqrt(self.rows))


Fingerprints = Mapping[str, Fingerprint]
"""Fingerprints by the name of what they summarise, such as "shape"."""


def number_for(text: str) -> float:
    return zlib.crc32(text.encode()) / 2**16


def as_saved(fingerprints: Fingerprints) -> str:
    return json.dumps({name: own.values.round(9).tolist() for name, own in fingerprints.items()})


def first_change(saved: str, now: Fingerprints) -> str:
    """The name of the first fingerprint that is not as it was saved, or has come or gone. Empty if there is none."""
    before = json.loads(saved or "{}")
    return next((name for name in (*now, *before) if name not in now or not now[name].matches(before.get(name))), "")


def record_of(obj: Object) -> RecordSettings:
    return object_settings(obj).attached


def next_order(meshes: Iterable[Object]) -> int:
    """The `order` for a new mesh that is to lie on top of all of these."""
    return max((record_of(obj).order for obj in meshes), default=0) + 1


def is_slim_copy(obj: Object) -> bool:
    return record_of(obj).made_as == "SLIM"


def source_of(mesh: Object) -> Object | None:
    """The curve or the modifiers that Attach made a mesh from. A copy of that mesh by Shift+D has none."""
    source = record_of(mesh).source
    return source if source and record_of(mesh).made_as == "ATTACHED" and record_of(source).result == mesh else None


def relink(obj: Object, stand_in: Callable[[Object], Object | None]) -> None:
    """Point all that an object was made from, and what was made from it, at other objects."""
    settings = object_settings(obj)
    for group, name in (*((settings.part, name) for name in ("host", "other_host")), *_pointers(obj)):
        if (other := getattr(group, name)) and (new := stand_in(other)) != other:
            setattr(group, name, new)


def _pointers(obj: Object) -> list[tuple[RecordSettings, str]]:
    return [(record_of(obj), name) for name in ("source", "result")]


def release_deleted() -> None:
    """Clear the pointers between deleted meshes and their sources, which would keep both in the file for ever."""
    linked = [obj for obj in bpy.data.objects if not obj.library and record_of(obj).result]
    present = {obj for holder in (*bpy.data.collections, *bpy.data.scenes) for obj in holder.objects} if linked else ()
    for obj in linked:
        if obj not in present:
            record_of(obj).result = None
