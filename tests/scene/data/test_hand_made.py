"""Scenes made from the guide with no add-on export as they are."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from support import ef, scenes
from support.assets import ARMS
from support.gltf import gap
from support.viewport import IDLE, STRUGGLE, assert_as_shown, constrain, key, parent_to_bone, set_all

pytestmark = pytest.mark.usefixtures("scene")
LEGS = [name for name in scenes.PLAYER if "Leg" in name]


def clips():
    return list(scenes.export().glb().animations)


@pytest.mark.parametrize(
    ("stem", "asset_id", "title"),
    [("iron_cuffs", "iron_cuffs", "Iron Cuffs"), ("Iron Cuffs (v2)", "iron_cuffs_v2", "Iron Cuffs (v2)")],
)
def test_the_id_and_the_name_come_from_the_file(stem, asset_id, title):
    scenes.make_cuffs()
    scenes.save(f"{stem}.blend")
    assert scenes.export().definition(asset_id)["display_name"] == title
    assert scenes.complaints() == set()


@pytest.mark.parametrize(
    ("boxes", "keyed", "region"),
    [
        ([((-2, 0, 5), "leftLowerLeg"), ((2, 0, 5), "rightLowerLeg")], LEGS, "LEGS"),
        ([((0, 0, 19), "torso")], ARMS, "ARMS"),
        ([((0, 0, 24), "torso")], [], "NECK"),
    ],
)
def test_regions_come_from_weights_and_keys(boxes, keyed, region):
    rig = scenes.make_rig()
    scenes.make_bound("Item", rig, boxes, (6, 5, 1))
    scenes.make_action(rig, IDLE, keyed)
    assert region in scenes.export().definition()["regions"]
    assert scenes.complaints() == set()


@pytest.mark.parametrize("prefix", ["", "Armature|", "PlayerArmature|PlayerArmature|", "PlayerArmature | "])
def test_actions_named_otherwise_go_out_under_the_right_names(prefix):
    rig, _ = scenes.make_cuffs()
    for action in bpy.data.actions:
        action.name = prefix + action.name.partition("|")[2]
    scenes.make_action(rig, "test wobble", LEGS)
    assert clips() == [IDLE, STRUGGLE]


def test_a_prop_keeps_its_own_actions_and_meshes():
    rig, mesh = scenes.make_cuffs()
    prop = scenes.make_rig("Prop", {"pivot": (None, 0, 0, 4)})
    scenes.make_bound("Wheel", prop, [((0, 0, 2), "pivot")])
    scenes.make_boxes("Floor", [(0, 0, -1)])
    for name in ("Walk", "Prop|Sneak"):
        scenes.make_action(prop, name, ["pivot"])
    assert list(assert_as_shown(rig, [mesh]).animations) == [IDLE, STRUGGLE]


@pytest.mark.parametrize("name", ["Player", "Steve", "alex", "Player.001"])
def test_a_reference_body_and_a_bones_widget_stay_behind(name):
    rig, mesh = scenes.make_cuffs()
    scenes.make_bound(name, rig, [((0, 0, 18), "torso")])
    rig.pose.bones["head"].custom_shape = set_all(scenes.make_boxes("Widget", [(0, 0, 0)]), parent=rig)
    assert_as_shown(rig, [mesh])


def test_two_items_in_one_file_keep_their_own_clips():
    first, second = scenes.make_cuffs(), scenes.make_rig()
    irons = scenes.make_bound("Irons", second, [((-2, 0, 2), "leftLowerLeg")])
    idle = scenes.make_action(second, IDLE, LEGS)
    scenes.make_action(second, "PlayerArmature.001|Walk", LEGS, (0, 5, 10))
    scenes.save("set.blend")
    pack = scenes.export(everything=True)
    assert list(pack.glb("set").animations) == [IDLE, STRUGGLE]
    assert scenes.pose_error(pack.glb("set"), IDLE, first[0], bpy.data.actions[IDLE], first[1:]) < 1e-3
    assert scenes.pose_error(pack.glb("set_2"), IDLE, second, idle, [irons]) < 1e-3
    assert list(pack.glb("set_2").animations) == [IDLE, "PlayerArmature|Walk"]


def test_an_item_in_a_rig_of_another_name():
    rig, _ = scenes.make_cuffs()
    rig.name = "Armature"
    assert scenes.complaints() == {"rig.name"}
    assert clips() == [IDLE, STRUGGLE]


def seat_error(glb, frame, seat, action, clip="Idle"):
    scenes.play_alone(seat, action, 0)
    heads = glb.heads(f"{seat.name}|{clip}", skin=glb.root_names.index(seat.name))
    # The game sets the furniture's place and its turn about Z. Its size and tilt are exported as they are shown.
    placing = Matrix.Translation(frame.location) @ Matrix.Rotation(frame.rotation_euler.z, 4, "Z")
    space = placing.inverted() @ seat.matrix_world
    return max(np.linalg.norm(head - space @ seat.pose.bones[name].head) for name, head in heads.items())


def moved_together(frame, seat):
    seat.parent = set_all(frame, location=(4, 2, 0), rotation_euler=(0, 0.2, 1), scale=(2, 2, 2))


def on_a_bone(frame, seat):
    parent_to_bone(seat, frame, "frame")


def held_by_a_constraint(frame, seat):
    constrain(seat, "COPY_LOCATION", target=set_all(scenes.add_object("Spot", None), location=(0.2, 0.7, 0.1)))


def keyed_into_place(frame, seat):
    key(seat, "location", {0: (0.3, 0.2, 0.1)})
    scenes.make_action(seat, f"{seat.name}|Exit", LEGS, (0, 10, 24))
    key(seat, "location", {0: (0.3, 0.2, 0.1), 24: (0.3, 2, 0)})
    bpy.context.scene.frame_set(20)


def transforms_applied(frame, seat):
    scenes.enter(seat, "OBJECT")
    bpy.ops.object.transform_apply()


def with_a_body_and_ik(frame, seat):
    scenes.make_bound("Dummy", seat, [((0, 0, 18), "torso")])
    constrain(seat.pose.bones["leftLowerArm"], "IK", target=frame, subtarget="frame", chain_count=2)


def sharing_its_armature(frame, seat):
    seat.data = bpy.data.objects["Player_left"].data


@pytest.mark.parametrize(
    "change",
    [
        *(moved_together, on_a_bone, held_by_a_constraint, keyed_into_place),
        *(transforms_applied, with_a_body_and_ik, sharing_its_armature),
    ],
)
def test_a_seat_sits_where_blender_shows_it(change):
    frame, _, (_, seat) = scenes.make_furniture(("left", "right"))
    change(frame, seat)
    pack = scenes.export()
    glb = pack.glb()
    assert [each["armature"] for each in pack.definition()["seats"]] == ["Player_left", "Player_right"]
    assert len(glb.vertices()) == 48
    assert seat_error(glb, frame, seat, bpy.data.actions["Player_right|Idle"]) < 1e-3
    assert "rig.rest-pose" not in scenes.complaints()


def test_a_seats_place_comes_back_out_of_its_bones():
    frame, _, (seat,) = scenes.make_furniture()
    before = scenes.export().glb()
    transforms_applied(frame, seat)
    after = scenes.export().glb()
    assert np.allclose(list(after.matrices().values()), list(before.matrices().values()), atol=1e-4)


@pytest.mark.parametrize("name", ["Idle", "Player_left|Idle"])
def test_one_action_shared_by_two_seats_gives_each_a_clip(name):
    frame, _, seats = scenes.make_furniture(("left", "right"))
    bpy.data.actions.remove(seats[1].animation_data.action)
    action = set_all(seats[0].animation_data.action, name=name)
    scenes.play_alone(seats[1], action, 0)
    glb = scenes.export().glb()
    assert list(glb.animations) == ["Furniture_Armature|Idle", "Player_left|Idle", "Player_right|Idle"]
    assert all(seat_error(glb, frame, seat, action) < 1e-3 for seat in seats)


@pytest.mark.skipif(bpy.app.version < (4, 4), reason="actions have slots from 4.4")
def test_one_action_with_a_slot_for_each_rig():
    frame, _, seats = scenes.make_furniture(("left", "right"))
    action = bpy.data.actions.new("Struggle")
    for seat, bone in zip(seats, ("head", "torso"), strict=True):
        idle, data = seat.animation_data.action, seat.animation_data
        data.action = action
        data.action_slot = action.slots.new("OBJECT", seat.name)
        key(seat.pose.bones[bone], "location", {0: (0, 0, 0), 20: (0, 0.1, 0)})
        data.action = idle
    glb = scenes.export().glb()
    assert [glb.driven(f"{seat.name}|Struggle") for seat in seats] == [{"head"}, {"torso"}]
    assert f"{frame.name}|Struggle" not in glb.animations


def test_bare_names_go_to_the_rig_whose_bones_they_key():
    frame, _, (seat,) = scenes.make_furniture()
    scenes.make_action(frame, "Shake", ["lid"], (0, 5, 10))
    scenes.make_action(seat, "Struggle", ARMS, (0, 9, 20))
    for rig in (frame, seat):
        rig.animation_data.action = None
    assert clips() == [f"{frame.name}|Idle", f"{frame.name}|Shake", "Player_main|Idle", "Player_main|Struggle"]


def test_furniture_keeps_its_deforming_bones_and_an_armature_of_any_name():
    frame, mesh, _ = scenes.make_furniture()
    frame.name, bpy.data.actions["Furniture_Armature|Idle"].name = "Stocks", "Stocks|Idle"
    scenes.add_bones(frame, {"handle": (None, 4, 0, 4)}, deform=False)
    glb = scenes.export().glb()
    assert glb.joint_names() == ["frame", "lid"]
    assert scenes.pose_error(glb, "Stocks|Idle", frame, bpy.data.actions["Stocks|Idle"], [mesh]) < 1e-3


def test_furniture_that_is_only_parented_to_a_rig_is_told_so():
    _, mesh, _ = scenes.make_furniture()
    mesh.modifiers.clear()
    assert scenes.complaints() == {"mesh.unbound"}


@pytest.mark.parametrize("name", ["Sitter", "player_main", "PlayerArmature"])
def test_a_seat_without_its_prefix_is_reported(name):
    _, _, (_, seat) = scenes.make_furniture(("left", "right"))
    seat.name = name
    assert "seat.prefix" in scenes.complaints()


@pytest.mark.parametrize("name", ["PlayerArmature|Walk", "Walk", "stand_walk", "PlayerArmatureAction"])
@pytest.mark.parametrize("assigned", [True, False])
def test_a_rig_with_no_mesh_in_a_file_named_after_a_context(name, assigned):
    rig = scenes.make_rig()
    scenes.make_bound("Steve", rig, [((0, 0, 18), "torso")])
    action = scenes.make_action(rig, name, LEGS, (0, 7, 20))
    rig.animation_data.action = action if assigned else None
    scenes.save("stand_walk.blend")
    pack = scenes.export()
    assert set(pack.files) == {"pack.mcmeta", "assets/mypack/tiedup_contexts/stand_walk.glb"}
    (clip,) = pack.glb().animations
    assert pack.glb().driven(clip) == set(LEGS)
    assert not pack.glb().primitives


def make_biped(parts):
    """The biped under a root control, with an IK target for its left hand and a box on each of some joints."""
    rig = scenes.make_rig("Armature", {"master": (None, 0, 0, 4), "hand_ik": ("master", -4, 15, 17)})
    for bone in rig.data.bones:
        bone.use_deform = False
    scenes.enter(rig, "EDIT")
    bones = rig.data.edit_bones
    for name, (parent, rest) in ef.BIPED.items():
        set_all(bones.new(name), tail=(0, 0.3, 0), matrix=Matrix(rest.tolist()), parent=bones[parent or "master"])
    scenes.enter(rig, "OBJECT")
    constrain(rig.pose.bones["Hand_L"], "IK", target=rig, subtarget="hand_ik", chain_count=2)
    mesh = scenes.make_bound("Cuffs", rig, parts)
    action = scenes.make_action(rig, "Idle", ["Arm_R", "Hand_R"])
    key(rig.pose.bones["hand_ik"], "location", {0: (0, 0.1, 0.2)})
    scenes.play_alone(rig, action, 0)
    return rig, mesh


def test_a_biped_with_control_bones_exports_to_both_targets(scene):
    rig, mesh = make_biped([((-6, 0, 14), "Hand_L"), ((6, 0, 14), "Hand_R")])
    scenes.save()
    shown = scenes.shown(rig, [mesh])
    classic = scenes.export().glb()
    assert sorted(classic.joint_names()) == sorted(scenes.PLAYER)
    assert classic.driven(IDLE) == set(ARMS)
    assert gap(classic.vertices(IDLE), shown) < 0.01
    scene.tiedup.target = "biped"
    pack = ef.Pack(scenes.export("biped").folder)
    assert gap(pack.vertices("mypack:cuffs", "IDLE"), shown) < 0.001
    assert scenes.complaints() <= {"target.unconfirmed", "clip.prefix", "rig.name"}


def test_a_bipeds_root_control_moves_it_in_a_full_clip(scene):
    rig, mesh = make_biped([((-6, 0, 14), "Hand_L"), ((2, 0, 3), "Leg_R")])
    action = scenes.make_action(rig, "FullWalk", ["master", "Thigh_R", "Leg_R"], (0, 6, 12))
    scenes.save()
    scene.tiedup.target = "biped"
    pack = ef.Pack(scenes.export().folder)
    scenes.play_alone(rig, action, 6)
    assert gap(pack.vertices("mypack:cuffs", "WALK", 0.25), scenes.shown(rig, [mesh])) < 0.001
