"""Things that artists do with Blender's own tools, between the add-on's buttons."""

from pathlib import Path

import bpy
import pytest

from support import ef, jars, scenes
from support.assets import ARMS
from support.gltf import gap
from tiedup_blender.scene.data.assets import active_asset, assets_of

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
IDLE = "PlayerArmature|Idle"


def new(starter):
    ops.new_item(starter=starter)
    return active_asset(bpy.context)


@pytest.mark.parametrize("link", [False, True])
def test_an_asset_appended_into_another_stays_its_own(link):
    new("collar")
    collar = scenes.export("collar").files
    library = scenes.save("library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    new("wrist_cuffs")
    cuffs = scenes.export("cuffs").files
    bpy.ops.wm.append(directory=str(library / "Collection"), filename="Collar", link=link, instance_collections=link)
    scenes.enter(assets_of(bpy.context.scene)[0].rig, "OBJECT")
    both = scenes.export(everything=True).files
    expected = cuffs if link else cuffs | collar
    assert {path: both[path] for path in both if path.endswith(".glb")} == {
        path: data for path, data in expected.items() if path.endswith(".glb")
    }
    ops.remove_asset()
    assert [asset.id for asset in assets_of(bpy.context.scene)] == ([] if link else ["collar"])


def test_an_idle_keyed_as_the_guide_says_replaces_the_starters_empty_one():
    asset = new("blank")
    scenes.make_bound("Cuff", asset.rig, [((6, 0, 14), "rightLowerArm")])
    scenes.make_action(asset.rig, IDLE)
    ops.name_actions()
    glb = scenes.export().glb()
    assert (list(glb.animations), glb.driven(IDLE)) == ([IDLE], set(ARMS))


def test_a_pose_in_blenders_default_action_becomes_the_idle():
    scenes.make_cuffs()
    bpy.data.actions[IDLE].name = "PlayerArmatureAction"
    ops.fix_all()
    assert scenes.export().glb().driven(IDLE) == set(ARMS)


def test_name_actions_follows_a_rename_in_the_action_editor():
    asset = new("wrist_cuffs")
    bpy.data.actions["PlayerArmature|Struggle"].name = "Walk"
    ops.name_actions()
    assert [(entry.name, entry.action.name) for entry in asset.rig.tiedup.clips][1] == ("Walk", "PlayerArmature|Walk")


def test_posing_a_seat_made_with_shift_d_leaves_the_original_alone():
    ops.new_furniture(starter="chair")
    before = scenes.export().glb().heads("Player_main|Idle", skin=1)
    scenes.enter(bpy.data.objects["Player_main"], "OBJECT")
    copy = bpy.context.object.copy()
    bpy.context.collection.objects.link(copy)
    copy.name = "Player_second"
    scenes.enter(copy, "OBJECT")
    ops.apply_pose(pose="kneeling")
    glb = scenes.export().glb()
    first, second = (glb.heads(f"Player_{name}|Idle", skin=skin) for skin, name in ((1, "main"), (2, "second")))
    assert first["leftLowerLeg"] == pytest.approx(before["leftLowerLeg"])
    assert second["leftLowerLeg"] != pytest.approx(before["leftLowerLeg"], abs=0.05)


def test_a_rig_keeps_its_clips_when_its_collection_is_deleted(scene):
    asset = new("wrist_cuffs")
    for obj in asset.objects:
        scene.collection.objects.link(obj)
    bpy.data.collections.remove(asset.collection)
    assert list(scenes.export().glb().animations) == [IDLE, "PlayerArmature|Struggle"]
    ops.adopt()
    assert active_asset(bpy.context).rig.tiedup.clips.keys() == ["Idle", "Struggle"]


@pytest.mark.parametrize("mode", ["RIGID", "FLEXIBLE"])
@pytest.mark.parametrize(
    ("radius", "height", "region"),
    [(0.29, 0.8, "WAIST"), (0.22, 1.5, "NECK"), (0.28, 0.15, "LEGS"), (0.3, 1.76, "EYES")],
)
def test_a_torus_goes_to_what_it_circles_whatever_the_blanks_regions(mode, radius, height, region):
    asset = new("blank")
    bpy.ops.mesh.primitive_torus_add(major_radius=radius, minor_radius=0.03, location=(0, 0, height))
    ops.attach(mode=mode)
    ops.suggest_regions()
    assert asset.stated.regions == {region}
    assert region != "NECK" or "torso" in bpy.context.object.vertex_groups


def test_a_finger_ring_is_not_a_speck():
    rig = scenes.make_rig()
    scenes.make_bound("Ring", rig, [((8, 1, 12.6), "rightLowerArm")], (1, 1, 0.5))
    scenes.make_action(rig, IDLE)
    assert scenes.complaints() == set()


def test_tools_take_every_mesh_that_is_in_edit_mode():
    asset = new("wrist_cuffs")
    meshes = scenes.wide_meshes(asset)
    scenes.enter(meshes[0], "OBJECT")
    for obj in meshes:
        obj.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    ops.assign_to_bone(bone="torso")
    ops.make_tintable()
    glb = scenes.export().glb()
    assert set(glb.material_names) == {"tintable_2"}
    assert set(glb.attribute("JOINTS_0")[:, 0].tolist()) == {glb.joint_names().index("torso")}


@pytest.mark.fires("scene.newer-blender")
def test_a_file_from_a_newer_blender_is_exported_with_both_versions_named():
    from tiedup_blender.scene.jobs import headless

    new("collar")
    path = Path("newer.blend").absolute()
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False, copy=True)
    major, minor, _ = bpy.app.version
    digits = (
        (f"v{major:02}{minor:02}", f"v{major:02}{minor + 1:02}")
        if major >= 5
        else (f"v{major}{minor:02}", f"v{major}{minor + 1:02}")
    )
    path.write_bytes(path.read_bytes().replace(*(each.encode() for each in digits), 1))
    (finding,) = headless.export_file(str(path), "", {})["findings"]
    assert finding["rule"] == "scene.newer-blender"
    assert f"Blender {major}.{minor + 1} saved the file, and this is Blender {major}.{minor}" in finding["message"]


def test_the_id_of_a_blank_item_follows_its_name():
    new("blank").stated.display_name = "Wide Belt"
    assert active_asset(bpy.context).id == "wide_belt"


def test_legs_of_the_items_regions_follow_a_body_turn_on_the_biped(scene):
    rig = scenes.make_rig()
    mesh = scenes.make_bound("Straps", rig, [((-6, 0, 14), "leftLowerArm"), ((2, 0, 3), "rightLowerLeg")])
    scenes.make_action(rig, IDLE, (*ARMS, "body"))
    scenes.save("straps.blend")
    scene.tiedup.target = "biped"
    pack = scenes.export()
    assert not {"overlay.joints", "overlay.root"} & scenes.complaints()
    assert gap(ef.Pack(pack.files).vertices("mypack:straps", "IDLE", 0), scenes.shown(rig, [mesh])) < 0.01


def test_an_imported_biped_pack_keeps_its_clips_constructor(scene):
    new("wrist_cuffs")
    scene.tiedup.target, scene.tiedup.constructor = "biped", jars.COMMAND
    before = scenes.export("before")
    bpy.ops.wm.read_homefile(use_empty=True)
    ops.import_file(filepath=str(before.folder.absolute()))
    clip = "assets/mypack/animmodels/animations/wrist_cuffs/idle.json"
    assert scenes.export().json(clip)["constructor"] == before.json(clip)["constructor"]
