"""The pose that results from items, contexts and seats, by the examples of the artist's guide."""

from dataclasses import replace

import numpy as np
import pytest

from support import assets
from support.assets import ARMS, LEGS
from tiedup_blender.model.errors import LimitError
from tiedup_blender.model.game.clip_names import SITUATIONS
from tiedup_blender.model.game.standards import BIPED, CLASSIC
from tiedup_blender.model.rig import Clip
from tiedup_blender.model.transforms import compose
from tiedup_blender.playback.pose.channels import channels, reduced
from tiedup_blender.playback.pose.layers import context_name, resolve, seats_of
from tiedup_blender.rigging.retarget import retargeted

PLAYER = assets.player()
EVERYTHING = (*ARMS, *LEGS, "body", "head")


def item(name, regions, clips, priority=30, **definition):
    rig = assets.player(*(assets.clip(clip, bones) for clip, bones in clips.items()))
    return assets.item({"display_name": name, "regions": regions, "pose_priority": priority} | definition, rig=rig)


def held_by(outcome, name):
    return {limb for limb, holder in outcome.holders.items() if holder == name}


def seat(blocked, *clips):
    furniture = assets.furniture(definition={"seats": [{"armature": "Player_main", "blocked_regions": blocked}]})
    rig = replace(furniture.seats[0], clips=(assets.clip("Idle", EVERYTHING), *clips))
    return seats_of(replace(furniture, seats=(rig,)))[0]


CUFFS = item("Cuffs", ["ARMS"], {"Idle": ARMS})
CHAINS = item("Chains", ["FEET"], {"Idle": LEGS}, movement_style="shuffle")
GAG = item("Gag", ["MOUTH"], {"Idle": []}, 10, animation_bones={"idle": []})
BLINDFOLD = item("Blindfold", ["EYES"], {"Idle": ["head"]}, 10)
HOOD = item("Hood", ["HEAD"], {"Idle": []}, blocked_regions=["HEAD", "EYES", "EARS"])
JACKET = item("Jacket", ["ARMS", "HANDS", "TORSO"], {"Idle": (*ARMS, "body"), "FullWalk": EVERYTHING}, 50)


def test_cuffs_hold_the_arms_over_an_artists_walk_cycle():
    walk = assets.context("stand_walk")
    outcome = resolve("WALK", [CUFFS], [assets.context("sit_idle"), walk])
    assert held_by(outcome, "Cuffs") == {"leftArm", "rightArm"}
    assert held_by(outcome, "Context stand_walk") == {"leftLeg", "rightLeg"}
    tracks = outcome.clip(PLAYER).tracks
    assert set(tracks) == {*ARMS, *LEGS, "head"}  # Minecraft has the head
    assert tracks["leftUpperLeg"] == pytest.approx(walk.rig.clips[0].tracks["leftUpperLeg"])
    assert np.allclose(tracks["leftLowerArm"], reduced(CUFFS.rig, CUFFS.rig.clips[0]).tracks["leftLowerArm"])


@pytest.mark.parametrize("situation", SITUATIONS)
def test_an_idle_alone_serves_in_every_situation_over_a_stand_in(situation):
    outcome = resolve(situation, [CUFFS])
    assert outcome.layers[1].clip.name == "Idle"
    context = SITUATIONS[situation].context
    assert outcome.holders.get("leftLeg") == (f"Context {context} (stand-in)" if context else None)


def test_the_fallback_chain_of_sitting_and_struggling():
    chain = ["FullSitStruggle", "SitStruggle", "FullStruggle", "Struggle", "FullSit", "Sit", "FullIdle", "Idle"]
    for index, expected in enumerate(chain):
        cuffs = item("Cuffs", ["ARMS"], dict.fromkeys([*sorted(chain[index:]), "SitIdle"], ARMS))
        assert resolve("SIT_STRUGGLE", [cuffs]).layers[1].clip.name == expected


def test_each_variant_can_be_chosen():
    names = ["Struggle", "Struggle.1", "Struggle.2"]
    cuffs = item("Cuffs", ["ARMS"], dict.fromkeys(names, ARMS))
    assert [resolve("STRUGGLE", [cuffs], variant=n).layers[1].clip.name for n in range(4)] == [*names, "Struggle"]


def test_a_jacket_waddles_on_free_legs_until_ankle_chains_take_them():
    assert held_by(resolve("WALK", [JACKET]), "Jacket") == {"leftArm", "rightArm", "body", "leftLeg", "rightLeg"}
    assert held_by(resolve("WALK", [JACKET, CHAINS]), "Chains") == {"leftLeg", "rightLeg"}


@pytest.mark.parametrize(
    ("name", "bones"), [("Idle", ARMS), ("FullIdle", EVERYTHING[:-1]), ("FullHeadIdle", EVERYTHING)]
)
def test_the_scope_of_a_clip_decides_which_free_limbs_it_moves(name, bones):
    layer = resolve("STAND", [item("Cuffs", ["ARMS"], {name: EVERYTHING})]).layers[1]
    assert set(layer.on(PLAYER).tracks) == set(bones)


def test_an_owner_keeps_its_limb_from_a_full_clip_of_higher_priority():
    outcome = resolve("STAND", [item("Sack", ["ARMS"], {"FullHeadIdle": EVERYTHING}, 90), GAG])
    assert outcome.holders["head"] == "Gag"
    assert np.allclose(outcome.clip(PLAYER).tracks["head"], np.eye(4))


def test_minecraft_still_moves_a_limb_that_its_item_does_not_key():
    shoes = item("Shoes", ["FEET"], {"Idle": []})
    assert resolve("LOOK", [GAG, CUFFS]).free == ["head"]
    assert "head" in resolve("LOOK", [GAG]).clip(PLAYER).moved
    thigh = channels(PLAYER, resolve("SPRINT", [shoes]).clip(PLAYER))["leftUpperLeg"]
    assert thigh.euler[0, 0] == pytest.approx(np.degrees(1.4))


@pytest.mark.parametrize("order", [1, -1])
def test_the_higher_priority_wins_a_limb(order):
    mittens = item("Mittens", ["HANDS"], {"Idle": ARMS[::-1]}, 20)
    outcome = resolve("STAND", [mittens, CUFFS][::order])
    assert (outcome.holders["leftArm"], outcome.conflicts) == ("Cuffs", [])
    assert np.allclose(outcome.clip(PLAYER).tracks["leftUpperArm"], CUFFS.rig.clips[0].tracks["leftUpperArm"])


def test_animation_bones_narrows_a_listed_clip_and_never_widens_it():
    clips = {"Idle": EVERYTHING, "Struggle": EVERYTHING}
    jacket = item("Jacket", ["ARMS", "TORSO"], clips, animation_bones={"idle": ["rightArm", "leftArm", "leftLeg"]})
    assert resolve("STAND", [jacket]).layers[1].limbs == ("rightArm", "leftArm")
    assert "body" not in resolve("STAND", [jacket]).clip(PLAYER).tracks
    assert resolve("STRUGGLE", [jacket]).layers[1].limbs == ("rightArm", "leftArm", "body")


def test_a_collar_changes_nothing():
    collar = item("Collar", ["NECK"], {"Idle": ["body"]})
    assert resolve("SNEAK", [collar]).holders == resolve("SNEAK", []).holders


def test_the_most_constraining_style_picks_the_context():
    hop, crawl, waddle = (item(style, ["LEGS"], {}, movement_style=style) for style in ("hop", "crawl", "waddle"))
    assert context_name("WALK", [waddle, CHAINS]) == "shuffle_walk"
    assert context_name("STAND", [hop, CHAINS]) == "hop_idle"
    assert context_name("WALK", [hop, crawl, waddle]) == "crawl_move"
    assert context_name("SIT", [crawl]) == "sit_idle"


def test_a_hood_blocks_a_blindfold_but_not_a_gag():
    sentence = "Blindfold and Hood cannot be worn together: Hood blocks EYES."
    assert resolve("STAND", [BLINDFOLD, HOOD, GAG]).conflicts == [sentence]
    tiara = item("Tiara", ["HEAD"], {"Idle": []}, blocked_regions=[])
    assert resolve("STAND", [tiara, BLINDFOLD]).conflicts == []
    assert resolve("STAND", [CUFFS, JACKET]).conflicts == ["Cuffs and Jacket cannot be worn together: both take ARMS."]


def test_a_cross_poses_the_limbs_and_hides_cuffs_but_not_a_blindfold():
    outcome = resolve("STAND", [CUFFS, BLINDFOLD], seat=seat(["ARMS", "HANDS", "LEGS", "FEET"]))
    assert outcome.hidden == (CUFFS,)
    assert held_by(outcome, "Blindfold") == {"head"}
    assert held_by(outcome, "Seat main") == {"leftArm", "rightArm", "leftLeg", "rightLeg", "body"}


def test_a_chair_leaves_the_arms_to_cuffs_and_keeps_the_rest():
    cuffs = item("Cuffs", ["ARMS"], {"FullIdle": EVERYTHING})
    outcome = resolve("SIT", [cuffs, GAG], seat=seat([]))
    assert outcome.hidden == ()
    assert held_by(outcome, "Seat main") == {"leftLeg", "rightLeg", "body", "head"}


def test_a_limb_that_the_seat_does_not_key_rides():
    outcome = resolve("STRUGGLE", [], seat=seat([], assets.clip("Struggle", ARMS)))
    assert channels(PLAYER, outcome.clip(PLAYER))["leftUpperLeg"].euler[0] == pytest.approx((81, 4.5, 18))


def test_a_seat_struggles_if_it_can():
    lively = seat([], assets.clip("Struggle", ARMS, 10))
    assert resolve("SIT_STRUGGLE", [], seat=lively).layers[0].clip.name == "Struggle"
    assert resolve("SIT", [], seat=lively).layers[0].clip.name == "Idle"
    assert resolve("STRUGGLE", [], seat=seat([])).layers[0].clip.name == "Idle"


def test_clips_from_a_template_are_said_to_be_missing():
    source = "tiedup:models/gltf/templates/handcuff_anims.glb"
    outcome = resolve("STAND", [item("Cuffs", ["ARMS"], {"Idle": ARMS}, animation_source=source)])
    assert outcome.notes == [f"Cuffs takes its clips from {source}, which is not here to show."]
    assert not set(outcome.clip(PLAYER).tracks) & set(ARMS)


def test_borrowed_clips_play_in_place_of_the_items_own():
    cuffs = item("Cuffs", ["ARMS"], {"Idle": ARMS, "Walk": ARMS}, animation_source="other:models/gltf/poses.glb")
    assert resolve("WALK", [cuffs]).layers[1].clip is None
    lent = assets.clip("Idle", ARMS[:2])
    outcome = resolve("WALK", [replace(cuffs, borrowed_clips=(lent,))])
    assert (outcome.layers[1].clip, outcome.layers[1].limbs, outcome.notes) == (lent, ("leftArm",), [])


def test_animations_may_map_a_name_to_another_clip():
    cuffs = item(
        "Cuffs", ["ARMS"], dict.fromkeys(["Idle", "Struggle", "Thrash"], ARMS), animations={"struggle": "Thrash"}
    )
    assert [resolve(name, [cuffs]).layers[1].clip.name for name in ("STAND", "STRUGGLE")] == ["Idle", "Thrash"]


def test_held_limbs_keep_their_turn_in_a_crouch_but_their_pivots_move():
    standing, crouching = (
        CLASSIC.skeleton.posed(resolve(name, [CUFFS]).clip(PLAYER).at(0))["leftLowerArm"] for name in ("RIDE", "CROUCH")
    )
    assert crouching[:3, :3] == pytest.approx(standing[:3, :3])
    assert (crouching - standing)[:3, 3] * 16 == pytest.approx((0, 0, -3.2 - 2 * 16 / 15))


def test_a_smaller_figure_shrinks_about_its_feet_and_moves_as_far():
    lowered = Clip("Idle", tracks={"body": compose([(0, -0.5, 0)])})
    place = seat([])
    outcome = resolve("STAND", [], seat=replace(place, rig=replace(place.rig, clips=(lowered,))))
    head = CLASSIC.skeleton.posed(outcome.clip(PLAYER, 15 / 16).at(0))["head"]
    assert head[:3, 3] * 16 == pytest.approx((0, 0, 24 * 15 / 16 - 8))


def test_loops_of_different_lengths_end_together():
    cuffs = replace(CUFFS, rig=assets.player(assets.clip("Walk", ARMS, 46)))
    clip = resolve("WALK", [cuffs], [assets.context()]).clip(PLAYER)
    assert clip.duration == pytest.approx(2.3)
    assert all(np.allclose(track[0], track[-1]) for track in clip.tracks.values())
    legs = clip.tracks["leftUpperLeg"]
    assert np.allclose(legs[:23], legs[23:46])
    assert not np.allclose(legs[0], legs[6])


def test_an_endless_clip_is_refused():
    endless = replace(assets.clip("Idle", ARMS, 1), times=np.array([0, 1e9]))
    with pytest.raises(LimitError, match="sampled frames"):
        resolve("STAND", [replace(CUFFS, rig=assets.player(endless))]).clip(PLAYER)


def test_items_of_either_skeleton_pose_a_rig_of_either():
    expected = resolve("WALK", [CUFFS]).clip(PLAYER)
    mixed = resolve("WALK", [retargeted(CUFFS, BIPED)])
    assert np.allclose(mixed.clip(PLAYER).tracks["leftLowerArm"], expected.tracks["leftLowerArm"], atol=1e-4)
    on_biped = BIPED.skeleton.skinning(mixed.clip(assets.player(skeleton=BIPED.skeleton)).at(0.25))
    on_classic = CLASSIC.skeleton.skinning(expected.at(0.25))
    assert on_biped["Hand_L"] == pytest.approx(on_classic["leftLowerArm"], abs=1e-4)
    assert on_biped["Leg_R"] == pytest.approx(on_classic["rightLowerLeg"], abs=1e-4)
