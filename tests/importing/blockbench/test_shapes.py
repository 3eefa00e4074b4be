"""What an imported model draws. Expected corners are worked out by hand, as (x, y, z, u, v) in the file's units."""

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
    paint,
    span,
    volume,
)
from tiedup_blender.model.kinds import Kind
from tiedup_blender.model.mesh import flat_normals

# A cube from (0, 0, 0) to (2, 3, 4) with box UV at (10, 20).
BOX = {
    *((0, 3, 4, 10, 24), (0, 0, 4, 10, 27), (0, 3, 0, 14, 24), (0, 0, 0, 14, 27)),  # east
    *((2, 3, 0, 16, 24), (2, 0, 0, 16, 27)),  # north
    *((2, 3, 4, 20, 24), (2, 0, 4, 20, 27)),  # west
    *((0, 3, 4, 22, 24), (0, 0, 4, 22, 27)),  # south
    *((0, 3, 4, 14, 20), (2, 3, 4, 16, 20)),  # up
    *((0, 0, 0, 16, 24), (2, 0, 0, 18, 24), (0, 0, 4, 16, 20), (2, 0, 4, 18, 20)),  # down
}
SQUARE = {"positions": [[0, 0, 0], [0, 4, 0], [4, 4, 0], [4, 0, 0]], "uvs": [[0, 0], [0, 16], [16, 16], [16, 0]]}
SQUARE_CORNERS = {(0, 0, 0, 0, 64), (0, 4, 0, 0, 48), (4, 4, 0, 16, 48), (4, 0, 0, 16, 64)}


@pytest.fixture
def mesh_of(tmp_path):
    return lambda *bones, **description: load(tmp_path, model(*bones, **description))[0].mesh


@needs_samples
@pytest.mark.parametrize("expected", sorted(SAMPLES.glob("*.expected.json")), ids=lambda path: path.name.split(".")[0])
def test_public_models_have_the_corners_that_other_tools_give(expected):
    asset, _ = import_model(SAMPLES / expected.name.replace("expected", "geo"), Kind.FURNITURE)
    got, wanted = gltf_corners(asset.mesh), np.array(json.loads(expected.read_text())["corners"])
    assert max(farthest(got, wanted), farthest(wanted, got)) < 2e-4
    assert faults(asset) <= {"mesh.triangles", *(["mesh.inside-out"] if "chicken" in asset.id else [])}


def test_box_uv(mesh_of):
    mesh = mesh_of(bone("a", cube(uv=[10, 20])))
    assert corners(mesh) == BOX
    assert volume(mesh) == pytest.approx(24)
    assert np.allclose(mesh.normals, flat_normals(mesh.positions, mesh.triangles))


def test_each_face_is_two_triangles_that_make_a_quad_again(mesh_of):
    mesh = mesh_of(bone("a", cube()))
    assert len(mesh.positions) == 8
    assert (mesh.triangles[::2, [0, 2]] == mesh.triangles[1::2, :2]).all()


def test_mirror_reflects_the_picture_and_a_cube_overrules_its_bone(mesh_of):
    assert corners(mesh_of(bone("a", cube(uv=[10, 20]), mirror=True))) == {(2 - x, *rest) for x, *rest in BOX}
    assert corners(mesh_of(bone("a", cube(uv=[10, 20], mirror=False), mirror=True))) == BOX


def test_inflate_moves_corners_and_not_uvs(mesh_of):
    mesh = mesh_of(bone("a", cube(uv=[10, 20]), inflate=0.5))
    assert span(mesh) == ([-0.5, -0.5, -0.5], [2.5, 3.5, 4.5])
    assert {row[3:] for row in corners(mesh)} == {row[3:] for row in BOX}
    assert corners(mesh_of(bone("a", cube(uv=[10, 20], inflate=0), inflate=0.5))) == BOX
    assert corners(mesh_of(bone("a", inflate=1, mirror=True), bone("b", cube(uv=[10, 20]), parent="a"))) == BOX


def test_box_uv_rounds_sizes_down(mesh_of):
    mesh = mesh_of(bone("a", cube(size=(2.9, 2.9999999999999996, 4.5), uv=[10, 20])))
    assert {row[3:] for row in corners(mesh)} == {row[3:] for row in BOX}
    assert span(mesh)[1] == [2.9, 3, 4.5]


@pytest.mark.parametrize(
    ("face", "uvs"),
    [
        ({"uv": [1, 2], "uv_size": [10, 20]}, [(1, 2), (11, 2), (11, 22), (1, 22)]),
        ({"uv": [1, 2]}, [(1, 2), (3, 2), (3, 5), (1, 5)]),
        ({"uv": [1, 2], "uv_size": [-10, 20]}, [(1, 2), (-9, 2), (-9, 22), (1, 22)]),
        ({"uv": [1, 2], "uv_size": [10, 20], "uv_rotation": 90}, [(1, 22), (1, 2), (11, 2), (11, 22)]),
        ({"uv": [1, 2], "uv_size": [10, 20], "uv_rotation": 270}, [(11, 2), (11, 22), (1, 22), (1, 2)]),
    ],
)
def test_per_face_uv_draws_only_the_faces_given(mesh_of, face, uvs):
    clockwise_from_top_left = [(0, 3, 0), (2, 3, 0), (2, 0, 0), (0, 0, 0)]
    mesh = mesh_of(bone("a", cube(uv={"north": face}), mirror=True))
    assert corners(mesh) == {(*point, *uv) for point, uv in zip(clockwise_from_top_left, uvs, strict=True)}


@pytest.mark.parametrize(
    ("rotation", "expected"),
    [
        ([90, 0, 0], ([0, 0, -3], [2, 4, 0])),
        ([0, 90, 0], ([0, 0, -2], [4, 3, 0])),
        ([0, 0, 90], ([0, -2, 0], [3, 0, 4])),
        ([90, 90, 0], ([-3, 0, -2], [0, 4, 0])),
    ],
)
def test_bones_and_cubes_turn_alike(mesh_of, rotation, expected):
    assert span(mesh_of(bone("a", cube(), rotation=rotation))) == expected
    assert span(mesh_of(bone("a", cube(rotation=rotation, pivot=[0, 0, 0])))) == expected


def test_a_cube_without_a_pivot_turns_about_its_centre(mesh_of):
    assert span(mesh_of(bone("a", cube(rotation=[0, 90, 0])))) == ([-1, 0, 1], [3, 3, 3])


def test_a_child_follows_its_parents_rotation_but_not_its_bind_pose(mesh_of):
    child = bone("b", cube(), parent="a")
    assert span(mesh_of(child, bone("a", pivot=[10, 0, 0], rotation=[0, 0, 180]))) == ([18, -3, 0], [20, 0, 4])
    assert span(mesh_of(child, bone("a", bind_pose_rotation=[90, 0, 0]))) == ([0, 0, 0], [2, 3, 4])
    assert span(mesh_of(bone("a", cube(), pivot=[0, 3, 0], bind_pose_rotation=[90, 0, 0]))) == ([0, 3, 0], [2, 7, 3])


def test_a_flat_cube_keeps_two_faces_on_vertices_of_their_own(mesh_of):
    mesh = mesh_of(bone("a", cube(size=(2, 0, 4), uv=[-4, 0]), cube(size=(0, 0, 0))))
    assert (len(mesh.triangles), len(mesh.positions)) == (4, 8)
    assert {row[3] for row in corners(mesh)} == {0, 2, 4}


def test_a_negative_size_turns_a_cube_inside_out(tmp_path):
    asset, notes = load(tmp_path, model(bone("a", cube(size=(-2, 3, 4)))))
    assert volume(asset.mesh) == pytest.approx(-24)
    assert (-2, 3, 0, 2, 4) in corners(asset.mesh)
    assert any("1 cube is inside out" in note for note in notes)


def test_never_render_hides_a_bones_own_cubes(tmp_path):
    asset, notes = load(tmp_path, model(bone("a", cube(), neverRender=True), bone("b", cube(), parent="a")))
    assert [piece.name for piece in asset.mesh.pieces] == ["b"]
    assert any("neverRender" in note for note in notes)


def test_the_declared_texture_size_counts_and_the_images_stands_in(tmp_path, mesh_of):
    paint(tmp_path / "test.png", size=(32, 16))
    shape = bone("a", cube())
    assert mesh_of(shape, texture_width=128.0).uvs[..., 0].max() == 12 / 128
    assert mesh_of(shape, texture_width=None, texture_height=0).uvs.max((0, 1))[0] == 12 / 32
    assert mesh_of(shape, texture_width=None, texture_height=0).uvs.min((0, 1))[1] == 1 - 7 / 16


@pytest.mark.parametrize(
    "polys",
    ["quad_list", [[[i, 0, i] for i in range(4)]], [[[i, 0, i] for i in face] for face in ((0, 1, 2), (0, 2, 3, 3))]],
)
def test_poly_mesh(mesh_of, polys):
    mesh = mesh_of(bone("a", poly_mesh=SQUARE | {"polys": polys}))
    assert corners(mesh) == SQUARE_CORNERS
    assert len(mesh.triangles) == 2
    assert np.allclose(mesh.normals, flat_normals(mesh.positions, mesh.triangles))


@pytest.mark.parametrize(("normal", "facing"), [([0, 0, -1], 1), ([0, 0, 1], -1), ([0, 1, 0], -1)])
def test_a_poly_mesh_faces_the_way_of_its_normals_if_they_make_sense(mesh_of, normal, facing):
    mesh = mesh_of(bone("a", poly_mesh=SQUARE | {"polys": "quad_list", "normals": [normal] * 4}))
    assert np.allclose(mesh.normals, (0, facing, 0))
    assert np.allclose(flat_normals(mesh.positions, mesh.triangles), (0, facing, 0))
    assert corners(mesh) == SQUARE_CORNERS


def test_a_tri_list_with_normalized_uvs_follows_its_bone(mesh_of):
    shape = {"positions": SQUARE["positions"][:3], "uvs": [[0, 0], [0, 1], [0.5, 1]], "normalized_uvs": True}
    mesh = mesh_of(bone("a", poly_mesh=shape | {"polys": "tri_list"}, rotation=[90, 0, 0]))
    assert corners(mesh) == {(0, 0, 0, 0, 64), (0, 0, -4, 0, 0), (4, 0, -4, 32, 0)}


def test_a_texture_mesh_extrudes_the_opaque_texels(tmp_path, mesh_of):
    pixels = np.zeros((64, 64, 4), np.uint8)
    pixels[5, 2:5] = pixels[6, 2] = 255
    Image.fromarray(pixels).save(tmp_path / "test.png")
    mesh = mesh_of(bone("a", texture_meshes=[{"texture": "default"}]))
    assert (span(mesh), volume(mesh)) == (([2, -1, 5], [5, 0, 7]), pytest.approx(4))
    texels = ((mesh.uvs.mean(1) * (1, -1) + (0, 1)) * 64).astype(int)
    assert pixels[texels[:, 1], texels[:, 0], 3].all()
    placed = {"texture": "default", "scale": [2, 1, 1], "local_pivot": [4, 0, 5], "position": [1, 3, 10]}
    assert span(mesh_of(bone("a", pivot=[0, 20, 0], texture_meshes=[placed]))) == ([1, 16, 10], [7, 17, 12])


def test_bones_stand_on_their_pivots_and_locators_follow_them(tmp_path):
    locators = {"tip": [0, 8, 0], "aim": {"offset": [0, 0, 0], "rotation": [-90, 0, 0]}}
    bones = bone("a", rotation=[90, 0, 0], locators=locators), bone("b", cube(), parent="a", pivot=[1, 4, 0])
    asset, _ = load(tmp_path, model(*bones))
    tip, aim = asset.locators
    assert [(each.name, each.parent) for each in asset.rig.skeleton] == [("a", None), ("b", "a")]
    assert np.allclose(in_file(asset.rig.skeleton["b"].head), (1, 0, -4))
    assert (tip.name, tip.bone) == ("tip", "a")
    assert np.allclose(in_file(tip.matrix[:3, 3]), (0, 0, -8))
    assert np.allclose(aim.matrix, np.eye(4))


def test_furniture_is_ready_to_export(tmp_path):
    asset, _ = load(tmp_path, model(bone("a", cube((-12, 0, -4), (24, 32, 8)))))
    assert (asset.id, asset.display_name, asset.rig.name) == ("test", "Test", "Furniture_Armature")
    assert asset.definition["hitbox"] == {"width": 1.5, "height": 2}
    assert asset.definition["seats"] == [{"id": "main", "armature": "Player_main"}]
    assert not faults(asset)
