from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from support.solids import assert_solid
from tiedup_blender.exporting.targets.biped import Biped
from tiedup_blender.exporting.targets.classic import Classic
from tiedup_blender.exporting.tidy import tidied
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.kinds import Kind
from tiedup_blender.model.mesh import flat_normals
from tiedup_blender.model.transforms import near
from tiedup_blender.rigging.body import BOXES, box_distances, fitted_hitbox
from tiedup_blender.templates.reference import reference_body
from tiedup_blender.templates.starters import STARTERS, new_seat
from tiedup_blender.templates.starters.showroom import DESIGNS
from tiedup_blender.templates.starters.wardrobe import OUTFITS
from tiedup_blender.validation.catalogue import validate
from tiedup_blender.validation.framework import NOTE

ITEMS = tuple(OUTFITS)
FURNITURE = tuple(DESIGNS)
ALLOWED = {"double_pillory": {"mesh.triangles"}}
BODY = reference_body()


@cache
def made(key):
    return STARTERS[key].make()


def posed(mesh, rig, clip="Idle", time=0):
    return mesh.skinned(rig.skeleton.skinning(rig.clip(clip).at(time)))


def mesh_islands(mesh):
    """For each connected piece, its triangles' numbers."""
    labels = np.arange(len(mesh.positions))
    for _ in range(8):
        np.minimum.at(labels, mesh.triangles, labels[mesh.triangles].min(1, keepdims=True))
    return [np.flatnonzero(labels[mesh.triangles[:, 0]] == label) for label in np.unique(labels)]


def seated(seat, clip="Idle", time=0, size=1):
    return posed(BODY, seat, clip, time).transformed(seat.placement @ np.diag([size, size, size, 1]))


@pytest.mark.parametrize("key", STARTERS)
def test_a_starter_states_only_what_an_artist_would_and_draws_no_finding(key):
    asset = made(key)
    assert (asset.id, asset.kind) == (key, STARTERS[key].kind)
    assert not {"type", "id", "model", "icon", "animation_bones", "supports_color"} & set(asset.definition)
    allowed = {"mesh.missing"} if "blank" in key else ALLOWED.get(key, set())
    assert {finding.rule for finding in validate(Classic().define(asset))} <= allowed
    assert not any("torso" in clip.tracks for rig in (asset.rig, *asset.seats) for clip in rig.clips)


@pytest.mark.parametrize("key", ITEMS + FURNITURE)
def test_a_starter_fits_the_biped_too(key):
    findings = [finding for finding in validate(Biped().define(made(key))) if finding.rule not in ALLOWED.get(key, ())]
    assert [finding.rule for finding in findings if finding.rule.startswith(("fit.", "mesh.", "seat."))] == []
    assert {finding.rule for finding in findings if finding.severity != NOTE} <= {"target.unconfirmed"}


@pytest.mark.parametrize("key", ITEMS)
def test_what_is_on_the_arms_has_a_slim_variant(key):
    asset = made(key)
    assert (asset.slim_mesh is not None) == bool({"ARMS", "HANDS"} & set(asset.regions))
    if asset.slim_mesh:
        assert (asset.mesh.positions - asset.slim_mesh.positions).max(0) * 16 == pytest.approx((1, 0, 0), abs=0.01)
        assert [piece.name for piece in asset.slim_mesh.pieces] == [f"{piece.name} Slim" for piece in asset.mesh.pieces]


@pytest.mark.thorough
@pytest.mark.parametrize("key", [key for key in STARTERS if "blank" not in key])
def test_a_starter_gives_the_same_bytes_each_time(key):
    first, second = (Classic().model_files(tidied(Classic().define(STARTERS[key].make()))) for _ in range(2))
    assert first and first == second


def test_blank_forces_no_pose():
    blank = made("blank")
    assert (blank.kind, blank.regions, blank.mesh.pieces) == (Kind.ITEM, ["ARMS"], ())
    assert [(clip.name, clip.tracks) for clip in blank.rig.clips] == [("Idle", {})]


@pytest.mark.parametrize("key", ITEMS + FURNITURE)
def test_a_mesh_is_few_quads_in_closed_outward_pieces(key):
    mesh = made(key).mesh
    assert 0 < len(mesh.triangles) < (700 if key in ALLOWED else 500)
    assert [piece.start for piece in mesh.pieces] + [len(mesh.positions)] == [0] + [piece.stop for piece in mesh.pieces]
    assert (mesh.triangles[::2, [0, 2]] == mesh.triangles[1::2, :2]).all()
    assert near(mesh.normals, flat_normals(mesh.positions, mesh.triangles))
    assert near(mesh.weights.sum(1), 1, 1e-9) and mesh.weights.min() >= 0
    assert_solid(mesh.positions * 16, mesh.triangles)


@pytest.mark.parametrize("key", ITEMS + FURNITURE)
def test_a_starter_has_one_or_two_texels_a_pixel_and_no_two_faces_share_any(key):
    asset = made(key)
    mesh = posed(asset.mesh, asset.rig)
    for index, material in enumerate(mesh.materials):
        own, (side, _, _) = mesh.material_indices == index, material.texture.pixels.shape
        texels, corners = mesh.uvs[own] * side, mesh.positions[mesh.triangles[own]] * 16
        painted = np.abs(np.linalg.det(texels[:, 1:] - texels[:, :1])).sum()
        area = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1).sum()
        assert 0.75 < np.sqrt(painted / area) < 2.7
        assert side <= 128 and texels.min() >= 0 and mesh.uvs.max() <= 1
        middles = np.indices((side, side)).reshape(2, -1).T + np.array([0.501, 0.502])
        edges, offsets = np.roll(texels, -1, 1) - texels, middles[:, None, None] - texels
        turns = edges[..., 0] * offsets[..., 1] - edges[..., 1] * offsets[..., 0]
        assert ((turns > 0).all(2) | (turns < 0).all(2)).sum(1).max() == 1


@pytest.mark.parametrize("key", ["wrist_cuffs", "collar", "blindfold", "ankle_chains", "mittens", "straitjacket"])
def test_each_rigid_piece_follows_the_bone_that_it_sits_on(key):
    mesh = made(key).mesh
    rigid = [part for part in mesh_islands(mesh) if (mesh.weights[mesh.triangles[part]].max(2) == 1).all()]
    assert len(rigid) > 4
    for part in rigid:
        vertices = np.unique(mesh.triangles[part])
        nearest = list(BOXES)[box_distances(mesh.positions[vertices].mean(0)[None]).argmin()]
        nearest = "torso" if key == "collar" else nearest  # which must not turn with the head above it
        assert mesh.weights_on([nearest])[vertices].sum(1) == pytest.approx(1)


@pytest.mark.parametrize("key", ["wrist_cuffs", "ankle_chains"])
def test_a_chain_stays_in_one_piece_and_in_its_eyes(key):
    asset = made(key)
    chain = next(piece for piece in asset.mesh.pieces if piece.name == "Chain")
    for name, time in [(clip.name, time) for clip in asset.rig.clips for time in clip.times[::2]]:
        points = posed(asset.mesh, asset.rig, name, time).positions * 16
        links, (right, left) = (
            points[chain.start : chain.stop - 16],
            points[chain.stop - 16 : chain.stop].reshape(2, 8, 3),
        )
        run = [right, *links.reshape(-1, 8, 3), left]
        assert max(np.linalg.norm(a[:, None] - b, axis=2).min() for a, b in pairwise(run)) < 1.25


@pytest.mark.parametrize("key", FURNITURE)
def test_furniture_lists_its_seats_and_fits_its_hitbox(key):
    asset = made(key)
    assert (asset.rig.name, asset.rig.skeleton.names[0]) == ("Furniture_Armature", "frame")
    assert [(each["armature"], each["id"]) for each in asset.seat_definitions] == [
        (seat.name, seat.seat_id) for seat in asset.seats
    ]
    assert asset.definition["hitbox"] == fitted_hitbox(asset.mesh)
    for seat in asset.seats:
        assert ("Struggle" in seat.clip_names) == asset.definition["lockable"]
        free = {"torso"} if key == "double_pillory" else {"torso", "head"}
        assert all(set(clip.tracks) == set(CLASSIC.skeleton.names) - free for clip in seat.clips)
        assert near(seat.clip("Idle").tracks["body"][:, :3, 3], 0)
        assert near(seated(seat, "Enter", 1).positions, seated(seat).positions)
        assert near(seated(seat, "Exit", 0).positions, seated(seat).positions)


def test_a_new_seat_sits_with_its_feet_on_the_floor():
    seat = new_seat("left")
    assert (seat.name, seat.clip_names) == ("Player_left", ["Idle"])
    assert np.array(seated(seat).bounds)[:, 2] * 16 == pytest.approx([0, 26], abs=1e-6)
