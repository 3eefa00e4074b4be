"""Struggle, Enter and Exit among frames of plain boxes."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from support import frames
from support.frames import block, ring
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.mesh import join
from tiedup_blender.model.transforms import apply, placing
from tiedup_blender.rigging.body import BOXES
from tiedup_blender.templates.motion.limbs import limb, sides, turned
from tiedup_blender.templates.starters.seats import SEATED, animated, seat_in
from tiedup_blender.validation.catalogue import validate

LYING = turned("body", (80, 0, 0)) | sides(limb("Leg", (10, 0, 0)) | limb("Arm", bend=10))
WALL = block((0, -5.25, 20), (40, 2, 40))
SCENES = {
    "rings": (frames.SPREAD, 0, [WALL, *(ring((x, 0, 23), degrees=(0, 90, 0)) for x in (12.5, -12.5))]),
    "stool": (SEATED, 4, [block((0, -1, 4), (12, 9, 8))]),
    "bed": (LYING, 7, [block((0, -4, 3.5), (20, 36, 7))]),
    "closet": (frames.STANDING, 0, [WALL, *(block((x, 4, 20), (2, 12, 40)) for x in (9.5, -9.5))]),
}


def seated(name, seed=1):
    pose, height, meshes = SCENES[name]
    return animated(seat_in("main", pose, (0, 0, height)), join(meshes), seed=seed)


def moves(seat, clip):
    """(frames, boxes, 4, 4)."""
    skinning = CLASSIC.skeleton.skinning(seat.clip(clip).tracks)
    return seat.placement @ np.stack([skinning[bone] for bone in BOXES], 1)


def skin(own):
    """(points, 3) in pixels, all over one frame's boxes."""
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 5)] * 3), -1).reshape(-1, 3)
    return 16 * np.vstack(
        [apply(move, low + grid * (high - low)) for move, (low, high) in zip(own, BOXES.values(), strict=True)]
    )


def depth(points, name):
    """How far the points reach into a scene's blocks, at most. Outside, it is negative."""
    bounds = [np.array(mesh.bounds) * 16 for mesh in SCENES[name][2] if len(mesh.triangles) == 12]
    return max(np.minimum(points - low, high - points).min(1).max() for low, high in bounds)


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("name", SCENES)
def test_a_struggle_is_seen_and_keeps_the_player_out_of_the_frame_and_on_their_support(name, seed):
    seat = seated(name, seed)
    points = np.array([skin(own) for own in moves(seat, "Struggle")])
    assert np.linalg.norm(points - points[0], axis=2).max() > 3
    assert max(depth(own, name) for own in points) < 1 and points[..., 2].min() > -0.3
    assert max(min(own[:, 2].min(), -depth(own, name)) for own in points) < 0.4
    found = validate(replace(frames.around(*SCENES[name][2]), seats=(seat,)))
    assert not [finding.message for finding in found if finding.rule.startswith(("clip.", "fit.", "seat."))]


def test_wrists_stay_in_modelled_rings_and_move_without_them():
    def slip(seat):
        wrist = moves(seat, "Struggle")[:, list(BOXES).index("rightLowerArm")] @ (6 / 16, 0, 14.5 / 16, 1)
        return 16 * np.linalg.norm(wrist - wrist[0], axis=1).max()

    assert slip(seated("rings")) < 0.6 < 2 < slip(animated(seat_in("main", frames.SPREAD, (0, 0, 0)), WALL))


@pytest.mark.parametrize("name", SCENES)
def test_enter_and_exit_go_between_standing_on_clear_floor_and_the_pose(name):
    seat = seated(name)
    enter, leave, (idle,) = (moves(seat, clip) for clip in ("Enter", "Exit", "Idle"))
    assert enter[-1] == pytest.approx(idle, abs=1e-6) and leave == pytest.approx(enter[::-1], abs=1e-6)
    start = skin(enter[0])
    assert (start[:, 2].min(), start[:, 2].max()) == pytest.approx((0, 32), abs=0.1)
    assert depth(start, name) < 0.5 and np.linalg.norm((start - skin(idle)).mean(0)[:2]) > 4
    assert max(np.linalg.norm(skin(a) - skin(b), axis=1).max() for a, b in pairwise(enter)) < 5


def test_a_player_whose_seat_is_tipped_stands_upright_before_entering():
    seat = replace(seat_in("main", frames.STANDING, (0, 0, 0)), placement=placing((0, 12 / 16, 11 / 16), (90, 0, 0)))
    seat = animated(seat, join(SCENES["bed"][2]), struggles=False)
    assert np.ptp(skin(moves(seat, "Enter")[0])[:, 2]) == pytest.approx(32, abs=0.1)
