"""A slim copy follows its source until the artist edits it, and is then reported when stale."""

import bpy
import numpy as np
import pytest

from support import parts, scenes, snapshots
from support.gltf import gap
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.jobs import live
from tiedup_blender.scene.read.asset import read_asset

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
IDLE = "PlayerArmature|Idle"


def asset():
    return active_asset(bpy.context)


def meshes(fit):
    return [obj for obj in asset().meshes if obj.tiedup.fit == fit]


def cuffs(**arguments):
    ops.new_item(starter="wrist_cuffs", name="Cuffs", **arguments)
    bpy.data.batch_remove([obj for obj in asset().meshes if not obj.name.startswith("Cuffs")])
    return meshes("WIDE")[0]


def stale():
    return [remark.problem for remark in read_asset(asset()).remarks if remark.rule == "fit.stale"]


def reopen():
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))


def assert_follows():
    """The slim model is the wide one with what is on the arms drawn in, and Alex shows just that."""
    read = read_asset(asset())
    wide, slim = read.meshes
    arms = [bone for bone in wide.bones if "Arm" in bone]
    x, share = wide.positions[:, 0] * 16, wide.weights_on(arms).sum(1) / wide.weights.sum(1)
    assert slim.positions[:, 0] * 16 == pytest.approx(x - np.sign(x) * share * ((abs(x) - 4) / 4).clip(0, 1), abs=1e-3)
    assert slim.positions[:, 1:] == pytest.approx(wide.positions[:, 1:])
    assert (slim.bones, slim.materials) == (wide.bones, wide.materials)
    assert np.array_equal(slim.uvs, wide.uvs)
    assert np.array_equal(slim.weights, wide.weights)
    assert stale() == []

    asset().settings.arms = "SLIM"
    bpy.context.view_layer.update()
    shown = [obj for obj in asset().meshes if obj.visible_get()]
    posed = slim.skinned(read.rig.skeleton.skinning(read.rig.clips[0].at(0))).positions * 16
    assert gap(np.concatenate([snapshots.points_of(obj) for obj in shown]), posed) < 0.01
    assert {slot.material.name for obj in shown for slot in obj.material_slots} == {m.source for m in slim.materials}
    asset().settings.arms = "WIDE"


def move_a_vertex(obj):
    obj.data.vertices[0].co.z += 1 / 16


def move(obj):
    obj.location.z += 2 / 16


def reflect(obj):
    obj.scale.y = -1


def reweigh(obj):
    scenes.weigh(obj, range(8), "torso", 0.5)


def shift_uvs(obj):
    obj.data.uv_layers[0].uv[0].vector.x += 0.25


def change_material(obj):
    obj.data.materials[0] = scenes.make_material("new", colour=(1, 0, 0, 1))


def solidify(obj):
    scenes.add_modifier(obj, "SOLIDIFY", thickness=0.02)
    obj.modifiers.move(1, 0)


def add_a_ring(obj):
    ring = scenes.make_bound("Ring", asset().rig, [((6, 0, 20), "rightUpperArm")], material=scenes.make_material())
    bpy.context.scene.collection.objects.unlink(ring)
    asset().collection.objects.link(ring)


def replace_with_a_ring(obj):
    bpy.data.objects.remove(obj)
    ops.save_pose()
    add_a_ring(None)


def copy_it(obj):
    asset().collection.objects.link(twin := obj.copy())
    move(twin)


def attach_again_with_a_modifier(obj):
    solidify(obj)
    parts.select(obj)
    ops.attach(mode="FLEXIBLE")


def unwrap_and_tint(obj):
    change_material(obj)
    parts.select(obj)
    ops.pixel_unwrap()
    ops.make_tintable()


EDITS = [move_a_vertex, move, reflect, reweigh, shift_uvs, change_material, solidify]


@pytest.mark.parametrize(
    "change", [*EDITS, add_a_ring, replace_with_a_ring, copy_it, attach_again_with_a_modifier, unwrap_and_tint]
)
def test_a_copy_follows_its_source(change):
    change(cuffs())
    assert_follows()
    move(meshes("WIDE")[0])
    assert_follows()


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_the_exported_file_follows_after_duplicate_renaming_and_reopening(skeleton):
    cuffs(skeleton=skeleton)
    original = scenes.export("before").glb("cuffs_slim").vertices()
    ops.duplicate_asset()
    meshes("WIDE")[0].name, meshes("WIDE")[0].data.materials[0].name = "Other", "renamed"
    reopen()
    move(meshes("WIDE")[0])
    copy = scenes.export().glb("cuffs_copy_slim").vertices()
    assert gap(copy, np.add(original, (0, 0, 2 / 16))) < 1e-5


def test_a_tool_that_changes_every_mesh_is_no_edit_of_the_copy():
    source = cuffs()
    reweigh(source)
    assert_follows()
    ops.normalize_weights()
    move(source)
    assert_follows()


def test_looking_at_a_copy_in_edit_mode_is_no_edit():
    source = cuffs()
    asset().settings.arms = "SLIM"
    scenes.enter(meshes("SLIM")[0], "EDIT")
    move(source)
    assert stale() == []
    bpy.ops.object.mode_set(mode="OBJECT")
    assert_follows()


def test_alex_follows_while_shown_and_a_new_mesh_stays_in_view_while_selected():
    source = cuffs()
    asset().settings.arms = "SLIM"
    before = snapshots.points_of(meshes("SLIM")[0])
    move(source)
    add_a_ring(None)
    parts.select(ring := bpy.data.objects["Ring"])
    live.follow_edits()
    assert gap(before, snapshots.points_of(meshes("SLIM")[0])) > 0.5
    assert ring.visible_get()
    parts.select(asset().rig)
    live.follow_edits()
    assert (ring.visible_get(), bpy.data.objects["Ring Slim"].visible_get()) == (False, True)


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_copy_is_kept_and_is_reported_once_its_source_changes(edit):
    source = cuffs()
    edit(meshes("SLIM")[0])
    edited = read_asset(asset()).slim_mesh.positions
    assert stale() == []
    edit(source)
    asset().settings.arms = "SLIM"
    assert [problem.select.names for problem in stale()] == [("Cuffs Slim",)]
    assert np.array_equal(read_asset(asset()).slim_mesh.positions, edited)


@pytest.mark.fires("fit.stale")
def test_the_fix_remakes_only_the_stale_copy_and_only_by_choice():
    source = cuffs()
    add_a_ring(None)
    ops.make_slim()
    for copy in meshes("SLIM"):
        move_a_vertex(copy)
    ops.duplicate_asset()
    assert stale() == []
    ops.remove_asset()
    move(source)
    reopen()
    ops.fix_all()
    ops.fix(index=[found.rule for found in scenes.findings()].index("fit.stale"))
    assert scenes.findings("fit.stale") == []
    assert [obj.name for obj in bpy.data.objects if "Backup" in obj.name] == ["Backup of Cuffs Slim"]


def test_a_deleted_source_or_copy_is_not_passed_over():
    source = cuffs()
    add_a_ring(None)
    ops.make_slim()
    bpy.data.objects.remove(bpy.data.objects["Ring Slim"])
    assert ["slim copy of Ring is gone" in problem.message for problem in stale()] == [True]
    bpy.data.objects["Ring"].tiedup.fit = "BOTH"
    assert stale() == []
    assert read_asset(asset()).slim_mesh.positions[:, 0].max() == pytest.approx(9 / 16)
    move_a_vertex(meshes("SLIM")[0])
    bpy.data.objects.remove(source)
    assert ["wide mesh is gone" in problem.message for problem in stale()] == [True]


def test_with_nothing_left_on_the_arms_there_is_no_slim_model():
    source = cuffs()
    scenes.make_bound("Belt", asset().rig, [((0, 0, 13), "torso")])
    bpy.data.objects.remove(source)
    assert read_asset(asset()).slim_mesh is None


def test_an_imported_slim_mesh_is_the_artists_own():
    cuffs()
    folder = scenes.export().folder
    ops.remove_asset()
    ops.import_file(filepath=str(folder))
    before = read_asset(asset()).slim_mesh.positions
    move(meshes("WIDE")[0])
    asset().settings.arms = "SLIM"
    assert np.array_equal(read_asset(asset()).slim_mesh.positions, before)
    assert stale() == []


def test_smooth_faces_stay_smooth_and_agree_with_blender():
    parts.new_item(name="Bead")
    bpy.ops.mesh.primitive_uv_sphere_add(radius=1.5 / 16, location=(6 / 16, 0, 14 / 16))
    bpy.ops.object.shade_smooth()
    ops.attach()
    ops.make_slim()
    followed = read_asset(asset()).slim_mesh
    meshes("SLIM")[0].location.z += 0.01
    shown = read_asset(asset()).slim_mesh
    normals = np.zeros((2, len(shown.positions), 3))
    normals[0, followed.triangles], normals[1, shown.triangles] = followed.normals, shown.normals
    assert np.abs(normals[0] - normals[1]).max() < 0.03
    assert np.array_equal(normals[0, followed.triangles], followed.normals)
