"""Clip and armature files, against the independent player."""

import json

import numpy as np
import pytest

from support import assets, ef, jars
from tiedup_blender.formats.efjson import Format, read_armature, read_clip, write_clip
from tiedup_blender.model.errors import FormatError, LimitError
from tiedup_blender.model.game.standards import BIPED

SKELETON = BIPED.skeleton
KEY = {"loc": [0, 0, 0], "rot": [1, 0, 0, 0], "sca": [1, 1, 1]}


def read(*tracks, **top):
    return read_clip(json.dumps({"animation": tracks, **top}).encode(), SKELETON, "Clip")


def matrix_track(name, matrix):
    return {"name": name, "time": [0, 1], "transform": [matrix.ravel().tolist()] * 2}


@pytest.mark.parametrize("form", Format)
@pytest.mark.parametrize("frames", [0, 8])
def test_both_formats_play_and_read_back(form, frames):
    clip = assets.clip("Clip", ["Chest", "Arm_L", "Elbow_L"], frames)
    data = write_clip(clip, SKELETON, "command", form)
    played, posed = ef.EfClip(data).pose(0.15), SKELETON.posed(clip.at(0.15))
    assert max(np.abs(played[name] - posed[name]).max() for name in SKELETON.names) < 1e-4
    assert next(iter(ef.EfClip(data).tracks)) == ("Root" if form is Format.MATRIX else "Chest")
    back = read_clip(data, SKELETON, "Clip")
    assert np.allclose(back.times, clip.times)
    assert all(np.allclose(back.tracks[name], track, atol=1e-5) for name, track in clip.tracks.items())


def test_tracks_with_their_own_times_share_one_line_and_unknown_joints_are_skipped():
    far = KEY | {"loc": [2, 0, 0]}
    clip = read(
        {"name": "Head", "time": [0, 1], "transform": [KEY, far]},
        {"name": "Arm_L", "time": [0, 0.25, 1], "transform": [KEY, far, KEY]},
        {"name": "Tail"},
        format="attributes",
    )
    assert list(clip.tracks) == ["Head", "Arm_L"]
    assert clip.tracks["Head"][:, 0, 3].tolist() == [0, 0.5, 2]


def test_the_root_is_relative_to_a_movement_path():
    path, rest = jars.turn("X", 90), ef.BIPED["Root"][1]
    clip = read(matrix_track("Coord", path), matrix_track("Root", np.linalg.inv(path) @ rest))
    assert (list(clip.tracks), clip.moved) == (["Root"], ())


@pytest.mark.parametrize(
    ("change", "where"),
    [
        ({"name": 3}, r"animation\[0\] must"),
        ({"time": [0], "transform": [KEY]}, r"animation\[0\]\.time must list two"),
        ({"time": [0, 0]}, r"animation\[0\]\.time must rise"),
        ({"time": [0, "1"]}, r"animation\[0\]\.time\[1\] must be a number"),
        ({"transform": [KEY]}, r"animation\[0\]\.transform must"),
        ({"transform": [KEY, KEY | {"rot": [1, 0, 0]}]}, r"transform\[1\]\.rot must"),
        ({"transform": [KEY | {"loc": [10**400, 0, 0]}, KEY]}, r"transform\[0\]\.loc\[0\] must be a number"),
        ({"transform": [[0] * 16] * 2}, r"transform\[0\] must be an object"),
    ],
)
def test_a_fault_is_named_by_its_path(change, where):
    with pytest.raises(FormatError, match=where):
        read({"name": "Head", "time": [0, 1], "transform": [KEY, KEY]} | change, format="attributes")


def test_faults_of_the_whole_file():
    with pytest.raises(FormatError, match="Root must come first"):
        read(matrix_track("Head", np.eye(4)))
    with pytest.raises(FormatError, match="row by row"):
        read(matrix_track("Root", ef.BIPED["Root"][1].T))
    with pytest.raises(FormatError, match="format must be"):
        read(format="bvh")
    with pytest.raises(FormatError, match="animation must be a list"):
        read(animation={})
    with pytest.raises(LimitError):
        read({"name": "Root", "time": list(range(100_001))})


def test_an_armature_file_gives_its_rest_pose():
    rig = jars.rolled(ef.BIPED)
    skeleton = read_armature(jars.armature(rig))
    assert all(
        skeleton[name].parent == up and np.allclose(skeleton[name].rest, rest) for name, (up, rest) in rig.items()
    )
    with pytest.raises(FormatError, match=r"hierarchy\[0\]\.children\[0\]\.name is Root"):
        read_armature(jars.armature().replace(b"Torso", b"Root"))
