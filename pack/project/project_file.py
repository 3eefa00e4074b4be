"""`tiedup.toml`: the settings that all the files of a pack share."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...model.errors import FormatError, TiedUpError
from ...model.game.generations import GENERATIONS
from ...model.game.locations import DEFAULT_NAMESPACE, require_namespace
from ...model.names import listed, near_miss
from ...model.problems import Severity
from ...validation.framework import Finding
from ...validation.titles import TITLES
from ..io import disk
from ..io.files import read_file

FILE = "tiedup.toml"
RELEASES = "tiedup.releases.json"
FIRST_VERSION = "1.0.0"

_LISTS = ("sources", "targets", "mute")
_INPUTS = ("icon", "sources", "extra_files", "mod")
_EXAMPLES = {
    "namespace": ("The prefix of every id. Worlds lose their items if it changes.", DEFAULT_NAMESPACE),
    "title": ("What the game's list of packs says.", "My Pack"),
    "version": ("It goes into the names of a release's zips.", FIRST_VERSION),
    "creator": ("Shown in each item's tooltip.", "Your name"),
    "licence": ("Shown in the gallery.", "CC-BY-4.0"),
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
    icon: str = ""
    sources: tuple[str, ...] = ()
    extra_files: str = ""
    targets: tuple[str, ...] = ()
    output: str = ""
    mod: str = ""
    constructor: str = ""
    mute: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.file.name)

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def target(self) -> str:
        return next(iter(self.targets), "")

    @property
    def stated(self) -> dict[str, Any]:
        return {key.name: value for key in fields(self)[1:] if (value := getattr(self, key.name))}

    def path(self, typed: str) -> Path:
        return Path(os.path.normpath(self.folder / os.path.expanduser(typed.replace("\\", "/"))))  # noqa: PTH111  (never raises)

    def require_inputs(self) -> None:
        """A path that leads nowhere would otherwise take its files out of the pack."""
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
        advice = "Text goes in plain double quotes, and paths have / between their folders"
        where = str(error).replace("end of document", f"line {len(text.splitlines())}")
        raise FormatError(f"{file} is not valid TOML: {where}. {advice}.") from error
    project = Project(file)
    for key, value in table.items():
        try:
            project = replace(project, **{key: _checked(key, value)})
        except TiedUpError as error:
            lines = (
                number for number, line in enumerate(text.splitlines(), 1) if line.strip(" \t[\"'").startswith(key)
            )
            raise FormatError(f"{file}, line {next(lines, 1)}: {error}") from error
    return project


def _checked(key: str, value: object) -> Any:
    if key not in _EXAMPLES:
        raise TiedUpError(f"There is no setting {key!r}. The nearest is {near_miss(key, _EXAMPLES, 0)}.")
    values: list[Any] = value if key in _LISTS and isinstance(value, list) else [value]
    if not all(isinstance(text, str) and "\0" not in text for text in values):
        raise TiedUpError(f"{key} must be text in quotes, as in {_line(key, _EXAMPLES[key][1])}.")
    texts = tuple(dict.fromkeys(text.strip() for text in values if text.strip()))
    for text in texts:
        if key == "namespace":
            require_namespace(text)
        elif key == "version" and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,40}", text):
            raise TiedUpError(f"The version {text!r} cannot go into a file's name. Write it like {FIRST_VERSION}.")
        elif key == "targets" and text not in GENERATIONS:
            raise TiedUpError(f"There is no target {text!r}. The targets are {listed(GENERATIONS)}.")
        elif key == "mute" and text not in TITLES:
            raise TiedUpError(f"There is no rule {text!r}. The nearest is {near_miss(text, TITLES, 0)}.")
    return texts if key in _LISTS else next(iter(texts), "")


def create_project(folder: Path, settings: Mapping[str, Any]) -> Path:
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
    disk.save(file, "\n".join([heading, *blocks]).encode())
    return file


def _line(key: str, value: object) -> str:
    """JSON's strings and lists are TOML's too, but for one character."""
    return f"{key} = {json.dumps(value, ensure_ascii=False)}".replace("\x7f", "\\u007f")
