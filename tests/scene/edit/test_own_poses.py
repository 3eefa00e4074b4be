"""Poses that the artist keeps for any file."""

import json

import bpy
import numpy as np
import pytest

from support import parts
from tiedup_blender.scene.data import own_poses
from tiedup_blender.scene.data.assets import active_asset

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


@pytest.fixture(autouse=True)
def no_poses():
    own_poses.path().unlink(missing_ok=True)
    yield
    own_poses.path().unlink(missing_ok=True)


def new(skeleton="classic", pose=None):
    ops.new_item(starter="blank", skeleton=skeleton)
    if pose:
        ops.apply_pose(pose=pose)
    return active_asset(bpy.context).rig


def shown(rig):
    bpy.context.view_layer.update()
    return np.array([bone.matrix for bone in rig.pose.bones if bone.bone.use_deform])


@pytest.mark.parametrize("made_on", ["classic", "biped"])
@pytest.mark.parametrize("used_on", ["classic", "biped"])
def test_a_pose_serves_another_file_on_either_skeleton(made_on, used_on):
    new(made_on, "all_fours")
    ops.keep_pose(name="Mine")
    bpy.ops.wm.read_homefile(use_empty=True)
    wanted, rig = shown(new(used_on, "all_fours")), new(used_on)
    ops.apply_pose(own_pose="Mine")
    assert shown(rig) == pytest.approx(wanted, abs=1e-4)


def test_it_holds_whole_limbs_as_shown_and_no_others():
    rig = new()
    rig.pose.bones["rightUpperArm"].rotation_quaternion = (0.8, 0.6, 0, 0)
    wanted = np.array(rig.pose.bones["rightUpperArm"].matrix_basis)
    ops.keep_pose(name="Wave")
    rig = new(pose="arms_crossed")
    left = np.array(rig.pose.bones["leftLowerArm"].matrix_basis)
    ops.apply_pose(own_pose="Wave")
    found = [rig.pose.bones[name].matrix_basis for name in ("rightUpperArm", "rightLowerArm", "leftLowerArm")]
    assert np.array(found) == pytest.approx(np.array([wanted, np.eye(4), left]), abs=1e-5)


def test_a_pose_made_with_handles_needs_none():
    rig = new(pose="wrists_behind")
    ops.toggle_ik()
    rig.pose.bones["rightHand_IK"].location.y += 3 / 16
    wanted = shown(rig)
    ops.keep_pose(name="Pulled")
    rig = new()
    ops.apply_pose(own_pose="Pulled")
    assert shown(rig) == pytest.approx(wanted, abs=1e-3)


def test_a_pose_from_a_seat_rests_on_an_items_floor():
    ops.new_furniture()
    parts.select(active_asset(bpy.context).seats[0])
    ops.apply_pose(pose="all_fours")
    ops.keep_pose(name="Low")
    wanted, rig = shown(new(pose="all_fours")), new()
    ops.apply_pose(own_pose="Low")
    assert shown(rig) == pytest.approx(wanted, abs=1e-3)


def test_a_name_is_only_text():
    names = ["../up", "a/b\\c", 'Руки "вверх"', "// not a comment", "CON", "sitting", "Sitting"]
    new(pose="arms_crossed")
    for name in [*names, " CON "]:
        ops.keep_pose(name=name)
    assert sorted(json.loads(own_poses.path().read_bytes())) == sorted(names)
    assert list(own_poses.path().parent.glob("[!.]*")) == [own_poses.path()]
    for name in names:
        ops.apply_pose(own_pose=name)
        ops.forget_pose(name=name)
    assert own_poses.names() == []


def test_refusals_name_the_cause_and_lose_nothing():
    new()
    with pytest.raises(RuntimeError, match="at rest"):
        ops.keep_pose(name="Rest")
    ops.apply_pose(pose="sitting")
    ops.keep_pose(name="Mine")
    with pytest.raises(RuntimeError, match=r"no pose called 'Yours'\. Yours are Mine"):
        ops.apply_pose(own_pose="Yours")
    whole = own_poses.path().read_text()
    own_poses.path().write_text(whole.replace('"scale"', '"size"'))
    with pytest.raises(RuntimeError, match="Mine is damaged"):
        ops.apply_pose(own_pose="Mine")
    own_poses.path().write_text(whole[:-9])
    with pytest.raises(RuntimeError, match=r"poses\.json"):
        ops.keep_pose(name="Another")
    assert own_poses.path().read_text() == whole[:-9]


def test_a_pose_that_is_replaced_or_removed_stays_in_a_backup():
    def backups():
        return {path.read_bytes() for path in own_poses.path().parent.glob(".tiedup/backups/*")}

    new(pose="arms_spread")
    ops.keep_pose()
    ops.apply_pose(pose="arms_overhead")
    for lose in (ops.keep_pose, lambda: ops.forget_pose(name="New Item")):
        before = own_poses.path().read_bytes()
        assert before not in backups()
        lose()
        assert before in backups()
