"""Recipes as a grid."""

from tiedup_blender.model.game import locations, recipes


def test_a_recipe_survives_the_grid():
    cells = [
        "",
        "minecraft:chain",
        "#forge:ingots/iron|minecraft:gold_ingot",
        "",
        '{"type": "forge:nbt"}',
        "",
        "",
        "",
        "",
    ]
    recipe = recipes.from_grid(cells, locations.Location("a", "b"), 1)
    assert recipe["pattern"] == ["AB", "C "]
    assert recipes.from_grid(recipes.to_grid(recipe), locations.Location("a", "b"), 1) == recipe
