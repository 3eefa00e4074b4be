"""Copying and deleting groups of objects with what they alone use."""

from collections.abc import Iterable
from typing import TypeVar, cast

import bpy
from bpy.types import ID, Collection, Image, Material, NodeTree, Object, ShaderNodeGroup, ShaderNodeTexImage

from ...model.game.locations import slug
from ..data import attachment, compat, records
from ..data.saved import object_settings
from ..read.materials import images
from .linked import local_copy
from .materials.saved_paint import has_paint_outside_undo

T = TypeVar("T")


def copy_objects(objects: Iterable[Object], collection: Collection) -> dict[Object, Object]:
    """Each object's copy, with its own data, materials, images and actions. A reference body keeps its skin."""
    copies = {obj: local_copy(obj) for obj in objects}
    blocks: dict[object, ID] = {}

    def own(block: T) -> T:
        if isinstance(block, ID) and block not in blocks:
            blocks[block] = copy_image(block) if isinstance(block, Image) else local_copy(block)
        return cast(T, blocks.get(block))

    def own_images(tree: NodeTree | None) -> None:
        for node in tree.nodes if tree else ():
            if isinstance(node, ShaderNodeTexImage) and node.image not in blocks.values():
                node.image = own(node.image)
            elif (
                isinstance(node, ShaderNodeGroup)
                and _has_images(node.node_tree)
                and node.node_tree not in blocks.values()
            ):
                node.node_tree = own(node.node_tree)
                own_images(node.node_tree)

    for copy in copies.values():
        collection.objects.link(copy)
        copy.data = own(copy.data) if copy.type != "EMPTY" else copy.data
        for slot in copy.material_slots:
            slot.material = slot.material if slot.material in blocks.values() else own(slot.material)
            if slot.material and slot.material.node_tree and not attachment.is_reference(copy):
                own_images(slot.material.node_tree)
        for kept in records.record_of(copy).slots:
            kept.material = cast(Material | None, blocks.get(kept.material, kept.material))
        records.relink(copy, copies.get)
        attachment.relink(copy, lambda obj: copies.get(obj, obj))
        for entry in object_settings(copy).clips:
            entry.action = own(entry.action)
        if (data := copy.animation_data) and data.action:
            action, handle = next(compat.assignments(copy))
            data.use_tweak_mode = False
            compat.assign(copy, own(action), handle)
    return copies


def _has_images(tree: NodeTree | None) -> bool:
    nodes = tree.nodes if tree else ()
    return any(node.type == "TEX_IMAGE" or _has_images(getattr(node, "node_tree", None)) for node in nodes)


def copy_image(image: Image) -> Image:
    """A packed copy with a path of its own, so that neither painting nor saving it changes the original."""
    if image.source not in ("FILE", "GENERATED") or not images.is_readable(image):
        return image
    copy = local_copy(image)
    if image.is_dirty:  # Blender's copy has the saved pixels only
        images.set_pixels(copy, images.float_pixels(image))
    if image.is_dirty or (image.source == "FILE" and not copy.packed_file):
        images.pack(copy)
    if copy.packed_file:
        copy.filepath_raw = f"//textures/{slug(copy.name)}{images.path_of(image).suffix or '.png'}"
    return copy


def delete(blocks: Iterable[ID]) -> None:
    """Remove these, then the data, materials, images and actions that nothing else uses."""
    doomed = set(blocks)
    users = bpy.data.user_map(key_types={"MESH", "CURVE", "ARMATURE", "MATERIAL", "IMAGE", "ACTION"})
    while freed := {
        block
        for block, own in users.items()
        # A mesh and its shape keys use each other. Paint that an undo could not bring back is never thrown away.
        if block not in doomed
        and own & doomed
        and all(user in doomed or user.id_type == "KEY" for user in own)
        and not block.use_fake_user
        and not (isinstance(block, Image) and has_paint_outside_undo(block))
    }:
        doomed |= freed
    bpy.data.batch_remove(list(doomed))
