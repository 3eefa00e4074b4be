"""Our matrices and quaternions, against Blender's own."""

import numpy as np
import pytest
from mathutils import Euler, Matrix

from tiedup_blender.model import transforms


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_transforms_agree_with_blenders(order):
    chance = np.random.default_rng(1)
    location, angles, scale = chance.uniform(-3, 3, (3, 50, 3))
    matrices = transforms.compose(location, transforms.euler(angles, order), scale)
    expected = [Matrix.LocRotScale(t, Euler(r, order), s) for t, r, s in zip(location, angles, scale, strict=True)]
    assert np.allclose(matrices, expected, atol=1e-5)
    assert np.allclose(transforms.invert(matrices), np.linalg.inv(matrices))
    flattened = transforms.compose(location, transforms.euler(angles, order), scale * (1, 0, 1))
    for each in (matrices, flattened):
        assert np.allclose(transforms.compose(*transforms.decompose(each)), each)
