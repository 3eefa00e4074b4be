"""The geometries that a file holds, in either of its two layouts, and what the file is if it holds none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...model.errors import FormatError, TiedUpError
from ...model.names import listed
from .. import jsonfile
from ..cursor import Cursor, Source
from ..unread import Harmless

PREFIX = "geometry."
GEOMETRIES = "minecraft:geometry"
HARMLESS = Harmless(
    "visible_bounds_* debug render_group_id ignore_inherited_scale item_display_transforms animation*",
    usual={"reset": (False,), "mirror": (False,), "inflate": (0,)},
)
"""The old `animation…` switches choose among Minecraft's own motions."""

_LARGEST = 1_000_000
"""Far beyond any model, and small enough that no product of such numbers overflows."""
_CONVERT = "Open it in Blockbench, and save it as a project"
_CHOOSE = "Import the .geo.json file from the resource pack's models folder"
_OTHER_FILES = (
    (("minecraft:client_entity",), "an entity definition", _CHOOSE),
    (("minecraft:attachable",), "an attachable definition", _CHOOSE),
    (("minecraft:entity", "minecraft:block", "minecraft:item"), "a behaviour pack's definition", _CHOOSE),
    (("display_name",), "a TiedUp! definition", "Import the pack that it belongs to"),
    (("animation_controllers",), "an animation controller file", _CHOOSE),
    (("render_controllers",), "a render controller file", _CHOOSE),
    (("animations", "animation"), "an animation file", "Import its model, and name this file as the Animation"),
    (("variants", "multipart"), "a Java block state file", "Import the model that it names"),
    (("models", "boxes"), "an OptiFine entity model", _CONVERT),
    (("header", "modules"), "a Bedrock pack's manifest", _CHOOSE),
)
"""For each other kind of file: the top-level keys that identify it, what it is, and what to do."""


@dataclass(frozen=True)
class Entry:
    """One geometry as it stands in its file."""

    identifier: str
    parent: str
    """The geometry that it extends, if any."""
    size: tuple[Cursor, Cursor]
    bones: Cursor
    whole: Cursor


def read_top(data: bytes, file: str, takes_quoted_numbers: bool = False) -> Cursor:
    """A JSON file of Minecraft's or Blockbench's. It remembers which keys are read."""
    source = Source(file, _LARGEST, null_is_absent=True, takes_quoted_numbers=takes_quoted_numbers, reads={})
    return Cursor(jsonfile.parse_object(data, file), source)


def holds_geometry(top: Cursor) -> bool:
    return any(key == GEOMETRIES or key.startswith(PREFIX) for key in top.members())


def entries_in(top: Cursor) -> list[Entry]:
    """The file's geometries. Raises FormatError, which says what the file is instead, if it has none."""
    file = top.source.name
    entries = [
        _entry(node["description"]["identifier"].text(), node["description"], "texture_", node)
        for node in top[GEOMETRIES].entries()
    ]
    entries += [_entry(key, node, "texture", node) for key, node in top.members().items() if key.startswith(PREFIX)]
    if entries:
        return entries
    if top[GEOMETRIES]:
        raise top[GEOMETRIES].wrong("a list of at least one geometry")
    for keys, what, advice in _OTHER_FILES:
        if any(top[key] for key in keys):
            raise FormatError(f"{file} is {what}, not a model. {advice}.")
    raise FormatError(
        f'{file} is not a model: it has no "{GEOMETRIES}" as Bedrock geometry has, no "elements" or "parent" as a Java '
        'model has, and no "meta" as a Blockbench project has.'
    )


def _entry(name: str, description: Cursor, size_prefix: str, whole: Cursor) -> Entry:
    identifier, colon, parent = name.partition(":" + PREFIX)
    size = description[f"{size_prefix}width"], description[f"{size_prefix}height"]
    return Entry(identifier, PREFIX + parent if colon else "", size, whole["bones"], whole)


def choose(entries: Sequence[Entry], wanted: str, notes: list[str]) -> Entry:
    """The geometry of this name, with or without its prefix; the first if none is named."""
    names = [entry.identifier for entry in entries]
    if not wanted:
        if len(entries) > 1:
            notes.append(
                f"The file has {len(entries)} geometries, and the first, {names[0]}, was imported. "
                f"Name another to import it: {listed(names[1:], 12)}."
            )
        return entries[0]
    bare = wanted.partition(":" + PREFIX)[0].strip().casefold().removeprefix(PREFIX)
    matches = [entry for entry in entries if entry.identifier.casefold().removeprefix(PREFIX) == bare]
    if not matches:
        raise TiedUpError(
            f"{entries[0].bones.source.name} has no geometry {wanted!r}. It has {listed(map(repr, names), 12)}."
        )
    return min(matches, key=lambda entry: entry.identifier != wanted)


def lineage(entry: Entry, beside: Sequence[Entry], find: Callable[[str], Sequence[Entry]]) -> list[Entry]:
    """The entry's ancestors, oldest first, and then itself. If one cannot be found, the first still has a `parent`.

    `find` gives the entries of another file that defines an identifier."""
    known = {other.identifier: other for other in reversed(beside)}
    line = {entry.identifier: entry}
    while entry.parent:
        if entry.parent in line:
            raise FormatError(
                f"{entry.bones.source.name}: geometries extend each other in a circle: {listed(map(repr, line))}."
            )
        if entry.parent not in known:
            known = {other.identifier: other for other in find(entry.parent)} | known
        if entry.parent not in known:
            break
        entry = line[entry.parent] = known[entry.parent]
    return list(reversed(line.values()))


def model_name(path: Path) -> str:
    """`chair` for `chair.geo.json`."""
    stem = Path(path.stem)
    return stem.stem if stem.suffix.lower() in (".geo", ".geometry") else path.stem
