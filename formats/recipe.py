"""A crafting recipe as the form that the artist fills in: a 3 × 3 grid, and a few lines of text."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..model.errors import TiedUpError
from ..model.game.fields import Json, lookup, merged, without
from ..model.game.layout import RECIPE_TYPE
from ..model.game.locations import Location, is_location
from ..model.game.recipes import CATEGORIES, LARGEST_STACK, RESULT, SIDE
from . import jsonfile

_SHAPE = ("pattern", "key")


@dataclass(frozen=True)
class RecipeForm:
    """Every field but the cells is left out of the recipe while it has its default."""

    cells: Sequence[str]
    """Each holds an item's id, a `#tag`, several of them separated by `|`, an ingredient as JSON, or nothing."""
    count: int = 1
    group: str = ""
    category: str = ""
    conditions: str = ""
    """JSON: a list of Forge's conditions, or just one."""
    nbt: str = ""
    """JSON."""
    other_fields: str = ""
    """JSON that is merged over the rest."""
    spelling: str = ""
    """JSON: the symbols and spacing of an imported recipe. They are kept for as long as the cells are the same."""


def to_recipe(form: RecipeForm, item: Location) -> Json:
    """Raises TiedUpError if one of the form's lines of JSON is broken."""
    cells = [cell.strip() for cell in form.cells]
    spelling = jsonfile.parse_fields(form.spelling, "The imported recipe")
    is_as_imported = bool(spelling) and _cells(spelling) == cells
    recipe: Json = {"type": RECIPE_TYPE}
    if form.conditions.strip():
        conditions = jsonfile.parse(form.conditions, "The recipe's Conditions")
        recipe["conditions"] = [conditions] if isinstance(conditions, dict) else conditions
    recipe |= {key: text for key, text in (("group", form.group.strip()), ("category", form.category)) if text}
    recipe |= {key: spelling[key] for key in _SHAPE if key in spelling} if is_as_imported else _shape(cells)
    recipe["result"] = {"tiedup_item": str(item)}
    if form.count != 1 or "count" in spelling:
        recipe["result"]["count"] = form.count
    if form.nbt.strip():
        recipe["result"]["nbt"] = jsonfile.parse(form.nbt, "The recipe's NBT")
    return merged(recipe, jsonfile.parse_fields(form.other_fields, "Other Fields of the recipe"))


def to_form(recipe: Json) -> RecipeForm:
    """A form that gives this recipe again, with the type and the result that suit the item."""
    count, group = lookup(recipe, "result.count"), recipe.get("group")
    has_a_control = {
        "result.count": type(count) is int and 1 <= count <= LARGEST_STACK,
        "group": isinstance(group, str) and group.isprintable() and group.strip() == group != "",
        "category": recipe.get("category") in CATEGORIES,
        "conditions": isinstance(recipe.get("conditions"), list),
        "result.nbt": lookup(recipe, "result.nbt") is not None,
    }
    held = {path: lookup(recipe, path) for path, is_held in has_a_control.items() if is_held}
    rest = recipe
    for path in ("type", RESULT, *_SHAPE, *held):
        rest = without(rest, path)
    spelling = {key: recipe[key] for key in _SHAPE if key in recipe}
    return RecipeForm(
        _cells(recipe),
        held.get("result.count", 1),
        held.get("group", ""),
        held.get("category", ""),
        conditions=_line(held["conditions"]) if "conditions" in held else "",
        nbt=_line(held["result.nbt"]) if "result.nbt" in held else "",
        other_fields=_line(rest) if rest else "",
        spelling=_line(spelling | ({"count": 1} if held.get("result.count") == 1 else {})),
    )


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _shape(cells: Sequence[str]) -> Json:
    symbols = {cell: chr(ord("A") + i) for i, cell in enumerate(dict.fromkeys(filter(None, cells)))}
    filled = [divmod(i, SIDE) for i, cell in enumerate(cells) if cell]
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*filled, strict=True)) if filled else ((), ())
    return {
        "pattern": ["".join(symbols.get(cells[row * SIDE + column], " ") for column in columns) for row in rows],
        "key": {symbol: _ingredient(cell) for cell, symbol in symbols.items()},
    }


def _cells(recipe: Json) -> list[str]:
    pattern, key = recipe.get("pattern"), recipe.get("key")
    cells = [""] * SIDE**2
    if isinstance(pattern, list) and isinstance(key, dict):
        for row, symbols in enumerate(pattern[:SIDE]):
            for column, symbol in enumerate(str(symbols)[:SIDE]):
                cells[row * SIDE + column] = _cell(key[symbol]) if symbol in key else ""
    return cells


def _ingredient(cell: str) -> object:
    if cell.startswith(("{", "[")):
        with suppress(TiedUpError):
            return jsonfile.parse(cell)
        return {"item": cell}  # which the rules report
    choices = [
        {"tag" if choice.startswith("#") else "item": str(Location.parse(choice.removeprefix("#")))}
        for choice in map(str.strip, cell.split("|"))
    ]
    return choices if len(choices) > 1 else choices[0]


def _cell(ingredient: object) -> str:
    """An ingredient as the text of a cell. `minecraft:` is left out, since it would fill the cell."""
    choices = ingredient if isinstance(ingredient, list) else [ingredient]
    names = [f"#{tag}" if (tag := lookup(choice, "tag")) else str(lookup(choice, "item")) for choice in choices]
    text = "|".join(names).replace("minecraft:", "")
    is_plain = all(is_location(name.removeprefix("#")) for name in names) and _ingredient(text) == ingredient
    return text if is_plain else _line(ingredient)
