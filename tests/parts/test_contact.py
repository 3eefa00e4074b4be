"""Finding the nearest of a frame."""

import numpy as np
import pytest

from tiedup_blender.parts.contact import maybe_nearest, nearest_points


@pytest.mark.parametrize("size", [0.3, 3, 30])
def test_the_nearest_triangle_is_among_those_that_may_be(size):
    random = np.random.default_rng(1)
    frame = random.uniform(-20, 20, (500, 1, 3)) + random.uniform(-size, size, (500, 3, 3))
    for point in random.uniform(-25, 25, (20, 3)):
        nearest = np.linalg.norm(nearest_points(frame, point) - point, axis=1).argmin()
        rows = np.flatnonzero(maybe_nearest(frame, point[None], 32)[0])
        assert nearest in rows
        assert size > 3 or len(rows) < 25


def test_nothing_out_of_reach_may_be_nearest():
    frame = np.eye(3)[None] + (20, 0, 0)
    assert not maybe_nearest(frame, np.zeros((1, 3)), 12).any()
    assert not maybe_nearest(frame[:0], np.zeros((1, 3)), 12).any()
