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


def icon_of(*entries):
    mesh = assembled({str(number): entry for number, entry in enumerate(entries)}, Support(RESTING, (), ["frame"], []))
    return draw_icon(replace(STARTERS["blank_furniture"].make(), mesh=mesh))


@pytest.mark.parametrize("spacing", [2, 3.3, 7])
def test_bars_are_evenly_spaced_whatever_their_number(spacing):
    row = icon_of(part(BlockForm.BARS, size=(24, 1, 24), centre=(0, 0, 12), spacing=spacing))[8]
    bars = np.flatnonzero(row[:, :3].max(1) > 120)
    assert (len(bars), set(np.diff(bars))) == (6, {2})


def test_thin_legs_are_outlined_and_alike():
    top = part(BlockForm.BOARD, size=(30, 10, 2), centre=(0, 0, 21))
    solid = icon_of(top, part(BlockForm.BEAM, size=(1.5, 1.5, 20), centre=(12, 0, 10), mirror=True))[..., 3] > 0
    used = solid[:, solid.any(0)]
    assert np.count_nonzero(solid[9]) == 6
    assert (used == used[:, ::-1]).all()


@pytest.mark.parametrize("name", ["stocks", "double_pillory"])
def test_a_cut_board_has_two_holes_to_see_through(name):
    solid = np.pad(draw_icon(STARTERS[name].make())[..., 3] > 0, 1)
    is_hole = ~solid[1:-1, 1:-1] & solid[:-2, 1:-1] & solid[2:, 1:-1] & solid[1:-1, :-2] & solid[1:-1, 2:]
    assert 2 in is_hole.sum(1)
