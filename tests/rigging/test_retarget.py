"""Poses survive the way from one skeleton to another, judged by an independent player."""

from dataclasses import replace

import numpy as np
import pytest

from support import assets, ef, exports, jars
from support.assets import ARMS, LEGS
from support.gltf import Glb, gap
from tiedup_blender.model import transforms
from tiedup_blender.model.game.standards import BIPED, CLASSIC
from tiedup_blender.model.kinds import Kind
from tiedup_blender.model.rig import Clip
from tiedup_blender.rigging.retarget import retarget_rig, retargeted
from tiedup_blender.templates.starters import STARTERS

CLOSE = 0.001
BIPEDS, CLASSICS = jars.variants(ef.BIPED), jars.variants(jars.CLASSIC)
TRUNK = ("body", "torso", "head")
DRAWN = [name for name in STARTERS if not name.startswith("blank")]


def walker():
    return exports.suit(assets.clip("Idle", ARMS + LEGS + TRUNK), assets.clip("FullWalk", (*LEGS, "body"), 10))


def bent(bone, degrees):
    return Clip("Idle", tracks={bone: jars.turn("X", degrees)[None]})


@pytest.mark.parametrize("source", ["armature", "glb"])
@pytest.mark.parametrize("variant", BIPEDS)
def test_the_biped_shows_what_the_artist_saw(tmp_path, variant, source):
    rig, figure = BIPEDS[variant]
    rest = {jars.ARMATURE: jars.armature(rig)} if source == "armature" else {jars.MODEL: jars.glb(rig)}
    item = walker()
    pack = exports.biped_pack(item, jars.jar(tmp_path, rest | {jars.CLIP: jars.clip(matrices=source == "glb")}), rig)
    for motion, clip, time in (
        ("IDLE", "Idle", 0),
        ("SWIM", "Idle", 0.5),
        ("WALK", "FullWalk", 0.15),
        ("RUN", "FullWalk", 0.4),
    ):
        assert gap(pack.vertices("test:cuffs", motion, time), exports.shown(item, clip, time, figure)) < CLOSE
    heads = Glb(pack.read(pack.item("test:cuffs")["model"])).heads()
    assert max(np.linalg.norm(heads[name] - rest[:3, 3]) for name, (_, rest) in rig.items()) < CLOSE


@pytest.mark.parametrize("variant", ["turned", "rolled", "t-pose"])
def test_without_the_jar_such_a_rig_would_be_wrong(variant):
    (rig, figure), item = BIPEDS[variant], walker()
    shown = exports.shown(item, "Idle", 0, figure)
    assert gap(exports.biped_pack(item, rig=rig).vertices("test:cuffs", "IDLE"), shown) > 0.1


@pytest.mark.parametrize("variant", BIPEDS)
def test_a_cuff_stays_on_its_forearm_at_rest(tmp_path, variant):
    rig, _ = BIPEDS[variant]
    pack = exports.biped_pack(assets.item(), jars.jar(tmp_path, {jars.ARMATURE: jars.armature(rig)}))
    wrist = rig["Hand_R"][1][:3, 3] + (1.094 - 14 / 16) * rig["Arm_R"][1][:3, 1]
    centres = Glb(pack.read("test:models/gltf/items/cuffs.glb")).vertices().reshape(2, -1, 3).mean(1)
    assert np.linalg.norm(centres - wrist, axis=1).min() < 0.03


@pytest.mark.parametrize("variant", CLASSICS)
def test_classic_goes_onto_the_mods_rest_pose(tmp_path, variant):
    (rig, figure), item = CLASSICS[variant], walker()
    files = exports.files(item, "", jars.jar(tmp_path, {jars.MODEL: jars.glb(rig)}))
    glb = Glb(files["assets/test/models/gltf/cuffs.glb"])
    assert gap(glb.vertices("PlayerArmature|Idle"), exports.shown(item, "Idle", 0, figure)) < CLOSE
    assert np.allclose(glb.heads()["leftLowerArm"], rig["leftLowerArm"][1][:3, 3], atol=CLOSE)
    assert glb.driven("PlayerArmature|FullWalk") == {*LEGS, "body"}


def test_classic_keeps_the_artists_rest_pose_without_a_jar():
    item = retargeted(assets.item(), CLASSIC, exports.skeleton(CLASSICS["t-pose"][0]))
    glb = Glb(exports.files(item, "classic")["assets/test/models/gltf/cuffs.glb"])
    assert np.allclose(glb.heads()["rightLowerArm"], np.array([9, 0, 23]) / 16, atol=CLOSE)


@pytest.mark.parametrize("variant", BIPEDS)
@pytest.mark.parametrize("standard", [CLASSIC, BIPED], ids=["classic", "biped"])
def test_a_scene_on_another_rest_pose_is_brought_to_the_assumed_one(standard, variant):
    rig, figure = (BIPEDS if standard is BIPED else CLASSICS)[variant]
    scene = retargeted(walker(), standard, exports.skeleton(rig))
    pack = exports.biped_pack(scene)
    for motion, clip in (("IDLE", "Idle"), ("WALK", "FullWalk")):
        assert gap(pack.vertices("test:cuffs", motion, 0.2), exports.shown(scene, clip, 0.2, figure.T)) < CLOSE


def test_a_rig_in_pixels_is_matched_in_size(tmp_path):
    rig = {
        name: (parent, rest * np.array([[1, 1, 1, 16]] * 3 + [[1] * 4])) for name, (parent, rest) in ef.BIPED.items()
    }
    item = walker()
    pack = exports.biped_pack(item, jars.jar(tmp_path, {jars.ARMATURE: jars.armature(rig)}), rig)
    assert gap(pack.vertices("test:cuffs", "IDLE") / 16, exports.shown(item, "Idle")) < CLOSE


@pytest.mark.parametrize(("degrees", "slide"), [(0, 0), (60, 0.0722), (90, 0.125), (140, 0.125)])
@pytest.mark.parametrize(
    ("bone", "filler", "upper"), [("leftLowerArm", "Elbow_L", "Arm_L"), ("rightLowerLeg", "Knee_R", "Thigh_R")]
)
@pytest.mark.parametrize("variant", ["plain", "all"])
def test_elbows_and_knees_slide_down_the_limb(tmp_path, variant, bone, filler, upper, degrees, slide):
    rig, _ = BIPEDS[variant]
    mod = jars.jar(tmp_path, {jars.ARMATURE: jars.armature(rig)})
    pose = exports.biped_pack(exports.suit(bent(bone, degrees)), mod).clip("test:cuffs/idle").pose(rig=rig)
    unslid = (pose[upper] @ ef.local_rest(rig, filler))[:3, 3]
    assert np.allclose(pose[filler][:3, 3] - unslid, (0, 0, -slide), atol=CLOSE)


def test_an_elbow_that_carries_the_item_stays_as_the_artist_saw_it():
    rig = assets.player(bent("Hand_R", 90), skeleton=BIPED.skeleton)
    item = assets.item(rig=rig, mesh=assets.box((6, -2, 18), "Elbow_R"))
    assert gap(exports.biped_pack(item).vertices("test:cuffs", "IDLE"), exports.shown(item, "Idle")) < CLOSE


def test_a_mod_whose_hand_hangs_from_the_elbow_bends_there(tmp_path):
    rig = {name: bone for name, bone in ef.BIPED.items() if not name.startswith(("Hand", "Tool"))}
    for side in "LR":
        rig |= {
            f"Hand_{side}": (f"Elbow_{side}", ef.BIPED[f"Hand_{side}"][1]),
            f"Tool_{side}": ef.BIPED[f"Tool_{side}"],
        }
    item = assets.item()
    pack = exports.biped_pack(item, jars.jar(tmp_path, {jars.ARMATURE: jars.armature(rig)}), rig)
    assert gap(pack.vertices("test:cuffs", "IDLE"), exports.shown(item, "Idle")) < CLOSE


def test_only_driven_limbs_get_tracks():
    rig = retarget_rig(assets.player(bent("leftLowerArm", 40)), BIPED, exports.skeleton(BIPEDS["t-pose"][0]))
    assert set(rig.clips[0].tracks) == {"Arm_L", "Hand_L", "Elbow_L"}


@pytest.mark.parametrize("variant", ["plain", "all"])
def test_a_seated_player_stays_in_its_place(tmp_path, variant):
    (rig, _), block = BIPEDS[variant], assets.furniture(("left", "right"))
    pack = exports.biped_pack(block, jars.jar(tmp_path, {jars.ARMATURE: jars.armature(rig)}))
    definition = pack.furniture("test:block")
    glb = Glb(pack.read(definition["model"]))
    for seat, entry in zip(block.seats, definition["seats"], strict=True):
        node = next(i for i, each in enumerate(glb.nodes) if each["name"] == entry["armature"])
        placement = jars.TO_BLENDER @ glb.matrices()[node] @ jars.TO_BLENDER.T
        hand = placement @ pack.clip(entry["sit_animation"]).pose(rig=rig)["Hand_L"][:, 3]
        skinning = seat.skeleton.skinning(seat.clips[0].at(0))["leftLowerArm"]
        assert np.allclose(hand, seat.placement @ skinning @ ef.BIPED["Hand_L"][1][:, 3], atol=CLOSE)


@pytest.mark.thorough
@pytest.mark.parametrize("name", DRAWN)
def test_every_starter_exports_to_both_targets(name):
    asset = STARTERS[name].make()
    for authored in (asset, retargeted(asset, BIPED)):
        for target in ("classic", "biped"):
            found = exports.findings(authored, target, "", jars.COMMAND)
            expected = {"target.unsupported"} if (asset.kind, target) == (Kind.CONTEXT, "biped") else set()
            assert {rule for rule, each in found.items() if each.severity != "note"} == expected
        pack = exports.biped_pack(authored)
        if asset.kind is Kind.ITEM and asset.rig.clip("Idle").moved:
            assert gap(pack.vertices(str(asset.location), "IDLE"), exports.shown(asset, "Idle")) < CLOSE
        else:
            assert pack.files


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_comes_back_from_the_biped_unchanged(name):
    asset = STARTERS[name].make()
    back = retargeted(retargeted(asset, BIPED), CLASSIC)
    assert np.allclose(back.mesh.positions, asset.mesh.positions)
    for bone in asset.mesh.bones:
        assert np.allclose(back.mesh.weights_on([bone]).sum(1), asset.mesh.weights_on([bone]).sum(1))
    for old, new in zip(asset.player_rigs, back.player_rigs, strict=True):
        for before, after in zip(old.clips, new.clips, strict=True):
            assert set(after.tracks) == set(before.tracks)
            assert all(transforms.near(track, after.tracks[bone]) for bone, track in before.tracks.items())


@pytest.mark.parametrize(
    ("joints", "weighted", "lost"),
    [
        (["Arm_L", "Hand_L", "Elbow_L"], "Hand_L", None),
        (["Torso"], "Torso", None),
        (["Shoulder_L"], "Hand_L", "Shoulder_L"),
        (["Tool_R"], "Hand_L", "Tool_R"),
        (["Elbow_L"], "Elbow_L", "Elbow_L"),
        (["Torso", "Chest"], "Hand_L", "Torso"),
        (["Chest"], "Torso", "Torso"),
    ],
)
def test_classic_warns_of_what_it_cannot_carry(joints, weighted, lost):
    rig = assets.player(assets.clip("Idle", joints), skeleton=BIPED.skeleton)
    item = replace(exports.suit(), rig=rig, mesh=assets.box((-6, 0, 14), weighted))
    warning = exports.findings(item, "classic").get("target.unsupported")
    assert lost in warning.message if lost else warning is None
    if weighted == "Hand_L" or not lost:
        glb = Glb(exports.files(item, "classic")["assets/test/models/gltf/cuffs.glb"])
        assert gap(glb.vertices("PlayerArmature|Idle"), exports.shown(item, "Idle")) < CLOSE
