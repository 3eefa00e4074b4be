"""Ids, locations and the two sides of a name."""

import random

import pytest

from tiedup_blender.model.game import locations
from tiedup_blender.model.names import opposite


def test_any_text_gives_an_id_and_a_location_that_stay_in_their_folder():
    chance = random.Random(1)
    pieces = [*"aZ9 ._-:/\\'\"\n\0éЖ手ß\ud800", "..", "con", "NUL", "x" * 200]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(8)))
        assert locations.is_namespace(locations.slug(text)), text
        assert locations.is_location(locations.corrected(text)), text
    assert not any(map(locations.is_path, ["", ".", "..", "a/../b", "/a", "a//b", "a\\b", "a.", "a\n", "aux.json"]))


@pytest.mark.parametrize(
    "pair", [("leftUpperArm", "rightUpperArm"), ("Arm_L", "Arm_R"), ("seat_left", "seat_right"), ("Leg", "Leg")]
)
def test_opposite_sides(pair):
    assert (opposite(pair[1]), opposite(pair[0])) == pair
