"""The rules about what the classic player cannot show, and the changes to a clip that clear them."""

from dataclasses import replace

import numpy as np
import pytest

from support import assets
from support.assets import ARMS, LEGS
from tiedup_blender.model import fixes
from tiedup_blender.model.game.generations import BIPED_GENERATION
from tiedup_blender.model.game.standards import BIPED, CLASSIC
from tiedup_blender.model.rig import Clip
from tiedup_blender.model.skeleton import Skeleton
from tiedup_blender.model.transforms import IDENTITY, compose, euler, near
from tiedup_blender.playback.pose import clip_fixes
from tiedup_blender.rigging.retarget import retarget_rig
from tiedup_blender.templates.motion.gaits import gait
from tiedup_blender.templates.motion.keys import held
from tiedup_blender.templates.motion.poses import POSES
from tiedup_blender.validation.catalogue import validate

EVERY_LIMB = {"regions": ["ARMS", "LEGS", "TORSO"]}
OURS = ("scale", "twist", "offset", "torso", "bend", "body-move", "angle-seam", "head-lock", "off-idle")


def turn(x=0, y=0, z=0):
    """In degrees about the bone's own axes, the twist about y first."""
    return compose(rotation=euler(np.radians((x, y, z)), "YXZ"))


def move(x=0, y=0, z=0):
    return compose(np.array((x, y, z)) / 16)


def clip(name="Idle", **changes):
    tracks = {bone: np.reshape(change, (-1, 4, 4)) for bone, change in changes.items()}
    frames = max(map(len, tracks.values()))
    tracks = {bone: np.broadcast_to(track, (frames, 4, 4)) for bone, track in tracks.items()}
    return Clip(name, np.arange(frames) / 20, tracks, source=name, first_frame=1)


def item(*clips, definition=EVERY_LIMB):
    return assets.item(definition, rig=assets.player(*clips))


def seated(*clips, **entry):
    chair = assets.furniture()
    entries = [chair.definition["seats"][0] | entry]
    seat = replace(chair.seats[0], clips=clips)
    return replace(chair, seats=(seat,), definition=chair.definition | {"seats": entries})


def said(asset):
    return [found for found in validate(asset) if found.rule.removeprefix("clip.") in OURS]


def rules(asset):
    return [f"{found.rule} {found.severity}" for found in said(asset)]


FAULTS = {
    "scaled arm": ("clip.scale warning", clip(leftUpperArm=compose(scale=(2, 2, 2)))),
    "thinned thigh": ("clip.scale warning", clip(leftUpperLeg=compose(scale=(0.8, 1, 1)))),
    "arm scaled to nothing": ("clip.scale warning", clip(leftLowerArm=compose(scale=(0, 0, 0)))),
    "twisted forearm": ("clip.twist warning", clip(leftLowerArm=turn(40, 90))),
    "barely twisted shin": ("clip.twist warning", clip(rightLowerLeg=turn(-30, -16))),
    "moved forearm": ("clip.offset warning", clip(leftLowerArm=move(y=4))),
    "moved upper arm": ("clip.offset note", clip(leftUpperArm=move(x=1))),
    "bow": ("clip.torso warning", clip(torso=turn(45))),
    "moved torso": ("clip.torso warning", clip(torso=move(y=2))),
    "folded elbow": ("clip.bend warning", clip(leftLowerArm=turn(145))),
    "diagonal fold": ("clip.bend warning", clip(leftLowerArm=turn(y=45) @ turn(132) @ turn(y=-45))),
    "lifted body": ("clip.body-move note", clip(body=move(y=1.5))),
    "arm through overhead": ("clip.angle-seam note", clip("Walk", leftUpperArm=[turn(170), turn(190), turn(170)])),
    "wobbling knee": ("clip.angle-seam note", clip("Walk", leftLowerLeg=[turn(-60, 0, 3), turn(-60, 0, -3)])),
}
PLAYABLE = {
    "bend to the side": clip(leftLowerArm=turn(60) @ turn(z=20)),
    "twist of 15 degrees": clip(leftLowerArm=turn(40, 15)),
    "twisted upper arm": clip(leftUpperArm=turn(40, 80)),
    "deep plain bend": clip(leftLowerArm=turn(142)),
    "torso keyed at rest": clip(torso=IDENTITY, body=turn(30)),
    "bob of a pixel": clip(body=move(y=1)),
    "knee that straightens": clip("Walk", leftLowerLeg=[turn(-40), turn(), turn(-40)]),
    "fast swing": clip("Walk", leftUpperArm=[turn(-60), turn(60), turn(-60)]),
}


@pytest.mark.fires("clip.scale")
def test_a_message_names_the_bone_clip_frame_and_size():
    growing = [compose(scale=(1, size, 1)) for size in (1, 1.5, 2, 1)]
    (found,) = said(item(clip(leftLowerArm=IDENTITY), clip("Struggle", leftLowerArm=growing)))
    assert found.message.startswith("In Struggle at frame 3, leftLowerArm is scaled")
    assert "by 2. " in found.message
    assert "6.0 px" in found.message
    assert (found.moment.clip, found.moment.frame, found.select.bones) == ("Struggle", 3, ("leftLowerArm",))


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_gives_one_finding_on_items_seats_and_contexts(name):
    expected, faulty = FAULTS[name]
    for asset in (item(faulty), seated(faulty), assets.context(rig=assets.player(faulty))):
        assert rules(asset) == ([] if (name, asset.kind) == ("lifted body", "context") else [expected])
        assert rules(replace(asset, generation=BIPED_GENERATION)) == []


@pytest.mark.parametrize("name", PLAYABLE)
def test_what_the_game_can_play_is_not_named(name):
    assert rules(item(PLAYABLE[name])) == []


def test_a_rolled_rig_is_judged_in_the_figures_axes():
    rolled = Skeleton(tuple(replace(bone, rest=bone.rest @ turn(y=70)) for bone in CLASSIC.skeleton))
    for expected, faulty in (FAULTS["diagonal fold"], FAULTS["twisted forearm"], (None, PLAYABLE["deep plain bend"])):
        rig = retarget_rig(assets.player(faulty), CLASSIC, rolled)
        assert rules(assets.item(rig=rig)) == [expected] * bool(expected)


def on_biped(*clips):
    return assets.item(EVERY_LIMB, rig=assets.player(*clips, skeleton=BIPED.skeleton))


def test_the_bipeds_other_pivots_are_no_offset():
    assert rules(on_biped(clip(Arm_R=turn(80), Hand_R=turn(90), Leg_L=turn(-90), Root=turn(20)))) == []
    made_for_classic = assets.player(clip(leftUpperArm=turn(80), leftLowerArm=turn(90), leftLowerLeg=turn(-90)))
    assert rules(assets.item(rig=retarget_rig(made_for_classic, BIPED))) == []


@pytest.mark.parametrize(
    ("rule", "joint", "change", "fix"),
    [
        ("clip.scale", "Shoulder_L", compose(scale=(1.2, 1.2, 1.2)), clip_fixes.unscaled),
        ("clip.twist", "Hand_L", turn(40, 60), lambda *own: clip_fixes.untwisted(*own, ["Hand_L"])),
        ("clip.offset", "Leg_R", move(y=2), lambda *own: clip_fixes.unmoved(*own, ["Leg_R"])),
        ("clip.torso", "Torso", turn(30), lambda *own: clip_fixes.without_torso(*own, True)),
    ],
)
def test_a_biped_rig_exported_for_classic_is_judged_and_fixed(rule, joint, change, fix):
    asset = on_biped(clip(**{joint: change}))
    assert rule in [found.rule for found in said(asset)]
    (before,) = asset.rig.clips
    after = replace(before, tracks={**before.tracks, **fix(asset.rig, before)})
    assert rule not in [found.rule for found in said(on_biped(after))]


def test_a_fault_in_many_clips_and_bones_is_one_finding():
    both = {"leftLowerArm": turn(40, 50), "rightLowerArm": turn(40, -60)}
    (found,) = said(item(clip(**both), clip("Struggle", **both), clip("Walk", **both)))
    assert found.message.endswith("The same goes for leftLowerArm, and in Struggle and Walk.")
    assert found.fix.clips == ("Idle", "Struggle", "Walk")


@pytest.mark.parametrize("free_legs", [True, False])
def test_moving_a_bow_into_the_body_keeps_the_look(free_legs):
    rig = assets.player(clip(body=turn(10), torso=turn(45), leftUpperArm=turn(20, 10), leftUpperLeg=turn(15)))
    (before,) = rig.clips
    tracks = {**before.tracks, **clip_fixes.without_torso(rig, before, free_legs)}
    old, new = rig.skeleton.posed(before.tracks), rig.skeleton.posed(tracks)
    moved = [bone for bone in old if not near(old[bone], new[bone])]
    assert moved == ["body", *([] if free_legs else ["rightUpperLeg", "rightLowerLeg"])]
    assert near(tracks["torso"], IDENTITY)


@pytest.mark.fires("clip.body-move")
def test_a_seats_drop_has_a_fix_and_its_other_moves_have_none():
    idle, lunge = clip(body=move(y=4)), clip("Struggle", body=[move(y=4, z=6), move(y=4)])
    drop, step = said(seated(idle, lunge, replace(lunge, name="Enter"), replace(lunge, name="Exit")))
    assert (drop.fix, step.fix) == (fixes.MoveSeatInstead("Player_main"), None)
    assert "4.0 px" in drop.message
    assert "Struggle at frame 1, body moves by 6.0 px" in step.message
    assert "Enter" not in step.message and "Exit" not in step.message


@pytest.mark.parametrize("standard", [CLASSIC, BIPED])
def test_a_clip_that_cannot_do_without_moving_the_body_is_spared(standard):
    def is_named(own):
        asset = item(own)
        return "clip.body-move note" in rules(replace(asset, rig=retarget_rig(asset.rig, standard)))

    needed = [held(POSES[name].changes) for name in ("sitting", "kneeling", "lying", "all_fours")]
    needed += [gait("hop"), gait("crawl"), clip("FullKneelIdle.2", body=move(y=4))]
    assert not any(map(is_named, needed))
    walk = gait("walk")
    assert is_named(replace(walk, tracks={**walk.tracks, "body": walk.tracks["body"] @ move(y=3)}))
    assert is_named(clip(body=move(y=3), leftUpperLeg=turn(90)))


@pytest.mark.fires("clip.bend", "clip.angle-seam")
def test_a_fold_and_a_seam_give_their_size():
    (fold,) = said(item(clip(leftLowerArm=turn(150))))
    assert "150°. Past 143°" in fold.message
    assert f"by {2 * np.tan(np.radians(75)) - 6:.1f} px" in fold.message
    (seam,) = said(item(FAULTS["arm through overhead"][1]))
    assert "flick 20.4 px" in seam.message  # the hand's corner goes right round, at 10.2 px from the shoulder


def test_the_end_of_one_clip_and_the_start_of_the_next_are_no_seam():
    assert rules(item(clip("Walk.1", leftUpperArm=turn(170)), clip("Walk.2", leftUpperArm=turn(190)))) == []


@pytest.mark.fires("clip.head-lock")
def test_a_keyed_head_is_named_where_it_plays_and_is_not_meant_to_be_held():
    nod = clip(head=turn(10))
    assert rules(item(nod, definition={"regions": ["EYES"]})) == rules(seated(nod)) == ["clip.head-lock note"]
    assert rules(item(replace(nod, name="FullHeadIdle"))) == ["clip.head-lock note"]
    assert rules(item(nod)) == rules(seated(nod, blocked_regions=["HEAD"])) == []


BEHIND = {bone: turn(-50 if "Upper" in bone else 30, 0, 20) for bone in ARMS}
IN_FRONT = {bone: [turn(50 + sway, 0, -25 * ("Lower" in bone)) for sway in (0, 9, -9, 0)] for bone in ARMS}
BENT_LEGS = {bone: turn(90 if "Upper" in bone else -90) for bone in LEGS}


@pytest.mark.fires("clip.off-idle")
def test_a_clip_made_for_another_idle_is_named_and_carried_over():
    idle, struggle = clip(**BEHIND), clip("Struggle", **IN_FRONT)
    (found,) = said(item(idle, struggle))
    assert (found.rule, found.fix.by_choice) == ("clip.off-idle", True)
    tracks = clip_fixes.rebased(assets.player(), struggle, idle, ["leftArm", "rightArm"])
    assert all(near(tracks[bone][0], BEHIND[bone]) and not near(tracks[bone][1], BEHIND[bone]) for bone in ARMS)
    assert said(item(idle, replace(struggle, tracks=tracks))) == []


@pytest.mark.parametrize(
    ("other", "fires"),
    [
        (clip("SitIdle", **BEHIND, **BENT_LEGS), False),
        (clip("FullWalk", **BEHIND, **BENT_LEGS), False),
        (clip("Idle.2", **IN_FRONT), False),
        (clip("Struggle", **{bone: [change, turn(90), change] for bone, change in BEHIND.items()}), False),
        (clip("Struggle", **BEHIND, **BENT_LEGS), True),
        (clip("Walk", **BENT_LEGS), True),
    ],
)
def test_legs_may_sit_or_walk_and_limbs_may_swing_away_and_back(other, fires):
    idle = clip(**BEHIND, **dict.fromkeys(LEGS, IDENTITY))
    assert rules(item(idle, other)) == ["clip.off-idle note"] * fires


def test_a_broken_rig_is_left_to_the_rules_that_name_it():
    no_number = item(clip(leftLowerArm=IDENTITY * np.nan, torso=turn(45)))
    no_body = assets.item(rig=assets.player(FAULTS["bow"][1]).only(["torso", "head"]))
    assert rules(no_number) == rules(no_body) == []
