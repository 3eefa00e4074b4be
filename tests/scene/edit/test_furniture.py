"""Furniture, its seats, and contexts, through the buttons."""

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from support import scenes
from support.imports import TOLERANCE, export_all, inventory
from tiedup_blender.model.game.clip_names import CONTEXTS, FURNITURE_SITUATIONS
from tiedup_blender.model.game.fields import FURNITURE_FIELDS, MOST_SEATS
from tiedup_blender.model.names import opposite
from tiedup_blender.scene.data.assets import active_asset

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
on_both_rigs = pytest.mark.parametrize("skeleton", ["classic", "biped"])


def active():
    return active_asset(bpy.context)


def seat(seat_id):
    return next(each for each in active().seats if each.tiedup.seat_id == seat_id)


def choose(seat_id):
    ops.select_rig(name=seat(seat_id).name)
    return seat(seat_id)


def action_of(rig, name):
    return rig.tiedup.clips[name].action


def shown_heads(rig, clip="Idle", frame=0):
    """Where Blender shows a seat's joints, in the space of the furniture's armature."""
    scenes.play_alone(rig, action_of(rig, clip), frame)
    space = active().rig.matrix_world.inverted() @ rig.matrix_world
    return {bone.name: np.array(space @ bone.head) for bone in rig.pose.bones}


def assert_exported_as_shown(clip="Idle", frame=0):
    pack = scenes.export()
    glb, ids = pack.glb(), [each.tiedup.seat_id for each in active().seats]
    assert [(each["id"], each["armature"]) for each in pack.definition()["seats"]] == [(i, f"Player_{i}") for i in ids]
    assert glb.root_names == ["Furniture_Armature", *(f"Player_{each}" for each in ids)]
    for skin, (seat_id, rig) in enumerate(zip(ids, active().seats, strict=True), 1):
        shown = shown_heads(rig, clip, frame)
        for name, head in glb.heads(f"Player_{seat_id}|{clip}", frame / 20, skin).items():
            assert_allclose(head, shown[name], atol=TOLERANCE, err_msg=f"{seat_id} {name}")
    return glb


@on_both_rigs
def test_one_to_eight_seats_go_out_where_blender_shows_them(scene, skeleton):
    scene.tiedup.target = skeleton
    ops.new_furniture(starter="chair", skeleton=skeleton)
    assert_exported_as_shown()
    ops.add_seat(seat_id=" Guest_1 ")
    ops.add_seat()
    choose("Guest_1").rotation_euler = (0.2, 0, 1)
    ops.duplicate_seat(mirror=True)
    for _ in range(MOST_SEATS - 4):
        ops.duplicate_seat()
    active().rig.location, active().rig.rotation_euler.z = (3, 2, 1), 0.7
    assert len({tuple(shown_heads(each)[each.pose.bones[0].name].round(2)) for each in active().seats}) == MOST_SEATS
    assert_exported_as_shown()
    for operator in (ops.add_seat, ops.duplicate_seat):
        with pytest.raises(RuntimeError, match="8 seats at most"):
            operator()


@on_both_rigs
def test_a_mirrored_seat_is_the_mirror_image_in_every_clip(skeleton):
    ops.new_furniture(starter="cross", skeleton=skeleton)
    original = choose("main")
    original.tiedup.seat_id = "left"
    original.location, original.rotation_euler = (-1, 0.5, 0.2), (0.1, 0.2, 0.6)
    ops.duplicate_seat(mirror=True)
    for clip, frame in (("Idle", 0), ("Struggle", 7), ("Enter", 9)):
        mirrored = shown_heads(seat("right"), clip, frame)
        for name, head in shown_heads(original, clip, frame).items():
            assert_allclose(mirrored[opposite(name)], head * (-1, 1, 1), atol=TOLERANCE, err_msg=f"{clip} {name}")


def test_a_duplicate_has_the_settings_and_clips_of_its_own():
    ops.new_furniture(starter="cross")
    choose("main").tiedup.other_fields = '{"camera": 1}'
    ops.duplicate_seat()
    first, second = scenes.export().definition()["seats"]
    assert second == first | {"id": "main_2", "armature": "Player_main_2"}
    before = shown_heads(seat("main"), "Struggle", 5)
    scenes.play_alone(seat("main_2"), action_of(seat("main_2"), "Struggle"), 5)
    bone = seat("main_2").pose.bones["torso"]
    bone.rotation_quaternion = (1, 1, 0, 0)
    bone.keyframe_insert("rotation_quaternion", frame=5)
    glb = assert_exported_as_shown("Struggle", 5)
    heights = [glb.heads(f"{name}|Struggle", 0.25, skin)["head"][2] for skin, name in enumerate(glb.root_names) if skin]
    assert heights[0] == pytest.approx(before["head"][2], abs=TOLERANCE)
    assert heights[0] - heights[1] > 0.5
    bodies = [obj for obj in active().objects if obj.parent == seat("main_2")]
    assert [obj.modifiers[0].object for obj in bodies] == [seat("main_2")] * 2


def test_seats_keep_their_ids_when_other_furniture_has_them_too():
    ops.new_furniture(starter="chair")
    ops.new_furniture(starter="double_pillory")
    seat("left").tiedup.seat_id = "main"
    glb = assert_exported_as_shown("Struggle", 3)
    assert glb.root_names[1:] == ["Player_main", "Player_right"]
    assert not any("left" in name for name in (*glb.animations, *bpy.data.actions.keys()))
    seat("right").tiedup.seat_id = "main"
    assert "seat.id" in scenes.complaints()


@pytest.mark.parametrize(("seat_id", "words"), [("a:b", "letters"), ("main", "already"), ("s" * 53, "52 characters")])
def test_a_seat_id_that_cannot_be_is_refused(seat_id, words):
    ops.new_furniture(starter="chair")
    before = inventory()
    with pytest.raises(RuntimeError, match=words):
        ops.add_seat(seat_id=seat_id)
    assert inventory() == before


def test_the_longest_seat_id_can_be_duplicated():
    ops.new_furniture(starter="chair")
    ops.add_seat(seat_id="s" * 52)
    ops.duplicate_seat()
    assert [len(name) <= len("Player_") + 52 for name in assert_exported_as_shown().root_names] == [True] * 4


@pytest.mark.parametrize("adding", ["add_seat", "duplicate_seat"])
def test_removing_a_seat_takes_all_that_was_its_own_but_never_the_last(adding):
    ops.new_furniture(starter="cross")
    choose("main")
    before, files = inventory(), export_all("pack")
    getattr(ops, adding)()
    ops.remove_seat()
    assert (inventory(), export_all("pack")) == (before, files)
    choose("main")
    with pytest.raises(RuntimeError, match="at least one seat"):
        ops.remove_seat()


@pytest.mark.parametrize("operator", ["add_seat", "duplicate_seat", "remove_seat"])
def test_each_seat_button_is_one_undo_step(operator):
    ops.new_furniture(starter="double_pillory")
    choose("left")
    before = inventory()
    bpy.ops.ed.undo_push()
    getattr(ops, operator)("EXEC_DEFAULT", True)
    assert inventory() != before
    bpy.ops.ed.undo()
    assert inventory() == before


def test_a_seat_is_added_to_furniture_made_by_hand():
    scenes.make_furniture()
    ops.add_seat()
    choose("main")
    ops.duplicate_seat(mirror=True)
    assert len(assert_exported_as_shown().root_names) == 4


def test_a_situation_plays_the_frame_and_the_seats_together(scene):
    ops.new_furniture(starter="cross")
    ops.add_seat()
    files = export_all("pack")
    bodies = [obj for obj in active().objects if obj.tiedup.role == "REFERENCE" and obj.tiedup.fit == "WIDE"]
    for situation, (of_furniture, of_seat) in FURNITURE_SITUATIONS.items():
        ops.play_situation(situation=situation)
        playing = [rig.animation_data.action for rig in active().rigs]
        assert playing == list(map(action_of, active().rigs, (of_furniture, of_seat or "Idle", "Idle")))
        assert [body.visible_get() for body in bodies] == [of_seat is not None] * 2
        assert scene.use_preview_range * scene.frame_preview_end == max(each.frame_range[1] for each in playing)
    assert export_all("pack") == files


def test_a_situation_plays_while_the_collection_is_switched_off():
    ops.new_furniture(starter="cross")
    bpy.context.view_layer.layer_collection.children[0].exclude = True
    ops.play_situation(situation="Struggling")
    assert active().rig.animation_data.action == action_of(active().rig, "Shake")


def test_the_hitbox_is_fitted_to_the_mesh_and_not_to_the_players():
    rig, _, _ = scenes.make_furniture()
    scenes.make_bound("Post", rig, [((0, 0, 24), "frame")], (32, 4, 16))
    ops.fit_hitbox()
    assert scenes.export().definition()["hitbox"] == {"width": 2, "height": 2}


def test_feedback_sounds_go_out_and_an_unknown_one_is_reported():
    ops.new_furniture(starter="chair")
    assert list(scenes.export().definition()["feedback"]) == ["mount_sound"]
    names = [field.attribute for field in FURNITURE_FIELDS if field.path.startswith("feedback.")]
    sounds = dict.fromkeys(names, "minecraft:block.chain.place") | {"lock_sound": "tiedup:chain"}
    for name, sound in sounds.items():
        setattr(active().stated, name, sound)
    assert (len(sounds), scenes.export().definition()["feedback"], scenes.complaints()) == (6, sounds, set())
    active().stated.lock_sound = "tiedup:creak"
    assert scenes.complaints() == {"sound.unknown"}


@pytest.mark.parametrize("name", CONTEXTS)
def test_a_context_is_one_clip_and_no_mesh_that_moves_as_blender_shows(name):
    ops.new_context(context_name=name)
    assert not scenes.complaints()
    pack = scenes.export()
    assert set(pack.files) == {"pack.mcmeta", f"assets/mypack/tiedup_contexts/{name}.glb"}
    glb, rig = pack.glb(), active().rig
    (clip,) = glb.animations
    assert not glb.primitives
    frame = round(glb.duration(clip) * 20) // 3
    shown = shown_heads(rig, rig.tiedup.clips[0].name, frame)
    for bone, head in glb.heads(clip, frame / 20).items():
        assert_allclose(head, shown[bone], atol=TOLERANCE)
    with pytest.raises(RuntimeError, match="already"):
        ops.new_context(context_name=name)


@pytest.mark.parametrize("pose", ["", "sitting", "kneeling"])
def test_an_added_seat_rests_where_its_location_says_in_any_low_pose(pose):
    ops.new_furniture(starter="chair")
    ops.add_seat()
    seat = bpy.context.object
    assert seat.location.z * 16 == pytest.approx(4, abs=1e-3)  # level with the feet of the chair's player
    seat.location = (2, 0, 0)
    if pose:
        ops.apply_pose(pose=pose)
    (figure,) = (obj for obj in seat.children if obj.visible_get())
    heights = scenes.shown(seat.parent, [figure])[:, 2]
    assert heights.min() == pytest.approx(0, abs=1e-4)
