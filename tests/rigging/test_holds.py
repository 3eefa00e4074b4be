import numpy as np
import pytest

from support.frames import RIGHT_WRIST, SPREAD, around, block, ring
from tiedup_blender.model.game.standards import BIPED
from tiedup_blender.model.transforms import compose
from tiedup_blender.rigging.body import BOXES
from tiedup_blender.rigging.holds import find_holds, first_clip, shut_frame
from tiedup_blender.rigging.posing import frame_of
from tiedup_blender.rigging.rest_pose import rest_pose_of
from tiedup_blender.rigging.retarget import retargeted
from tiedup_blender.templates.starters import STARTERS

ACROSS = (0, 90, 0)


def holds_of(furniture, seat):
    """What holds a seat's player in the first frame of its Idle, on either skeleton."""
    frame, player = shut_frame(furniture), seat.as_player
    skinning = player.skeleton.skinning(frame_of(first_clip(player, "Idle")))
    pieces = rest_pose_of(player.skeleton, player.standard).pieces
    own = {bone: player.standard.counterpart[bone] for bone in BOXES}
    figure = {bone: player.placement @ skinning[name] @ pieces[name] for bone, name in own.items() if name in skinning}
    return find_holds(frame.positions[frame.triangles], figure)


def held_in(furniture):
    return [hold.label for hold in holds_of(furniture, furniture.seats[0])]


@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (ring(RIGHT_WRIST, degrees=ACROSS), ["right wrist"]),
        (ring(RIGHT_WRIST, (7, 7), (0, 65, 0), wall=8), ["right wrist"]),
        (block(RIGHT_WRIST, (2, 5, 5)), ["right wrist"]),
        (ring((0, 0, 3), (10, 6)), ["right ankle", "left ankle"]),
        (ring((0, 0, 25.5), (10, 10)), ["neck"]),
        (ring((0, 0, 14), (10, 6)), ["waist"]),
        (ring(RIGHT_WRIST, degrees=ACROSS, sides=3), []),
        (ring(RIGHT_WRIST, (14, 14), ACROSS), []),
        (block((0, 0, 3), (28, 20, 2)), []),
        (block((0, -3, 16), (40, 2, 32)), []),
        (block((0, -5, 28), (12, 3, 10)), []),
        (block((0, 0, 11.5), (11, 7, 2.5)), []),
    ],
    ids=[
        "ring",
        "slanted board",
        "solid cuff",
        "both",
        "neck",
        "waist",
        "notch",
        "wide",
        "no hole",
        "wall",
        "pillow",
        "pad",
    ],
)
def test_a_hold_goes_all_round_and_close(mesh, expected):
    furniture = around(mesh, pose=SPREAD)
    assert held_in(furniture) == held_in(retargeted(furniture, BIPED)) == expected


def test_a_hold_knows_its_place_and_its_play():
    furniture = around(ring((12.5, 0.5, 23), (6, 7), ACROSS), pose=SPREAD)
    (hold,) = holds_of(furniture, furniture.seats[0])
    assert hold.centre * 16 == pytest.approx(RIGHT_WRIST, abs=0.2)
    assert hold.play[:, 1] * 16 == pytest.approx((1, 2))
    idle = furniture.seats[0].skeleton.skinning(SPREAD)[hold.bone]
    moves = compose(np.array([(0, 0, 0), (0, 1.5, 0), (0, -1.5, 0), (-1, 0, 0), (-8, 0, 0)]) / 16) @ idle
    assert hold.drift(moves) * 16 == pytest.approx((0, 1.5, 1.5, 1, 8), abs=1e-6)
    assert (hold.escape(moves) > 0).tolist() == [False, False, True, False, True]


@pytest.mark.parametrize(
    ("starter", "expected"),
    [("cross", {"wrist", "ankle"}), ("double_pillory", {"wrist", "neck"}), ("chair", set()), ("bed", set())],
)
def test_the_starters_hold_what_they_shut_on(starter, expected):
    furniture = STARTERS[starter].make()
    assert {hold.place for hold in holds_of(furniture, furniture.seats[0])} == expected
