"""Measures of how a player sits in a frame, which use none of the add-on's geometry. Lengths are in pixels.

A frame is triangles (n, 3, 3), and a figure has the matrix that carries each bone's box to its place."""

import bpy  # noqa: F401  (mathutils comes with it)
import numpy as np
from mathutils.bvhtree import BVHTree

BOXES = {"torso": ((-4, -2, 12), (4, 2, 24)), "head": ((-4, -4, 24), (4, 4, 32))}
for side, sign in (("right", 1), ("left", -1)):
    for name, x, z in (("UpperArm", 6, 21), ("LowerArm", 6, 15), ("UpperLeg", 2, 9), ("LowerLeg", 2, 3)):
        BOXES[side + name] = ((sign * x - 2, -2, z - 3), (sign * x + 2, 2, z + 3))
WRISTS, ANKLES = ("rightLowerArm", "leftLowerArm"), ("rightLowerLeg", "leftLowerLeg")
THIGHS = ("rightUpperLeg", "leftUpperLeg")
_GRID = np.array([spot for spot in np.ndindex(7, 7, 7) if {0, 6} & set(spot)]) / 6


def figure_of(seat, clip="Idle", time=0, size=1):
    """Of a classic seat of an asset."""
    moves = seat.skeleton.skinning(seat.clip(clip).at(time))
    scale = np.diag([16, 16, 16, 1])
    return {
        bone: scale @ seat.placement @ np.diag([size, size, size, 1]) @ moves[bone] @ np.linalg.inv(scale)
        for bone in BOXES
    }


def frame_of(mesh):
    return mesh.positions[mesh.triangles] * 16


def _moved(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def skin(figure, bones=BOXES):
    return np.concatenate(
        [_moved(figure[bone], BOXES[bone][0] + _GRID * np.ptp(BOXES[bone], axis=0)) for bone in bones]
    )


def _tree(frame):
    return BVHTree.FromPolygons(frame.reshape(-1, 3).tolist(), np.arange(frame.size // 3).reshape(-1, 3).tolist())


def gap(frame, figure, bones=BOXES):
    tree = _tree(frame)
    return min(tree.find_nearest(point)[3] for point in skin(figure, bones).tolist())


def depth(frame, figure, bones=BOXES):
    """How far the frame goes into the figure; negative if it is clear."""
    tree = _tree(frame)
    inside = np.array(list(np.ndindex(5, 5, 7))) / (4, 4, 6)
    deepest = -np.inf
    for bone in bones:
        low, high = np.array(BOXES[bone])
        nearest = [tree.find_nearest(point)[0] for point in _moved(figure[bone], low + inside * (high - low)).tolist()]
        local = _moved(np.linalg.inv(figure[bone]), np.array(nearest))
        deepest = max(deepest, np.minimum(local - low, high - local).min(1).max())
    return deepest


def encloses(frame, figure, bone):
    """Whether the frame goes all round a bone's box somewhere: square to the limb, or as a level or upright board."""
    tree, (low, high), axes = _tree(frame), np.array(BOXES[bone]), np.eye(3)
    for height in np.arange(low[2] + 0.1, high[2], 0.25):
        start = _moved(figure[bone], np.append((low + high)[:2] / 2, height)).tolist()
        for plane in (figure[bone][:3, :2].T, axes[:2], axes[::2]):
            if all(tree.ray_cast(start, way.tolist(), 12 if bone == "head" else 7.5)[0] for way in (*plane, *-plane)):
                return True
    return False
