from functools import cache
from itertools import combinations

import numpy as np
import pytest

from tiedup_blender.exporting.targets.classic import Classic
from tiedup_blender.model.boxes import box_corners
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.mesh import join
from tiedup_blender.model.transforms import PIXEL, apply, invert
from tiedup_blender.playback.fit.faces import Faces
from tiedup_blender.playback.fit.overlap import Overlaps
from tiedup_blender.playback.fit.situations import wearings
from tiedup_blender.playback.pose.layers import conflicts
from tiedup_blender.preview.gallery_pictures import _view
from tiedup_blender.rigging.body import BOXES
from tiedup_blender.templates.motion.limbs import bend_of
from tiedup_blender.templates.motion.ties import Ties
from tiedup_blender.templates.starters import STARTERS
from tiedup_blender.templates.starters.wardrobe import OUTFITS


@cache
def made(key):
    return Classic().define(STARTERS[key].make())


def flickering(keys, slim):
    """The names of the pieces that flicker as these starters are worn, each limb posed by the highest priority."""
    pose = {}
    for key in sorted(keys, key=lambda key: OUTFITS[key].priority):
        pose |= OUTFITS[key].pose
    skinning = CLASSIC.skeleton.skinning(pose)
    mesh = join([made(key).meshes[-1 if slim else 0] for key in keys])
    found = Overlaps(mesh, Faces(mesh.skinned(skinning, normals=False)), skinning, True).flicker
    vertices = mesh.triangles[found.rows, 0].ravel().tolist() if found else []
    return {piece.name for piece in mesh.pieces if any(piece.start <= vertex < piece.stop for vertex in vertices)}


@pytest.mark.parametrize("slim", [False, True])
def test_no_two_starters_that_can_be_worn_together_flicker(slim, monkeypatch):
    monkeypatch.setattr("tiedup_blender.playback.fit.overlap._ONE_PLANE", 0.015)  # with room to spare
    pairs = [pair for pair in combinations(OUTFITS, 2) if not any(conflicts([made(key) for key in pair]))]
    assert ("harness", "armbinder") in pairs and ("hood", "gag") not in pairs
    assert "Belt" in flickering(["belt", "belt"], slim)
    assert {pair: pieces for pair in pairs if (pieces := flickering(pair, slim))} == {}


def deepest(item, bone):
    """How many pixels the item goes into one box of its wearer, in any situation."""
    shares = np.array([(a, b, 4 - a - b) for a in range(5) for b in range(5 - a)]) / 4
    (low, high), depths = BOXES[bone], []
    for wearing in wearings(item):
        for frame, place in enumerate(wearing.figure[bone]):
            mesh = item.mesh.skinned({name: track[frame] for name, track in wearing.skinning.items()}, normals=False)
            points = apply(invert(place), (shares @ mesh.positions[mesh.triangles]).reshape(-1, 3))
            depths.append(np.minimum(points - low, high - points).min(1).max())
    return max(depths) / PIXEL


@pytest.mark.parametrize(("key", "bone"), [("wings", "rightLowerArm"), ("finger_cuffs", "rightUpperLeg")])
def test_a_free_limb_does_not_pass_through_a_starter(key, bone):
    assert deepest(made(key), bone) < 0.1


def test_a_player_who_lies_in_a_starter_has_their_head_off_the_floor():
    corners = box_corners(*BOXES["head"])
    heads = [place for wearing in wearings(made("hogtie")) if wearing.on_floor for place in wearing.figure["head"]]
    assert min(apply(place, corners)[:, 2].min() for place in heads) > 0


@pytest.mark.parametrize(("name", "lies"), [("Idle", True), ("SitIdle", False), ("KneelIdle", False), ("Sneak", False)])
def test_a_hogtied_player_lies_flat_or_kneels_up(name, lies):
    upright = CLASSIC.skeleton.skinning(made("hogtie").rig.clip(name).at(0))["torso"][2, 2]
    assert upright < 0.2 if lies else upright > 0.9


@pytest.mark.parametrize("name", ["Walk", "Sneak", "SitIdle", "KneelIdle"])
def test_the_knees_hardly_bend_in_a_sack(name):
    clip = made("sleep_sack").rig.clip(name)
    assert max(bend_of(clip.at(time), "rightLowerLeg")[0] for time in clip.times) < 25


def test_the_left_wing_is_painted_as_the_mirror_image_of_the_right():
    mesh = made("wings").mesh
    pixels, shares = mesh.materials[0].texture.pixels, np.random.default_rng(1).dirichlet((1, 1, 1), 200)
    points, uvs = (shares @ mesh.positions[mesh.triangles]).reshape(-1, 3), (shares @ mesh.uvs).reshape(-1, 2)
    columns, rows = ((uvs * (1, -1) + (0, 1)) * len(pixels)).astype(int).T
    shown = points[pixels[rows, columns, 3] > 0] / PIXEL
    right, left = (np.abs(shown[shown[:, 0] * side > 0]) for side in (1, -1))
    assert np.linalg.norm(left[:, None] - right, axis=2).min(1).max() < 1.5


@pytest.mark.parametrize(("key", "from_behind"), [("belt", False), ("hood", False), ("tail", True), ("wings", True)])
def test_a_picture_is_taken_from_behind_only_if_most_of_the_item_is_there(key, from_behind):
    assert (np.cos(np.radians(_view(made(key), made(key).mesh).yaw)) < 0) == from_behind


def test_the_knees_bend_freely_in_one_sleeve_round_both_legs():
    item = made("leg_binder")
    ties = Ties(item.mesh, OUTFITS["leg_binder"].pose)
    assert ties.joins("rightLeg") and max(ties.strain(clip.tracks) for clip in item.rig.clips) <= 1
