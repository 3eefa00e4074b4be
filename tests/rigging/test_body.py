"""What follows from where a mesh sits on the body."""

import pytest

from support import assets
from tiedup_blender.model.mesh import join
from tiedup_blender.rigging.body import suggest_regions

WINGS = [((x, -4, 21), "torso", (13, 0.5, 10)) for x in (-8, 8)]
TAIL = [((0, -4, 12), "torso", (2, 4, 2)), ((0, -6, 8), "torso", (2, 2, 8))]


@pytest.mark.parametrize(
    ("boxes", "expected"),
    [
        ([((0, 0, 28), "head", (9, 9, 2))], ["EYES"]),
        ([((0, 4, 25.5), "head", (4, 2, 2))], ["MOUTH"]),
        ([((0, 0, 28), "head", (9, 9, 9))], ["HEAD"]),
        ([((0, 0, 23.5), "body", (6, 5, 1))], ["NECK"]),
        ([((6, 0, 13), "rightLowerArm", (5, 5, 4))], ["HANDS"]),
        ([((6, 0, 14), "rightLowerArm", (5, 5, 2)), ((6, 4, 12), "rightLowerArm", (1, 1, 3))], ["ARMS"]),
        ([((6, 0, 14), "rightLowerArm", (5, 5, 2)), ((0, 3, 14), "body", (8, 0.5, 0.5))], ["ARMS"]),
        ([((2, 0, 2), "rightLowerLeg", (5, 5, 2))], ["LEGS"]),
        ([((2, 1, 1), "rightLowerLeg", (5, 6, 3))], ["FEET"]),
        ([((6, 0, 18), "rightUpperArm", (5, 5, 9)), ((0, 0, 18), "torso", (9, 5, 12))], ["ARMS", "TORSO"]),
        ([((x, 0, 27), "head", (2, 4, 4)) for x in (-5.5, 5.5)] + [((0, 0, 33), "head", (10, 1, 1))], ["EARS"]),
        ([((6, 0, 12.75), "rightLowerArm", (5, 5, 1))], ["FINGERS"]),
        (WINGS, ["WINGS"]),
        (TAIL, ["TAIL"]),
        ([*TAIL, ((0, 0, 13), "torso", (9, 5, 2))], ["WAIST", "TAIL"]),
        ([*WINGS, ((0, 0, 18), "torso", (9, 5, 12))], ["TORSO", "WINGS"]),
        ([((0, -5, 19), "torso", (7, 6, 8))], ["TORSO"]),
        ([((6, 0, 14), "rightLowerArm", (5, 5, 2)), ((0, -6, 13), "body", (8, 0.5, 0.5))], ["ARMS"]),
    ],
)
def test_regions_follow_from_where_the_mesh_sits(boxes, expected):
    assert suggest_regions(join([assets.box(*each) for each in boxes]), assets.player()) == expected


@pytest.mark.parametrize(
    ("box", "chosen", "expected"),
    [
        (((0, -3, 20), "torso", (6, 1, 6)), ["WINGS"], ["WINGS"]),
        (((0, -3, 12), "torso", (2, 2, 2)), ["TAIL"], ["TAIL"]),
        (((0, 0, 26.5), "head", (9, 9, 1)), ["EYES"], ["EYES"]),
        (((6, 0, 13), "rightLowerArm", (5, 5, 2)), ["FINGERS"], ["FINGERS"]),
        (((0, 4, 25), "head", (4, 2, 1)), ["EYES"], ["MOUTH"]),
        (((0, 0, 13), "torso", (9, 5, 2)), ["WINGS", "ARMS"], ["WAIST"]),
    ],
)
def test_a_chosen_region_stays_if_the_mesh_lies_in_it(box, chosen, expected):
    assert suggest_regions(assets.box(*box), assets.player(), chosen) == expected
