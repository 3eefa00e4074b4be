"""Finding the game, and refusing a folder that is not one."""

import json
import os
import re
import sys

import pytest

from support import jars
from support.folders import put
from tiedup_blender.exporting import games
from tiedup_blender.model.errors import TiedUpError

MAC = "Library/Application Support"
FLATPAK = ".var/app/org.prismlauncher.PrismLauncher/data"


@pytest.mark.parametrize(
    ("platform", "folder", "name"),
    [
        ("win32", "data/.minecraft", "Minecraft"),
        ("darwin", f"{MAC}/minecraft", "Minecraft"),
        ("linux", ".minecraft", "Minecraft"),
        ("win32", "data/PrismLauncher/instances/A b/minecraft", "Prism: A b"),
        ("darwin", f"{MAC}/PrismLauncher/instances/A/.minecraft", "Prism: A"),
        ("linux", f"{FLATPAK}/PrismLauncher/instances/A/minecraft", "Prism: A"),
        ("linux", "data/atlauncher/instances/A", "ATLauncher: A"),
        ("win32", "data/ATLauncher/instances/A", "ATLauncher: A"),
        ("linux", ".var/app/com.modrinth.ModrinthApp/data/ModrinthApp/profiles/A", "Modrinth: A"),
        ("linux", ".var/app/com.mojang.Minecraft/.minecraft", "Minecraft"),
        ("win32", "curseforge/minecraft/Instances/A", "CurseForge: A"),
        ("darwin", "Documents/curseforge/minecraft/Instances/A", "CurseForge: A"),
        ("linux", "data/ModrinthApp/profiles/Цепь", "Modrinth: Цепь"),
        ("win32", "data/gdlauncher_carbon/data/instances/A/instance", "GDLauncher: A"),
    ],
)
def test_each_launchers_instance_is_found_once_it_holds_the_mod(platform, folder, name, tmp_path, monkeypatch):
    for variable in ("APPDATA", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "data"))
    put(tmp_path / folder / "mods/another.jar", b"")
    monkeypatch.setattr(sys, "platform", platform)
    assert games.games_with_the_mod() == []
    put(tmp_path / folder / "mods/TiedUp-1.20.1.jar", b"")
    assert games.games_with_the_mod() == [games.Game(name, tmp_path / folder)]


def test_a_launchers_settings_lead_to_the_game(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    own = {"name": "Forge", "gameDir": str(tmp_path / "forge")}
    profiles = {"a": own, "twin": own, "b": {"gameDir": 3}, "c": {"gameDir": "a\0"}, "d": None}
    put(tmp_path / ".minecraft/launcher_profiles.json", json.dumps({"profiles": profiles}).encode())
    put(tmp_path / ".minecraft/launcher_profiles_microsoft_store.json", b"{cut")
    put(tmp_path / "PrismLauncher/prismlauncher.cfg", b'[General]\r\nInstanceDir="../a, b"\r\n')
    for folder in ("forge", "a, b/A/minecraft"):
        put(tmp_path / folder / "mods/tiedup.jar", b"")
    assert [game.name for game in games.games_with_the_mod()] == ["Minecraft: Forge", "Prism: A"]


def test_a_flatpak_blender_looks_outside_its_own_data(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("FLATPAK_ID", "org.blender.Blender")
    put(tmp_path / ".local/share/PrismLauncher/instances/A/minecraft/mods/tiedup.jar", b"")
    assert [game.name for game in games.games_with_the_mod()] == ["Prism: A"]


def test_gdlauncher_may_have_moved_its_data(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    put(tmp_path / "gdlauncher_carbon/runtime_path_override", f"{tmp_path / 'moved'}\r\n".encode())
    put(tmp_path / "moved/instances/A/instance/mods/tiedup.jar", b"")
    assert [game.name for game in games.games_with_the_mod()] == ["GDLauncher: A"]


def test_a_game_is_taken_unasked_only_if_there_is_no_other():
    with pytest.raises(TiedUpError, match=r"No game .* Say\."):
        games.only_game("Say")
    first = jars.instance("First")
    assert games.only_game("Say") == first
    jars.instance("Second")
    with pytest.raises(TiedUpError, match=r"Several .*First.*Second"):
        games.only_game("Say")


def test_worlds_come_in_the_order_of_play(tmp_path):
    for age, name in enumerate(("saves/B", "world", "saves/A")):
        os.utime(put(tmp_path / name / "level.dat", b""), (1e9 - age, 1e9 - age))
    (tmp_path / "saves/not a world").mkdir()
    assert [world.name for world in games.worlds_of(tmp_path)] == ["B", "world", "A"]


@pytest.mark.parametrize("slip", ["..", "mods", "saves/World"])
def test_a_near_miss_is_told_the_games_folder(slip):
    game = jars.instance()
    put(game / "saves/World/level.dat", b"")
    games.require_game(game)
    with pytest.raises(TiedUpError, match=re.escape(f"The game's folder is {game}.")):
        games.require_game((game / slip).resolve())


def test_any_other_folder_is_refused(tmp_path):
    for require, reason in ((games.require_game, "not a game's folder"), (games.require_world, "not a world")):
        with pytest.raises(TiedUpError, match=reason):
            require(tmp_path)
        with pytest.raises(TiedUpError, match="There is no folder"):
            require(tmp_path / "absent")
