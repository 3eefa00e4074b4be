"""Names the things that a cached result can depend on, called subjects, and finds which have changed.

A file's content is named by its path. Files that all assets share, such as a lang file, are split into smaller
subjects, so that adding an asset does not make every other be checked again."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from ...importing.packs.pack_index import PackIndex
from ...model.game import layout
from ...model.game.fields import Json, lookup
from ...model.game.recipes import RESULT
from .memory import Memory

LISTING = "?listing"
"""The subject that changes when any file is added or removed."""
LAYOUT = "?layout"
"""The subject that changes when a namespace, a half or a lang file is added or removed. Every result depends on it."""


def presence(path: str) -> str:
    return f"?has {path}"


def name(key: object) -> str:
    return f"?name {key}"


def recipes_for(item: object) -> str:
    return f"?recipes {item}"


def folder(path: str) -> str:
    """The subject that changes when a file is added to this folder, or removed from it."""
    return f"?folder {path}"


class WholeIndex(PackIndex):
    """The index that all assets share. It tries only likely paths, since it is made for every export."""

    def _objects(self, kind: layout.FileKind) -> dict[str, Json]:
        likely = (path for path in self.files if f"/{kind.folder}/" in path)
        return {path: found for path in likely if kind.holds(path) and (found := self.object(path)) is not None}

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.files:
            paths[path.rpartition("/")[0]].append(path)
        return paths


def changed_subjects(old: Memory, new: Memory, index: WholeIndex) -> set[str]:
    """`new` has the signatures of the files in `index`. Its names and results are filled in here."""
    paths = _differing(old.signatures, new.signatures)
    moved = old.signatures.keys() ^ new.signatures.keys()
    new.names = old.names
    if any(map(layout.LANG.holds, paths)):
        new.names = {LAYOUT: " ".join(index.lang)}
        for number, entries in enumerate(index.lang.values()):
            for key, text in entries.items():
                new.names[name(key)] = f"{new.names.get(name(key), '')} {number}{type(text).__name__}"
    recipes = set(filter(layout.RECIPE.holds, paths))
    new.results = {path: item for path, item in old.results.items() if path not in recipes}
    new.results |= {path: str(lookup(index.object(path), RESULT)) for path in sorted(recipes) if path in index.files}

    subjects = paths | _differing(old.names, new.names)
    subjects |= {recipes_for(memory.results[path]) for memory in (old, new) for path in recipes & memory.results.keys()}
    if moved:
        subjects |= {LISTING, *map(presence, moved), *(folder(path.rpartition("/")[0]) for path in moved)}
        subjects |= {LAYOUT} if _tops(old) != _tops(new) else set()
    return subjects


def _differing(old: Mapping[str, str], new: Mapping[str, str]) -> set[str]:
    return {key for key, _ in old.items() ^ new.items()}


def _tops(memory: Memory) -> set[tuple[str, ...]]:
    return {tuple(path.split("/", 2)[:2]) for path in memory.signatures if path.startswith(("assets/", "data/"))}
