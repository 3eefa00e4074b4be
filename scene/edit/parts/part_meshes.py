"""Builds the meshes of ready-made parts, and builds them again when what they depend on changes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Object

from ....model import material as model
from ....model.designs import Design
from ....model.errors import TiedUpError
from ....model.game.standards import CLASSIC
from ....model.mesh import Mesh, flat_normals, join
from ....model.names import opposite, without_suffix
from ....model.transforms import Array
from ....rigging.retarget import retarget_mesh
from ....templates.motion.keys import player
from ....templates.parts import depends_on_pose, part_mesh
from ....templates.parts.catalogue import place_of
from ...data.assets import SceneAsset, active_asset, all_assets
from ...data.saved import material_settings, object_settings
from ...read.armature import read_rig
from ...read.detail import Detail
from ...read.materials.nodes import Way, analyse
from ...read.meshes.resting import resting_pieces
from ...read.meshes.skinned import read_meshes
from ...read.parts.settings import (
    Record,
    Surroundings,
    design_of,
    hosts_of,
    is_edited,
    is_part,
    parts_of,
    record_as_built,
    record_looks,
)
from ...write.materials import write_material
from ...write.meshes import refill
from ...write.parts import repaint, write_design
from .. import sharing
from ..clips.poses import require_player
from ..derived import slim
from ..materials.tint import is_tintable
from . import part_claims


@dataclass(frozen=True, eq=False)
class Planned:
    """A part's mesh, before anything in the file has changed."""

    mesh: Mesh
    """On the classic skeleton."""
    pose: Mapping[str, Array] | None
    """The Idle that it was made for; None if it suits any."""


@dataclass
class Updated:
    rebuilt: list[Object] = field(default_factory=list)
    kept: list[Object] = field(default_factory=list)
    """Those that are out of date, but that the artist has edited."""
    problems: list[str] = field(default_factory=list)


def plan(around: Surroundings, design: Design, hosts: Sequence[Object], channel: str = "") -> Planned:
    """Raises TiedUpError if the design cannot be built on this figure."""
    require_player(around.asset.require_rig())
    meshes, pose = [_on_classic(around.asset, host) for host in hosts], None
    if depends_on_pose(design, meshes):
        limbs = [place.limb, opposite(place.limb)] if (place := place_of(design)) else []
        limbs += CLASSIC.limbs(bone for mesh in meshes for bone in _weighted_bones(mesh))
        pose = part_claims.pose_to_hold(around, limbs)
    return Planned(part_mesh("", design, pose or {}, meshes, channel), pose)


def _weighted_bones(mesh: Mesh, vertices: slice = slice(None)) -> tuple[str, ...]:
    return tuple(mesh.bones[joint] for joint in np.unique(mesh.joints[vertices][mesh.weights[vertices] > 0]))


def _on_classic(asset: SceneAsset, obj: Object) -> Mesh:
    rig = read_rig(asset.require_rig())
    with resting_pieces(asset, [obj]) as pieces:
        meshes, _ = read_meshes(asset.scene, pieces, asset.require_rig(), rig.skeleton, Detail.NO_TEXTURES)
    if not (mesh := join(meshes)):
        raise TiedUpError(f"{obj.name} has no faces to fix anything to.")
    return retarget_mesh(mesh, rig, CLASSIC)


def fill(around: Surroundings, obj: Object, planned: Planned) -> None:
    """Give a part's object the mesh and its texture. It keeps its material, and so its tint."""
    asset, rig = around.asset, around.asset.require_rig()
    own = require_player(rig)
    mesh = retarget_mesh(planned.mesh, player(), own.standard, own.skeleton)
    mesh = replace(mesh, normals=flat_normals(mesh.positions, mesh.triangles))
    (painted,) = mesh.materials
    refill(obj, mesh, rig, {painted: _material_for(asset, obj, painted)})
    if planned.pose is not None:
        part_claims.hold_limbs(around, planned.mesh, planned.pose)
    _record(obj, planned)
    slim.add_copies(asset, [obj] if {"rightArm", "leftArm"} & set(CLASSIC.limbs(planned.mesh.bones)) else [])


def _record(obj: Object, planned: Planned) -> None:
    skinning = CLASSIC.skeleton.skinning(planned.pose or {})
    record_as_built(obj, {bone: skinning[bone] for bone in planned.mesh.bones if planned.pose is not None})
    object_settings(obj).part.problem = ""


def _material_of(obj: Object) -> Material | None:
    return next((slot.material for slot in obj.material_slots), None)


def _channel_of(obj: Object) -> str:
    material = _material_of(obj)
    return without_suffix(material.name) if material and is_tintable(material) else ""


def _material_for(asset: SceneAsset, obj: Object, painted: model.Material) -> Material:
    old, name = _material_of(obj), f"{asset.id} {without_suffix(obj.name).lower()}"
    if not old or analyse(old).way is not Way.IMAGE:
        return write_material(painted, name, old and model.to_hex(material_settings(old).tint))
    material = sharing.own_material(old, [obj])
    repaint(material, painted, name)
    return material


def rebuild(asset: SceneAsset, obj: Object) -> Updated:
    """Build one part afresh, whatever the artist has done to it, and then those that are fixed to it."""
    around = Surroundings(asset)
    if not around.has_hosts(obj):
        raise TiedUpError(f"What {obj.name} was fixed to is gone. Delete it, or press Keep as Mesh.")
    planned = plan(around, design_of(obj), hosts_of(obj), _channel_of(obj))
    obj = sharing.own_object(asset, obj)
    _refit(around, obj, planned)
    return update(asset, [other for other in parts_of(asset) if obj in hosts_of(other)])


def _refit(around: Surroundings, obj: Object, planned: Planned) -> None:
    before = Record.of(obj).design.get("form", "")
    fill(around, obj, planned)
    part_claims.follow_place(around.asset, obj, before)


def update(asset: SceneAsset, parts: Sequence[Object]) -> Updated:
    """Rebuild those that are out of date, unless the artist has edited them."""
    done, around = Updated(), Surroundings(asset)
    for obj in parts:
        if obj.library or not around.has_hosts(obj) or not around.change_since(obj):
            continue
        if is_edited(obj):
            done.kept.append(obj)
            continue
        try:
            planned = plan(around, design_of(obj), hosts_of(obj), _channel_of(obj))
        except TiedUpError as error:
            object_settings(obj).part.problem = str(error)
            done.problems.append(f"{obj.name} is as it was. {error}")
        else:
            done.rebuilt.append(sharing.own_object(asset, obj))
            _refit(around, done.rebuilt[-1], planned)
    return done


def follow_settings(obj: Any) -> None:
    """After a change of one of a part's settings. Edit Mode's undo steps could not hold a new mesh."""
    if not is_part(obj) or obj.library:
        return
    object_settings(obj).part.problem = ""
    active = active_asset(bpy.context)
    owners = (asset for asset in ([active] if active and obj in active.members else all_assets()))
    asset = next((asset for asset in owners if obj in parts_of(asset)), None)
    if asset and not asset.is_newer and not bpy.context.mode.startswith("EDIT"):
        update(asset, [other for other in parts_of(asset) if obj in (other, *hosts_of(other))])


def take_over(asset: SceneAsset, starter: Mesh) -> None:
    """Give the objects that were written for a starter's mesh the settings that each was built from."""
    by_name, around = {without_suffix(obj.name): obj for obj in asset.meshes}, Surroundings(asset)
    for piece in starter.pieces:
        if design := piece.design:
            obj = by_name[piece.name]
            write_design(obj, design, [by_name[name] for name in design.hosts])
            bones = _weighted_bones(starter, slice(piece.start, piece.stop))
            _record(obj, Planned(Mesh(bones=bones), around.idle if depends_on_pose(design, ()) else None))


@contextmanager
def kept_as_built(asset: SceneAsset) -> Iterator[None]:
    """Around a tool whose change a rebuild would keep, and which so is no edit of a part that it changes whole."""
    before = {obj.name for obj in parts_of(asset) if not is_edited(obj)}
    yield
    for obj in parts_of(asset):
        if obj.name in before and len(obj.material_slots) == 1:
            record_looks(obj)
