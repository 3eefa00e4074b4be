"""Assets written as Bedrock geometry."""

import io
import json
from dataclasses import replace

import jsonschema
import numpy as np
import pytest
from PIL import Image

from support import assets
from support.bedrock import (
    SAMPLES,
    SHARED,
    bone,
    corners,
    cube,
    farthest,
    gltf_corners,
    import_model,
    load,
    model,
    needs_samples,
    save,
    volume,
)
from tiedup_blender.exporting.bedrock import export_geometry, player_template
from tiedup_blender.model.errors import LimitError, TiedUpError
from tiedup_blender.model.kinds import Kind
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.mesh import Mesh, join
from tiedup_blender.model.rig import Rig

MODELS = sorted(path for path in SAMPLES.glob("*.geo.json") if "locators" not in path.name)
PYRAMID = {
    "positions": [[0, 0, 0], [8, 0, 0], [0, 0, 8], [0, 8, 0]],
    "uvs": [[0, 0], [9, 0], [0, 9], [9, 9]],
    "polys": [[[i, 0, i] for i in face] for face in ((0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3))],
}


def written(asset):
    return {each["name"]: each for each in json.loads(export_geometry(asset)[0])["minecraft:geometry"][0]["bones"]}


def again(folder, asset, kind=Kind.FURNITURE):
    text, image = export_geometry(asset)
    return load(folder, text, kind, texture=save(folder / "again.png", image))[0]


def distance(a, b):
    a, b = gltf_corners(a.mesh), gltf_corners(b.mesh)
    return max(farthest(a, b), farthest(b, a))


def as_blender_might(mesh, rng):
    """In single precision, with quads split along the other diagonal and triangles in any order."""
    other = [1, 2, 5, 1, 5, 0]
    order = rng.permutation(len(mesh.triangles))
    changed = {
        name: values.reshape(-1, 6, *values.shape[2:])[:, other].reshape(values.shape)[order]
        for name, values in (
            ("triangles", mesh.triangles),
            ("uvs", mesh.uvs.astype(np.float32)),
            ("normals", mesh.normals),
        )
    }
    return replace(mesh, positions=mesh.positions.astype(np.float32), **changed)


def test_a_box_is_written_as_a_cube_on_its_bone():
    bones = written(assets.item())
    (cuff,) = bones["rightLowerArm"]["cubes"]
    assert (cuff["origin"], cuff["size"]) == ([-9, 13, -3], [6, 2, 6])
    assert "rotation" not in cuff
    assert cuff["uv"]["north"] == {"uv": [0.4, 0.4], "uv_size": [3.2, 3.2]}
    assert (bones["rightLowerArm"]["parent"], bones["rightLowerArm"]["pivot"]) == ("rightUpperArm", [-6, 18, 0])


@pytest.mark.parametrize("seed", range(5))
def test_turned_cubes_come_back_as_cubes(tmp_path, seed):
    rng = np.random.default_rng(seed)
    angles = [*rng.uniform(-180, 180, (12, 3)).tolist(), *(rng.integers(-4, 5, (12, 3)) * 45).tolist()]
    sizes = rng.uniform(1, 9, (24, 3)).round(2) * rng.choice([1, 1, 1, -1], (24, 3))
    cubes = [
        cube(rng.uniform(-20, 20, 3).tolist(), size, rotation=angle, mirror=bool(rng.integers(2)))
        for size, angle in zip(sizes.tolist(), angles, strict=True)
    ]
    cubes += [cube((50, 0, 0), (3, 0, 5), rotation=angles[0]), cube((60, 0, 0), uv={"up": {}}, rotation=angles[1])]
    asset, _ = load(tmp_path, model(bone("a", *cubes)))
    asset = replace(asset, mesh=as_blender_might(asset.mesh, rng))
    assert len(written(asset)["a"]["cubes"]) == len(cubes)
    assert "poly_mesh" not in written(asset)["a"]
    back = again(tmp_path, asset)
    assert distance(asset, back) < 1e-4
    assert volume(back.mesh) == pytest.approx(volume(asset.mesh), abs=0.1)


def test_cubes_that_touch_stay_apart_and_loose_faces_are_joined(tmp_path):
    asset, _ = load(tmp_path, model(bone("a", cube(), cube((2, 0, 0)))))
    assert [each["origin"] for each in written(asset)["a"]["cubes"]] == [[0, 0, 0], [2, 0, 0]]
    box = assets.box((0, 0, 8), "frame")
    taken = box.triangles.ravel()
    loose = replace(
        box,
        positions=box.positions[taken],
        triangles=np.arange(36).reshape(-1, 3),
        joints=box.joints[taken],
        weights=box.weights[taken],
    )
    assert [each["size"] for each in written(assets.furniture(mesh=loose))["frame"]["cubes"]] == [[5, 2, 5]]


def test_a_turned_picture_survives_without_uv_rotation(tmp_path):
    faces = {name: {"uv": [1, 2]} for name in ("north", "east", "south", "west", "down")} | {"up": {"uv_rotation": 90}}
    asset, _ = load(tmp_path, model(bone("a", cube(uv=faces))))
    assert [len(each["uv"]) for each in written(asset)["a"]["cubes"]] == [5, 1]
    assert corners(again(tmp_path, asset).mesh) == corners(asset.mesh)


def test_other_shapes_are_a_poly_mesh(tmp_path):
    asset, _ = load(tmp_path, model(bone("a", poly_mesh=PYRAMID, rotation=[10, 20, 30]), bone("b", cube())))
    bones, back = written(asset), again(tmp_path, asset)
    assert (len(bones["a"]["poly_mesh"]["polys"]), "cubes" in bones["a"], "poly_mesh" in bones["b"]) == (
        4,
        False,
        False,
    )
    assert distance(asset, back) < 1e-5
    assert np.allclose(back.mesh.normals, asset.mesh.normals, atol=1e-3)


def test_a_box_that_is_not_quite_one_is_a_poly_mesh():
    box = assets.box((0, 0, 8), "frame")
    box.positions[0] += 0.001
    assert len(written(assets.furniture(mesh=box))["frame"]["poly_mesh"]["polys"]) == 12


def test_a_bending_sleeve_is_one_cube_on_its_strongest_bone_and_bends_again(tmp_path):
    asset, _ = load(tmp_path, model(bone("rightArm", cube((-8, 12, -2), (4, 12, 4)))), Kind.ITEM)
    assert [each["size"] for entry in written(asset).values() for each in entry.get("cubes", [])] == [[4, 12, 4]]
    assert distance(asset, again(tmp_path, asset, Kind.ITEM)) < 1e-5
    box = replace(
        assets.box((6, 0, 18), "head"),
        bones=("head", "torso"),
        joints=np.tile([0, 1], (8, 1)),
        weights=np.tile([0.3, 0.7], (8, 1)),
    )
    assert [name for name, entry in written(assets.item(mesh=box)).items() if "cubes" in entry] == ["torso"]


def test_locators_survive(tmp_path):
    locators = {"plain": [1, 2, 3], "turned": {"offset": [4, 5, 6], "rotation": [10, 20, 30]}}
    assert written(load(tmp_path, model(bone("a", cube(), locators=locators)))[0])["a"]["locators"] == locators


def sampled(mesh):
    """The colour at the middle of each triangle, by where that is."""
    result = {}
    for points, uvs, index in zip(mesh.positions[mesh.triangles], mesh.uvs, mesh.material_indices, strict=True):
        pixels = mesh.materials[index].texture.pixels
        u, v = np.floor((uvs.mean(0) * (1, -1) + (0, 1)) % 1 * pixels.shape[1::-1]).astype(int)
        result[tuple(points.mean(0).round(3))] = tuple(pixels[v, u])
    return result


def test_several_materials_share_an_atlas_and_keep_their_colours(tmp_path):
    rng = np.random.default_rng(0)
    pictures = [Texture(rng.integers(0, 256, (*size, 4), np.uint8)) for size in ((8, 16), (5, 7), (32, 4))]
    pyramid = load(tmp_path, model(bone("frame", poly_mesh=PYRAMID)))[0].mesh
    meshes = [
        replace(
            pyramid,
            positions=pyramid.positions + i,
            uvs=rng.uniform(-i, i + 1, (4, 3, 2)),
            materials=(Material("m", picture),),
        )
        for i, picture in enumerate(pictures)
    ]
    asset = assets.furniture(mesh=join(meshes))
    assert sampled(again(tmp_path, asset).mesh) == sampled(asset.mesh)
    text, image = export_geometry(asset)
    description = json.loads(text)["minecraft:geometry"][0]["description"]
    assert Image.open(io.BytesIO(image)).size == (description["texture_width"], description["texture_height"])
    with pytest.raises(LimitError, match="repeated"):
        export_geometry(assets.furniture(mesh=replace(asset.mesh, uvs=asset.mesh.uvs * 1e5)))


def test_an_unfinished_asset_is_written_or_refused_clearly():
    assert len(written(assets.item(rig=Rig()))["root"]["cubes"]) == 2
    with pytest.raises(TiedUpError, match="no faces"):
        export_geometry(assets.item(mesh=Mesh()))
    with pytest.raises(TiedUpError, match="not a number"):
        export_geometry(assets.item(mesh=assets.box((np.nan, 0, 0), "head")))


@pytest.fixture(scope="module")
def schema():
    return jsonschema.Draft7Validator(json.loads((SHARED / "spec" / "bedrock-geometry-1.14.schema.json").read_text()))


@needs_samples
@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.name.split(".")[0])
def test_public_models_survive_export_and_import(tmp_path, schema, path):
    asset, _ = import_model(path, Kind.FURNITURE)
    text, _ = export_geometry(asset)
    schema.validate(json.loads(text))
    assert (b"poly_mesh" in text) == (b"poly_mesh" in path.read_bytes())
    assert distance(asset, again(tmp_path, asset)) < 1e-4


@needs_samples
def test_the_template_is_valid(schema):
    assert list(schema.iter_errors(json.loads(player_template()[0]))) == []
