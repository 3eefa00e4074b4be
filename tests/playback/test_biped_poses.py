"""The pose that results on the biped, against the clip files that an export writes."""

from dataclasses import replace

import numpy as np
import pytest

from support import assets
from support.assets import ARMS, LEGS
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.exporting.targets.biped_clips import baked, clip_files
from tiedup_blender.model.game.clip_names import SITUATIONS
from tiedup_blender.model.game.standards import BIPED
from tiedup_blender.model.rig import Rig
from tiedup_blender.playback.pose.viewing import Cast, view

ON_BIPED = Rig(skeleton=BIPED.skeleton)
EVERYTHING = (*ARMS, *LEGS, "body", "torso", "head")


def item(name, regions, clips, **definition):
    rig = assets.player(*(assets.clip(clip, bones) for clip, bones in clips.items()))
    made = assets.item({"display_name": name, "regions": regions} | definition, rig=rig)
    return target_for("biped", "", "").define(made)


def outcome_of(situation, *worn, clip=""):
    return view(Cast(BIPED, worn), situation, clip).outcome


@pytest.mark.parametrize("situation", ["STAND", "WALK", "SIT", "CROUCH"])
@pytest.mark.parametrize("regions", [["ARMS"], ["LEGS"], ["ARMS", "TORSO"], ["LEGS", "WAIST"]])
def test_it_is_what_the_bound_file_holds_within_its_mask(situation, regions):
    worn = item("Item", regions, {"Idle": EVERYTHING, "FullWalk": EVERYTHING, "KneelIdle": LEGS + ARMS})
    entry = worn.definition["animations"]["living_motions"][SITUATIONS[situation].motion]
    (file,) = (file for file in clip_files(worn) if file.id == entry["animation"])
    written = baked(file, worn.meshes, BIPED.skeleton).at(0)
    wanted = BIPED.skeleton.posed({joint: written[joint] for joint in entry.get("joints", written)})
    found = BIPED.skeleton.posed(outcome_of(situation, worn).clip(ON_BIPED).at(0))
    assert [joint for joint in wanted if not np.allclose(found[joint], wanted[joint])] == []


def test_a_mask_may_take_part_of_a_limb():
    masked = {"living_motions": {"IDLE": {"joints": ["Hand_L"]}}}
    outcome = outcome_of("STAND", item("Cuffs", ["ARMS"], {"Idle": ARMS}, animations=masked))
    assert (list(outcome.clip(ON_BIPED).tracks), outcome.holders) == (["Hand_L"], {"leftArm": "Cuffs"})


def test_overlays_go_over_a_full_body_clip_and_the_higher_priority_wins():
    sack = item("Sack", ["LEGS"], {"FullIdle": EVERYTHING}, pose_priority=90)
    cuffs, mittens = (item(name, ["ARMS"], {"Idle": ARMS}, pose_priority=n) for name, n in (("Cuffs", 9), ("Mitts", 1)))
    holders = outcome_of("STAND", mittens, sack, cuffs).holders
    assert (holders["leftArm"], holders["leftLeg"]) == ("Cuffs", "Sack")


def test_of_two_items_with_one_priority_the_earlier_poses_the_limb():
    cuffs, mittens = (item(name, ["ARMS"], {"Idle": ARMS}, pose_priority=9) for name in ("Cuffs", "Mittens"))
    assert outcome_of("STAND", cuffs, mittens).holders["leftArm"] == "Cuffs"
    assert outcome_of("STAND", mittens, cuffs).holders["leftArm"] == "Mittens"


def test_it_says_when_limbs_come_free_or_a_clip_is_elsewhere():
    cuffs = item("Cuffs", ["ARMS"], {"Idle": ARMS})
    animations = {"living_motions": {"IDLE": {"animation": "tiedup:cuffed"}}}
    cuffs = replace(cuffs, definition=cuffs.definition | {"animations": animations})
    assert outcome_of("WALK", cuffs).notes == ["Cuffs binds no clip to WALK, so the limbs come free."]
    assert outcome_of("STAND", cuffs).notes == ["Cuffs plays tiedup:cuffed, which is not here to show."]


def test_only_a_bound_clip_can_be_chosen():
    cuffs = item("Cuffs", ["ARMS"], dict.fromkeys(["Idle", "Walk", "Struggle"], ARMS))
    seen = view(Cast(BIPED, [cuffs]), "STAND", "Walk")
    assert (seen.clips, seen.playing) == (["Idle", "Walk"], ["Walk"])
    assert outcome_of("STRUGGLE", cuffs).notes == ["The biped has no known motion for struggling, so this is IDLE."]
