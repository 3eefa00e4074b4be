"""A crafting recipe as the 3 × 3 grid that the artist fills in."""

import json
from collections.abc import Sequence
from typing import Any

from .fields import Json, lookup
from .layout import RECIPE_TYPE
from .locations import Location

SIDE = 3


def from_grid(cells: Sequence[str], result: Location, count: int) -> Json:
    """A cell holds an item's id, a `#tag`, several of them separated by `|`, an ingredient as JSON, or nothing."""
    cells = [cell.strip() for cell in cells]
    symbols = {cell: chr(ord("A") + i) for i, cell in enumerate(dict.fromkeys(filter(None, cells)))}
    filled = [divmod(i, SIDE) for i, cell in enumerate(cells) if cell]
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*filled, strict=True)) if filled else ((), ())
    return {
        "type": RECIPE_TYPE,
        "pattern": ["".join(symbols.get(cells[row * SIDE + column], " ") for column in columns) for row in rows],
        "key": {symbol: _ingredient(cell) for cell, symbol in symbols.items()},
        "result": {"tiedup_item": str(result), **({"count": count} if count != 1 else {})},
    }


def to_grid(recipe: Json) -> list[str]:
    pattern, key = recipe.get("pattern"), recipe.get("key")
    cells = [""] * SIDE**2
    if isinstance(pattern, list) and isinstance(key, dict):
        for row, symbols in enumerate(pattern[:SIDE]):
            for column, symbol in enumerate(str(symbols)[:SIDE]):
                cells[row * SIDE + column] = _cell(key[symbol]) if symbol in key else ""
    return cells


def _ingredient(cell: str) -> Any:
    if cell.startswith(("{", "[")):
        try:
            return json.loads(cell)
        except ValueError:
            return {"item": cell}  # which the rules report
    choices = [
        {"tag" if choice.startswith("#") else "item": str(Location.parse(choice.removeprefix("#")))}
        for choice in map(str.strip, cell.split("|"))
    ]
    return choices if len(choices) > 1 else choices[0]


def _cell(ingredient: Any) -> str:
    choices = ingredient if isinstance(ingredient, list) else [ingredient]
    text = "|".join(f"#{tag}" if (tag := lookup(choice, "tag")) else str(lookup(choice, "item")) for choice in choices)
    return text if _ingredient(text) == ingredient else json.dumps(ingredient)
