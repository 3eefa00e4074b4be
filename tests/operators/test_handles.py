"""IK handles, from adding them to taking them away."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import parts, scenes
from support.gltf import gap
from support.parts import new_item, tip

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
FOREARM = "rightLowerArm"


def pull(rig, name, pixels):
    bpy.context.view_layer.update()
    handle = rig.pose.bones[name]
    matrix = handle.matrix.copy()
    matrix.translation += Vector(pixels) / 16
    handle.matrix = matrix
    bpy.context.view_layer.update()
    return 16 * np.array(handle.head)


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_handles_ride_on_the_hands_and_feet_and_fold_a_straight_limb_the_right_way(skeleton):
    _, rig = new_item(skeleton=skeleton)
    ops.toggle_ik()
    arm, leg = (FOREARM, "leftLowerLeg") if skeleton == "classic" else ("Hand_R", "Leg_L")
    for handle, bone, side in (("rightHand_IK", arm, -1), ("leftFoot_IK", leg, 1)):
        target = pull(rig, handle, (0, 0, 3))
        assert np.linalg.norm(tip(rig, bone) - target) < 0.05
        assert rig.pose.bones[bone].head.y * 16 * side > 2, "an elbow goes back and a knee forward"
        assert rig.pose.bones[handle].custom_shape.data.edges
    for pose in ("kneeling", "wrists_behind"):
        ops.apply_pose(pose=pose)
    for handle, bone in (("rightHand_IK", arm), ("leftFoot_IK", leg)):
        before, joint = tip(rig, bone), rig.pose.bones[bone].head.copy()
        assert np.linalg.norm(pull(rig, handle, (0.1, 0, 0)) - before) == pytest.approx(0.1, abs=0.01)
        assert (rig.pose.bones[bone].head - joint).length * 16 < 0.5


def add_first_release_handle(rig):
    """It hangs from the torso, at the resting hand."""
    scenes.add_bones(rig, {"rightHand_IK": ("torso", 6, 12, 15)}, deform=False)
    constraint = rig.pose.bones[FOREARM].constraints.new("IK")
    constraint.name, constraint.target, constraint.subtarget, constraint.chain_count = (
        "TiedUp IK",
        rig,
        "rightHand_IK",
        2,
    )
    driver = constraint.driver_add("influence").driver
    for index, axis in enumerate("xyz"):
        variable = driver.variables.new()
        variable.name, variable.targets[0].id = axis, rig
        variable.targets[0].data_path = f'pose.bones["rightHand_IK"].location[{index}]'
    driver.expression = "min((abs(x) + abs(y) + abs(z)) * 100, 1)"


@pytest.mark.parametrize("add", [lambda rig: ops.toggle_ik(), add_first_release_handle], ids=["new", "first release"])
def test_handles_yield_to_a_pose_and_are_baked_into_every_clip(add):
    collection, rig = new_item("wrists_in_front")
    collection.tiedup.item.regions = {"ARMS"}
    ready_made = tip(rig, FOREARM)
    parts.attach(parts.on_bone(rig, FOREARM))
    add(rig)
    pull(rig, "rightHand_IK", (0, 2, 3))
    ops.save_pose()
    assert np.linalg.norm(tip(rig, FOREARM) - ready_made) > 1
    ops.apply_pose(pose="wrists_in_front")
    assert np.linalg.norm(tip(rig, FOREARM) - ready_made) < 0.01

    pull(rig, "rightHand_IK", (0, 2, 3))
    ops.save_pose()
    ops.add_clip(context_name="Struggle")
    bpy.context.scene.frame_set(10)
    pull(rig, "rightHand_IK", (1, 0, 2))
    ops.save_pose()
    before = scenes.export().glb()
    pull(rig, "rightHand_IK", (0, 0, 1))
    unkeyed = tip(rig, FOREARM)
    ops.toggle_ik()
    assert np.linalg.norm(tip(rig, FOREARM) - unkeyed) < 0.01
    after = scenes.export().glb()
    for clip, time in (("Idle", 0), ("Struggle", 0.2), ("Struggle", 0.5), ("Struggle", 0.85)):
        assert gap(*(glb.vertices(f"PlayerArmature|{clip}", time) for glb in (before, after))) * 16 < 0.01
    assert sorted(rig.pose.bones.keys()) == sorted(scenes.PLAYER)
    assert not rig.animation_data.drivers
    assert not scenes.findings("clip.missing-bone")
