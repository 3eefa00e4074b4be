"""A seeded random walk through the add-on's tools and Blender's own edits, held to `support.promises`."""

import os
import random

import bpy
import pytest

from support import parts, promises, scenes, snapshots
from support.promises import TOOLS, press
from tiedup_blender.scene.data.assets import active_asset

pytestmark = pytest.mark.usefixtures("scene")
SEEDS = range(*map(int, os.environ.get("TIEDUP_WALKS", "0 2").split()))
"""Set TIEDUP_WALKS to a first and a last seed for a longer search."""
STEPS = 30
OFTEN = ["attach", "pixel_unwrap", "make_tintable", "edit_source", "update_parts", "toggle_ik", "apply_pose", "fix_all"]
WALKED = [name for name, tool in TOOLS.items() if tool.on == "item" and "filepath" not in tool.arguments] + OFTEN * 3


def visible(*types):
    bpy.context.view_layer.update()
    objects = bpy.context.view_layer.objects
    return [obj for obj in objects if obj.type in types and obj.visible_get() and obj.tiedup.role != "REFERENCE"]


def has_selected_part():
    return any(obj.select_get() for obj in active_asset(bpy.context).meshes)


def select_part(chance, part, rig):
    parts.select(part)


def add_box(chance, part, rig):
    parts.select(parts.on_bone(rig, chance.choice(["leftLowerArm", "rightUpperLeg", "head"]), "Box"))


def add_curve(chance, part, rig):
    parts.select(parts.between_wrists(rig, "Cord"))


def add_modifier(chance, part, rig):
    scenes.add_modifier(part, chance.choice(["SOLIDIFY", "BEVEL", "MIRROR", "ARRAY"]))
    parts.select(part)


def move(chance, part, rig):
    part.location.z += chance.choice([-1, 1]) / 16


def reflect(chance, part, rig):
    part.scale.x *= -1


def copy(chance, part, rig):
    parts.select(part)
    bpy.ops.object.duplicate(linked=chance.random() < 0.5)


def delete(chance, part, rig):
    parts.select(part)
    bpy.ops.object.delete()


def rename(chance, part, rig):
    part.name = chance.choice(["Strap", "Cuff", "Ремень"])


def enter_edit_mode(chance, part, rig):
    scenes.enter(part, "EDIT")
    if part.type == "MESH":
        bpy.ops.mesh.select_all(action="SELECT")


def link_to_another_scene(chance, part, rig):
    if part.name not in (objects := bpy.data.scenes["Elsewhere"].collection.objects):
        objects.link(part)


def pose_a_bone(chance, part, rig):
    scenes.enter(rig, "POSE")
    if handle := rig.pose.bones.get("rightHand_IK"):
        handle.location.y += 2 / 16
    else:
        rig.pose.bones["rightUpperArm"].rotation_quaternion = (1, chance.uniform(-0.5, 0.5), 0, 0)


def change_a_setting(chance, part, rig):
    if part.tiedup.part.kind != "NONE":
        part.tiedup.part.thickness = chance.choice([0.25, 0.5, 1])


def change_frame(chance, part, rig):
    bpy.context.scene.frame_set(chance.randrange(20))


def reopen(chance, part, rig):
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save("walk.blend")))


EDITS = [select_part, select_part, add_box, add_curve, add_modifier, move, reflect, copy, delete, rename]
EDITS += [enter_edit_mode, link_to_another_scene, pose_a_bone, change_a_setting, change_frame, reopen]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_order_of_tools_and_edits_breaks_a_promise(seed):
    chance, worked = random.Random(seed), 0
    promises.make_item()
    for _ in range(STEPS):
        if chance.random() < 0.45 and (rigs := visible("ARMATURE")):
            edit, found = chance.choice(EDITS), visible("MESH", "CURVE")
            print(edit.__name__)  # shown if the walk fails
            (edit if found else add_box)(chance, found and chance.choice(found), rigs[0])
            continue
        tool = TOOLS[name := chance.choice(WALKED)]
        print(name)
        # Attach moves a part that lies on the resting figure, or whose source has changed. The second press may not.
        once = press(name, tool.arguments, tool.moves or name == "attach")
        # With no part selected, Make Tintable adds a channel for the next material.
        adds = tool.repeats or (name == "make_tintable" and not has_selected_part())
        if once and not adds:
            assert snapshots.differences(once, press(name, tool.arguments, moves=False) or once) == [], name
        worked += once is not None
        if name == "preview":
            bpy.ops.tiedup.leave_preview()
    assert worked
