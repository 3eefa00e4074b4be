"""Captures and emotes as clips of the player."""

import json

import numpy as np
import pytest

from support import captures, jars
from support.bedrock import save
from support.captures import degrees_between, pointing
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.formats.motion.capture import Capture
from tiedup_blender.importing.motions.contexts import mods_contexts
from tiedup_blender.importing.motions.files import read_motion
from tiedup_blender.importing.motions.humanoid import retarget_capture
from tiedup_blender.importing.motions.playable import Wanted, clip_of, motion_of_player
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.standards import CLASSIC, LIMBS
from tiedup_blender.model.transforms import near
from tiedup_blender.playback.fit.floor import heights
from tiedup_blender.playback.pose.channels import channels
from tiedup_blender.templates.motion.keys import player

SCHEMES = {
    "mixamo": captures.MIXAMO,
    "older": ("{Side}Shoulder", "{Side}Elbow", "{Side}Wrist", "{Side}Hip", "{Side}Knee", "{Side}Ankle"),
    "unreal": ("upperarm_{s}", "lowerarm_{s}", "hand_{s}", "thigh_{s}", "calf_{s}", "foot_{s}"),
    "rigify": tuple(f"DEF-{bone}.{{S}}" for bone in ("upper_arm", "forearm", "hand", "thigh", "shin", "foot")),
    "vrm": tuple("{side}" + bone for bone in ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")),
    "vroid": tuple("J_Bip_{S}_" + bone for bone in ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")),
    "max": tuple("Bip01 {S} " + bone for bone in ("UpperArm", "Forearm", "Hand", "Thigh", "Calf", "Foot")),
}


@pytest.fixture
def load(tmp_path):
    def clip(content, name="a.bvh", joints=(), limbs=LIMBS, **wanted):
        notes = []
        motion = read_motion(
            save(tmp_path / name, content.encode() if isinstance(content, str) else content), "", notes
        )
        figure = retarget_capture(motion, dict(joints)) if isinstance(motion, Capture) else motion
        return clip_of(figure, Wanted("FullWalk", 20, limbs, **wanted), notes), notes

    return clip


def direction(clip, bone, time):
    return -CLASSIC.skeleton.skinning(clip.at(time))[bone][:3, 2]


def assert_strides(clip):
    for time in (0, 0.25, 0.6):
        assert (
            max(degrees_between(direction(clip, bone, time), right) for bone, right in captures.expected(time).items())
            < 1
        )


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_usual_skeletons_are_recognised_at_any_size_and_facing(load, scheme):
    assert_strides(load(captures.text(SCHEMES[scheme], size=len(scheme) ** 3, heading=50 * len(scheme)))[0])


def test_a_walk_stays_on_the_spot_and_on_the_floor_and_loops(load):
    clip, notes = load(captures.text(), loops=True)
    figure = CLASSIC.skeleton.skinning(clip.tracks)
    assert (clip.duration, notes) == (1, [])
    assert all(near(track[0], track[-1]) for track in clip.tracks.values())
    assert np.abs(heights(figure).min(0)).max() < 0.05
    assert np.abs(figure["body"][:, :2, 3]).max() < 0.01


def test_a_loop_that_does_not_close_gains_a_frame_and_a_note(load):
    clip, (note,) = load(captures.text(frames=22), loops=True)
    assert clip.duration == pytest.approx(0.75)
    assert all(near(track[0], track[-1]) for track in clip.tracks.values())
    assert "loop jumps" in note


@pytest.mark.parametrize(
    ("order", "right"),
    [("Zrotation Xrotation Yrotation", (0, 1, 1)), ("Yrotation Xrotation Zrotation", (1, 0, -1))],
)
def test_a_bvh_joint_turns_in_the_order_of_its_channels(tmp_path, order, right):
    """The channel listed last acts first. With a quarter turn in the first two, the child at (1, 1, 0) goes to:

    about X (1, 0, 1) and then about Z (0, 1, 1); or about X (1, 0, 1) and then about Y (1, 0, -1)."""
    text = f"HIERARCHY\nROOT a\n{{\nOFFSET 0 0 0\nCHANNELS 3 {order}\nJOINT b\n{{\nOFFSET 1 1 0\n}}\n}}\n"
    path = save(tmp_path / "a.bvh", f"{text}MOTION\nFrames: 1\nFrame Time: 0.1\n90 90 0\n".encode())
    x, y, z = read_motion(path, "", []).poses[1, 0, :3, 3]
    assert (x, z, -y) == pytest.approx(right)


def hips_and_soles(clip):
    """Their heights in each frame, in pixels."""
    hips = CLASSIC.skeleton.posed(clip.tracks)["body"][:, 2, 3]
    return 16 * hips, 16 * heights(CLASSIC.skeleton.skinning(clip.tracks)).min(0)


SQUATS = {
    "emote": {"version": 3, "emote": {"endTick": 4, "moves": [
        {"tick": 0, "body": {"y": -0.375}, "rightLeg": {"y": 6}, "leftLeg": {"y": 6}}]}},
    "geckolib": {"animations": {"a": {"animation_length": 0.2, "bones": {
        "body": {"position": [0, -6, 0]}, "right_leg": {"position": [0, 6, 0]}, "left_leg": {"position": [0, 6, 0]}}}}},
}  # fmt: skip


@pytest.mark.parametrize("is_classic", [True, False])
@pytest.mark.parametrize("form", SQUATS)
def test_an_emote_that_squats_by_shifting_its_legs_keeps_its_height(load, form, is_classic):
    clip, notes = load(SQUATS[form], "a.json", is_classic=is_classic)
    for again in (clip, clip_of(motion_of_player(player(), clip), Wanted("FullWalk", 20, LIMBS), [])):
        hips, soles = hips_and_soles(again)
        assert (hips, soles, notes) == (pytest.approx(6), pytest.approx(0, abs=1e-6), [])


def test_an_emote_that_only_lowers_the_body_is_not_raised(load):
    clip, _ = load(emote({"tick": 0, "torso": {"y": -0.25}}), "a.json")
    assert hips_and_soles(clip)[0] == pytest.approx(8)


def test_a_seat_squats_only_if_it_stands(load):
    text = captures.text(knee=120, squat=True)
    on_floor, standing = (hips_and_soles(load(text, is_on_seat=on_seat)[0])[0] for on_seat in (False, True))
    assert standing == pytest.approx(on_floor)
    assert standing.max() < 9
    sitting = dict.fromkeys(("leftUpperLeg", "rightUpperLeg"), jars.turn("X", 90))
    assert hips_and_soles(load(text, is_on_seat=True, held=sitting)[0])[0] == pytest.approx(12)


def test_a_squat_that_the_clip_may_not_play_is_named(load):
    _, (note,) = load(captures.text(knee=120, squat=True), limbs=("leftLeg", "rightLeg"))
    assert "lowers the body" in note


def test_limbs_that_are_not_chosen_hold_their_pose(load):
    held = {"rightUpperArm": jars.turn("X", 30)}
    clip, _ = load(captures.text(), limbs=("leftLeg", "rightLeg", "body"), held=held)
    assert near(clip.tracks["rightUpperArm"], held["rightUpperArm"])
    assert "leftUpperArm" not in clip.tracks


def test_a_knee_is_kept_from_turning_inside_out(load):
    clip, (note,) = load(captures.text(knee=170))
    assert channels(player(), clip)["leftLowerLeg"].bend.max() == pytest.approx(142.6, abs=0.1)
    assert "leftLowerLeg" in note


def test_the_artist_can_name_a_bone_that_is_not_recognised(load):
    text = captures.text().replace("mixamorig:LeftLeg", "Bone.7")
    with pytest.raises(TiedUpError, match="known as the left_knee"):
        load(text)
    assert_strides(load(text, joints={"left_knee": "Bone.7"})[0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_bvh_reads_the_same_as_windows_saves_it(load, encoding):
    assert_strides(load(captures.text().replace("\n", " \r\n\r\n").replace(" Z", "\tZ").encode(encoding), "A.BVH")[0])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: text.encode("utf-16"), "not UTF-8"),
        (lambda text: text.replace("Frames: 31", "Frames: 9000000"), "the limit is"),
        (lambda text: text.replace("90.0000", "90,0000"), "where a number belongs"),
        (lambda text: text.partition("MOTION")[0], "no MOTION"),
    ],
)
def test_a_damaged_bvh_is_refused_with_the_cause(load, change, words):
    with pytest.raises(TiedUpError, match=words):
        load(change(captures.text()))


def emote(*moves, version=1, **more):
    return {"version": version, "emote": {"endTick": 20, "moves": list(moves), **more}}


def kick(tick, pitch, **more):
    return {"tick": tick, "rightLeg": {"pitch": pitch}, **more}


@pytest.mark.parametrize(
    ("content", "forward"),
    [
        (emote(kick(0, 0), kick(20, -80)), 20),
        (emote(kick(0, 0), kick(20, -np.radians(80)), degrees="false"), 20),
        (emote(kick(0, 0, easing="inQuad"), kick(20, -80)), 5),
        (emote(kick(0, 0), kick(20, -80, easing="inQuad"), easeBeforeKeyframe=True), 5),
        (emote(kick(0, -10, easing="constant"), kick(20, -80)), 10),
        (emote(kick(10, -80)), 40),
        (emote(kick(0, 0, turn=1), kick(20, 0)), -270),
        (emote(kick(11, 0), kick(15, -60), isLoop=True, returnTick=11), 50),
        (emote({"tick": 0, "torso": {"pitch": 30}}), 30),
        (emote({"tick": 0, "torso": {"pitch": 30}}, version=3), 0),
        ({"animations": {"a": {"bones": {"right_leg": {"rotation": {"0": 0, "1": [-80, 0, 0]}}}}}}, 20),
    ],
)
def test_an_emote_a_quarter_of_a_second_in(load, content, forward):
    clip, _ = load(content, "a.json")
    assert degrees_between(direction(clip, "rightUpperLeg", 0.25), pointing(forward)) < 0.1


def test_the_mods_own_contexts_are_read_from_its_jar(tmp_path):
    files = {
        "assets/tiedup/player_animation/context_stand_walk.json": json.dumps(emote(kick(0, -25))).encode(),
        "assets/tiedup/player_animation/sit_idle.json": b"{",
    }
    facts = target_for(mod=str(jars.jar(tmp_path, files))).facts
    (context,) = mods_contexts(facts, ["stand_walk", "sit_idle", "kneel_idle"])
    assert context.id == "stand_walk"
    assert degrees_between(direction(context.rig.clips[0], "rightUpperLeg", 0), pointing(25)) < 0.1
