"""The figure that previews show: its two layers, and its mitred joints."""

import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.transforms import IDENTITY, PIXEL, axis_angle, compose
from tiedup_blender.playback.pose.figure import figure
from tiedup_blender.preview.camera import Camera, View
from tiedup_blender.preview.raster import render

BENDS = tomllib.loads((Path(__file__).parent / "figures" / "bends.toml").read_text("utf-8"))
AT_REST = dict.fromkeys(CLASSIC.skeleton.names, IDENTITY)


def bent(rest, bone, centre, bend, direction, slim=False, twist=0):
    """Where the figure's vertices at these places go, in pixels, when one lower bone bends about a centre."""
    axis, centre = (np.cos(np.radians(direction)), np.sin(np.radians(direction)), 0), np.multiply(centre, PIXEL)
    turn = compose(centre, axis_angle(axis, np.radians(bend))) @ compose(rotation=axis_angle((0, 0, 1), twist))
    mesh = figure(slim).mesh
    on_limb = mesh.weights_on(CLASSIC.bones(CLASSIC.limbs([bone]))).any(1)
    gaps = np.linalg.norm(mesh.positions[on_limb] / PIXEL - np.array(rest)[:, None], axis=2)
    assert gaps.min(1).max() < 0.002
    return figure(slim).posed(AT_REST | {bone: turn @ compose(-centre)}).positions[on_limb][gaps.argmin(1)] / PIXEL


@pytest.mark.parametrize("box", ["right_arm", "left_leg", "right_slim_arm", "right_sleeve"])
def test_joints_bend_as_the_games_own_code_bends_them(box):
    given, bone = BENDS[box], "leftLowerLeg" if "leg" in box else "rightLowerArm"
    assert given["bent"]
    for angle, by_direction in given["bent"].items():
        for direction, wanted in by_direction.items():
            found = bent(given["rest"], bone, given["centre"], int(angle), int(direction), "slim" in box)
            assert found == pytest.approx(np.array(wanted), abs=0.002), (angle, direction)


def test_a_square_elbow_has_a_sharp_corner_inside_and_out():
    rest = [(4, 2, 18), (4, -2, 18), (4, -2, 21), (4, -2, 15), (4, 2, 12)]
    wanted = [(4, 2, 20), (4, -2, 16), (4, -2, 20), (4, 2, 16), (4, 6, 20)]
    assert bent(rest, "rightLowerArm", (6, 0, 18), 90, 0) == pytest.approx(np.array(wanted))


def test_a_twisted_forearm_still_meets_the_mitre():
    (corner,) = bent([(8, 2, 15)], "rightLowerArm", (6, 0, 18), 90, 0, twist=np.pi)
    assert corner == pytest.approx((4, 2, 16))


def test_a_limb_that_is_folded_flat_stays_in_sight():
    assert np.abs(bent([(4, 2, 18)], "rightLowerArm", (6, 0, 18), 180, 0)).max() < 40


@pytest.mark.parametrize(("slim", "reach"), [(False, 8.25), (True, 7.25)])
def test_the_outer_layer_stands_off_the_body(slim, reach):
    assert np.array(figure(slim).mesh.bounds) / PIXEL == pytest.approx(np.array([(-reach, -4, -0.25), (reach, 4, 32)]))


def test_the_outer_layer_has_the_clothes_and_leaves_the_head_and_forearms_bare():
    mesh = figure().mesh
    x, y, z = mesh.positions[mesh.used].T / PIXEL
    assert np.abs(y).max() == 4
    assert z[x == 8.25].min() == pytest.approx(19, abs=0.25)
    assert z[x == 8].min() == 12


@pytest.mark.parametrize("slim", [False, True])
def test_no_face_has_a_clear_texel(slim):
    mesh = figure(slim).mesh
    for quad in (mesh.uvs * (64, -64) + (0, 64)).reshape(-1, 6, 2).round().astype(int):
        (left, top), (right, bottom) = quad.min(0), quad.max(0)
        assert mesh.materials[0].texture.pixels[top:bottom, left:right, 3].min() == 255


@pytest.mark.parametrize("slim", [False, True])
@pytest.mark.parametrize("view", [View(0), View(180)])
def test_where_limbs_overlap_it_does_not_matter_which_is_in_front(slim, view):
    mesh = figure(slim).mesh
    camera = Camera(view, (200, 340), view.axes @ (0.001, 0, 1.001), 160)
    limbs = (["body"], ["leftUpperLeg", "leftLowerLeg"])
    nudge = sum(mesh.weights_on(bones).sum(1) * rank for rank, bones in enumerate(limbs, 1))[:, None] * (0, 1e-3, 0)
    first, second = (render(replace(mesh, positions=mesh.positions + way * nudge), {}, camera) for way in (1, -1))
    assert (first.depths != second.depths).any()
    assert (first.colours == second.colours).all()
