"""Choosing the game and the world from their lists."""

from pathlib import Path

import bpy
import pytest

from support import jars
from support.folders import contents, put
from support.layout import draw_all

ops = bpy.ops.tiedup


def test_from_the_lists_into_the_game(preferences):
    game = jars.instance("Castle")
    put(game / "saves/My World/level.dat", b"")
    preferences.world = str(Path(preferences.game_folder, "saves/world"))
    ops.new_furniture()
    assert "Prism: Castle" in draw_all().texts
    ops.choose_game()
    assert (Path(preferences.game_folder), preferences.world) == (game, "")
    assert "My World" in draw_all().texts
    ops.choose_world(folder=str(game / "saves/My World"))
    ops.choose_game(folder=str(game))
    ops.install()
    assert any("tiedup_furniture" in path for path in contents(game / "saves/My World/datapacks"))
    assert any(path.endswith(".glb") for path in contents(game / "resourcepacks"))


@pytest.mark.parametrize("field", ["game_folder", "world"])
def test_nothing_is_installed_into_another_folder(preferences, tmp_path, field):
    (folder := tmp_path / "a/b/Documents").mkdir(parents=True)
    setattr(preferences, field, f'"{folder}"')
    ops.new_furniture()
    with pytest.raises(RuntimeError, match="Documents is not a"):
        ops.install()
    assert (contents(folder), (tmp_path / "game/resourcepacks").exists()) == ({}, False)


def test_an_error_in_any_asset_says_that_nothing_was_installed(preferences, tmp_path):
    (tmp_path / "game/mods").mkdir()
    ops.new_item(starter="blank")
    ops.new_item()
    with pytest.raises(RuntimeError, match=r"Nothing was installed\. Not exported: New Item"):
        ops.install()
    assert not (tmp_path / "game/resourcepacks").exists()
