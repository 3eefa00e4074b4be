"""Gives an asset its own copy of what it shares or links, so that an edit changes no other asset, scene or file."""

from collections.abc import Collection as Group

import bpy
from bpy.types import ID, Collection, Material, Object

from ...model.errors import TiedUpError
from ..data import attachment, records
from ..data.access import present, view_layer
from ..data.assets import SceneAsset, assets_of
from ..data.links import is_linked
from ..read.derived.slim import follows_one_of
from .linked import local_copy, require_local


def require_editable(asset: SceneAsset, obj: Object) -> None:
    """Refuse a selected object that is another asset's."""
    for owner in assets_of(asset.scene):
        if obj not in asset.members and obj in owner.members and attachment.rig_of(obj) in owner.rigs:
            raise TiedUpError(f"{obj.name} is part of {owner.title}. Deselect it, or move it to this asset.")


def own_data(obj: Object, sharers: Group[Object] = ()) -> None:
    """Give an object its own mesh or armature, unless only the `sharers` use it too. They get the same copy."""
    require_local(obj)
    data = present(obj.data)
    if is_linked(data) or (data.users > 1 and any(user not in (obj, *sharers) for user in _users_of(data))):
        copy = local_copy(data)
        for user in (obj, *(other for other in sharers if other.data == data and not is_linked(other))):
            user.data = copy


def _users_of(data: ID) -> list[Object]:
    return [obj for obj in bpy.data.objects if obj.data == data]


def is_used_beyond(material: Material, objects: Group[Object]) -> bool:
    """Whether any other object shows the material. The hidden sources and slim copies of `objects` do not count."""
    ours = {*objects, *(records.source_of(obj) for obj in objects)}
    others = (obj for obj in bpy.data.objects if obj not in ours and obj.users)
    users = (obj for obj in others if any(slot.material == material for slot in obj.material_slots))
    return is_linked(material) or not all(follows_one_of(obj, objects) for obj in users)


def back_up(material: Material, objects: Group[Object]) -> None:
    """Keep in the file a material that these objects are about to lose, unless another shows it."""
    if not is_used_beyond(material, objects):
        material.name, material.use_fake_user = f"Backup of {material.name}", True


def own_material(material: Material, objects: Group[Object]) -> Material:
    """The material itself if only these objects use it; otherwise a copy, which they use from now on."""
    if not is_used_beyond(material, objects):
        return material
    copy = local_copy(material)
    swap_material(objects, material, copy)
    return copy


def swap_material(objects: Group[Object], old: Material | None, new: Material) -> None:
    for obj in objects:
        for index in [index for index, slot in enumerate(obj.material_slots) if slot.material == old]:
            if obj.material_slots[index].link == "DATA":
                own_data(obj, objects)
            obj.material_slots[index].material = new


def asset_material(asset: SceneAsset, material: Material) -> Material:
    """`own_material` for all of an asset's meshes."""
    users = [obj for obj in asset.meshes if any(slot.material == material for slot in obj.material_slots)]
    if not users:  # Geometry Nodes give it
        require_local(material)
    return own_material(material, [own_object(asset, obj) for obj in users]) if users else material


def own_object(asset: SceneAsset, obj: Object) -> Object:
    """The object itself, unless it is linked or another asset or scene holds it too. Then a copy takes its place."""
    is_member, foreign = obj in asset.members, set[Collection]()
    if is_member or (asset.collection and len(bpy.data.scenes) > 1):
        foreign = _held_elsewhere(asset, with_neighbours=is_member and attachment.rig_of(obj) != asset.rig)
    if foreign.isdisjoint(obj.users_collection) and not is_linked(obj):
        return obj
    require_local(asset.collection)
    was_selected, was_active = obj in view_layer().objects.selected[:], obj == view_layer().objects.active
    copy = local_copy(obj)
    _replace_within(asset.require_collection() if is_member else asset.scene.collection, obj, copy, foreign)
    asset.forget_contents()
    for other in (other for other in asset.members if foreign.isdisjoint(other.users_collection)):
        if not is_linked(other):
            records.relink(other, lambda made_from: copy if made_from == obj else made_from)
            if is_linked(obj):  # which has left the scene, so it can no longer be a parent or a cutter
                attachment.relink(other, lambda target: copy if target == obj else target)
    view_layer().update()
    if obj in view_layer().objects[:]:
        obj.select_set(False)
    if was_selected:
        copy.select_set(True)
    if was_active:
        view_layer().objects.active = copy
    return copy


def _held_elsewhere(asset: SceneAsset, with_neighbours: bool) -> set[Collection]:
    """The collections that other scenes, and perhaps this scene's other assets, hold apart from this asset."""
    found = [scene.collection for scene in bpy.data.scenes if scene != asset.scene]
    if with_neighbours:
        found += [other.collection for other in assets_of(asset.scene) if other.collection]
    found = [collection for collection in found if collection != asset.collection]
    for collection in found:
        found += [child for child in collection.children if child != asset.collection and child not in found]
    return set(found)


def _replace_within(collection: Collection, obj: Object, copy: Object, foreign: set[Collection]) -> None:
    """Put the copy in the object's place. A `foreign` or linked collection on the way to it is copied as well."""
    if obj in collection.objects[:]:
        collection.objects.unlink(obj)
        collection.objects.link(copy)
    for child in [child for child in collection.children if obj in child.all_objects[:]]:
        if child in foreign or is_linked(child):
            collection.children.unlink(child)
            child = local_copy(child)
            collection.children.link(child)
        _replace_within(child, obj, copy, foreign)
