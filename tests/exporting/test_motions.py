"""Which clip the biped gets in each motion, and which limbs it holds there."""

import json
from dataclasses import replace

import pytest

from support import assets, ef, exports
from support.assets import ARMS, LEGS
from support.gltf import gap
from tiedup_blender.checking.check import check_path
from tiedup_blender.importing.editable import editable
from tiedup_blender.importing.packs import read_path
from tiedup_blender.model.game.motion_table import motions_in_words
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.rig import Clip
from tiedup_blender.model.transforms import IDENTITY

STANDING = {"IDLE", "FALL", "FLOAT", "CREATIVE_IDLE", "CREATIVE_FLY"}
WALKING, RIDING = {"WALK", "RUN"}, {"SIT", "MOUNT"}
OFF_THE_FEET = {"SWIM", "CLIMB", "SLEEP", "FLY", "DEATH"}
ACTIONS = {"DIGGING", "EAT", "DRINK", "BLOCK", "BLOCK_SHIELD", "AIM", "RELOAD", "SHOT", "SPECTATE"}
EVERY = STANDING | WALKING | RIDING | OFF_THE_FEET | ACTIONS | {"SNEAK", "KNEEL"}
ARM_JOINTS = {f"{joint}_{side}" for joint in ("Shoulder", "Arm", "Elbow", "Hand") for side in "LR"}
LEG_JOINTS = {f"{joint}_{side}" for joint in ("Thigh", "Leg", "Knee") for side in "LR"}
WHOLE_BODY = None
IDLE, FULL_IDLE = assets.clip("Idle", ARMS), assets.clip("FullIdle", (*ARMS, *LEGS, "body"))


def item(*clips, motions=None, **definition):
    stated = {"animations": {"living_motions": motions}} if motions else {}
    if not any(clip.name == "Idle" for clip in clips):
        clips = (Clip("Idle"), *clips)
    return assets.item(definition | stated, rig=assets.player(*clips))


def entries(pack):
    return pack.item("test:cuffs").get("animations", {}).get("living_motions", {})


def bound(asset):
    """For each clip's file, the motions that play it and the joints that it holds there."""
    pack, found = exports.biped_pack(asset), {}
    for motion, entry in entries(pack).items():
        joints = set(entry["joints"]) if entry["mode"] == "OVERLAY" else WHOLE_BODY
        motions, held = found.setdefault(entry["animation"].removeprefix("test:cuffs/"), (set(), joints))
        assert held == joints
        assert not entry["animation"].startswith("test:") or (joints or set()) <= set(
            pack.clip(entry["animation"]).tracks
        )
        motions.add(motion)
    return found


def test_a_pose_holds_in_every_motion_that_is_a_state():
    assert bound(item(IDLE)) == {"idle": (EVERY, ARM_JOINTS)}


def test_each_posture_has_its_motions():
    clips = (assets.clip(name, ARMS) for name in ("Walk", "Sneak", "Sit", "SitIdle", "Kneel", "Crawl"))
    assert {name: motions for name, (motions, _) in bound(item(IDLE, *clips)).items()} == {
        "idle": STANDING | OFF_THE_FEET | ACTIONS,
        "walk": WALKING,
        "sneak": {"SNEAK"},
        "kneel": {"KNEEL"},
        "sit_idle": RIDING,
    }


def test_a_full_clip_is_masked_to_the_items_own_limbs_where_the_legs_have_other_work():
    assert bound(item(IDLE, FULL_IDLE)) == {
        "full_idle": (STANDING | WALKING | {"SNEAK", "KNEEL"}, WHOLE_BODY),
        "full_idle-overlay": (RIDING | OFF_THE_FEET | ACTIONS, ARM_JOINTS),
    }
    assert bound(item(FULL_IDLE, assets.clip("FullSit", ARMS + LEGS)))["full_sit"] == (RIDING, WHOLE_BODY)


def test_the_turn_of_a_body_that_is_not_the_items_does_not_reach_its_legs():
    mesh = assets.box((2, 0, 2), "rightLowerLeg")
    turned = replace(item(FULL_IDLE, regions=["LEGS"]), mesh=mesh)
    upright = replace(item(Clip("Idle", tracks={bone: FULL_IDLE.tracks[bone] for bone in LEGS})), mesh=mesh)
    pack = exports.biped_pack(turned)
    assert gap(pack.vertices("test:cuffs", "SWIM"), exports.shown(upright, "Idle")) < 0.001
    assert gap(pack.vertices("test:cuffs", "IDLE"), exports.shown(turned, "FullIdle")) < 0.001


@pytest.mark.parametrize(
    ("regions", "lists", "joints"),
    [
        (["ARMS"], {}, ARM_JOINTS),
        (["ARMS", "FEET"], {"walk": []}, ARM_JOINTS | LEG_JOINTS),
        (["ARMS", "FEET"], {"idle": ["leftLeg", "rightLeg", "head"]}, LEG_JOINTS),
        (["ARMS", "FEET"], {"Idle": ["leftLeg", "rightLeg"]}, LEG_JOINTS),
        (["WAIST"], {"idle": ["body"]}, {"Torso", "Chest"}),
    ],
)
def test_an_item_holds_what_its_regions_and_animation_bones_give_it(regions, lists, joints):
    everything = assets.clip("Idle", CLASSIC.skeleton.names)
    assert bound(item(everything, regions=regions, animation_bones=lists)) == {"idle": (EVERY, joints)}


@pytest.mark.parametrize("definition", [{"regions": ["NECK"]}, {"regions": ["WAIST"], "animation_bones": {"idle": []}}])
def test_an_idle_with_every_bone_keyed_at_rest_may_hold_nothing(definition):
    asset = item(Clip("Idle", tracks=dict.fromkeys(CLASSIC.skeleton.names, IDENTITY[None])), **definition)
    pack = exports.biped_pack(asset)
    assert not entries(pack)
    assert not [path for path in pack.files if "animmodels" in path]
    assert not {"clip.unbound", "target.unconfirmed"} & set(exports.findings(asset, "biped"))


def test_a_clip_that_is_given_no_limb_frees_them_and_says_so():
    asset = item(IDLE, assets.clip("Walk", ARMS, 10), animation_bones={"walk": []})
    assert bound(asset) == {"idle": (EVERY - WALKING, ARM_JOINTS)}
    assert "plays Walk: the item's" in exports.findings(asset, "biped")["clip.unbound"].message


def test_a_full_clip_that_is_denied_a_limb_is_an_overlay_on_the_rest():
    lists = {"fullwalk": ["leftLeg", "rightLeg"]}
    found = bound(item(IDLE, assets.clip("FullWalk", ARMS + LEGS, 10), animation_bones=lists))
    assert found["full_walk"] == (WALKING, LEG_JOINTS)


@pytest.mark.parametrize("animations", [{"idle": "Walk"}, {"living_motions": {"FALL": {"animation": "Walk"}}}])
def test_a_gait_never_freezes_in_a_still_motion(animations):
    pack = exports.biped_pack(
        item(IDLE, assets.clip("Walk", ARMS, 10), assets.clip("Sneak", ARMS, 10), animations=animations)
    )
    commands = {motion: pack.clip(entry["animation"]).command for motion, entry in entries(pack).items()}
    gaits = {motion for motion, command in commands.items() if command.endswith("MovementAnimation")}
    assert gaits - {"SWIM", "CREATIVE_FLY"} == WALKING | {"SNEAK"}
    assert pack.clip(entries(pack)["FALL"]["animation"]).duration == 0.5


def test_what_is_bound_to_idle_stands_in_for_a_missing_pose():
    asset = item(motions={"IDLE": {"animation": "tiedup:cuffed"}})
    assert bound(asset) == {"tiedup:cuffed": (EVERY, ARM_JOINTS)}
    whole = entries(exports.biped_pack(item(motions={"IDLE": {"animation": "tiedup:full_cuffed"}})))
    assert {motion for motion, entry in whole.items() if entry["mode"] == "OVERLAY"} == RIDING | OFF_THE_FEET | ACTIONS


@pytest.mark.parametrize(
    ("entry", "rule"),
    [
        ({"animation": "Idel"}, "overlay.binding"),
        ({"animation": "Pose", "mode": "overlay!"}, "overlay.binding"),
        ({"animation": "Pose", "mode": "FULL_BODY"}, "overlay.mode"),
        ({"animation": "Pose", "joints": ["Root", "Arm_L"]}, "overlay.root"),
        ({"animation": "Pose", "joints": ["Head", "Arm_L"]}, "overlay.joints"),
    ],
)
@pytest.mark.parametrize("motions", [["IDLE"], sorted(EVERY)], ids=["followed", "repeated"])
def test_one_mistake_in_many_motions_is_one_finding(entry, rule, motions):
    asset = item(assets.clip("Pose", ARMS), motions=dict.fromkeys(motions, entry))
    found = exports.review(asset, exports.target_for("biped"))
    assert [finding.rule for finding in found if finding.rule.startswith("overlay.")] == [rule]


def test_a_binding_that_cannot_play_is_a_warning():
    never = exports.findings(
        item(IDLE, motions={name: {"animation": "Idle"} for name in ("JUMP", "INACTION")}), "biped"
    )
    assert "JUMP and INACTION" in never["overlay.binding"].message
    assert never["overlay.binding"].severity == "warning"
    eating = {"animation": "FullIdle"}
    assert "overlay.mode" not in exports.findings(item(FULL_IDLE, motions={"EAT": eating}), "biped")
    whole = exports.findings(item(FULL_IDLE, motions={"EAT": eating | {"mode": "FULL_BODY"}}), "biped")
    assert "to EAT without" in whole["overlay.mode"].message


def imported(files, folder):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    (asset,) = editable(read_path(folder))
    return asset


@pytest.mark.parametrize(
    "original",
    [
        item(IDLE, FULL_IDLE, assets.clip("SitIdle", ARMS), assets.clip("FullKneel", ARMS + LEGS)),
        item(FULL_IDLE, regions=["ARMS", "LEGS", "TORSO"]),
        item(IDLE, assets.clip("Walk", ARMS, 10), motions={"FALL": {"animation": "Walk"}}),
        item(assets.clip("Idle", ARMS + LEGS)),
        item(IDLE, animation_bones={"idle": []}),
        item(IDLE, animation_bones={"idle": ["leftArm"]}),
    ],
)
def test_import_gives_the_same_bindings_again(original, tmp_path):
    pack = exports.biped_pack(original)
    again = exports.biped_pack(imported(pack.files, tmp_path))
    assert (entries(again), set(again.files)) == (entries(pack), set(pack.files))
    for motion in {"IDLE", "SWIM", "FALL"} & set(entries(pack)):
        assert gap(again.vertices("test:cuffs", motion, 0.2), pack.vertices("test:cuffs", motion, 0.2)) < 0.001


@pytest.mark.fires("overlay.missing")
def test_a_pack_that_binds_five_motions_keeps_them_and_gains_the_rest(tmp_path):
    pack = exports.biped_pack(item(IDLE, assets.clip("FullWalk", ARMS + LEGS, 10)))
    five = {motion: entries(pack)[motion] for motion in ("IDLE", "WALK", "RUN", "SNEAK", "SWIM")}
    definition = pack.item("test:cuffs") | {"animations": {"living_motions": five}}
    asset = imported(pack.files | {"data/test/tiedup_items/cuffs.json": json.dumps(definition).encode()}, tmp_path)
    (note,) = (finding for finding in check_path(tmp_path) if finding.rule.startswith("overlay."))
    assert "KNEEL, SIT, MOUNT, FALL, FLOAT and 15 more" in note.message
    assert "animations" not in asset.definition
    assert entries(ef.Pack(exports.files(asset, "biped"))) == entries(pack)


def test_a_long_list_of_motions_is_shortened_without_hiding_an_exception():
    assert motions_in_words(sorted(EVERY)) == "Every motion"
    assert motions_in_words(["SIT", *ACTIONS]) == "SIT, eating, aiming and the arms' other actions"
    assert motions_in_words(["SIT", "EAT"]) == "SIT, EAT"
