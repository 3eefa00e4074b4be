"""Recipes as a form."""

from dataclasses import replace

import pytest

from support.from_pack import recipe
from tiedup_blender.formats.recipe import RecipeForm, to_form, to_recipe
from tiedup_blender.model.game.locations import Location

ITEM = Location("test", "cuffs")
CELLS = ["", "minecraft:chain", "#forge:ingots/iron|minecraft:gold_ingot", "", '{"type": "forge:nbt"}', "", "", "", ""]


def test_a_recipe_survives_the_grid():
    made = to_recipe(RecipeForm(CELLS), ITEM)
    assert list(made) == ["type", "pattern", "key", "result"]
    assert made["pattern"] == ["AB", "C "]
    assert to_form(made).cells[:2] == ["chain", "#forge:ingots/iron|gold_ingot"]
    assert to_recipe(replace(to_form(made), spelling=""), ITEM) == made


@pytest.mark.parametrize(
    "changes",
    [
        {"group": "cuffs", "category": "equipment", "show_notification": False, "a.b": {}},
        {"conditions": [], "group": "", "category": "food"},
        {"conditions": {"type": "forge:true"}, "group": " a\n"},
        {"pattern": ["   ", " # ", "   "], "key": {"#": [{"item": "string"}, {"tag": "a:b", "x": 1}]}},
        {"pattern": ["SSSS"], "key": None},
        {"result": {"tiedup_item": "test:cuffs", "count": 1, "nbt": "{Damage:3b}"}},
        {"result": {"tiedup_item": "test:cuffs", "count": 99, "nbt": {"a": [1.5]}, "b": None}},
    ],
)
def test_any_recipe_survives_the_form(changes):
    assert to_recipe(to_form(recipe(**changes)), ITEM) == recipe(**changes)


def test_an_edit_of_the_grid_replaces_the_imported_pattern():
    form = to_form(recipe(group="cuffs"))
    edited = to_recipe(replace(form, cells=["chain", *form.cells[1:]], count=2), Location("new", "id"))
    assert edited["pattern"] == ["A B", " B "]
    assert (edited["group"], edited["result"]) == ("cuffs", {"tiedup_item": "new:id", "count": 2})


def test_one_condition_needs_no_list():
    form = RecipeForm(CELLS, conditions='{"type": "forge:true"}')
    assert to_recipe(form, ITEM)["conditions"] == [{"type": "forge:true"}]
