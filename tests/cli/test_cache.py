"""What a second export skips, and what it must not."""

import json
import os
import shutil
from pathlib import Path

import bpy
import pytest
from PIL import Image

from support import jars, scenes
from support.command import tiedup
from support.folders import contents, identities, put
from tiedup_blender.cli import blends, cache


@pytest.fixture(autouse=True)
def _project(scene, tmp_path):
    """`cuffs.blend` has an image, a linked material and extra files. `plain.blend` has none."""
    rig, _ = scenes.make_cuffs()
    Path("src").mkdir()
    scenes.save("src/plain.blend")
    save_library((1, 0, 0, 1))
    paint("red")
    bpy.data.materials["metal"].node_tree.nodes["image"].image = bpy.data.images.load(str(tmp_path / "skin.png"))
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.materials = ["shared"]
    scenes.make_bound("Lock", rig, [((6, 0, 16), "rightLowerArm")], material=linked.materials[0])
    put(Path("extra/data/mypack/tags/items/keys.json"), {"values": []})
    scene.tiedup.extra_files = "//../extra"
    scenes.save("src/cuffs.blend")
    bpy.ops.file.make_paths_relative()
    scenes.save("src/cuffs.blend")


def save_library(colour):
    material = scenes.make_material("shared", colour=colour)
    bpy.data.libraries.write(str(Path("library.blend").absolute()), {material}, fake_user=True)
    bpy.data.materials.remove(material)


def paint(colour):
    Image.new("RGB", (16, 16), colour).save("skin.png")


def export(*options, output="pack"):
    return tiedup("export", Path("src").absolute(), "-o", Path(output).absolute(), "--json", *options)


def is_as_if_fresh():
    export(output="fresh")
    return contents(Path("pack")) == contents(Path("fresh"))


@pytest.mark.parametrize("output", ["pack", "pack.zip"])
def test_unchanged_files_are_skipped_and_still_reported(output):
    bpy.data.objects["Cuffs"].vertex_groups["leftLowerArm"].remove([0])
    scenes.save("src/loose.blend")
    first = export(output=output)
    assert (first.opened, first.rules("error")) == (
        ["cuffs.blend", "loose.blend", "plain.blend"],
        ["weights.unweighted"],
    )
    before = identities(Path("pack")), contents(Path(output))
    for path in ("src/cuffs.blend", "skin.png"):  # as a fresh checkout does
        os.utime(path, (1, 1))
    put(Path("extra/.DS_Store"), b"litter")
    second = export(output=output)
    assert (second.opened, second.status, second.report) == ([], 1, first.report)
    assert (identities(Path("pack")), contents(Path(output))) == before


def test_a_moved_project_is_still_unchanged(tmp_path_factory, tmp_path, monkeypatch):
    export()
    monkeypatch.chdir(shutil.copytree(tmp_path, tmp_path_factory.mktemp("moved") / "project"))
    assert export().opened == []


def resave():
    bpy.data.objects["Cuffs"].data.vertices[0].co.x -= 0.01
    scenes.save("src/cuffs.blend")


CHANGES = {
    "file": resave,
    "image": lambda: paint("blue"),
    "library": lambda: save_library((0, 1, 0, 1)),
    "extra file": lambda: put(Path("extra/data/mypack/tags/items/keys.json"), {"values": ["minecraft:chain"]}),
    "new extra file": lambda: put(Path("extra/assets/mypack/lang/en_us.json"), {"a.b": "Extra"}),
    "removed extra file": lambda: Path("extra/data/mypack/tags/items/keys.json").unlink(),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_changed_input_rebuilds_only_its_file(what):
    export()
    before = contents(Path("pack"))
    CHANGES[what]()
    assert export().opened == ["cuffs.blend"]
    assert contents(Path("pack")) != before
    assert is_as_if_fresh()


def test_an_image_that_goes_and_comes_back():
    export()
    Path("skin.png").unlink()
    assert export().rules("error") == ["material.image-missing"]
    paint("blue")
    assert export().status == 0


@pytest.mark.parametrize("change", [lambda: paint("blue"), lambda: Path("skin.png").unlink(missing_ok=True), resave])
def test_a_save_during_the_build_is_not_missed(monkeypatch, change):
    stamp = cache.Cache.stamp
    with monkeypatch.context() as patch:
        patch.setattr(cache.Cache, "stamp", lambda self, source: (change(), stamp(self, source)))
        export()
    assert export().opened == ["cuffs.blend"]


def test_options_the_jar_the_code_and_blender_rebuild_everything(tmp_path, monkeypatch):
    def jar(command):
        return jars.jar(tmp_path, {jars.CLIP: jars.clip(command)})

    everything = export().opened
    options = []
    for option in (["--namespace", "mine"], ["--target", "biped"], ["--fix"], ["--mod", jar(jars.COMMAND)]):
        options += option
        assert export(*options).opened == everything
    assert export(*options, "--strict", "--jobs", "3").opened == []
    jar(jars.COMMAND.replace("example", "another.example"))
    assert export(*options).opened == everything
    assert any(b"another.example" in data for data in contents(Path("pack")).values())
    monkeypatch.setattr(cache, "_own_code", lambda: "later")
    assert export(*options).opened == everything
    monkeypatch.setattr(blends, "blender_version", lambda: "9.1.0")
    assert export(*options).opened == everything


def test_a_changed_output_is_put_right():
    export()
    next(Path("pack").rglob("plain.glb")).unlink()
    Path("pack/assets/mypack/lang/en_us.json").unlink()
    Path("pack/pack.mcmeta").unlink()
    assert export().opened == ["plain.blend"]
    put(Path("pack/assets/mypack/tiedup_items/cuffs.json"), b"edited")
    done = export()
    assert (done.opened, done.rules("warning")) == (["cuffs.blend"], ["pack.backup"])
    assert is_as_if_fresh()


def test_a_build_that_was_refused_is_not_taken_for_the_one_in_the_pack():
    export()
    resave()
    twin = put(Path("src/old/cuffs.blend"), Path("src/plain.blend").read_bytes())
    assert export().rules("error") == ["pack.duplicate-id"]
    twin.unlink()
    assert export().status == 0
    assert is_as_if_fresh()


def test_the_button_s_export_of_unsaved_work_is_not_taken_for_the_file():
    export()
    bpy.data.objects["Cuffs"].data.vertices[0].co.x -= 0.01
    scenes.export("pack")
    assert export().opened == ["cuffs.blend"]


def test_a_damaged_cache_is_no_cache():
    export()
    ledger = json.loads(Path("pack/.tiedup/ledger.json").read_bytes())
    one, other = ledger["builds"].values()
    one["findings"], other["keeps"] = [{"file": ""}], 7
    put(Path("pack/.tiedup/ledger.json"), ledger)
    done = export()
    assert (done.status, len(done.opened)) == (0, 2)
