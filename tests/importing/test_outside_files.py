"""A model takes no data from outside its folder, and names each picture that it takes from there."""

import base64

import pytest

from support import bedrock
from support.bedrock import import_model, save
from support.models import RED, Gltf, colour_at, faces, png, project
from tiedup_blender.importing.motions.files import read_motion
from tiedup_blender.model.errors import TiedUpError

WAYS_OUT = ["../private/{}", "%2e%2E%2Fprivate/{}", "..\\private\\{}", "art/../../private/{}", "link/{}", "{}"]
BLOCK = {"textures": {"a": "shop:oak"}, "elements": [{"from": [0] * 3, "to": [16] * 3, "faces": faces("#a")}]}


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this system allows no symbolic links")


@pytest.fixture
def private(tmp_path):
    """Saves a file outside `tmp_path / "model"`, where links lead to it and to its folder."""

    def saved(name, content):
        path = save(tmp_path / "private" / name, content)
        link(tmp_path / "model" / name, path)
        link(tmp_path / "model/link", path.parent)
        (tmp_path / "model/art").mkdir()
        return str(path.resolve())

    return saved


def first_buffer(file):
    return base64.b64decode(file.doc["buffers"][0]["uri"].partition(",")[2])


@pytest.mark.parametrize("way", WAYS_OUT)
def test_a_buffer_from_outside_is_refused_by_name(tmp_path, private, way):
    file = Gltf()
    outside = private("a.bin", first_buffer(file))
    file.doc["buffers"][0]["uri"] = way.format("a.bin")
    with pytest.raises(TiedUpError, match="outside its folder") as refusal:
        import_model(save(tmp_path / "model/m.gltf", file.doc))
    assert outside in str(refusal.value)


def test_a_motion_takes_no_buffer_from_outside_either(tmp_path, private):
    file = Gltf()
    file.animate(0, "translation", [(0, 0, 0), (1, 0, 0)])
    private("a.bin", bytes(24))
    file.doc["buffers"][-1]["uri"] = "../private/a.bin"
    with pytest.raises(TiedUpError, match="outside its folder"):
        read_motion(save(tmp_path / "model/m.gltf", file.doc), "", [])


def test_files_inside_draw_no_note_even_if_the_folder_is_reached_by_a_link(tmp_path):
    file = Gltf()
    save(tmp_path / "model/data/a.bin", first_buffer(file))
    save(tmp_path / "model/a.png", png())
    file.doc["buffers"][0]["uri"], file.doc["images"][0]["uri"] = "data/a.bin", "../model/a.png"
    save(tmp_path / "model/m.gltf", file.doc)
    link(tmp_path / "shortcut", tmp_path / "model")
    assert not [note for note in import_model(tmp_path / "shortcut/m.gltf")[1] if "outside" in note]


@pytest.mark.parametrize("way", WAYS_OUT)
def test_a_gltf_names_a_picture_from_outside(tmp_path, private, way):
    file, outside = Gltf(), private("a.png", png())
    file.doc["images"][0]["uri"] = way.format("a.png")
    asset, notes = import_model(save(tmp_path / "model/m.gltf", file.doc))
    assert colour_at(asset, (4, 12, 0)) == RED
    assert any(outside in note and "outside" in note for note in notes)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.bbmodel", project(textures=[{"name": "x", "relative_path": "..\\private\\oak.png"}])),
        ("m.bbmodel", project(textures=[{"name": "oak.png"}])),
        ("m.json", BLOCK),
        ("oak.geo.json", bedrock.model(bedrock.bone("a", bedrock.cube()))),
    ],
)
def test_every_other_format_names_a_picture_from_outside(tmp_path, private, name, content):
    outside = private("oak.png", png())
    assert any(outside in note for note in import_model(save(tmp_path / "model" / name, content))[1])


def test_a_file_that_is_no_picture_is_never_decoded(tmp_path, private):
    private("key.png", b"a secret")
    path = save(tmp_path / "model/m.bbmodel", project(textures=[{"name": "key.png"}]))
    _, notes = import_model(path, decode_image=pytest.fail)
    assert any("not a PNG" in note for note in notes)


def test_a_java_parent_from_outside_is_refused(tmp_path, private):
    private("base.json", BLOCK)
    with pytest.raises(TiedUpError, match="outside its folder"):
        import_model(save(tmp_path / "model/m.json", {"parent": "shop:base"}))


def test_bedrock_geometry_extends_nothing_from_outside(tmp_path, private):
    private("base.json", bedrock.model(bedrock.bone("a", bedrock.cube()), name="geometry.base"))
    with pytest.raises(TiedUpError, match="has no cubes of its own"):
        bedrock.load(tmp_path / "model", {"geometry.own:geometry.base": {"bones": []}})
