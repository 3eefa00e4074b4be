"""The numbers that the classic player keeps of a clip, and the clip that is left."""

from dataclasses import replace

import numpy as np
import pytest

from tiedup_blender.model.game.standards import BIPED, CLASSIC
from tiedup_blender.model.rig import Clip, Rig
from tiedup_blender.model.skeleton import Skeleton
from tiedup_blender.model.transforms import PIXEL, apply, axis_angle, compose, euler, invert, multiply
from tiedup_blender.playback.pose.channels import channels, played, reduced
from tiedup_blender.rigging.retarget import retarget_rig

RANDOM = np.random.default_rng(13)


def rig_with(**motions):
    """A standard rig whose one clip has these motions (frames, 4, 4), given in the figure's axes."""
    tracks = {}
    for bone, motion in motions.items():
        axes = CLASSIC.skeleton[bone].rest.copy()
        axes[:3, 3] = 0
        tracks[bone] = axes.T @ np.reshape(motion, (-1, 4, 4)) @ axes
    frames = len(next(iter(tracks.values())))
    return Rig("PlayerArmature", CLASSIC.skeleton, (Clip("Idle", np.arange(frames) / 20, tracks),))


def bent(bend, direction, twist=0):
    bend, direction, twist = np.radians(np.broadcast_arrays(bend, direction, twist))
    axis = np.stack([np.cos(direction), np.sin(direction), 0 * direction], -1)
    return multiply(axis_angle(axis, bend), axis_angle((0, 0, 1), twist))


def on_another(rig, change):
    """The same poses on a skeleton whose bones `change` has moved."""
    return retarget_rig(rig, CLASSIC, Skeleton(tuple(map(change, CLASSIC.skeleton))))


def rolled(bone):
    return replace(bone, rest=bone.rest @ compose(rotation=axis_angle((0, 1, 0), len(bone.name))))


def held_out(bone):
    shoulder = CLASSIC.skeleton["rightUpperArm"].head
    turn = compose(shoulder, axis_angle((0, 1, 0), -np.pi / 2)) @ compose(-shoulder)
    return replace(bone, rest=turn @ bone.rest) if bone.name in CLASSIC.bones(["rightArm"]) else bone


def test_an_elbow_bends_toward_0_and_a_knee_toward_180():
    rig = rig_with(
        rightLowerArm=compose(rotation=axis_angle((1, 0, 0), np.pi / 2)),
        leftLowerLeg=compose(rotation=axis_angle((1, 0, 0), -np.pi / 3)),
    )
    found = channels(rig, rig.clips[0])
    assert [(*found[bone].bend, *found[bone].direction, *found[bone].twist) for bone in found] == [
        pytest.approx((90, 0, 0)),
        pytest.approx((60, 180, 0)),
    ]


@pytest.mark.parametrize("change", [lambda bone: bone, rolled, held_out])
def test_the_numbers_come_back_whatever_the_rest_pose(change):
    bend, direction, twist = RANDOM.uniform((1, -179, -179), 179, (50, 3)).T
    angles = RANDOM.uniform(-1, 1, (50, 3)) * (179, 179, 89)
    upper = compose(rotation=euler(np.radians(angles), "XZY"))
    rig = on_another(
        rig_with(rightUpperArm=upper, rightLowerArm=compose(rotation=bent(bend, direction, twist))), change
    )
    found = channels(rig, rig.clips[0])
    lower = found["rightLowerArm"]
    assert np.allclose([lower.bend, lower.direction, lower.twist], [bend, direction, twist])
    assert np.allclose(found["rightUpperArm"].euler, angles)
    kept = channels(rig, reduced(rig, rig.clips[0]))["rightLowerArm"]
    assert np.allclose([kept.bend, kept.direction, kept.twist], [bend, direction, 0 * twist])


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, 0, 1), (3, 2, 0.5)])
def test_no_scale_disturbs_the_bend(scale):
    rig = rig_with(leftLowerArm=compose(rotation=bent(70, 30)))
    scaled = replace(rig.clips[0], tracks={"leftLowerArm": rig.clips[0].tracks["leftLowerArm"] @ compose(scale=scale)})
    found = channels(rig, scaled)["leftLowerArm"]
    assert (*found.bend, *found.direction, *found.scale[0]) == pytest.approx((70, 30, *scale))


def test_offsets_are_in_pixels_along_the_figures_axes():
    rig = rig_with(body=compose(np.multiply((1, 2, -6), PIXEL), axis_angle((0, 0, 1), np.pi / 6), (2, 2, 2)))
    body = channels(rig, rig.clips[0])["body"]
    assert (*body.offset[0], *body.scale[0], *body.turn) == pytest.approx((1, 2, -6, 2, 2, 2, 30))


@pytest.mark.parametrize("standard", [CLASSIC, BIPED])
def test_scale_twist_and_a_lower_bones_offset_are_lost(standard):
    raised = compose(rotation=axis_angle((1, 0, 0), 0.5))
    plain = rig_with(leftUpperArm=raised, leftLowerArm=compose(rotation=bent(40, 20)))
    wild = rig_with(leftUpperArm=raised, leftLowerArm=compose((0, 0.25, 0), bent(40, 20, 90), (3, 3, 3)))
    wild = retarget_rig(wild, standard)
    for bone, track in played(wild, wild.clips[0]).tracks.items():
        assert np.allclose(track, plain.clips[0].tracks[bone])


def test_a_forearm_that_is_folded_flat_stays_so():
    rig = rig_with(leftLowerArm=compose(rotation=(0, 1, 0, 0)))
    assert np.allclose(reduced(rig, rig.clips[0]).tracks["leftLowerArm"], rig.clips[0].tracks["leftLowerArm"])


def test_a_bowed_torso_turns_the_whole_figure():
    rig = rig_with(torso=compose(rotation=axis_angle((1, 0, 0), -np.pi / 2)), body=compose((0, 0, -PIXEL)))
    skinning = CLASSIC.skeleton.skinning(reduced(rig, rig.clips[0]).at(0))
    assert apply(skinning["head"], (0, 0, 2)) / PIXEL == pytest.approx((0, 20, 11))
    assert invert(skinning["head"]) @ skinning["leftLowerLeg"] == pytest.approx(np.eye(4))
