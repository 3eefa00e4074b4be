"""Rest On, as pure geometry. Lengths are in pixels."""

import numpy as np
import pytest

from support.seating import ANKLES, BOXES, THIGHS, depth, frame_of, gap, skin
from tiedup_blender.model.transforms import placing
from tiedup_blender.parts.shapes import box
from tiedup_blender.parts.tops import top_of
from tiedup_blender.templates.resting import Posture, facing, rested, room_on
from tiedup_blender.templates.starters import STARTERS

NOTHING = np.zeros((0, 3, 3))
CHAIR = [((12, 9, 2), (0, 0, 7)), ((12, 2, 16), (0, -5.5, 14)), ((4, 4, 6), (0, 0, 3)), ((20, 20, 1), (0, 0, 0.5))]
BED = [((18, 38, 8), (0, 0, 4)), ((12, 8, 2), (0, -14, 9))]
CAGE = [((24, 24, 2), (0, 0, 1)), ((26, 26, 2), (0, 0, 39)), ((2, 2, 36), (11, 11, 20))]


def mesh(*boxes, turn=0):
    solids = [box(*own).moved(placing(degrees=(0, 0, turn))) for own in boxes]
    return np.concatenate([own.points[own.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)] for own in solids])


def rest(own, posture, others=NOTHING, count=1, heading=(0, 1, 0)):
    """The players, each of whom touches the frame and is neither in it nor under the floor."""
    frame, posture = np.concatenate([own, others]), Posture[posture]
    top = facing(top_of(own, others, posture.value.heights), frame, posture, np.array(heading))
    figures = [{bone: own.move(bone) for bone in BOXES} for own in rested(top, frame, posture, count)]
    for figure in figures:
        assert depth(frame, figure) < 0.05 and gap(frame, figure) < 0.1 and skin(figure)[:, 2].min() > -0.01
    return figures


@pytest.mark.parametrize("turn", [0, 37, 180, 270])
def test_a_chair_in_one_mesh_has_the_back_at_its_backrest_and_the_shins_over_its_edge(turn):
    (figure,) = rest(mesh(*CHAIR, turn=turn), "SIT")
    assert skin(figure, THIGHS)[:, 2].min() == pytest.approx(8, abs=0.01)
    assert skin(figure, ANKLES)[:, 2].min() == pytest.approx(4, abs=0.01)
    assert figure["rightUpperLeg"][:3, :3] @ (0, 0, -1) == pytest.approx(placing(degrees=(0, 0, turn))[:3, 1], abs=1e-3)
    assert gap(mesh(CHAIR[1], turn=turn), figure, ["torso", "head"]) < 1


@pytest.mark.parametrize("height", [0.5, 2, 3, 4, 10, 30])
def test_the_feet_keep_out_of_the_floor_on_a_seat_of_any_height(height):
    (figure,) = rest(mesh(((14, 14, height), (0, 0, height / 2))), "SIT")
    assert skin(figure, THIGHS)[:, 2].min() == pytest.approx(height, abs=0.3)
    assert height < 4 or skin(figure, ANKLES)[:, 2].min() == pytest.approx(height - 4, abs=0.01)


def test_on_a_deep_seat_the_back_is_at_the_backrest_and_the_legs_lie_out():
    back = mesh(((20, 2, 12), (0, -11, 14)))
    (figure,) = rest(mesh(((20, 20, 8), (0, 0, 4))), "SIT", back)
    assert gap(back, figure, ["torso"]) < 1.01 and skin(figure, ANKLES)[:, 2].min() == pytest.approx(8, abs=0.01)


def test_the_arms_keep_clear_of_armrests():
    rest(mesh(*CHAIR[:3]), "SIT", mesh(*(((2, 9, 3), (x, 0, 9.5)) for x in (-7, 7))))


def test_a_player_who_is_put_on_a_board_sits_on_its_cushion():
    (figure,) = rest(mesh(CHAIR[0]), "SIT", mesh(((11, 8, 2), (0, 0, 9))))
    assert skin(figure, THIGHS)[:, 2].min() == pytest.approx(10, abs=0.01)


def as_one_mesh(starter):
    return frame_of(STARTERS[starter].make().mesh)


@pytest.mark.parametrize("starter", ["chair", "bench"])
def test_the_shins_hang_before_a_rounded_cushion_and_the_board_beneath_it(starter):
    (figure,) = rest(as_one_mesh(starter), "SIT")
    assert skin(figure, THIGHS)[:, 2].min() == pytest.approx(8.5, abs=0.3)
    assert figure["rightLowerLeg"][:3, :3] == pytest.approx(np.eye(3), abs=1e-3)


def test_a_blanket_does_not_shorten_the_bed():
    (figure,) = rest(as_one_mesh("bed"), "LIE")
    assert skin(figure, ["head"])[:, 1].max() < -5 and skin(figure)[:, 2].max() < 23


def test_a_bench_has_its_seats_spread_along_it():
    bench = mesh(((8, 54, 8), (0, 0, 4)))
    assert room_on(facing(top_of(bench, NOTHING, (0, 99)), bench, Posture.SIT, np.array([0, 1, 0]))) == 3
    middles = [skin(figure, ["torso"]).mean(0)[1] for figure in rest(bench, "SIT", count=3)]
    assert sorted(middles) == pytest.approx([-18, 0, 18], abs=0.01)


@pytest.mark.parametrize("turn", [0, 115, 180])
def test_a_player_lies_along_a_bed_with_the_head_on_its_pillow(turn):
    (figure,) = rest(mesh(*BED, turn=turn), "LIE")
    assert gap(mesh(BED[1], turn=turn), figure, ["head"]) < 0.7
    assert (np.abs(skin(figure) @ placing(degrees=(0, 0, turn))[:3, :2]) < (9, 19)).all()
    assert skin(figure, ANKLES)[:, 2].min() == pytest.approx(8, abs=0.3)


@pytest.mark.parametrize("posture", ["STAND", "KNEEL"])
def test_a_player_goes_in_a_cage_and_before_a_post(posture):
    (figure,) = rest(mesh(*CAGE), posture)
    assert skin(figure)[:, 2].min() == pytest.approx(2, abs=0.01)
    post = mesh(((4, 4, 40), (0, 0, 22)))
    (figure,) = rest(mesh(CAGE[0]), posture, post)
    assert gap(post, figure) < 1.1


def test_a_mesh_that_is_inside_out_or_a_sheet_has_its_top_too():
    stool = mesh(((16, 16, 16), (0, 0, 8)))
    for own in (stool[:, ::-1], stool[2:4], stool[2:4, ::-1]):
        assert top_of(own, NOTHING, (0, 99)).height == pytest.approx(16)


def test_a_slope_a_spike_and_an_empty_mesh_have_no_top():
    for own in (mesh(((16, 16, 2), (0, 0, 8), (40, 0, 0))), mesh(((1, 1, 9), (0, 0, 8))), NOTHING):
        assert top_of(own, NOTHING, (0, 99)) is None


def test_nobody_stands_under_a_low_roof():
    floor, roof = mesh(CAGE[0]), mesh(((40, 40, 2), (0, 0, 20)))
    assert rested(top_of(floor, roof, (0, 99)), np.concatenate([floor, roof]), Posture.STAND, 1) is None
