"""Names as people type them: near misses, Blender's suffixes, left and right."""

import re
from collections.abc import Container, Iterable
from difflib import get_close_matches
from functools import lru_cache

_SIDE_WORDS = {"left": "right", "Left": "Right", "l": "r", "L": "R"}
_OTHER_SIDE = _SIDE_WORDS | {right: left for left, right in _SIDE_WORDS.items()}
_SIDE = re.compile(r"^(?:[Ll]eft|[Rr]ight)|(?<=[._ -])(?:[LlRr]|[Ll]eft|[Rr]ight)$|^[LlRr](?=[._ -])")


def without_suffix(name: str) -> str:
    """The name less the `.001` that Blender adds to keep names apart."""
    return re.sub(r"\.\d{3,}$", "", name)


def opposite(name: str) -> str:
    """The same name on the other side of the body; itself if it has no side."""
    return _SIDE.sub(lambda side: _OTHER_SIDE[side[0]], name, count=1)


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """What is left of a name without case, separators or a namespace, with its side first."""
    name = without_suffix(name.strip()).rpartition(":")[2]
    side = _SIDE.search(name)
    if side:
        name = ("left" if side[0][0] in "Ll" else "right") + name[: side.start()] + name[side.end() :]
    return re.sub(r"[\W_]", "", name.casefold())


def near_miss(name: str, known: Iterable[str], likeness: float = 0.85) -> str | None:
    """The known name that `name` was probably meant to be."""
    by_plain = {plain(known_name): known_name for known_name in known}
    matches = get_close_matches(plain(name)[:100], by_plain, n=1, cutoff=likeness)
    return by_plain[matches[0]] if matches else None


def unused(name: str, taken: Container[str]) -> str:
    """`name`, or the first of `name_2`, `name_3` and so on that is free."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def listed(names: Iterable[object], most: int = 6) -> str:
    """Names for a sentence: `a, b and c`."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
