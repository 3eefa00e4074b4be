"""Make Moving Part: a bone for a door, a lid or a board, and its keys in the furniture's clips."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....model.errors import TiedUpError
from ....model.game.locations import slug
from ....model.names import listed, unused, without_suffix
from ....model.skeleton import Bone
from ....model.transforms import IDENTITY, Array, compose, decompose, invert, near
from ....rigging.moving_parts import Movement, is_set_in
from ...data import attachment, compat
from ...data.access import mesh_of, pose_bones, present
from ...data.assets import SceneAsset
from ...data.modes import editing_bones
from ...read.armature import place_at_rest, read_rig
from ...read.clips.keyed_objects import keyed_places, own_curves
from ...read.derived.sources import shape_in_pose
from ...read.meshes.geometry import array
from ...write.armature import add_bone
from .. import sharing
from ..clips import clip_list
from ..clips.keys import first_pose
from ..linked import keep_unused, require_local
from ..meshes import attach
from ..meshes.weights import Skin, read_skin, skins
from . import frame_clips

Shaping = Callable[[Array, Array], Movement]
"""A function that decides how a part moves, from its points and the furniture's centre."""

_LONGEST_NAME = 50


def make_moving_part(asset: SceneAsset, objects: Sequence[Object], edited: Sequence[Object], shaping: Shaping) -> str:
    """Of the `edited` meshes, the loose parts with a selected vertex; or else the whole objects. Returns the bone.

    One that the artist has keyed keeps that motion. Its first key is shut, and the farthest from that is open."""
    rig = asset.require_rig()
    if not read_rig(rig).as_furniture.skeleton:
        raise TiedUpError(f"{rig.name} has no bone for the part to hang from.")
    keyed = _keyed_among(objects, rig)
    if keyed:
        require_local(keyed)
        below = (obj for obj in keyed.children_recursive if attachment.is_geometry(obj))
        objects = list(dict.fromkeys([*objects, *below]))
    for obj in objects:
        sharing.require_editable(asset, obj)
    chosen = {} if keyed else {obj: _selected_parts(asset, obj) for obj in edited}
    chosen = {obj: vertices for obj, vertices in chosen.items() if vertices.any()}
    objects = list(chosen) or objects
    points = _points(asset, objects, chosen)
    movement = _taken_from(keyed, rig) if keyed else shaping(points, _centre(asset))

    name = slug(without_suffix(objects[0].name))[:_LONGEST_NAME]
    loose = [obj for obj in objects if obj.type != "MESH" or not _is_bound(asset, obj)]
    parent = _parent_for(asset, [obj for obj in objects if obj not in loose], chosen, points)
    attached = attach.attach(asset, loose, in_pose=False) if loose else []
    asset.forget_contents()
    own = {obj: sharing.own_object(asset, obj) for obj in objects if obj not in loose}
    meshes, chosen = [*attached, *own.values()], {own.get(obj, obj): vertices for obj, vertices in chosen.items()}
    for obj in meshes:
        attach.bind(asset, obj)
    bone = _own_bone(asset, meshes, chosen) or Bone(unused(name, pose_bones(rig).keys()), parent, IDENTITY)
    _place(rig, replace(bone, parent=parent, rest=movement.rest, length=movement.length))
    for obj in meshes:
        skin = read_skin(asset, obj)
        skin.give(chosen.get(obj, np.ones(len(skin.mesh.positions), bool)), bone.name)
    frame_clips.key_moving_part(asset, bone.name, movement.opening)
    return bone.name


def _keyed_among(objects: Sequence[Object], rig: Object) -> Object | None:
    """The object whose keys move these, which may be a parent such as an empty; None if none is keyed."""
    lines = (other for obj in objects for other in attachment.lineage(obj) if other not in attachment.lineage(rig))
    keyed = [obj for obj in dict.fromkeys(lines) if own_curves(obj)]
    if len(keyed) > 1:
        raise TiedUpError(f"{listed(obj.name for obj in keyed)} each have keys of their own. Take one at a time.")
    return keyed[0] if keyed else None


def _is_bound(asset: SceneAsset, obj: Object) -> bool:
    return attachment.is_deformed_by(obj, asset.require_rig()) and bool(read_skin(asset, obj).weighted.all())


def _selected_parts(asset: SceneAsset, obj: Object) -> Array:
    parts = read_skin(asset, obj).islands
    return np.isin(parts, parts[array(mesh_of(obj).vertices, "select", bool)])


def _points(asset: SceneAsset, objects: Sequence[Object], chosen: Mapping[Object, Array]) -> Array:
    if chosen:
        return np.concatenate([read_skin(asset, obj).mesh.positions[own] for obj, own in chosen.items()])
    shapes = {obj.name: shape_in_pose(asset, obj, {}) for obj in objects}
    if empty := [name for name, shape in shapes.items() if not (shape.has_faces and np.isfinite(shape.points).all())]:
        raise TiedUpError(f"{listed(empty)} has no faces to move.")
    return np.concatenate([shape.points for shape in shapes.values()])


def _centre(asset: SceneAsset) -> Array:
    points = np.concatenate([np.zeros((1, 3)), *(skin.mesh.positions for skin in skins(asset))])
    return (points.min(0) + points.max(0)) / 2


def _taken_from(obj: Object, rig: Object) -> Movement:
    """Turn an object's keys into a movement. It is left at its first key, and its action stays in the file."""
    places = keyed_places(obj)
    farthest = int(np.abs(places - places[0]).sum((1, 2)).round(4).argmax())
    if not farthest:
        raise TiedUpError(f"The keys of {obj.name} do not move it. Delete them, or key it open on a later frame.")
    keep_unused(present(present(obj.animation_data).action))
    compat.assign(obj, None)
    obj.matrix_basis = Matrix(places[0].tolist())
    shut = place_at_rest(obj, rig)
    rest = compose(*decompose(shut)[:2])
    moves = shut @ invert(places[0]) @ places[: farthest + 1] @ invert(shut)
    return Movement(rest, 0.25, invert(rest) @ moves @ rest)


def _followed(skin: Skin, vertices: Array | None) -> set[str]:
    joints, weights = skin.mesh.joints, skin.mesh.weights
    used = weights > 0 if vertices is None else (weights > 0) & vertices[:, None]
    return {skin.mesh.bones[joint] for joint in np.unique(joints[used])}


def _parent_for(asset: SceneAsset, bound: Sequence[Object], chosen: Mapping[Object, Array], points: Array) -> str:
    """The bone that the part follows now. It leaves another moving part unless it is set in that, as a flap is.

    A duplicate of a door has the door's weights, but must not swing with it."""
    skeleton = read_rig(asset.require_rig()).as_furniture.skeleton
    bones = {bone for obj in bound for bone in _followed(read_skin(asset, obj), chosen.get(obj))}
    if len(bones) != 1 or (followed := bones.pop()) not in skeleton:
        return skeleton.names[0]
    idle, shut = clip_list.idle_of(asset.require_rig()), frame_clips.shut_pose(asset)
    opened = first_pose(idle) if idle else {}
    is_own = bool(_own_bone(asset, bound, chosen))
    *candidates, root = followed, *skeleton.ancestors(followed)
    for bone in candidates[is_own:]:
        if near(opened.get(bone, IDENTITY), shut.get(bone, IDENTITY)):
            return bone
        others = [skin.mesh.positions[~_share(skin, bound, chosen) & _is_on(skin, bone)] for skin in skins(asset)]
        if not len(host := np.concatenate(others)) or is_set_in(points, host):
            return bone
    return root


def _is_on(skin: Skin, bone: str) -> Array:
    return skin.mesh.weights_on([bone]).any(1)


def _share(skin: Skin, meshes: Sequence[Object], chosen: Mapping[Object, Array]) -> Array:
    """(vertices,) True for those of this mesh that belong to the moving part."""
    return chosen.get(skin.obj, np.full(len(skin.mesh.positions), skin.obj in meshes))


def _own_bone(asset: SceneAsset, meshes: Sequence[Object], chosen: Mapping[Object, Array]) -> Bone | None:
    """The bone that moves just these vertices already, which is then used again."""
    inside, outside = set[str](), set[str]()
    for skin in skins(asset):
        own = _share(skin, meshes, chosen)
        inside |= _followed(skin, own)
        outside |= _followed(skin, ~own)
    skeleton = read_rig(asset.require_rig()).skeleton
    return next((skeleton[name] for name in sorted(inside - outside) if skeleton[name].parent), None)


def _place(rig: Object, bone: Bone) -> None:
    sharing.own_data(rig)
    with editing_bones(rig) as bones:
        if bone.name in bones:
            bones[bone.name].use_connect = False
        add_bone(bones, bone, bones.get(bone.name)).parent = bones.get(bone.parent or "")
