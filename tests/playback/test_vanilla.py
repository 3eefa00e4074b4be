"""Minecraft's own motion, against numbers from its code and a few that follow from the formulas."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.transforms import PIXEL, apply
from tiedup_blender.playback.pose.carrying import CLASSIC_PLAYER
from tiedup_blender.playback.pose.layers import resolve
from tiedup_blender.playback.pose.vanilla import STATES, State, limb_matrix, limb_poses

EXPECTED = tomllib.loads((Path(__file__).parent / "figures" / "vanilla.toml").read_text("utf-8"))


def path_of(situation, bone, point):
    """(frames, 3): where a point of a bare player goes, in pixels."""
    skinning = CLASSIC.skeleton.skinning(resolve(situation, []).clip(CLASSIC_PLAYER).tracks)[bone]
    return (skinning @ (*np.multiply(point, PIXEL), 1))[..., :3] / PIXEL


def test_every_part_is_where_the_games_own_code_puts_it():
    assert (len(EXPECTED["poses"]) > 10, len(EXPECTED["probes"])) == (True, 6)
    for case in EXPECTED["poses"]:
        poses = limb_poses(State(**case["state"]), case["tick"], *np.radians(case["phase_yaw_pitch"]))
        for limb, point in EXPECTED["probes"].items():
            probe = apply(limb_matrix(limb, poses[limb]), np.multiply(point, PIXEL)) / PIXEL
            found = np.array([poses[limb].pivot, np.degrees(poses[limb].euler), probe])
            assert found == pytest.approx(np.array(case[limb]), abs=0.002), (case["name"], limb)


def test_a_sprint_swings_each_arm_against_its_leg():
    poses = limb_poses(STATES["SPRINT"])
    assert poses["rightArm"].euler == pytest.approx((1, -0.1, 0))
    assert poses["leftArm"].euler == pytest.approx((-1, 0.1, 0))
    assert poses["rightLeg"].euler == pytest.approx((-1.4, -0.005, -0.005))
    assert [STATES[name].cycle for name in ("WALK", "SPRINT", "SNEAK")] == [11, 9, 36]


def test_free_arms_swing_through_a_walk_and_the_loop_closes():
    hand = path_of("SPRINT", "rightLowerArm", (5, 0, 12))
    trunk = path_of("SPRINT", "torso", (5, 0, 12))
    assert np.ptp((hand - trunk)[:, 1]) == pytest.approx(20 * np.sin(1), abs=0.5)
    assert hand[0] == pytest.approx(hand[-1])


def test_a_crouch_leans_the_trunk_and_drops_the_figure():
    drop = 2 / (15 / 16)
    assert path_of("CROUCH", "head", (0, 0, 32))[0] == pytest.approx((0, 0, 27.8 - drop))
    hips = (0, -12 * np.sin(0.5), 20.8 - 12 * np.cos(0.5) - drop)
    assert path_of("CROUCH", "torso", (0, 0, 12))[0] == pytest.approx(hips)
    assert path_of("CROUCH", "leftLowerLeg", (-1.9, 0, 12))[0] == pytest.approx((-1.9, -4, 11.8 - drop))
    assert path_of("CROUCH", "rightUpperArm", (5, 0, 22))[9] == pytest.approx((5, 0, 18.8 - drop))


def test_a_context_replaces_the_crouch():
    assert path_of("SNEAK", "head", (0, 0, 24)) == pytest.approx(path_of("SNEAK", "torso", (0, 0, 24)))


def test_a_rider_sticks_out_the_legs():
    foot = path_of("RIDE", "rightLowerLeg", (1.9, 0, 0))[0]
    assert foot == pytest.approx((5.7, 11.27, 10.42), abs=0.01)


def test_the_head_turns_as_far_as_it_can():
    nose = path_of("LOOK", "head", (0, 1, 24)) - path_of("LOOK", "head", (0, 0, 24))
    side = np.sin(np.radians(50))
    assert [nose[:, 0].min(), nose[:, 0].max(), nose[:, 2].min(), nose[:, 2].max()] == pytest.approx(
        [-side, side, -1, 1]
    )
