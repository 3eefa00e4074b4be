from dataclasses import replace

import numpy as np
import pytest

from support import assets
from tiedup_blender.model.transforms import compose, euler
from tiedup_blender.validation.catalogue import validate


def with_second_seat(placement):
    """The first is at (0, 0.5, 0), beside a block at the origin."""
    bench = assets.furniture(["left", "right"])
    seats = (bench.seats[0], replace(bench.seats[1], placement=placement))
    return [found for found in validate(replace(bench, seats=seats)) if found.rule == "seat.place"]


@pytest.mark.fires("seat.place")
@pytest.mark.parametrize(
    ("placement", "words"),
    [
        (compose((40, 0, 0)), "Player_right is 632 px (39.5 blocks) from the model"),
        (compose((0, 0, 6)), "5.8 blocks"),
        (compose((0.1, 0.5, 0), euler((0, 0, 2))), "Player_right is 1.6 px from Player_left"),
        (compose((1, 0, 0), scale=(1, 1, 0.5)), "scaled by 0.5, which is 16.0 px"),
        (compose((1, 0, 0), scale=(0, 0, 0)), "scaled by 0,"),
        (compose((1, 0, 0), scale=(-1, 1, 1)), "mirrored"),
    ],
)
def test_a_seat_out_of_place_is_named(placement, words):
    (found,) = with_second_seat(placement)
    assert words in found.message
    assert "Player_right" in found.select.names


@pytest.mark.parametrize(
    "placement",
    [
        compose((0, 0.25, 0), euler((0, 0, np.pi))),
        compose((0, 0.5, 1)),
        compose((2, 0, 0), euler((1.5, 0, 0))),
        compose((np.nan, 0, 0)),
    ],
    ids=["back to back", "on a bunk above", "lying nearby", "left to mesh.not-finite"],
)
def test_a_seat_may_be_close_to_another_or_tilted(placement):
    assert with_second_seat(placement) == []
