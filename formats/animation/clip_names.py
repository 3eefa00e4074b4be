"""The name that an animation gets as a clip."""

import re
from collections.abc import Sequence

from ...model.game.clip_names import FURNITURE_CLIPS
from ...model.names import plain


def short_name(name: str, models: Sequence[str]) -> str:
    """`open` for `animation.chest.open`, `shop.chest.open`, `chest_open` or `open_chest`, given the model's names."""
    words = name.split(".")
    is_prefixed = len(words) > 1 and words[0].casefold() == "animation"
    words = words[is_prefixed:]
    own = next((number for number, word in enumerate(words) if plain(word) in filter(None, map(plain, models))), None)
    if own is not None:
        return ".".join(words[own + 1 :] or words[:own] or words) or name
    short = ".".join(words[is_prefixed and len(words) > 1 :]) or name
    if plain(short) in map(plain, FURNITURE_CLIPS):  # such as lock_open, on a model called lock
        return short
    for model in models:
        spelt = "[._ -]?".join(map(re.escape, re.findall(r"[^\W_]+", model[:100])))
        short = re.sub(f"^{spelt}[._ -]|[._ -]{spelt}(?=[._ -]|$)", "", short, flags=re.IGNORECASE) or short
    return short
