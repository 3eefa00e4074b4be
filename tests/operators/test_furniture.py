"""Furniture from nothing: moving parts, and generated clips."""

from math import radians

import bpy
import numpy as np
import pytest
from mathutils import Quaternion

from support import parts, scenes
from support.gltf import gap
from support.promises import press
from tiedup_blender.scene.data.assets import active_asset

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup


def asset():
    return active_asset(bpy.context)


def with_floor():
    ops.new_furniture(starter="blank")
    return parts.attach(parts.box("Floor", (0, 0, -0.5), (24, 24, 1)))


def moving(obj, **arguments):
    parts.select(obj)
    ops.make_moving_part(**arguments)
    return obj


def door():
    return parts.box("Door", (0, 10, 17), (16, 1, 32))


def shown(glb, clip, share=0):
    """The vertices above the floor, in pixels."""
    name = f"Furniture_Armature|{clip}"
    return 16 * glb.vertices(name, share * glb.duration(name))[glb.vertices()[:, 2] > 0.01]


def bounds(points):
    return pytest.approx(np.array([points.min(0), points.max(0)]), abs=0.05)


def bones_of(obj):
    return {
        obj.vertex_groups[entry.group].name for vertex in obj.data.vertices for entry in vertex.groups if entry.weight
    }


@pytest.mark.parametrize(
    ("centre", "size", "arguments", "opened"),
    [
        ((0, 10, 17), (16, 1, 32), {}, [(7, 10.5, 1), (8, 26.5, 33)]),
        ((0, 10, 17), (16, 1, 32), {"edge": "LEFT"}, [(-8, 10.5, 1), (-7, 26.5, 33)]),
        ((-5, 10, 17), (8, 1, 32), {}, [(-9, 10.5, 1), (-8, 18.5, 33)]),
        ((0, -10, 17), (16, 1, 32), {"edge": "BOTTOM"}, [(-8, -42.5, 1), (8, -10.5, 2)]),
        ((10, 0, 17), (1, 16, 32), {"angle": radians(-90)}, [(-5.5, 8, 1), (10.5, 9, 33)]),
        ((0, 0, 12), (16, 12, 2), {}, [(-8, -8, 11), (8, -6, 23)]),
        ((0, 10, 12), (20, 2, 10), {"kind": "SLIDE"}, [(-10, 9, 16), (10, 11, 26)]),
        ((0, 10, 12), (20, 2, 10), {"kind": "SLIDE", "edge": "LEFT", "distance": 5}, [(-15, 9, 7), (5, 11, 17)]),
    ],
)
def test_it_is_shut_as_modelled_and_open_when_empty(centre, size, arguments, opened):
    with_floor()
    moving(parts.box("Door", centre, size), **arguments)
    assert scenes.complaints() == set()
    glb = scenes.export().glb()
    shut = np.array([np.subtract(centre, np.divide(size, 2)), np.add(centre, np.divide(size, 2))])
    for clip, share, expected in (
        ("Occupied", 0, shut),
        ("Shake", 0, shut),
        ("LockClose", 1, shut),
        ("LockOpen", 0, shut),
    ):
        assert expected == bounds(shown(glb, clip, share))
    for clip, share in (("Idle", 0), ("LockClose", 0), ("LockOpen", 1)):
        assert np.array(opened) == bounds(shown(glb, clip, share))


def test_a_turned_door_hangs_on_its_own_edge():
    with_floor()
    (turned := door()).rotation_euler.z = radians(30)
    moving(turned)
    glb = scenes.export().glb()
    assert np.linalg.norm(shown(glb, "Idle") - shown(glb, "Occupied"), axis=1).min() < 0.01


def test_a_second_part_joins_the_first_in_every_clip_and_a_second_press_replaces():
    with_floor()
    first = moving(door())
    ops.generate_shake()
    moving(parts.box("Lid", (0, 0, 35), (16, 16, 1)))
    moving(first, kind="SLIDE", distance=4)
    glb = scenes.export().glb()
    assert sorted(glb.joint_names()) == ["door", "frame", "lid"]
    moves = np.linalg.norm(shown(glb, "LockOpen", 1) - shown(glb, "Occupied"), axis=1)
    assert moves[:24] == pytest.approx(4, abs=0.01) and moves[24:].max() > 16
    assert 0 < gap(shown(glb, "Shake", 0.2), shown(glb, "Occupied")) < 1


def test_a_clip_that_is_added_later_is_shut_whenever_somebody_is_seated():
    with_floor()
    moving(door())
    before = scenes.export("before").glb()
    parts.select(rig := asset().rig)
    for name in ("Shake", "LockClose", "LockOpen"):
        rig.tiedup.clip_index = rig.tiedup.clips.find(name)
        ops.remove_clip()
        ops.add_clip(context_name=name)
        for share in (0, 1):
            assert gap(shown(scenes.export().glb(), name, share), shown(before, name, share)) < 0.01
    assert scenes.complaints() == set()


def test_a_door_that_only_rattles_does_not_stand_open():
    with_floor()
    moving(door())
    ops.generate_shake()
    hinge = asset().rig.pose.bones["door"]
    for degrees, rules in ((10, set()), (60, {"furniture.opens"})):
        hinge.rotation_quaternion = Quaternion((0, 1, 0), radians(degrees))
        for frame in (0, 15):
            hinge.keyframe_insert("rotation_quaternion", frame=frame)
        assert scenes.complaints() == rules
    ops.fix_all()
    glb = scenes.export().glb()
    assert 0 < gap(shown(glb, "Shake", 0.2), shown(glb, "Occupied")) < 1


@pytest.mark.parametrize(
    ("by", "scale", "parent"),
    [
        ((16, 0, 0), 1, "frame"),
        ((0, -20, 0), 1, "frame"),
        ((0, 1, 0), 1, "frame"),
        ((12, 0, 0), 0.5, "frame"),
        ((0, 1, 4), 0.3, "door"),
    ],
)
def test_a_duplicate_of_a_door_hangs_on_the_frame_unless_it_is_a_flap_in_the_door(by, scale, parent):
    with_floor()
    moving(door())
    bpy.ops.object.duplicate()
    second = bpy.context.object
    second.location, second.scale = np.array(second.location) + np.divide(by, 16), second.scale * scale
    for _ in range(2):
        moving(second)
        (bone,) = bones_of(second)
        assert (bone, asset().rig.data.bones[bone].parent.name) == ("door_2", parent)


def test_in_edit_mode_the_selected_loose_parts_move():
    ops.new_furniture(starter="blank")
    both = parts.attach(scenes.make_boxes("Both", [(0, -10, 17), (0, 10, 17)], (16, 1, 32)))
    for vertex in both.data.vertices:
        vertex.select = vertex.index == 8
    for element in (*both.data.edges, *both.data.polygons):
        element.select = False
    scenes.enter(both, "EDIT")
    ops.make_moving_part()
    glb = scenes.export().glb()
    moves = np.linalg.norm(shown(glb, "Idle") - shown(glb, "Occupied"), axis=1)
    is_front = shown(glb, "Occupied")[:, 1] > 0
    assert moves[~is_front].max() == 0 and moves[is_front].max() > 16


@pytest.mark.parametrize("by_an_empty", [False, True])
def test_an_object_that_was_keyed_keeps_its_motion(scene, by_an_empty):
    with_floor()
    keyed = part = door()
    if by_an_empty:
        keyed = part.parent = scenes.add_object("Pivot", None)
    for frame, lift, turn in ((3, 0, 0), (13, 0.5, 0.6), (20, 0.2, 0)):
        keyed.location.z, keyed.rotation_euler.z = lift + 17 / 16 * (not by_an_empty), turn
        for path in ("location", "rotation_euler"):
            keyed.keyframe_insert(path, frame=frame)
    seen = {}
    for frame in (3, 13, 8):
        scene.frame_set(frame)
        seen[frame] = 16 * np.array([part.matrix_world @ vertex.co for vertex in part.data.vertices])
    moving(part)
    assert scenes.complaints() == set()
    glb = scenes.export().glb()
    for clip, share, frame in (("Occupied", 0, 3), ("Idle", 0, 13), ("LockOpen", 0.5, 8), ("LockClose", 1, 3)):
        assert gap(shown(glb, clip, share), seen[frame]) < 0.02


def test_attach_keeps_a_moving_part_on_its_bone_and_the_rest_off_it():
    floor = with_floor()
    bars = moving(scenes.make_boxes("Bars", [(x, 10, 17) for x in (-6, -2, 2, 6)], (1, 1, 32)))
    parts.attach(floor, bars)
    handle, post = parts.box("Handle", (-5, 11, 17), (1, 1, 2)), parts.box("Post", (10, 8, 17), (2, 2, 32))
    parts.attach(handle, post)
    assert [bones_of(obj) for obj in (floor, bars, handle, post)] == [{"frame"}, {"bars"}, {"bars"}, {"frame"}]


def test_attach_gives_the_bars_of_one_door_to_one_bone_of_the_artists_own():
    with_floor()
    scenes.add_bones(asset().rig, {"gate": ("frame", 8, 1, 30)})
    bars = parts.attach(scenes.make_boxes("Bars", [(x, 10, 6) for x in (-10, -6, -2, 2, 6)], (1, 1, 10)))
    assert len(bones_of(bars)) == 1


def test_the_hitbox_of_blank_furniture_follows_its_mesh_until_it_is_set():
    with_floor()
    parts.attach(door())
    assert scenes.export().definition()["hitbox"] == {"width": 1.5, "height": 2.06}
    asset().stated.hitbox_height = 2
    parts.attach(parts.box("Roof", (0, 0, 34), (24, 24, 2)))
    assert scenes.export().definition()["hitbox"] == {"width": 1.5, "height": 2}


def test_what_cannot_move_is_refused():
    with_floor()
    still = door()
    still.keyframe_insert("location", frame=1)
    parts.select(still)
    assert press("make_moving_part", {}) is None


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
@pytest.mark.parametrize("pose", ["sitting", "kneeling", "arms_spread"])
def test_enter_ends_in_idle_and_exit_starts_there(pose, skeleton):
    ops.new_furniture(starter="blank", skeleton=skeleton)
    parts.attach(parts.box("Floor", (0, 0, -0.5), (24, 24, 1)))
    parts.select(asset().seats[0])
    ops.apply_pose(pose=pose)
    ops.generate_transitions()
    assert scenes.complaints() == set()
    glb = scenes.export().glb()

    def heads(clip, time):
        return np.array(list(glb.heads(f"Player_main|{clip}", time, 1).values()))

    assert heads("Enter", 1) == pytest.approx(heads("Idle", 0), abs=1e-3)
    assert heads("Exit", 0) == pytest.approx(heads("Idle", 0), abs=1e-3)
    assert np.abs(heads("Enter", 0.25) - heads("Idle", 0)).max() > 0.01


def test_the_artists_own_clip_is_kept_as_a_backup():
    with_floor()
    parts.select(asset().rig)
    ops.add_clip(context_name="Shake")
    ops.generate_shake()
    ops.generate_shake()
    assert [action.name for action in bpy.data.actions if "Shake" in action.name] == [
        "Backup of Furniture_Armature|Shake",
        "Furniture_Armature|Shake",
    ]


def test_clips_are_copied_between_seats():
    ops.new_furniture(starter="chair")
    ops.new_furniture(starter="cross")
    ops.add_seat(seat_id="second")
    ops.copy_clips(source="main")
    assert sorted(bpy.context.object.tiedup.clips.keys()) == ["Enter", "Exit", "Idle", "Struggle"]
    glb = scenes.export().glb()
    values = [[row[3].tolist() for row in glb.channels(f"Player_{seat}|Struggle")] for seat in ("main", "second")]
    assert values[0] == values[1]
    ops.copy_clips(source="chair/main")
    assert press("copy_clips", {"source": "second"}) is None
