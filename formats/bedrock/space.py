"""Bedrock's axes, angles and cube faces.

File space is left-handed, with y up and 16 units a block. Model space is the same with x reversed: Blockbench's
viewport, and glTF's axes. All turning is done there.
"""

import numpy as np
from numpy.typing import ArrayLike

from ...model.boxes import corner_toward
from ...model.transforms import PIXEL, Y_UP, Array, compose, euler

FLIP: Array = np.array([-1.0, 1, 1])
"""A point times this goes from file space to model space, or back."""

TO_BLENDER: Array = Y_UP.T @ np.diag([PIXEL, PIXEL, PIXEL, 1])
FROM_BLENDER: Array = np.diag([1 / PIXEL, 1 / PIXEL, 1 / PIXEL, 1]) @ Y_UP

ANGLE_SIGNS = (-1, -1, 1)

FACES = ("east", "north", "west", "south", "up", "down")
ACROSS: Array = np.array([(0, 0, -1), (-1, 0, 0), (0, 0, 1), (1, 0, 0), (-1, 0, 0), (-1, 0, 0)])
"""(6, 3) in model space: the way that u runs on each face."""
DOWN: Array = np.array([(0, -1, 0)] * 4 + [(0, 0, -1), (0, 0, 1)])
"""(6, 3): the way that v runs."""
OUTWARD: Array = np.cross(DOWN, ACROSS)

RECTANGLE: Array = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
"""A face's corners as shares of u and v, anticlockwise from outside."""

FACE_CORNERS: Array = corner_toward(OUTWARD[:, None] + (2 * RECTANGLE - 1) @ np.stack([ACROSS, DOWN], 1))
"""(6, 4) into BOX_CORNERS in model space: the corners of each of FACES, in the order of RECTANGLE."""


def turn(degrees: ArrayLike, pivot: ArrayLike = (0, 0, 0)) -> Array:
    """Model-space matrices (..., 4, 4) for a file's rotations about a file's pivots."""
    matrices = compose(rotation=euler(np.radians(degrees) * ANGLE_SIGNS))
    centre = np.asarray(pivot) * FLIP
    matrices[..., :3, 3] = centre - np.einsum("...ij,...j->...i", matrices[..., :3, :3], centre)
    return matrices


def degrees_of(matrix: Array) -> Array:
    """The reverse of `turn`, for one matrix with no scale."""
    level = np.hypot(matrix[0, 0], matrix[1, 0])
    y = np.arctan2(-matrix[2, 0], level)
    if level < 1e-5:  # x and z then turn about the same line
        x, z = np.arctan2(-matrix[1, 2], matrix[1, 1]), 0
    else:
        x, z = np.arctan2(matrix[2, 1], matrix[2, 2]), np.arctan2(matrix[1, 0], matrix[0, 0])
    return np.degrees([x, y, z]) * ANGLE_SIGNS
