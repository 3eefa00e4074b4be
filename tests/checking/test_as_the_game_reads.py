"""`check` refuses what Minecraft's and Forge's loaders refuse, and nothing that they take. Import takes both."""

import json
import zipfile
from functools import cache

import numpy as np
import pytest

from support import assets
from support.bad_values import without_models
from support.from_pack import MCMETA, encoded, pack_of, recipe, save
from tiedup_blender.checking.check import check_files, check_path
from tiedup_blender.exporting.build import review
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.formats import png
from tiedup_blender.importing import importers
from tiedup_blender.model.material import Texture

ITEM, RECIPE = "data/test/tiedup_items/cuffs.json", "data/test/recipes/cuffs.json"
CLIP, LANG = "assets/test/animmodels/animations/cuffs/idle.json", "assets/test/lang/en_us.json"
ICON, SPRITE = "assets/test/models/item/cuffs_icon.json", "assets/test/textures/item/cuffs_icon.png"
ATLAS, TAG, SOUNDS = "assets/minecraft/atlases/blocks.json", "data/test/tags/items/a.json", "assets/test/sounds.json"
STRIP = "assets/test/textures/block/strip.png"
STRICT = ("pack.mcmeta", RECIPE, "data/test/recipes/other.json", ICON, CLIP, SOUNDS, f"{STRIP}.mcmeta")
LENIENT = (LANG, TAG, ATLAS)
STRING = {"item": "minecraft:string"}
LOADED = {"type": "forge:mod_loaded", "modid": "create"}


def picture(width, height):
    return png.encode(np.zeros((height, width, 4), np.uint8))


@cache
def clean():
    others = {
        "data/test/recipes/other.json": recipe(pattern=["S"]),
        SOUNDS: {"clink": {"sounds": []}},
        TAG: {"values": ["minecraft:string"]},
        ATLAS: {"sources": []},
        STRIP: picture(16, 48),
        f"{STRIP}.mcmeta": {"animation": {}},
    }
    return encoded(pack_of(assets.item(recipe=recipe()), target="biped") | others)


def said(changes, *gone):
    """The rules about files, with their severities. Notes on the model are another matter."""
    files = {path: data for path, data in (clean() | encoded(changes)).items() if path not in gone}
    findings = check_files(files if {CLIP, ITEM} & set(changes) else without_models(files))
    return [(found.rule, found.severity) for found in findings if found.rule.startswith(("pack.", "recipe.", "defin"))]


def live_findings(**changes):
    return review(assets.item(is_approximate=True, **changes), target_for())


def imported(path):
    return importers.read(importers.Request(path))


LENIENT_ONLY = {
    "comment": lambda data: data.replace(b"{", b"{ // mine\n", 1),
    "single quotes": lambda data: data.replace(b'"', b"'", 2),
}
NEVER = {
    "last comma": lambda data: data.rstrip()[:-1] + b",}",
    "UTF-16": lambda data: data.decode().encode("utf-16"),
}


@pytest.mark.parametrize("habit", [*LENIENT_ONLY, *NEVER])
def test_each_file_is_judged_by_its_own_parser(habit):
    saved = (LENIENT_ONLY | NEVER)[habit]
    for path in (*STRICT, *LENIENT, ITEM):
        expected = [("pack.mcmeta" if path == "pack.mcmeta" else "pack.json", "error")]
        if habit in LENIENT_ONLY and path not in STRICT:
            expected = [("pack.json", "note")] if path == ITEM else []
        assert said({path: saved(clean()[path])}) == expected, path


def test_a_byte_order_mark_and_a_repeated_key_are_harmless_everywhere():
    def saved(data):
        return b"\xef\xbb\xbf" + data.replace(b"{", b'{"%s": 0,' % next(iter(json.loads(data))).encode(), 1)

    assert said({path: saved(clean()[path]) for path in (*STRICT, *LENIENT, ITEM)}) == []


@pytest.mark.parametrize("habit", [*LENIENT_ONLY, *NEVER])
def test_import_takes_every_habit(tmp_path, habit):
    files = {path: (LENIENT_ONLY | NEVER)[habit](clean()[path]) for path in (*STRICT, *LENIENT, ITEM)}
    first, second = imported(save(clean(), tmp_path / "a")), imported(save(clean() | files, tmp_path / "b"))
    (expected,), (asset,) = first.assets, second.assets
    assert (asset.definition, asset.recipe, asset.borrows_icon) == (expected.definition, recipe(), False)
    assert asset.rig.clip_names == expected.rig.clip_names
    assert (second.pack.description, set(second.pack.extra_files)) == ("Test pack", set(first.pack.extra_files))


def test_latin_1_loads_with_a_warning(tmp_path):
    french = {"assets/test/lang/fr_fr.json": '{"item.test.cuffs": "Légères"}'.encode("latin-1")}
    assert said(french) == [("pack.json", "warning")]
    assert "fr_fr.json is not UTF-8" in imported(save(clean() | french, tmp_path)).notes[0]


@pytest.mark.parametrize(
    ("description", "is_taken"),
    [(5, True), ({"translate": "a"}, True), ([], False), ({"color": "red"}, False), (["a", None], False)],
)
def test_a_description_is_a_text_component(description, is_taken):
    meta = {"pack": {"pack_format": 15, "description": description}}
    assert said({"pack.mcmeta": meta}) == ([] if is_taken else [("pack.mcmeta", "error")])


def test_a_language_loads_only_if_something_declares_it():
    lang = {"assets/test/lang/fr.json": {"a": "b"}}
    assert said(lang) == [("pack.lang", "warning")]
    assert said(lang | {"pack.mcmeta": MCMETA | {"language": {"fr": {"name": "F", "region": "F"}}}}) == []
    assert said({"assets/test/lang/tok.json": {"a": "b"}}) == []


def zipped(path, rename=str, method=zipfile.ZIP_DEFLATED, more=()):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (clean() | dict.fromkeys(more, b"")).items():
            entry = zipfile.ZipInfo()
            entry.filename = rename(name)  # the constructor would turn backslashes round on Windows
            archive.writestr(entry, data, method if name == SOUNDS else zipfile.ZIP_STORED)
    return path


def with_latin_1_name(path):
    path.write_bytes(zipped(path, more=["lisez-moX.txt"]).read_bytes().replace(b"moX", b"mo\xef"))
    return path


@pytest.mark.fires("pack.zip")
@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: zipped(path.with_suffix(".ZIP")), "lower-case .zip"),
        (lambda path: zipped(path, method=zipfile.ZIP_BZIP2), "bzip2"),
        (lambda path: zipped(path, method=zipfile.ZIP_LZMA), "LZMA"),
        (lambda path: zipped(path, lambda name: name.replace("/", "\\")), "backslashes"),
        (lambda path: zipped(path, lambda name: f"./{name}"), "./pack.mcmeta"),
        (with_latin_1_name, "not UTF-8"),
    ],
)
def test_a_zip_that_the_game_cannot_use_is_an_error_and_still_imports(tmp_path, make, words):
    path = make(tmp_path / "p.zip")
    (error,) = (found for found in check_path(path) if found.severity != "note")
    assert (error.rule, error.severity) == ("pack.zip", "error")
    assert words in error.message
    assert [asset.id for asset in imported(path).assets] == ["cuffs"]


def test_a_sound_zip_may_have_folders_litter_and_accents(tmp_path):
    path = zipped(tmp_path / "Päck.zip", more=["assets/", "lisez-moï.txt", "__MACOSX\\._a"])
    assert [found for found in check_path(path) if found.severity != "note"] == []


@pytest.mark.fires("pack.id")
def test_forge_skips_a_recipe_whose_name_starts_with_an_underscore():
    assert said({"data/test/recipes/_a.json": recipe(pattern=["SS"])}) == [("pack.id", "error")]
    assert said({"data/test/recipes/_a.json": recipe()}, RECIPE, "data/test/recipes/other.json") == [
        ("pack.id", "error")
    ]
    assert said({"data/test/recipes/sub/_a.json": recipe(pattern=["SS"])}) == []
    for name, rules in (("_a", ["pack.id"]), ("My Recipe", ["pack.id"]), ("../a", ["pack.id"]), ("other:sub/_a", [])):
        findings = live_findings(recipe=recipe(), recipe_name=name)
        assert [found.rule for found in findings if found.severity != "note"] == rules


@pytest.mark.parametrize(
    ("path", "is_read"),
    [
        ("data/test/recipes/Notice.json", False),
        ("assets/Test/sounds.json", False),
        ("data/test/recipes/aux.json", True),
    ],
)
def test_only_the_games_own_characters_decide_whether_a_file_is_read(path, is_read):
    assert said({path: recipe(pattern=["SS"])}) == ([] if is_read else [("pack.folder", "warning")])


def icon_at(texture, *sources, sprite=None):
    model = {"parent": "item/generated", "textures": {"layer0": sprite or f"test:{texture}"}}
    return {ICON: model, f"assets/test/textures/{texture}.png": picture(16, 16), ATLAS: {"sources": list(sources)}}


@pytest.mark.parametrize(
    ("changes", "severity"),
    [
        (icon_at("block/a"), None),
        (icon_at("items/a"), "error"),
        (icon_at("gui/a", {"type": "directory", "source": "gui", "prefix": "gui/"}), None),
        (icon_at("gui/a", {"type": "directory", "source": "gui", "prefix": ""}), "error"),
        (icon_at("gui/a", {"type": "directory", "source": "gui", "prefix": ""}, sprite="test:a"), None),
        (icon_at("gui/a", {"type": "minecraft:single", "resource": "test:gui/a"}), None),
        (icon_at("gui/a", {"type": "single", "resource": "test:gui/b"}), "error"),
        (icon_at("gui/a", {"type": "single", "resource": "test:gui/a", "sprite": "test:b"}, sprite="test:b"), None),
        (
            icon_at(
                "a", {"type": "unstitch", "resource": "test:a", "regions": [{"sprite": "test:b"}]}, sprite="test:b"
            ),
            None,
        ),
        (icon_at("gui/a", {"type": "othermod:anything"}), None),
        (icon_at("a", sprite="minecraft:entity/pig/pig"), "warning"),
        (icon_at("a", sprite="minecraft:trims/items/helmet_trim_gold"), None),
        (icon_at("a", sprite="othermod:gui/a"), None),
    ],
)
def test_a_models_texture_must_be_stitched(changes, severity):
    assert said(changes) == ([("pack.texture", severity)] if severity else [])


@pytest.mark.fires("pack.texture")
def test_an_assets_own_icon_must_be_stitched_too():
    files = pack_of(assets.item({"icon": "test:icons/cuffs"}))
    atlas = {ATLAS: {"sources": [{"type": "directory", "source": "icons", "prefix": "icons/"}]}}
    for more, rules in (({}, ["pack.texture"]), (atlas, [])):
        assert [found.rule for found in check_files(encoded(files | more)) if found.severity != "note"] == rules


@pytest.mark.parametrize(
    ("size", "severity"),
    [((32, 32), None), ((17, 17), "note"), ((16, 48), "note"), ((512, 512), "note"), ((1100, 1024), "warning")],
)
def test_a_sprite_of_any_size_is_no_error(size, severity):
    expected = [("pack.texture", severity)] if severity else []
    assert said({SPRITE: picture(*size)}) == said({"assets/test/textures/item/b.png": picture(*size)}) == expected
    findings = live_findings(icon=Texture(np.zeros((*size[::-1], 4), np.uint8)))
    assert [(found.rule, found.severity) for found in findings if found.rule == "pack.texture"] == expected


@pytest.mark.parametrize(
    ("size", "animation", "is_taken"),
    [
        ((16, 48), {"frametime": 2, "frames": [0, {"index": 1, "time": 3}]}, True),
        ((48, 16), {}, True),
        ((16, 40), {}, False),
        ((16, 40), {"height": 20}, True),
        ((16, 48), {"width": 5}, False),
        ((16, 48), {"height": 0}, False),
        ((16, 48), {"frames": [{"time": 1}]}, False),
    ],
)
def test_an_animated_sprite_is_a_whole_number_of_frames(size, animation, is_taken):
    findings = said({SPRITE: picture(*size), f"{SPRITE}.mcmeta": {"animation": animation}})
    assert findings == ([] if is_taken else [("pack.texture", "error")])


def with_ingredient(kind, **fields):
    return recipe(key={"S": {"type": kind, **fields}})


def conditional(inner, conditions=(LOADED,)):
    return {"type": "forge:conditional", "recipes": [{"conditions": list(conditions), "recipe": inner}]}


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        (recipe(pattern=["SS"], group="a", category="misc", show_notification=False), None),
        (recipe(conditions=[{"type": "forge:not", "value": {"type": "forge:or", "values": [LOADED]}}]), None),
        (recipe(conditions=[{"type": "forge:tag_empty", "tag": "a:b"}, {"type": "create:config"}]), None),
        (recipe(conditions=[{"type": "forge:item_exists", "item": "a:b"}, {"type": "forge:true"}]), None),
        (recipe(type="crafting_shaped", pattern=["SS"], result={"item": "minecraft:stick", "nbt": {"a": 1}}), None),
        (conditional(recipe()), None),
        (with_ingredient("minecraft:item", **STRING), None),
        (with_ingredient("forge:nbt", **STRING, nbt="{a:1b}"), None),
        (with_ingredient("forge:partial_nbt", items=["a:b"], nbt={}), None),
        (with_ingredient("forge:difference", base={"tag": "a:b"}, subtracted=[STRING]), None),
        (with_ingredient("forge:intersection", children=[{"tag": "a:b"}, STRING]), None),
        (with_ingredient("create:fluid"), None),
        (recipe(conditions=LOADED), "recipe.shape"),
        (recipe(conditions=[{"type": "forge:mod_loaded"}]), "recipe.shape"),
        (recipe(conditions=[{"type": "forge:modloaded", "modid": "a"}]), "recipe.shape"),
        (recipe(group=None), "recipe.shape"),
        (with_ingredient("forge:difference", base=STRING), "recipe.shape"),
        (conditional(recipe(key={})), "recipe.shape"),
        (conditional(recipe(), [{}]), "recipe.shape"),
        (conditional(recipe(result={"item": "test:cuffs"})), "recipe.result"),
        (conditional(recipe("test:cufs")), "pack.reference"),
    ],
)
def test_forges_additions_to_a_recipe_are_known(content, rule):
    assert said({"data/test/recipes/other.json": content}) == ([(rule, "error")] if rule else [])


@pytest.mark.parametrize(("path", "rules"), [("cuffs.json", ["pack.json"]), (RECIPE, ["pack.json"]), (LANG, [])])
def test_a_lone_file_is_judged_by_its_own_parser(tmp_path, path, rules):
    data = LENIENT_ONLY["comment"](clean().get(path, clean()[RECIPE]))
    assert [found.rule for found in check_path(save({path: data}, tmp_path) / path)] == rules
