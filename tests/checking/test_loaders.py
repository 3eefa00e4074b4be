"""Models, recipes, pictures, sounds and meshes are judged as Minecraft 1.20.1 and Forge load them."""

import io
import json
from functools import cache

import numpy as np
import pytest
from PIL import Image

from support import assets
from support.bad_values import without_models
from support.from_pack import encoded, pack_of, recipe
from tiedup_blender.checking.check import check_files
from tiedup_blender.formats import png
from tiedup_blender.model.game.clip_names import never_scanned
from tiedup_blender.rigging.facing import inward

ITEM, RECIPE = "assets/test/tiedup_items/cuffs.json", "data/test/recipes/more.json"
ICON, SPRITE = "assets/test/models/item/cuffs_icon.json", "assets/test/textures/item/cuffs_icon.png"
OWN, STRING = "test:item/cuffs_icon", {"item": "minecraft:string"}
ERROR, WARNING = [("pack.model", "error")], [("pack.model", "warning")]


@cache
def clean():
    return encoded(pack_of(assets.item()))


def said(changes):
    findings = check_files(without_models(clean() | encoded(changes)))
    about_files = ("pack.", "recipe.", "sound.", "tint.")
    return [(found.rule, found.severity) for found in findings if found.rule.startswith(about_files)]


def defined(**fields):
    return {ITEM: json.loads(without_models(clean())[ITEM]) | fields}


def cubes(face=(), **changes):
    faces = {"north": {"texture": "#skin", **dict(face)}}
    return {"textures": {"skin": OWN}, "elements": [{"from": [-16, 0, 0], "to": [32, 1, 1], "faces": faces} | changes]}


def flat(layer=OWN, **more):
    return {"parent": "item/generated", "textures": {"layer0": layer}} | more


def composite(child, **more):
    return {"loader": "forge:composite", "children": {"a": child}} | more


def separate(base, **views):
    return {"loader": "forge:separate_transforms", "base": base, "perspectives": views}


ROWS = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (composite(composite(flat()), item_render_order=["a"]), []),
        (composite(flat(), children={"a": flat(), "b": {}}, visibility={"b": False}, item_render_order=["a"]), []),
        (composite(flat(), visibility={"a": False}), ERROR),
        ({"loader": "forge:composite"}, ERROR),
        (composite(flat(), children={}), ERROR),
        (composite("test:item/a"), ERROR),
        (composite(flat(), item_render_order=["b"]), ERROR),
        (composite(composite(cubes(to=[99, 4, 4]))), ERROR),
        (composite(cubes({"texture": "#outer"}), textures={"outer": OWN}), ERROR),
        (composite(flat(parent="test:item/base")), ERROR),
        (composite(flat(parent="item/genrated")), WARNING),
        (composite(flat("test:item/nope")), [("pack.reference", "error")]),
        (separate(cubes(), gui=flat()), []),
        (separate(cubes(), gui=flat(gui_light="top")), ERROR),
        ({"loader": "forge:separate_transforms", "base": flat()}, ERROR),
        (flat(transform="identity"), []),
        (flat(transform=ROWS), []),
        (flat(transform={"matrix": ROWS}), []),
        (flat(transform={"translation": ["1", 0, 0], "scale": 2, "origin": "center", "rotation": [{"x": 9}]}), []),
        (flat(transform={"left_rotation": [0, 0, 0, 1], "post-rotation": [0, 90, 0], "origin": [0, 0, 0]}), []),
        (flat(transform={"translate": [1, 0, 0]}), ERROR),
        (flat(transform={"matrix": ROWS, "scale": 2}), ERROR),
        (flat(transform={"rotation": {"x": 9}, "left_rotation": {"x": 9}}), ERROR),
        (flat(transform={"rotation": {"x": 9, "y": 9}}), ERROR),
        (flat(transform={"origin": "middle"}), ERROR),
        (flat(transform="none"), ERROR),
        ({"parent": "minecraft:block/block"}, ERROR),
        (cubes() | {"parent": "block/thin_block"}, []),
        ({"parent": "block/cube_all", "textures": {"side": OWN}}, ERROR),
        ({"parent": "block/cube_column", "textures": {"side": OWN, "up": OWN, "down": OWN}}, []),
        ({"parent": "block/slab", "textures": {"side": OWN, "up": OWN, "down": OWN}}, ERROR),
        (cubes(rotation={"origin": [8, 8, 8], "axis": "Y", "angle": -22.5}, name="any"), []),
        (cubes({"rotation": 270, "cullface": "nowhere", "texture": "skin"}), []),
        (flat("item/potion_overlay", display={"on_shelf": 3}, credit="me"), []),
        ({"parent": "block/cube_all", "textures": {"all": "block/oak_log_top"}}, []),
        ({"parent": "block/acacia_fence_side"}, []),
        ({"parent": "create:item/wrench"}, []),
        ({"loader": "forge:obj", "model": "test:models/a.obj"}, []),
        (cubes(rotation={"origin": [8, 8, 8], "axis": "y", "angle": 30}), ERROR),
        (cubes(rotation={"origin": [8, 8, 8], "x": 10, "y": 0, "z": 0}), ERROR),
        (cubes(to=[32.5, 1, 1]), ERROR),
        (cubes(to=["1", 1, 1]), ERROR),
        (cubes(faces={}), ERROR),
        (cubes(faces={"top": {"texture": "#skin"}}), ERROR),
        (cubes(shade="false"), ERROR),
        (cubes({"uv": [0, 0, 1]}), ERROR),
        (cubes({"rotation": 360}), ERROR),
        (cubes({"texture": "#missing"}), ERROR),
        (flat("test:item/Cuffs Icon"), ERROR),
        (flat("#layer0"), ERROR),
        (flat(gui_light="top"), ERROR),
        (flat(display={"gui": {"scale": 2}}), ERROR),
        (flat(overrides=[{"model": OWN}]), ERROR),
        (flat(loader="forge:nothing"), ERROR),
        (flat(parent=OWN), ERROR),
        (flat(parent="test:item/base"), ERROR),
        ({"parent": "item/generated", "textures": {"0": OWN}}, ERROR),
        ({"textures": {"layer0": OWN}}, ERROR),
        (flat(parent="item/genrated"), WARNING),
        (flat("item/chian"), WARNING),
        (flat("item/cuffs_icon"), WARNING),
    ],
)
def test_an_icons_model(model, expected):
    assert said({ICON: model}) == expected


@pytest.mark.fires("pack.model")
def test_a_parent_in_the_pack_takes_its_childs_textures():
    base = {"assets/test/models/item/base.json": cubes() | {"textures": {"skin": "#all"}}}
    assert said(base | {ICON: {"parent": "test:item/base", "textures": {"all": OWN}}}) == []
    assert said(base | {ICON: {"parent": "test:item/base"}}) == ERROR


def test_an_icon_of_minecrafts():
    for icon in ("minecraft:item/chain", "item/clock_07", "block/oak_stairs_inner", "block/cube", "create:item/a"):
        assert said(defined(icon=icon)) == [], icon
    for icon in ("minecraft:item/chian", "minecraft:chain", "item/cuffs_icon", "block/cobblestnoe"):
        assert said(defined(icon=icon)) == WARNING, icon


def loose(ingredient=STRING, result="minecraft:lead"):
    return {"type": "crafting_shapeless", "ingredients": [ingredient], "result": {"item": result}}


SMELT = {"type": "minecraft:smelting", "ingredient": STRING, "result": "minecraft:lead"}
SHAPE, INGREDIENT = [("recipe.shape", "error")], [("recipe.ingredient", "warning")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (SMELT, []),
        (SMELT | {"result": {"item": "minecraft:lead", "count": 2}}, []),
        (SMELT | {"type": "stonecutting", "count": 2}, []),
        ({"type": "smithing_trim", "template": [], "base": STRING, "addition": STRING}, []),
        ({"type": "crafting_special_armordye"}, []),
        ({"type": "create:mixing"}, []),
        (loose({"tag": "test:ropes"}), []),
        ({"type": "minecraft:smelting"}, SHAPE),
        (SMELT | {"cookingtime": "200"}, SHAPE),
        (SMELT | {"type": "stonecutting"}, SHAPE),
        (SMELT | {"type": "minecraft:smithing"}, SHAPE),
        (SMELT | {"type": "tiedup:bondage_item_craft"}, SHAPE),
        (loose() | {"type": "tiedup:shapeless"}, SHAPE),
        (loose() | {"type": "test:crafting"}, [("recipe.shape", "warning")]),
        (SMELT | {"result": "minecraft:laed"}, INGREDIENT),
        (loose({"item": "air"}), INGREDIENT),
        (loose(result="minecraft:air"), INGREDIENT),
        (loose({"item": "test:cuffs"}), INGREDIENT),
        (loose({"type": "forge:partial_nbt", "items": ["test:cuffs"], "nbt": {}}), INGREDIENT),
        (loose(result="test:cuffs"), [("recipe.result", "error")]),
        (loose(result="test:peg"), [("recipe.result", "warning")]),
    ],
)
def test_a_recipe(content, expected):
    assert said({RECIPE: content}) == expected


def test_another_mods_recipe_may_be_replaced():
    assert said({"data/other/recipes/peg.json": loose(result="other:peg")}) == []


def test_furniture_is_no_tiedup_item():
    files = {"data/test/tiedup_furniture/chair.json": {}, RECIPE: recipe(result={"tiedup_item": "test:chair"})}
    assert ("recipe.result", "error") in said(files)


def test_a_sound_may_replace_another():
    own, warned = {"assets/test/sounds/clink.ogg": b"OggS"}, [("sound.unknown", "warning")]
    event = {"block.chain.step": {"replace": True, "sounds": [{"name": "test:clink"}]}}
    assert said({f"assets/{owner}/sounds/chain.ogg": b"OggS" for owner in ("minecraft", "tiedup", "create")}) == []
    assert said(own | {"assets/minecraft/sounds.json": event}) == []
    assert said(own | {"assets/test/sounds.json": event}) == warned
    assert said({"assets/minecraft/sounds/chain.ogg": b"ID3"}) == warned


def saved(picture, kind="PNG"):
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


def test_a_picture_is_known_by_its_content():
    red = Image.new("RGB", (16, 16), "red")
    sound = saved(red)
    for data in (*(saved(red, kind) for kind in ("JPEG", "BMP", "GIF", "TGA")), sound[:-1] + b"?"):
        assert said({SPRITE: data}) == [("pack.texture", "note")]
    for data in (saved(red, "WEBP"), sound[:-20], sound[:43] + b"\xff" * 8 + sound[51:], b"text"):
        assert said({SPRITE: data}) == [("pack.unreadable", "error")]


def test_a_lang_key_that_names_nothing():
    path, used = "assets/test/lang/fr_fr.json", {"item.test.cuffs": "a", "item.test.cuffs.tip": "b", "item.mod.a": "c"}
    assert said({path: used}) == []
    assert said({path: used | {"item.test.cufs": "a"}}) == [("pack.lang", "warning")]
    assert said({path: used | {"furniture.test.chair": "a"}}) == [("pack.lang", "note")]


def test_tints_need_supports_color():
    tints = {"tint_channels": {"tintable_1": "#FF0000"}}
    assert said(defined(**tints)) == [("tint.channel", "warning")]
    assert said(defined(**tints, supports_color=True)) == []


def test_the_scan_for_variants_goes_on_past_an_absent_first():
    assert never_scanned(["Idle", "Idle.2", "Idle.3"]) == []
    assert never_scanned(["Idle.1", "Idle.2", "Idle.4", "Idle.003", "Walk.3"]) == ["Idle.4", "Idle.003", "Walk.3"]


CORNERS = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]) - 0.25
OUTWARD = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])


def test_only_a_closed_piece_that_is_no_hollow_faces_inward():
    flipped, nested = OUTWARD[:, ::-1], np.concatenate([CORNERS, CORNERS / 2])
    assert not inward(CORNERS + 5, OUTWARD).any()
    assert inward(CORNERS[flipped].reshape(-1, 3), np.arange(12).reshape(4, 3)).all()
    assert not inward(CORNERS, flipped[1:]).any()
    assert not inward(CORNERS, flipped, normals=CORNERS[flipped]).any()
    assert not inward(nested, np.concatenate([OUTWARD, flipped + 4])).any()
    assert inward(nested, np.concatenate([flipped, OUTWARD + 4])).tolist() == [True] * 4 + [False] * 4


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_faint_alpha_is_seen_without_decoding(mode):
    pixels = np.random.default_rng(1).integers(0, 2, (32, 32, 4), np.uint8) * 255
    assert not png.may_be_translucent(saved(Image.fromarray(pixels).convert(mode)))
    pixels[9:12, 9:12, 3] = 100
    assert png.may_be_translucent(saved(Image.fromarray(pixels).convert(mode)))
