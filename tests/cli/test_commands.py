"""The commands, their report and their exit status."""

import json
import os
import shutil
from pathlib import Path

import bpy
import pytest
from PIL import Image

from support import jars, scenes
from support.command import tiedup
from support.folders import backups, contents, put
from tiedup_blender.scene.data.assets import assets_of
from tiedup_blender.templates.starters import STARTERS

pytestmark = pytest.mark.usefixtures("scene")
DEFINITION = "assets/mypack/tiedup_items/cuffs.json"


@pytest.fixture
def pack(tmp_path):
    return tmp_path / "pack"


@pytest.fixture
def cuffs(scene):
    scenes.make_cuffs()
    return scenes.save()


@pytest.fixture
def unweighted(cuffs):
    bpy.data.objects["Cuffs"].vertex_groups["leftLowerArm"].remove([0])
    return scenes.save("loose.blend")


def test_the_report_is_that_of_the_design(cuffs, unweighted, pack, tmp_path):
    done = tiedup("export", cuffs, unweighted, "-o", pack, "--json", "--report", tmp_path / "new/report.json")
    assert (done.status, done.err, list(done.report)) == (1, "", ["ok", "findings", "files"])
    assert done.report == json.loads((tmp_path / "new/report.json").read_bytes())
    (error,) = (each for each in done.report["findings"] if each["severity"] == "error")
    assert list(error) == ["rule", "severity", "asset", "file", "message", "hint"]
    assert (error["rule"], error["asset"], error["file"]) == ("weights.unweighted", "loose", str(unweighted))
    assert done.report["ok"] is False
    assert DEFINITION in done.report["files"]
    assert done.report["files"] == sorted(contents(pack))
    assert not any("loose" in path for path in contents(pack))


def test_text_is_grouped_and_ends_in_a_summary(unweighted, pack):
    lines = tiedup("export", unweighted, "-o", pack).out.splitlines()
    assert lines[:2] == [f"loose ({unweighted})", "  error: Unweighted vertices [weights.unweighted]"]
    assert lines[-1].startswith("Exported 0 assets from 1 file")
    assert "1 error" in lines[-1]
    assert not pack.exists()


def test_strict_fails_on_a_warning_and_still_writes(cuffs, pack):
    assert tiedup("export", cuffs, "-o", pack, "--strict").status == 0
    bpy.data.actions["PlayerArmature|Struggle"].name = "PlayerArmature|Juggle_Slowly"
    scenes.save()
    assert tiedup("check", cuffs).status == 0
    done = tiedup("export", cuffs, "-o", pack, "--strict", "--json")
    assert (done.status, done.report["ok"], done.rules("warning")) == (1, False, ["clip.unknown"])
    assert "PlayerArmature|Juggle_Slowly" in scenes.Pack(pack).glb().animations


@pytest.mark.fires("scene.fixed")
def test_fix_mends_the_export_and_never_the_file(unweighted, pack):
    before = unweighted.read_bytes()
    done = tiedup("export", unweighted, "-o", pack, "--fix", "--json")
    assert done.status == 0, done.out
    fixes = [each["message"] for each in done.report["findings"] if each["rule"] == "scene.fixed"]
    assert any(each.startswith("weights.unweighted") for each in fixes)
    assert unweighted.read_bytes() == before
    assert tiedup("export", unweighted, "-o", pack).status == 1


def test_namespace_target_and_mod(cuffs, pack, tmp_path):
    done = tiedup("export", cuffs, "-o", pack, "--namespace", "mine", "--target", "biped", "--json")
    assert "data/mine/tiedup_items/cuffs.json" in contents(pack)
    assert "target.unconfirmed" in done.rules()
    jar = jars.jar(tmp_path / "game/mods", {jars.ARMATURE: jars.armature(), jars.CLIP: jars.clip()})
    for mod in (jar, tmp_path / "game"):
        assert tiedup("export", cuffs, "-o", pack, "--mod", mod, "--strict").status == 0
        clips = [data for path, data in contents(pack).items() if "/animations/" in path]
        assert clips
        assert all(jars.ARMATURE_ARGUMENT.encode() in data for data in clips)
    assert not any("/mine/" in path for path in contents(pack))


def test_a_jar_that_is_not_the_mod_changes_nothing(cuffs, pack, tmp_path):
    done = tiedup("export", cuffs, "-o", pack, "--mod", jars.jar(tmp_path, {"assets/other/a.json": b"{}"}))
    assert "no assets/tiedup/" in done.refusal
    assert (done.opened, pack.exists()) == ([], False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "required"),
        (["bake"], "invalid choice"),
        (["export"], "at least one PATH"),
        (["export", ""], "cannot be empty"),
        (["export", "a.blend", "--jobs", "0"], "from 1 up"),
        (["export", "a.blend", "--target", "new"], "classic"),
        (["export", "a.blend", "--namespace", "My Pack"], "as in 'my_pack'"),
        (["export", "a.blend", "--namespace", "../up"], "not a valid namespace"),
        (["export", "a.blend", "--namespace", ""], "not a valid namespace"),
        (["export", "a.blend", "--mod", "gone.jar"], "Cannot open gone.jar"),
        (["export", "gone.blend"], "Cannot open gone.blend"),
        (["export", "two\nlines.blend"], "Cannot open two lines.blend"),
        (["export", "."], "no .blend file"),
        (["check", "gone.glb"], "Cannot open gone.glb"),
        (["check", "x" * 300], "too long"),
        (["new", "sofa", "-o", "a.blend"], "wrist_cuffs"),
        (["new", "wrist-cufs", "-o", "a.blend"], "the nearest is wrist_cuffs"),
        (["new", "chair", "-o", "a.txt"], "must be a .blend"),
        (["preview", "gone", "-o", "a.png"], "Cannot open gone"),
        (["preview", "gone.blend", "-o", "a.png"], "Cannot open gone.blend"),
        (["preview", ".", "-o", "a.jpg"], "must be a .png"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_wrong_usage_gets_one_line(arguments, cause):
    done = tiedup(*arguments)
    assert cause in done.refusal
    assert (done.out, list(Path().iterdir())) == ("", [])


def test_wrong_usage_still_gives_a_script_its_object():
    done = tiedup("export", "--json", "--nonsense")
    assert (done.status, done.report["ok"], done.report["files"]) == (2, False, [])


def test_help():
    done = tiedup("new", "--help")
    assert done.status == 0
    assert all(name in done.out for name in STARTERS)


def compressed(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path.with_name("small.blend")), compress=True, copy=True)
    return path.with_name("small.blend").read_bytes()


SPOILT = {
    "empty": (lambda path: b"", "it is empty"),
    "text": (lambda path: b"<html>Not found</html>", "not a .blend file"),
    "header": (lambda path: path.read_bytes()[:24], "damaged"),
    "half": (lambda path: path.read_bytes()[: path.stat().st_size // 2], "damaged"),
    "compressed header": (lambda path: compressed(path)[:9], "damaged"),
    "compressed half": (lambda path: (data := compressed(path))[: len(data) // 2], "damaged"),
    "lfs": (lambda path: b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
    "newer": (
        lambda path: b"BLENDER17-01v0901" + bytes(64),
        "Blender 9.1 saved the file, and this is Blender {}.{}".format(*bpy.app.version),
    ),
}


@pytest.mark.parametrize("how", SPOILT)
def test_a_file_that_cannot_be_opened_keeps_its_last_export(cuffs, pack, how):
    """Blender still has the good file open under the same name, and must not export that."""
    tiedup("export", cuffs, "-o", pack)
    before = contents(pack)
    spoil, cause = SPOILT[how]
    cuffs.write_bytes(spoil(cuffs))
    done = tiedup("export", cuffs, "-o", pack)
    assert f"Cannot open {cuffs}" in done.refusal
    assert cause in done.refusal
    assert contents(pack) == before


@pytest.mark.fires("pack.unreadable")
def test_one_bad_file_or_asset_does_not_stop_the_others(cuffs, pack, tmp_path):
    put(tmp_path / "a_bad.blend", b"junk")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.tiedup.new_item(starter="blank")
    bpy.ops.tiedup.new_item(starter="collar")
    scenes.save("both.blend")
    done = tiedup("export", tmp_path, "-o", pack, "--json")
    assert (done.status, done.rules("error")) == (2, ["pack.unreadable", "mesh.missing"])
    assert sorted(path.stem for path in pack.glob("assets/*/tiedup_items/*")) == ["collar", "cuffs"]


def test_a_file_with_no_asset_fails_unless_it_only_lies_beside_others(cuffs, pack, tmp_path):
    library = scenes.save("library.blend")
    tiedup("export", tmp_path, "-o", pack)
    bpy.ops.wm.read_homefile(use_empty=True)
    scenes.save(library)
    done = tiedup("export", library, "-o", pack, "--json")
    assert (done.status, done.rules()) == (1, ["rig.missing"])
    assert any("library" in path for path in contents(pack))
    done = tiedup("export", tmp_path, "-o", pack, "--json", "--strict")
    assert (done.status, "rig.missing" in done.rules("note")) == (0, True)
    assert not any("library" in path for path in contents(pack))


def test_a_folder_is_followed_but_an_empty_one_removes_nothing(cuffs, pack, tmp_path):
    folder = tmp_path / "models"
    for name in ("a.blend", "deep/b.blend", "a.blend1", "._a.blend", ".trash/c.blend"):
        put(folder / name, cuffs.read_bytes())
    assert tiedup("export", folder, folder / "a.blend", "-o", pack).opened == ["a.blend", "b.blend"]
    shutil.rmtree(folder / "deep")
    tiedup("export", folder, "-o", pack)
    (folder / "a.blend").unlink()
    assert "no .blend file" in tiedup("export", folder, "-o", pack).refusal
    assert [path.stem for path in pack.glob("assets/*/tiedup_items/*")] == ["a"]


@pytest.mark.parametrize("starter", ["collar", "chair", "stand_walk"])
def test_a_bad_namespace_in_the_file_is_a_finding(pack, tmp_path, starter):
    tiedup("new", starter, "-o", tmp_path / "a.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.context.scene.tiedup.namespace = "../../Up"
    done = tiedup("export", scenes.save("a.blend"), "-o", pack, "--json")
    assert (done.status, set(done.rules("error")), pack.exists()) == (1, {"definition.location"}, False)


@pytest.mark.parametrize("output", ["cuffs.blend", "cuffs.blend/pack", "cuffs.blend/pack.zip"])
def test_an_output_that_cannot_be_is_refused_before_the_work(cuffs, tmp_path, output):
    done = tiedup("export", cuffs, "-o", tmp_path / output)
    assert "is a file, not a folder" in done.refusal
    assert done.opened == []


def test_a_read_only_folder(cuffs, pack):
    pack.mkdir(0o500)
    if os.access(pack, os.W_OK):
        pytest.skip("this user may write anywhere")
    assert "read-only" in tiedup("export", cuffs, "-o", pack).refusal


def test_a_report_that_cannot_be_written_is_said(cuffs):
    done = tiedup("check", cuffs, "--json", "--report", cuffs / "report.json")
    assert "Cannot write" in done.refusal
    assert done.report["ok"] is False


@pytest.mark.fires("clip.script-driver")
def test_scripts_in_a_file_never_run(cuffs, pack, tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    script = bpy.data.texts.new("start.py")
    script.from_string(touch)
    script.use_module = True
    bone = bpy.data.objects["PlayerArmature"].pose.bones["leftUpperArm"]
    bone.driver_add("location", 0).driver.expression = f"{touch} or 0"
    scenes.save()
    (tmp_path / "ran").unlink(missing_ok=True)
    done = tiedup("export", cuffs, "-o", pack, "--fix", "--json")
    assert not (tmp_path / "ran").exists()
    assert "clip.script-driver" in done.rules("warning")


@pytest.mark.parametrize(
    ("name", "asset_id"),
    [("Iron Cuffs.BLEND", "iron_cuffs"), ("Наручники.blend", "naruchniki"), ("l'été [1] $x.blend", "lete_1_x")],
)
def test_any_name_gives_a_valid_id(cuffs, tmp_path, name, asset_id):
    blend = put(tmp_path / "мои é" / name, cuffs.read_bytes())
    output = tmp_path / "выход é.zip"
    done = tiedup("export", blend.parent, "-o", output, "--json")
    assert {each["file"] for each in done.report["findings"]} == {str(blend)}
    assert json.loads(contents(output)[f"assets/mypack/tiedup_items/{asset_id}.json"])["display_name"] == blend.stem


def test_check_takes_every_kind_of_path(cuffs, unweighted, pack, tmp_path):
    for output in (pack, tmp_path / "pack.zip"):
        tiedup("export", cuffs, "-o", output)
    (glb,) = pack.rglob("*.glb")
    done = tiedup("check", "--strict", pack, tmp_path / "pack.zip", glb, pack / DEFINITION)
    assert (done.status, done.opened) == (0, [])
    (tmp_path / "assets").mkdir()  # a project may well have one
    before = contents(tmp_path)
    done = tiedup("check", tmp_path, "--json")
    assert (done.status, done.rules("error"), done.report["files"]) == (1, ["weights.unweighted"], [])
    assert contents(tmp_path) == before

    glb.write_bytes(glb.read_bytes()[:500])
    assert tiedup("check", glb, "--json").rules("error") == ["glb.structure"]
    done = tiedup("check", pack, tmp_path / "pack.zip", "--json")
    assert done.status == 1
    assert all(each["file"].startswith(str(pack)) for each in done.report["findings"])


def test_one_id_in_two_files(cuffs, pack, tmp_path):
    twin = put(tmp_path / "old/cuffs.blend", cuffs.read_bytes())
    for command in (["check"], ["export", "-o", pack]):
        done = tiedup(*command, tmp_path, "--json")
        (message,) = (each["message"] for each in done.report["findings"] if each["rule"] == "pack.duplicate-id")
        assert (done.status, str(cuffs) in message, str(twin) in message) == (1, True, True)


def test_new_keeps_a_file_that_is_in_the_way(tmp_path):
    blend = put(tmp_path / "chair.blend", b"mine")
    assert "is kept as" in tiedup("new", "chair", "-o", blend).out
    assert backups(tmp_path) == {"chair.blend": b"mine"}
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    assert [(asset.kind, asset.id) for asset in assets_of(bpy.context.scene)] == [("furniture", "chair")]


def test_an_imported_pack_exports_again(cuffs, pack, tmp_path):
    tiedup("export", cuffs, "-o", pack)
    put(pack / "data/mypack/tags/items/keys.json", {"values": []})
    assert tiedup("import", pack, "-o", tmp_path / "work/back.blend").status == 0
    assert tiedup("export", tmp_path / "work", "-o", tmp_path / "again").status == 0
    assert contents(tmp_path / "again").keys() == contents(pack).keys()
    assert scenes.Pack(tmp_path / "again").definition() == scenes.Pack(pack).definition()


def test_an_import_that_fails_writes_nothing(tmp_path):
    for file in (tmp_path / "gone.glb", put(tmp_path / "bad.glb", b"glTF"), put(tmp_path / "bad.geo.json", b"{")):
        assert file.name in tiedup("import", file, "-o", tmp_path / "a.blend").refusal
    assert not (tmp_path / "a.blend").exists()


def test_a_blend_is_previewed_as_its_pack(cuffs, unweighted, pack, tmp_path):
    tiedup("export", cuffs, "-o", pack)
    statuses = [
        tiedup("preview", path, "-o", tmp_path / f"{path.stem}.png").status for path in (cuffs, pack, unweighted)
    ]
    assert statuses == [0, 0, 1]
    assert (tmp_path / "cuffs.png").read_bytes() == (tmp_path / "pack.png").read_bytes()
    assert not (tmp_path / "loose.png").exists()


@pytest.mark.thorough
def test_the_demo_is_strictly_right_and_is_what_the_button_gives(tmp_path):
    demo = tmp_path / "demo"
    assert tiedup("demo", "-o", demo).status == 0
    assert {path.stem for path in demo.glob("*.blend")} == STARTERS.keys() - {"blank", "blank_furniture"}
    assert tiedup("check", "--strict", demo / "pack").status == 0
    with Image.open(demo / "preview.png") as sheet:
        assert sheet.getcolors(50) is None
    for blend in demo.glob("*.blend"):
        bpy.ops.wm.open_mainfile(filepath=str(blend))
        bpy.context.scene.tiedup.namespace = "demo"
        scenes.export("button")
    assert contents(tmp_path / "button") == contents(demo / "pack")


def test_an_import_whose_blend_cannot_be_written_leaves_no_extra_files(cuffs, pack, tmp_path):
    tiedup("export", cuffs, "-o", pack)
    put(pack / "CREDITS.md", b"Us")
    put(tmp_path / "to/a.blend", b"mine")
    put(tmp_path / "to/.tiedup", b"in the way of its backup")
    assert "Cannot write" in tiedup("import", pack, "-o", tmp_path / "to/a.blend").refusal
    assert sorted(path.name for path in (tmp_path / "to").iterdir()) == [".tiedup", "a.blend"]


def test_a_report_replaces_only_a_report(cuffs, tmp_path):
    mine = put(tmp_path / "notes/a.blend", b"mine")
    said = ["is kept as" in tiedup("check", "--report", mine, path).out for path in (cuffs, tmp_path / "gone.glb")]
    assert (said, backups(mine.parent)) == ([True, False], {"a.blend": b"mine"})
