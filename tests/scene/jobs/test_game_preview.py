"""The game preview in the viewport."""

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from support import scenes
from support.imports import TOLERANCE, export_all, gap, inventory
from tiedup_blender.importing.packs import read_path
from tiedup_blender.model.kinds import Kind
from tiedup_blender.playback.pose import layers
from tiedup_blender.scene.data.assets import active_asset, assets_of
from tiedup_blender.scene.jobs.game_preview import state_of

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def add_items(*starters, **arguments):
    for starter in starters:
        ops.new_item(starter=starter, **arguments)


def visible():
    return [obj for obj in bpy.context.view_layer.objects if obj.visible_get()]


def visible_points(reference):
    """The vertices of the player, or of all else, in the world."""
    graph = bpy.context.evaluated_depsgraph_get()
    chosen = [obj for obj in visible() if obj.type == "MESH" and (obj.tiedup.role == "REFERENCE") == reference]
    return np.array([obj.matrix_world @ v.co for obj in chosen for v in obj.evaluated_get(graph).data.vertices])


def snapshot():
    """All that an artist could tell had changed."""
    scene, layer = bpy.context.scene, bpy.context.view_layer
    layer.update()
    return {
        "data": inventory(),
        "objects": {obj.name: (obj.hide_get(), obj.select_get(), obj.hide_select, obj.mode) for obj in layer.objects},
        "active": (layer.objects.active.name, layer.active_layer_collection.name),
        "timeline": (scene.frame_current, scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end),
        "poses": {
            (obj.name, bone.name): np.round(bone.matrix_basis, 5).tolist()
            for obj in scene.objects
            for bone in (obj.pose.bones if obj.pose else ())
        },
    }


@pytest.mark.parametrize(
    ("situation", "worn", "seat"),
    [
        ("WALK", "wrist_cuffs blindfold", ""),
        ("WALK", "wrist_cuffs ankle_chains", ""),
        ("KNEEL_STRUGGLE", "wrist_cuffs", ""),
        ("STRUGGLE", "wrist_cuffs blindfold", "cross/main"),
    ],
)
def test_the_viewport_shows_what_the_rules_give_for_the_exported_pack(scene, situation, worn, seat):
    add_items("wrist_cuffs", "blindfold", "ankle_chains")
    ops.new_context(context_name="stand_walk")
    context = active_asset(bpy.context).rig
    context.pose.bones["torso"].rotation_quaternion = (1, 0.3, 0, 0)
    context.pose.bones["torso"].keyframe_insert("rotation_quaternion", frame=7)
    ops.new_furniture(starter="cross")
    active_asset(bpy.context).seats[0].rotation_euler.z = 0.5
    export_all("pack")
    shipped = {each.id: each for each in read_path("pack").assets}
    items = [shipped[name] for name in worn.split()]
    place = layers.seats_of(shipped["cross"])[0] if seat else None
    outcome = layers.resolve(situation, items, [shipped["stand_walk"]], place)

    ops.preview(situation=situation, worn=worn, seat=seat)
    assert state_of(scene).holders == outcome.holders
    clip = outcome.clip(items[0].rig)
    assert scene.frame_preview_end == len(clip.times) - 1 > 7
    for frame in (0, 7):
        scene.frame_set(frame)
        skinning = items[0].rig.skeleton.skinning(clip.at(frame / 20))
        meshes = [item.mesh.skinned(skinning) for item in items if item not in outcome.hidden]
        if place:
            frame_rig = shipped["cross"].rig
            shaking = frame_rig.clip("Shake").at(frame / 20)
            meshes = [mesh.transformed(place.rig.placement) for mesh in meshes]
            meshes.append(shipped["cross"].mesh.skinned(frame_rig.skeleton.skinning(shaking)))
        assert gap(visible_points(reference=False), np.concatenate([mesh.positions for mesh in meshes])) < TOLERANCE
        (body,) = (obj for obj in visible() if obj.tiedup.role == "REFERENCE")
        for name, matrix in items[0].rig.skeleton.posed(clip.at(frame / 20)).items():
            expected = place.rig.placement @ matrix if place else matrix
            assert_allclose(body.parent.matrix_world @ body.parent.pose.bones[name].matrix, expected, atol=TOLERANCE)


def test_items_on_either_rig_are_shown_alike():
    shown = []
    for skeleton in ("classic", "biped"):
        add_items("wrist_cuffs", name=skeleton, skeleton=skeleton)
        ops.preview(situation="STAND")
        shown.append(visible_points(reference=False))
    assert gap(*shown) < 0.01


def test_it_says_who_holds_each_limb_and_what_cannot_be_worn_together(scene):
    add_items("wrist_cuffs", "straitjacket", "blindfold")
    ops.new_furniture(starter="cross")
    ops.preview(situation="WALK", worn="wrist_cuffs straitjacket blindfold")
    state = state_of(scene)
    assert [state.holders[limb] for limb in ("leftArm", "head")] == ["Straitjacket", "Blindfold"]
    assert state.holders["leftLeg"].startswith("Context stand_walk")
    assert state.remarks == ["Wrist Cuffs and Straitjacket cannot be worn together: both take ARMS."]
    ops.preview(worn="wrist_cuffs", seat="cross/main")
    assert state_of(scene).holders["leftArm"] == "Seat main"
    assert state_of(scene).remarks == ["The seat hides Wrist Cuffs."]


def test_the_button_shows_the_active_asset(scene):
    ops.new_furniture(starter="chair")
    ops.preview()
    assert (state_of(scene).worn, state_of(scene).seat) == ([], "chair/main")
    add_items("collar")
    assert state_of(scene) is None
    ops.preview()
    ops.preview()
    assert (state_of(scene).worn, state_of(scene).seat) == (["collar"], "")


def at_work():
    """A scene in the midst of editing, with a pose that is not keyed yet."""
    ops.new_furniture(starter="chair")
    add_items("collar", "wrist_cuffs")
    asset, scene = active_asset(bpy.context), bpy.context.scene
    asset.rig.tiedup.clip_index = 1
    scene.frame_preview_start, scene.frame_preview_end = 3, 11
    scene.frame_set(40)
    asset.meshes[0].hide_set(True)
    asset.meshes[1].select_set(True)
    asset.rig.pose.bones["leftUpperArm"].rotation_quaternion = (0.8, 0.6, 0, 0)
    return snapshot()


def test_leaving_restores_the_scene():
    before = at_work()
    ops.preview(situation="WALK")
    ops.preview(situation="STRUGGLE", worn="collar", seat="chair/main")
    assert not {obj.name for obj in visible()} & set(before["objects"])
    bpy.context.scene.frame_set(5)
    ops.leave_preview()
    assert snapshot() == before


def test_leaving_restores_the_scene_after_saving_and_loading():
    before = at_work()
    ops.preview(situation="WALK", seat="chair/main")
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    assert state_of(bpy.context.scene).situation == "WALK"
    ops.leave_preview()
    assert snapshot() == before


def test_entering_and_leaving_are_each_one_undo_step():
    at_work()
    bpy.context.scene.frame_set(40)  # Blender's own undo drops a pose that is not keyed
    before = snapshot()
    bpy.ops.ed.undo_push()
    ops.preview("EXEC_DEFAULT", True, situation="WALK")
    during = snapshot()
    ops.leave_preview("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    assert snapshot() == during
    bpy.ops.ed.undo()
    assert snapshot() == before
    bpy.ops.ed.redo()
    ops.leave_preview()
    assert snapshot() == before


def test_objects_that_are_renamed_or_deleted_meanwhile_do_not_stay_hidden():
    ops.new_furniture(starter="double_pillory")
    asset = active_asset(bpy.context)
    ops.preview()
    asset.seats[0].tiedup.seat_id = "first"
    ops.select_rig(name=asset.seats[1].name)
    ops.remove_seat()
    ops.leave_preview()
    assert bpy.data.objects["Player_first"].visible_get()
    assert "Player_right" not in bpy.data.objects


def test_each_scene_has_a_preview_of_its_own(scene):
    add_items("collar")
    ops.preview()
    before = inventory()
    other = bpy.data.scenes.new("Other")
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        add_items("blindfold")
        ops.preview()
        ops.leave_preview()
    assert state_of(scene).worn == ["collar"]
    assert set(before["objects"]) < set(inventory()["objects"])


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_export_during_a_preview_is_the_same(scene, by_hand):
    scenes.make_cuffs() if by_hand else at_work()
    files, findings = export_all("pack"), [each.message for each in scenes.findings()]
    ops.preview(situation="STRUGGLE", seat="" if by_hand else "chair/main")
    assert sum(each.kind is Kind.ITEM for each in assets_of(scene)) == (1 if by_hand else 2)
    assert export_all("during") == files
    assert [each.message for each in scenes.findings()] == findings


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"worn": "wrist_cufs"}, "no item wrist_cufs"),
        ({"seat": "chair/side"}, "no seat chair/side"),
        ({"worn": "collar"}, "Collar cannot be previewed"),
    ],
)
def test_what_cannot_be_shown_is_refused_and_changes_nothing(arguments, words):
    before = at_work()
    bpy.data.collections["Collar"].tiedup.item.regions = set()
    with pytest.raises(RuntimeError, match=words):
        ops.preview(**arguments)
    assert snapshot() == before


def test_only_a_broken_context_that_would_play_is_in_the_way():
    ops.new_context(context_name="stand_walk")
    active_asset(bpy.context).rig.data.bones["torso"].name = "spine"
    add_items("collar")
    assert ops.preview(situation="STAND") == {"FINISHED"}
    with pytest.raises(RuntimeError, match="stand_walk cannot be previewed"):
        ops.preview(situation="WALK")


@pytest.mark.parametrize("mode", ["POSE", "EDIT"])
def test_leaving_returns_to_the_mode(mode):
    ops.new_item()
    rig = bpy.context.object
    scenes.enter(rig, mode)
    ops.preview()
    ops.preview(situation="SIT")
    assert rig.mode == "OBJECT"
    ops.leave_preview()
    assert rig.mode == mode
