"""Icons of furniture that is made of parts."""

from dataclasses import replace

import numpy as np
import pytest

from tiedup_blender.parts.building import assembled
from tiedup_blender.parts.figure import RESTING
from tiedup_blender.parts.kinds.block import BlockForm
from tiedup_blender.parts.support import Support
from tiedup_blender.preview.icon import draw_icon
from tiedup_blender.templates.starters import STARTERS
from tiedup_blender.templates.starters.entries import part
from tiedup_blender.templates.starters.showroom import DESIGNS


def icon_of(*entries):
    mesh = assembled({str(number): entry for number, entry in enumerate(entries)}, Support(RESTING, (), ["frame"], []))
    return draw_icon(replace(STARTERS["blank_furniture"].make(), mesh=mesh))


@pytest.mark.parametrize("spacing", [2, 3.3, 7])
def test_bars_are_evenly_spaced_whatever_their_number(spacing):
    row = icon_of(part(BlockForm.BARS, size=(24, 1, 24), centre=(0, 0, 12), spacing=spacing))[8]
    bars = np.flatnonzero(row[:, :3].max(1) > 120)
    assert (len(bars), set(np.diff(bars))) == (7, {2})


def test_thin_legs_are_outlined_and_alike():
    top = part(BlockForm.BOARD, size=(30, 10, 2), centre=(0, 0, 21))
    solid = icon_of(top, part(BlockForm.BEAM, size=(1.5, 1.5, 20), centre=(12, 0, 10), mirror=True))[..., 3] > 0
    used = solid[:, solid.any(0)]
    assert np.count_nonzero(solid[9]) == 6
    assert (used == used[:, ::-1]).all()


def enclosed(name):
    """The empty pixels of a starter's icon that have something drawn on all four sides."""
    solid = draw_icon(STARTERS[name].make())[..., 3] > 0
    sides = [np.flip(np.flip(solid, axis).cumsum(axis), axis) * solid.cumsum(axis) > 0 for axis in (0, 1)]
    return ~solid & sides[0] & sides[1]


def runs(row):
    return np.diff(np.flatnonzero(np.diff(row, prepend=False, append=False)).reshape(-1, 2)).ravel().tolist()


def test_stocks_have_two_holes_to_see_through():
    assert [runs(row) for row in enclosed("stocks") if row.any()] == [[2, 2]] * 2


def test_a_double_pillory_has_small_holes_beside_a_large_one():
    is_dark = draw_icon(STARTERS["double_pillory"].make())[:, 3:12, :3].max(2) < 80
    assert [1, 3, 1] in map(runs, is_dark)


def test_shackles_end_in_open_rings():
    assert [2, 1, 1, 2] in map(runs, enclosed("post"))


def test_a_bench_has_daylight_under_its_back():
    assert [8] in map(runs, enclosed("bench"))


def test_a_bolster_shows_a_cushion_only_if_it_has_one():
    ring = part(BlockForm.BOLSTER, size=(30, 30, 6), centre=(0, 0, 3))
    assert not icon_of(ring)[5, 7, 3]
    assert icon_of(ring, part(BlockForm.CUSHION, size=(20, 20, 2), centre=(0, 0, 1)))[5, 7, 3]


def test_most_starters_keep_clear_of_the_squares_edges():
    solids = [draw_icon(STARTERS[key].make())[..., 3] > 0 for key in DESIGNS]
    assert np.median([sum(edge.any() for edge in (own[0], own[-1], own[:, 0], own[:, -1])) for own in solids]) <= 1
