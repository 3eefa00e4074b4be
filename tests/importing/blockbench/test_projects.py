"""Blockbench projects, Java models, and the animations of both them and Bedrock geometry."""

import json

import numpy as np
import pytest

from support import bedrock
from support.bedrock import import_model, save
from support.models import BLUE, GREEN, QUARTERS, RED, YELLOW, block, bounds, colour_at, faces, key, png, project
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.kinds import Kind


@pytest.fixture
def load(tmp_path):
    return lambda content, name="box.bbmodel", **options: import_model(save(tmp_path / name, content), **options)


@pytest.mark.parametrize(
    ("top_left", "top_right"),
    [
        ((12, 12, 0), (4, 12, 0)),
        ((4, 12, 16), (12, 12, 16)),
        ((16, 12, 12), (16, 12, 4)),
        ((0, 12, 4), (0, 12, 12)),
        ((4, 16, 4), (12, 16, 4)),
        ((4, 0, 12), (12, 0, 12)),
    ],
)
def test_each_face_of_a_cube_shows_its_picture_the_right_way_up(load, top_left, top_right):
    asset, _ = load(project())
    assert (colour_at(asset, top_left), colour_at(asset, top_right)) == (RED, GREEN)
    turned, _ = load(project(block(faces=faces(rotation=90))))
    assert (colour_at(turned, top_left), colour_at(turned, top_right)) == (BLUE, RED)


@pytest.mark.parametrize(("version", "low"), [("5.0", -16), ("4.10", -16), ("3.0", 0)])
def test_a_group_turns_its_cubes(load, version, low):
    asset, _ = load(project(version=version, group={"rotation": [0, 0, 90]}))
    assert bounds(asset)[0][0] == low


def test_a_cube_is_inflated_and_then_stretched(load):
    assert bounds(load(project(block(inflate=1, stretch=[2, 1, 1])))[0]) == [[-10, -1, -1], [26, 17, 17]]


def test_what_is_not_for_export_or_not_read_is_left_out(load):
    far = {"from": [90, 0, 0], "to": [99, 1, 1]}
    undrawn = block(**far, faces=faces(None))
    asset, notes = load(
        project(block(), block(**far, export=False), undrawn, {"type": "billboard"}, {"type": "locator", "name": "tip"})
    )
    assert bounds(asset)[1] == [16, 16, 16]
    assert [locator.name for locator in asset.locators] == ["tip"]
    assert any("1 billboard element" in note for note in notes)


@pytest.mark.parametrize("order", ["abcd", "abdc", "acbd"])
def test_a_quad_covers_its_square_in_whatever_order_its_corners_come(load, order):
    points = {"a": [0, 0, 0], "b": [16, 0, 0], "c": [16, 16, 0], "d": [0, 16, 0]}
    uvs = {name: [x, 16 - y] for name, (x, y, _) in points.items()}
    mesh = {
        "type": "mesh",
        "origin": [0, 0, 2],
        "vertices": points,
        "faces": {"f": {"vertices": list(order), "uv": uvs, "texture": 0}},
    }
    asset, _ = load(project(mesh))
    assert [colour_at(asset, (x, y, 2)) for x, y in ((2, 9), (9, 14), (7, 2), (14, 7))] == [RED, GREEN, BLUE, YELLOW]


@pytest.mark.parametrize(("version", "relative"), [("4.10", "art\\a.png"), ("4.5", "../art/a.png")])
def test_a_texture_that_is_not_embedded_is_found_beside_the_project(load, tmp_path, version, relative):
    save(tmp_path / "art/a.png", png())
    asset, _ = load(project(version=version, textures=[{"name": "b.png", "relative_path": relative}]))
    assert colour_at(asset, (12, 12, 0)) == RED


@pytest.mark.parametrize(("version", "x"), [("4.10", -8), ("5.0", 8)])
def test_keys_have_bedrocks_signs_before_version_5(load, version, x):
    asset, _ = load(project(version=version, keys=[key("position", 1, ("8", 0, "")), key("position", 0, (0, 0, 0))]))
    assert bounds(asset, "LockOpen", 1)[0] == [x, 0, 0]


@pytest.mark.parametrize(
    ("first", "height"),
    [
        ({}, 4),
        ({"interpolation": "step"}, 0),
        ({"interpolation": "catmullrom"}, 3.25),
        ({"interpolation": "bezier", "bezier_right_time": [1 / 3] * 3, "bezier_right_value": [0, 16, 0]}, 9.25),
    ],
)
def test_a_span_blends_as_its_keys_say(load, first, height):
    last = key("position", 1, (0, 16, 0), bezier_left_time=[-1 / 3] * 3)
    asset, _ = load(project(keys=[key("position", 0, (0, 0, 0), **first), last]))
    assert bounds(asset, "LockOpen", 0.25)[0][1] == height


def test_angles_add_to_the_rest_and_may_go_all_the_way_round(load):
    keys = [key("rotation", 0, (0, 0, 0)), key("rotation", 1, (0, 0, 360))]
    asset, _ = load(project(version="5.0", group={"rotation": [0, 0, 90]}, keys=keys))
    assert bounds(asset, "LockOpen", 0.5) == [[0, -16, 0], [16, 0, 16]]


def animated(load, tmp_path, bones, place="box.animation.json", **clip):
    save(tmp_path / place, {"animations": {"animation.box.shake": {"bones": bones, **clip}}})
    model = bedrock.model(bedrock.bone("Base"), bedrock.bone("Lid", bedrock.cube((-2, 0, 0), (2, 4, 2)), parent="Base"))
    return load(model, "models/box.geo.json" if "/" in place else "box.geo.json")


@pytest.mark.parametrize("place", ["box.animation.json", "animations/mod/box.animation.json"])
def test_the_animation_file_with_the_models_name_is_used(load, tmp_path, place):
    asset, notes = animated(
        load, tmp_path, {"lid": {"position": [0, "q.anim_time * 4", 0]}, "tail": {"scale": 2}}, place
    )
    assert asset.rig.clip_names == ["Idle", "Shake"]
    assert bounds(asset, "Shake", 2)[0][1] == 8
    assert all(any(words in note for note in notes) for words in ("no bone tail", "no length"))


@pytest.mark.parametrize(
    ("keys", "heights"),
    [
        ({"1": {"pre": [0, 4, 0], "post": [0, 9, 0]}, "0": 0, "2": [0, 1, 0]}, [2, 9, 5]),
        ({"0": {"vector": [0, 0, 0]}, "2": {"vector": [0, 16, 0], "easing": "easeInQuad"}}, [1, 4, 9]),
        ({"0": 0, "2": {"vector": [0, 16, 0], "easing": "step", "easingArgs": [2]}}, [0, 8, 8]),
        ({"1": [0, 3, 0], "2": [0, 5, 0]}, [3, 3, 4]),
    ],
)
def test_bedrock_keys(load, tmp_path, keys, heights):
    asset, _ = animated(load, tmp_path, {"Lid": {"position": keys}})
    assert [bounds(asset, "Shake", time)[0][1] for time in (0.5, 1, 1.5)] == heights


def test_a_bone_can_ignore_its_parents_turn(load, tmp_path):
    bones = {"Base": {"rotation": [0, 0, 90]}, "Lid": {"relative_to": {"rotation": "entity"}, "rotation": 0}}
    asset, _ = animated(load, tmp_path, bones)
    assert bounds(asset, "Shake") == bounds(asset)


def test_a_clip_past_the_limit_is_refused(load, tmp_path):
    with pytest.raises(TiedUpError, match="sampled frames"):
        animated(load, tmp_path, {"Lid": {"scale": 2}}, animation_length=900_000)


def test_a_java_model_takes_its_parents_shape_and_its_own_textures(load, tmp_path):
    save(tmp_path / "assets/a/textures/block/own.png", png(np.vstack([QUARTERS, QUARTERS * 0])))
    save(tmp_path / "assets/a/textures/block/own.png.mcmeta", {"animation": {}})
    parent = {
        "parent": "block/block",
        "textures": {"side": "#all", "all": "b:gone"},
        "elements": [block(faces={"south": {"texture": "side"}})],
    }
    save(tmp_path / "assets/b/models/block/base.json", parent)
    asset, _ = load({"parent": "b:block/base", "textures": {"all": "a:block/own"}}, "assets/a/models/item/it.json")
    assert bounds(asset) == [[-8, 0, 8], [8, 16, 8]]
    assert colour_at(asset, (4, 4, 8)) == YELLOW


@pytest.mark.parametrize(
    ("parent", "variable", "depth"), [("minecraft:block/cube_all", "all", 8), ("item/generated", "layer0", 0.5)]
)
def test_minecrafts_own_parents_are_known(load, tmp_path, parent, variable, depth):
    save(tmp_path / "assets/a/textures/it.png", png())
    asset, _ = load({"parent": parent, "textures": {variable: "a:it"}}, "assets/a/models/it.json")
    assert bounds(asset) == [[-8, 0, -depth], [8, 16, depth]]
    assert colour_at(asset, (-4, 12, depth)) == RED


def test_circles_and_ways_out_of_the_pack_lead_nowhere(load, tmp_path):
    with pytest.raises(TiedUpError, match="circle"):
        load({"parent": "a:it"}, "assets/a/models/it.json")
    save(tmp_path / "secret.png", png())
    for texture in ("#t", "a:../../../secret"):
        asset, notes = load(
            {"textures": {"t": texture}, "elements": [block(faces=faces("#t"))]}, "assets/a/models/it.json"
        )
        assert "placeholder" in notes[0]
        assert colour_at(asset, (4, 12, -8)) != RED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_project_reads_the_same_as_windows_saves_it(load, encoding):
    saved = json.dumps(project(), indent=1).replace("\n", "\r\n").encode(encoding)
    assert colour_at(load(saved, "Box.BBMODEL")[0], (12, 12, 0)) == RED


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.bbmodel", b"<lz>\xff\x80", "compressed Blockbench project"),
        ("a.fbx", b"Kaydara FBX Binary  \0\xff", "an FBX file"),
        ("a.bvh", b"HIERARCHY", "Import Motion"),
        ("a.obj", b"v 0 0 0", "Blender's own importer"),
        ("a.xyz", b"\xff\x00\xfe\x80", "Import takes a pack"),
        ("a.json", b'{"emote": {}}', "Import Motion"),
    ],
)
def test_any_other_file_is_refused_with_what_it_is(load, name, content, words):
    with pytest.raises(TiedUpError, match=words):
        load(content, name)


def test_a_texture_is_not_matched_by_a_last_word(load, tmp_path):
    bedrock.paint(tmp_path / "textures/banner/base.png")
    _, notes = load(bedrock.model(bedrock.bone("a", bedrock.cube()), name="geometry.knight.base"), "models/knight.json")
    assert "placeholder" in notes[0]


@pytest.mark.parametrize(
    ("origin", "size", "bottom"), [((-5, 0, -5), (10, 4, 10), 31), ((-5, -1, -5), (10, 10, 10), 23)]
)
def test_headwear_that_was_modelled_on_the_ground_goes_onto_the_head(load, origin, size, bottom):
    hat = bedrock.model(bedrock.bone("hat", bedrock.cube(origin, size)))
    asset, _ = load(hat, "hat.geo.json", kind=Kind.ITEM)
    assert (bounds(asset)[0][1], asset.regions) == (bottom, ["HEAD"])
    assert any("import it again as an item" in note for note in load(hat, "hat.geo.json")[1])


def test_a_suit_takes_the_torso_however_large_its_helmet_is(load):
    helmet = bedrock.bone("armorHead", bedrock.cube((-8, 24, -8), (16, 16, 16)), pivot=[0, 24, 0])
    plate = bedrock.bone("armorBody", bedrock.cube((-4, 12, -2), (8, 12, 4), inflate=0.5))
    assert "TORSO" in load(bedrock.model(helmet, plate), "suit.geo.json", kind=Kind.ITEM)[0].regions


@pytest.mark.parametrize(
    ("low", "high", "facing"),
    [([0, 8, 14], [16, 20, 16], (0, 1)), ([0, 8, 0], [16, 20, 2], (0, -1)), ([14, 8, 0], [16, 20, 16], (-1, 0))],
)
def test_the_seat_has_its_back_to_the_backrest(load, low, high, facing):
    asset, _ = load(project(block(to=[16, 8, 16]), block(**{"from": low, "to": high})))
    assert tuple(asset.seats[0].placement[:2, 1]) == facing
