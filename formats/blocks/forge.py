"""The root `transform` that Forge adds to a Java model."""

from functools import reduce

import numpy as np

from ...model.transforms import IDENTITY, PIXEL, Array, axis_angle, compose, euler
from ..cursor import Cursor

_ORIGINS = {"corner": 0.0, "center": 0.5, "opposing-corner": 1.0}


def root_transform(node: Cursor) -> Array:
    """(4, 4) in pixels. The file counts in blocks."""
    matrix = _in_blocks(node).copy()
    matrix[:3, 3] /= PIXEL
    return matrix


def _in_blocks(node: Cursor) -> Array:
    if not node or node.value == "identity":
        return IDENTITY
    if rows := node if isinstance(node.value, list) else node["matrix"]:
        if rows.count() != 3:
            raise rows.wrong("three rows of four numbers")
        return np.array([*(row.numbers(4) for row in rows.entries()), (0, 0, 0, 1)], float)
    origin, scale = _origin(node["origin"]), node["scale"]
    return (
        compose(origin + node["translation"].vector())
        @ _rotation(node["rotation"] or node["left_rotation"])
        @ compose(scale=scale.numbers(3) if isinstance(scale.value, list) else [scale.number(1)] * 3)
        @ _rotation(node["right_rotation"] or node["post-rotation"])
        @ compose(-origin)
    )


def _origin(node: Cursor) -> Array:
    if isinstance(node.value, list):
        return np.array(node.numbers(3), float)
    if (name := node.text("opposing-corner")) not in _ORIGINS:
        raise node.wrong("center, corner, opposing-corner or a point")
    return np.full(3, _ORIGINS[name])


def _rotation(node: Cursor) -> Array:
    """An object such as {"y": 90}, a list of those, three angles, or a quaternion."""
    if isinstance(node.value, dict):
        turns = (axis_angle(IDENTITY[axis, :3], np.radians(node[name].number())) for axis, name in enumerate("xyz"))
        return reduce(np.matmul, (compose(rotation=turn) for turn in turns))
    entries = node.entries()
    if all(isinstance(entry.value, dict) for entry in entries):
        return reduce(np.matmul, map(_rotation, entries), IDENTITY)
    if len(entries) == 3:
        return compose(rotation=euler(np.radians(node.numbers(3)), "ZYX"))
    if not (length := np.linalg.norm(node.numbers(4))):
        raise node.wrong("a rotation")
    return compose(rotation=np.roll(node.numbers(4), 1) / length)
