"""An animation's motion survives its frames, or is named."""

import numpy as np
import pytest

from support import bedrock
from tiedup_blender.model.transforms import PIXEL


def up(height):
    return [0, height, 0]


def clip(keys, length=1, channel="position", **more):
    return {"animation_length": length, "bones": {"lid": {channel: keys}}, **more}


def height(played, time):
    return np.linalg.norm(played.at(time)["lid"][:3, 3]) / PIXEL


@pytest.fixture
def load(tmp_path):
    def shake(content, **others):
        bedrock.save(tmp_path / "test.animation.json", {"animations": {"Shake": content, **others}})
        asset, notes = bedrock.load(tmp_path, bedrock.model(bedrock.bone("lid", bedrock.cube())))
        words = ("too quick", "another spelling", "The easing", ".lerp_mode", "The anim_time_update")
        return asset.rig.clip("Shake"), " ".join(note for note in notes if any(word in note for word in words))

    return shake


def test_another_clips_grid_does_not_spoil_a_clip(load):
    keys = {f"{frame / 24:.4f}": up(4 * (frame % 2)) for frame in range(13)}
    played, said = load(clip(keys, 0.5), Idle=clip({"0": up(0), "0.1": up(2), "1": up(0)}))
    assert [height(played, frame / 24) for frame in range(12)] == pytest.approx([0, 4] * 6, abs=0.02)
    assert said == ""


@pytest.mark.parametrize(
    ("keys", "peak"),
    [
        (up("math.sin(q.anim_time * 3600) * 4"), 4),
        ({"0": up(0), "0.1": up(0), "0.125": up(16), "0.15": up(0), "1": up(0)}, 16),
    ],
)
def test_quick_motion_gets_more_frames(load, keys, peak):
    played, said = load(clip(keys))
    assert (max(height(played, time) for time in played.times), said) == (pytest.approx(peak, rel=0.15), "")


def test_a_quick_spin_keeps_its_turns(load):
    played, said = load(clip({"0": up(0), "0.25": up(1080)}, 0.25, "rotation"))
    turns = played.tracks["lid"][:, :3, :3]
    steps = np.degrees(np.arccos(((turns[1:] * turns[:-1]).sum((1, 2)) - 1) / 2))
    assert (steps.sum(), said) == (pytest.approx(1080), "")


@pytest.mark.parametrize(
    "content",
    [
        clip(up("math.sin(q.anim_time * 43200) * 4")),
        clip(up("q.anim_time * 43200"), channel="rotation"),
        clip({"0": up(0), "0.109": up(0), "0.112": up(16), "0.115": up(0)}),
        clip(up(4), blend_weight="math.abs(math.sin(q.anim_time * 21600))"),
    ],
)
def test_motion_that_no_rate_shows_is_named(load, content):
    assert "of Shake is too quick" in load(content, Idle=clip(up(1)))[1]


@pytest.mark.parametrize(
    "content",
    [
        clip({"0": up(0), "0.5": {"pre": up(0), "post": up(270)}, "1": up(270)}, channel="rotation"),
        clip(up("math.mod(q.anim_time * 360, 360)"), 2, "rotation"),
        clip(up("math.sin(q.anim_time * 360) * 8")),
    ],
)
def test_jumps_and_slow_motion_keep_the_usual_rate(load, content):
    played, said = load(content)
    assert (played.fps, said) == (20, "")


@pytest.mark.parametrize(
    "content",
    [clip(up("q.life_time * 16"), 2), clip(up(16), 2, blend_weight="q.life_time"), clip(up("q.anim_time * 8"), 2)],
)
def test_life_time_is_not_sped_up(load, content):
    played, said = load(content | {"anim_time_update": "q.anim_time + q.delta_time * 2"})
    assert (height(played, 0.5), said) == (pytest.approx(8), "")


def test_a_clock_that_reads_life_time_is_named(load):
    assert "anim_time_update" in load(clip(up(1), anim_time_update="q.anim_time + q.delta_time * (1 + q.life_time)"))[1]


def test_two_spellings_of_a_bone_are_merged(load):
    played, said = load({"bones": {"lid": {"position": up(16)}, "LID": {"rotation": up(90)}}})
    assert (height(played, 0), np.trace(played.at(0)["lid"]), said) == (pytest.approx(16), pytest.approx(2), "")
    played, said = load({"bones": {"lid": {"position": up(16)}, "LID": {"position": up(3)}}})
    assert height(played, 0) == pytest.approx(3)
    assert "LID's position" in said


@pytest.mark.parametrize("mode", ["bezier", "wobbly"])
def test_a_lerp_mode_that_is_not_followed_is_named(load, mode):
    assert mode in load(clip({"0": {"post": up(0), "lerp_mode": mode}, "1": up(16)}))[1]
    assert "lerp_mode" in load(clip({"0": up(0), "1": up(16), "lerp_mode": mode}))[1]
