"""Rules about crafting recipes, an asset's own or a file of a pack."""

from collections.abc import Container, Iterator

from ..formats.numbers import is_number
from ..model.asset import Asset
from ..model.game.fields import Json, lookup
from ..model.game.layout import RECIPE_TYPE
from ..model.game.locations import MOD_NAMESPACE, Location, is_location
from ..model.game.recipes import SIDE
from ..model.names import listed
from ..model.problems import Problem
from .framework import ERROR, rule

_SHAPED = (RECIPE_TYPE, "minecraft:crafting_shaped", "crafting_shaped")
_SHAPELESS = ("minecraft:crafting_shapeless", "crafting_shapeless")
_INGREDIENT = 'An ingredient is like {"item": "minecraft:string"} or {"tag": "minecraft:planks"}.'
_DATA_DRIVEN = f'Use "type": "{RECIPE_TYPE}", with the item\'s id as result.tiedup_item.'


@rule("recipe.shape", ERROR, "A recipe's pattern and key disagree, or an ingredient is malformed", needs_model=False)
def pattern_matches_key(asset: Asset) -> Iterator[Problem]:
    return shape_problems(asset.recipe) if asset.recipe else iter(())


@rule("recipe.result", ERROR, "A recipe has a vanilla result for a data-driven item, or no result", needs_model=False)
def result_suits_the_type(asset: Asset) -> Iterator[Problem]:
    return result_problems(asset.recipe, asset.namespace, [str(asset.location)]) if asset.recipe else iter(())


def _rejected(fault: str, hint: str) -> Problem:
    return Problem(f"The recipe {fault}, so the game rejects it.", hint)


def shape_problems(recipe: Json) -> Iterator[Problem]:
    """Recipes of other types, such as smelting, have no shape to judge."""
    kind = recipe.get("type")
    if not isinstance(kind, str):
        yield _rejected("has no type", f"For an item of this pack, it is {RECIPE_TYPE}.")
    elif kind in _SHAPED:
        yield from _pattern_problems(recipe.get("pattern"), recipe.get("key"))
    elif kind in _SHAPELESS:
        ingredients = recipe.get("ingredients")
        if not isinstance(ingredients, list) or not 1 <= len(ingredients) <= SIDE * SIDE:
            yield _rejected(f"does not list 1 to {SIDE * SIDE} ingredients", _INGREDIENT)
        elif not all(map(_is_ingredient, ingredients)):
            yield _rejected("has a malformed ingredient", _INGREDIENT)


def _pattern_problems(pattern: object, key: object) -> Iterator[Problem]:
    rows_hint = f"A pattern is 1 to {SIDE} rows of equal length, {SIDE} symbols at most; a space is an empty slot."
    if not isinstance(pattern, list) or not all(isinstance(row, str) for row in pattern):
        yield _rejected("has no pattern of rows in quotes", rows_hint)
    elif not "".join(pattern).strip(" "):
        yield _rejected("has an empty pattern", "Put an ingredient in at least one slot.")
    elif len(pattern) > SIDE or max(map(len, pattern)) > SIDE:
        yield _rejected(f"has a pattern larger than the {SIDE} × {SIDE} grid", rows_hint)
    elif len(set(map(len, pattern))) > 1:
        yield _rejected("has rows of different lengths", rows_hint)
    elif not isinstance(key, dict):
        yield _rejected("has no key to say what its symbols stand for", _INGREDIENT)
    else:
        symbols = set("".join(pattern)) - {" "}
        hint = "Give each symbol of the pattern one entry in the key, and the key no other."
        if undefined := sorted(symbols - set(key)):
            yield _rejected(f"uses {listed(map(repr, undefined))} in its pattern but not in its key", hint)
        elif spare := sorted(set(key) - symbols):
            yield _rejected(f"has {listed(map(repr, spare))} in its key but not in its pattern", hint)
        if malformed := [symbol for symbol, ingredient in key.items() if not _is_ingredient(ingredient)]:
            yield _rejected(f"has a malformed ingredient for {listed(map(repr, malformed))}", _INGREDIENT)


def _is_ingredient(value: object) -> bool:
    """One choice, or a list of them. One with a `type` is Forge's or another mod's to judge."""
    choices = value if isinstance(value, list) and value else [value]
    return all(
        isinstance(choice, dict)
        and (
            "type" in choice
            or (("item" in choice) != ("tag" in choice) and is_location(choice.get("item", choice.get("tag"))))
        )
        for choice in choices
    )


def result_problems(recipe: Json, namespace: str, data_driven: Container[str]) -> Iterator[Problem]:
    """A pack registers no item of its own, so an id in its namespace can only be a data-driven one."""
    kind, result = recipe.get("type"), recipe.get("result")
    ours, vanilla = lookup(result, "tiedup_item"), result if isinstance(result, str) else lookup(result, "item")
    count = lookup(result, "count")
    if kind == RECIPE_TYPE:
        if not is_location(ours) or ":" not in ours:
            yield _rejected("has no namespace:id as its result.tiedup_item", _DATA_DRIVEN)
    elif not isinstance(kind, str):
        return
    elif ours is not None:
        yield _rejected(f"gives a tiedup_item, which its type {kind} cannot", _DATA_DRIVEN)
    elif is_location(vanilla):
        in_own_namespace = Location.parse(vanilla).namespace == namespace not in ("minecraft", MOD_NAMESPACE)
        if in_own_namespace or vanilla in data_driven:
            yield _rejected(f"names the data-driven {vanilla} as a vanilla result", _DATA_DRIVEN)
    elif kind in _SHAPED + _SHAPELESS:
        yield _rejected("has no valid result.item", 'A result is like {"item": "tiedup:whip", "count": 1}.')
    if count is not None and (not is_number(count) or count < 1 or count % 1):
        yield _rejected("has a result.count that is not a whole number from 1", "Leave it out to make one.")
