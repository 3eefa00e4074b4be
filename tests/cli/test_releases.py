"""A release never changes once it is made, and holds nothing that was not meant to ship."""

import json
import shutil
from pathlib import Path

import bpy
import pytest

from support import scenes
from support.command import tiedup
from support.folders import backups, contents, identities, put
from support.imports import start_again
from support.paths import ROOT
from support.pictures import SECRET, jpeg_with_a_path, png_with_a_path
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.templates import starters

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
DIST, RECORD = Path("dist"), Path("tiedup.releases.json")
BOTH = 'targets = ["classic", "biped"]\nmute = ["target.unconfirmed"]\n'


def settings(version="1.0.0", more=""):
    put(Path("tiedup.toml"), f'namespace = "iron"\nversion = "{version}"\n{more}'.encode())


def blend(name, path="a.blend"):
    start_again()
    ops.new_item(starter="blank", name=name)
    ops.add_band(on="NECK")
    active_asset(bpy.context).stated.regions = {"NECK"}
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return scenes.save(path)


def only_extras(version, text):
    """A project that needs no Blender."""
    settings(version, 'extra_files = "extra"\n')
    put(Path("extra/CREDITS.md"), text)


def state():
    return identities(DIST), RECORD.read_bytes()


def test_other_content_under_a_released_version_is_refused_until_it_is_to_be_replaced():
    settings()
    blend("Collar")
    tiedup("release")
    first, before = contents(DIST), state()
    blend("Choker")
    assert "Version 1.0.0 has been released with other content" in tiedup("release").refusal
    assert state() == before
    assert tiedup("release", "--replace").status == 0
    assert backups(DIST) == first
    assert "assets/iron/tiedup_items/choker.json" in contents(DIST / "iron-1.0.0-classic.zip")


def test_the_button_refuses_too():
    only_extras("1.0.0", b"Ann")
    tiedup("release")
    only_extras("1.0.0", b"Bea")
    with pytest.raises(RuntimeError, match="Raise version"):
        ops.release()
    ops.release(replace=True)
    assert contents(DIST / "iron-1.0.0-classic.zip")["CREDITS.md"] == b"Bea"


def test_either_the_record_or_the_zips_are_enough_to_tell():
    for version in ("1", "2", "3", "4"):
        only_extras(version, version.encode())
        tiedup("release")
    only_extras("1", b"other")
    RECORD.rename("kept")
    assert "iron-1-classic.zip is there already" in tiedup("release").refusal
    Path("kept").rename(RECORD)
    shutil.rmtree(DIST)
    assert "Version 1 has been released" in tiedup("release").refusal
    assert not DIST.exists()


def test_the_same_content_again_changes_nothing_even_for_an_earlier_version():
    for version in ("1", "2"):
        only_extras(version, version.encode())
        tiedup("release")
    put(DIST / "iron-1-changes.txt", b"My own words")
    before = state()
    only_extras("1", b"1")
    assert tiedup("release").status == 0
    assert state() == before


def test_each_target_may_be_released_by_itself():
    settings(more=BOTH)
    blend("Collar")
    assert [tiedup("release", *words).status for words in (["--target", "biped"], ["--target", "classic"], [])] == [
        0
    ] * 3
    (release,) = json.loads(RECORD.read_bytes())["releases"]
    assert list(release["packs"]) == ["biped", "classic"]


def test_a_version_keeps_its_content_for_another_target_too():
    settings(more=BOTH)
    blend("Collar")
    tiedup("release", "--target", "classic")
    before = state()
    settings(more=f'{BOTH}[items."*"]\nescape_difficulty = 9\n')
    assert (tiedup("release", "--target", "biped").status, state()) == (2, before)


@pytest.mark.parametrize("name", ["a.blend@", "#notes.txt#", "a.spp", "assets/iron/textures/a.ora", "a.pxo"])
def test_a_working_file_stays_out(name):
    only_extras("1.0.0", b"Thanks")
    put(Path("extra", name), b"layers")
    assert tiedup("release").status == 0
    assert name not in contents(DIST / "iron-1.0.0-classic.zip")


def test_a_record_with_no_digests_of_its_packs_goes_by_its_assets():
    settings()
    blend("Collar")
    tiedup("release")
    record = json.loads(RECORD.read_bytes())
    del record["releases"][0]["packs"]
    for name, status in (("COLLAR", 2), ("Collar", 0)):
        put(RECORD, record)
        shutil.rmtree(DIST, ignore_errors=True)
        blend(name)
        assert tiedup("release").status == status


def test_with_no_targets_a_release_is_for_the_one_that_its_files_choose():
    settings()
    blend("Collar")
    bpy.context.scene.tiedup.target = "biped"
    scenes.save("a.blend")
    tiedup("release")
    assert "data/iron/tiedup_items/collar.json" in contents(DIST / "iron-1.0.0-biped.zip")
    assert not list(DIST.glob("*classic*"))


def test_check_judges_every_target():
    settings(more=BOTH)
    ops.new_context(context_name="hop_walk")
    file = scenes.save("a.blend")
    start_again()
    for paths in ([], [file]):
        assert tiedup("check", "--json", *paths).rules("warning") == ["target.unsupported"]
    assert tiedup("check", "--strict", "--target", "classic").status == 0


def test_a_submodule_leaves_the_pack_until_it_is_named():
    """As in the manual's workflow, whose cache holds the last export."""
    settings()
    blend("Collar")
    blend("Sample", "tiedup-blender/tests/sample.blend")
    start_again()  # or the command would take the open file
    output = Path("out/pack.zip").absolute()

    def shipped():
        outcome = tiedup("export", "-o", output)
        return {Path(path).stem for path in contents(output) if "/tiedup_items/" in path}, outcome.out

    tiedup("release")
    assert shipped()[0] == {"collar", "sample"}
    shutil.copy(ROOT / "blender_manifest.toml", "tiedup-blender")
    ids, said = shipped()
    assert (ids, "not searched" in said, "had iron:sample, which is gone" in said) == ({"collar"}, True, True)
    settings(more='sources = [".", "tiedup-blender"]\n')
    ids, said = shipped()
    assert (ids, "not searched" in said) == ({"collar", "sample"}, False)


def test_nothing_that_is_written_says_where_the_artist_keeps_things(tmp_path):
    settings(more='icon = "logo.png"\nextra_files = "extra"\n')
    for name in ("logo.png", "icon.png", "skin.png", "extra/assets/iron/textures/item/more.png"):
        put(Path(name), png_with_a_path())
    put(Path("extra/README.jpg"), jpeg_with_a_path())
    for name in ("assets/iron/textures/item/more.psd", "old.blend1", "CREDITS.md~", "tiedup-1.0.jar"):
        put(Path("extra", name), SECRET)
    blend("Collar")
    icon, skin = (bpy.data.images.load(str(tmp_path / name)) for name in ("icon.png", "skin.png"))
    bpy.context.object.active_material = scenes.make_material("skin", image=skin)
    own = active_asset(bpy.context).settings
    own.icon_mode, own.icon_image, own.texture_image = "IMAGE", icon, skin
    scenes.save("a.blend")
    outcome = tiedup("export", tmp_path, "--json")
    assert (outcome.status, outcome.rules("note").count("pack.folder")) == (0, 4)
    assert tiedup("export", tmp_path).opened == []
    tiedup("release")
    put(Path("out/assets/iron/textures/item/by_hand.png"), png_with_a_path())
    ops.export_client_zip(filepath=str(tmp_path / "client.zip"))
    ops.export_bedrock(filepath=str(tmp_path / "bedrock/a.geo.json"))
    written = {
        str(path): path.read_bytes() for top in ("out", "bedrock") for path in Path(top).rglob("*") if path.is_file()
    }
    del written[str(Path("out/assets/iron/textures/item/by_hand.png"))]
    written |= (
        contents(Path("client.zip")) | contents(DIST / "iron-1.0.0-classic.zip") | {"record": RECORD.read_bytes()}
    )
    assert {"pack.png", "README.jpg", "assets/iron/textures/item/by_hand.png"} <= written.keys()
    assert [name for name, data in written.items() if SECRET in data or tmp_path.name.encode() in data] == []


def test_a_demo_inside_a_project_is_no_part_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(starters, "STARTERS", {"collar": starters.STARTERS["collar"]})
    only_extras("1", b"Us")
    assert tiedup("demo", "-o", tmp_path / "demo").status == tiedup("release").status == 0
    assert contents(DIST / "iron-1-classic.zip").keys() == {"pack.mcmeta", "CREDITS.md"}
