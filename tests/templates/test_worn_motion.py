"""Generated clips under real parts: every tie keeps its length, and no joint comes through a shell."""

import numpy as np
import pytest

from tiedup_blender.model.game.standards import CLASSIC, LIMBS
from tiedup_blender.parts.building import assembled
from tiedup_blender.parts.figure import Figure
from tiedup_blender.parts.kinds.band import BandPlace
from tiedup_blender.parts.kinds.link import LinkForm
from tiedup_blender.parts.kinds.shell import ShellPlace
from tiedup_blender.parts.support import Support
from tiedup_blender.playback.pose.figure import figure
from tiedup_blender.rigging.posing import frame_of
from tiedup_blender.templates.motion.gaits import gait
from tiedup_blender.templates.motion.limbs import limb, lowest, sides
from tiedup_blender.templates.motion.poses import POSES, prone
from tiedup_blender.templates.motion.postures import context_struggle, postures
from tiedup_blender.templates.motion.struggles import struggle
from tiedup_blender.templates.motion.ties import Ties
from tiedup_blender.templates.starters.entries import part

ALL_BUT_THE_HEAD = [own for own in LIMBS if own != "head"]
LEGS, ARMS = sides(limb("Leg")), sides(limb("Arm"))
BEHIND = POSES["wrists_behind"].changes


def wide(*values):
    return pytest.param(*values, marks=pytest.mark.thorough)


def every_clip(pose, mesh, styles):
    ties = Ties(mesh, pose)
    made = [struggle(pose, ALL_BUT_THE_HEAD, 2, ties=ties), *(gait(style, pose, ties) for style in styles)]
    return [*made, *postures(ties, ALL_BUT_THE_HEAD)]


def skinnings(pose, clip, step=1):
    return [CLASSIC.skeleton.skinning(pose | frame_of(clip, frame)) for frame in range(0, len(clip.times), step)]


def edges(mesh, skinning):
    corners = mesh.skinned(skinning, normals=False).positions[mesh.triangles]
    return np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2)


def tethered(pose, top=BandPlace.WRISTS):
    parts = {"Top": part(top), "Ankles": part(BandPlace.ANKLES), "Rope": part(LinkForm.ROPE, "Top", "Ankles", slack=1)}
    return assembled(parts, Support(Figure(pose)))


@pytest.mark.parametrize(
    ("pose", "top"),
    [
        (prone(90) | BEHIND, BandPlace.WRISTS),
        (LEGS | POSES["wrists_in_front"].changes, BandPlace.WRISTS),
        wide(POSES["lying"].changes | BEHIND, BandPlace.WRISTS),
        wide(POSES["kneeling"].changes | BEHIND, BandPlace.WRISTS),
        wide(LEGS, BandPlace.WAIST),
    ],
)
def test_a_rope_to_the_ankles_keeps_its_length_in_every_clip(pose, top):
    mesh = tethered(pose, top)
    in_idle = edges(mesh, CLASSIC.skeleton.skinning(pose))
    for clip in every_clip(pose, mesh, ("shuffle", "crawl")):
        factors = np.array([edges(mesh, skinning) / in_idle for skinning in skinnings(pose, clip)])
        assert factors.min() > 0.75 and factors.max() < 1.25, clip.name


def test_someone_whose_wrists_are_tied_to_their_ankles_wriggles_along_the_floor():
    pose = LEGS | POSES["wrists_in_front"].changes
    clip = gait("crawl", pose, Ties(tethered(pose), pose))
    bodies = np.array([figure().posed(skinning).positions * 16 for skinning in skinnings(pose, clip)])
    assert bodies[..., 2].max() < 19 and np.ptp(bodies, axis=0).max() > 2
    assert all(abs(lowest(frame_of(clip, frame))) < 0.01 for frame in range(len(clip.times)))


def is_inside(points, corners):
    """By the solid angle that the faces fill, seen from each point."""
    a, b, c = (corners[:, own] - points[:, None] for own in range(3))
    la, lb, lc = (np.linalg.norm(own, axis=2) for own in (a, b, c))
    below = la * lb * lc + (a * b).sum(2) * lc + (b * c).sum(2) * la + (c * a).sum(2) * lb
    return np.arctan2((a * np.cross(b, c)).sum(2), below).sum(1) > np.pi


@pytest.mark.parametrize(
    ("place", "together", "pose"),
    [
        (ShellPlace.LEGS, False, {}),
        (ShellPlace.LEGS, True, LEGS),
        (ShellPlace.BODY, False, LEGS | ARMS),
        (ShellPlace.ARMS, False, POSES["arms_crossed"].changes),
        wide(ShellPlace.ARMS, False, {}),
        wide(ShellPlace.ARMS, False, POSES["hands_behind_head"].changes),
        wide(ShellPlace.ARMS, True, POSES["arms_together_behind"].changes),
        wide(ShellPlace.LEGS, True, POSES["ankles_together"].changes),
        wide(ShellPlace.LEGS, False, prone(120)),
        wide(ShellPlace.BODY, False, LEGS | BEHIND),
    ],
)
def test_no_knee_or_elbow_of_the_games_figure_comes_through_a_shell(place, together, pose):
    mesh, body = assembled({"Shell": part(place, together=together)}, Support(Figure(pose))), figure().mesh
    joints = (
        {"Leg": 6} if place is ShellPlace.LEGS else {"Arm": 18} if place is ShellPlace.ARMS else {"Leg": 6, "Arm": 18}
    )
    at_a_joint = np.zeros(len(body.positions), bool)
    for name, height in joints.items():
        on_limbs = body.weights_on(CLASSIC.bones([f"right{name}", f"left{name}"])).any(1)
        at_a_joint |= on_limbs & (np.abs(body.positions[:, 2] * 16 - height) < 2.1)
    chosen = np.flatnonzero(at_a_joint)[np.unique(body.positions[at_a_joint], axis=0, return_index=True)[1]]
    for clip in every_clip(pose, mesh, ("walk", "hop", "crawl")):
        for number, skinning in enumerate(skinnings(pose, clip, 3)):
            shell = mesh.skinned(skinning, normals=False).positions[mesh.triangles]
            outside = ~is_inside(figure().posed(skinning).positions[chosen], shell)
            assert not outside.any(), (clip.name, 3 * number, body.positions[chosen][outside] * 16)


def test_legs_in_one_binder_struggle_under_a_pixel_lower_than_the_bare_context_does():
    pose = POSES["ankles_together"].changes
    places = (ShellPlace.LEGS, BandPlace.THIGHS, BandPlace.ANKLES)
    mesh = assembled({place.name: part(place, together=True) for place in places}, Support(Figure(pose)))
    clips = {clip.name: clip for clip in postures(Ties(mesh, pose), ["rightLeg", "leftLeg"])}
    for name in ("Sit", "Kneel"):
        bare = context_struggle(name).tracks
        assert lowest({**bare, **clips[f"{name}Struggle"].tracks}) > lowest(bare) - 1
