"""Faults that lie between a pack's files: twins, names that a language lacks, and settings that differ."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from ...model.asset import Asset
from ...model.game import layout
from ...model.game.assumptions import translation_key
from ...model.game.fields import Json, lookup
from ...model.game.locations import BUILT_IN_NAMESPACES, DEFAULT_NAMESPACE, Location
from ...model.kinds import MODELS
from ...model.names import listed, near_miss
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ..catalogue import finding
from ..definitions.recipes import shape_problems
from ..framework import NOTE, WARNING, Finding

_NEAR_MISS = 0.85
_MOST_NAMESPACES = 50
_MOST_GUESSES = 6
_SHARE = "Give all the files one setting, best in a tiedup.toml: press Share Settings, or run tiedup init."


def duplicate_recipes(recipes: Mapping[str, Json]) -> Iterator[Finding]:
    first: dict[str, str] = {}
    for path, recipe in recipes.items():
        if (grid := _grid(recipe)) and (other := first.setdefault(grid, path)) != path:
            problem = Problem(
                f"{path} has the same grid as {other}, so players can craft only one of them.",
                "Change an ingredient, or the pattern.",
            )
            yield finding(Remark(RuleId.RECIPE_DUPLICATE, problem), file=path)


def _grid(recipe: Json) -> str:
    """A key that is equal for recipes that a crafting table cannot tell apart. Empty for other types of recipe."""
    if any(shape_problems(recipe)):
        return ""
    pattern, key, loose = (recipe.get(name) for name in ("pattern", "key", "ingredients"))
    if "shapeless" in recipe["type"] and isinstance(loose, list):
        cells: object = sorted(map(_spelt, loose))
    elif recipe["type"] == layout.RECIPE_TYPE or recipe["type"].removeprefix("minecraft:") == "crafting_shaped":
        used = [(y, x, symbol) for y, row in enumerate(pattern or ()) for x, symbol in enumerate(row) if symbol != " "]
        rows, columns, _ = zip(*used, strict=True)
        mirrors = (
            sorted((y - min(rows), abs(x - edge), _spelt((key or {})[symbol])) for y, x, symbol in used)
            for edge in (min(columns), max(columns))
        )
        cells = min(mirrors)
    else:
        return ""
    return json.dumps([cells, recipe.get("conditions") or []], sort_keys=True)


def _spelt(ingredient: object) -> str:
    choices = ingredient if isinstance(ingredient, list) else [ingredient]
    return "|".join(sorted(json.dumps(choice, sort_keys=True).replace('"minecraft:', '"') for choice in choices))


def twins(paths: Sequence[str], read: Callable[[str], Json | None]) -> Iterator[Finding]:
    """Find files that have the same id. A skin's id counts within its type, and a synced action's in any namespace."""
    first: dict[tuple[str, object], str] = {}
    for path in (path for path in paths if path.startswith("data/")):
        if skin := layout.SKIN.location(path):
            name, group = lookup(read(path), "id"), skin.path.rpartition("/")[0]
        elif action := layout.SYNCED_ACTION.location(path):
            name, group = action.path, "/"
        else:
            continue
        if isinstance(name, str) and (other := first.setdefault((group, name), path)) != path:
            problem = Problem(
                f"{other} and {path} have one id, {name}, so one hides the other.",
                "Give one another id.",
                severity=WARNING,
            )
            yield finding(Remark(RuleId.PACK_CONTENT, problem), file=path)


def missing_names(lang: Mapping[str, Json], assets: Sequence[Asset]) -> Iterator[Finding]:
    keys: dict[str, dict[str, str]] = defaultdict(dict)
    for asset in assets:
        if key := asset.value("translation_key", str):
            keys[asset.namespace][key] = asset.id
    for path, entries in lang.items():
        place = layout.LANG.location(path) or Location("", "")
        lacking = [name for key, name in keys[place.namespace].items() if key not in entries]
        if 0 < len(lacking) < len(keys[place.namespace]) and not place.path.startswith("en_"):
            problem = Problem(
                f"{path} has no name for {listed(lacking)}, so players of that language see the English one.",
                "Press Add Language on each, or run tiedup lang.",
                severity=NOTE,
            )
            yield finding(Remark(RuleId.PACK_LANG, problem), file=path)


def stray_names(lang: Mapping[str, Json], assets: Sequence[Asset]) -> Iterator[Finding]:
    """Find keys that look like an asset's of this pack, and are not. `assets` must be all that the pack has.

    Unless one looks misspelt it is a note, since its asset may only be waiting for its first export."""
    keys = {key for asset in assets if (key := asset.value("translation_key", str))}
    namespaces = {asset.namespace for asset in assets} - set(BUILT_IN_NAMESPACES)
    starts = tuple(translation_key(kind, namespace, "") for kind in MODELS for namespace in namespaces)
    for path, entries in lang.items():
        stray = [key for key in entries if key.startswith(starts) and keys.isdisjoint((key, key.rpartition(".")[0]))]
        if stray:
            by_id = {key.rpartition(".")[2]: key for key in keys}
            slips = (near_miss(key.rpartition(".")[2], by_id, 0.85) for key in stray[:_MOST_GUESSES])
            meant = next(filter(None, slips), None)
            problem = Problem(
                f"{path} has {listed(stray)}, which no item or furniture of the pack uses, so nobody sees that text.",
                f"Did you mean {by_id[meant]}?"
                if meant
                else "If the id has changed or gone, change or remove the key.",
                severity=WARNING if meant else NOTE,
            )
            yield finding(Remark(RuleId.PACK_LANG, problem), file=path)


def mixed_settings(assets: Sequence[Asset]) -> Iterator[Finding]:
    """Find assets of one pack that disagree on the generation or the namespace. Only the paths of `assets` are read."""
    by_generation = {asset.generation.name: asset for asset in reversed(assets) if asset.traits.is_worn}
    if len(by_generation) > 1:
        examples = listed(f"{asset.id} is for the {name} one" for name, asset in sorted(by_generation.items()))
        problem = Problem(f"The pack mixes the mod's generations, and a game reads only one: {examples}.", _SHARE)
        yield finding(Remark(RuleId.PACK_SETTINGS, problem), file=layout.MCMETA)
    namespaces = sorted({asset.namespace for asset in assets} - {*BUILT_IN_NAMESPACES, DEFAULT_NAMESPACE})
    for one, other in combinations(namespaces[:_MOST_NAMESPACES], 2):
        if SequenceMatcher(None, one, other).ratio() >= _NEAR_MISS:
            problem = Problem(f"The pack has the namespaces {one} and {other}, which look like one misspelt.", _SHARE)
            yield finding(Remark(RuleId.PACK_SETTINGS, problem), file=layout.MCMETA)
