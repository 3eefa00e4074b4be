"""Parts lie on each other as real things do."""

import numpy as np
import pytest

from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.parts.anchors import Host, Side
from tiedup_blender.parts.building import Made, assembled, in_building_order
from tiedup_blender.parts.figure import Figure
from tiedup_blender.parts.kinds.band import BandPlace as Band
from tiedup_blender.parts.kinds.block import BlockForm as Block
from tiedup_blender.parts.kinds.hardware import HardwareForm as Hardware
from tiedup_blender.parts.kinds.link import LinkForm as Link
from tiedup_blender.parts.kinds.shell import ShellPlace as Shell
from tiedup_blender.parts.kinds.strap import Route, Strap
from tiedup_blender.parts.support import Layer, Support
from tiedup_blender.templates.motion.poses import POSES
from tiedup_blender.templates.starters.entries import part


def worn(pose="", **entries):
    """Each part's vertices in pixels, in the pose."""
    changes = POSES[pose].changes if pose else {}
    mesh = assembled(entries, Support(Figure(changes)))
    points = mesh.skinned(CLASSIC.skeleton.skinning(changes), normals=False).positions * 16
    return {piece.name: points[piece.start : piece.stop] for piece in mesh.pieces}


def front(points):
    return points[:, 1].max()


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("thickness", [0.125, 2])
def test_a_band_lies_on_a_shell_whichever_came_first(step, thickness):
    entries = {"shell": part(Shell.TORSO, thickness=thickness), "band": part(Band.CHEST)}
    found = worn(**dict(list(entries.items())[::step]))
    assert (front(found["shell"]), front(found["band"])) == pytest.approx((2.25 + thickness, 2.625 + thickness))


@pytest.mark.parametrize("place", list(Shell))
def test_a_second_shell_goes_all_round_the_first(place):
    found = worn(first=part(place), second=part(place))
    growth = np.ptp(found["second"], axis=0) - np.ptp(found["first"], axis=0)
    assert growth[:2].min() > 0.2 and growth[2] >= 0


def test_a_later_band_lies_on_an_earlier_one_with_no_edge_in_the_same_plane():
    found = worn(first=part(Band.WAIST), second=part(Band.WAIST), other=part(Band.CHEST))
    assert front(found["second"]) - front(found["first"]) == pytest.approx(0.375)
    assert np.abs(found["second"][:, 2, None] - found["first"][:, 2]).min() > 0.02
    assert front(found["other"]) == pytest.approx(front(found["first"]))


def test_a_band_passes_under_a_detail_and_over_a_plate():
    detail, plate = (part(Block.BOX, centre=(0, 3, 13.5), size=(width, 2, 3)) for width in (2, 8))
    assert [front(worn(block=block, band=part(Band.WAIST))["band"]) for block in (detail, plate)] == [2.625, 4.375]


@pytest.mark.parametrize(("shell", "band"), [(Shell.LEGS, Band.KNEES), (Shell.BODY, Band.CHEST)])
def test_a_band_goes_round_a_shell_that_holds_several_limbs(shell, band):
    found = worn(shell=part(shell, together=True), band=part(band))
    assert len(found["band"]) == (32 if shell is Shell.BODY else 16), "one ring"
    assert found["band"][:, 0].max() - found["shell"][:, 0].max() == pytest.approx(0.375, abs=0.07)


def test_a_chest_band_passes_between_a_vest_and_its_sleeves():
    assert worn(vest=part(Shell.TORSO), sleeves=part(Shell.ARMS), band=part(Band.CHEST))["band"][:, 0].max() < 5


def test_a_strap_lies_on_what_it_crosses_and_hardware_on_the_strap():
    found = worn(belt=part(Band.WAIST), straps=part(Route.SHOULDERS), ring=part(Hardware.BUCKLE, "belt", along=2.25))
    assert front(found["straps"]) == pytest.approx(front(found["belt"]) + 0.25)
    assert front(found["ring"]) > front(found["straps"]) + 0.3


def test_a_lead_starts_at_the_ring_and_drapes_over_a_coat():
    entries = {"collar": part(Band.NECK), "ring": part(Hardware.RING, "collar"), "lead": part(Link.CHAIN, "ring")}
    found = worn(coat=part(Block.BOX, centre=(0, 3, 15), size=(8, 4, 4)), **entries)
    assert found["lead"][:, 2].max() == pytest.approx(found["ring"][:, 2].min(), abs=1)
    assert found["lead"][found["lead"][:, 2] < 16.5, 1].min() > 4.8


def test_a_taut_strap_goes_over_the_head():
    pads = part(Block.BOX, centre=(5.5, 0, 28), size=(2, 4, 4), mirror=True)
    strap = worn(pads=pads, strap=part(Link.STRAP, "pads", slack=0, side=Side.TOP))["strap"]
    assert strap[:, 2].min() > 29.5 and 32.5 < strap[:, 2].max() < 34


def test_a_padlock_on_a_low_chain_stays_out_of_the_floor():
    entries = {"cuffs": part(Band.ANKLES), "chain": part(Link.CHAIN, "cuffs"), "lock": part(Hardware.PADLOCK, "chain")}
    lock = worn("ankles_apart", **entries)["lock"]
    assert np.abs(lock[:, 0]).max() < 1.5 and lock[:, 2].min() > -0.5


def drawn(*points):
    return Made.of(Strap.usual(Route.CURVE), Support(), [Host("Sash", path=np.array(points, float))]).mesh


def test_a_drawn_curve_is_pressed_onto_the_trunk_and_turns_its_corners():
    mesh = drawn((-3, 5, 23), (3, 5, 13))
    assert (mesh.bones, len(mesh.triangles), mesh.bounds[1][1] * 16) == (("torso",), 12, pytest.approx(2.5))
    low, high = np.array(drawn((0, 6, 28), (6, 6, 28), (6, -6, 28), (0, -6, 28)).bounds) * 16
    assert (*low[1:], *high) == pytest.approx((-4.75, 27.25, 4.75, 4.75, 28.75), abs=0.01)


@pytest.mark.parametrize(
    ("points", "reason"),
    [
        ([(0, 30, 20), (3, 30, 14)], "from the body"),
        ([(0, 3, 20), (0, 9, 20)], "straight at"),
        ([(0, 3, 9)] * 2, "long"),
    ],
)
def test_a_curve_that_makes_no_strap_gets_a_reason(points, reason):
    with pytest.raises(TiedUpError, match=reason):
        drawn(*points)


def test_parts_are_built_after_their_hosts_and_a_circle_stops_nothing():
    ranks = {name: (Layer.FITTING, number) for number, name in enumerate("abcde")} | {"shell": (Layer.SHELL, 9)}
    hosts = {"a": "c", "d": "e", "e": "d"}
    assert in_building_order(ranks, lambda name: hosts.get(name, "")) == ["shell", "b", "c", "a", "d", "e"]
