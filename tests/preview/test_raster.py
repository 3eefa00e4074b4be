"""The rasteriser, against a pixel-by-pixel reference and against pictures that can be worked out by hand."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from support import assets
from tiedup_blender.formats import png
from tiedup_blender.model.boxes import BOX_CORNERS, BOX_QUADS
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.mesh import Mesh, flat_normals, join
from tiedup_blender.preview import coverage
from tiedup_blender.preview.camera import BACK, FRONT, SIDE, Camera, View
from tiedup_blender.preview.raster import closed_faces, drawable_points, render
from tiedup_blender.rigging.posing import frame_of, posed

RED, GREEN, BLUE, WHITE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255,) * 4, (0,) * 4
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)


def poster(texture, y=0, uv=(0, 1), name="poster"):
    """A square that faces the front, with its picture the right way round."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    positions = np.array([(-u, y, v) for u, v in corners])
    triangles = np.array([(0, 1, 2), (0, 2, 3)])
    uvs = (uv[0] + corners * (uv[1] - uv[0]))[triangles]
    normals, materials = flat_normals(positions, triangles), (Material(name, texture),)
    return Mesh(positions, triangles, normals, uvs, np.zeros(2, int), materials, np.zeros((4, 1), int), np.ones((4, 1)))


def draw(meshes, tints=None, view=FRONT, size=(256, 256)):
    mesh = join(meshes)
    points = drawable_points(mesh)
    points = view.project(points if len(points) else np.zeros((1, 3)))
    low, high = points.min(1), points.max(1)
    scale = 1 / float(((high - low)[:2] / size).max() or 1)
    return render(mesh, tints or {}, Camera(view, size, (low + high) / 2, scale)).colours


def hues(picture):
    return (picture > 0) * 255


def test_depths_match_a_test_of_every_pixel_against_every_triangle(monkeypatch):
    monkeypatch.setattr(coverage, "_BATCH", 500)
    points = np.random.default_rng(1).integers(-80, 320, (3, 90)) / 8
    triangles = np.arange(90).reshape(-1, 3)
    rows, columns = np.indices((24, 31)).reshape(2, -1) + 0.5
    expected = np.full(24 * 31, np.inf)
    for x, y, z in points[:, triangles].swapaxes(0, 1):
        shares = np.linalg.solve([x, y, np.ones(3)], [columns, rows, np.ones(len(rows))])
        expected = np.minimum(expected, np.where(shares.min(0) > -1e-9, z @ shares, np.inf))
    hits = coverage.nearest(points, triangles, (31, 24))
    assert hits.pixels.tolist() == np.flatnonzero(np.isfinite(expected)).tolist()
    assert hits.depths + 0.5 == pytest.approx(expected[hits.pixels], abs=0.01)
    assert hits.blended(points[0, triangles]) == pytest.approx(columns[hits.pixels])


@pytest.mark.parametrize("texture", [Texture(QUARTERS), Texture(png=png.encode(QUARTERS))])
def test_a_texture_is_upright_and_unblurred(texture):
    assert (hues(draw([poster(texture)], view=FRONT, size=(8, 8))) == QUARTERS.repeat(4, 0).repeat(4, 1)).all()


def test_a_face_is_seen_and_lit_from_behind():
    front, back = (draw([poster(Texture(QUARTERS))], view=view, size=(8, 8)) for view in (FRONT, BACK))
    assert (back == front[:, ::-1]).all()


def test_a_texture_repeats_on_both_sides_of_zero():
    picture = draw([poster(Texture(QUARTERS), uv=(-1, 2))], view=FRONT, size=(6, 6))
    assert (hues(picture) == np.tile(QUARTERS, (3, 3, 1))).all()


@pytest.mark.parametrize("order", [1, -1])
def test_what_is_behind_shows_only_through_clear_texels(order):
    holed = poster(Texture(np.array([[(255, 0, 0, 26), (255, 0, 0, 25)]], np.uint8)), y=1)
    picture = draw([holed, poster(Texture.plain(BLUE))][::order], view=FRONT, size=(2, 2))
    assert hues(picture[0]).tolist() == [list(RED), list(BLUE)]


def test_a_tint_multiplies_only_its_own_channel():
    def colour(name, tint):
        grey = poster(Texture.plain((200, 200, 200, 255)), name=name)
        return draw([grey], {name: tint}, FRONT, (2, 2))[0, 0, :3]

    plain = colour("metal", "#FF8000")
    assert plain[0] == plain[1] == plain[2] > 0
    assert colour("tintable_1", "#FF8000") == pytest.approx(plain * (1, 0.5, 0), abs=1)
    assert (colour("tintable_1", "orange") == plain).all()


def test_a_cube_has_three_shades_and_the_top_is_lightest():
    picture = draw([assets.box((0, 0, 0), "body", (4, 4, 4))], view=View(45, 30), size=(40, 40))
    assert picture[8, 20, 0] > picture[25, 10, 0] > picture[25, 30, 0] > 0


@pytest.mark.parametrize(
    ("normal", "share"), [((0, 0, 1), 1), ((0, 1, 0), 0.74), ((0, -1, 0), 0.74), ((1, 0, 0), 0.497), ((0, 0, -1), 0.4)]
)
def test_light_follows_the_stored_normal_by_the_games_formula(normal, share):
    white = replace(poster(Texture.plain(WHITE)), normals=np.full((2, 3, 3), normal, float))
    for view in (FRONT, View(0, 30, 10)):
        assert draw([white], view=view, size=(5, 5))[2, 2, :3] == pytest.approx([255 * share] * 3, abs=1.5)


def test_light_is_blended_between_smooth_corners():
    white = poster(Texture.plain(WHITE))
    normals = (2 * white.positions[white.triangles] - 1) * (0, 0, 1)
    column = draw([replace(white, normals=normals)], size=(4, 4))[:, 1, 0]
    assert column == pytest.approx(255 * (1 - 0.6 * np.array([1, 3, 5, 7]) / 8), abs=1.5)


def test_the_side_view_shows_the_right_side_with_the_face_to_the_right():
    def cube(centre, colour):
        return assets.box(centre, "body", (2, 2, 2), Material("paint", Texture.plain(colour)))

    picture = draw([cube((-4, 0, 0), RED), cube((4, 0, 0), GREEN), cube((0, 2, 0), BLUE)], view=SIDE, size=(2, 1))
    assert hues(picture[0]).tolist() == [list(GREEN), list(BLUE)]


@pytest.mark.parametrize("texture", [None, Texture(png=b"not a picture")])
def test_a_face_without_a_readable_texture_is_grey(texture):
    red, green, blue, alpha = draw([poster(texture)], view=FRONT, size=(2, 2))[0, 0]
    assert (red, green, alpha) == (blue, blue, 255)
    assert blue > 100


def test_nothing_gives_a_clear_picture():
    assert draw([], size=(5, 3)).tolist() == [[list(CLEAR)] * 5] * 3


def test_memory_does_not_grow_with_the_area_of_the_triangles():
    points = np.array([(-900.0, -900, 0), (3000, -900, 0), (-900, 3000, 0)]).T
    tracemalloc.start()
    hits = coverage.nearest(points, np.tile([0, 1, 2], (200, 1)), (256, 256))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (len(hits.pixels), hits.triangles.max()) == (256 * 256, 0)
    assert peak < 80e6  # all 13 million fragments at once would take ten times that


def test_posing_moves_vertices_as_skinning_does():
    item = assets.item()
    weights = np.random.default_rng(2).random((16, 2)) * (np.arange(16) > 0)[:, None]
    mesh = replace(item.mesh, joints=np.tile([0, 1], (16, 1)), weights=weights)
    changes = frame_of(item.rig.clip("Struggle"), 5)
    expected = mesh.skinned(item.rig.skeleton.skinning(changes))
    assert posed(mesh, item.rig.skeleton, changes).positions == pytest.approx(expected.positions)
    assert posed(mesh, item.rig.skeleton, changes).normals == pytest.approx(expected.normals)


@pytest.mark.parametrize(("change", "closed"), [(np.s_[:], True), (np.s_[2:], False), (np.s_[:, ::-1], False)])
def test_only_backs_that_cannot_show_are_skipped(change, closed):
    triangles = BOX_QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)[change]
    corners = BOX_CORNERS[triangles]
    box = Mesh(
        BOX_CORNERS, triangles, corners, corners[..., :2], triangles[:, 0] * 0, (Material("box", Texture(QUARTERS)),)
    )
    assert set(closed_faces([box])) == {closed}
    for yaw in range(10, 360, 70):
        camera = Camera(View(yaw, 40), (24, 24), np.zeros(3), 11)
        assert render(box, {}, camera, closed_faces([box])).depths == pytest.approx(render(box, {}, camera).depths)
