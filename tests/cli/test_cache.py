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
    monkeypatch.setattr(cache, "own_code", lambda: "later")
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


@pytest.mark.skipif(os.name != "posix", reason="making a link needs a privilege")
@pytest.mark.parametrize("name", ["skin.png", "library.blend", "extra"])
def test_a_link_that_is_turned_is_noticed(name):
    Path(name).rename("first")
    Path(name).symlink_to("first")
    export()
    Path(name).unlink()
    CHANGES[{"skin.png": "image", "library.blend": "library", "extra": "extra file"}[name]]()
    Path(name).rename("second")
    Path(name).symlink_to("second")
    assert export().opened == ["cuffs.blend"]


@pytest.mark.skipif(not hasattr(bpy.types, "GeometryNodeImportOBJ"), reason="this Blender has no Import nodes")
def test_a_file_that_geometry_nodes_import_is_an_input_and_a_computed_path_is_never_skipped():
    tree = bpy.data.node_groups.new("Import", "GeometryNodeTree")
    tree.use_fake_user = True
    path = tree.nodes.new("GeometryNodeImportOBJ").inputs[0]
    path.default_value = "//../ring.obj"
    scenes.save("src/cuffs.blend")
    export()
    assert export().opened == []
    put(Path("ring.obj"), b"v 0 0 0")
    assert export().opened == ["cuffs.blend"]
    tree.links.new(tree.nodes.new("FunctionNodeInputString").outputs[0], path)
    scenes.save("src/cuffs.blend")
    assert export().opened == export().opened == ["cuffs.blend"]


def test_a_copied_project_follows_its_absolute_paths(tmp_path_factory, tmp_path, monkeypatch):
    bpy.data.images["skin.png"].filepath = str(tmp_path / "skin.png")
    bpy.ops.wm.save_mainfile(relative_remap=False)
    export()
    copy = shutil.copytree(tmp_path, tmp_path_factory.mktemp("copied") / "project")
    paint("blue")
    monkeypatch.chdir(copy)
    assert export().opened == ["cuffs.blend"]


def test_a_library_that_goes_and_comes_back():
    export()
    before = contents(Path("pack"))
    Path("library.blend").rename("away")
    assert export().rules("error") == export().rules("error") == ["scene.missing-library"]
    assert contents(Path("pack")) == before
    Path("away").rename("library.blend")
    assert export().status == 0


def test_a_skipped_file_is_still_checked_against_the_pack():
    export()
    put(Path("pack/assets/mypack/textures/item/plain_icon.png.mcmeta"), b"{")
    done = export()
    assert (done.opened, done.status, done.rules("error")) == ([], 1, ["pack.json"])


def test_a_later_save_that_the_button_exports_meanwhile_is_not_undone(monkeypatch):
    export()
    build, meanwhile = blends.Batch._build, [lambda: (resave(), scenes.export("pack"))]

    def overtaken(*arguments):
        built = build(*arguments)
        while meanwhile:
            meanwhile.pop()()
        return built

    monkeypatch.setattr(blends.Batch, "_build", overtaken)
    assert export().status == 0
    assert is_as_if_fresh()
