"""Which models and textures Minecraft 1.20.1 has, as far as the ids of its items and blocks tell."""

import re
from functools import cache

from ..names import near_miss
from .vanilla_blocks import VANILLA_BLOCKS
from .vanilla_items import VANILLA_ITEMS

_BUILT_IN = ("builtin/generated", "builtin/entity", "builtin/missing")
_OTHER_ITEM_MODELS = re.compile(
    r"generated|handheld(?:_rod)?|template_\w+|amethyst_bud|broken_elytra|tooting_goat_horn|crossbow_(?:arrow|firework)"
    r"|\w+_(?:\d+|trim|in_hand|cast|blocking|throwing|filled)"
)
"""The item models that are not named after an item: parents, and the states of clocks, bows, armour and the like."""


def model_meant(path: str) -> str | None:
    """None if Minecraft may have this model. Otherwise the nearest that it does have."""
    folder, _, name = path.rpartition("/")
    if folder == "block":
        return misspelt_from(path)
    if path in _BUILT_IN or (folder == "item" and (name in VANILLA_ITEMS or _OTHER_ITEM_MODELS.fullmatch(name))):
        return None
    return f"item/{near_miss(name, (*VANILLA_ITEMS, 'generated', 'handheld'), 0)}"


def misspelt_from(path: str) -> str | None:
    """The texture or block model that this looks like a slip for. There is no list of those, so most names pass."""
    folder, _, name = path.rpartition("/")
    ids, words = _vocabulary()
    own = name.split("_")
    if words.issuperset(own) or any("_".join(own[:count]) in ids for count in range(1, len(own))):
        return None
    known = {"item": VANILLA_ITEMS, "block": VANILLA_BLOCKS}.get(folder, ())
    meant = near_miss(name, [other for other in known if other.count("_") == len(own) - 1], 0.8)
    return meant and f"{folder}/{meant}"


@cache
def _vocabulary() -> tuple[set[str], set[str]]:
    ids = {*VANILLA_ITEMS, *VANILLA_BLOCKS}
    return ids, {word for name in ids for word in name.split("_")}
