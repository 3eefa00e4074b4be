"""The starter furniture carries and holds its players."""

from functools import cache

import numpy as np
import pytest

from support import seating
from support.seating import ANKLES, THIGHS, WRISTS, depth, encloses, figure_of, frame_of, gap
from tiedup_blender.model.transforms import near
from tiedup_blender.parts.part import Part
from tiedup_blender.templates.starters import STARTERS
from tiedup_blender.templates.starters.showroom import DESIGNS

HELD = {"post": WRISTS, "cross": WRISTS + ANKLES, "stocks": ANKLES, "double_pillory": (*WRISTS, "head")}


@cache
def made(key):
    return STARTERS[key].make()


@pytest.mark.parametrize("key", DESIGNS)
def test_a_design_is_public_parts_that_carry_each_player(key):
    asset = made(key)
    assert all(isinstance(piece.part, Part) for piece in asset.mesh.pieces)
    assert asset.definition["feedback"]["mount_sound"]
    for figure in map(figure_of, asset.seats):
        assert depth(frame_of(asset.mesh), figure) < 0.6
        assert min(gap(frame_of(asset.mesh), figure), seating.skin(figure)[:, 2].min()) < 0.1


@pytest.mark.thorough
@pytest.mark.parametrize("key", [key for key, design in DESIGNS.items() if design.difficulty])
def test_a_struggling_player_keeps_out_of_the_frame(key):
    asset = made(key)
    for seat in asset.seats:
        for time in seat.clip("Struggle").times[::4]:
            assert depth(frame_of(asset.mesh), figure_of(seat, "Struggle", time)) < 1


@pytest.mark.parametrize("size", [1, 15 / 16])
@pytest.mark.parametrize("key", HELD)
def test_holds_and_holes_go_round_the_skins_outer_layer_at_either_size(key, size):
    frame = frame_of(made(key).mesh)
    for figure in (figure_of(seat, size=size) for seat in made(key).seats):
        for bone in HELD[key]:
            assert encloses(frame, figure, bone), bone
            # Feet stand on the floor, and the soft pad may touch the head.
            assert bone in ANKLES or depth(frame, figure, [bone]) < (-0.45 if bone == "head" else -0.25), bone


def test_the_chair_carries_the_thighs_and_the_back():
    frame, figure = frame_of(made("chair").mesh), figure_of(made("chair").seats[0])
    assert 0 <= depth(frame, figure, THIGHS) < 0.6
    assert gap(frame, figure, ["torso"]) < 0.5


def test_the_pet_beds_player_sits_between_its_bolsters():
    asset = made("pet_bed")
    figure = figure_of(asset.seats[0])
    assert np.abs(seating.skin(figure, [*THIGHS, *ANKLES, *WRISTS])[:, :2]).max() < 11
    assert gap(frame_of(asset.mesh), figure, THIGHS) < 0.5 and asset.mesh.bounds[0][2] == pytest.approx(0)


@pytest.mark.parametrize("key", HELD)
def test_a_held_player_is_seen_to_struggle_and_stays_held(key):
    seat = made(key).seats[0]
    figures = [figure_of(seat, "Struggle", time) for time in seat.clip("Struggle").times]

    def travel(bones):
        points = np.array([seating.skin(figure, bones) for figure in figures])
        return np.linalg.norm(points - points[0], axis=2).max()

    assert "head" in HELD[key] or travel(["head"]) > 2
    assert ANKLES[0] in HELD[key] or travel(ANKLES) > 5
    assert travel([bone for bone in HELD[key] if bone != "head"]) < 3


@pytest.mark.parametrize("key", ["chair", "bench", "stocks", "bed"])
def test_a_player_who_sits_or_lies_down_starts_on_the_floor(key):
    assert seating.skin(figure_of(made(key).seats[0], "Enter", 0))[:, 2].min() == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("key", [key for key, design in DESIGNS.items() if design.openings and key != "post"])
def test_moving_parts_open_and_are_shut_round_a_player(key):
    asset = made(key)
    opened, empty, shut, closed = (
        asset.mesh.skinned(asset.rig.skeleton.skinning(asset.rig.clip(name).at(time))).positions
        for name, time in (("LockClose", 0), ("Idle", 0), ("Occupied", 0), ("LockClose", 1))
    )
    assert near(shut, asset.mesh.positions) and near(closed, shut)
    assert near(empty, shut if key == "cross" else opened)
    for bone, way in DESIGNS[key].openings.items():
        moves = (opened - shut)[asset.mesh.weights_on([bone]).any(1)] * 16
        assert moves[:, 2] == pytest.approx(way.lift, abs=1e-3) if way.lift else moves[:, 1].max() > 4
        assert way.lift or np.linalg.norm(moves, axis=1).min() < 1  # it stays on its hinge


@pytest.mark.parametrize("key", ["cage", "hanging_cage"])
def test_a_caged_player_enters_without_passing_through_the_shut_door(key):
    asset = made(key)
    door = asset.mesh.positions[asset.mesh.weights_on(["door"]).any(1), 1].max() * 16
    for time in np.linspace(0, 1, 11):
        assert seating.skin(figure_of(asset.seats[0], "Enter", time))[:, 1].max() < door, time


def test_the_beds_player_has_no_daylight_under_their_back():
    asset = made("bed")
    assert gap(frame_of(asset.mesh), figure_of(asset.seats[0]), ["torso"]) < 0.25


@pytest.mark.parametrize("bone", ["chain_right", "chain_left"])
def test_the_posts_chains_rise_to_its_ring_and_hang_while_it_is_empty(bone):
    asset = made("post")
    empty = asset.mesh.skinned(asset.rig.skeleton.skinning(asset.rig.clip("Idle").at(0)))
    taut, loose = (mesh.positions[asset.mesh.weights_on([bone]).any(1)] * 16 for mesh in (asset.mesh, empty))
    for chain in (taut, loose):
        assert np.abs(chain[chain[:, 2].argmax()]) == pytest.approx((3, 0, 40), abs=1.5)
    assert loose[:, 2].min() < taut[:, 2].min() and "LockOpen" not in asset.rig.clip_names


def test_the_pillorys_players_look_ahead():
    for seat in made("double_pillory").seats:
        assert figure_of(seat)["head"][2, 2] > np.cos(np.radians(10))


def test_the_pillorys_players_keep_their_heads_square_in_the_holes():
    for seat in made("double_pillory").seats:
        for time in seat.clip("Struggle").times:
            assert abs(figure_of(seat, "Struggle", time)["head"][2, 0]) < np.sin(np.radians(6))


def test_the_crosss_player_holds_a_pull_away_from_the_pad():
    seat = made("cross").seats[0]
    trunks = np.array([seating.skin(figure_of(seat, "Struggle", t), ["torso"]) for t in seat.clip("Struggle").times])
    is_chest = trunks[0, :, 2] > trunks[0, :, 2].max() - 0.5
    assert ((trunks - trunks[0])[:, is_chest, 1].mean(1) > 1.5).sum() >= 4


def test_the_stocks_player_sits_down_before_their_feet_reach_the_board():
    asset = made("stocks")
    for time in np.linspace(0, 0.6, 7):
        figure = figure_of(asset.seats[0], "Enter", time)
        assert depth(frame_of(asset.mesh), figure, ANKLES) < 1.5, time
    assert seating.skin(figure, ["torso"])[:, 2].min() < 8
