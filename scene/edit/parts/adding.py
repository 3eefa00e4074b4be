"""Adds parts to an asset."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum

import bpy
from bpy.types import Object

from ....model.errors import TiedUpError
from ....model.game.standards import SEAT_PREFIX
from ....model.material import from_hex
from ....model.mesh import Mesh
from ....model.names import counted, without_suffix
from ....parts.building import Made, in_building_order
from ....parts.kinds.block import Block
from ....parts.part import Part
from ...data import attachment
from ...data.assets import SceneAsset
from ...data.part_settings import hosts_of, is_part, part_of, write_part
from ...data.records import is_slim_copy, next_order, record_of
from ...data.saved import material_settings, object_settings
from ...read.parts.state import Outcome, as_transformed, is_edited, parts_of
from ...read.parts.surroundings import Surroundings
from .. import sharing
from ..clips.poses import require_player
from . import claims, painting, rebuilding


def add_part(
    asset: SceneAsset, kind: type[Part], form: Enum, chosen: Mapping[str, object], selected: Sequence[Object]
) -> Object:
    """A part with its form's usual settings, but for those that were chosen. `selected` has the active one first."""
    around, part = Surroundings(asset), kind.usual(form, **chosen)
    if asset.traits.is_worn:
        require_player(asset.require_rig())
    objects = _hosts_among(asset, part, selected)
    support = around.support((kind.layer, next_order(around.asset.meshes)), pose=claims.pose_to_hold(around))
    hosts = [around.host(obj, support, is_path=part.follows_a_curve()) for obj in objects]
    others = (
        part_of(obj)
        for obj in parts_of(asset)
        if object_settings(obj).part.kind == kind.name().upper() and hosts_of(obj) == objects
    )
    part = replace(part.on_arrival(support, hosts), **chosen).placed(support, hosts, others)  # type: ignore[arg-type]
    made = Made.of(part, support, hosts)
    if asset.traits.is_worn and not asset.meshes:
        claims.give_up_blank_region(around)
    if part.follows_a_curve():  # it is only a path from now on, even if it has a bevel
        objects = [sharing.own_object(asset, objects[0])]
        object_settings(objects[0]).role = "HELPER"
    obj = _new_object(around, form.value.object_name, part, objects)
    rebuilding.fill(around, obj, made)
    rebuilding.update(around, around.upon(obj))
    return obj


def _hosts_among(asset: SceneAsset, part: Part, selected: Sequence[Object]) -> list[Object]:
    if not part.most_hosts():
        return []
    if part.holds_a_seat:
        return [_seat_among(asset, selected)]
    if part.follows_a_curve():
        if not (curves := [obj for obj in selected if obj.type == "CURVE"]):
            raise TiedUpError("Draw a curve on the figure, and select it first.")
        sharing.require_editable(asset, curves[0])
        return curves[:1]
    meshes = [obj for obj in asset.meshes if obj.type == "MESH"]
    wide = (record_of(obj).source if is_slim_copy(obj) else obj for obj in selected)
    hosts = list(dict.fromkeys(host for obj in wide if obj in meshes for host in _offered(part, obj) if host in meshes))
    if not hosts:
        raise TiedUpError(
            f"A {part.form.value.label.lower()} starts at another part. Select a part or an attached mesh first."
        )
    if len(hosts) > part.most_hosts() > 1:
        raise TiedUpError(f"A link joins two parts, and {counted(len(hosts), 'is', 'are')} selected.")
    return hosts[: part.most_hosts()]


def _seat_among(asset: SceneAsset, selected: Sequence[Object]) -> Object:
    """The active seat, the seat of the active hold, or the only one that there is."""
    named = (own for obj in selected for own in (obj, attachment.rig_of(obj), *hosts_of(obj)))
    seats = [obj for obj in named if obj and obj in asset.seats][:1] or asset.seats
    if len(seats) != 1:
        raise TiedUpError("Choose the seat whose player it holds, in the Seats panel.")
    require_player(seats[0])
    return seats[0]


def _offered(new: Part, obj: Object) -> list[Object]:
    """The hosts for a new part: the chosen mesh, or that mesh's own hosts if the new part cannot be fixed to it."""
    passes_on = hosts_of(obj) and is_part(obj) and (part_of(obj).passes_on() or new.gives_way_to(part_of(obj)))
    return hosts_of(obj) if passes_on else [obj]


def _new_object(around: Surroundings, name: str, part: Part, hosts: list[Object]) -> Object:
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    object_settings(obj).role, record_of(obj).order = "EXPORT", next_order(around.asset.meshes)
    write_part(obj, part, hosts)
    around.asset.require_collection().objects.link(obj)
    around.asset.forget_members()
    around.forget(obj)
    return obj


def add_starter(asset: SceneAsset, starter: Mesh, tints: Mapping[str, object]) -> None:
    """Build each of a starter's parts as its button would, so that rebuilding one changes nothing."""
    around, pieces = Surroundings(asset), {piece.name: piece for piece in starter.pieces}
    parts = {name: piece.part for name, piece in pieces.items() if isinstance(piece.part, Part)}
    objects = {name: _new_object(around, name, part, []) for name, part in parts.items()}
    seats = {SEAT_PREFIX + object_settings(seat).seat_id: seat for seat in asset.seats}
    ranks = {name: (parts[name].layer, record_of(obj).order) for name, obj in objects.items()}
    for name in in_building_order(ranks, lambda name: pieces[name].hosts):
        obj, piece = objects[name], pieces[name]
        write_part(obj, parts[name], [(objects | seats)[host] for host in piece.hosts])
        material = starter.materials[starter.material_indices[(starter.triangles[:, 0] >= piece.start).argmax()]]
        support = around.support(ranks[name])
        made = Made.of(parts[name], support, [around.host(host, support) for host in hosts_of(obj)], piece.bone)
        Outcome(regions=made.built.regions, form=made.part.form.name, moves_alone=bool(piece.bone)).save(obj)
        rebuilding.fill(around, obj, made, channel=material.name * material.tintable)
        if obj.active_material and (tint := from_hex(tints.get(material.name))) is not None:
            material_settings(obj.active_material).tint = tint.tolist()


def cut_holes(asset: SceneAsset, obj: Object) -> None:
    """Have a block leave room for the players who pass through it, now and in any later pose."""
    part = as_transformed(obj) or part_of(obj)
    if not (isinstance(part, Block) and part.can_be_cut):
        raise TiedUpError(f"{obj.name} is no box, beam or board, so it cannot have holes.")
    if not part.meets(Surroundings(asset).seats):
        raise TiedUpError(f"No player passes through {obj.name} in Idle. Move it, or pose the seat first.")
    _change(asset, obj, [replace(part, cut=True)])


def split(asset: SceneAsset, obj: Object) -> list[Object]:
    """Make halves of a board with holes, or of a clasp. Returns the new objects, which are the halves that open."""
    if not (halves := (as_transformed(obj) or part_of(obj)).halves()):
        raise TiedUpError(f"{obj.name} cannot be split. Only a whole clasp can, or a whole board that has holes.")
    return _change(asset, obj, halves)


def _change(asset: SceneAsset, obj: Object, parts: Sequence[Part]) -> list[Object]:
    """Give a part the first of some settings, and add one like it for each of the others."""
    sharing.require_editable(asset, obj)
    around = Surroundings(asset)
    if not around.has_hosts(obj) or (is_edited(obj) and not as_transformed(obj)):
        raise TiedUpError(f"{obj.name} is no longer what its settings build. Press Rebuild first.")
    first, *others = (around.build(obj, part) for part in parts)
    obj = sharing.own_object(asset, obj)
    added = [_new_object(around, f"{without_suffix(obj.name)} Lid", made.part, hosts_of(obj)) for made in others]
    for new, made in zip(added, others, strict=True):
        rebuilding.fill(around, new, made, channel=painting.channel_of(obj))
    write_part(obj, first.part, hosts_of(obj))
    rebuilding.fill(around, obj, first)
    rebuilding.update(around, [*added, *around.upon(obj)])
    return added


def keep_as_mesh(obj: Object) -> None:
    """Turn a part into an ordinary mesh, which is never rebuilt."""
    object_settings(obj).property_unset("part")
    for name in ("made_as", "inputs", "own", "outcome"):
        record_of(obj).property_unset(name)
