"""Gives a part's object its mesh, and builds it again when what it depends on changes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import bpy
from bpy.types import Object

from ....model.errors import TiedUpError
from ....model.game.standards import CLASSIC
from ....model.mesh import flat_normals
from ....model.transforms import invert
from ....parts.building import Made
from ....parts.part import Part
from ...data.assets import SceneAsset, active_asset, all_assets
from ...data.links import is_linked
from ...data.part_settings import hosts_of, is_part, write_part
from ...data.records import as_saved, first_change, record_of
from ...data.saved import object_settings
from ...read.parts.state import Outcome, as_transformed, in_blocks, is_edited, parts_of, shape_of
from ...read.parts.surroundings import Surroundings
from ...write.meshes import refill
from .. import sharing
from ..clips.poses import require_player
from ..derived import slim
from ..materials.shown_variant import own_materials
from . import claims, painting


@dataclass
class Updated:
    rebuilt: list[Object] = field(default_factory=list)
    kept: list[Object] = field(default_factory=list)
    """Those that are out of date, but that the artist has edited."""
    problems: list[str] = field(default_factory=list)


def fill(around: Surroundings, obj: Object, made: Made, keep_paint: bool = True, channel: str = "") -> None:
    """Give a part's object the mesh and its texture. It keeps its tint channel, unless it is given one."""
    asset, before = around.asset, Outcome.of(obj)
    mesh = around.on_rig(made.painted(channel or painting.channel_of(obj)))
    material, origin = painting.material_for(asset, obj, mesh, keep_paint), in_blocks(made.part.origin())
    mesh = replace(mesh, normals=flat_normals(mesh.positions, mesh.triangles)).transformed(invert(origin))
    refill(obj, mesh, asset.require_rig(), {mesh.materials[0]: material}, origin)
    before.after(made).save(obj)
    around.forget(obj)
    if asset.traits.is_worn:
        claims.claim(around, obj, made, before)
    record_of(obj).inputs, object_settings(obj).part.problem = as_saved(around.inputs(obj)), ""
    record_of(obj).own = as_saved({"mesh": around.own_fingerprint(obj)})
    if asset.traits.is_worn and {"rightArm", "leftArm"} & set(CLASSIC.limbs(made.mesh.bones)):
        slim.add_copies(asset, [obj])
    slim.follow_if_shown(asset, obj)


def _build(around: Surroundings, obj: Object, part: Part | None = None) -> Made:
    if around.asset.traits.is_worn:
        require_player(around.asset.require_rig(), around.rig)
    return around.build(obj, part, claims.pose_to_hold(around))


def rebuild(asset: SceneAsset, obj: Object, keep_paint: bool = True) -> Updated:
    """Build one part afresh, whatever the artist has done to its mesh, and then those that depend on it."""
    around = Surroundings(asset)
    sharing.require_editable(asset, obj)
    if not around.has_hosts(obj):
        raise TiedUpError(f"What {obj.name} was fixed to is gone. Delete it, or press Keep as Mesh.")
    made, waiting = _build(around, obj, as_transformed(obj)), around.upon(obj)
    obj = _refill(around, obj, made, keep_paint)
    return update(around, {*waiting, *around.upon(obj)})


def _refill(around: Surroundings, obj: Object, made: Made, keep_paint: bool = True) -> Object:
    if as_transformed(obj := sharing.own_object(around.asset, obj)):
        write_part(obj, made.part, hosts_of(obj))
    fill(around, obj, made, keep_paint)
    return obj


def update(around: Surroundings, parts: Collection[Object] | None = None) -> Updated:
    """Rebuild those of some parts, or of all, that are out of date, and then whatever depends on them.

    A block that was moved takes its new place as its settings. Any other part that was edited stays as it is."""
    done, order = Updated(), around.in_order() if parts is None or parts else []
    waiting = set(order if parts is None else parts)
    for obj in order:
        if obj not in waiting or not around.has_hosts(obj):
            continue
        try:
            moved, inputs = as_transformed(obj), around.inputs(obj)
            if not (change := "settings" if moved else first_change(record_of(obj).inputs, inputs)):
                continue
            made = _build(around, obj, moved)
        except TiedUpError as error:
            if not is_linked(obj):
                object_settings(obj).part.problem = str(error)
            done.problems.append(f"{obj.name} is as it was. {error}")
            continue
        if change != "settings" and shape_of(made).matches(Outcome.of(obj).shape):
            if not is_linked(obj):
                record_of(obj).inputs = as_saved(inputs)
        elif not moved and around.is_edited(obj):
            done.kept.append(obj)
        else:
            waiting.update(around.upon(obj))
            done.rebuilt.append(_refill(around, obj, made))
            waiting.update(around.upon(done.rebuilt[-1]))
    return done


def update_all(asset: SceneAsset) -> Updated:
    return update(Surroundings(asset)) if parts_of(asset) else Updated()


def follow_settings(obj: Object) -> None:
    """Rebuild a part after one of its settings has changed.

    Not in Edit Mode, whose undo steps cannot hold a new mesh."""
    if not is_part(obj) or is_linked(obj):
        return
    object_settings(obj).part.problem = ""
    active = active_asset(bpy.context)
    owners = (asset for asset in ([active] if active and obj in active.members else all_assets()))
    asset = next((asset for asset in owners if obj in parts_of(asset)), None)
    if asset and not asset.is_newer and not bpy.context.mode.startswith("EDIT"):
        with own_materials():
            update(Surroundings(asset), [obj])


def follow_transforms(asset: SceneAsset) -> None:
    """Have each block that the artist has moved, turned or scaled take that as its settings."""
    if not asset.is_newer and (moved := [obj for obj in parts_of(asset) if not is_linked(obj) and as_transformed(obj)]):
        with own_materials():
            update(Surroundings(asset), moved)


@contextmanager
def kept_as_parts(asset: SceneAsset) -> Iterator[None]:
    """Use this around a tool that gives whole meshes to a bone of the furniture. A part keeps that bone from then
    on, and does not count as edited."""
    if not (asset.traits.has_seats and parts_of(asset)):
        yield
        return
    follow_transforms(asset)
    around = Surroundings(asset)
    before = {obj.name: around.bones_of(obj) for obj in parts_of(asset) if not is_edited(obj)}
    yield
    asset.forget_contents()
    around = Surroundings(asset)
    moved = [obj for obj in parts_of(asset) if before.get(obj.name, bones := around.bones_of(obj)) != bones]
    for obj in moved:
        if len(around.bones_of(obj)) == 1:
            replace(Outcome.of(obj), moves_alone=True).save(obj)
            fill(around, obj, _build(around, obj))
        else:
            record_of(obj).own = ""
    update(around, {other for obj in moved for other in around.upon(obj)})
