"""Bedrock geometry into Blender, and out of it again."""

import json
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from support import scenes
from support.bedrock import SAMPLES, bone, cube, in_file, model, needs_samples, paint, save
from support.imports import TOLERANCE, bring_in, gap, start_again
from support.models import project
from tiedup_blender.exporting.bedrock import export_geometry
from tiedup_blender.model.kinds import Kind
from tiedup_blender.scene.read.asset import read_asset
from tiedup_blender.scene.read.meshes.locators import read_locators

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
LOCATORS = {"plain": [1, 2, 3], "turned": {"offset": [4, 5, 6], "rotation": [10, 20, 30]}}


def saved(*bones):
    return save(Path("thing.geo.json"), model(*bones))


def bones_of(data):
    return {each["name"]: each for each in json.loads(data)["minecraft:geometry"][0]["bones"]}


def test_geometry_becomes_furniture_in_its_place_with_quads_to_edit():
    paint(Path("thing.png"))
    (asset,) = bring_in(saved(bone("base", cube((-8, 0, -4), (16, 6, 8))), bone("lid", cube((0, 6, 0)), parent="base")))
    assert [len(obj.data.polygons) for obj in asset.meshes] == [6, 6]
    assert not scenes.complaints()
    glb = scenes.export().glb()
    assert (glb.root_names, glb.joint_names()) == (["Furniture_Armature", "Player_main"], ["base", "lid"])
    points = in_file(glb.vertices())
    assert_allclose([points.min(0), points.max(0)], [(-8, 0, -4), (8, 9, 4)], atol=1e-3)
    assert glb.colour_at((0, 0, 0)) == (255, 0, 0, 255)


def test_a_sleeve_becomes_an_item_that_bends_at_the_elbow():
    (asset,) = bring_in(saved(bone("armorRightArm", cube((-8, 12, -2), (4, 12, 4)), pivot=[-5, 22, 0])), kind="ITEM")
    assert (asset.kind, scenes.complaints()) == (Kind.ITEM, set())
    assert "ARMS" in scenes.export().definition()["regions"]
    asset.rig.pose.bones["rightLowerArm"].rotation_quaternion = (1, 1, 0, 0)
    points = scenes.shown(asset.rig, asset.meshes) * 16
    assert_allclose([points[:, 2].min(), points[:, 2].max(), np.abs(points[:, 1]).max()], (16, 24, 6), atol=1e-3)


@pytest.mark.parametrize("name", ["thing.tga", "chosen.tga"])
def test_a_tga_texture_keeps_its_colours_and_its_way_up_and_only_alpha_0_is_a_hole(name):
    pixels = np.random.default_rng(0).integers(1, 256, (64, 64, 4), np.uint8)
    pixels[0, :, 3] = 0
    Image.fromarray(pixels).save(name)
    pixels[1:, :, 3] = 255
    paint(Path("other.png"))
    bring_in(saved(bone("a", cube())), texture=str(Path(name).absolute()) if name == "chosen.tga" else "")
    assert np.array_equal(scenes.export().glb().image(), pixels)


def with_locators():
    (asset,) = bring_in(saved(bone("a", cube()), bone("b", parent="a", pivot=[0, 8, 0], locators=LOCATORS)))
    return asset


def test_locators_are_empties_that_follow_their_bone_and_are_read_at_rest():
    asset = with_locators()
    empty = bpy.data.objects["plain"]
    bpy.context.view_layer.update()
    assert_allclose(in_file(empty.matrix_world.translation), (1, 2, 3), atol=1e-4)
    asset.rig.pose.bones["b"].location.y = 1
    asset.rig.location.x = 3
    bpy.context.view_layer.update()
    assert_allclose(in_file(empty.matrix_world.translation), (-47, 18, 3), atol=1e-4)
    geometry, _ = export_geometry(replace(read_asset(asset), locators=read_locators(asset)))
    assert bones_of(geometry)["b"]["locators"] == LOCATORS


def test_the_export_button_writes_locators():
    with_locators()
    ops.export_bedrock(filepath=str(Path("out.geo.json").absolute()))
    assert bones_of(Path("out.geo.json").read_bytes())["b"].get("locators") == LOCATORS


def test_long_bone_names_stay_apart():
    names = ["ü" * 40 + letter for letter in "ab"]
    bring_in(saved(bone(names[0], cube()), bone(names[1], cube((8, 0, 0)), parent=names[0], locators=LOCATORS)))
    glb = scenes.export().glb()
    assert len(set(glb.joint_names())) == len(np.unique(glb.attribute("JOINTS_0")[:, 0])) == 2
    assert bpy.data.objects["plain"].parent_bone == glb.joint_names()[1]


def through_bedrock(kind):
    """The exported models before and after."""
    before = scenes.export().glb()
    ops.export_bedrock(filepath=str(Path("out.geo.json").absolute()))
    start_again()
    bring_in("out.geo.json", kind=kind)
    return before, scenes.export("again").glb()


@pytest.mark.parametrize("starter", ["cross", "wrist_cuffs"])
def test_a_starter_survives_export_and_import(starter):
    (ops.new_furniture if starter == "cross" else ops.new_item)(starter=starter)
    before, after = through_bedrock("FURNITURE")
    assert gap(after.vertices(), before.vertices()) < TOLERANCE
    assert set(after.joint_names()) == set(before.joint_names())


@needs_samples
@pytest.mark.parametrize("name", ["geckolib_gecko_armor", "geckolib_wolf_armor"])
def test_real_armour_exports_with_no_further_work_and_survives_the_way_back(name):
    bring_in(SAMPLES / f"{name}.geo.json", kind="ITEM")
    before, after = through_bedrock("ITEM")
    assert gap(after.vertices(), before.vertices()) < TOLERANCE
    assert np.array_equal(after.image(), before.image())


def test_what_is_modelled_on_the_template_comes_in_without_the_player():
    ops.blockbench_template(filepath=str(Path("belt").absolute()))
    content = json.loads(Path("belt.geo.json").read_bytes())
    body = next(each for each in content["minecraft:geometry"][0]["bones"] if each["name"] == "body")
    body["cubes"] = [cube((-5, 13, -3), (10, 2, 6))]
    bring_in(save(Path("belt.geo.json"), content), kind="ITEM")
    points = scenes.export().glb().vertices() * 16
    assert_allclose([points.min(0), points.max(0)], [(-5, -3, 13), (5, 3, 15)], atol=1e-3)


@pytest.mark.parametrize("suffix", ["tga", "jpg", "bmp", "webp"])
def test_a_project_takes_a_picture_beside_it_in_any_usual_format(suffix):
    Image.new("RGB", (16, 16), (200, 40, 40)).save(f"oak.{suffix}")
    (asset,) = bring_in(save(Path("m.bbmodel"), project(textures=[{"name": f"oak.{suffix}"}])))
    (image,) = (node.image for node in asset.meshes[0].active_material.node_tree.nodes if node.type == "TEX_IMAGE")
    assert [255 * value for value in image.pixels[:4]] == pytest.approx([200, 40, 40, 255], abs=4)
