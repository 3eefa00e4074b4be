"""`tiedup.toml`: the settings that all the files of a pack share."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any

from ...model.errors import FormatError, TiedUpError
from ...model.game.fields import Json, merged
from ...model.game.generations import GENERATIONS
from ...model.game.locations import DEFAULT_NAMESPACE, Location, require_namespace
from ...model.kinds import Kind
from ...model.names import listed, near_miss
from ...model.problems import Severity
from ...validation.framework import Finding
from ...validation.titles import TITLES
from ..io import disk
from ..io.files import read_file
from .field_tables import EXAMPLE, SECTIONS, FieldTable, SettingError, read_tables

FILE = "tiedup.toml"
RELEASES = "tiedup.releases.json"
FIRST_VERSION = "1.0.0"

_LISTS = ("sources", "targets", "mute")
_LINK = re.compile(r"https?://[^\s/?#\\]+\S*", re.IGNORECASE)
_MOST_TRIES = 50
_HOW_TO_TYPE = "Text goes in plain double quotes, and paths have / between their folders"
_OTHER_WORDS = {"name": "title", "author": "creator"}
"""Keys that people guess, where the nearest spelling would mislead."""
_INPUTS = ("icon", "skin", "sources", "extra_files", "mod")
_EXAMPLES = {
    "namespace": ("The prefix of every id. Worlds lose their items if it changes.", DEFAULT_NAMESPACE),
    "title": ("What the game's list of packs says.", "My Pack"),
    "version": ("It goes into the names of a release's zips.", FIRST_VERSION),
    "creator": ("Shown in each item's tooltip.", "Your name"),
    "licence": ("Shown on the pack's page, and named in the pack.", "CC-BY-4.0"),
    "description": ("What the pack's page says of it.", "Cuffs and chains of forged iron."),
    "download": ("Where the page's Download button leads.", "https://example.org/my-pack"),
    "skin": ("A player's skin, which the figure wears on the page and the contact sheet.", "art/skin.png"),
    "icon": ("A PNG, which becomes pack.png.", "art/logo.png"),
    "sources": ("The .blend files, or folders of them. Without it: this whole folder.", ["models"]),
    "extra_files": ("A folder that is merged into the pack.", "extra"),
    "targets": ("An export writes the first, and a release all.", list(GENERATIONS)),
    "output": ("Where an export goes: a folder, or a .zip.", "out"),
    "mod": ("The mod's jar, to learn from.", "mods/tiedup.jar"),
    "constructor": ("The invocation_command of one of the mod's clips, if there is no jar.", "..."),
    "mute": ("Rules whose warnings and notes are hidden everywhere.", ["target.unconfirmed"]),
}


@dataclass(frozen=True)
class Project:
    """A field that is empty leaves the choice to each `.blend`. Paths are as typed."""

    file: Path = field(default_factory=Path)
    namespace: str = ""
    title: str = ""
    version: str = ""
    creator: str = ""
    licence: str = ""
    description: str = ""
    download: str = ""
    skin: str = ""
    icon: str = ""
    sources: tuple[str, ...] = ()
    extra_files: str = ""
    targets: tuple[str, ...] = ()
    output: str = ""
    mod: str = ""
    constructor: str = ""
    mute: tuple[str, ...] = ()
    tables: tuple[FieldTable, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.file.name)

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def target(self) -> str:
        return next(iter(self.targets), "")

    @property
    def stated(self) -> dict[str, str | tuple[str, ...]]:
        return {key: value for key in _EXAMPLES if (value := getattr(self, key))}

    def fields_for(self, kind: Kind, asset: Location) -> Json:
        """What the tables set for one asset or variant. A later table wins."""
        return reduce(merged, (table.values for table in self.tables if table.matches(kind, asset)), {})

    def place_of(self, *keys: str) -> str:
        """The file and the line of a setting, for a message."""
        return f"{self.file}, line {_line_of(read_file(self.file).decode('utf-8-sig', 'replace'), keys)}"

    def path(self, typed: str) -> Path:
        return Path(os.path.normpath(self.folder / os.path.expanduser(typed.replace("\\", "/"))))  # noqa: PTH111  (never raises)

    def require_inputs(self) -> None:
        """Raise TiedUpError if a path that the project names is missing.

        Its files would otherwise be removed from the pack."""
        for key in _INPUTS:
            value = getattr(self, key)
            for typed in filter(None, [value] if isinstance(value, str) else value):
                if not os.path.exists(self.path(typed)):  # noqa: PTH110  (never raises)
                    raise TiedUpError(f"{self.file}: {key} is {typed!r}, but there is no {self.path(typed)}.")

    def unmuted(self, findings: Iterable[Finding]) -> list[Finding]:
        return [found for found in findings if found.severity is Severity.ERROR or found.rule not in self.mute]


def project_file(*starts: Path) -> Path | None:
    """The nearest one in or above the first of these folders that has any."""
    wholes = tuple(map(os.path.abspath, starts))  # which keeps links
    return next(filter(os.path.isfile, _places(wholes)), None)


@lru_cache(maxsize=8)
def _places(starts: tuple[str, ...]) -> tuple[Path, ...]:
    """Where the file could be. The panel asks at every redraw."""
    return tuple(dict.fromkeys(folder / FILE for start in map(Path, starts) for folder in (start, *start.parents)))


def read_project(file: Path | None) -> Project:
    """With no file, one that sets nothing."""
    if file is None:
        return Project()
    data = read_file(file)
    try:
        text = data.decode("utf-8-sig")
        table = tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError(f"{file} is not UTF-8 text (line {line}). Save it again as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        is_repeated = re.match("Cannot (overwrite|declare)", str(error))
        advice = "That is set twice" if is_repeated else _HOW_TO_TYPE
        where = str(error).replace("at end of document", f"at line {len(text.splitlines())}")
        raise FormatError(f"{file} is not valid TOML: {where}. {advice}.") from error
    project = Project(file)
    for key, value in table.items():
        try:
            if key in SECTIONS:
                project = replace(project, tables=(*project.tables, *read_tables(key, value)))
            else:
                project = replace(project, **{key: _checked(key, value)})
        except TiedUpError as error:
            keys = error.keys if isinstance(error, SettingError) else (key,)
            is_misplaced = len(keys) == 3 and keys[2] in _EXAMPLES and keys[2] != "creator"
            fault = f"The project's own {keys[-1]} goes above the first table." if is_misplaced else error
            raise FormatError(f"{file}, line {_line_of(text, keys)}: {fault}") from error
    return project


def _line_of(text: str, keys: Sequence[str]) -> int:
    """The line number of a setting, which tomllib does not give.

    It is the first line that names the last key and completes the setting."""
    lines = text.split("\n")
    naming = [n for n, line in enumerate(lines, 1) if keys[-1] in line and not line.lstrip().startswith("#")]
    for number in naming[:_MOST_TRIES]:
        for stop in range(number, number + _MOST_TRIES):  # a value may go on for several lines
            with suppress(ValueError):
                found: object = tomllib.loads("\n".join([*lines[:stop], ""]))
                for key in keys:
                    found = found.get(key) if isinstance(found, dict) else None
                if found is not None:
                    return number
                break
    return next(iter(naming), 1)


def _checked(key: str, value: object) -> Any:
    if key not in _EXAMPLES:
        nearest = _OTHER_WORDS.get(key) or near_miss(key, [*_EXAMPLES, *SECTIONS], 0)
        raise TiedUpError(f"There is no setting {key!r}. The nearest is {nearest}.")
    values: list[Any] = value if key in _LISTS and isinstance(value, list) else [value]
    if not all(isinstance(text, str) and "\0" not in text for text in values):
        raise TiedUpError(f"{key} must be text in quotes, as in {_line(key, _EXAMPLES[key][1])}.")
    texts = tuple(dict.fromkeys(text.strip() for text in values if text.strip()))
    for text in texts:
        if key == "namespace":
            require_namespace(text)
        elif key == "version" and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,40}", text):
            raise TiedUpError(f"The version {text!r} cannot go into a file's name. Write it like {FIRST_VERSION}.")
        elif key == "download" and not (_LINK.fullmatch(text) and text.isprintable()):
            raise TiedUpError(f"download is {text!r}. It must start with http:// or https://, and have no spaces.")
        elif key == "targets" and text not in GENERATIONS:
            raise TiedUpError(f"There is no target {text!r}. The targets are {listed(GENERATIONS)}.")
        elif key == "mute" and text not in TITLES:
            raise TiedUpError(f"There is no rule {text!r}. The nearest is {near_miss(text, TITLES, 0)}.")
    return texts if key in _LISTS else next(iter(texts), "")


def create_project(folder: Path, settings: Mapping[str, object]) -> Path:
    """Write a file with these settings, and with an example of each of the others as a comment."""
    file = folder / FILE
    if os.path.lexists(file):
        raise TiedUpError(f"{file} is there already.")
    stated = {key: value for key, value in {"version": FIRST_VERSION, **settings}.items() if _checked(key, value)}
    blocks = (
        f"# {meaning}\n{_line(key, stated[key]) if key in stated else '# ' + _line(key, example)}\n"
        for key, (meaning, example) in _EXAMPLES.items()
    )
    heading = "# These settings overrule those of each .blend in and below this folder. Paths start here.\n"
    tables = f"Fields for all the ids that match a pattern. Tables go last, after every setting.\n{EXAMPLE}"
    disk.save(file, "\n".join([heading, *blocks, "".join(f"# {line}\n" for line in tables.splitlines())]).encode())
    return file


def _line(key: str, value: object) -> str:
    """One setting as TOML. It is written as JSON, whose strings and lists are TOML's too, but for one character."""
    return f"{key} = {json.dumps(value, ensure_ascii=False)}".replace("\x7f", "\\u007f")
