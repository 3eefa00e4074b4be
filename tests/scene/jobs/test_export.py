"""The Export button on a whole pack, Install to Game and the client zip."""

import json
from pathlib import Path

import bpy
import pytest

from support import jars, scenes
from support.folders import backups, contents, put
from tiedup_blender.scene.data.assets import assets_of
from tiedup_blender.scene.jobs import live
from tiedup_blender.scene.jobs.session import SESSION

ops = bpy.ops.tiedup
LANG = "assets/mypack/lang/en_us.json"


@pytest.fixture
def collar(scene):
    """A saved file with a chair and a collar, which is active."""
    ops.new_furniture(starter="chair")
    ops.new_item(starter="collar")
    scenes.save("both.blend")
    return next(asset for asset in assets_of(scene) if asset.id == "collar")


def names(pack):
    return json.loads(pack.files[LANG])


def halves(folder):
    return {path.partition("/")[0] for path in contents(Path(folder))}


def test_the_button_exports_one_asset_and_leaves_the_other(collar):
    assert list(names(scenes.export())) == ["item.mypack.collar"]
    scenes.export(everything=True)
    collar.stated.display_name, collar.settings.asset_id = "Ошейник", "band"
    pack = scenes.export()
    assert names(pack) == {"furniture.mypack.chair": "Chair", "item.mypack.band": "Ошейник"}
    assert pack.files == scenes.export("fresh", everything=True).files
    assert pack.files == contents(scenes.export("pack.zip", everything=True).folder)


def test_a_removed_asset_leaves_the_pack(collar):
    scenes.export(everything=True)
    ops.remove_asset()
    assert not any("collar" in path for path in scenes.export().files)


def test_an_asset_with_an_error_keeps_its_files_and_stops_no_other(collar, scene):
    before = scenes.export().files
    collar.settings.asset_id, collar.stated.regions = "band", set()
    with pytest.raises(RuntimeError, match="Not exported: Collar"):
        scenes.export(everything=True)
    after = scenes.Pack("pack").files
    assert all(after[path] == data for path, data in before.items() if path != LANG)
    assert "data/mypack/tiedup_furniture/chair.json" in after
    assert not SESSION.last_export(collar).is_written
    assert [last.is_written for last in SESSION.exports.values()].count(True) == 1


def test_one_id_twice_names_both(collar):
    collar.settings.asset_id = "chair"
    with pytest.raises(RuntimeError, match="Collar and Chair have one id"):
        scenes.export()
    assert not Path("pack").exists()


def test_an_unsaved_file_follows_a_rename(scene):
    ops.new_item(starter="collar")
    ops.export()
    assets_of(scene)[0].settings.asset_id = "band"
    ops.export()
    assert [path.stem for path in Path("TiedUp/out").rglob("*.glb")] == ["band"]


def test_the_panel_hears_of_a_backup(collar):
    put(Path("pack/pack.mcmeta"), b"mine")
    scenes.export()
    assert [each.rule for each in SESSION.of_pack] == ["pack.backup"]
    assert backups(Path("pack")) == {"pack.mcmeta": b"mine"}


def test_extra_files_go_along_and_a_broken_one_stops_no_asset(collar, scene):
    scene.tiedup.extra_files = "//extra"
    put(Path("extra", LANG), {"a.b": "Extra"})
    assert names(scenes.export())["a.b"] == "Extra"
    put(Path("extra", LANG), b"{")
    collar.stated.display_name = "Band"
    collar.settings.asset_id = "collar"
    with pytest.raises(RuntimeError, match="not valid JSON"):
        scenes.export()
    assert names(scenes.Pack("pack")) == {"a.b": "Extra", "item.mypack.collar": "Band"}
    assert [each.rule for each in SESSION.of_pack] == ["pack.json"]


def test_an_output_that_cannot_be_written(collar):
    with pytest.raises(RuntimeError, match="is a file, not a folder"):
        scenes.export("both.blend/pack")


def test_install_needs_a_game_folder(collar, preferences):
    assert ops.install.poll()
    preferences.game_folder = ""
    assert not ops.install.poll()


def test_install_classic(collar, preferences, tmp_path):
    ops.install()
    assert halves("game/resourcepacks/mypack") == {"assets", "pack.mcmeta"}
    assert ("F3+T" in SESSION.installed, "choose one" in SESSION.installed) == (True, True)
    preferences.world = str(tmp_path / "game/saves/world")
    ops.install()
    installed = contents(Path("game/resourcepacks/mypack")) | contents(Path("game/saves/world/datapacks/mypack"))
    assert installed == contents(Path("out"))
    assert "/reload" in SESSION.installed


def test_install_follows_the_jar_in_the_game_folder(collar, preferences, tmp_path):
    jars.jar(tmp_path / "game/mods", {jars.ARMATURE: jars.armature(), jars.CLIP: jars.clip()})
    ops.install()
    installed = contents(Path("game/config/tiedup/packs/mypack"))
    assert installed == contents(Path("out"))
    assert "data/mypack/tiedup_items/collar.json" in installed


@pytest.mark.parametrize("output", ["//out", "//out.zip"])
def test_the_client_zip_has_only_assets(collar, scene, output):
    scene.tiedup.output = output
    ops.export_client_zip(filepath="client.zip")
    whole = contents(Path(output[2:]))
    assert halves(output[2:]) == {"assets", "data", "pack.mcmeta"}
    assert contents(Path("client.zip")) == {path: data for path, data in whole.items() if not path.startswith("data/")}


def test_the_client_zip_cannot_replace_the_pack(collar, scene):
    scene.tiedup.output = "//out.zip"
    with pytest.raises(RuntimeError, match="the pack itself"):
        ops.export_client_zip(filepath="out.zip")
    assert "data" in halves("out.zip")


def test_what_only_the_pack_shows_stops_the_button_and_is_listed_with_its_asset(collar):
    collar.stated.texture = "mypack:textures/item/absent.png"
    with pytest.raises(RuntimeError, match=r"Not exported: Collar\. texture is"):
        scenes.export(everything=True)
    assert [found.rule for found in SESSION.findings(collar) if found.severity == "error"] == ["pack.reference"]
    assert not any("collar" in path for path in contents(Path("pack")))


def test_an_error_in_somebody_else_s_file_is_told_and_stops_nothing(collar, capfd):
    put(Path("pack/data/mypack/recipes/theirs.json"), b"{")
    assert scenes.export().definition("collar")
    assert [(found.rule, found.severity) for found in SESSION.of_pack] == [("pack.json", "error")]
    assert "The pack has 1 error. data/mypack/recipes/theirs.json" in capfd.readouterr().out


def test_a_live_refresh_keeps_the_findings_of_heavy_rules_until_they_are_muted(scene):
    ops.new_item()
    (asset,) = assets_of(scene)
    asset.meshes[0].modifiers.new("Again", "ARMATURE").object = asset.rig
    assert scenes.findings("mesh.not-as-shown")
    live.refresh()
    assert "mesh.not-as-shown" in [found.rule for found in SESSION.findings(asset)]
    asset.settings.muted.add().name = "mesh.not-as-shown"
    live.refresh()
    assert "mesh.not-as-shown" not in [found.rule for found in SESSION.findings(asset)]
