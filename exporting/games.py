"""Minecraft on this machine: the launchers' instances that hold the mod, and their worlds."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..model.errors import TiedUpError
from ..model.game.fields import lookup
from .mod import mod_jars

_SIGNS_OF_A_GAME = ("mods", "options.txt", "resourcepacks", "saves", "launcher_profiles.json", "server.properties")
"""A folder with any one of these is a game's. An instance that has never been started has few of them."""
_INSIDE_AN_INSTANCE = ("minecraft", ".minecraft", "instance")


@dataclass(frozen=True)
class Game:
    name: str
    """The launcher's and the instance's."""
    folder: Path


def games_with_the_mod() -> list[Game]:
    """Only the launchers' usual places, and those that their settings name, are looked at.

    A portable one must be set by hand."""
    games: dict[str, Game] = {}
    for game in (game for game in _instances() if _is_game(game.folder) and mod_jars(game.folder)):
        games.setdefault(os.path.normcase(os.path.realpath(game.folder)), game)  # several profiles may share a folder
    return list(games.values())


def only_game(advice: str) -> Path:
    """Raises TiedUpError, with the advice, unless exactly one game holds the mod."""
    folders = [game.folder for game in games_with_the_mod()]
    if not folders:
        raise TiedUpError(f"No game with the mod was found in the launchers' usual places. {advice}.")
    if len(folders) > 1:
        raise TiedUpError(f"Several games hold the mod: {'; '.join(map(str, folders))}. {advice}.")
    return folders[0]


def worlds_of(game: Path) -> list[Path]:
    """The one played last comes first. A server keeps its world in the game's folder itself."""
    worlds = [folder for folder in (*_folders_in(game / "saves"), *_folders_in(game)) if _is_world(folder)]
    return sorted(worlds, key=lambda world: -(world / "level.dat").stat().st_mtime_ns)


def require_game(folder: Path) -> None:
    _require_folder(folder)
    if not _is_game(folder):
        near = [*(folder / name for name in _INSIDE_AN_INSTANCE), *folder.absolute().parents[:2]]
        advice = next(
            (f"The game's folder is {other}." for other in near if _is_game(other)), "Choose the one that has."
        )
        raise TiedUpError(f"{folder} is not a game's folder: it has no mods, saves or options.txt. {advice}")


def require_world(folder: Path) -> None:
    _require_folder(folder)
    if not (_is_world(folder) or (folder / "datapacks").is_dir() or folder.absolute().parent.name == "saves"):
        raise TiedUpError(f"{folder} is not a world: it has no level.dat. Choose a folder inside saves.")


def _require_folder(folder: Path) -> None:
    if not os.path.isdir(folder):  # noqa: PTH112  (never raises)
        raise TiedUpError(f"There is no folder {folder}.")


def _is_game(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _SIGNS_OF_A_GAME)  # noqa: PTH110


def _is_world(folder: Path) -> bool:
    return os.path.isfile(folder / "level.dat")  # noqa: PTH113


def _instances() -> Iterator[Game]:
    home = Path.home()
    data, vanilla, curseforge = _usual_folders(sys.platform, home)
    flatpaks = home / ".var/app"
    for folder in (vanilla, *(flatpaks / "com.mojang.Minecraft" / name for name in (".minecraft", "data/minecraft"))):
        yield Game("Minecraft", folder)
        yield from _profiles(folder)

    def places(flatpak: str, name: str) -> tuple[Path, Path]:
        return data / name, flatpaks / flatpak / "data" / name

    launchers = {
        "Prism": map(_instance_folder, places("org.prismlauncher.PrismLauncher", "PrismLauncher")),
        "MultiMC": [_instance_folder(data / "multimc")],
        "CurseForge": [curseforge / "curseforge/minecraft/Instances"],
        "Modrinth": (
            *places("com.modrinth.ModrinthApp", "ModrinthApp/profiles"),
            *places("com.modrinth.ModrinthApp", "com.modrinth.theseus/profiles"),
        ),
        "ATLauncher": (
            data / "atlauncher/instances",
            *places("com.atlauncher.ATLauncher", "ATLauncher/instances"),
            flatpaks / "com.atlauncher.ATLauncher/data/instances",
        ),
        "GDLauncher": [_gdlauncher_data(data / "gdlauncher_carbon") / "instances"],
    }
    for launcher, folders in launchers.items():
        for instance in (instance for folder in folders for instance in _folders_in(folder)):
            inner = (instance / name for name in _INSIDE_AN_INSTANCE)
            yield Game(f"{launcher}: {instance.name}", next(filter(_is_game, inner), instance))


def _profiles(vanilla: Path) -> Iterator[Game]:
    """The profiles of Mojang's launcher that have a game folder of their own."""
    for name in ("launcher_profiles.json", "launcher_profiles_microsoft_store.json"):
        profiles = None
        with suppress(ValueError, RecursionError):
            profiles = lookup(json.loads(_text_of(vanilla / name)), "profiles")
        for profile in profiles.values() if isinstance(profiles, dict) else ():
            if isinstance(folder := lookup(profile, "gameDir"), str) and folder:
                yield Game(f"Minecraft: {profile.get('name') or Path(folder).name}", vanilla / folder)


def _instance_folder(launcher: Path) -> Path:
    """Where Prism or MultiMC keeps its instances. Qt writes a path with its backslashes doubled, perhaps in quotes."""
    settings = _text_of(launcher / f"{launcher.name.lower()}.cfg")
    moved = re.search(r'^InstanceDir *= *"?(.+?)"? *$', settings, re.MULTILINE)
    return launcher / (moved[1].replace("\\\\", "\\") if moved else "instances")


def _usual_folders(platform: str, home: Path) -> tuple[Path, Path, Path]:
    """Where programs keep their data, where Mojang's launcher keeps its game, and where CurseForge has its folder."""
    if platform == "win32":
        data = Path(os.environ.get("APPDATA") or home / "AppData/Roaming")
        return data, data / ".minecraft", home
    if platform == "darwin":
        data = home / "Library/Application Support"
        return data, data / "minecraft", home / "Documents"
    # Inside a Flatpak, XDG_DATA_HOME is Blender's own folder.
    moved = os.environ.get("HOST_XDG_DATA_HOME" if "FLATPAK_ID" in os.environ else "XDG_DATA_HOME")
    return Path(moved or home / ".local/share"), home / ".minecraft", home / "Documents"


def _gdlauncher_data(folder: Path) -> Path:
    return folder / (_text_of(folder / "runtime_path_override").strip() or "data")


def _text_of(file: Path) -> str:
    """Empty if a launcher's file is not there or cannot be read."""
    with suppress(OSError, ValueError):
        return file.read_text(encoding="utf-8-sig")
    return ""


def _folders_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.is_dir())
    except (OSError, ValueError):
        return []
