"""Motions as other programs really write them, and the part of one that is kept."""

import re

import numpy as np
import pytest

from support import captures
from support.bedrock import save
from support.captures import degrees_between, pointing
from tiedup_blender.formats.motion.capture import Capture
from tiedup_blender.importing.motions.files import read_motion
from tiedup_blender.importing.motions.playable import Wanted, clip_of
from tiedup_blender.importing.motions.trimming import Trim, trimmed
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.standards import LIMBS
from tiedup_blender.model.transforms import compose, euler

DOWN = (0, 0, -1)


@pytest.fixture
def load(tmp_path):
    def figure(content, **trim):
        path = save(
            *(tmp_path / "a.bvh", content.encode()) if isinstance(content, str) else (tmp_path / "a.json", content)
        )
        notes = []
        return trimmed(read_motion(path, "", notes), Trim(**trim), {}, LIMBS, notes), " ".join(notes)

    return figure


def assert_strides(motion, start=0):
    for sample in (0, 5, -1):
        for bone, right in captures.expected(start + motion.times[sample]).items():
            assert degrees_between(motion.turns[bone][sample] @ DOWN, right) < 1, bone


def with_rows(text, change):
    head, rows = re.split(r"(?<=Frame Time: 0.0333333\n)", text)
    rows = change(rows.splitlines())
    return re.sub(r"Frames: \d+", f"Frames: {len(rows)}", head) + "\n".join(rows)


@pytest.mark.parametrize(
    "bones",
    [
        {"right_arm": {"bend": {"value": -70}}},
        {"right_arm": {"bend": {"0": {"value": "-70"}, "1": [-70, 0, 0]}}},
        {"right_arm_bend": {"rotation": [-70, 0, 0]}},
    ],
)
def test_an_elbow_bends_in_geckolibs_format(load, bones):
    motion, said = load({"animations": {"a": {"animation_length": "1", "bones": bones}}})
    assert degrees_between(motion.turns["rightLowerArm"][9] @ DOWN, pointing(70)) < 0.1
    assert said == ""


def test_an_emotes_channel_that_the_figure_lacks_is_named(load):
    assert "head's scale" in load({"animations": {"a": {"bones": {"head": {"scale": 2}}}}})[1]


def test_an_emote_may_have_comments_and_quoted_numbers(load):
    moves = [{"tick": "0", "comment": {"a": "b"}, "leftArm": {"pitch": "-80", "comment": "held out"}}]
    motion, said = load({"version": "3", "emote": {"endTick": "20", "moves": moves}})
    assert degrees_between(motion.turns["leftUpperArm"][9] @ DOWN, pointing(80)) < 0.1
    assert (motion.times[-1], said) == (1, "")


@pytest.mark.parametrize(("stated", "is_named"), [(30, False), (12, True)])
def test_surplus_rows_are_read(load, stated, is_named):
    motion, said = load(captures.text().replace("Frames: 31", f"Frames: {stated}"))
    assert (len(motion.times), bool(said)) == (31, is_named)


def test_scale_channels_are_read(load):
    text = captures.text().replace("CHANNELS 6", "CHANNELS 9 Xscale Yscale Zscale")
    assert_strides(load(with_rows(text, lambda rows: [f"2 2 2 {row}" for row in rows]))[0])
    with pytest.raises(TiedUpError, match="Wrotation"):
        load(captures.text().replace("Zrotation", "Wrotation"))


def test_a_leading_t_pose_is_left_out(load):
    motion, said = load(with_rows(captures.text(), lambda rows: [re.sub(r"\S+", "0", rows[0]), *rows]))
    assert_strides(motion)
    assert "T-pose" in said


@pytest.mark.parametrize("frames", [2, 3, 7])
def test_a_t_pose_of_a_few_frames_is_left_out(load, frames):
    motion, said = load(with_rows(captures.text(), lambda rows: [re.sub(r"\S+", "0", rows[0])] * frames + rows))
    assert_strides(motion)
    assert (len(motion.times), "T-pose" in said) == (31, True)


def test_a_pause_before_the_motion_is_kept(load):
    motion, said = load(with_rows(captures.text(), lambda rows: [rows[0]] * 3 + rows))
    assert (len(motion.times), said) == (34, "")


def test_two_spellings_of_an_emotes_bone_are_merged(load):
    bones = {"right_arm": {"rotation": [-30, 0, 0]}, "rightArm": {"bend": {"value": -40}}}
    motion, said = load({"animations": {"a": {"bones": bones}}})
    assert degrees_between(motion.turns["rightLowerArm"][0] @ DOWN, pointing(70)) < 0.1
    assert said == ""


def swings(pitches, **more):
    moves = [{"tick": tick, "rightArm": {"pitch": pitch}} for tick, pitch in pitches.items()]
    return {"version": 3, "emote": {"endTick": 20, "moves": moves, **more}}


@pytest.mark.parametrize(("pitch", "is_named"), [(-170, True), (0, False)])
def test_a_looping_emotes_intro_is_named(load, pitch, is_named):
    _, said = load(swings({0: 0, 5: pitch, 10: 0, 20: 0}, isLoop=True, returnTick=10))
    assert ("first 0.5 seconds" in said) == is_named


def test_an_emote_too_quick_to_sample_is_named(load):
    assert "too quick" in load(swings({0: 0, 5: 1080}))[1]
    bones = {"head": {"rotation": ["math.sin(q.anim_time * 10800) * 40", 0, 0]}}
    assert "too quick" in load({"animations": {"a": {"bones": bones}}})[1]


@pytest.mark.parametrize(("rate", "is_named"), [(20, True), (60, False)])
def test_a_swing_between_the_scenes_frames_is_named(load, rate, is_named):
    bones = {"right_arm": {"rotation": ["math.sin(q.anim_time * 3600) * 40", 0, 0]}}
    notes = []
    clip_of(load({"animations": {"a": {"bones": bones}}})[0], Wanted("Idle", rate, LIMBS, loops=True), notes)
    assert any("too quick" in note for note in notes) == is_named


@pytest.mark.parametrize("roll", [90, 180, 30])
def test_a_head_looks_ahead_when_the_rest_pose_is_no_figure(tmp_path, roll):
    read = read_motion(save(tmp_path / "a.bvh", captures.text().encode()), "", [])
    nod = compose(rotation=euler(np.radians([20, 0, 0]))) @ compose(rotation=euler(np.radians([0, 0, roll])))
    head = compose(rotation=euler(np.radians([0, 0, 180]))) @ nod  # the capture faces the other way
    rest = compose(np.outer(np.arange(len(read.names) + 1), (1, 0, 0)))
    poses = np.concatenate([read.poses, np.broadcast_to(head, read.poses[:1].shape)])
    motion = trimmed(Capture("a", [*read.names, "Head"], rest, read.times, poses), Trim(), {}, LIMBS, [])
    assert degrees_between(motion.turns["head"][5] @ (0, 1, 0), pointing(110)) < 1


def test_start_and_end_keep_that_part(load):
    motion, _ = load(captures.text(frames=91), start=0.4, end=1.7)
    assert motion.times[-1] == pytest.approx(1.3, abs=1e-3)
    assert_strides(motion, 0.4)


@pytest.mark.parametrize(
    "trim", [{"start": 5}, {"start": 0.6, "end": 0.2}, {"end": np.nan}, {"end": 0.1, "finds_loop": True}]
)
def test_a_part_that_the_motion_does_not_have_is_refused(load, trim):
    with pytest.raises(TiedUpError, match="seconds"):
        load(captures.text(), **trim)


def test_the_best_loop_is_one_stride_and_not_a_pause(load):
    motion, said = load(with_rows(captures.text(frames=100), lambda rows: [rows[0]] * 60 + rows), finds_loop=True)
    assert motion.times[-1] == pytest.approx(1, abs=0.01)
    assert_strides(motion, float(re.search(r"from (\S+)", said)[1]) - 2)


def test_a_found_loop_ends_exactly_as_it_begins(load):
    motion, _ = load(captures.text(frames=27), finds_loop=True)
    assert all(np.allclose(turns[0], turns[-1], atol=1e-6) for turns in motion.turns.values())
