"""Adds ready-made parts to an item."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
from bpy.types import Object

from ....model.designs import Design, PartKind
from ....model.errors import TiedUpError
from ....model.names import counted
from ....templates.parts.catalogue import FORMS, PLACES, place_of, usual_design
from ...data.assets import SceneAsset
from ...data.saved import material_settings, object_settings
from ...data.slim_records import key_of, record_of
from ...read.parts.settings import Surroundings, design_of, hosts_of, is_part, parts_of
from ...write.parts import write_design
from . import part_claims, part_meshes

_BETWEEN_BANDS = 0.75
_FREE_SIDES = ("AUTO", "BACK", "FRONT", "OUTSIDE", "INSIDE")


def add_covering(asset: SceneAsset, kind: PartKind, place: str, surface: str, together: bool) -> Object:
    """A band or a shell. A second band in one place goes above the first."""
    if together and not PLACES[kind][place].is_pair:
        raise TiedUpError(f"There is only one {PLACES[kind][place].label.lower()}. Round Both is for arms and legs.")
    design = replace(usual_design(kind, place, surface), together=together)
    there = [other for other in map(design_of, parts_of(asset)) if (other.kind, other.form) == (kind, place)]
    if there and kind == "BAND":
        top = max(other.shift + other.width / 2 for other in there)
        design = replace(design, shift=min(top + _BETWEEN_BANDS + design.width / 2, 12))
    elif there:
        design = replace(design, thickness=min(max(other.thickness for other in there) + 0.25, 3))
    return _add(asset, design, [])


def add_link(asset: SceneAsset, form: str, surface: str, slack: float, selected: Sequence[Object]) -> Object:
    """Between two of the `selected`, or else between the two sides of the first, which is the active one."""
    hosts = _hosts_among(asset, selected)
    if not hosts:
        raise TiedUpError("Select a pair of bands, or two parts to join.")
    if len(hosts) > 2:
        raise TiedUpError(f"A link joins two parts, and {counted(len(hosts), 'is', 'are')} selected.")
    return _add(asset, replace(usual_design("LINK", form, surface, _surface_of(hosts[0])), slack=slack), hosts)


def add_hardware(asset: SceneAsset, form: str, surface: str, selected: Sequence[Object]) -> Object:
    """On the first of the `selected`, and on a side of it that has none yet."""
    hosts = _hosts_among(asset, selected)[:1]
    if not hosts:
        raise TiedUpError("Hardware sits on a part. Select a band, a shell or an attached mesh first.")
    design = usual_design("HARDWARE", form, surface, _surface_of(hosts[0]))
    others = (design_of(part) for part in parts_of(asset) if hosts_of(part) == hosts)
    taken = {other.side for other in others if other.kind == "HARDWARE" and other.form != "STUDS"}
    if "AUTO" in taken:
        place = place_of(design_of(hosts[0])) if is_part(hosts[0]) else None
        taken.add("OUTSIDE" if place and place.is_pair else "FRONT")
    side = next((side for side in _FREE_SIDES if side not in taken), "AUTO")
    return _add(asset, replace(design, side="AUTO" if form == "STUDS" else side), hosts)


def _hosts_among(asset: SceneAsset, selected: Sequence[Object]) -> list[Object]:
    """A slim copy stands for its wide mesh, and a link or hardware for what it is fixed to."""
    meshes = [obj for obj in asset.meshes if obj.type == "MESH"]
    wide = {key_of(obj): obj for obj in meshes if object_settings(obj).fit == "WIDE"}
    chosen = (wide.get(record.key, obj) if (record := record_of(obj)) else obj for obj in selected)
    hosts = (host for obj in chosen for host in hosts_of(obj) or [obj])
    return [host for host in dict.fromkeys(hosts) if host in meshes]


def _surface_of(obj: Object) -> str:
    return material_settings(obj.active_material).surface if obj.active_material else ""


def _add(asset: SceneAsset, design: Design, hosts: Sequence[Object]) -> Object:
    design = replace(design, hosts=tuple(host.name for host in hosts))
    around = Surroundings(asset)
    planned = part_meshes.plan(around, design, hosts)
    if place := place_of(design):
        part_claims.claim_first_region(asset, place.region)
    name = FORMS[design.kind][design.form].name
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    asset.require_collection().objects.link(obj)
    object_settings(obj).role = "EXPORT"
    write_design(obj, design, hosts)
    asset.forget_contents()
    part_meshes.fill(around, obj, planned)
    return obj


def keep_as_mesh(obj: Object) -> None:
    """It is an ordinary mesh from now on, and follows nothing."""
    object_settings(obj).property_unset("part")
