"""Fixes that change a pose keep the look, keep a backup, and work on any rig or say why not."""

import bpy
import numpy as np
import pytest
from mathutils import Quaternion

from support import mistakes, parts, scenes
from support.gltf import gap
from support.mistakes import key, turned
from tiedup_blender.checking.check import check_path

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
IDLE, STRUGGLE = "PlayerArmature|Idle", "PlayerArmature|Struggle"


def fix(rule):
    ops.fix(index=[found.rule for found in scenes.findings()].index(rule))


def ends(rig, action, frame=0):
    """The head and tail of every bone, in the world, in pixels."""
    scenes.play_alone(rig, bpy.data.actions[action], frame)
    return {
        bone.name: 16 * np.array([rig.matrix_world @ bone.head, rig.matrix_world @ bone.tail])
        for bone in rig.pose.bones
    }


def moved(before, after):
    return [bone for bone in before if np.abs(before[bone] - after[bone]).max() > 0.05]


def with_ik(rig, bone="leftLowerArm", place=(-0.1, 0.35, 1.1)):
    target = scenes.add_object("Target", None)
    target.location = place
    solver = rig.pose.bones[bone].constraints.new("IK")
    solver.target, solver.chain_count = target, 2
    return solver


@pytest.mark.parametrize("mode", ["QUATERNION", "ZXY", "AXIS_ANGLE"])
def test_untwisting_keeps_every_bone_where_it_was_and_the_old_keys_as_a_backup(mode):
    rig = scenes.make_rig()
    forearm = rig.pose.bones["leftLowerArm"]
    forearm.rotation_mode = mode
    scenes.make_cuffs(rig)
    scenes.play_alone(rig, bpy.data.actions[STRUGGLE], 8)
    forearm.matrix_basis = turned(50, 70)[1].to_matrix().to_4x4()
    forearm.keyframe_insert(f"rotation_{mode.lower() if len(mode) > 3 else 'euler'}", frame=8)
    before = [ends(rig, STRUGGLE, frame) for frame in (0, 5, 8)]
    fix("clip.twist")
    assert not scenes.findings("clip.twist")
    assert [moved(old, ends(rig, STRUGGLE, frame)) for old, frame in zip(before, (0, 5, 8), strict=True)] == [[]] * 3
    assert [action.name for action in bpy.data.actions if "Backup" in action.name] == [f"Backup of {STRUGGLE}"]


def test_a_forearm_that_ik_twists_is_fixed_with_the_hand_still_on_its_target():
    rig = mistakes.by_hand().rig
    with_ik(rig)
    key(rig, IDLE, leftLowerArm=turned(40, 80))
    before = ends(rig, IDLE)
    fix("clip.twist")
    assert not scenes.findings("clip.twist")
    assert moved(before, ends(rig, IDLE)) == []


def test_a_constraint_that_overrules_the_keys_is_named_and_nothing_changes():
    rig = mistakes.by_hand().rig
    limit = rig.pose.bones["leftLowerArm"].constraints.new("LIMIT_SCALE")
    limit.name, limit.use_min_y, limit.min_y = "Long Arm", True, 1.5
    actions = bpy.data.actions.keys()
    with pytest.raises(RuntimeError, match="the constraint Long Arm of leftLowerArm would overrule"):
        fix("clip.scale")
    assert bpy.data.actions.keys() == actions


def test_removing_a_scale_keeps_the_artists_other_curves_and_shows_at_once():
    rig = mistakes.by_hand().rig
    meant = scenes.export("meant").glb().vertices(STRUGGLE, 0.2)
    key(rig, STRUGGLE, 8, leftUpperArm=("scale", (2, 2, 2)))
    fix("clip.scale")
    assert tuple(rig.pose.bones["leftUpperArm"].scale) == (1, 1, 1)
    assert gap(scenes.export().glb().vertices(STRUGGLE, 0.2), meant) < 1e-5
    curves = mistakes.SceneClip(rig, "", bpy.data.actions[STRUGGLE]).bone_curves()
    assert {len(curve.keyframe_points) for _, name, curve in curves if name == "rotation_quaternion"} == {4}


def test_a_bow_goes_into_the_body_and_only_that_bone_moves():
    seat = mistakes.furniture().seats[0]
    key(seat, "Player_left|Idle", torso=turned(-30))
    before = ends(seat, "Player_left|Idle")
    fix("clip.torso")
    assert moved(before, ends(seat, "Player_left|Idle")) == ["body"]
    assert "torso" not in scenes.export().glb().driven("Player_left|Idle")


@pytest.mark.parametrize("ik", [False, True])
def test_a_seats_drop_goes_into_its_place_and_the_player_stays_put_in_every_clip(ik):
    seat = mistakes.furniture().seats[0]
    scenes.make_action(seat, "Player_left|Struggle", frames=mistakes.LOOP)
    key(seat, "Player_left|Idle", body=("location", (0.05, -0.125, 0)))
    if ik:
        with_ik(seat, place=(-0.6, 0.6, 1.2))
    actions, height = ("Player_left|Idle", "Player_left|Struggle"), seat.location.z
    before = [ends(seat, action) for action in actions]
    fix("clip.body-move")
    assert seat.location.z == pytest.approx(height - 0.125)
    assert [moved(old, ends(seat, action)) for old, action in zip(before, actions, strict=True)] == [[], []]
    assert not [found for found in scenes.findings("clip.body-move") if found.fix]


def test_select_goes_to_the_worst_frame_and_the_bone():
    rig = mistakes.by_hand().rig
    key(rig, STRUGGLE, 15, rightLowerArm=turned(30, 80))
    scenes.play_alone(rig, bpy.data.actions[IDLE], 0)
    ops.select_finding(index=[found.rule for found in scenes.findings()].index("clip.twist"))
    assert (rig.animation_data.action.name, bpy.context.scene.frame_current) == (STRUGGLE, 15)
    assert [bone.name for bone in bpy.context.selected_pose_bones] == ["rightLowerArm"]


def belt(size):
    made = mistakes.by_hand()
    return made.rig, scenes.make_bound("Belt", made.rig, [((0, 0, 14), "torso")], size, made.material)


@pytest.mark.parametrize("modifier", [None, "BEVEL", "SUBSURF", "TRIANGULATE"])
def test_a_belt_is_pushed_out_through_its_modifiers_and_its_twin_stays(modifier):
    rig, obj = belt((7, 3, 2))
    twin = bpy.data.objects.new("Twin", obj.data)
    if modifier:
        scenes.add_modifier(obj, modifier, **({"width": 0.01} if modifier == "BEVEL" else {}))
    fix("fit.sunk")
    assert not scenes.findings("fit.sunk")
    assert np.ptp(16 * scenes.shown(rig, [obj]), axis=0)[0] > 8
    assert max(vertex.co.x for vertex in twin.data.vertices) == 3.5 / 16


def test_a_scaled_object_with_shape_keys_is_pushed_to_the_same_place():
    rig, obj = belt((4.25, 4.5, 2))
    obj.scale.x = 2
    obj.shape_key_add()
    fix("fit.skin")
    assert np.allclose(np.ptp(16 * scenes.shown(rig, [obj]), axis=0), (9, 5, 2), atol=1e-3)
    assert bpy.data.meshes.keys() == ["Belt", "Cuffs"]


def test_a_push_that_a_modifier_takes_back_is_refused():
    _, obj = belt((7, 3, 2))
    cage = scenes.make_boxes("Cage", [(0, 0, 14)], (7, 3, 2))
    cage.tiedup.role = "HELPER"
    scenes.add_modifier(obj, "SHRINKWRAP", target=cage)
    data = obj.data
    with pytest.raises(RuntimeError, match="Belt does not clear the skin"):
        fix("fit.sunk")
    assert obj.data == data
    assert len(bpy.data.meshes) == 3


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("forearm_twisted", "classic"),
        ("seated_player_bows", "classic"),
        ("seat_left_far_away", "classic"),
        ("context_that_wades", "classic"),
        ("belt_inside_the_trunk", "classic"),
        ("belt_on_the_jacket", "biped"),
        ("bar_between_struggling_arms", "classic"),
    ],
)
def test_a_finished_pack_draws_the_same_finding_as_its_scene(name, target):
    mistake = mistakes.MISTAKES[name]
    mistake.make(mistake.start())
    bpy.context.scene.tiedup.target = target
    found = [finding.rule for finding in check_path(scenes.export().folder)]
    assert found.count(mistake.rule) == 1


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_a_limb_that_swings_into_the_frame_keeps_what_movement_fits(skeleton):
    ops.new_furniture(starter="blank", skeleton=skeleton)
    seat = bpy.data.objects["Player_main"]
    parts.attach(parts.box("Wall", (0, -7, 16), (30, 2, 32)))
    parts.select(seat)
    ops.add_clip(context_name="Struggle")
    arm = seat.pose.bones["rightUpperArm" if skeleton == "classic" else "Arm_R"]
    arm.rotation_mode = "QUATERNION"
    start = arm.rotation_quaternion.copy()
    for frame, angle in ((0, 0), (5, 2), (10, 0), (15, -2), (20, 0)):
        arm.rotation_quaternion = start @ Quaternion((1, 0, 0), angle)
        arm.keyframe_insert("rotation_quaternion", frame=frame)
    assert "Struggle" in scenes.findings("seat.through")[0].message
    fix("seat.through")
    assert not scenes.findings("seat.through")
    bpy.context.scene.frame_set(5)
    assert 0.2 < start.rotation_difference(arm.rotation_quaternion).angle < 1.9


def test_a_seat_with_no_way_out_stays_where_it_is():
    ops.new_furniture(starter="blank")
    parts.attach(parts.box("Block", (0, 0, 32), (78, 78, 66)))
    before = bpy.data.objects["Player_main"].matrix_basis.copy()
    with pytest.raises(RuntimeError, match="No move of Player_main"):
        fix("seat.through")
    assert bpy.data.objects["Player_main"].matrix_basis == before
