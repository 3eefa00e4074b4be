"""The rules about a player on a frame, on furniture that is built in pixels."""

from dataclasses import replace

import numpy as np
import pytest

from support import assets
from support.frames import BARS, RIGHT_WRIST, SPREAD, STANDING, around, block, in_a_pack, ring
from tiedup_blender.model.game.generations import BIPED_GENERATION
from tiedup_blender.model.game.standards import BIPED
from tiedup_blender.model.transforms import compose
from tiedup_blender.playback.fit.faces import Bounded
from tiedup_blender.playback.fit.seated import face_depths
from tiedup_blender.rigging.body import BOXES
from tiedup_blender.rigging.retarget import retargeted
from tiedup_blender.templates.motion.keys import looped
from tiedup_blender.templates.motion.limbs import limb, sides
from tiedup_blender.validation.catalogue import validate
from tiedup_blender.validation.fit.on_the_frame import sittings

PLATE, WALL = block((0, 0, 1), (16, 16, 2)), block((0, -4, 16), (40, 2, 32))
CUFF = ring(RIGHT_WRIST, degrees=(0, 90, 0))


def found(furniture):
    return [each for each in validate(furniture) if each.rule in ("seat.through", "seat.afloat", "seat.slips")]


def swinging(degrees, name="Struggle"):
    """The spread arms go forward by this much."""
    return looped(name, [SPREAD, SPREAD | sides(limb("Arm", (0, -90, degrees)))], 10)


RIGHT = {
    "on a plate": around(PLATE, at=(0, 0, 2)),
    "a cushion that gives": around(PLATE, at=(0, 0, 1.1)),
    "just off a plate": around(PLATE, at=(0, 0, 2.5)),
    "on the floor beside it": around(WALL, at=(0, 10, 0)),
    "hanging in a hold": around(ring((12.5, 0, 33), degrees=(0, 90, 0)), pose=SPREAD, at=(0, 0, 10)),
    "in a solid cuff": around(block(RIGHT_WRIST, (2, 5, 5)), pose=SPREAD),
    "in a cage of one box with clear texels": around(block((0, 0, 20), (30, 30, 40), material=BARS)),
    "through the clear part of a sheet": around(block((0, 0, 16), (40, 0, 32), material=BARS)),
    "in a closet of six boards": around(ring((0, 0, 20), (30, 30)), block((0, 0, 40), (32, 32, 2))),
    "tugging within the play": around(CUFF, pose=SPREAD, clips=[swinging(8)]),
    "leaving a hold on the way out": around(CUFF, WALL, pose=SPREAD, clips=[swinging(-60, "Exit")]),
}
WRONG = {
    "sunk in a plate": (around(PLATE, at=(0, 0, 0.5)), "seat.through", "legs are up to 1.5 px inside"),
    "through a board": (around(block((0, 0, 3), (28, 14, 2))), "seat.through", "legs are up to 2.0 px"),
    "wholly in a block": (around(block((0, 0, 20), (30, 30, 44))), "seat.through", "4.0 px inside"),
    "through a bar of a sheet": (around(block((17, 0, 16), (40, 0, 32), material=BARS)), "seat.through", "Idle"),
    "in mid air": (around(PLATE, at=(0, 0, 12)), "seat.afloat", "10.0 px above the frame"),
    "beside it in mid air": (around(PLATE, at=(20, 0, 5)), "seat.afloat", "5.0 px above the floor"),
    "on clear texels": (around(block((0, 0, 5), (40, 20, 0), material=BARS), at=(0, 0, 5)), "seat.afloat", "floor"),
}


def as_others_have_it(furniture):
    on_biped = retargeted(furniture, BIPED)
    return [furniture, on_biped, replace(on_biped, generation=BIPED_GENERATION)]


@pytest.mark.parametrize("name", RIGHT)
def test_what_is_normal_draws_nothing(name):
    assert [found(each) for each in as_others_have_it(RIGHT[name])] == [[]] * 3


@pytest.mark.parametrize("name", WRONG)
def test_a_player_out_of_place_is_named_once(name):
    furniture, rule, words = WRONG[name]
    for each in as_others_have_it(furniture):
        (finding,) = found(each)
        assert finding.rule == rule
        assert words in finding.message


@pytest.mark.parametrize("target", ["classic", "biped"])
@pytest.mark.parametrize("name", ["through a board", "in mid air"])
def test_a_finished_pack_is_judged_alike(name, target):
    furniture, rule, words = WRONG[name]
    (finding,) = [each for each in in_a_pack(furniture, target) if each.rule.startswith("seat.")]
    assert (finding.rule, words in finding.message) == (rule, True)


def test_a_slip_is_one_finding_for_all_its_clips_and_not_also_through():
    furniture = around(CUFF, WALL, pose=SPREAD, clips=[swinging(-50, "Struggle.1"), swinging(30, "Struggle.2")])
    (finding,) = found(furniture)
    assert finding.rule == "seat.slips"
    assert "Player_main|Struggle.1 at frame 5, the player's right wrist" in finding.message
    assert finding.fix.clips == ("Struggle.1", "Struggle.2")
    assert "seat.slips" in {each.rule for each in in_a_pack(furniture, "classic")}
    assert found(replace(retargeted(furniture, BIPED), generation=BIPED_GENERATION)) == []  # it plays Idle alone


def test_a_struggle_into_the_frame_is_named_at_its_worst():
    (finding,) = found(around(WALL, pose=SPREAD, clips=[swinging(-30)]))
    assert finding.rule == "seat.through"
    assert finding.moment.clip == "Struggle"
    assert finding.fix.limbs == ("rightArm", "leftArm")


def test_a_seat_under_the_floor_is_left_to_that_rule():
    rules = {each.rule for each in validate(around(PLATE, at=(0, 0, -3)))}
    assert "fit.floor" in rules
    assert "seat.through" not in rules


def test_a_door_is_judged_shut():
    furniture = around(block((0, 0, 20), (20, 1, 10)), WALL, pose=STANDING)
    away = replace(assets.clip("Occupied", []), tracks={"frame": compose((0, 0.5, 0))[None]})
    assert found(furniture)
    assert not found(replace(furniture, rig=replace(furniture.rig, clips=(*furniture.rig.clips, away))))


def test_a_fall_passes_what_it_brushes_and_the_way_out_is_the_shortest():
    (falling,) = sittings(around(PLATE, block((0, -4.5, 10), (20, 2, 20)), at=(0, 0, 30)))
    assert falling.seated().fall() == pytest.approx(28)
    (stuck,) = sittings(around(PLATE, WALL, at=(0, -3, 2)))
    assert stuck.seated().way_out() == pytest.approx((0, 4, 0), abs=1e-4)  # the back of the head


def test_depths_agree_with_points_spread_over_the_faces():
    chance = np.random.default_rng(1)
    shares = chance.dirichlet((0.5, 0.5, 0.5), 20_000)
    figure = dict.fromkeys(BOXES, np.eye(4)[None])
    for corners in chance.uniform(-9, 9, (20, 3, 3)) + np.array([0, 0, 28]):
        deepest = (4 - np.abs(shares @ corners - (0, 0, 28)).max(1)).max()
        assert face_depths(Bounded(corners[None]), figure, -20)[0, 0] == pytest.approx(deepest, abs=0.15)
