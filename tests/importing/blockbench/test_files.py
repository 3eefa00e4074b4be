"""Model files as people have them: their layouts, their neighbours and their faults."""

import copy
import json
import os
import random

import numpy as np
import pytest

from support.bedrock import bone, corners, cube, import_model, load, model, paint, save, span
from tiedup_blender.exporting.bedrock import export_geometry
from tiedup_blender.formats import png
from tiedup_blender.model.errors import FormatError, LimitError, TiedUpError
from tiedup_blender.model.kinds import Kind
from tiedup_blender.model.material import Texture

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
PLAIN = model(bone("a", cube()))
BASE = {"geometry.base": {"texturewidth": 32, "textureheight": 32, "bones": [bone("a", cube()), bone("b", cube())]}}


def colours(asset):
    return [tuple(png.pixels_of(material.texture)[0, 0]) for material in asset.materials]


def child(*bones):
    return {"format_version": "1.8.0", "geometry.child:geometry.base": {"bones": list(bones)}}


def test_the_way_a_file_is_saved_changes_nothing(tmp_path):
    text = "// a chair\n" + json.dumps(PLAIN, indent=1).replace('"bones"', '/* all */ "bones"')
    path = save(tmp_path / "Mes modèles [1]" / "Chaise dorée.geo.json", text.replace("\n", "\r\n").encode("utf-8-sig"))
    paint(path.with_name("Chaise dorée.PNG"))
    asset, _ = import_model(path, Kind.FURNITURE)
    assert corners(asset.mesh) == corners(load(tmp_path, PLAIN)[0].mesh)
    assert (asset.id, asset.display_name, colours(asset)) == ("chaise_doree", "Chaise Dorée", [RED])


def test_the_first_of_several_geometries_unless_one_is_named(tmp_path):
    both = model(bone("a", cube()), name="geometry.first")
    both["minecraft:geometry"] += model(bone("b", cube()), name="geometry.second")["minecraft:geometry"]
    asset, notes = load(tmp_path, both)
    assert asset.rig.skeleton.names == ("a",)
    assert "geometry.second" in notes[0]
    for name in ("geometry.second", "Second"):
        assert load(tmp_path, both, geometry=name)[0].rig.skeleton.names == ("b",)
    with pytest.raises(TiedUpError, match=r"no geometry 'third'.*geometry\.first.*geometry\.second"):
        load(tmp_path, both, geometry="third")


def test_inheritance_merges_bones_by_name(tmp_path):
    changes = child({"name": "a", "inflate": 1}, bone("b", cube((0, 10, 0)), reset=True), bone("c", cube()))
    mesh = load(tmp_path, changes | BASE)[0].mesh
    assert [(piece.name, piece.stop - piece.start) for piece in mesh.pieces] == [("a", 8), ("b", 8), ("c", 8)]
    assert span(mesh) == ([-1, -1, -1], [3, 13, 5])
    assert mesh.uvs[..., 0].max() == 12 / 32
    assert len(load(tmp_path, child(bone("a", cube((0, 10, 0)))) | BASE)[0].mesh.triangles) == 36


@pytest.mark.parametrize("place", ["models/entity/base.json", "models/mobs.json"])
def test_a_parent_geometry_is_found_in_another_file(tmp_path, place):
    save(tmp_path / place, BASE)
    save(tmp_path / "models/entity/a broken one.json", b'{"geometry.base": ')
    asset, _ = load(tmp_path / "models/entity", {"geometry.child:geometry.base": {}})
    assert asset.rig.skeleton.names == ("a", "b")


def test_a_missing_parent_geometry_is_named(tmp_path):
    assert "extends 'geometry.base'" in load(tmp_path, child(bone("a", cube())))[1][0]
    with pytest.raises(FormatError, match=r"extends 'geometry\.base'.*Copy the file"):
        load(tmp_path, child({"name": "a", "inflate": 1}))


def test_odd_parents_and_names(tmp_path):
    bones = [bone("ear", parent="HEAD"), bone("head"), bone("head", parent="head"), bone("head_2", parent="gone")]
    bones += [bone("é" * 40), bone("é" * 41), bone("")]
    asset, notes = load(tmp_path, model(*bones))
    assert {each.name: each.parent for each in asset.rig.skeleton} == {
        "head": None,
        "ear": "head",
        "head_3": "head",
        "head_2": None,
        "é" * 31: None,
        "é" * 30 + "_2": None,
        "unnamed": None,
    }
    assert "'gone'" in notes[0]
    assert "head_3" in notes[1]


def test_a_model_without_bones_gets_one_and_a_note(tmp_path):
    asset, notes = load(tmp_path, model())
    assert asset.rig.skeleton.names == ("root",)
    assert "no faces" in notes[-1]


@pytest.mark.parametrize(
    ("geometry", "image"),
    [
        ("chair.geo.json", "chair.png"),
        ("chair.json", "test.png"),
        ("RP/models/entity/chair.geo.json", "RP/textures/entity/seats/chair.png"),
        ("assets/mod/geo/item/armor/chair.geo.json", "assets/mod/textures/item/armor/chair.png"),
        ("assets/mod/geckolib/models/block/chair.geo.json", "assets/mod/textures/block/chair.png"),
    ],
)
def test_the_texture_is_found(tmp_path, geometry, image):
    paint(tmp_path / image)
    paint(tmp_path / "another.png", BLUE)
    paint(tmp_path / "assets/mod/textures/item/chair.png", BLUE)
    assert colours(import_model(save(tmp_path / geometry, PLAIN), Kind.FURNITURE)[0]) == [RED]


def test_an_attachable_names_the_texture(tmp_path):
    description = {
        "geometry": {"default": "geometry.test"},
        "textures": {"glint": "textures/test", "default": "textures/oak"},
    }
    save(tmp_path / "attachables/hat.json", {"minecraft:attachable": {"description": description}})
    paint(tmp_path / "textures/oak.png")
    paint(tmp_path / "textures/test.png", BLUE)
    assert colours(load(tmp_path / "models", PLAIN)[0]) == [RED]


def test_a_given_texture_wins_and_goes_through_the_loader(tmp_path):
    paint(tmp_path / "test.png")
    assert colours(load(tmp_path, PLAIN, texture=paint(tmp_path / "other.png", BLUE))[0]) == [BLUE]
    asset, _ = load(
        tmp_path, PLAIN, texture=save(tmp_path / "a.tga", b"?"), decode_image=lambda _: Texture.plain(GREEN)
    )
    assert colours(asset) == [GREEN]
    with pytest.raises(TiedUpError, match=r"Cannot open .*gone\.png: No such file"):
        load(tmp_path, PLAIN, texture=tmp_path / "gone.png")


def test_without_a_usable_texture_there_is_a_placeholder(tmp_path):
    assert "placeholder" in load(tmp_path, PLAIN)[1][0]
    save(tmp_path / "test.png", b"not a picture")
    asset, (unusable, placeholder) = load(tmp_path, PLAIN)
    assert "test.png" in unusable
    assert "placeholder" in placeholder
    assert png.pixels_of(asset.materials[0].texture).shape == (64, 64, 4)


def test_an_animated_texture_gives_its_first_frame_and_a_stretched_one_stays_whole(tmp_path):
    strip = np.repeat(np.array([RED, GREEN, BLUE], np.uint8), 4, 0)[:, None].repeat(4, 1)
    asset, notes = load(tmp_path, PLAIN, texture=save(tmp_path / "strip.png", png.encode(strip)))
    assert np.array_equal(png.pixels_of(asset.materials[0].texture), strip[:4])
    assert "only the first" in notes[0]
    strip[8:] = 0
    asset, _ = load(tmp_path, PLAIN, texture=save(tmp_path / "tall.png", png.encode(strip)))
    assert np.array_equal(png.pixels_of(asset.materials[0].texture), strip)


def test_material_instances_become_materials(tmp_path):
    paint(tmp_path / "test.png")
    paint(tmp_path / "glass.png", BLUE)
    faces = {face: {"material_instance": name} for face, name in (("up", "glass"), ("down", "wood"), ("east", "*"))}
    asset, notes = load(tmp_path, model(bone("a", cube(uv=faces))))
    assert [material.name for material in asset.materials] == ["texture", "glass", "wood"]
    assert colours(asset) == [RED, BLUE, RED]
    assert np.allclose(asset.mesh.normals[asset.mesh.material_indices == 1], (0, 0, 1))
    assert "'wood'" in notes[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"parent": "block/fence_post", "textures": {}}, "its parent block/fence_post is not in the pack"),
        ({"format_version": "1.8.0", "animations": {}}, "animation file.*Import its model"),
        ({"minecraft:client_entity": {}}, "entity definition"),
        ({"minecraft:attachable": {}}, "attachable"),
        ({"name": "x"}, 'has no "minecraft:geometry"'),
        ([], "one JSON object"),
        (b"", "empty"),
        (png.encode(np.zeros((1, 1, 4))), "is a picture"),
        ({"minecraft:geometry": []}, "at least one geometry"),
        (
            model(bone("a", cube(), cube(size=(1, "2", 3)))),
            r'geometry\[0\]\.bones\[0\]\.cubes\[1\]\.size\[1\] .* is "2"',
        ),
        (model(bone("a", pivot=[1, 2])), r"bones\[0\]\.pivot must be a list of 3 numbers"),
        (model(bone("a", inflate=1e300)), r"bones\[0\]\.inflate must be a number from"),
        (model(bone("a", cube(uv={"up": {"uv_rotation": 45}}))), r"uv\.up\.uv_rotation must be 0, 90"),
        (model({"pivot": [0, 0, 0]}), r"bones\[0\]\.name .* is missing"),
        (model(texture_width=-1), r"description\.texture_width"),
        (
            model(bone("a", poly_mesh={"positions": [[0, 0, 0]], "polys": [[[0, 0, 0]] * 2 + [[1, 0, 0]]]})),
            r"polys\[0\]\[2\]\[0\]",
        ),
        (model(bone("a", parent="b"), bone("b", parent="a")), r"bones\[0\]\.parent makes a cycle.*'a' and 'b'"),
        (model(bone("a", parent="a")), "cycle"),
        ({"geometry.a:geometry.b": {}, "geometry.b:geometry.a": {}}, "in a circle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_for_what_is_wrong(tmp_path, content, message):
    with pytest.raises(FormatError, match=rf"^test\.geo\.json.*{message}"):
        load(tmp_path, content)


def test_limits(tmp_path):
    many = model(*(bone(f"b{i}", cube(), parent=f"b{i + 1}") for i in range(257)))
    with pytest.raises(LimitError, match="257 bones"):
        load(tmp_path, many)
    assert len(load(tmp_path, many, Kind.ITEM)[0].rig.skeleton) == 11
    with pytest.raises(LimitError, match="1,080,000 triangles"):
        load(tmp_path, model(bone("a", *[{}] * 90_000)))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_model_is_refused_in_one_line_or_comes_in_sound(tmp_path, seed):
    face = {"uv": [0, 0], "uv_size": [1, 1], "uv_rotation": 90, "material_instance": "x"}
    triangle = {"positions": [[0, 0, 0], [9, 30, 0], [0, 9, 9]], "normals": [[0, 1, 0]], "uvs": [[0, 0]]}
    whole = model(
        bone("rightArm", cube((-8, 12, 0), (4, 12, 4), rotation=[1, 2, 3], pivot=[0, 0, 0], inflate=1, mirror=True)),
        bone("b", cube(uv={"up": face}), parent="rightArm", locators={"l": [0, 0, 0], "m": {"offset": [1, 1, 1]}}),
        bone("c", poly_mesh=triangle | {"polys": [[[i, 0, 0] for i in range(3)]]}, rotation=[0, 9, 0], reset=True),
        bone("d", texture_meshes=[{"texture": "default", "scale": [1, 1, 1]}], bind_pose_rotation=[0, 0, 0]),
    )
    junk = [
        None,
        True,
        0,
        -1,
        0.5,
        1e-300,
        999_999,
        10**400,
        "",
        "b",
        "tri_list",
        "a\n\0\ud800/..",
        [],
        [[]],
        {},
        [0, 0, 0],
    ]
    paint(tmp_path / "test.png", size=(2, 2))
    rng, outcomes = random.Random(seed), set()
    for _ in range(100):
        damaged = copy.deepcopy(whole)
        for _ in range(rng.randint(1, 2)):
            holder, key = rng.choice(list(places(damaged)) or [({}, "")])
            holder[key] = copy.deepcopy(rng.choice(junk))
        try:
            asset, _ = load(tmp_path, damaged, rng.choice([Kind.ITEM, Kind.FURNITURE]))
        except TiedUpError as error:
            assert len(str(error).splitlines()) == 1
            outcomes.add("refused")
            continue
        assert np.isfinite(asset.mesh.positions).all()
        assert np.isfinite(asset.mesh.uvs).all()
        assert np.allclose(asset.mesh.weights.sum(1), 1)
        assert not asset.mesh or json.loads(export_geometry(asset)[0])["minecraft:geometry"]
        outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_a_copy_in_a_hidden_folder_is_not_the_parent(tmp_path):
    save(tmp_path / "models" / ".history" / "base.json", {"geometry.base": {"bones": [bone("stale", cube())]}})
    save(tmp_path / "models" / "common" / "base.json", BASE)
    assert load(tmp_path / "models", child())[0].rig.skeleton.names == ("a", "b")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    with pytest.raises(TiedUpError, match="not an ordinary file"):
        import_model(tmp_path / "pipe.json", Kind.FURNITURE)
