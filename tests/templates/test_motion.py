from dataclasses import replace

import numpy as np
import pytest

from support import assets
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.clip_names import CONTEXTS
from tiedup_blender.model.game.fields import MOVEMENT_STYLES
from tiedup_blender.model.game.standards import BIPED, CLASSIC, LIMBS
from tiedup_blender.model.mesh import Mesh
from tiedup_blender.model.names import opposite
from tiedup_blender.model.skeleton import Skeleton
from tiedup_blender.model.transforms import IDENTITY, apply, blend, compose, euler, near
from tiedup_blender.playback.pose.channels import LOWER_BONES, channels
from tiedup_blender.templates.motion.gaits import gait
from tiedup_blender.templates.motion.keys import held
from tiedup_blender.templates.motion.limbs import limb, mirrored, sides
from tiedup_blender.templates.motion.poses import POSES
from tiedup_blender.templates.motion.postures import postures
from tiedup_blender.templates.motion.struggles import struggle
from tiedup_blender.templates.motion.ties import Ties
from tiedup_blender.templates.reference import reference_body
from tiedup_blender.templates.starters import new_context
from tiedup_blender.validation.catalogue import validate

BODY = reference_body()
ARMS, LEGS = ("rightArm", "leftArm"), ("rightLeg", "leftLeg")
ARM_POSES = ("wrists_behind", "wrists_in_front", "arms_crossed")


def tip(changes, bone, skeleton=CLASSIC.skeleton):
    """(..., 3) in pixels."""
    return (skeleton.posed(changes)[bone] @ (0, skeleton[bone].length, 0, 1))[..., :3] * 16


def figure(changes):
    return BODY.skinned(CLASSIC.skeleton.skinning(changes)).positions * 16


def feet_apart(changes):
    return (tip(changes, "rightLowerLeg") - tip(changes, "leftLowerLeg"))[0]


def frames_of(clip):
    return [{bone: track[frame] for bone, track in clip.tracks.items()} for frame in range(len(clip.times))]


def rolled(skeleton):
    turns = [compose(rotation=euler((0, 0.7 * number, 0))) for number in range(len(skeleton))]
    return Skeleton(tuple(replace(bone, rest=bone.rest @ turn) for bone, turn in zip(skeleton, turns, strict=True)))


def scrambled(skeleton):
    numbers = np.sin(np.arange(len(skeleton) * 6) * 1.7).reshape(-1, 2, 3)
    return {bone: compose(move / 10, euler(turn)) for bone, (move, turn) in zip(skeleton.names, numbers, strict=True)}


def arms_struggle(pose="wrists_behind", **options):
    return struggle(POSES[pose].changes, ARMS, **options)


def assert_playable(clip):
    """No torso, scale, twist, moved limb, overbent joint, or angle that jumps."""
    assert "torso" not in clip.tracks
    for bone, own in channels(assets.player(), clip).items():
        assert near(own.scale, 1) and (bone == "body" or near(own.offset, 0)), bone
        if bone in LOWER_BONES:
            assert near(own.twist, 0, 0.01) and own.bend.max() < 130, bone
            assert len(set(own.direction[own.bend > 0.01].round(1))) <= 1, bone
        else:
            assert np.abs(np.diff(own.euler, axis=0)).max(initial=0) < 90, bone


def strain(mesh, idle, clip):
    """The most that any edge grows or shrinks in any frame, as a share of its length."""

    def lengths(pose):
        corners = mesh.skinned(CLASSIC.skeleton.skinning(pose), normals=False).positions[mesh.triangles]
        return np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2)

    return max(np.abs(lengths(idle | pose) / lengths(idle) - 1).max() for pose in frames_of(clip))


def bar(limbs, height, length, ahead=2.8):
    """A thin bar with one end on each lower limb."""
    mesh = assets.box((0, ahead, height), f"rightLower{limbs}", (length, 0.6, 0.6))
    bones = (f"rightLower{limbs}", f"leftLower{limbs}")
    return replace(mesh, bones=bones, joints=(mesh.positions[:, :1] < 0).astype(int), weights=np.ones((8, 1)))


def test_new_poses_come_after_the_released_ones():
    assert list(POSES).index("all_fours") == 7 and list(POSES).index("ankles_apart") == 13


@pytest.mark.parametrize(
    ("pose", "side"), [("wrists_behind", -1), ("wrists_in_front", 1), ("arms_together_behind", -1)]
)
def test_bound_hands_touch_on_their_side_of_the_trunk(pose, side):
    changes = POSES[pose].changes
    hand = figure(changes)[(BODY.positions[:, 2] == 12 / 16) & (BODY.weights_on(["rightLowerArm"]).sum(1) > 0)]
    assert set(changes) == set(assets.ARMS)
    assert (hand[:, 1] * side).min() > 2
    assert -0.75 < hand[:, 0].min() <= 0


@pytest.mark.parametrize(("pose", "side"), [("arms_crossed", 1), ("forearms_crossed_behind", -1)])
def test_crossed_arms_reach_the_middle_one_above_the_other_and_well_below_the_chin(pose, side):
    right, left = (tip(POSES[pose].changes, f"{hand}LowerArm") for hand in ("right", "left"))
    assert right[0] < 0.25 and left[0] > -0.5
    assert min(right[1] * side, left[1] * side) > 4
    assert left[2] + 2 < right[2] < 20


def test_raised_hands_are_behind_the_head_or_level_with_its_top():
    x, y, z = tip(POSES["hands_behind_head"].changes, "rightLowerArm")
    assert 0 < x < 4 and y < -4 and 26 < z < 32
    assert tip(POSES["arms_overhead"].changes, "rightLowerArm")[2] > 31.5


def test_a_lying_figure_rests_on_its_head_and_heels():
    points = figure(POSES["lying"].changes)
    assert points[:, 2].min() == pytest.approx(0, abs=1e-6) and points[:, 2].max() < 9
    assert np.ptp(points[points[:, 2] < 0.1, 1]) > 23


def test_spread_arms_are_level():
    assert tip(POSES["arms_spread"].changes, "leftLowerArm") == pytest.approx((-15, 0, 23))


def test_ankles_together_bends_the_knees_and_presses_the_feet_together():
    changes = POSES["ankles_together"].changes
    assert 1 < tip(changes, "rightLowerLeg")[0] < 1.6
    assert tip(changes, "rightUpperLeg")[1] > 1.5
    assert figure(changes)[:, 2].min() == pytest.approx(0, abs=0.25)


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
def test_the_game_can_play_every_pose_and_any_struggle_or_gait_from_it(pose):
    changes = POSES[pose].changes
    assert_playable(held(changes))
    for strength in (1, 10):
        assert_playable(struggle(changes, LIMBS, strength, seed=strength))
    for style in ("shuffle", "crawl"):
        assert_playable(gait(style, changes))


@pytest.mark.parametrize("degrees", [(179, 0, 0), (0, -175, 0), (0, 0, 89), (-90, 0, 70)])
def test_a_struggle_keeps_off_the_seams_and_still_moves(degrees):
    clip = struggle(sides(limb("Arm", degrees, 124)), ARMS, strength=2)
    assert_playable(clip)
    assert np.ptp(tip(clip.tracks, "rightLowerArm"), axis=0).max() > 0.05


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
    assert np.linalg.norm(right.mean(0) - right[0]) < 2.5
    assert np.abs([right[:, 1], left[:, 1]]).min() > 3.5


@pytest.mark.parametrize("seed", range(4))
def test_a_struggle_winds_up_pulls_sharply_and_holds_and_no_stretch_of_it_is_like_another(seed):
    hand, other = (tip(arms_struggle(seed=own).tracks, "rightLowerArm") for own in (seed, seed + 1))
    away, speeds = hand - hand[0], np.linalg.norm(np.diff(hand, axis=0), axis=1)
    pull = int(speeds.argmax())
    assert np.linalg.norm(away, axis=1).max() > 4 and speeds[pull] > 3 * np.median(speeds)
    assert (away[pull - 2 : pull + 1] @ away[pull + 2]).min() < 0
    assert np.linalg.norm(away[pull + 2 : pull + 5], axis=1).min() > 2
    assert min(np.ptp(hand[start : start + 8], axis=0).max() for start in range(23)) > 0.5
    assert np.linalg.norm(hand - other, axis=1).max() > 2 and np.linalg.norm(hand[:15] - hand[15:30], axis=1).max() > 2


def test_a_struggle_twists_a_body_that_it_may_move_and_leaves_the_feet_where_they_are():
    tracks = struggle(POSES["wrists_behind"].changes, [*ARMS, "body"]).tracks
    shoulders = CLASSIC.skeleton.posed(tracks)["rightUpperArm"][:, 1, 3] * 16
    feet = (tip(tracks, "rightLowerLeg") + tip(tracks, "leftLowerLeg")) / 2
    assert np.ptp(shoulders) > 2 and np.linalg.norm(feet - feet[0], axis=1).max() < 1.25


@pytest.mark.parametrize("pose", ["arms_crossed", "kneeling", "all_fours"])
def test_the_last_digits_of_a_pose_change_no_key_of_its_struggle(pose):
    """They differ between versions of numpy, and the export must not."""
    exact = POSES[pose].changes
    noisy = {bone: change @ compose(rotation=euler((1e-14, -2e-14, 1e-14))) for bone, change in exact.items()}
    first, second = (struggle(own, LIMBS).tracks for own in (exact, noisy))
    assert all(near(first[bone], second[bone], 1e-10) for bone in first)


def test_a_long_struggle_repeats_its_efforts():
    hand = tip(arms_struggle(frames=2000).tracks, "rightLowerArm")
    assert len(hand) == 2001 and np.ptp(hand[-40:], axis=0).max() > 3


@pytest.mark.parametrize("name", ["crawl_idle", "crawl_move"])
def test_a_crawl_looks_ahead(name):
    face = CLASSIC.skeleton.skinning(new_context(name).rig.clips[0].tracks)["head"][..., :3, 1]
    assert face[:, 1].min() > 0.9


def test_the_seed_decides_the_struggle_and_strength_scales_it():
    def travel(**options):
        hand = tip(arms_struggle(**options).tracks, "rightLowerArm")
        return np.linalg.norm(hand - hand[0], axis=1)

    assert (travel(seed=4) == travel(seed=4)).all()
    assert len({travel(seed=seed).round(3).tobytes() for seed in range(-5, 6)}) == 11
    assert travel(strength=0) == pytest.approx(0, abs=1e-9)
    assert travel(strength=0.5).max() == pytest.approx(2 * travel(strength=0.25).max(), rel=0.1)


@pytest.mark.parametrize(("limbs", "name", "height", "strength"), [(ARMS, "Arm", 14, 1), (LEGS, "Leg", 2, 6)])
def test_a_struggle_tears_no_tie(limbs, name, height, strength):
    mesh = bar(name, height, 3)
    free, tied = (struggle({}, limbs, strength, ties=Ties(known)) for known in (Mesh(), mesh))
    assert strain(mesh, {}, free) > 0.2 > strain(mesh, {}, tied)
    assert np.ptp(tip(tied.tracks, f"rightLower{name}"), axis=0).max() > 0.5


@pytest.mark.parametrize("style", ["walk", "sneak", "shuffle", "waddle", "crawl"])
def test_a_gait_shortens_its_steps_to_the_tie(style):
    def stride(mesh):
        clip = gait(style, {}, Ties(mesh))
        assert not mesh or strain(mesh, {}, clip) < 0.2
        own = {bone: track for bone, track in clip.tracks.items() if bone != "body"}
        return np.linalg.norm((tip(own, "rightLowerLeg") - tip(own, "leftLowerLeg"))[:, 1:], axis=1).max()

    assert stride(bar("Leg", 2, 1.5)) < stride(bar("Leg", 2, 3.5)) < stride(Mesh())


@pytest.mark.parametrize("legs", [limb("Leg"), limb("Leg", (0, -25, 0)), POSES["ankles_together"].changes])
def test_postures_keep_the_ankles_as_far_apart_and_the_figure_on_the_floor(legs):
    idle = sides(legs)
    clips = {clip.name: clip for clip in postures(Ties(idle=idle), LEGS)}
    contexts = {"SitIdle": "sit_idle", "KneelIdle": "kneel_idle", "Sneak": "stand_sneak"}
    contexts |= {"SitStruggle": "sit_struggle", "KneelStruggle": "kneel_struggle"}
    assert set(clips) == set(contexts)
    for name, context in contexts.items():
        assert_playable(clips[name])
        assert set(clips[name].tracks) == set(assets.LEGS)
        beneath = frames_of(new_context(context).rig.clips[0])
        for pose, own in zip(beneath, frames_of(clips[name]), strict=True):
            assert figure(pose | own)[:, 2].min() == pytest.approx(0.3, abs=1.2), name
            assert feet_apart(own) == pytest.approx(feet_apart(idle), abs=1.2), name


def test_postures_lower_a_body_that_the_item_owns_and_keep_its_arms():
    idle = POSES["wrists_behind"].changes
    sitting = postures(Ties(idle=idle), [*ARMS, *LEGS, "body"])[0].at(0)
    assert figure(sitting)[:, 2].min() == pytest.approx(0, abs=1e-6)
    assert all(near(sitting[bone], idle[bone]) for bone in idle)


def test_legs_that_are_bound_folded_stay_folded():
    for clip in postures(Ties(idle=sides(limb("Leg", (0, 0, 0), 120))), LEGS):
        assert channels(assets.player(), clip)["leftLowerLeg"].bend.min() > 114


def test_kneeling_lifts_a_chain_in_front_of_the_ankles_out_of_the_floor():
    mesh = bar("Leg", 2, 5, ahead=3.5)
    pose = new_context("kneel_idle").rig.clips[0].at(0) | postures(Ties(mesh), LEGS)[2].at(0)
    assert -0.8 < mesh.skinned(CLASSIC.skeleton.skinning(pose)).positions[:, 2].min() * 16 < 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: arms_struggle(frames=1), "at least 2 frames"),
        (lambda: arms_struggle(frames=10**9), "the limit is"),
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
    assert set(clip.tracks) == {"body", *assets.LEGS, *((*assets.ARMS, "head") if crawls else ())}
    assert not near(np.array(list(clip.tracks.values())), IDENTITY)
    assert (len(clip.times) > 1) or name.endswith("idle")
    assert min(figure(pose)[:, 2].min() for pose in frames_of(clip)) == pytest.approx(0, abs=0.75)
    assert_playable(clip)
    assert {finding.rule for finding in validate(context)} == ({"context.bones"} if crawls else set())
