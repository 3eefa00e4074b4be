"""Furniture from parts, as an artist presses the buttons."""

import re

import bpy
import numpy as np
import pytest

from support import parts, scenes
from support.paths import ROOT
from support.promises import press
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.read.parts.staleness import stale_parts
from tiedup_blender.scene.read.parts.state import is_edited

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def asset():
    return active_asset(bpy.context)


def block(kind, centre, size):
    ops.add_block(kind=kind, centre=centre, size=size)
    return bpy.context.object


def points(obj):
    return 16 * scenes.shown(asset().rig, [obj])


def player(seat):
    return points(next(obj for obj in seat.children if obj.visible_get()))


def is_sound():
    return not list(stale_parts(asset())) and not any(map(is_edited, asset().meshes))


def follow_the_manual(name, skeleton):
    """Gives the number of steps."""
    steps = (ROOT / "docs/furniture.md").read_text("utf-8").split(f"<!-- steps: {name} -->\n")[1].split("\n\n")[0]
    buttons = {
        "Blank": lambda: ops.new_furniture(starter="blank", skeleton=skeleton),
        "Rest On > Sit": lambda: ops.rest_on(posture="SIT"),
        "Cut Holes": ops.cut_holes,
        "Split": ops.split_part,
        "Slide": lambda: ops.make_moving_part(kind="SLIDE"),
        "main": lambda: ops.select_rig(name="Player_main"),
        "Struggle": ops.generate_struggle,
    }
    for step in steps.splitlines():
        button, numbers = re.search(r"\*\*(.+?)\*\*", step)[1], list(map(int, re.findall(r"\d+", step)))
        if button.startswith("Block > "):
            kind = button.removeprefix("Block > ").upper()
            ops.add_block(kind=kind, centre=numbers[1:4], size=numbers[4:7], mirror="Mirror" in step)
        else:
            buttons[button]()
    return len(steps.splitlines())


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_the_manual_makes_a_stool_in_four_clicks(skeleton):
    assert follow_the_manual("stool", skeleton) == 4
    assert player(asset().seats[0])[:, 2].min() == pytest.approx(0, abs=0.05)  # the feet are on the floor
    assert scenes.complaints() <= {"target.unconfirmed"}


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_the_manual_makes_stocks_in_ten(skeleton):
    assert follow_the_manual("stocks", skeleton) == 10
    assert is_sound() and scenes.complaints() <= {"target.unconfirmed"}
    heights = []
    for situation in ("Occupied", "Empty"):
        ops.play_situation(situation=situation)
        heights.append(points(bpy.data.objects["Board Lid"])[:, 2].min())
    assert 3 < heights[0] < 5 and heights[1] > heights[0] + 4
    lid = points(bpy.data.objects["Board Lid"])
    assert (np.abs(lid[lid[:, 2] < heights[1] + 0.01, 0]) < 3).any()  # wood between the ankles


def test_seats_are_spread_along_a_modelled_and_turned_bench_unless_one_is_chosen():
    ops.new_furniture(starter="blank")
    ops.add_seat()
    bench = parts.box("Bench", (0, 30, 4), (-40, 8, 8))
    bench.rotation_euler.z = np.pi / 2
    parts.attach(bench)
    ops.rest_on(posture="SIT")
    assert sorted(player(seat)[:, 1].mean() for seat in asset().seats) == pytest.approx([20, 40], abs=0.1)
    first, second = asset().seats
    before = player(first)
    parts.select(block("BOX", (60, 0, 4), (12, 12, 8)), second)
    ops.rest_on(posture="STAND")
    assert player(first) == pytest.approx(before) and player(second)[:, 2].min() == pytest.approx(8, abs=0.01)


@pytest.mark.thorough
def test_a_player_rests_on_an_imported_chair(tmp_path):
    ops.new_furniture(starter="chair")
    ops.export(directory=str(tmp_path / "out"))
    ops.remove_asset()
    ops.import_file(filepath=str(tmp_path / "out"))
    (seat,) = asset().seats
    before = player(seat)
    seat.location, seat.rotation_mode, seat.rotation_euler = (3, 1, 2), "XYZ", (0, 0, 2)
    parts.select(*asset().meshes)
    ops.rest_on(posture="SIT")
    assert player(seat) == pytest.approx(before, abs=1.1) and scenes.complaints() == set()


def test_rest_on_keeps_the_artists_idle_and_the_generated_clips_follow():
    ops.new_furniture(starter="chair")
    parts.select(seat := asset().seats[0])
    ops.apply_pose(pose="arms_spread")
    block("CUSHION", (40, 0, 2), (18, 38, 4))
    for _ in range(2):
        ops.rest_on(posture="LIE")
    assert len([action for action in bpy.data.actions if action.name.startswith("Backup")]) == 1
    lying = player(seat)
    ops.play_situation(situation="Leaving")
    bpy.context.scene.frame_set(0)
    assert player(seat) == pytest.approx(lying, abs=0.05) and np.ptp(lying[:, 2]) < 12


@pytest.mark.thorough
def test_rebuilding_a_starters_part_changes_nothing_that_goes_out(tmp_path):
    ops.new_furniture(starter="cage")
    parts.select(bpy.data.objects["Door"])
    ops.export(directory=str(tmp_path / "before"))
    ops.rebuild_part()
    ops.export(directory=str(tmp_path / "after"))
    before, after = (next((tmp_path / name).rglob("*.glb")).read_bytes() for name in ("before", "after"))
    assert before == after


def test_bad_input_gets_a_reason_and_changes_nothing(capfd):
    ops.new_furniture(starter="blank")
    block("BOARD", (90, 0, 9), (12, 12, 1)).tiedup.part.rotation = (45, 0, 0)
    for name, reason in [
        ("rest_on", "nothing level"),
        ("add_hold", "No part of the frame is within"),
        ("cut_holes", "No player passes"),
        ("split_part", "cannot be split"),
    ]:
        assert press(name, {}) is None and reason in capfd.readouterr().out


def test_a_hitbox_that_was_never_set_follows_the_blocks():
    ops.new_furniture(starter="blank")
    board, stated = block("BOARD", (0, 0, 7), (36, 10, 2)), asset().settings.furniture
    first = stated.hitbox_width
    assert first / stated.hitbox_height == pytest.approx(36 / 8)
    board.tiedup.part.size = (18, 10, 2)
    ops.rest_on(posture="SIT")
    assert stated.hitbox_width == pytest.approx(first / 2, abs=0.01)
    stated.hitbox_width = first
    block("BEAM", (0, 0, 3), (4, 4, 6))
    assert stated.hitbox_width == first


def test_a_second_hold_takes_the_free_limb_and_a_third_is_refused(capfd):
    ops.new_furniture(starter="blank")
    block("BOARD", (0, -6, 20), (40, 2, 40))
    ops.add_hold(on="WRISTS")
    bpy.context.object.tiedup.part.limbs = "RIGHT"
    ops.add_hold(on="WRISTS", kind="CHAIN")
    assert bpy.context.object.tiedup.part.limbs == "LEFT"
    assert press("add_hold", {"on": "WRISTS"}) is None and "already has a hold" in capfd.readouterr().out


def test_a_hold_stays_with_its_seat_through_a_new_pose_a_new_id_and_a_copy():
    ops.new_furniture(starter="blank")
    block("BOARD", (0, -6, 20), (80, 2, 40))
    ops.add_seat(seat_id="other")
    ops.add_hold(on="WRISTS")
    hold, seat = bpy.context.object, asset().seats[1]
    ops.add_hold(on="WAIST", kind="ROPE")
    parts.select(seat)
    ops.apply_pose(pose="arms_spread")
    seat.tiedup.seat_id = "second"
    assert not is_sound()
    ops.update_parts()
    assert points(hold)[:, 0].mean() == pytest.approx(16, abs=1) and np.ptp(points(hold)[:, 0]) > 22
    parts.select(asset().seats[0])
    ops.remove_seat()
    assert is_sound()
    ops.duplicate_asset()
    assert is_sound() and seat not in asset().seats
    ops.add_seat()
    parts.select(asset().seats[0])
    ops.remove_seat()
    assert len(asset().meshes) == 1


def test_holes_follow_the_pose_and_close_when_nobody_passes():
    ops.new_furniture(starter="blank")
    floor = block("BOARD", (0, 0, 0.5), (16, 16, 1))
    ops.rest_on(posture="STAND")
    board = block("BOARD", (0, 0, 4), (28, 14, 2))
    ops.cut_holes()
    narrow = np.unique(points(board)[:, 0].round(2))[-2]
    parts.select(asset().seats[0])
    ops.apply_pose(pose="ankles_apart")
    ops.update_parts()
    assert np.unique(points(board)[:, 0].round(2))[-2] > narrow + 1
    floor.tiedup.part.centre = (40, 0, 0.5)
    parts.select(floor)
    ops.rest_on(posture="STAND")
    assert len(board.data.vertices) == 8 and is_sound()


def test_a_mirrored_block_is_a_moving_part_and_stays_a_part_through_attach_and_assign():
    ops.new_furniture(starter="blank")
    floor, doors = block("BOARD", (0, 0, -0.5), (24, 24, 1)), block("BOARD", (6, 12, 9), (8, 1, 16))
    doors.tiedup.part.mirror = True
    ops.make_moving_part(kind="SLIDE")
    (bone,) = (group.name for group in doors.vertex_groups)
    parts.attach(doors)
    scenes.enter(floor, "EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    ops.assign_to_bone(bone=bone)
    assert is_sound()
    ops.play_situation(situation="Empty")
    for obj in (doors, floor):
        obj.tiedup.part.size.x = 10
        assert points(obj)[:, 2].min() > 10
    assert np.ptp(points(doors)[:, 0]) == pytest.approx(22, abs=0.01)
