"""Models imported as items, and the player template that they are made on."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from support.bedrock import (
    SAMPLES,
    bone,
    corners,
    cube,
    farthest,
    faults,
    gltf_corners,
    import_model,
    in_file,
    load,
    model,
    needs_samples,
    span,
    volume,
)
from tiedup_blender.exporting.bedrock import player_template
from tiedup_blender.model import transforms
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.kinds import Kind

SLEEVE = cube((-8, 12, -2), (4, 12, 4))
RIGHT_ARM = {"rightUpperArm", "rightLowerArm"}


@pytest.fixture
def item(tmp_path):
    return lambda *bones: load(tmp_path, model(*bones), Kind.ITEM)


def weighted(mesh):
    return {mesh.bones[joint] for joint in mesh.joints[mesh.weights > 0]}


@pytest.mark.parametrize(
    "name", ["rightArm", "armorRightArm", "bipedRightArm", "right_arm", "ArmRight", "arm.R", "rightSleeve"]
)
def test_a_limb_is_known_by_name_and_takes_its_children(item, name):
    asset, notes = item(bone(name), bone("spike", cube((-2, 12, -2), (1, 12, 1)), parent=name))
    assert weighted(asset.mesh) == RIGHT_ARM
    assert [piece.name for piece in asset.mesh.pieces] == [name]
    assert not any("nearest" in note for note in notes)


def test_limbs_hang_from_a_body_but_an_ornament_stays_where_it_is_worn(item):
    assert weighted(item(bone("body"), bone("head", cube(), parent="body"))[0].mesh) == {"head"}
    assert weighted(item(bone("armorBody"), bone("head", cube(), parent="armorBody"))[0].mesh) == {"torso"}
    assert weighted(item(bone("rightArm"), bone("head", SLEEVE, parent="rightArm"))[0].mesh) == RIGHT_ARM


def test_a_sleeve_bends_at_the_elbow(item):
    asset, _ = item(bone("rightArm", SLEEVE))
    bend = transforms.compose(rotation=transforms.euler((np.pi / 2, 0, 0)))
    before, after = (
        in_file(each.positions)
        for each in (asset.mesh, asset.mesh.skinned(CLASSIC.skeleton.skinning({"rightLowerArm": bend})))
    )
    assert np.allclose(after[before[:, 1] > 20], before[before[:, 1] > 20])
    assert np.allclose(after[before[:, 1] < 13, 2], -6)
    assert (asset.regions, asset.rig.name, asset.rig.clip_names) == (["ARMS"], "PlayerArmature", ["Idle"])
    assert asset.rig.forces_no_pose(asset.rig.clips[0])
    assert not faults(asset)


@pytest.mark.parametrize("rotation", [[0, 0, 0], [20, 30, 40], [90, 45, 0]])
def test_cutting_keeps_the_shape_closed_and_the_picture_in_place(tmp_path, item, rotation):
    shape = bone("leftLeg", cube((0, 1, -2), (4, 10, 4), rotation=rotation))
    whole, mesh = load(tmp_path, model(shape))[0].mesh, item(shape)[0].mesh
    assert volume(mesh) == pytest.approx(160)
    assert weighted(mesh) == {"leftUpperLeg", "leftLowerLeg"}
    heights = in_file(mesh.positions)[:, 1][mesh.triangles]
    assert not ((heights.min(1) < 4.99) & (heights.max(1) > 7.01)).any()
    edges = {(face[i - 1], face[i]) for face in mesh.triangles.tolist() for i in range(3)}
    assert edges == {(b, a) for a, b in edges}
    for triangle, normals, uvs in zip(mesh.triangles, mesh.normals, mesh.uvs, strict=True):
        source = (whole.normals[:, 0] @ normals[0]).argmax()
        plane = np.vstack([whole.positions[whole.triangles[source]].T, np.ones(3)])
        shares = np.linalg.lstsq(plane, np.vstack([mesh.positions[triangle].T, np.ones(3)]), rcond=None)[0]
        assert np.allclose(shares.T @ whole.uvs[source], uvs)


def test_what_is_held_stays_rigid(item):
    asset, _ = item(bone("rightItem", SLEEVE, locators={"tip": [-6, 24, 0]}))
    assert (weighted(asset.mesh), len(asset.mesh.triangles)) == ({"rightLowerArm"}, 12)
    assert asset.locators[0].bone == "rightLowerArm"


def test_a_posed_arm_is_lowered(item):
    asset, notes = item(bone("rightArm", SLEEVE, pivot=[-5, 22, 0], rotation=[-90, 0, 0]))
    assert span(asset.mesh) == ([-8, 12, -2], [-4, 24, 2])
    assert any("rotation of rightArm" in note for note in notes)


def test_a_limb_named_from_the_front_follows_the_side_that_it_is_on(item):
    asset, notes = item(bone("leftArm", SLEEVE))
    assert weighted(asset.mesh) == RIGHT_ARM
    assert any("other side" in note for note in notes)


@pytest.mark.parametrize(
    ("cubes", "bones", "regions"),
    [
        ([cube((-5, 31, -5), (10, 3, 10))], {"head"}, ["HEAD"]),
        ([cube((x, 13, -2.5), (5, 2, 5)) for x in (-8.5, 3.5)], {"leftLowerArm", "rightLowerArm"}, ["ARMS"]),
        (
            [*(cube((-4, 12, z), (8, 2, 1)) for z in (-3, 2)), *(cube((x, 12, -2), (1, 2, 4)) for x in (-5, 4))],
            {"torso"},
            ["WAIST"],
        ),
    ],
    ids=["crown", "cuffs", "belt"],
)
def test_other_bones_go_to_the_nearest_body_part(item, cubes, bones, regions):
    asset, notes = item(bone("bb_main", *cubes))
    assert (weighted(asset.mesh), asset.regions) == (bones, regions)
    assert any("bb_main" in note and "nearest" in note for note in notes)


def test_a_tail_stays_in_one_piece(item):
    asset, _ = item(
        bone("tail", cube((-1, 13, 2), (2, 2, 6))), bone("tip", cube((-1, 4, 8), (2, 10, 2)), parent="tail")
    )
    assert weighted(asset.mesh) == {"torso"}


@needs_samples
@pytest.mark.parametrize("name", ["geckolib_gecko_armor", "geckolib_wolf_armor"])
def test_geckolib_armour_keeps_its_place_and_uses_every_limb(name):
    asset, notes = import_model(SAMPLES / f"{name}.geo.json", Kind.ITEM)
    expected = np.array(json.loads((SAMPLES / f"{name}.expected.json").read_text())["corners"])
    assert farthest(expected, gltf_corners(asset.mesh)) < 2e-4
    assert weighted(asset.mesh) == set(CLASSIC.skeleton.names) - {"body"}
    assert set(asset.regions) == {"HEAD", "TORSO", "ARMS", "LEGS"}
    assert not any("nearest" in note for note in notes)
    assert faults(asset) <= {"mesh.triangles"}


def test_the_template_is_a_humanoid_with_box_uv_on_its_skin():
    text, image = player_template()
    (geometry,) = json.loads(text)["minecraft:geometry"]
    pivots = {each["name"]: each["pivot"] for each in geometry["bones"]}
    cubes = {each["parent"]: each["cubes"][0] for each in geometry["bones"] if "cubes" in each}
    assert (pivots["rightArm"], pivots["body"]) == ([-5, 22, 0], [0, 24, 0])
    assert (cubes["rightArm"]["origin"], cubes["rightArm"]["size"]) == ([-8, 12, -2], [4, 12, 4])
    assert set(cubes) == {"head", "body", "rightArm", "leftArm", "rightLeg", "leftLeg"}
    skin = np.array(Image.open(io.BytesIO(image)).convert("RGBA"))
    assert skin.shape[:2] == (geometry["description"]["texture_height"], geometry["description"]["texture_width"])
    for each in cubes.values():
        (u, v), (w, h, d) = each["uv"], each["size"]
        assert skin[v + d : v + d + h, u : u + 2 * (w + d), 3].min() == 255


def test_only_the_templates_own_cubes_are_left_out(tmp_path, item):
    made = json.loads(player_template()[0])
    arm = next(each for each in made["minecraft:geometry"][0]["bones"] if each.get("parent") == "rightArm")
    arm["cubes"].append(arm["cubes"][0] | {"inflate": 0.5})
    asset, notes = load(tmp_path, made, Kind.ITEM)
    assert corners(asset.mesh) == corners(item(bone("rightArm", arm["cubes"][1]))[0].mesh)
    assert "template" in notes[0]
