"""Holds, and boards with holes, as pure geometry. Lengths are in pixels."""

from collections import Counter

import numpy as np
import pytest

from support.seating import ANKLES, BOXES, WRISTS, depth, encloses, frame_of
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.transforms import placing
from tiedup_blender.parts.anchors import Host
from tiedup_blender.parts.building import Made, assembled
from tiedup_blender.parts.figure import RESTING, Figure
from tiedup_blender.parts.kinds.block import Block, BlockForm
from tiedup_blender.parts.kinds.hold import Held, HoldForm
from tiedup_blender.parts.settings import Half
from tiedup_blender.parts.support import Support
from tiedup_blender.rigging.holds import find_holds
from tiedup_blender.templates.motion.poses import POSES
from tiedup_blender.templates.starters.entries import part

SPREAD = Figure(POSES["arms_spread"].changes | POSES["ankles_apart"].changes)
BONES = {Held.WRISTS: WRISTS, Held.ANKLES: ANKLES, Held.NECK: ["torso"], Held.WAIST: ["torso"]}


def moves(figure):
    return {bone: figure.move(bone) for bone in BOXES}


def hold(figure, form, on, away=6, **settings):
    """The hold's own triangles, before a wall whose face is so far behind the player."""
    wall = part(BlockForm.BOARD, centre=(0, -away - 1, 24), size=(48, 2, 40))
    entries = {"Wall": wall, "Hold": part(form, "Seat", on=on, **settings)}
    mesh = assembled(entries, Support(RESTING, (), ["frame"], [figure]), [Host("Seat", player=figure)])
    return frame_of(mesh)[12:]


@pytest.mark.parametrize("on", Held)
@pytest.mark.parametrize("form", HoldForm)
def test_a_hold_goes_round_the_player_and_reaches_the_frame(form, on):
    frame = hold(SPREAD, form, on, away=8)
    assert frame[..., 1].min() <= -7.8
    assert on.name.lower().removesuffix("s") in {own.place for own in find_holds(frame / 16, SPREAD.skinning)}
    for figure in map(moves, (SPREAD, SPREAD.smaller)):
        assert all(encloses(frame, figure, bone) for bone in BONES[on])
        # The sides of a ring round the neck are hidden in the shoulders, and the ankles' rings are near each other.
        assert depth(frame, figure) < {Held.NECK: 1.2, Held.ANKLES: 1}.get(on, -0.25)


@pytest.mark.parametrize("on", Held)
def test_a_hold_on_a_limb_that_lies_against_the_body_is_less_than_a_pixel_in_it(on):
    frame = hold(RESTING, HoldForm.CLASP, on)
    assert all(encloses(frame, moves(RESTING), bone) for bone in BONES[on])
    assert depth(frame, moves(RESTING)) < 1


def test_a_chain_reaches_where_a_clasp_does_not():
    assert len(hold(SPREAD, HoldForm.CHAIN, Held.WRISTS, away=25))
    with pytest.raises(TiedUpError, match=r"within 12 px of the wrists.*or use a chain"):
        hold(SPREAD, HoldForm.CLASP, Held.WRISTS, away=25)


def test_a_chain_with_a_rise_is_fixed_higher_up():
    level, raised = (hold(SPREAD, HoldForm.CHAIN, Held.WRISTS, away=10, rise=rise)[..., 2].max() for rise in (0, 12))
    assert raised > level + 8


def test_a_thicker_wall_grows_outward():
    thin, thick = (hold(SPREAD, HoldForm.CLASP, Held.WRISTS, wall=wall) for wall in (0.5, 1.5))
    assert thick[..., 1].max() == pytest.approx(thin[..., 1].max() + 1)
    assert depth(thick, moves(SPREAD)) < -0.25


def board(figure, **settings):
    block = Block.usual(BlockForm.BOARD, cut=True, **{"centre": (0, 0, 3), "size": (28, 14, 2)} | settings)
    return Made.of(block, Support(RESTING, (), ["frame"], [figure])).mesh


def volume(mesh):
    return np.linalg.det(frame_of(mesh)).sum() / 6


@pytest.mark.parametrize("rotation", [(0, 0, 0), (0, 0, 25), (12, 0, 180)])
def test_a_board_is_closed_round_its_holes_and_its_halves_add_up_to_it(rotation):
    whole, *halves = (board(SPREAD, rotation=rotation, half=half) for half in Half)
    assert sum(map(volume, halves)) == pytest.approx(volume(whole))
    assert 28 * 14 * 2 - 300 < volume(whole) < 28 * 14 * 2 - 2 * 40
    for mesh in (whole, *halves):
        edges = Counter(map(tuple, mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()))
        assert all(count == edges[b, a] for (a, b), count in edges.items())
    for figure in map(moves, (SPREAD, SPREAD.smaller)):
        assert depth(frame_of(whole), figure) < -0.23  # the skin's outer layer, at 15/16 size


def test_the_opening_half_is_the_upper_one_however_the_board_is_turned():
    for rotation in ((90, 0, 0), (-90, 0, 0), (90, 180, 0)):
        fixed, opening = (board(SPREAD, centre=(0, 30, 9), rotation=rotation, half=half) for half in list(Half)[1:])
        assert fixed.bounds[1][2] == pytest.approx(opening.bounds[0][2])


def test_each_side_of_a_mirrored_board_has_its_own_holes():
    mesh = board(Figure({}, placing((-20 / 16, 0, 0))), centre=(20, 0, 3), mirror=True)
    assert (mesh.positions[:, 0] > 0).sum() == 8 < (mesh.positions[:, 0] < 0).sum()


def test_a_board_that_a_player_only_stands_on_stays_whole():
    assert volume(board(RESTING, centre=(0, 0, -0.5))) == pytest.approx(28 * 14 * 2)


@pytest.mark.parametrize("size", [(24, 4, 4), (4, 24, 4), (4, 4, 24)])
def test_grain_follows_a_beams_length(size):
    mesh = Made.of(Block.usual(BlockForm.BEAM, size=size), Support(RESTING, (), ["frame"])).painted()
    pixels = mesh.materials[0].texture.pixels[::-1, :, :3].astype(int)
    changes = np.zeros(2)
    for texels in (mesh.uvs.reshape(-1, 6, 2) * len(pixels)).round().astype(int):
        (left, low), (right, high) = texels.min(0), texels.max(0)
        face = pixels[low:high, left:right]
        face = face if face.shape[0] > face.shape[1] else face.swapaxes(0, 1)
        changes += [np.diff(face, axis=axis).any(2).mean() * (len(face) == 24) for axis in (0, 1)]
    assert changes[0] < 0.6 * changes[1]


@pytest.mark.parametrize("size", [(32, 32, 7), (40, 12, 10), (4, 4, 4), (24, 2, 16), (0.125, 0.125, 0.125)])
def test_a_bolster_is_a_ring_that_fills_its_size(size):
    mesh = Made.of(Block.usual(BlockForm.BOLSTER, size=size), Support(RESTING, (), ["frame"])).mesh
    assert np.ptp(mesh.positions, axis=0) * 16 == pytest.approx(size)
    assert 0 < volume(mesh) < 0.7 * np.prod(size)
