from dataclasses import replace

import numpy as np
import pytest

from support import assets
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.clip_names import CONTEXTS
from tiedup_blender.model.game.fields import MOVEMENT_STYLES
from tiedup_blender.model.game.standards import BIPED, CLASSIC
from tiedup_blender.model.names import opposite
from tiedup_blender.model.rig import Clip
from tiedup_blender.model.skeleton import Skeleton
from tiedup_blender.model.transforms import IDENTITY, apply, blend, compose, decompose, euler, near
from tiedup_blender.templates.cycles import gait, struggle
from tiedup_blender.templates.keys import held
from tiedup_blender.templates.poses import POSES, mirrored
from tiedup_blender.templates.reference import reference_body
from tiedup_blender.templates.starters import STARTERS, new_context
from tiedup_blender.validation.catalogue import validate

BODY = reference_body()
ARM_POSES = ("wrists_behind", "wrists_in_front", "arms_crossed")


def tip(changes, bone, skeleton=CLASSIC.skeleton):
    """(..., 3) in pixels."""
    return (skeleton.posed(changes)[bone] @ (0, skeleton[bone].length, 0, 1))[..., :3] * 16


def figure(changes):
    return BODY.skinned(CLASSIC.skeleton.skinning(changes)).positions * 16


def frames_of(clip):
    return [{bone: track[frame] for bone, track in clip.tracks.items()} for frame in range(len(clip.times))]


def rolled(skeleton):
    turns = [compose(rotation=euler((0, 0.7 * number, 0))) for number in range(len(skeleton))]
    return Skeleton(tuple(replace(bone, rest=bone.rest @ turn) for bone, turn in zip(skeleton, turns, strict=True)))


def scrambled(skeleton):
    numbers = np.sin(np.arange(len(skeleton) * 6) * 1.7).reshape(-1, 2, 3)
    return {bone: compose(move / 10, euler(turn)) for bone, (move, turn) in zip(skeleton.names, numbers, strict=True)}


def arms_struggle(pose="wrists_behind", **options):
    return struggle(assets.player(), held(POSES[pose].changes), assets.ARMS, **options)


@pytest.mark.parametrize(("pose", "side"), [("wrists_behind", -1), ("wrists_in_front", 1)])
def test_bound_hands_meet_on_their_side_of_the_trunk(pose, side):
    changes = POSES[pose].changes
    hands = figure(changes)[(BODY.positions[:, 2] == 12 / 16) & (BODY.weights_on(assets.ARMS).sum(1) > 0)]
    assert set(changes) == set(assets.ARMS)
    assert (hands[:, 1] * side).min() > 2
    assert 0 < np.abs(hands[:, 0]).min() < 1.5


def test_crossed_arms_reach_past_the_middle_one_above_the_other():
    right, left = (tip(POSES["arms_crossed"].changes, f"{side}LowerArm") for side in ("right", "left"))
    assert right[0] < 0 < left[0]
    assert min(right[1], left[1]) > 4
    assert right[2] - left[2] > 2


def test_spread_arms_are_level():
    assert tip(POSES["arms_spread"].changes, "leftLowerArm") == pytest.approx((-15, 0, 23))


def test_ankles_together_leaves_no_gap():
    assert 1.8 < tip(POSES["ankles_together"].changes, "rightLowerLeg")[0] < 2


@pytest.mark.parametrize(
    ("pose", "touching"),
    [
        ("sitting", {"leftLowerLeg", "rightLowerLeg"}),
        ("kneeling", {"leftLowerLeg", "rightLowerLeg"}),
        ("all_fours", {"leftLowerLeg", "rightLowerLeg", "leftLowerArm", "rightLowerArm"}),
    ],
)
def test_low_poses_rest_on_the_floor(pose, touching):
    heights = figure(POSES[pose].changes)[:, 2]
    assert heights.min() == pytest.approx(0, abs=1e-6)
    assert heights.max() < 29
    assert {bone for bone in BODY.bones if BODY.weights_on([bone])[heights < 0.1].any()} == touching


@pytest.mark.parametrize("pose", POSES)
def test_elbows_and_knees_bend_without_the_twist_that_the_game_drops(pose):
    twists = [decompose(change)[1][2] for bone, change in POSES[pose].changes.items() if "Lower" in bone]
    assert twists == pytest.approx([0] * max(len(twists), 2), abs=1e-9)


@pytest.mark.parametrize(
    "skeleton", [CLASSIC.skeleton, BIPED.skeleton, rolled(CLASSIC.skeleton), rolled(BIPED.skeleton)]
)
def test_a_mirrored_pose_is_the_mirror_image_whatever_the_rolls(skeleton):
    changes = scrambled(skeleton)
    flipped = mirrored(changes, skeleton)
    before, after, points = skeleton.skinning(changes), skeleton.skinning(flipped), np.eye(4)[:, :3]
    for bone in skeleton.names:
        assert near(apply(after[opposite(bone)], points * (-1, 1, 1)), apply(before[bone], points) * (-1, 1, 1))
        assert near(mirrored(flipped, skeleton)[bone], changes[bone])


def test_mirroring_moves_a_one_sided_clip_to_the_other_side():
    tracks = assets.clip("Struggle", ["leftUpperArm"], 20).tracks
    flipped = mirrored(tracks, CLASSIC.skeleton)
    assert list(flipped) == ["rightUpperArm"]
    assert near(tip(flipped, "rightLowerArm"), tip(tracks, "leftLowerArm") * (-1, 1, 1))


@pytest.mark.parametrize("frames", [2, 3, 7, 20, 30, 41])
def test_a_struggle_leaves_the_idle_pose_and_returns_to_it(frames):
    clip = arms_struggle(frames=frames)
    assert (clip.name, clip.duration, tuple(clip.tracks)) == ("Struggle", frames / 20, assets.ARMS)
    for bone, track in clip.tracks.items():
        assert near(track[[0, -1]], POSES["wrists_behind"].changes[bone], 1e-9)
        assert not near(track, track[0], 0.001)


@pytest.mark.parametrize("pose", ARM_POSES)
@pytest.mark.parametrize("seed", range(8))
def test_struggling_hands_move_but_stay_together_and_out_of_the_trunk(pose, seed):
    tracks = arms_struggle(pose, seed=seed).tracks
    right, left = tip(tracks, "rightLowerArm"), tip(tracks, "leftLowerArm")
    assert np.linalg.norm(right - right[0], axis=1).max() > 1
    assert np.ptp(np.linalg.norm(right - left, axis=1)) < 1.5
    assert np.abs([right[:, 1], left[:, 1]]).min() > 4


def test_the_seed_decides_the_struggle_and_strength_scales_it():
    def travel(**options):
        hand = tip(arms_struggle(**options).tracks, "rightLowerArm")
        return np.linalg.norm(hand - hand[0], axis=1)

    assert (travel(seed=4) == travel(seed=4)).all()
    assert len({travel(seed=seed).round(3).tobytes() for seed in range(-5, 6)}) == 11
    assert travel(strength=0) == pytest.approx(0, abs=1e-9)
    assert travel(strength=2).max() == pytest.approx(2 * travel().max(), rel=0.1)


def test_a_struggle_looks_the_same_whatever_the_rolls():
    rigs = [assets.player(skeleton=skeleton) for skeleton in (CLASSIC.skeleton, rolled(CLASSIC.skeleton))]
    hands = [tip(struggle(rig, Clip("Idle"), assets.ARMS).tracks, "leftLowerArm", rig.skeleton) for rig in rigs]
    assert near(*hands)


def test_a_biped_struggles_with_its_own_joints():
    bones = BIPED.bones(["leftArm", "rightArm"])
    clip = struggle(assets.player(skeleton=BIPED.skeleton), Clip("Idle"), bones)
    assert list(clip.tracks) == bones
    assert set(clip.moved) == {"Arm_L", "Arm_R", "Hand_L", "Hand_R"}


def test_any_other_skeleton_shakes():
    assert struggle(STARTERS["chair"].make().rig, Clip("Idle"), ["frame"]).moved == ("frame",)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: arms_struggle(frames=1), "at least 2 frames"),
        (lambda: arms_struggle(frames=10**9), "the limit is"),
        (lambda: struggle(assets.player(), Clip("Idle"), ["tail"]), "no bone called tail"),
        (lambda: gait("skip"), "no gait called 'skip'"),
        (lambda: new_context("stand_wlak"), "the nearest is stand_walk"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(TiedUpError, match=words):
        call()


@pytest.mark.parametrize("style", ["walk", "sneak", *MOVEMENT_STYLES])
def test_a_gait_is_seamless_and_keeps_to_the_floor(style):
    clip = gait(style)
    lowest = np.array([figure(pose)[:, 2].min() for pose in frames_of(clip)])
    assert set(assets.LEGS) <= set(clip.moved)
    assert all(near(track[0], track[-1], 1e-9) for track in clip.tracks.values())
    assert lowest.min() == pytest.approx(0, abs=0.3)
    assert lowest.max() == pytest.approx(4 if style == "hop" else 0, abs=0.4)


@pytest.mark.parametrize("style", ["walk", "sneak", "shuffle", "waddle"])
def test_the_feet_take_turns_and_the_lower_one_moves_backward(style):
    tracks = gait(style).tracks
    right, left = (tip(tracks, f"{side}LowerLeg") for side in ("right", "left"))
    assert near(np.roll(right[:-1], len(right) // 2, 0) * (-1, 1, 1), left[:-1])
    lower = (right[1:, 2] + right[:-1, 2]) < (left[1:, 2] + left[:-1, 2])
    assert np.diff(right[:, 1])[lower].sum() < -1


def test_a_shuffle_takes_short_steps_and_a_hop_none():
    def stride(style):
        tracks = gait(style).tracks
        return (tip(tracks, "rightLowerLeg") - tip(tracks, "leftLowerLeg"))[:, 1].max()

    assert stride("hop") == pytest.approx(0, abs=1e-9)
    assert 2 < stride("shuffle") < stride("walk") / 2


def test_a_walk_is_reproduced_by_every_other_frame():
    clip = gait("walk")
    assert all(near(blend(clip.times[::2], track[::2], clip.times), track, 1e-9) for track in clip.tracks.values())


@pytest.mark.parametrize("name", CONTEXTS)
def test_every_context_has_one_clip_on_the_body_and_legs(name):
    context, crawls = new_context(name), name.startswith("crawl")
    (clip,) = context.rig.clips
    assert (context.id, bool(context.mesh)) == (name, False)
    assert set(clip.tracks) == {"body", *assets.LEGS, *(assets.ARMS if crawls else ())}
    assert not near(np.array(list(clip.tracks.values())), IDENTITY)
    assert (len(clip.times) > 1) or name.endswith("idle")
    assert min(figure(pose)[:, 2].min() for pose in frames_of(clip)) == pytest.approx(0, abs=0.75)
    assert [finding.rule for finding in validate(context)] == ["context.bones"] * crawls
