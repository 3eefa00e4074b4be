"""Valid files, spoilt at random, must give findings or a TiedUpError and nothing else."""

import random
from functools import cache

import pytest

from support import assets
from support.from_pack import pack_of, recipe, save
from support.spoiling import with_odd_bytes, with_odd_value
from tiedup_blender.checking.check import check_path
from tiedup_blender.importing.editable import editable
from tiedup_blender.importing.packs import read_path
from tiedup_blender.model.errors import TiedUpError

ROUNDS = 30


@cache
def valid(kind, target):
    asset = assets.item(recipe=recipe()) if kind == "item" else assets.furniture()
    return pack_of(asset, target=target)


def outcome(path):
    """Whether the damage was noticed."""
    findings = check_path(path)
    assert all(each.message and "\n" not in each.hint for each in findings)
    try:
        editable(read_path(path))
    except TiedUpError:
        return True
    return any(each.severity != "note" for each in findings)


def spoilt(files, part, spoil, chance):
    path = chance.choice([path for path in files if part in path])
    return path, spoil(files[path], chance)


@pytest.mark.thorough
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spoil", [with_odd_value, with_odd_bytes])
@pytest.mark.parametrize("part", [".glb", "tiedup_", "animmodels", ".json"])
def test_a_spoilt_file_in_a_pack(tmp_path, part, spoil, seed=1):
    chance, noticed = random.Random(seed), 0
    for _ in range(ROUNDS):
        target = "biped" if part == "animmodels" else chance.choice(("classic", "biped"))
        files = valid(chance.choice(("item", "furniture")), target)
        path, data = spoilt(files, part, spoil, chance)
        noticed += outcome(save(files | {path: data}, tmp_path / "pack.zip"))
    assert noticed > ROUNDS / 4


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spoil", [with_odd_value, with_odd_bytes])
@pytest.mark.parametrize("part", [".glb", "tiedup_"])
def test_a_spoilt_lone_file(tmp_path, part, spoil, seed=2):
    chance, noticed = random.Random(seed), 0
    for _ in range(ROUNDS):
        files = valid(chance.choice(("item", "furniture")), chance.choice(("classic", "biped")))
        path, data = spoilt(files, part, spoil, chance)
        name = path.rpartition("/")[2]
        noticed += outcome(save({name: data}, tmp_path) / name)
    assert noticed > ROUNDS / 4


@pytest.mark.thorough
def test_a_spoilt_zip(tmp_path, seed=3):
    chance, noticed = random.Random(seed), 0
    path = save(valid("item", "biped"), tmp_path / "pack.zip")
    data = path.read_bytes()
    for _ in range(3 * ROUNDS):
        start = chance.choice((0, data.index(b"PK\1\2")))
        path.write_bytes(data[:start] + with_odd_bytes(data[start:], chance))
        try:
            noticed += outcome(path)
        except TiedUpError:
            noticed += 1
    assert noticed > ROUNDS
