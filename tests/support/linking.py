"""Turns some of the open file's data into links to a library that holds the same."""

from pathlib import Path

import bpy

from . import scenes


def _link(**wanted):
    """Gives (local, linked) for the datablocks of each kind."""
    library = str(Path("library.blend").absolute())
    wanted = {kind: [block for block in blocks if block.users] for kind, blocks in wanted.items()}
    bpy.ops.wm.save_as_mainfile(filepath=library, copy=True)
    with bpy.data.libraries.load(library, link=True) as (_, here):
        for kind, blocks in wanted.items():
            setattr(here, kind, [block.name for block in blocks])
    return [pair for kind, blocks in wanted.items() for pair in zip(blocks, getattr(here, kind), strict=True)]


def _replace(pairs):
    for local, linked in pairs:
        local.user_remap(linked)
    bpy.data.batch_remove([local for local, _ in pairs])
    bpy.context.view_layer.update()


def data(*kinds):
    """The objects stay local."""
    kinds = kinds or ("meshes", "armatures", "materials", "images", "actions")
    _replace(_link(**{kind: getattr(bpy.data, kind) for kind in kinds}))


def _overrides(objects):
    """Each stays bound to what it was bound to, and selected if it was."""
    layer = bpy.context.view_layer
    selected, active = [obj.name for obj in layer.objects.selected], layer.objects.active and layer.objects.active.name
    pairs = []
    for local, linked in _link(objects=objects):
        holder = bpy.context.scene.collection.objects
        holder.link(linked)  # Blender 5.3 overrides only what the file uses
        override = linked.override_create()
        holder.unlink(linked)
        override.parent, override.matrix_parent_inverse = local.parent, local.matrix_parent_inverse
        for own, theirs in zip(override.modifiers, local.modifiers, strict=True):
            if own.type == "ARMATURE":
                own.object = theirs.object
        local.name = f"Old {local.name}"
        pairs.append((local, override))
    _replace(pairs)
    for obj in layer.objects:
        name = obj.override_library.reference.name if obj.override_library else obj.name
        obj.select_set(name in selected)
        if name == active:
            layer.objects.active = obj


def overridden_meshes():
    _overrides([obj for obj in bpy.context.scene.objects if obj.type == "MESH"])


def overridden_rigs():
    _overrides([obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE"])


def everything():
    """The scene's objects, in their collections if they have some."""
    scene = bpy.context.scene
    local = list(scene.objects)
    _replace(_link(collections=scene.collection.children, objects=scene.collection.objects))
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj in local and not obj.library])
    bpy.context.view_layer.update()


def a_collection_of_props():
    """A linked collection in the active one, with a loose mesh that is selected."""
    home, props = bpy.context.collection, bpy.data.collections.new("Props")
    prop = scenes.make_boxes("Prop Box", [(0, 3, 20)], (2, 2, 2), scenes.make_material("prop"))
    bpy.context.scene.collection.objects.unlink(prop)
    props.objects.link(prop)
    home.children.link(props)
    pairs = _link(collections=[props])
    bpy.data.objects.remove(prop)
    _replace(pairs)
    layer = bpy.context.view_layer
    layer.objects.active = pairs[0][1].objects[0]
    for obj in layer.objects:
        obj.select_set(obj == layer.objects.active)


WAYS = [data, overridden_meshes, overridden_rigs, everything, a_collection_of_props]
