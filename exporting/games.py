"""Minecraft on this machine: the launchers' instances that hold the mod, and their worlds."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..model.errors import TiedUpError
from .mod import mod_jars

_SIGNS_OF_A_GAME = ("mods", "options.txt", "resourcepacks", "saves", "launcher_profiles.json", "server.properties")
"""Any one will do, since an instance that has never been started has few of them."""
_INSIDE_AN_INSTANCE = ("minecraft", ".minecraft", "instance")


@dataclass(frozen=True)
class Game:
    name: str
    """The launcher's and the instance's."""
    folder: Path


def games_with_the_mod() -> list[Game]:
    """Only the launchers' usual places are looked at. A portable or moved one must be set by hand."""
    return [game for game in _instances() if mod_jars(game.folder)]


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
    yield Game("Minecraft", vanilla)
    flatpak = home / ".var/app/org.prismlauncher.PrismLauncher/data"
    launchers = (
        ("Prism", data / "PrismLauncher/instances"),
        ("Prism", flatpak / "PrismLauncher/instances"),
        ("MultiMC", data / "multimc/instances"),
        ("CurseForge", curseforge / "curseforge/minecraft/Instances"),
        ("Modrinth", data / "ModrinthApp/profiles"),
        ("Modrinth", data / "com.modrinth.theseus/profiles"),
        ("GDLauncher", _gdlauncher_data(data / "gdlauncher_carbon") / "instances"),
    )
    for launcher, instances in launchers:
        for instance in _folders_in(instances):
            inner = (instance / name for name in _INSIDE_AN_INSTANCE)
            yield Game(f"{launcher}: {instance.name}", next(filter(_is_game, inner), instance))


def _usual_folders(platform: str, home: Path) -> tuple[Path, Path, Path]:
    """Where programs keep their data, where Mojang's launcher keeps its game, and where CurseForge has its folder."""
    if platform == "win32":
        data = Path(os.environ.get("APPDATA") or home / "AppData/Roaming")
        return data, data / ".minecraft", home
    if platform == "darwin":
        data = home / "Library/Application Support"
        return data, data / "minecraft", home / "Documents"
    return Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share"), home / ".minecraft", home / "Documents"


def _gdlauncher_data(folder: Path) -> Path:
    with suppress(OSError, ValueError):
        if moved := (folder / "runtime_path_override").read_text(encoding="utf-8-sig").strip():
            return Path(moved)
    return folder / "data"


def _folders_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.is_dir())
    except (OSError, ValueError):
        return []
