"""Another program's armature in the open file, made by Blender's own BVH importer."""

from pathlib import Path

import bpy

from . import captures


def dancer(**options):
    objects = bpy.context.view_layer.objects
    active, selected = objects.active, objects.selected[:]
    Path("Dancer.bvh").write_text(captures.text(size=1, **options))
    bpy.ops.import_anim.bvh(filepath="Dancer.bvh", use_fps_scale=True)
    armature = objects.active
    for collection in armature.users_collection:
        collection.objects.unlink(armature)
    bpy.context.scene.collection.objects.link(armature)
    armature.select_set(False)
    objects.active = active
    for obj in selected:
        obj.select_set(True)
    return armature
