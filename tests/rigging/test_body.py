"""What follows from where a mesh sits on the body."""

import pytest

from support import assets
from tiedup_blender.model.mesh import join
from tiedup_blender.rigging.body import suggest_regions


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
    ],
)
def test_regions_follow_from_where_the_mesh_sits(boxes, expected):
    assert suggest_regions(join([assets.box(*each) for each in boxes]), assets.player()) == expected
