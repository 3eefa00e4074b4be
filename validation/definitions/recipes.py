"""Rules about crafting recipes, an asset's own or a file of a pack."""

from collections.abc import Callable, Collection, Container, Iterator

from ...formats.numbers import is_number
from ...model.asset import Asset
from ...model.game import layout
from ...model.game.fields import Json, lookup
from ...model.game.ingredients import VANILLA_TAGS
from ...model.game.layout import RECIPE_TYPE
from ...model.game.locations import BUILT_IN_NAMESPACES, MOD_NAMESPACE, Location, corrected, is_location
from ...model.game.recipes import CONDITIONAL, SIDE, choices_of, recipe_id
from ...model.game.vanilla_items import VANILLA_ITEMS
from ...model.names import listed, near_miss
from ...model.problems import Problem
from ..framework import ERROR, WARNING, rule

_SHAPED = (RECIPE_TYPE, "minecraft:crafting_shaped", "crafting_shaped")
_SHAPELESS = ("minecraft:crafting_shapeless", "crafting_shapeless")
_COOKING = ("smelting", "blasting", "smoking", "campfire_cooking")
_SPECIAL = (
    *("armordye", "bookcloning", "mapcloning", "mapextending", "firework_rocket", "firework_star", "tippedarrow"),
    *(
        "firework_star_fade",
        "bannerduplicate",
        "shielddecoration",
        "shulkerboxcoloring",
        "suspiciousstew",
        "repairitem",
    ),
)
_REQUIRED: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_COOKING, ("ingredient", "result")),
    "stonecutting": ("ingredient", "result", "count"),
    "smithing_transform": ("template", "base", "addition", "result"),
    "smithing_trim": ("template", "base", "addition"),
    **dict.fromkeys(("crafting_shaped", "crafting_shapeless", "crafting_decorated_pot"), ()),
    **dict.fromkeys((f"crafting_special_{name}" for name in _SPECIAL), ()),
}
"""Each of Minecraft's types of recipe, with the fields that it needs. A grid is checked apart."""
_INGREDIENT = 'An ingredient is like {"item": "minecraft:string"} or {"tag": "minecraft:planks"}.'
_DATA_DRIVEN = f'Use "type": "{RECIPE_TYPE}", with the item\'s id as result.tiedup_item.'


@rule(
    "recipe.shape",
    (ERROR, WARNING),
    "A recipe's type is unknown, its pattern and key disagree, or an ingredient or another field is malformed; a "
    "warning for a type in the pack's namespace",
    needs_model=False,
)
def pattern_matches_key(asset: Asset) -> Iterator[Problem]:
    return (problem for _, recipe in asset.recipes for problem in shape_problems(recipe, [asset.namespace]))


@rule(
    "recipe.result",
    (ERROR, WARNING),
    "A recipe has a vanilla result for a data-driven item, furniture as its `tiedup_item`, or no result; a warning for "
    "another vanilla result in the pack's namespace",
    needs_model=False,
)
def result_suits_the_type(asset: Asset) -> Iterator[Problem]:
    for _, recipe in asset.recipes:
        yield from result_problems(recipe, [str(asset.location)])


@rule(
    "recipe.ingredient",
    WARNING,
    "A `minecraft:` item or tag does not exist, an item is air, or an ingredient is one of the pack's own items",
    unless=("recipe.shape",),
    needs_model=False,
)
def ingredients_exist(asset: Asset) -> Iterator[Problem]:
    namespaces = {asset.namespace} - set(BUILT_IN_NAMESPACES)
    return (problem for _, recipe in asset.recipes for problem in ingredient_problems(recipe, namespaces))


def ingredient_problems(recipe: Json, namespaces: Container[str], pack_files: Container[str] = ()) -> Iterator[Problem]:
    """Find items and tags that do not exist. A pack registers no item in its own `namespaces`, but may add any tag."""
    inputs = [{key: value for key, value in choice.items() if key != "result"} for choice in choices_of(recipe)]
    for key, name in dict.fromkeys(_named_in(inputs)):
        if key == "item" and name.namespace in namespaces:
            yield Problem(
                f"The recipe takes {name}, but a pack's own items are in no registry, so the game rejects it.",
                "Use an item of Minecraft or of a mod.",
            )
    for key, name in dict.fromkeys(_named_in(recipe)):
        known = VANILLA_TAGS if key == "tag" else VANILLA_ITEMS
        is_the_packs = key == "tag" and layout.TAG.path(Location(name.namespace, f"items/{name.path}")) in pack_files
        if key == "item" and name == Location("minecraft", "air"):
            yield _rejected("names air as an item", "Leave the slot empty.")
        elif name.namespace == "minecraft" and name.path not in known and not is_the_packs:
            message = f"Minecraft 1.20.1 has no {key} {name}, so the recipe can never be crafted."
            yield Problem(message, f"The nearest is {near_miss(name.path, known, 0)}.")


def _named_in(value: object) -> Iterator[tuple[str, Location]]:
    """Every item and tag that a recipe names. Conditions are skipped, since they may test for a missing one."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        if key in ("item", "tag") and is_location(inner):
            yield key, Location.parse(inner)
        elif key == "result" and is_location(inner):
            yield "item", Location.parse(inner)
        elif key == "items" and _is_list_of(inner, is_location):
            yield from (("item", Location.parse(name)) for name in inner)
        elif key not in ("conditions", "nbt"):
            yield from _named_in(inner)


@rule(
    "pack.id",
    ERROR,
    "A recipe's name is malformed or starts with `_`, which Forge skips",
    unless=("definition.location",),
    needs_model=False,
)
def recipe_has_an_id_that_loads(asset: Asset) -> Iterator[Problem]:
    names = [recipe_id(asset.location, stated) for stated, _ in asset.recipes]
    for name in {name for name in names if names.count(name) > 1}:
        yield Problem(
            f"Two of its recipes are named {name}, so one would replace the other.", "Give each its own Recipe Id."
        )
    for name, (stated, _) in zip(names, asset.recipes, strict=True):
        if is_location(str(name)):
            yield from skipped_id_problems(name)
        else:
            hint = f"Use lower-case letters, digits, _, - and ., as in {corrected(name.path)!r}."
            yield Problem(f"The recipe is named {stated!r}, which Minecraft cannot load.", hint)


def skipped_id_problems(name: Location) -> Iterator[Problem]:
    if name.path.startswith("_"):
        hint = f"Name the recipe {name.path.lstrip('_') or 'otherwise'}."
        yield Problem(f"Forge skips the recipe {name} without a word, since its name starts with _.", hint)


def _rejected(fault: str, hint: str) -> Problem:
    return Problem(f"The recipe {fault}, so the game rejects it.", hint)


def shape_problems(recipe: Json, namespaces: Container[str] = ()) -> Iterator[Problem]:
    """Check a recipe's type and the fields of that type. Another mod's type is accepted unchecked.

    A pack adds no type in its own `namespaces`, though a mod with the same namespace may."""
    kind = recipe.get("type")
    yield from _condition_problems(recipe)
    if not isinstance(kind, str):
        yield _rejected("has no type", f"For an item of this pack, it is {RECIPE_TYPE}.")
    elif kind == CONDITIONAL:
        yield from _choice_problems(recipe.get("recipes"), namespaces)
    elif kind in _SHAPED:
        yield from _pattern_problems(recipe.get("pattern"), recipe.get("key"))
    elif kind in _SHAPELESS:
        ingredients = recipe.get("ingredients")
        if not isinstance(ingredients, list) or not 1 <= len(ingredients) <= SIDE * SIDE:
            yield _rejected(f"does not list 1 to {SIDE * SIDE} ingredients", _INGREDIENT)
        elif not all(map(_is_ingredient, ingredients)):
            yield _rejected("has a malformed ingredient", _INGREDIENT)
    elif kind.removeprefix("minecraft:") in _REQUIRED:
        yield from _field_problems(recipe, kind.removeprefix("minecraft:"))
    elif not _is_another_mods(kind) or kind.startswith(f"{MOD_NAMESPACE}:"):
        known = (RECIPE_TYPE, CONDITIONAL, *(f"minecraft:{name}" for name in _REQUIRED))
        yield _rejected(f"has the unknown type {kind}", f"The nearest is {near_miss(kind, known, 0)}.")
    elif Location.parse(kind).namespace in namespaces:
        message = f"The recipe has the type {kind}, which a pack cannot add. Unless a mod does, the game rejects it."
        yield Problem(message, f"Use one of Minecraft's types, or {RECIPE_TYPE}.", severity=WARNING)
    if kind in _SHAPED + _SHAPELESS:
        for key in ("group", "category", "show_notification"):
            if not isinstance(recipe.get(key, ""), str | int | float):
                yield _rejected(f"has no plain value as its {key}", "Give it one, or leave it out.")


def _field_problems(recipe: Json, kind: str) -> Iterator[Problem]:
    """Check one of Minecraft's recipes that has no grid. Forge lets a furnace's result be an object too."""
    if absent := [key for key in _REQUIRED[kind] if recipe.get(key) is None]:
        yield _rejected(f"has no {listed(absent)}", f"A {kind} recipe needs {listed(_REQUIRED[kind])}.")
        return
    for key in (*_REQUIRED[kind], *(("experience", "cookingtime") if kind in _COOKING else ())):
        value = recipe.get(key, 0)
        if key in ("count", "experience", "cookingtime"):
            is_right, hint = is_number(value), "It is a number, without quotes."
        elif key == "result":
            forms = {
                '"minecraft:chain"': kind != "smithing_transform" and is_location(value),
                '{"item": "minecraft:chain"}': kind != "stonecutting" and is_location(lookup(value, "item")),
            }
            is_right, hint = any(forms.values()), f"It is like {list(forms)[kind == 'smithing_transform']}."
        else:
            is_right, hint = _is_ingredient(value) or (value == [] and key != "ingredient"), _INGREDIENT
        if not is_right:
            yield _rejected(f"has a malformed {key}", hint)


def _choice_problems(choices: object, namespaces: Container[str]) -> Iterator[Problem]:
    if not isinstance(choices, list) or not all(
        lookup(choice, "conditions") is not None and isinstance(lookup(choice, "recipe"), dict) for choice in choices
    ):
        yield _rejected("has malformed recipes", 'They are a list of {"conditions": [...], "recipe": {...}}.')
    else:
        for choice in choices:
            yield from _condition_problems(choice)
            yield from shape_problems(choice["recipe"], namespaces)


def _condition_problems(holder: Json) -> Iterator[Problem]:
    conditions = holder.get("conditions", [])
    if not isinstance(conditions, list) or not all(map(_is_condition, conditions)):
        yield _rejected("has malformed conditions", 'They are like [{"type": "forge:mod_loaded", "modid": "create"}].')


def _is_condition(value: object) -> bool:
    """Whether a value is a valid Forge condition. One of another mod's types is accepted unchecked."""
    kind = lookup(value, "type")
    match kind:
        case "forge:true" | "forge:false":
            return True
        case "forge:mod_loaded":
            return isinstance(lookup(value, "modid"), str)
        case "forge:item_exists":
            return is_location(lookup(value, "item"))
        case "forge:tag_empty":
            return is_location(lookup(value, "tag"))
        case "forge:not":
            return _is_condition(lookup(value, "value"))
        case "forge:and" | "forge:or":
            return _is_list_of(lookup(value, "values"), _is_condition)
    return _is_another_mods(kind)


def _is_another_mods(kind: object) -> bool:
    return is_location(kind) and Location.parse(kind).namespace not in ("minecraft", "forge")


def _is_list_of(values: object, is_right: Callable[[object], bool]) -> bool:
    return isinstance(values, list) and bool(values) and all(map(is_right, values))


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
    """Whether a value is a valid ingredient: one choice, or a list of them."""
    if not isinstance(value, dict):
        return _is_list_of(value, _is_ingredient)
    kind = value.get("type", "item")
    match kind:
        case "item" | "minecraft:item":
            return ("item" in value) != ("tag" in value) and is_location(value.get("item", value.get("tag")))
        case "forge:nbt":
            return is_location(value.get("item")) and _is_nbt(value.get("nbt", {}))
        case "forge:partial_nbt":
            has_items = is_location(value.get("item")) or _is_list_of(value.get("items"), is_location)
            return has_items and _is_nbt(value.get("nbt"))
        case "forge:difference":
            return _is_ingredient(value.get("base")) and _is_ingredient(value.get("subtracted"))
        case "forge:intersection":
            return _is_list_of(value.get("children"), _is_ingredient)
    return _is_another_mods(kind)


def _is_nbt(value: object) -> bool:
    """Whether a value is NBT, written as an object or as a string in the game's own notation."""
    return isinstance(value, dict | str)


def result_problems(recipe: Json, data_driven: Collection[str]) -> Iterator[Problem]:
    for choice in choices_of(recipe):
        yield from _result_problems(choice, data_driven)


def _result_problems(recipe: Json, data_driven: Collection[str]) -> Iterator[Problem]:
    """Check a recipe's result. A pack registers no items, though a mod with the same namespace may."""
    kind, result = recipe.get("type"), recipe.get("result")
    ours, vanilla = lookup(result, "tiedup_item"), result if isinstance(result, str) else lookup(result, "item")
    if kind == RECIPE_TYPE:
        if not is_location(ours) or ":" not in ours:
            yield _rejected("has no namespace:id as its result.tiedup_item", _DATA_DRIVEN)
    elif not isinstance(kind, str):
        return
    elif ours is not None:
        yield _rejected(f"gives a tiedup_item, which its type {kind} cannot", _DATA_DRIVEN)
    elif is_location(vanilla):
        namespace = Location.parse(vanilla).namespace
        if vanilla in data_driven:
            yield _rejected(f"names the data-driven {vanilla} as a vanilla result", _DATA_DRIVEN)
        elif namespace not in BUILT_IN_NAMESPACES and any(name.startswith(f"{namespace}:") for name in data_driven):
            message = f"The recipe has {vanilla} as a vanilla result. Unless a mod registers that, the game rejects it."
            yield Problem(message, _DATA_DRIVEN, severity=WARNING)
    elif kind in _SHAPED + _SHAPELESS:
        yield _rejected("has no valid result.item", 'A result is like {"item": "tiedup:whip", "count": 1}.')
    if isinstance(result, dict):
        count = result.get("count", 1)
        if not is_number(count) or count < 1 or count % 1:
            yield _rejected("has a result.count that is not a whole number from 1", "Leave it out to make one.")
        if not _is_nbt(result.get("nbt", {})):
            yield _rejected("has a result.nbt that is not an object", 'It is like {"Damage": 3}.')
