"""A clip that is carried over to another Idle stays one that the game can play."""

from dataclasses import replace

import numpy as np
import pytest

from tiedup_blender.model.game.standards import LIMBS
from tiedup_blender.playback.pose.channels import channels
from tiedup_blender.playback.pose.rebasing import carried_over
from tiedup_blender.templates.motion.keys import held, keyed, looped, player
from tiedup_blender.templates.motion.limbs import limb


def arm(swing=0, bend=0):
    return limb("Arm", (swing, 0, 0), bend)


@pytest.mark.parametrize(("idle", "least", "most"), [(0, 0, 30), (10, 0, 40), (70, 40, 100), (120, 90, 125)])
def test_an_elbow_neither_bends_backward_nor_folds_over(idle, least, most):
    clip = looped("Struggle", [arm(bend=50), arm(bend=20), arm(bend=80)], 30)
    tracks = carried_over(player(), clip, held(arm(40, idle)), LIMBS)
    elbow = channels(player(), replace(clip, tracks=tracks))["rightLowerArm"]
    assert (elbow.bend[0], elbow.bend.min(), elbow.bend.max()) == pytest.approx((idle, least, most), abs=0.01)
    assert np.abs([elbow.twist, elbow.direction * (elbow.bend > 0.01)]).max() < 0.01


@pytest.mark.parametrize(("name", "swing", "changes"), [("Walk", 0, False), ("Walk", 90, True), ("Crawl", 90, False)])
def test_an_arm_that_swings_about_idle_or_crawls_is_left_alone(name, swing, changes):
    clip = keyed(name, {0: arm(20), 10: arm(-20), 20: arm(20)})
    assert bool(carried_over(player(), clip, held(arm(swing)), LIMBS)) == changes
