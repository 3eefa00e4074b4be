"""A glTF file comes in as a viewer shows it."""

import math

import numpy as np
import pytest

from support.bedrock import import_model, save
from support.models import BLUE, GREEN, QUARTERS, RED, YELLOW, Gltf, bounds, colour_at, png, uri
from tiedup_blender.model.errors import TiedUpError


@pytest.fixture
def load(tmp_path):
    return lambda file: import_model(save(tmp_path / "square.gltf", file.doc))


def test_a_moving_node_becomes_a_bone(load):
    file = Gltf()
    file.doc["nodes"].append({"name": "hinge", "children": [0], "translation": [1, 0, 0], "scale": [2, 2, 2]})
    file.animate(1, "rotation", [(0, 0, 0, 1), (0, 0, 0.5**0.5, 0.5**0.5)])
    asset, _ = load(file)
    assert asset.rig.skeleton.names == ("hinge",)
    assert bounds(asset, "LockOpen", 1) == [[-16, 0, 0], [16, 32, 0]]


@pytest.mark.parametrize(("scale", "is_named"), [([2, 1, 1], True), ([1, 1, 2], False), ([-2, 2, 2], False)])
def test_a_turn_that_a_parents_scale_slants_is_named(load, scale, is_named):
    file = Gltf()
    file.doc["nodes"] += [{"name": "hinge", "children": [0]}, {"children": [1], "scale": scale}]
    file.animate(1, "rotation", [(0, 0, 0, 1), (0, 0, 0.6, 0.8)])
    _, notes = load(file)
    assert any("slants hinge" in note for note in notes) == is_named


def test_a_colour_factor_is_multiplied_in_as_light_is(load):
    file = Gltf()
    file.surface["baseColorFactor"] = [0.2159, 1, 1, 1]
    assert colour_at(load(file)[0], (12, 4, 0)) == (128, 255, 0, 255)


def test_a_specular_glossiness_material_shows_its_diffuse_colour(load):
    file, diffuse = Gltf(), {"diffuseTexture": {"index": 0}, "diffuseFactor": [0.2159, 1, 1, 1]}
    file.doc["materials"] = [{"extensions": {"KHR_materials_pbrSpecularGlossiness": diffuse}}]
    assert colour_at(load(file)[0], (12, 4, 0)) == (128, 255, 0, 255)


def test_vertex_colours_are_baked_over_the_texture(load):
    file = Gltf()
    file.attributes["COLOR_0"] = file.rows([(0, 0, 0), (0, 0, 0), (1, 1, 1), (1, 1, 1)])
    asset, notes = load(file)
    assert colour_at(asset, (3, 12, 0)) == pytest.approx((225, 0, 0, 255), abs=3)
    assert colour_at(asset, (13, 4, 0)) == pytest.approx((137, 137, 0, 255), abs=3)
    assert any("vertex colours" in note for note in notes)


def test_a_texture_transform_is_applied(load):
    file = Gltf()
    file.surface["baseColorTexture"]["extensions"] = {
        "KHR_texture_transform": {"rotation": math.pi / 2, "offset": [0, 1]}
    }
    asset, _ = load(file)
    assert [colour_at(asset, (x, 12, 0)) for x in (4, 12)] == [BLUE, RED]


@pytest.mark.parametrize(
    ("wrap", "row"),
    [(10497, [RED, GREEN, RED, GREEN]), (33071, [RED, RED, RED, GREEN]), (33648, [GREEN, RED, RED, GREEN])],
)
def test_wrap_modes_show_the_same_on_a_texture_that_repeats(load, wrap, row):
    file = Gltf(uvs=((-1, 1), (1, 1), (1, 0), (-1, 0)))
    file.doc["samplers"], file.doc["textures"][0]["sampler"] = [{"wrapS": wrap}], 0
    asset, _ = load(file)
    assert [colour_at(asset, (x, 12, 0)) for x in (2, 6, 10, 14)] == row


@pytest.mark.parametrize(("mode", "alpha"), [("OPAQUE", 255), ("MASK", 0)])
def test_an_opaque_material_has_no_holes(load, mode, alpha):
    file = Gltf()
    file.doc["images"][0]["uri"], file.doc["materials"][0]["alphaMode"] = uri(png(QUARTERS * (1, 1, 1, 0))), mode
    assert colour_at(load(file)[0], (4, 4, 0))[3] == alpha


def test_morph_weights_and_instances_are_applied(load):
    file = Gltf()
    file.primitive["targets"], file.node["weights"] = [{"POSITION": file.rows([(0, 2, 0)] * 4)}], [0.25]
    file.node["extensions"] = {
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": file.rows([(0, 0, 0), (3, 0, 0)])}}
    }
    file.doc["extensionsRequired"] = ["EXT_mesh_gpu_instancing", "KHR_materials_unlit"]
    file.animate(0, "weights", [0, 1])
    asset, notes = load(file)
    assert bounds(asset) == [[0, 8, 0], [64, 24, 0]]
    assert any("shape keys" in note for note in notes)


def test_a_blended_mesh_bends_from_its_bind_pose(load):
    file, quarter = Gltf(), [0, 0, 0.5**0.5, 0.5**0.5]
    file.attributes |= {
        "JOINTS_0": file.rows([(0, 1, 0, 0)] * 4, "<u2"),
        "WEIGHTS_0": file.rows([(0.5, 0.5, 0, 0)] * 4),
    }
    file.doc["nodes"] += [{"name": "a", "children": [2]}, {"name": "b", "rotation": quarter}]
    file.doc["skins"], file.node["skin"] = [{"joints": [1, 2], "inverseBindMatrices": file.rows([np.eye(4)] * 2)}], 0
    file.animate(2, "rotation", [quarter, (0, 0, 0, 1)])
    asset, _ = load(file)
    assert bounds(asset, "LockOpen", 1) == [[0, 0, 0], [16, 16, 0]]
    assert bounds(asset, "Idle") == bounds(asset, "LockOpen", 0) == [[-8, 0, 0], [8, 16, 0]]


def test_a_lone_mesh_called_player_is_kept(load):
    file = Gltf()
    file.node["name"] = "Player"
    assert colour_at(load(file)[0], (12, 4, 0)) == YELLOW


def test_files_beside_it_are_read_and_a_url_is_not(load, tmp_path):
    file = Gltf()
    save(tmp_path / "my art/a.png", png())
    file.doc["images"][0]["uri"] = "my%20art/a.png"
    assert colour_at(load(file)[0], (4, 12, 0)) == RED
    file.doc["images"][0]["uri"] = "https://example.invalid/a.png"
    assert "https://example.invalid/a.png" in load(file)[1][0]
    file.doc["buffers"][0]["uri"] = "https://example.invalid/a.bin"
    with pytest.raises(TiedUpError, match=r"https://example\.invalid/a\.bin"):
        load(file)


def test_compression_is_refused_by_name(load):
    file = Gltf()
    file.doc["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    with pytest.raises(TiedUpError, match="KHR_draco_mesh_compression"):
        load(file)
