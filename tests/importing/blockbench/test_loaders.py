"""Java models, projects and animations come in as Minecraft, Forge, Blockbench and GeckoLib show them."""

import numpy as np
import pytest

from support import bedrock
from support.bedrock import import_model, save
from support.models import BLUE, GREEN, QUARTERS, RED, YELLOW, block, bounds, colour_at, faces, key, png, project, uri
from tiedup_blender.formats.animation.clip_names import short_name
from tiedup_blender.formats.animation.molang import Molang, variables_in
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.kinds import Kind

WOOD = {"textures": {"all": "shop:block/wood"}}


def box(low, high, texture="#all", **more):
    return block(**{"from": low, "to": high, "faces": faces(texture), **more})


SHELF = WOOD | {"elements": [box([0, 0, 0], [16, 2, 8])]}


@pytest.fixture
def java(tmp_path):
    home = tmp_path / "src/main/resources/assets/shop"
    save(home / "textures/block/wood.png", png())

    def load(content, name="thing"):
        return import_model(save(home / f"models/block/{name}.json", content))

    load.home = home
    return load


@pytest.fixture
def load(tmp_path):
    return lambda content, kind=None: import_model(save(tmp_path / "box.bbmodel", content), kind)


def test_minecrafts_ids_do_not_resolve_in_a_mods_folder(java):
    java(SHELF, "cube_all")
    asset, _ = java({"parent": "block/cube_all", "textures": {"all": "block/wood"}})
    assert bounds(asset) == [[-8, 0, -8], [8, 16, 8]]
    assert colour_at(asset, (4, 12, -8)) != RED


def test_a_mods_generated_models_find_their_parents(java, tmp_path):
    java(SHELF, "shelf")
    path = save(tmp_path / "src/generated/resources/assets/shop/models/item/a.json", {"parent": "shop:block/shelf"})
    asset, _ = import_model(path)
    assert (bounds(asset)[1], colour_at(asset, (4, 1.5, -8))) == ([8, 2, 0], RED)


@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        ({"translation": [0, 0.5, 0]}, [[-8, 8, -8], [8, 10, 0]]),
        ({"scale": 0.5}, [[0, 8, 0], [8, 9, 4]]),
        ({"scale": [1, 2, 1], "origin": "corner"}, [[-8, 0, -8], [8, 4, 0]]),
        ({"rotation": {"y": 90}, "origin": "center"}, [[-8, 0, -8], [0, 2, 8]]),
        ({"rotation": [0, 0.5**0.5, 0, 0.5**0.5], "origin": [0.5, 0, 0.5]}, [[-8, 0, -8], [0, 2, 8]]),
        ({"rotation": [90, 90, 0], "origin": "center"}, [[-8, 0, -8], [0, 16, -6]]),
        ({"rotation": [{"x": 90}, {"y": 90}], "origin": "center"}, [[-8, 0, -8], [0, 16, -6]]),
        ({"matrix": [[-1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 0]]}, [[-8, 16, -8], [8, 18, 0]]),
    ],
)
def test_forges_transform_is_inherited_and_applied(java, transform, expected):
    java(SHELF | {"transform": transform}, "shelf")
    asset, _ = java({"parent": "shop:block/shelf"})
    assert bounds(asset) == expected
    assert bedrock.volume(asset.mesh) > 0


def test_a_composite_model_shows_its_visible_children(java):
    raised = SHELF | {"transform": {"translation": [0, 0.5, 0]}}
    children = {"low": SHELF, "high": raised, "off": {"parent": "block/cube_all"}}
    composite = {"loader": "forge:composite", "children": children, "visibility": {"off": False}}
    asset, notes = java(composite | {"transform": {"translation": [1, 0, 0]}})
    assert (bounds(asset), len(asset.mesh.triangles)) == ([[8, 0, -8], [24, 10, 0]], 24)
    assert not any("does not use" in note for note in notes)
    with pytest.raises(TiedUpError, match="holds itself"):
        java({"loader": "forge:composite", "children": {"a": {"parent": "shop:block/thing"}}})


def test_another_loader_is_named(java):
    with pytest.raises(TiedUpError, match="forge:obj"):
        java({"loader": "forge:obj", "model": "shop:a.obj"})
    assert any("shop:wavy" in note for note in java(SHELF | {"loader": "shop:wavy"})[1])


def test_rescale_past_45_degrees_goes_by_the_nearer_axis(java):
    rotation = {"origin": [8, 8, 8], "axis": "y", "angle": 67.5, "rescale": True}
    front = {"north": {"texture": "#all"}}
    asset, _ = java(WOOD | {"elements": [box([0, 0, 8], [16, 16, 8], rotation=rotation, faces=front)]})
    assert bounds(asset) == [[-3.31, 0, -8], [3.31, 16, 8]]


@pytest.mark.parametrize(("name", "surface", "strongest"), [("red_wool", "cloth", 0), ("warped_planks", "wood", 1)])
def test_one_of_our_surfaces_stands_in_for_minecrafts_texture(java, name, surface, strongest):
    asset, notes = java({"parent": "block/cube_all", "textures": {"all": f"minecraft:block/{name}"}})
    colour = asset.materials[0].texture.pixels[..., :3].mean((0, 1))
    assert colour.argmax() == strongest
    assert np.ptp(colour) > 30
    assert [surface in note and name in note for note in notes] == [True]


def test_a_strip_starts_at_the_frame_that_it_lists_first(java):
    save(java.home / "textures/block/wood.png", png(QUARTERS.reshape(4, 1, 4)))
    save(java.home / "textures/block/wood.png.mcmeta", {"animation": {"frames": [{"index": 2, "time": 4}, 0]}})
    assert colour_at(java(SHELF)[0], (0, 2, -4)) == BLUE


def test_an_outline_becomes_a_helper_and_a_lining_stays(java):
    asset, notes = java(WOOD | {"elements": [box([2, 2, 2], [14, 14, 14]), box([15, 15, 15], [1, 1, 1])]})
    assert (bounds(asset)[1], len(asset.helpers.triangles)) == ([6, 14, 6], 12)
    assert "outline" in notes[0]
    asset, _ = java(
        WOOD | {"elements": [box([2, 2, 2], [14, 14, 14]), box([13, 13, 13], [3, 3, 3]), box([4, 4, 4], [12, 12, 12])]}
    )
    assert len(asset.mesh.triangles) == 36


def test_a_project_that_is_all_hidden_comes_in_whole(load):
    assert bounds(load(project(block(visibility=False)))[0])[1] == [16, 16, 16]


def test_a_textures_number_may_have_a_decimal_point(load):
    assert colour_at(load(project(block(faces=faces(0.0))))[0], (12, 12, 0)) == RED


def as_format(content, name, **meta):
    return content | {"meta": content["meta"] | {"model_format": name, **meta}}


def painted(name, pixels, **more):
    return {"name": name, "source": uri(png(pixels)), **more}


def test_layered_textures_are_merged(load):
    top = painted("top", [[GREEN, (0, 0, 0, 0)], [(0, 0, 255, 51), (0, 0, 0, 0)]], render_mode="layered")
    content = project(textures=[painted("skin", [[RED]]), top, painted("off", [[YELLOW]], visible=False)])
    asset, notes = load(as_format(content, "bedrock"))
    points = ((12, 12, 0), (4, 12, 0), (12, 4, 0))
    assert [colour_at(asset, point) for point in points] == [GREEN, RED, (204, 0, 51, 255)]
    assert "skin and top were merged" in notes[0]
    assert colour_at(load(content)[0], (12, 12, 0)) == RED


def test_another_render_mode_is_named(load):
    textures = [painted("a", [[RED]], render_mode="emissive"), painted("b", [[RED]])]
    assert "render_mode" in load(as_format(project(textures=textures), "bedrock"))[1][0]


def test_a_default_texture_is_used_or_named(load):
    textures = [painted("plain", [[RED]]), painted("marked", [[GREEN]], use_as_default=True)]
    asset, notes = load(as_format(project(textures=textures), "bedrock"))
    assert (colour_at(asset, (4, 4, 0)), "marked is marked as the default" in notes[0]) == (RED, True)
    for name in ("bedrock", "bedrock_block"):
        asset, notes = load(as_format(project(block(faces=faces(False)), textures=textures), name))
        assert (colour_at(asset, (4, 4, 0)), notes) == (GREEN, [])


def test_a_flat_elements_sides_are_parted_if_they_differ(java):
    save(java.home / "textures/block/back.png", png([[BLUE]]))

    def plane(back):
        sides = faces("#all") | {"north": {"texture": "#all"}, "south": back}
        textures = WOOD["textures"] | {"back": "shop:block/back"}
        return java({"textures": textures, "elements": [{"from": [0, 0, 8], "to": [16, 16, 8], "faces": sides}]})

    asset, notes = plane({"texture": "#back"})
    assert [colour_at(asset, (4, 12, depth)) for depth in (-0.01, 0.01)] == [RED, BLUE]
    assert (len(asset.mesh.triangles), "front and back" in notes[0]) == (4, True)
    asset, notes = plane({"texture": "#all", "uv": [16, 0, 0, 16]})
    assert (bounds(asset), notes) == ([[-8, 0, 0], [8, 16, 0]], [])


@pytest.mark.parametrize(
    "flat", [SHELF | {"parent": "item/generated"}, {"parent": "shop:block/shelf", "loader": "forge:item_layers"}]
)
def test_a_flat_items_layers_replace_its_elements(java, flat):
    java(SHELF, "shelf")
    asset, notes = java(flat | {"textures": {"layer0": "shop:block/wood"}})
    assert bounds(asset) == [[-8, 0, -0.5], [8, 16, 0.5]]
    assert ["elements were left out" in note for note in notes] == [True]
    asset, notes = java(flat)
    assert (bounds(asset)[1], "no layer0" in notes[0]) == ([8, 2, 0], True)


def test_figura_counts_uvs_in_each_textures_own_size(load):
    textures = [{"name": "a", "source": uri(png()), "uv_width": 32, "uv_height": 32}]
    assert colour_at(load(as_format(project(textures=textures), "figura"))[0], (4, 4, 0)) == RED
    assert colour_at(load(as_format(project(textures=textures), "bedrock"))[0], (4, 4, 0)) == YELLOW


def test_a_bedrock_projects_tall_picture_is_a_strip(load):
    textures = [{"name": "a", "source": uri(png(QUARTERS.reshape(4, 1, 4)))}]
    assert colour_at(load(as_format(project(textures=textures), "bedrock"))[0], (4, 2, 0)) == RED


@pytest.mark.parametrize(
    ("file", "expected"), [(png([[BLUE]]), BLUE), (b"not a picture", RED)], ids=["sound", "spoilt"]
)
def test_a_linked_texture_comes_before_its_embedded_copy(load, tmp_path, file, expected):
    save(tmp_path / "art/a.png", file)
    asset, _ = load(project(textures=[{"name": "a.png", "source": uri(png()), "relative_path": "art/a.png"}]))
    assert colour_at(asset, (12, 12, 0)) == expected


@pytest.mark.parametrize(("shading", "upward"), [("smooth", 1), ("flat", 0.5**0.5)])
def test_a_smooth_mesh_shares_its_normals(load, shading, upward):
    points = dict(zip("abcdef", [(-4, 0, 0), (-4, 0, 8), (0, 4, 0), (0, 4, 8), (4, 0, 0), (4, 0, 8)], strict=True))
    sides = {name: {"vertices": list(name), "texture": 0} for name in ("abdc", "cdfe")}
    mesh = load(project({"type": "mesh", "shading": shading, "vertices": points, "faces": sides}))[0].mesh
    assert mesh.normals[mesh.positions[mesh.triangles][..., 2] > 0.2][:, 2] == pytest.approx(upward)


@pytest.mark.parametrize(("more", "east"), [({}, RED), ({"shade": False}, GREEN)])
def test_box_uv_with_no_faces_is_unfolded(load, more, east):
    cube = {"from": [0, 0, 0], "to": [4, 4, 4], "uv_offset": [0, 0], **more}
    asset, _ = load(as_format(project(cube, version="3.2"), "bedrock", box_uv=True))
    assert [colour_at(asset, point) for point in ((4, 2, 2), (2, 4, 2), (2, 0, 2))] == [east, RED, GREEN]


def test_an_outfit_that_hangs_from_the_neck_is_raised_onto_the_player(load):
    asset, _ = load(project(box([-5, -12, -3], [5, 0, 3], 0), group={"name": "Body"}), Kind.ITEM)
    assert bounds(asset) == [[-5, 12, -3], [5, 24, 3]]
    assert any("9 px under the floor" in note for note in load(project(box([0, -9, 0], [1, 0, 1], 0)), Kind.ITEM)[1])


@pytest.fixture
def lifted(tmp_path):
    """A cube that a clip raises by 16 px in a second."""

    def play(end=(), **more):
        keys = {"0": {"vector": [0, 0, 0]}, "1": {"vector": [0, 16, 0], **dict(end)}}
        save(tmp_path / "test.animation.json", {"animations": {"Shake": {"bones": {"a": {"position": keys}}, **more}}})
        asset, notes = bedrock.load(tmp_path, bedrock.model(bedrock.bone("a", bedrock.cube())))
        return lambda time: bounds(asset, "Shake", time)[0][1], asset.rig.clip("Shake").duration, " ".join(notes)

    return play


@pytest.mark.parametrize(
    ("settings", "height", "seconds", "named"),
    [
        ({"anim_time_update": "q.anim_time + q.delta_time * 2"}, 8, 0.5, ""),
        ({"anim_time_update": "q.anim_time + q.delta_time * (q.anim_time < 0.5 ? 1 : 0.5)"}, 4, 1.5, ""),
        ({"anim_time_update": "q.modified_distance_moved"}, 4, 1, "anim_time_update"),
        ({"blend_weight": 0.5}, 2, 1, ""),
        ({"blend_weight": "q.anim_time"}, 1, 1, ""),
        ({"blend_weight": "q.ground_speed"}, 4, 1, "blend_weight"),
        ({"start_delay": "2"}, 4, 1, "start_delay"),
    ],
)
def test_an_animations_clock_and_weight_are_used_or_named(lifted, settings, height, seconds, named):
    at, duration, said = lifted(**settings)
    assert (at(0.25), duration) == pytest.approx((height, seconds))
    assert [name for name in settings if name in said] == [named] * bool(named)


@pytest.mark.parametrize(
    ("name", "arguments", "time", "height"),
    [
        ("easeInBounce", [], 0.35, 14.82),
        ("easeInBounce", [0.25], 0.55, 12),
        ("easeOutBounce", [], 0.65, 1.18),
        ("easeInElastic", [], 0.5, 16),
        ("easeInElastic", [2], 0.5, 21.66),
    ],
)
def test_geckolibs_bounce_and_elastic(lifted, name, arguments, time, height):
    assert lifted({"easing": name, "easingArgs": arguments})[0](time) == pytest.approx(height, abs=0.02)


def test_a_projects_variables_are_used(load):
    lines = "v.half = 4;\nvariable.lift = v.half * 2\nquery.anim_time = 0"
    keys = [key("position", 0, (0, "V.Lift * q.anim_time", 0))]
    assert bounds(load(project(keys=keys, animation_variable_placeholders=lines))[0], "LockOpen", 0.5)[0][1] == 4


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("math.sign(-3)", -1),
        ("math.copy_sign(5, -1)", -5),
        ("math.min_angle(366)", 6),
        ("math.inverse_lerp(0, 2, 14)", 7),
        ("math.ease_in_quad(0, 32, 0.5)", 8),
        ("math.ease_in_bounce(0, 1, 0.5)", 0.234375),
        ("math.ease_in_out_back(0, 1, 0.25)", -0.0996818),
        ("t.a = 1 + 2; t.a = t.a * 2; return t.a * 2;", 12),
    ],
)
def test_molang(text, value):
    assert Molang().read(text).at(np.zeros(1)) == pytest.approx(value)


def test_a_variable_that_names_itself_or_a_slider_is_reported():
    molang = Molang(variables_in("v.a = v.a + 1\nv.b = slider('b')"))
    assert not molang.read("v.a").is_exact
    assert not molang.read("v.b").is_exact
    assert ["variable.b" in molang.notes()[0], "v.a" in molang.notes()[1]] == [True, True]


@pytest.mark.parametrize(
    "name",
    ["animation.old_chest.open", "animation.shop.oldchest.open", "old_chest.open", "Old-Chest_open", "open_old_chest"],
)
def test_a_clips_name_drops_the_models(name):
    assert short_name(name, ["old_chest", ""]) == "open"


def test_a_name_that_only_resembles_the_models_is_kept():
    assert [short_name(name, ["lock"]) for name in ("lock_open", "unlock", "lock")] == ["lock_open", "unlock", "lock"]
