"""Carry Over fits the other clips to a new Idle."""

import bpy
import numpy as np
import pytest

from support import parts, scenes, snapshots
from support.gltf import gap
from tiedup_blender.scene.data.assets import active_asset

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def new(starter, **arguments):
    ops.new_item(starter=starter, **arguments)
    return active_asset(bpy.context).rig


def ends(rig, clip, bone):
    """(frames, 3): where Blender shows a bone's tail, in pixels."""
    action = rig.tiedup.clips[clip].action
    points = []
    for frame in range(int(action.frame_range[1]) + 1):
        scenes.play_alone(rig, action, frame)
        points.append(np.array(rig.pose.bones[bone].tail) * 16)
    rig.tiedup.clip_index = 0
    return np.array(points)


def backups():
    return sorted(action.name.rpartition("|")[2] for action in bpy.data.actions if action.name.startswith("Backup"))


@pytest.mark.parametrize(("skeleton", "pose"), [("classic", "wrists_in_front"), ("biped", "arms_overhead")])
def test_struggle_moves_about_the_new_idle_and_a_second_press_changes_nothing(skeleton, pose):
    new("wrist_cuffs", skeleton=skeleton)
    ops.apply_pose(pose=pose)
    ops.rebase_clips()
    once = snapshots.of_file()
    ops.rebase_clips()
    assert snapshots.differences(once, snapshots.of_file()) == []
    assert backups() == ["Struggle"]
    assert [found.rule for found in scenes.findings() if found.rule.startswith("clip.")] == []
    glb = scenes.export().glb()
    gaps = [gap(glb.vertices("PlayerArmature|Struggle", at), glb.vertices("PlayerArmature|Idle")) for at in (0, 0.4)]
    assert gaps[0] < 1e-4
    assert 0.3 < gaps[1] * 16 < 9


@pytest.mark.thorough
@pytest.mark.parametrize("starter", ["ankle_chains", "mittens", "straitjacket"])
def test_a_starter_is_left_as_it_is(starter):
    new(starter)
    before = snapshots.of_file()
    ops.rebase_clips()
    assert snapshots.differences(before, snapshots.of_file()) == []


def test_legs_that_the_artist_sat_down_stay_so_while_the_arms_follow():
    rig = new("wrist_cuffs")
    bpy.context.collection.tiedup.item.regions = {"ARMS", "LEGS"}
    ops.add_clip(context_name="SitIdle")
    ops.apply_pose(pose="sitting")
    foot, hand = (ends(rig, "SitIdle", bone) for bone in ("rightLowerLeg", "rightLowerArm"))
    ops.apply_pose(pose="wrists_in_front")
    ops.apply_pose(pose="ankles_together")
    ops.rebase_clips()
    assert ends(rig, "SitIdle", "rightLowerLeg") == pytest.approx(foot, abs=1e-3)
    assert hand[0, 1] < 0 < ends(rig, "SitIdle", "rightLowerArm")[0, 1]
    assert ends(rig, "Struggle", "rightLowerLeg")[0] == pytest.approx(ends(rig, "Idle", "rightLowerLeg")[0], abs=1e-2)


def test_generated_postures_and_gaits_take_the_new_spread_each_time():
    rig = new("ankle_chains")
    for lean in (0.1, 0.2):
        for side, sign in (("right", 1), ("left", -1)):
            rig.pose.bones[f"{side}UpperLeg"].rotation_quaternion = (1, 0, 0, sign * lean)
        ops.save_pose()
        ops.rebase_clips()
        idle, sit, walk = (ends(rig, clip, "rightLowerLeg")[0] for clip in ("Idle", "SitIdle", "Walk"))
        assert (sit[0], walk[0]) == pytest.approx((idle[0], idle[0]), abs=1)
        assert sit[1] > 4


def test_a_seat_enters_into_its_new_idle_and_exits_from_it():
    ops.new_furniture()
    parts.select(seat := active_asset(bpy.context).seats[0])
    for name in {"Enter", "Exit"} - set(seat.tiedup.clips.keys()):
        ops.add_clip(context_name=name)
    before = [ends(seat, name, "rightLowerArm") for name in ("Enter", "Exit")]
    ops.apply_pose(pose="arms_overhead")
    ops.rebase_clips()
    idle, entering, leaving = (ends(seat, name, "rightLowerArm") for name in ("Idle", "Enter", "Exit"))
    wanted = [before[0][0], idle[0], idle[0], before[1][-1]]
    assert np.array([entering[0], entering[-1], leaving[0], leaving[-1]]) == pytest.approx(np.array(wanted), abs=0.01)


def test_an_idle_posed_by_handles_is_carried_over():
    rig = new("wrist_cuffs")
    ops.toggle_ik()
    rig.pose.bones["rightHand_IK"].location.y += 3 / 16
    ops.save_pose()
    ops.rebase_clips()
    once = snapshots.of_file()
    ops.rebase_clips()
    assert snapshots.differences(once, snapshots.of_file()) == []
    assert ends(rig, "Struggle", "rightLowerArm")[0] == pytest.approx(ends(rig, "Idle", "rightLowerArm")[0], abs=0.05)


def test_with_no_idle_it_refuses():
    new("wrist_cuffs")
    ops.remove_clip()
    with pytest.raises(RuntimeError, match="has no Idle"):
        ops.rebase_clips()
