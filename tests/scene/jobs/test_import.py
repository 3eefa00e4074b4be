"""File > Import on packs and GLBs, and what an export then gives."""

import json
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

from support import assets, from_pack, scenes
from support.gltf import Glb
from support.imports import (
    TOLERANCE,
    assert_same_glb,
    assert_same_pack,
    bring_in,
    export_all,
    gap,
    inventory,
    start_again,
)
from support.paths import SHARED
from tiedup_blender.model.kinds import Kind
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.templates.starters import STARTERS

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
MODELS = SHARED / "samples" / "models"
CUFFS_GLB = "assets/test/models/gltf/cuffs.glb"


def add_starters(names):
    for name in names:
        if STARTERS[name].kind is Kind.CONTEXT:
            ops.new_context(context_name=name)
        else:
            (ops.new_item if STARTERS[name].kind is Kind.ITEM else ops.new_furniture)(starter=name)


def saved_pack(*pieces, target="classic", extra=None, path="in"):
    files = from_pack.pack_of(*pieces, target=target) | (extra or {})
    return from_pack.save(files, Path(path)), from_pack.encoded(files)


def warnings(capfd):
    return "\n".join(line for line in capfd.readouterr().out.splitlines() if line.startswith("Warning"))


def stock_export(name, **options):
    bpy.ops.export_scene.gltf(filepath=str(Path(name).absolute()), **options)
    return Path(name)


@pytest.mark.thorough
@pytest.mark.parametrize(("target", "name"), [("classic", "pack"), ("biped", "pack.zip")])
def test_the_pack_of_all_starters_comes_out_as_it_went_in(scene, target, name):
    add_starters(name for name in STARTERS if not name.startswith("blank"))
    scene.tiedup.namespace, scene.tiedup.title, scene.tiedup.target = "iron", "Fers forgés", target
    files = export_all(name)
    start_again()
    assert len(bring_in(name)) == len(STARTERS) - 2
    settings = bpy.context.scene.tiedup
    assert (settings.namespace, settings.title, settings.target) == ("iron", "Fers forgés", target)
    assert not settings.extra_files
    assert_same_pack(export_all("again" if name.endswith(".zip") else "again.zip"), files)


def rich_assets(target):
    clips = [assets.clip("Idle", assets.ARMS), assets.clip("FullWalk", ("body", *assets.ARMS, *assets.LEGS), 20)]
    clips += [assets.clip(f"Struggle.{number}", assets.ARMS, 20 + number) for number in (1, 2)]
    grey = Material("tintable_1", Texture.plain((128, 128, 128, 255)))
    wide, slim = (assets.box((6, 0, 14), "rightLowerArm", (width, 6, 2), grey) for width in (6, 5))
    stated = {
        "tint_channels": {"tintable_1": "#1A80F3"},
        "creator": 'Zoë "Z"',
        "blocked_regions": ["ARMS", "HANDS"],
        "movement_style": "hop",
        "movement_modifier": {"speed_multiplier": 0.123456789, "jump_disabled": False, "stumble": [1, None]},
        "components": {"lockable": {"lock_resistance": 9, "pins": 5}, "gps": {}, "glow": {"colour": "red"}},
        "from_a_newer_mod": {"a": [1], "b.c": {}, "é": None},
        "model": "test:models/gltf/binds/steel.glb",
        "translation_key": "my.key",
    }
    motions = {"CLIMB": {"animation": "Struggle.2", "speed": 2}, "SWIM": {"animation": "tiedup:swim"}}
    if target == "biped":
        stated["animations"] = {"living_motions": motions, "on_equip": "Struggle.1", "equip_sound": "tiedup:chain"}
    else:
        stated |= {"animation_bones": {"idle": ["rightArm"]}, "animations": {"sneak": "Idle"}}
    cuffs = assets.item(
        stated,
        rig=assets.player(*clips),
        mesh=wide,
        slim_mesh=slim,
        icon=Texture.plain((1, 2, 3, 255)),
        recipe=from_pack.recipe(
            pattern=["A A", " B "], key={"A": {"item": "minecraft:string"}, "B": {"tag": "c:iron"}}
        ),
        translations={"fr_fr": "Menottes légères", "ja_jp": "手錠"},
    )
    borrower = assets.item({"icon": "minecraft:item/chain"}, borrows_icon=True, namespace="mypack")
    bench = assets.furniture(("z", "a"))
    first, second = (
        seat | {"blocked_regions": ["LEGS"], "item_difficulty_bonus": False, "camera": {"fov": 70 + number}}
        for number, seat in enumerate(bench.seat_definitions)
    )
    more = {
        "seats": [first, second | {"lockable": True, "locked_difficulty": 7}],
        "feedback": {"lock_sound": "tiedup:chain", "creak": 1},
        "hitbox": {"width": 1, "height": 1, "depth": 2},
    }
    return cuffs, borrower, replace(bench, definition=bench.definition | more)


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_all_that_a_pack_can_hold_comes_out_as_it_went_in(target):
    extra = {"data/test/dialogue/é a.json": b'{ "a": 1 }', "credits.txt": b"1"}
    path, files = saved_pack(*rich_assets(target), target=target, extra=extra)
    lang = "assets/test/lang/en_us.json"
    files[lang] = json.dumps(json.loads(files[lang]) | {"tooltip.test": "Cold"}).encode()
    (path / lang).write_bytes(files[lang])
    imported = bring_in(path)
    assert sorted((each.namespace, each.id) for each in imported if each.kind is Kind.ITEM) == [
        ("mypack", "cuffs"),
        ("test", "cuffs"),
    ]
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    assert_same_pack(export_all("again"), files)


def test_a_definition_that_leaves_fields_out_gets_the_defaults_of_the_game():
    bench = assets.furniture()
    bare = {key: bench.definition[key] for key in ("display_name", "seats")}
    path, _ = saved_pack(replace(bench, definition=bare))
    bring_in(path)
    definition = scenes.export().definition()
    assert (definition["lockable"], definition["break_resistance"], definition["drop_on_break"]) == (False, 100, True)


@pytest.mark.thorough
def test_a_classic_pack_upgrades_to_what_its_scene_gives_for_the_biped(scene):
    add_starters(["wrist_cuffs", "ankle_chains", "collar", "cross"])
    export_all("classic")
    scene.tiedup.target = "biped"
    files = export_all("biped")
    start_again()
    bring_in("classic/pack.mcmeta")
    bpy.context.scene.tiedup.target = "biped"
    assert_same_pack(export_all("again"), files)


@pytest.mark.parametrize("starter", ["wrist_cuffs", "double_pillory", "stand_walk"])
def test_a_lone_glb_of_ours_leaves_the_pack_settings_and_gives_the_same_model(starter):
    add_starters([starter])
    (data,) = (data for name, data in export_all("pack").items() if name.endswith(f"/{starter}.glb"))
    Path(f"{starter}.glb").write_bytes(data)
    start_again()
    bpy.context.scene.tiedup.namespace = "mine"
    (asset,) = bring_in(f"{starter}.glb")
    assert (asset.kind, asset.namespace, asset.id) == (STARTERS[starter].kind, "mine", starter)
    assert_same_glb(scenes.export("again").glb(), Glb(data))


def test_a_glb_of_blenders_own_exporter_moves_as_its_scene_did(scene):
    rig, mesh = scenes.make_cuffs()
    expected = {}
    for frame in (0, 8, 11):
        scenes.play_alone(rig, bpy.data.actions["PlayerArmature|Struggle"], frame)
        expected[frame / scene.render.fps] = scenes.shown(rig, [mesh])
    path = stock_export("Old Cuffs.glb")
    start_again()
    (asset,) = bring_in(path)
    assert (asset.kind, asset.id, asset.title) == (Kind.ITEM, "old_cuffs", "Old Cuffs")
    glb = scenes.export().glb()
    assert glb.colour_at(scenes.LEFT_TOP) == tuple(scenes.STRIPES[1])
    for time, points in expected.items():
        assert gap(glb.vertices("PlayerArmature|Struggle", time), points) < TOLERANCE


def test_a_jpeg_texture_is_kept(capfd):
    Image.new("RGB", (16, 8), (200, 40, 90)).save("red.jpg", quality=100)
    scenes.make_cuffs(material=scenes.make_material(image=bpy.data.images.load(str(Path("red.jpg").absolute()))))
    path = stock_export("cuffs.glb")
    assert Glb(path).doc["images"][0]["mimeType"] == "image/jpeg"
    start_again()
    bring_in(path)
    assert "texture" not in warnings(capfd)
    image = scenes.export().glb().image()
    assert image.shape == (8, 16, 4)
    assert np.abs(image - np.array((200, 40, 90, 255))).max() <= 2


@pytest.mark.parametrize("start", [b"GIF8", b"\xff\xd8\xff\x00"])
def test_a_texture_that_cannot_be_read_is_named(capfd, start):
    Path("cuffs.glb").write_bytes(from_pack.pack_of(assets.item())[CUFFS_GLB].replace(b"\x89PNG", start))
    (asset,) = bring_in("cuffs.glb")
    assert f"The texture of {asset.meshes[0].active_material.name} cannot be read" in warnings(capfd)


@pytest.mark.parametrize("name", ["Fox.glb", "raylib_greenman.glb"])
def test_a_foreign_glb_is_furniture_that_moves_as_blenders_own_import_of_it(name):
    if not (MODELS / name).is_file():
        pytest.skip("the sample models are not beside the checkout")
    clips = Glb(MODELS / name).animations
    (asset,) = bring_in(MODELS / name)
    assert asset.kind is Kind.FURNITURE
    glb, render = scenes.export().glb(), bpy.context.scene.render
    rate = render.fps
    assert len([clip for clip in glb.animations if clip.startswith("Furniture_Armature|")]) == len(clips)

    start_again()
    bpy.context.scene.render.fps = rate
    bpy.ops.import_scene.gltf(filepath=str(MODELS / name))
    (rig,) = (obj for obj in bpy.data.objects if obj.type == "ARMATURE")
    meshes = [obj for obj in rig.children_recursive if obj.type == "MESH"]
    for clip, exported in zip(clips, glb.animations, strict=False):
        action = next(each for each in bpy.data.actions if each.name.startswith(clip))
        first, last = action.frame_range
        assert glb.duration(exported) == pytest.approx((last - first) / rate, abs=0.5 / rate)
        for frame in (0, int(last - first) // 2):
            scenes.play_alone(rig, action, round(first) + frame)
            world = np.array(rig.matrix_world)
            points = scenes.shown(rig, meshes) @ world[:3, :3].T + world[:3, 3]
            assert gap(glb.vertices(exported, frame / rate), points) < 0.002 * np.ptp(points, axis=0).max(), clip


def item_at(rate, asset_id="cuffs"):
    moving = assets.clip("Struggle", assets.ARMS, 23)
    moving = replace(moving, times=np.arange(len(moving.times)) / rate, fps=rate)
    return replace(assets.item(rig=assets.player(assets.clip("Idle", assets.ARMS), moving)), id=asset_id)


@pytest.mark.parametrize(("rates", "chosen"), [((24,), 24), ((60,), 60), ((20, 30), 60)])
def test_an_empty_file_takes_a_frame_rate_that_holds_every_key(capfd, rates, chosen):
    path, files = saved_pack(*(item_at(rate, f"at_{rate}") for rate in rates))
    bring_in(path)
    assert (bpy.context.scene.render.fps, warnings(capfd)) == (chosen, "")
    assert_same_pack(export_all("again"), files)


def test_a_file_with_assets_keeps_its_rate_and_says_what_was_resampled(scene, capfd):
    ops.new_item()
    path, files = saved_pack(item_at(30))
    bring_in(path)
    assert scene.render.fps == 20
    assert "Struggle of" in warnings(capfd)
    clip = "PlayerArmature|Struggle"
    again, glb = Glb(export_all("again")[CUFFS_GLB]), Glb(files[CUFFS_GLB])
    assert again.duration(clip) == pytest.approx(glb.duration(clip), abs=0.5 / 20)
    assert gap(again.vertices(clip, again.duration(clip)), glb.vertices(clip, glb.duration(clip))) < TOLERANCE


def test_import_into_a_file_with_assets_changes_none_of_them(scene, capfd):
    add_starters(["wrist_cuffs", "chair", "stand_walk"])
    scene.tiedup.title = "Mine"
    files = export_all("pack")
    imported = bring_in("pack")
    assert [each.id for each in imported] == ["wrist_cuffs", "chair", "stand_walk", "wrist_cuffs_2", "chair_2"]
    assert "the context stand_walk already" in warnings(capfd)
    again = export_all("again")
    assert all(again[name] == data for name, data in files.items() if "/lang/" not in name)
    for name in (name for name in files if name.endswith(".glb") and "contexts" not in name):
        assert_same_glb(Glb(again[name.replace("cuffs", "cuffs_2").replace("chair", "chair_2")]), Glb(files[name]))


def test_a_second_import_gets_free_ids_and_files_of_its_own():
    stated = {"model": "test:models/gltf/binds/steel.glb", "translation_key": "my.key"}
    path, _ = saved_pack(assets.item(stated), replace(assets.item(), id="cuffs_2"))
    bring_in(path)
    assert len({each.id for each in bring_in(path)}) == 4
    files = export_all("again")
    assert sum(name.endswith(".glb") for name in files) == len(json.loads(files["assets/test/lang/en_us.json"])) == 4


def test_names_longer_than_blender_holds_stay_apart(capfd):
    long = "é" * 40
    _, mesh, _ = scenes.make_furniture(("SEAT_1", "SEAT_2"))
    mesh.active_material.name = "WOOD"
    scenes.save("bench.blend")
    files = export_all("pack")
    names = {"frame": f"{long}a", "lid": f"{long}b", "WOOD": long, "SEAT_": "s" * 70}
    for path, data in files.items():
        if path.endswith(".glb"):
            Path("pack", path).write_bytes(_renamed_glb(data, names))
        elif "tiedup_furniture" in path:
            Path("pack", path).write_text(_renamed(data.decode(), {"SEAT_": "s" * 70, "Bench": long}), "utf-8")
    before = scenes.Pack("pack").glb()
    start_again()
    bring_in("pack")
    assert "too long for Blender" in warnings(capfd)
    pack = scenes.export("again")
    glb, definition = pack.glb(), pack.definition()
    assert definition["display_name"] == long
    assert [seat["armature"] for seat in definition["seats"]] == glb.root_names[1:]
    assert len({*glb.root_names, *glb.joint_names()}) == 5
    assert gap(glb.vertices("Furniture_Armature|Idle"), before.vertices("Furniture_Armature|Idle")) < TOLERANCE


def _renamed(text, names):
    for old, new in names.items():
        text = text.replace(old, new)
    return text


def _renamed_glb(data, names):
    end = 20 + int.from_bytes(data[12:16], "little")
    text = _renamed(data[20:end].decode(), names).encode()
    text += b" " * (-len(text) % 4)
    sizes = [size.to_bytes(4, "little") for size in (20 + len(text) + len(data) - end, len(text))]
    return b"".join([data[:8], *sizes, b"JSON", text, data[end:]])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("absent.glb", None, "no such file"),
        ("cut.glb", b"glTF\x02\0\0\0", "truncated"),
        ("empty.zip", b"PK", "zip"),
        ("block.json", b'{"elements": [], "textures": {}}', "has no elements"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(name, content, words):
    if content:
        Path(name).write_bytes(content)
    with pytest.raises(RuntimeError, match=words) as error:
        bring_in(name)
    assert "Traceback" not in str(error.value)
    assert not any(inventory().values())


def test_an_import_that_fails_at_its_last_step_leaves_nothing_behind(scene, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    scenes.enter(scenes.make_boxes("Mine", [(0, 0, 0)]), "OBJECT")
    path, _ = saved_pack(item_at(30), assets.furniture(), extra={"credits.txt": b"1"})

    def state():
        timeline = scene.render.fps, scene.frame_current, scene.use_preview_range, scene.tiedup.namespace
        return inventory(), timeline, bpy.context.object, bpy.context.selected_objects, sorted(Path().iterdir())

    before = state()
    monkeypatch.setattr("os.replace", refuse)
    with pytest.raises(RuntimeError, match="Permission denied"):
        bring_in(path)
    assert state() == before


def test_an_import_is_one_undo_step():
    path, files = saved_pack(assets.item(), assets.furniture())
    bpy.ops.ed.undo_push()
    ops.import_file("EXEC_DEFAULT", True, filepath=str(path.absolute()))
    after = inventory()
    bpy.ops.ed.undo()
    assert not any(inventory().values())
    assert bpy.context.scene.tiedup.namespace == "mypack"
    bpy.ops.ed.redo()
    assert inventory() == after
    assert_same_glb(Glb(export_all("again")[CUFFS_GLB]), Glb(files[CUFFS_GLB]))


@pytest.mark.parametrize("name", ["test/recipes/sub/from_string.json", "other/recipes/cuffs.json"])
def test_a_renamed_item_keeps_its_id_and_its_whole_recipe(name):
    recipe = from_pack.recipe(
        group="cuffs",
        category="equipment",
        conditions=[{"type": "forge:mod_loaded", "modid": "create"}],
        result={"tiedup_item": "test:cuffs", "count": 1, "nbt": {"Damage": 3}},
        show_notification=False,
    )
    path, _ = saved_pack(assets.item({"display_name": "Cuffs"}), extra={f"data/{name}": recipe})
    (item,) = bring_in(path)
    item.stated.display_name = "Heavy Cuffs"
    assert (item.settings.recipe.group, item.settings.recipe.category) == ("cuffs", "equipment")
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    files = export_all("again")
    assert json.loads(files["assets/test/tiedup_items/cuffs.json"])["display_name"] == "Heavy Cuffs"
    assert {key: json.loads(data) for key, data in files.items() if "/recipes/" in key} == {f"data/{name}": recipe}


def test_a_copy_and_a_second_import_get_recipes_of_their_own():
    path, _ = saved_pack(assets.item(), extra={"data/test/recipes/from_string.json": from_pack.recipe(group="a")})
    bring_in(path)
    ops.duplicate_asset()
    bring_in(path)
    recipes = {Path(key).stem: json.loads(data) for key, data in export_all("again").items() if "/recipes/" in key}
    assert recipes == {
        name: from_pack.recipe(f"test:{item}", group="a")
        for name, item in (("from_string", "cuffs"), ("cuffs_copy", "cuffs_copy"), ("cuffs_2", "cuffs_2"))
    }


def test_broken_json_in_a_recipe_names_its_line():
    path, _ = saved_pack(assets.item(recipe=from_pack.recipe()))
    (item,) = bring_in(path)
    item.settings.recipe.conditions = "[{]"
    with pytest.raises(RuntimeError, match="Conditions is not valid JSON at line 1, column 3"):
        export_all("again")


def test_an_icon_outside_the_atlas_is_kept_out_until_an_extra_file_adds_it(scene):
    path, _ = saved_pack(assets.item({"icon": "test:icons/cuffs"}))
    bring_in(path)
    with pytest.raises(RuntimeError, match="outside textures/item/"):
        export_all("again")
    assert not list(Path("again").rglob("*.png"))
    atlas = {"sources": [{"type": "directory", "source": "icons", "prefix": "icons/"}]}
    scene.tiedup.extra_files = str(from_pack.save({"assets/minecraft/atlases/blocks.json": atlas}, Path.cwd() / "more"))
    assert "assets/test/textures/icons/cuffs.png" in export_all("again")


def test_a_packs_languages_and_filters_are_kept():
    bpy.ops.tiedup.new_item(starter="collar")
    meta = json.loads(export_all("first")["pack.mcmeta"]) | {"filter": {"block": [{"namespace": "other"}]}}
    Path("first/pack.mcmeta").write_text(json.dumps(meta))
    start_again()
    bring_in("first")
    assert json.loads(export_all("second")["pack.mcmeta"]) == meta
