"""Which bone Attach gives to what lies near a limb but is not worn on it."""

import numpy as np
import pytest

from support import assets
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.rigging.auto_weights import PlayerWeights
from tiedup_blender.templates.motion.limbs import limb, sides

CASES = {
    "a wing": ((8, -4, 21), (13, 0.5, 10), ["ARMS"], "torso"),
    "an outer feather": ((14, -4, 20), (2, 0.5, 8), ["ARMS"], "torso"),
    "a tail's root": ((0, -4, 12), (2, 4, 2), ["ARMS"], "torso"),
    "a tail's end": ((0, -6, 8), (2, 2, 8), ["ARMS"], "torso"),
    "a small wing, as chosen": ((6, -3, 21), (5, 0.5, 4), ["WINGS"], "torso"),
    "a tail close to the legs, as chosen": ((1, -3, 6), (1, 1, 6), ["TAIL"], "torso"),
    "a pad beside the head": ((5.5, 0, 27), (2, 4, 4), ["ARMS"], "head"),
    "a finger ring, as chosen": ((4, 2.5, 12.2), (1, 1, 1), ["FINGERS"], "rightLowerArm"),
    "a plate on the back of an arm": ((6, -2.6, 21.5), (4, 0.5, 4), ["ARMS"], "rightUpperArm"),
    "a shoulder pad": ((6.5, 0, 24.5), (4, 5, 2), ["ARMS"], "rightUpperArm"),
    "a spike on an elbow": ((6, -4.5, 19), (1, 5, 1), ["ARMS"], "rightUpperArm"),
    "a spur": ((2, -4.5, 2), (1, 5, 1), ["ARMS"], "rightLowerLeg"),
    "a ball that is dragged": ((3, -9, 2), (2, 4, 4), ["FEET"], "rightLowerLeg"),
    "a plait": ((0, -7, 29), (2, 6, 2), ["ARMS"], "head"),
}


def bones_of(centre, size, regions, way="rigid", pose=None):
    figure = PlayerWeights(assets.player(), regions, CLASSIC.skeleton.skinning(pose or {}))
    weights = getattr(figure, way)((assets.CORNERS * size + centre) / 16, np.zeros(8, int))
    return {bone for bone, column in zip(figure.bones, weights.T, strict=True) if column.any()}


@pytest.mark.parametrize("name", CASES)
def test_a_piece_follows_what_it_is_worn_on(name):
    *piece, bone = CASES[name]
    assert bones_of(*piece) == {bone}
    if bone in ("torso", "head"):
        assert bones_of(*piece, "flexible") == {bone}


def test_a_chain_behind_the_back_is_no_tail():
    behind = sides(limb("Arm", (-40, 0, 0)))
    assert bones_of((0, -8, 10), (7, 0.5, 4), ["ARMS"], "flexible", behind) == {"leftLowerArm", "rightLowerArm"}
