"""Clips go out as Blender plays them, however they were rigged and keyed."""

import bpy
import pytest

from support import scenes
from support.assets import ARMS
from support.gltf import gap
from support.viewport import (
    IDLE,
    STRUGGLE,
    assert_as_shown,
    constrain,
    curves_of,
    drive,
    key,
    parent_to_bone,
    set_all,
)

pytestmark = pytest.mark.usefixtures("scene")
slotted = pytest.mark.skipif(bpy.app.version < (4, 4), reason="actions have slots from 4.4")
LEGS = [name for name in scenes.PLAYER if "Leg" in name]


def suit(rig=None, frames=(0, 8, 15, 24), bones=ARMS):
    """A box on every bone, with Struggle playing."""
    rig = rig or scenes.make_rig()
    boxes = [((x, 1, tail), name) for name, (_, x, _, tail) in scenes.PLAYER.items()]
    mesh = scenes.make_bound("Suit", rig, boxes, (1, 2, 3))
    scenes.make_action(rig, IDLE, bones, frames[:1], swing=-0.2)
    scenes.make_action(rig, STRUGGLE, bones, frames)
    return rig, mesh


def empty(location, **settings):
    return set_all(scenes.add_object("Target", None), location=location, **settings)


@pytest.mark.parametrize("mode", ["QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_every_rotation_mode(mode):
    rig = scenes.make_rig()
    for bone in rig.pose.bones:
        bone.rotation_mode = mode
    _, mesh = suit(rig)
    assert assert_as_shown(rig, [mesh]).driven(STRUGGLE) == set(ARMS)


def ik_with_a_pole(rig, bones):
    scenes.add_bones(rig, {"hand": (None, -4, 15, 17), "pole": (None, -12, 18, 20)}, deform=False)
    ik = constrain(rig.pose.bones["leftLowerLeg"], "IK", target=rig, subtarget="hand", chain_count=2)
    set_all(ik, pole_target=rig, pole_subtarget="pole", pole_angle=0.5)
    key(rig.pose.bones["hand"], "location", {0: (0, -0.5, 0.1), 24: (0.1, -0.6, 0.2)})
    key(rig.pose.bones["leftLowerLeg"], "rotation_quaternion", {0: (1, 0.1, 0, 0)})
    return set(LEGS[:2])


def ik_to_an_empty(rig, bones):
    constrain(bones["leftLowerLeg"], "IK", target=empty((-0.2, 0.3, 0.3)), chain_count=2)
    return set(LEGS[:2])


def ik_to_an_animated_empty(rig, bones):
    driven = ik_to_an_empty(rig, bones)
    key(bpy.data.objects["Target"], "location", {0: (-0.2, 0.3, 0.3), 24: (-0.1, -0.3, 0.4)})
    return driven


def ik_to_an_empty_on_a_moved_rig(rig, bones):
    driven = ik_to_an_animated_empty(rig, bones)
    bpy.data.objects["Target"].parent = set_all(rig, location=(2, 1, 0), rotation_euler=(0, 0, 1), scale=(2, 2, 2))
    return driven


def ik_to_an_empty_in_an_older_file(rig, bones):
    driven = ik_to_an_animated_empty(rig, bones)
    for slot in (slot for action in bpy.data.actions for slot in getattr(action, "slots", ())):
        slot.name_display = "Legacy Slot"
    return driven


def tracking_an_empty_on_another_bone(rig, bones):
    constrain(bones["head"], "DAMPED_TRACK", target=parent_to_bone(empty((0.5, 0.3, 1)), rig, "rightLowerArm"))
    return {"head"}


def copied_rotation(rig, bones):
    settings = {"target_space": "LOCAL", "owner_space": "LOCAL", "influence": 0.6}
    constrain(bones["head"], "COPY_ROTATION", target=rig, subtarget="leftUpperArm", **settings)
    return {"head"}


def keyed_influence(rig, bones):
    copied_rotation(rig, bones)
    key(bones["head"].constraints[0], "influence", {0: 0.2, 24: 1})
    scenes.play_alone(rig, bpy.data.actions[IDLE], 0)
    key(bones["head"].constraints[0], "influence", {0: 0.6})
    return {"head"}


def limits(rig, bones):
    for name in ("leftUpperArm", "head"):
        constrain(bones[name], "LIMIT_ROTATION", use_limit_x=True, min_x=-0.2, max_x=0.2, owner_space="LOCAL")


def child_of(rig, bones):
    inverse = rig.data.bones["leftLowerArm"].matrix_local.inverted()
    constraint = constrain(bones["rightLowerLeg"], "CHILD_OF", target=rig, subtarget="leftLowerArm")
    set_all(constraint, inverse_matrix=inverse, set_inverse_pending=False)
    return {"rightLowerLeg"}


def action_constraint(rig, bones):
    nod = scenes.make_action(rig, "nod", ["head"], (0, 5, 10))
    rig.animation_data.action = bpy.data.actions[STRUGGLE]
    constraint = constrain(bones["head"], "ACTION", target=rig, subtarget="leftUpperArm", action=nod, frame_end=10)
    set_all(constraint, transform_channel="ROTATION_X", target_space="LOCAL", min=0, max=60)
    if hasattr(nod, "slots"):
        constraint.action_slot = nod.slots[0]
    return {"head"}


def following_another_armature(rig, bones):
    controls = scenes.make_rig("Controls", {"lever": (None, 0, 24, 32)})
    scenes.make_action(controls, "lever", ["lever"], (0, 12, 24))
    constrain(bones["head"], "COPY_TRANSFORMS", target=controls, subtarget="lever")
    return {"head"}


def simple_driver(rig, bones):
    drive(bones["head"], "location", 0, "turn / 2 + frame / 100", rig, "leftUpperArm")
    return {"head"}


def driver_on_a_keyed_property(rig, bones):
    for clip, frame, value in ((STRUGGLE, 0, 0.1), (STRUGGLE, 24, 0.4), (IDLE, 0, 0.2)):
        scenes.play_alone(rig, bpy.data.actions[clip], frame)
        bones["body"]["lean"] = value
        bones["body"].keyframe_insert('["lean"]', frame=frame)
    driver = set_all(bones["head"].driver_add("location", 2).driver, type="SUM")
    set_all(driver.variables.new().targets[0], id=rig, data_path='pose.bones["body"]["lean"]')
    return {"head"}


def driver_through_the_armatures_data(rig, bones):
    rig.data["lean"] = 0.0
    drive(rig.data, '["lean"]', -1, "turn", rig, "leftUpperArm")
    driver = set_all(bones["head"].driver_add("location", 2).driver, type="SUM")
    set_all(driver.variables.new().targets[0], id_type="ARMATURE", id=rig.data, data_path='["lean"]')
    return {"head"}


def connected_bones_ignore_their_location(rig, bones):
    scenes.enter(rig, "EDIT")
    rig.data.edit_bones["leftLowerLeg"].use_connect = True
    scenes.enter(rig, "OBJECT")
    key(rig.pose.bones["leftLowerLeg"], "location", {0: (0.2, 0, 0)})
    return {"leftLowerLeg"}


def rotation_not_inherited(rig, bones):
    rig.data.bones["leftLowerLeg"].use_inherit_rotation = False
    key(bones["leftUpperLeg"], "rotation_quaternion", {0: (1, 0.3, 0, 0)})
    return set(LEGS[:2])


def scale_not_inherited(rig, bones):
    rig.data.bones["leftLowerLeg"].inherit_scale = "NONE"
    key(bones["leftUpperLeg"], "scale", {0: (1.5, 1.5, 1.5)})
    return set(LEGS[:2])


def location_in_the_parents_axes(rig, bones):
    rig.data.bones["leftUpperLeg"].use_local_location = False
    key(bones["leftUpperLeg"], "location", {0: (0.1, 0.2, 0.3)})
    return {"leftUpperLeg"}


def control_bones_above_and_between(rig, bones):
    scenes.add_bones(rig, {"root": (None, 0, 0, 4), "neck": ("torso", 0, 22, 24)}, deform=False)
    scenes.enter(rig, "EDIT")
    edited = rig.data.edit_bones
    edited["body"].parent, edited["head"].parent = edited["root"], edited["neck"]
    scenes.enter(rig, "OBJECT")
    for name in ("root", "neck"):
        key(rig.pose.bones[name], "rotation_quaternion", {0: (1, 0.2, 0, 0), 24: (1, 0, 0.3, 0)})
    return {"body", "head"}


def rolled_bones_moved_and_scaled(rig, bones):
    scenes.enter(rig, "EDIT")
    for index, bone in enumerate(rig.data.edit_bones):
        bone.roll = index
    scenes.enter(rig, "OBJECT")
    key(rig.pose.bones["torso"], "scale", {0: (1, 1.3, 0.8), 24: (-2, 1, 1.2)})
    key(rig.pose.bones["torso"], "location", {0: (0, 0.1, 0), 24: (0.2, 0, 0)})
    return {"torso"}


def one_component_keyed(rig, bones):
    bones["head"].location = (0.1, 0.2, 0.3)
    bones["head"].keyframe_insert("location", index=1, frame=0)
    return {"head"}


def manual_range(rig, bones):
    set_all(rig.animation_data.action, use_frame_range=True, frame_end=31, frame_start=5)


def constant_interpolation(rig, bones):
    for curve in curves_of(rig.animation_data.action):
        for point in curve.keyframe_points:
            point.interpolation = "CONSTANT"


def curve_modifiers(rig, bones):
    manual_range(rig, bones)
    for curve in curves_of(rig.animation_data.action):
        curve.modifiers.new("CYCLES")
        curve.modifiers.new("NOISE").strength = 0.3


def muted_curves(rig, bones):
    key(bones["head"], "location", {0: (0.1, 0, 0)})
    for curve in curves_of(rig.animation_data.action):
        curve.mute = "head" in curve.data_path or curve.array_index == 2


def muted_group(rig, bones):
    bones["leftUpperArm"].location.x = 0.1
    bones["leftUpperArm"].keyframe_insert("location", frame=0, group="Muted")
    action = rig.animation_data.action
    next(curve for curve in curves_of(action) if curve.data_path.endswith("location")).group.mute = True


def keys_of_a_deleted_bone(rig, bones):
    curves_of(rig.animation_data.action).new('pose.bones["gone"].location').keyframe_points.insert(3, 1)


def rig_under_a_scaled_empty(rig, bones):
    rig.parent = empty((1, 2, 3), rotation_euler=(0.3, 0, 1), scale=(2, 1, 0.5))
    set_all(rig, scale=(-1, 1, 3), delta_location=(0, 1, 0))


RIGGINGS = [
    *(ik_with_a_pole, ik_to_an_empty, ik_to_an_animated_empty, ik_to_an_empty_on_a_moved_rig),
    *(tracking_an_empty_on_another_bone, copied_rotation, keyed_influence, limits, child_of, action_constraint),
    *(following_another_armature, simple_driver, driver_on_a_keyed_property, driver_through_the_armatures_data),
    *(connected_bones_ignore_their_location, rotation_not_inherited, scale_not_inherited),
    *(location_in_the_parents_axes, control_bones_above_and_between, rolled_bones_moved_and_scaled),
    *(one_component_keyed, manual_range, constant_interpolation, curve_modifiers, muted_curves),
    *(ik_to_an_empty_in_an_older_file, muted_group, keys_of_a_deleted_bone, rig_under_a_scaled_empty),
]
"""Each changes the rig while Struggle plays, and gives the bones that this drives besides the arms."""


@pytest.mark.parametrize("change", RIGGINGS)
def test_a_clip_plays_as_in_blender_and_drives_no_other_bone(change):
    rig, mesh = suit()
    driven = change(rig, rig.pose.bones) or set()
    glb = assert_as_shown(rig, [mesh])
    assert glb.driven(STRUGGLE) == {*ARMS, *driven}
    assert sorted(glb.joint_names()) == sorted(scenes.PLAYER)


def test_the_action_of_a_constraint_is_not_called_unused():
    rig, _ = suit()
    action_constraint(rig, rig.pose.bones)
    scenes.make_action(rig, "scratch")
    (finding,) = scenes.findings("clip.unused")
    assert "scratch" in finding.message
    assert "nod" not in finding.message


@pytest.mark.parametrize(("frames", "length"), [((1, 9, 21), 20), ((-30, -20, -5), 25), ((0.4, 3.5, 9.7), 10)])
@pytest.mark.parametrize("stepped", [False, True])
def test_clips_start_at_zero_and_last_by_the_frame_rate(scene, frames, length, stepped):
    scene.render.fps, scene.render.fps_base = 30, 1.001
    rig, mesh = suit(frames=frames)
    if stepped:
        limits(rig, rig.pose.bones)
    glb = assert_as_shown(rig, [mesh])
    assert (glb.duration(IDLE), glb.duration(STRUGGLE)) == pytest.approx((0, length * 1.001 / 30), abs=1e-5)


def test_a_curve_with_a_modifier_and_no_keys_does_not_lengthen_its_clip():
    rig, mesh = suit(frames=(10, 15, 22))
    curves_of(rig.animation_data.action).new('pose.bones["head"].location').modifiers.new("NOISE")
    assert assert_as_shown(rig, [mesh]).duration(STRUGGLE) == pytest.approx(0.5)


@pytest.mark.parametrize("stepped", [False, True])
@pytest.mark.parametrize("tweaking", [False, True])
def test_each_clip_plays_alone_whatever_the_nla_holds(stepped, tweaking):
    rig, _ = suit()
    scenes.make_action(rig, "PlayerArmature|FullWalk", LEGS, (0, 5, 10))
    if stepped:
        limits(rig, rig.pose.bones)
    before = scenes.export().files
    data = rig.animation_data
    for action in bpy.data.actions:
        data.nla_tracks.active = data.nla_tracks.new()
        set_all(data.nla_tracks.active.strips.new(action.name, 40, action), scale=2, select=True)
    set_all(data, action_influence=0.5, action_blend_type="ADD", use_tweak_mode=tweaking)
    rig.data.pose_position = "REST"
    pack = scenes.export()
    assert pack.files == before
    assert pack.glb().driven(STRUGGLE) == set(ARMS)
    assert data.use_tweak_mode == tweaking


@pytest.mark.parametrize("owner", ["bone", "target"])
def test_a_python_driver_that_cannot_run_is_reported(owner):
    rig, _ = suit()
    ik_to_an_empty(rig, rig.pose.bones)
    driven = rig.pose.bones["head"] if owner == "bone" else bpy.data.objects["Target"]
    drive(driven, "location", 0, "bpy.data.scenes[0].frame_end * turn", rig, "leftUpperArm")
    drive(rig.pose.bones["torso"], "location", 0, "turn / 9", rig, "leftUpperArm")
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()), use_scripts=False)
    (finding,) = scenes.findings("clip.script-driver")
    assert ("head" if owner == "bone" else "Target") in finding.message


def test_keys_of_another_rotation_mode_are_reported_by_bone():
    rig, mesh = suit()
    rig.pose.bones["leftLowerArm"].rotation_mode = "XYZ"
    assert [each.select.bones for each in scenes.findings("clip.rotation-mode")] == [("leftLowerArm",)] * 2
    assert_as_shown(rig, [mesh])


def test_keys_on_the_armature_object_are_dropped():
    rig, mesh = suit()
    key(rig, "location", {0: (0, 0, 0), 24: (0, 3, 0)})
    assert "rig.object-keyed" in scenes.complaints()
    assert assert_as_shown(rig, [mesh]).driven(STRUGGLE) == set(ARMS)


def test_a_copied_variant_is_numbered_by_the_export():
    rig, _ = suit()
    scenes.make_action(rig, f"{STRUGGLE}.1", frames=(0, 9, 20)).copy()
    assert list(scenes.export().glb().animations) == [IDLE, STRUGGLE, f"{STRUGGLE}.1", f"{STRUGGLE}.2"]


@slotted
def test_an_action_assigned_with_no_slot_still_goes_out():
    rig, mesh = suit()
    limits(rig, rig.pose.bones)
    rig.animation_data.action_slot = None
    assert assert_as_shown(rig, [mesh]).driven(STRUGGLE) == set(ARMS)


@slotted
def test_a_target_with_its_own_slot_moves_with_each_clip_and_sets_its_length():
    rig, mesh = suit(frames=(0,))
    ik_to_an_empty(rig, rig.pose.bones)
    target, expected = bpy.data.objects["Target"], {}
    for name, frame, place in ((IDLE, 0, (-0.2, 0.3, 0.3)), (STRUGGLE, 24, (-0.3, -0.2, 0.4))):
        action = target.animation_data_create().action = bpy.data.actions[name]
        target.animation_data.action_slot = action.slots.new("OBJECT", "Hand")
        key(target, "location", {0: (0, 0.3, 0.2), frame: place})
        scenes.play_alone(rig, action, frame)
        expected[name, frame / 24] = scenes.shown(rig, [mesh])
    glb = scenes.export().glb()
    assert all(gap(glb.vertices(*moment), points) < 1e-3 for moment, points in expected.items())
