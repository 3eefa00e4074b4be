"""What Minecraft and Forge make of a crafting recipe."""

from collections.abc import Iterator

from .fields import Json, lookup
from .locations import Location

SIDE = 3
LARGEST_STACK = 64
RESULT = "result.tiedup_item"
CONDITIONAL = "forge:conditional"
"""The type of a recipe that holds several, of which Forge uses the first whose conditions hold."""
CATEGORIES = ("building", "redstone", "equipment", "misc")
"""The tabs of the recipe book. Saved files number them by this order."""


def recipe_id(item: Location, name: str) -> Location:
    """A name without a namespace is in the item's, and no name at all is the item's own."""
    return Location.parse(name) if ":" in name else Location(item.namespace, name or item.path)


def choices_of(recipe: Json) -> Iterator[Json]:
    """The recipe itself or, of a conditional one, those that it holds."""
    if recipe.get("type") != CONDITIONAL:
        yield recipe
    elif isinstance(choices := recipe.get("recipes"), list):
        for choice in choices:
            if isinstance(inner := lookup(choice, "recipe"), dict):
                yield from choices_of(inner)
