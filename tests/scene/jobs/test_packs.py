"""Pack settings in a file of several scenes."""

import json
from pathlib import Path

import bpy
import pytest

from support import scenes
from support.folders import contents, put
from support.sources import ids
from tiedup_blender.scene.jobs import headless

ops = bpy.ops.tiedup


@pytest.fixture
def collar(scene):
    ops.new_item(starter="collar")
    put(Path("extra/README.md"), b"mine")
    settings = scene.tiedup
    settings.namespace, settings.title, settings.extra_files, settings.output = "mine", "Mine", "//extra", "//pack"
    scenes.save()
    return bpy.context.collection


def show_another(collar, holds):
    """Its name sorts first."""
    bpy.context.window.scene = other = bpy.data.scenes.new("A Render")
    if holds == "the same asset":
        other.collection.children.link(collar)
    elif holds == "another asset":
        ops.new_item(starter="blindfold")
    return other


def assert_is_the_pack(output, holds):
    files = contents(Path(output))
    assert (json.loads(files["pack.mcmeta"])["pack"]["description"], files["README.md"]) == ("Mine", b"mine")
    assert "assets/mine/tiedup_items/collar.json" in files
    assert ids(files) == ["blindfold", "collar"] if holds == "another asset" else ids(files) == ["collar"]


@pytest.mark.parametrize("holds", ["nothing", "the same asset", "another asset"])
def test_every_way_of_exporting_gives_the_same_pack_from_another_scene(scene, collar, holds):
    scene.tiedup.export_on_save = True
    show_another(collar, holds)
    blend = scenes.save()
    assert_is_the_pack("pack", holds)
    ops.export_client_zip(filepath="//client.zip")
    assert_is_the_pack("client.zip", holds)
    if holds != "nothing":
        ops.export()
        assert_is_the_pack("pack", holds)
    source = headless.export_file(str(blend), "pack", {})
    files = {path: data for built in source["built"] for path, data in built["files"].items()}
    assert source["description"] == "Mine"
    assert files == {
        path: data for path, data in contents(Path("pack")).items() if "lang" not in path and "mcmeta" not in path
    }
    assert not Path("out").exists()


def test_a_scene_with_an_output_of_its_own_is_a_pack_of_its_own(scene, collar):
    other = show_another(collar, "another asset")
    other.tiedup.output = "//second"
    scene.tiedup.export_on_save = other.tiedup.export_on_save = True
    scenes.save()
    assert_is_the_pack("pack", "nothing")
    assert (ids(contents(Path("second"))), Path("second/README.md").exists()) == (["blindfold"], False)
