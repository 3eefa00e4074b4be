"""Copying and deleting groups of objects with what they alone use."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Collection, Object

from ..data import attachment, compat
from ..data.saved import object_settings


def copy_objects(objects: Iterable[Object], collection: Collection) -> dict[Object, Object]:
    """Each object's copy, with its own data, materials and actions. Images stay shared."""
    copies: dict[Any, Any] = {obj: obj.copy() for obj in objects}
    blocks: dict[Any, Any] = {None: None}

    def own(block: Any) -> Any:
        if block not in blocks:
            blocks[block] = block.copy()
        return blocks[block]

    for copy in copies.values():
        collection.objects.link(copy)
        copy.data = own(copy.data) if copy.type != "EMPTY" else copy.data
        for slot in copy.material_slots:
            slot.material = slot.material if slot.material in blocks.values() else own(slot.material)
        attachment.relink(copy, lambda obj: copies.get(obj, obj))
        for entry in object_settings(copy).clips:
            entry.action = own(entry.action)
        if (data := copy.animation_data) and data.action:
            action, handle = next(compat.assignments(copy))
            data.use_tweak_mode = False
            compat.assign(copy, own(action), handle)
    return copies


def delete(blocks: Iterable[Any]) -> None:
    """Remove these, then the data, materials, images and actions that nothing else uses."""
    doomed = set(blocks)
    kinds: Any = {"MESH", "CURVE", "ARMATURE", "MATERIAL", "IMAGE", "ACTION"}
    users = bpy.data.user_map(key_types=kinds)
    while freed := {
        block
        for block, own in users.items()
        # A mesh and its shape keys use each other. Paint that is not saved yet is never thrown away.
        if block not in doomed
        and own & doomed
        and all(user in doomed or user.id_type == "KEY" for user in own)
        and not block.use_fake_user
        and not getattr(block, "is_dirty", False)
    }:
        doomed |= freed
    bpy.data.batch_remove(list(doomed))
