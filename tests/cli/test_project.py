"""A pack of many files: its settings, its releases, the kinds that are only clips, and its gallery."""

import json
import zipfile
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image, ImageSequence

from support import layout, scenes
from support.command import run, tiedup
from support.folders import contents, put
from support.imports import bring_in, start_again
from support.models import png
from tiedup_blender.scene.data.assets import active_asset

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
LIBRARY = "iron:models/gltf/templates/arm_clips.glb"


def settings(version="1.0.0", more=""):
    lines = (
        f'namespace = "iron"\nversion = "{version}"\ntargets = ["classic", "biped"]\nmute = ["target.unconfirmed"]\n'
    )
    Path("tiedup.toml").write_text(lines + more, encoding="utf-8")


def save(name):
    Path(name).parent.mkdir(exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).absolute()))


def blend(starter, name):
    start_again()
    ops.new_item(starter=starter)
    save(name)


@pytest.mark.fires("pack.id-removed")
def test_releases_remember_their_ids():
    settings(more='icon = "logo.png"\n')
    put(Path("logo.png"), png())
    blend("blindfold", "models/blindfold.blend")
    blend("collar", "models/collar.blend")
    assert "Added: iron:blindfold, iron:collar" in run("release", "--strict").out
    first, record = contents(Path("dist")), Path("tiedup.releases.json").read_bytes()
    names = zipfile.ZipFile("dist/iron-1.0.0-biped-client.zip").namelist()
    assert "pack.png" in names
    assert not any(name.startswith("data/") for name in names)
    assert ops.release() == {"FINISHED"}
    assert (contents(Path("dist")), Path("tiedup.releases.json").read_bytes()) == (first, record)

    active_asset(bpy.context).stated.display_name = "Choker"
    ops.fix(index=[found.rule for found in scenes.findings()].index("pack.id-removed"))
    assert (active_asset(bpy.context).id, scenes.findings("pack.id-removed")) == ("collar", [])
    save("models/collar.blend")
    Path("models/blindfold.blend").unlink()
    settings("1.1.0")
    refused = run("release", "--strict", "--json")
    assert (refused.status, refused.rules("warning"), contents(Path("dist"))) == (1, ["pack.id-removed"], first)
    assert "Changed: iron:collar\nRemoved: iron:blindfold" in run("release").out
    assert run("export", "--strict").status == 0


def test_a_path_that_is_not_there_stops_the_export_and_the_pack_stays():
    settings(more='extra_files = "extra"\n')
    put(Path("extra/CREDITS.md"), b"Us")
    assert run("export").status == 0
    before = contents(Path("out"))
    assert set(before) == {"pack.mcmeta", "CREDITS.md"}
    Path("extra").rename("moved")
    assert "extra_files is 'extra'" in run("export").refusal
    ops.new_item()
    with pytest.raises(RuntimeError, match="extra_files is 'extra'"):
        ops.export()
    assert contents(Path("out")) == before


def test_the_button_and_the_command_share_one_pack_and_follow_an_edit_of_the_file():
    blend("collar", "models/collar.blend")
    bpy.context.scene.tiedup.namespace = "iron"
    ops.create_project(directory=str(Path.cwd()))
    bpy.context.scene.tiedup.namespace = "typo"
    assert "Namespace: iron" in " ".join(filter(None, layout.draw_all().texts))
    ops.export()
    by_button = contents(Path("out"))
    assert run("export").status == 0
    assert contents(Path("out")) == by_button
    settings(more='creator = "Ann"\n')
    assert run("export").status == 0
    assert json.loads(Path("out/assets/iron/tiedup_items/collar.json").read_text())["creator"] == "Ann"


def test_files_with_two_titles_are_told():
    for starter in ("collar", "blindfold"):
        blend(starter, f"{starter}.blend")
        bpy.context.scene.tiedup.title = starter
        save(f"{starter}.blend")
    assert tiedup("export", Path.cwd(), "-o", "pack", "--json").rules("warning") == ["pack.settings"]


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_an_item_plays_a_library_of_another_file(target):
    settings()
    ops.new_clip_library(name="Arm Clips")
    ops.apply_pose(pose="wrists_behind")
    ops.generate_struggle()
    save("z_clips.blend")
    blend("wrist_cuffs", "cuffs.blend")
    active_asset(bpy.context).stated.animation_source = LIBRARY
    active_asset(bpy.context).rig.tiedup.clips.clear()
    save("cuffs.blend")
    outcome = run("export", "--target", target, "--json")
    assert outcome.rules("warning") + outcome.rules("error") == []
    files = contents(Path("out"))
    if target == "biped":
        idle = json.loads(files["data/iron/tiedup_items/wrist_cuffs.json"])["animations"]["living_motions"]["IDLE"]
        assert (idle["mode"], "Arm_L" in idle["joints"], "Leg_L" in idle["joints"]) == ("OVERLAY", True, False)
        assert "assets/iron/animmodels/animations/templates/arm_clips/struggle.json" in files
    else:
        start_again()
        library = next(asset for asset in bring_in("out") if asset.kind == "library")
        assert (library.id, [clip.name for clip in library.rig.tiedup.clips]) == ("arm_clips", ["Idle", "Struggle"])
        assert scenes.export("again", everything=True).files.keys() == files.keys()


@pytest.mark.fires("action.name", "action.roles")
def test_a_synced_action_for_two():
    bpy.context.scene.tiedup.target = "biped"
    ops.new_synced_action(name="Grab", players=2)
    action = active_asset(bpy.context)
    assert [str(found.severity) for found in scenes.findings("action.name")] == ["note"]
    action.settings.asset_id = "hurt"
    assert [str(found.severity) for found in scenes.findings("action.name")] == ["warning"]
    action.settings.asset_id, action.settings.priority = "capture_grab", "HIGHEST"
    assert scenes.complaints() <= {"target.unconfirmed"}
    pack = scenes.export()
    stated = pack.json("data/*/synced_actions/capture_grab.json")
    assert (stated["priority"], [role["role"] for role in stated["roles"]]) == ("HIGHEST", ["initiator", "target"])
    clips = [
        pack.json(f"assets/*/animmodels/animations/{role['clip'].partition(':')[2]}.json") for role in stated["roles"]
    ]
    assert clips[0]["animation"] != clips[1]["animation"]
    assert all("false#Z" in clip["constructor"]["invocation_command"] for clip in clips)
    action.seats[0].tiedup.clips.clear()
    assert scenes.findings("action.roles")


def test_an_item_with_two_recipes_and_a_texture_of_its_own():
    ops.new_item(starter="collar")
    own = active_asset(bpy.context).settings
    own.recipe.enabled, own.recipe.cell_0, own.texture_image = True, "leather", scenes.make_image()
    ops.add_row(rows="more_recipes")
    own.more_recipes[0].cell_0 = "string"
    pack = scenes.export()
    assert pack.json("data/*/recipes/collar_2.json")["key"] != pack.json("data/*/recipes/collar.json")["key"]
    assert "assets/" + pack.definition()["texture"].replace(":", "/") in pack.files


def test_a_gallery_keeps_names_as_text_and_clears_up_after_itself():
    ops.new_item(starter="collar", name="<b>[鎖](x)</b> | & Co")
    active_asset(bpy.context).settings.asset_id = "collar"
    ops.add_variant(name="Gold Collar", surface="GOLD")
    ops.gallery(directory="site")
    page, text = (Path("site", name).read_text("utf-8") for name in ("index.html", "index.md"))
    assert "&lt;b&gt;[鎖](x)&lt;/b&gt; | &amp; Co" in page
    assert r"## &lt;b&gt;\[鎖\](x)&lt;/b&gt; \| &amp; Co" in text
    assert (page.count("<article"), "<h3>Variants" in page) == (1, True)
    with Image.open("site/pictures/mypack/collar/turntable.png") as turntable:
        assert len({frame.tobytes() for frame in ImageSequence.Iterator(turntable)}) == 24
    alpha = np.array(Image.open("site/pictures/mypack/collar/portrait.png"))[..., 3]
    assert (alpha[0].max(), alpha[-1].max(), alpha.max()) == (0, 0, 255)
    ops.remove_variant()
    put(Path("site/pictures/mine.png"), b"")
    ops.gallery(directory="site")
    assert {path.parent.name for path in Path("site").rglob("*.png")} == {"collar", "pictures"}
    put(Path("own/index.html"), b"Mine")
    with pytest.raises(RuntimeError, match="not a gallery's"):
        ops.gallery(directory="own")


def test_init_install_and_version():
    assert run("--version").out.startswith("tiedup 0.")
    assert run("init", "--namespace", "iron").status == 0
    blend("collar", "collar.blend")
    Path("game/mods").mkdir(parents=True)
    Path("empty").mkdir()
    assert run("install", "--game", "empty").status == 2
    assert "Installed in" in run("install", "--game", "game").out
    assert Path("game/resourcepacks/iron/assets/iron/tiedup_items/collar.json").exists()
