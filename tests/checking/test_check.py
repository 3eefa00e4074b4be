import codecs
import gzip
import json
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from support import assets
from support.from_pack import MCMETA, encoded, pack_of, recipe, save
from support.handmade import Handmade
from support.models import png
from support.paths import SHARED
from tiedup_blender.checking.check import check_path
from tiedup_blender.exporting.build import review
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.importing.packs import read_path
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.standards import BIPED
from tiedup_blender.validation.pack.pack_files import check_extra_files

SAMPLES = SHARED / "samples"
ITEM, GLB = "assets/test/tiedup_items/cuffs.json", "assets/test/models/gltf/cuffs.glb"
BIPED_ITEM, BIPED_GLB = "data/test/tiedup_items/cuffs.json", "assets/test/models/gltf/items/cuffs.glb"
CLIP, LANG = "assets/test/animmodels/animations/cuffs/idle.json", "assets/test/lang/en_us.json"
ICON, SPRITE = "assets/test/models/item/cuffs_icon.json", "assets/test/textures/item/cuffs_icon.png"
RECIPE, FURNITURE = "data/test/recipes/cuffs.json", "data/test/tiedup_furniture/block.json"
STRUCTURE = gzip.compress(b"\n\0\0\0", mtime=0)


@cache
def _pack(target):
    return pack_of(assets.item(recipe=recipe()), assets.furniture(), assets.context(), target=target)


def pack(target="classic"):
    return deepcopy(_pack(target))


def faults(path):
    return [each for each in check_path(path) if each.severity != "note"]


def only(findings, rule, words=""):
    assert [each.rule for each in findings] == [rule]
    assert words in f"{findings[0].message} {findings[0].hint}"
    return findings[0]


def put(path, data):
    return lambda files: files.update({path: data})


def drop(path):
    return lambda files: files.pop(path)


def edit(path, **fields):
    return lambda files: files[path].update(fields)


def move(old, new):
    return lambda files: files.update({new: files.pop(old)})


def cut(path):
    return lambda files: files.update({path: encoded(files)[path][:-40]})


@pytest.mark.parametrize("name", ["pack", "pack.zip"])
@pytest.mark.parametrize("target", ["classic", "biped"])
def test_a_correct_pack_draws_no_warning(tmp_path, target, name):
    path = save(pack(target) | {"README.md": b"", "LICENSE": b"", "pack.png": png()}, tmp_path / name)
    contents = read_path(path)
    assert faults(path) == []
    assert sorted(asset.id for asset in contents.assets) == ["block", "cuffs", "stand_walk"]
    assert (contents.namespace, contents.generation.name, contents.description) == ("test", target, "Test pack")
    assert set(contents.extra_files) == {"README.md", "LICENSE", "pack.png"}


@pytest.mark.fires("pack.icon")
def test_the_guides_minimal_pack_lacks_only_an_icon(tmp_path):
    files = {path: pack()[path] for path in ("pack.mcmeta", ITEM, GLB)}
    del files[ITEM]["icon"], files[ITEM]["translation_key"]
    assert [(each.rule, each.severity) for each in check_path(save(files, tmp_path))] == [("pack.icon", "warning")]


@pytest.mark.parametrize(
    ("spoil", "rule", "words"),
    [
        pytest.param(drop("pack.mcmeta"), "pack.mcmeta", "no pack.mcmeta", marks=pytest.mark.fires("pack.mcmeta")),
        (put("pack.mcmeta", b"{\n  oops"), "pack.mcmeta", "line 2, column 3"),
        (put("pack.mcmeta", {"pack": {"pack_format": "15", "description": ""}}), "pack.mcmeta", "pack_format"),
        (put("pack.mcmeta", {"pack": {"pack_format": 15}}), "pack.mcmeta", "description"),
        (put("pack.mcmeta", {"pack": {"pack_format": 9, "description": ""}}), "pack.mcmeta", "another version"),
        pytest.param(drop(GLB), "pack.reference", GLB, marks=pytest.mark.fires("pack.reference")),
        (edit(ITEM, model="test:models/gltf/cufs.glb"), "pack.reference", f"does have {GLB}"),
        (edit(ITEM, model="models/gltf/cuffs.glb"), "pack.reference", "minecraft:"),
        (edit(ITEM, model="test:models/gltf/Cuffs.glb"), "definition.location", "Cuffs"),
        (edit(ITEM, slim_model="test:models/gltf/slim.glb"), "pack.reference", "slim_model"),
        (edit(ITEM, animation_source="test:models/gltf/anims.glb"), "pack.reference", "animation_source"),
        (edit(ITEM, texture="test:textures/blue.png"), "pack.reference", "blue.png"),
        (drop(ICON), "pack.reference", ICON),
        (drop(SPRITE), "pack.reference", SPRITE),
        (put("data/test/recipes/x.json", recipe("test:cufs", pattern=["S"])), "pack.reference", "test:cufs"),
        (put(SPRITE, b"GIF89a"), "pack.unreadable", "not a PNG"),
        (put(ITEM, b"[" * 70), "pack.unreadable", "64 levels"),
        pytest.param(cut(GLB), "glb.structure", "truncated", marks=pytest.mark.fires("glb.structure")),
        (cut("assets/test/tiedup_contexts/stand_walk.glb"), "glb.structure", "truncated"),
        (put(ITEM, b'{\r\n"a": 1\r\n"b"}'), "pack.json", "line 3, column 1"),
        (cut(LANG), "pack.json", "en_us.json"),
        (cut(ICON), "pack.json", "cuffs_icon.json"),
        (cut(RECIPE), "pack.json", "recipes"),
        (edit(LANG, other=["x"]), "pack.json", "other must be text"),
        pytest.param(
            lambda files: files[LANG].pop("item.test.cuffs"),
            "pack.lang",
            "item.test.cuffs",
            marks=pytest.mark.fires("pack.lang"),
        ),
        (
            lambda files: files.update({"data/test/tiedup_furniture/b.json": files[FURNITURE]}),
            "pack.duplicate-id",
            "/b.",
        ),
        (put("assets/test/models/gltf/old.glb", b""), "pack.half", "test:models/gltf/old.glb"),
        pytest.param(
            move(ITEM, BIPED_ITEM), "pack.folder", f"Move it to {ITEM}", marks=pytest.mark.fires("pack.folder")
        ),
        (edit(RECIPE, key={}), "recipe.shape", "'S'"),
        pytest.param(
            edit(RECIPE, type="minecraft:crafting_shaped", result={"item": "test:cuffs"}),
            "recipe.result",
            "test:cuffs",
            marks=pytest.mark.fires("recipe.result"),
        ),
        (put("assets/test/sounds/clink.ogg", b""), "sound.unknown", "can never play"),
        (edit(ITEM, escape_difficulty="5"), "definition.field", "escape_difficulty"),
    ],
)
def test_one_fault_in_a_classic_pack_is_one_finding(tmp_path, spoil, rule, words):
    files = pack()
    spoil(files)
    only(faults(save(files, tmp_path / "p.zip")), rule, words)


def rebind(**fields):
    def spoil(files):
        for binding in files[BIPED_ITEM]["animations"]["living_motions"].values():
            binding.update(fields)

    return spoil


def without_glb_clips(files):
    glb = Handmade(files[BIPED_GLB])
    del glb.doc["animations"]
    files[BIPED_GLB] = bytes(glb)


@pytest.mark.parametrize(
    ("spoil", "rule", "words"),
    [
        (drop(CLIP), "pack.reference", CLIP),
        (drop("assets/test/animmodels/animations/block/main/idle.json"), "pack.reference", "sit_animation"),
        (cut(CLIP), "pack.json", "line 1"),
        (lambda files: files[CLIP]["animation"][0].update(time=[0]), "pack.json", "animation[0].time"),
        pytest.param(
            lambda files: files[CLIP]["animation"].pop(),
            "overlay.joints",
            "does not drive",
            marks=pytest.mark.fires("overlay.joints"),
        ),
        (rebind(mode="FULL_BODY"), "overlay.mode", "freezes"),
        (rebind(joints=["Root", "Arm_L"]), "overlay.root", "Root"),
        (lambda files: files[BIPED_ITEM].pop("icon"), "pack.icon", "missing texture"),
        (without_glb_clips, "glb.structure", "Idle"),
    ],
)
def test_one_fault_in_a_biped_pack_is_one_finding(tmp_path, spoil, rule, words):
    files = pack("biped")
    spoil(files)
    only(faults(save(files, tmp_path / "p.zip")), rule, words)


@pytest.mark.parametrize(
    "change",
    [
        edit(ITEM, animation_source="tiedup:models/gltf/templates/handcuff_anims.glb"),
        edit(ITEM, animation_source="test:models/gltf/cuffs.glb"),
        edit(ITEM, icon="minecraft:item/chain"),
        edit(ITEM, icon="othermod:item/wrench"),
        put(
            "data/test/recipes/whip.json",
            recipe(type="minecraft:crafting_shaped", pattern=["S"], result={"item": "tiedup:whip"}),
        ),
        put("pack.mcmeta", {"pack": {"pack_format": 15, "description": [{"text": "A"}]}}),
    ],
)
def test_what_the_game_or_another_mod_supplies_is_not_missing(tmp_path, change):
    files = pack()
    change(files)
    assert faults(save(files, tmp_path / "p.zip")) == []


@pytest.mark.fires("pack.half")
def test_the_data_half_alone_says_so_once_for_each_definition(tmp_path):
    files = {path: data for path, data in pack("biped").items() if not path.startswith("assets/")}
    assert [each.rule for each in faults(save(files, tmp_path))] == ["pack.half"] * 2


def test_a_wrapped_pack_is_read_and_reported(tmp_path):
    path = save({f"My Pack/{path}": data for path, data in pack().items()}, tmp_path / "p.zip")
    only(faults(path), "pack.mcmeta", "inside My Pack/")
    assert len(read_path(path).assets) == 3


def test_a_folder_that_is_no_pack_is_one_finding(tmp_path):
    only(check_path(save({"a.png": b"", "b/c.json": b"{"}, tmp_path)), "pack.mcmeta", "not a pack")


def test_a_biped_glb_that_lists_only_its_own_joints_is_filled_out(tmp_path):
    files, glb = pack("biped"), Handmade()
    glb.add("nodes", name="Armature", children=[1])
    glb.add("nodes", name="Head", translation=[0, 1.514, 0])
    glb.add(
        "skins", joints=[1], inverseBindMatrices=glb.accessor([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.514, 0, 1]])
    )
    glb.skinned(joint=0)
    glb.animate("Idle", (1, "rotation", [0], [(0, 0, 0, 1)], "LINEAR"))
    path = save(files | {BIPED_GLB: bytes(glb)}, tmp_path)
    item = next(asset for asset in read_path(path).assets if asset.id == "cuffs")
    assert {bone.name: bone.parent for bone in item.rig.skeleton} == {bone.name: bone.parent for bone in BIPED.skeleton}
    assert [(clip.name, clip.source) for clip in item.rig.clips] == [
        ("Idle", "test:cuffs/idle"),
        ("Struggle", "test:cuffs/struggle"),
    ]
    assert faults(path) == []


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
    ],
)
def test_json_as_people_save_it_reads_as_clean(tmp_path, saved):
    files = {
        path: data if isinstance(data, bytes) else saved(json.dumps(data, indent=1)) for path, data in pack().items()
    }
    assert faults(save(files, tmp_path)) == []
    assert pack()[ITEM] in [asset.definition for asset in read_path(tmp_path).assets]


@pytest.mark.parametrize(
    ("path", "kind", "generation"),
    [
        (ITEM, "item", "classic"),
        (FURNITURE, "furniture", "classic"),
        (BIPED_ITEM, "item", "biped"),
        (FURNITURE, "furniture", "biped"),
    ],
)
def test_a_definition_is_read_alone_or_with_the_pack_around_it(tmp_path, path, kind, generation):
    alone = save({"My File.JSON": pack(generation)[path]}, tmp_path) / "My File.JSON"
    for file, has_model in ((alone, False), (save(pack(generation), tmp_path / "pack") / path, True)):
        (asset,) = read_path(file).assets
        assert (asset.kind, asset.generation.name, asset.namespace) == (kind, generation, "test")
        assert asset.has_model == has_model
        assert faults(file) == []


@pytest.mark.parametrize(
    ("path", "kind", "generation"),
    [
        (GLB, "item", "classic"),
        (BIPED_GLB, "item", "biped"),
        ("assets/test/models/gltf/furniture/block.glb", "furniture", "classic"),
        ("assets/test/tiedup_contexts/stand_walk.glb", "context", "classic"),
    ],
)
def test_a_lone_glb_gets_a_definition_and_no_warning(tmp_path, path, kind, generation):
    file = save({Path(path).name: pack(generation)[path]}, tmp_path) / Path(path).name
    (asset,) = read_path(file).assets
    assert (asset.kind, asset.generation.name, asset.from_pack) == (kind, generation, True)
    assert asset.regions == (["ARMS"] if kind == "item" else [])
    assert faults(file) == []


@pytest.mark.parametrize(
    ("name", "data", "rule", "words"),
    [
        ("a.glb", b"glTF\2\0\0\0\xff\0\0\0", "glb.structure", "truncated"),
        ("a.gltf", b"{}", "glb.structure", "glTF Binary"),
        ("a.json", b'{\n"model" 1}', "pack.json", "line 2, column 9"),
        ("a.json", {"format_version": "1.12.0"}, "pack.unreadable", "not the definition"),
        ("a.json", recipe(pattern=["SSSS"]), "recipe.shape", "larger"),
        ("a.json", {"animation": [{"name": "Root"}]}, "pack.json", "animation[0].time"),
    ],
)
def test_a_broken_lone_file_is_a_finding(tmp_path, name, data, rule, words):
    only(check_path(save({name: data}, tmp_path) / name), rule, words)


@pytest.mark.parametrize("name", ["absent", "absent.glb", "absent.json", "absent.zip", "photo.png"])
def test_a_path_that_cannot_be_opened_raises(tmp_path, name):
    with pytest.raises(TiedUpError, match=name):
        check_path(save({"photo.png": b"x"}, tmp_path) / name)


def test_sound_extra_files_draw_nothing():
    folders = (
        "skins/guard",
        "tiedup_npc_names",
        "dialogue",
        "tiedup_room_themes",
        "synced_actions",
        "tiedup/armatures",
    )
    files = {f"data/ns/{folder}/a.json": {} for folder in (*folders, "worldgen/structure_set")}
    files |= dict.fromkeys(("README.md", "Licence.txt"), b"") | {
        "pack.png": png(),
        "assets/ns/textures/entity/a.png": pack()[SPRITE],
    }
    files |= {"data/ns/structures/hut.nbt": STRUCTURE, "assets/ns/sounds.json": {}, "pack.mcmeta": MCMETA}
    shapeless = {"type": "minecraft:crafting_shapeless", "ingredients": [[{"tag": "minecraft:planks"}]]}
    files["data/ns/recipes/a.json"] = shapeless | {"result": {"item": "minecraft:stick", "count": 2}}
    assert check_extra_files(encoded(files)) == []


@pytest.mark.parametrize(
    ("path", "data", "rule", "words"),
    [
        pytest.param(
            "data/ns/structures/cell_tent.nbt",
            STRUCTURE,
            "pack.structure",
            "cell_tent",
            marks=pytest.mark.fires("pack.structure"),
        ),
        ("data/ns/structures/hut.nbt", b"{}", "pack.unreadable", "structure block"),
        ("data/ns/dialogue/a.json", b"{'a': 1}", "pack.json", "line 1, column 2"),
        ("data/ns/recipe/a.json", {}, "pack.folder", "Rename it to recipes/"),
        ("assets/ns/tiedup_furniture/a.json", {}, "pack.folder", "data/ns/tiedup_furniture/"),
        ("assets/tiedup_items/a.json", {}, "pack.folder", "namespace"),
        ("assets/ns/tiedup_items/a.json.txt", {}, "pack.folder", "Only .json"),
        ("assets/ns/textures/My Skin.png", b"", "pack.folder", "my_skin.png"),
        ("assets/MyPack/textures/a.png", b"", "pack.folder", "mypack/"),
        ("Assets/ns/textures/a.png", b"", "pack.folder", "Rename it to assets/"),
        ("cuffs.blend", b"", "pack.folder", "out of the pack"),
        pytest.param(
            "assets/ns/animmodels/animations/walk.json",
            {},
            "pack.dev-assets",
            "walk.json",
            marks=pytest.mark.fires("pack.dev-assets"),
        ),
        ("assets/ns/animmodels/entity/biped_slim_arm.json", {}, "pack.dev-assets", "biped_slim_arm"),
        ("assets/ns/animmodels/README_DEV_ONLY.md", b"", "pack.dev-assets", "README_DEV_ONLY"),
    ],
)
def test_a_faulty_extra_file_is_one_finding(path, data, rule, words):
    only(check_extra_files(encoded({path: data})), rule, words)


@pytest.mark.parametrize(
    ("changes", "rule", "words"),
    [
        ({"pattern": ["SX"]}, "recipe.shape", "'X' in its pattern"),
        ({"key": {"S": {"tag": "a:b"}, "X": {"tag": "a:b"}}}, "recipe.shape", "'X' in its key"),
        ({"pattern": ["SS", "S"]}, "recipe.shape", "different lengths"),
        ({"pattern": [" "]}, "recipe.shape", "empty"),
        ({"pattern": "SSS"}, "recipe.shape", "no pattern"),
        ({"key": {"S": "minecraft:string"}}, "recipe.shape", "ingredient"),
        ({"type": None}, "recipe.shape", "no type"),
        ({"result": {"item": "test:cuffs"}}, "recipe.result", "tiedup_item"),
        ({"type": "minecraft:crafting_shaped"}, "recipe.result", "its type"),
        ({"result": {"tiedup_item": "test:cuffs", "count": 0}}, "recipe.result", "count"),
    ],
)
def test_a_scene_assets_recipe_is_checked_too(changes, rule, words):
    item = assets.item(recipe=recipe())
    assert review(item, target_for()) == []
    only(review(replace(item, recipe=recipe(**changes)), target_for()), rule, words)


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples are not part of the project")
def test_the_samples_survive():
    for path in (SAMPLES / "definitions").iterdir():
        assert faults(path) == []
    for path in (SAMPLES / "models").iterdir():
        assert [each.rule for each in faults(path) if each.rule.startswith(("seat.", "glb."))] == ["seat.count"]


@pytest.mark.parametrize("path", ["credits.json", "docs/changelog.json"])
def test_a_json_file_for_people_is_only_checked_as_json(path):
    assert check_extra_files({path: b"[]"}) == []
    only(check_extra_files({path: b"["}), "pack.json", path)
