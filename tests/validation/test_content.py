"""The mod's other content, and faults that lie between a pack's files."""

import gzip
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from support import assets
from support.from_pack import encoded, pack_of
from support.models import png
from tiedup_blender.checking.check import check_files
from tiedup_blender.exporting.build import review
from tiedup_blender.exporting.targets import target_for

SKIN, TALK = "data/test/skins/damsel/ann.json", "data/tiedup/dialogue/en_us/timid/idle.json"
THEME, ACTION = "data/test/tiedup_room_themes/cellar.json", "data/test/synced_actions/nod.json"
RECIPE, PICTURE = "data/test/recipes/a.json", "assets/test/textures/entity/ann.png"
STONE = {"default": [{"block": "minecraft:stone"}]}
SOUND = {
    SKIN: {"id": "ann", "gender": "Female", "texture": "test:textures/entity/ann.png"},
    PICTURE: png(np.zeros((64, 64, 4))),
    TALK: {"entries": [{"id": "idle.greeting", "variants": [{"text": "Hello.", "weight": 1}]}]},
    THEME: {f"{part}_palette": STONE for part in ("wall", "floor", "ceiling", "pillar")}
    | {"wall_shell": "stone", "wall_accent": "create:casing"},
    ACTION: {"duration_ticks": 1, "roles": [{"role": "self", "clip": "tiedup:reaction.struggle"}]},
    RECIPE: {
        "type": "minecraft:crafting_shaped",
        "pattern": ["AB"],
        "key": {"A": {"item": "minecraft:string"}, "B": {"tag": "minecraft:planks"}},
        "result": {"item": "minecraft:lead"},
    },
    "data/test/structures/hut.nbt": gzip.compress(b"\x0a\0\0\0"),
    "data/test/tiedup_npc_names/a.json": ["Ann"],
    "pack.png": png(),
}


@cache
def base():
    return pack_of(assets.item())


def said(changes):
    found = check_files(encoded(base() | SOUND | changes))
    return [(each.rule, str(each.severity)) for each in found if each.severity != "note"]


def changed(path, **fields):
    return {path: SOUND[path] | fields}


def test_sound_content_draws_nothing():
    assert said({}) == []


ERROR, DOUBT, ABSENT = ("pack.content", "error"), ("pack.content", "warning"), ("pack.reference", "error")
MIRRORED = {"pattern": ["   ", " YX"], "key": {"X": {"item": "string"}, "Y": {"tag": "minecraft:planks"}}}


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        (changed(SKIN, id=3), ERROR),
        (changed(SKIN, gender="woman"), DOUBT),
        (changed(SKIN, texture="test:textures/gone.png"), ABSENT),
        ({SKIN: {"id": "ann"}}, DOUBT),
        ({PICTURE: png(np.zeros((32, 64, 4)))}, DOUBT),
        ({SKIN.replace("ann", "bea"): SOUND[SKIN]}, DOUBT),
        ({SKIN: []}, ERROR),
        (changed(TALK, entries=[{"id": "a", "variants": []}]), DOUBT),
        (changed(TALK, entries=[{"id": "a", "variants": [{"txt": "a", "weight": 1}]}]), DOUBT),
        ({TALK: {"lines": []}}, ERROR),
        ({TALK.replace("en_us", "fr_fr"): SOUND[TALK]}, DOUBT),
        ({THEME: {"weight": 1}}, ERROR),
        (changed(THEME, wall_shell="minecraft:stoen"), DOUBT),
        (changed(THEME, floor_palette={"default": ["stone"]}), ERROR),
        (changed(THEME, weight=5000), DOUBT),
        (changed(ACTION, duration_ticks=0), ERROR),
        (changed(ACTION, priority="URGENT"), DOUBT),
        (changed(ACTION, roles=[{"role": "initiator", "clip": "tiedup:a"}]), ERROR),
        (changed(ACTION, roles=[{"role": "self", "clip": "test:gone"}]), ABSENT),
        ({ACTION.replace("test", "other"): SOUND[ACTION]}, DOUBT),
        ({"data/test/tiedup/armatures/a.json": 3}, ERROR),
        ({"data/test/structures/hut.nbt": gzip.compress(b"\x0a" + bytes(99))[:-9]}, ("pack.unreadable", "error")),
        ({"pack.png": b"GIF89a"}, ("pack.unreadable", "error")),
    ],
)
def test_one_fault_gives_one_finding(changes, finding):
    assert said(changes) == [finding]


@pytest.mark.fires("pack.content")
def test_a_theme_is_told_all_that_it_lacks():
    (found,) = (each for each in check_files(encoded(base() | {THEME: {}})) if each.rule == "pack.content")
    assert all(key in found.message for key in SOUND[THEME])


@pytest.mark.fires("recipe.duplicate")
def test_recipes_that_a_table_cannot_tell_apart():
    twin, when = "data/test/recipes/b.json", [{"type": "forge:mod_loaded", "modid": "a"}]
    assert said({twin: SOUND[RECIPE] | MIRRORED}) == [("recipe.duplicate", "warning")]
    assert said({twin: SOUND[RECIPE] | {"pattern": ["A", "B"]}}) == []
    assert said({twin: SOUND[RECIPE] | {"conditions": when}}) == []


@pytest.mark.fires("recipe.ingredient")
def test_an_ingredient_that_minecraft_lacks():
    odd = changed(RECIPE, key={"A": [{"item": "create:cog"}], "B": {"tag": "minecraft:plank"}})
    assert said(odd) == [("recipe.ingredient", "warning")]
    assert said(odd | {"data/minecraft/tags/items/plank.json": {"values": []}}) == []


@pytest.mark.fires("pack.settings")
def test_files_that_were_exported_with_other_settings():
    def count(namespace, target):
        files = pack_of(assets.item(namespace="ironworks")) | pack_of(
            assets.item(id="b", namespace=namespace), target=target
        )
        return [each.rule for each in check_files(encoded(files))].count("pack.settings")

    assert [count("ironworks", "biped"), count("ironwroks", "classic"), count("rope", "classic")] == [1, 1, 0]


def test_a_name_that_one_language_lacks():
    files = pack_of(assets.item(translations={"fr_fr": "Menottes"}), assets.item(id="plain"))
    (note,) = (each for each in check_files(encoded(files)) if each.rule == "pack.lang")
    assert "fr_fr.json has no name for plain" in note.message


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"pose_priority": 3000}, "item.priority"),
        (
            {"regions": ["ARMS", "LEGS"], "movement_style": "hop", "movement_modifier": {"speed_multiplier": 40}},
            "item.movement",
        ),
        ({"animation_bones": {"idle": ["leftArm", "rightArm"], "wlak": ["leftArm"]}}, "item.animations"),
        ({"animation_source": "tiedup:models/gltf/templates/leg_restraint_anims.glb"}, "item.animations"),
    ],
)
def test_a_definition_that_loads_but_cannot_be_meant(fields, rule):
    assert [each.rule for each in review(assets.item(fields), target_for()) if each.severity == "warning"] == [rule]


def test_a_sound_that_minecraft_lacks():
    chair = assets.furniture()

    def rules(sound):
        return {
            each.rule
            for each in review(
                replace(chair, definition=chair.definition | {"feedback": {"lock_sound": sound}}), target_for()
            )
        }

    assert "sound.unknown" in rules("minecraft:block.chian.place") - rules("minecraft:block.chain.place")
