"""Ready-made parts in a scene: their settings, and whether each is still as it was built."""

import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from bpy.types import Object

from ....formats import png
from ....model import fixes
from ....model.designs import Design, PartKind
from ....model.game.standards import CLASSIC
from ....model.problems import Objects, Problem, Remark, Severity
from ....model.rule_ids import RuleId
from ....model.transforms import PIXEL, Array, apply, near
from ...data import attachment
from ...data.assets import SceneAsset
from ...data.saved import object_settings
from ..armature import place_at_rest, read_rig
from ..clips.idle import classic_idle
from ..derived.slim import fingerprint
from ..materials import images
from ..materials.nodes import Way, analyse
from ..meshes.geometry import ScenePiece

SETTINGS = tuple(entry.name for entry in fields(Design) if entry.name not in ("kind", "form", "hosts"))
"""The fields of a design that have a property of the same name."""
_NEW_IDLE = "Idle has changed"
_UNSEEN = 0.03 * PIXEL


@dataclass(frozen=True)
class Record:
    """What a part was built from, and how it came out."""

    design: dict[str, Any] = field(default_factory=dict)
    host_bounds: list[Any] = field(default_factory=list)
    pose: dict[str, Any] = field(default_factory=dict)
    """The skinning of its bones in Idle, if its shape depends on that."""
    vertices: int = -1
    looks: str = ""
    """A fingerprint of its mesh and its paint."""

    @classmethod
    def of(cls, obj: Object) -> "Record":
        return cls(**json.loads(object_settings(obj).part.built or "{}"))

    def save(self, obj: Object) -> None:
        object_settings(obj).part.built = json.dumps(asdict(self))


def is_part(obj: Object) -> bool:
    return obj.type == "MESH" and object_settings(obj).part.kind not in ("NONE", "")


def parts_of(asset: SceneAsset) -> list[Object]:
    """Each after those that it is fixed to."""
    found = filter(is_part, asset.meshes) if asset.traits.is_worn and asset.collection and asset.rig else ()
    return sorted(found, key=lambda obj: bool(hosts_of(obj)))


def hosts_of(obj: Object) -> list[Object]:
    settings = object_settings(obj).part
    return [host for host in (settings.host, settings.other_host) if host] if is_part(obj) else []


def design_of(obj: Object) -> Design:
    settings = object_settings(obj).part
    values = {name: getattr(settings, name) for name in SETTINGS}
    values = {name: round(value, 4) if isinstance(value, float) else value for name, value in values.items()}
    hosts = tuple(host.name for host in hosts_of(obj))
    return Design(cast(PartKind, settings.kind), getattr(settings, settings.kind.lower()), **values, hosts=hosts)


def _stated(obj: Object) -> dict[str, Any]:
    """Renaming a host is no change."""
    return {name: value for name, value in asdict(design_of(obj)).items() if name != "hosts"}


def _piece(obj: Any) -> ScenePiece:
    place = place_at_rest(obj, attachment.rig_of(obj) or obj)
    return ScenePiece(obj, obj.data, place, [slot.material for slot in obj.material_slots], obj.vertex_groups.keys())


def _looks(obj: Object) -> str:
    piece, paint = _piece(obj), 0
    for surface in map(analyse, piece.materials):
        image = surface.images[0] if surface.way is Way.IMAGE else None
        texels = png.pixels_of(images.read_texture(image)).tobytes() if images.is_readable(image) else b"none"
        paint = zlib.crc32(texels, paint)
    return f"{fingerprint([piece])}{paint:08x}"


def _bounds(host: Object) -> list[list[float]]:
    piece = _piece(host)
    points = apply(piece.matrix, piece.positions) if len(piece.data.vertices) else np.zeros((1, 3))
    return [points.min(0).round(5).tolist(), points.max(0).round(5).tolist()]


def record_as_built(obj: Object, skinning: Mapping[str, Array]) -> None:
    pose = {bone: move[:3].round(5).tolist() for bone, move in skinning.items()}
    Record(_stated(obj), list(map(_bounds, hosts_of(obj))), pose).save(obj)
    record_looks(obj)


def record_looks(obj: Any) -> None:
    """Take the part as it is now for what was built."""
    replace(Record.of(obj), vertices=len(obj.data.vertices), looks=_looks(obj)).save(obj)


def is_edited(obj: Any) -> bool:
    """Whether the artist has reshaped, moved, weighted or painted it. In Edit Mode they may be doing so."""
    record = Record.of(obj)
    return obj.mode == "EDIT" or record.vertices != len(obj.data.vertices) or record.looks != _looks(obj)


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What an item's parts depend on, apart from their settings."""

    asset: SceneAsset

    @cached_property
    def idle(self) -> dict[str, Array]:
        rig = self.asset.require_rig()
        return classic_idle(self.asset, rig, read_rig(rig))

    def has_hosts(self, obj: Object) -> bool:
        hosts = hosts_of(obj)
        is_fixed = object_settings(obj).part.kind in ("LINK", "HARDWARE")
        are_there = all(host.type == "MESH" and host in self.asset.meshes for host in hosts)
        return not is_fixed or (are_there and len(hosts) >= max(len(Record.of(obj).host_bounds), 1))

    def change_since(self, obj: Object) -> str:
        """What has changed since a part was built, as the end of a sentence; empty if nothing has."""
        record = Record.of(obj)
        if not self.has_hosts(obj):
            return "what it was fixed to is gone"
        if record.design != _stated(obj):
            return "its settings have changed"
        for host, bounds in zip(hosts_of(obj), [*record.host_bounds, 0, 0], strict=False):
            if not near(np.array(_bounds(host)), np.array(bounds), _UNSEEN):
                return f"{host.name} has changed"
        skinning = CLASSIC.skeleton.skinning(self.idle) if record.pose else {}
        is_same = all(near(skinning[bone][:3], np.array(move), _UNSEEN) for bone, move in record.pose.items())
        return "" if is_same else _NEW_IDLE


def stale_parts(asset: SceneAsset) -> Iterator[Remark]:
    around = Surroundings(asset)
    for obj in parts_of(asset):
        if not (change := around.change_since(obj)):
            continue
        fix: fixes.Fix | None = None
        if not around.has_hosts(obj):
            hint = "Delete it, or press Keep as Mesh."
        elif is_edited(obj):
            hint, fix = "You have edited it. Press Rebuild to lose that, or Keep as Mesh.", fixes.RebuildPart(obj.name)
        else:
            hint, fix = object_settings(obj).part.problem or "Press Update Parts.", fixes.UpdateParts()
        message = f"{obj.name} is out of date: {change} since it was built."
        severity = Severity.NOTE if change == _NEW_IDLE else None
        yield Remark(RuleId.FIT_STALE, Problem(message, hint, Objects((obj.name,)), fix, severity=severity))
