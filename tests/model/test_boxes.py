import numpy as np
import pytest

from tiedup_blender.model.boxes import BOX_CORNERS, BOX_EDGES, BOX_QUADS, box_corners, box_distance, corner_toward


def test_faces_look_outward_in_the_stated_order():
    a, b, _, d = BOX_CORNERS[BOX_QUADS].swapaxes(0, 1)
    assert np.cross(b - a, d - a).tolist() == [[0, 0, -1], [0, 0, 1], [0, -1, 0], [1, 0, 0], [0, 1, 0], [-1, 0, 0]]


def test_edges_run_along_the_axes():
    lengths = np.abs(np.diff(box_corners((1, 1, 1), (2, 3, 4))[BOX_EDGES], axis=1)).sum((1, 2))
    assert sorted(lengths) == [1] * 4 + [2] * 4 + [3] * 4


def test_a_corner_is_found_by_its_direction():
    assert corner_toward(BOX_CORNERS * (1, 5, 0.1)).tolist() == list(range(8))


@pytest.mark.parametrize(
    ("point", "true", "sharp"), [((1, 2, 3), -1, -1), ((2, 1, 1), 0, 0), ((1, 1, -2), 2, 2), ((5, 8, 3), 5, 4)]
)
def test_distance_is_signed(point, true, sharp):
    box = np.zeros(3), np.array([2, 4, 6])
    assert (box_distance(np.array(point), *box), box_distance(np.array(point), *box, sharp=True)) == (true, sharp)
