"""Bindings, clip files and the rules about them."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from support import assets, ef, exports, jars
from support.assets import ARMS, LEGS
from support.gltf import Glb, gap
from tiedup_blender.checking.check import check_path
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.clip_ids import clip_ids
from tiedup_blender.model.game.clip_names import SCOPED_ITEM_CLIPS
from tiedup_blender.model.game.fields import merged, nested
from tiedup_blender.model.game.locations import is_location
from tiedup_blender.model.game.motions import bindings, clip_for, conventional_name
from tiedup_blender.model.rig import Clip, Rig

ARM_MASK = {f"{joint}_{side}" for joint in ("Shoulder", "Arm", "Elbow", "Hand") for side in "LR"}
IDLE = assets.clip("Idle", ARMS)


def cuffs(*clips, **animations):
    return assets.item({"animations": animations} if animations else None, rig=assets.player(IDLE, *clips))


def motions(item):
    return exports.biped_pack(item).item("test:cuffs")["animations"]["living_motions"]


def biped_rules(asset):
    return {rule: each for rule, each in exports.findings(asset, "biped").items() if rule.startswith("overlay.")}


def test_motions_follow_the_fallback_chain():
    bound = motions(cuffs(assets.clip("Walk", ARMS, 10), assets.clip("FullWalk", ARMS + LEGS, 10)))
    assert bound["WALK"] == bound["RUN"] == {"animation": "test:cuffs/full_walk", "mode": "FULL_BODY"}
    assert bound["IDLE"] == bound["SNEAK"] == bound["SWIM"]
    assert (bound["IDLE"]["mode"], set(bound["IDLE"]["joints"])) == ("OVERLAY", ARM_MASK)


def test_a_pose_is_two_equal_keys_for_each_listed_joint():
    clip = exports.biped_pack(cuffs()).clip("test:cuffs/idle")
    assert set(clip.tracks) == ARM_MASK
    assert all(t["time"] == [0, 1] and t["transform"][0] == t["transform"][1] for t in clip.tracks.values())
    assert clip.command == (
        "(0.15#F,true#Z,test:cuffs/idle#java.lang.String,tiedup:biped#com.tiedup.remake.rig.armature.Armature)"
        "#com.tiedup.remake.rig.anim.types.StaticAnimation"
    )


@pytest.mark.parametrize(
    ("name", "frames", "clip_class"),
    [("FullWalk", 10, "Movement"), ("Sneak", 10, "Movement"), ("Sneak", 0, "Static"), ("Struggle", 20, "Static")],
)
def test_a_gait_is_a_movement_animation(name, frames, clip_class):
    item = cuffs(assets.clip(name, ARMS, frames))
    clip = exports.biped_pack(item).clip(list(clip_ids(item).values())[1])
    assert clip.command.endswith(f".{clip_class}Animation")


def test_a_loop_with_a_seam_is_closed():
    walk = assets.clip("Walk", ARMS, 10)
    cut = replace(walk, times=walk.times[:6], tracks={bone: track[:6] for bone, track in walk.tracks.items()})
    track = exports.biped_pack(cuffs(cut)).clip("test:cuffs/walk").tracks["Arm_L"]
    assert (track["time"][-1], track["transform"][-1]) == (0.3, track["transform"][0])


def test_an_overlay_gives_the_roots_turn_to_the_trunk():
    mesh = assets.join([assets.box((0, 0, 13), "body"), assets.box((6, 0, 14), "rightLowerArm")])
    item = replace(exports.suit(assets.clip("Idle", ["body"]), definition={"regions": ["TORSO"]}), mesh=mesh)
    pack = exports.biped_pack(item)
    assert motions(item)["IDLE"]["joints"] == list(pack.clip("test:cuffs/idle").tracks) == ["Torso", "Chest"]
    assert gap(pack.vertices("test:cuffs", "IDLE"), exports.shown(item, "Idle")) < 0.001


@pytest.mark.parametrize("idle", [Clip("Idle"), Clip("Idle", tracks={"body": jars.turn("X", 0)[None]})])
def test_an_item_that_forces_no_pose_has_no_clip(idle):
    item = assets.item({"animations": "auto"}, rig=assets.player(idle))
    pack = exports.biped_pack(item)
    assert "animations" not in pack.item("test:cuffs")
    assert not [path for path in pack.files if "animmodels" in path]
    assert not {"target.unconfirmed", "clip.unbound"} & set(exports.findings(item, "biped"))


def test_the_glb_keeps_a_one_key_idle():
    item = assets.item(rig=assets.player(assets.clip("Idle", ARMS, 5), assets.clip("Struggle", ARMS, 20)))
    glb = Glb(exports.biped_pack(item).read("test:models/gltf/items/cuffs.glb"))
    assert list(glb.animations) == ["PlayerArmature|Idle"]
    assert {len(times) for _, _, times, _ in glb.channels("PlayerArmature|Idle")} == {1}


@pytest.mark.fires("clip.unbound")
def test_a_clip_with_no_motion_is_written_with_a_note():
    item = assets.item()
    assert exports.biped_pack(item).clip("test:cuffs/struggle").duration == 1
    assert "Struggle" in exports.findings(item, "biped")["clip.unbound"].message
    assert "clip.unbound" not in exports.findings(cuffs(), "biped")


def test_variants_bind_the_first_whatever_their_numbers():
    item = assets.item(rig=assets.player(assets.clip("Idle.7", ARMS[:2]), assets.clip("Idle.3", ARMS)))
    assert motions(item)["IDLE"]["animation"] == "test:cuffs/idle_1"
    assert set(exports.biped_pack(item).clip("test:cuffs/idle_1").tracks) == ARM_MASK


def test_overrides_and_typed_motions():
    stated = {
        "FALL": {"animation": "Struggle"},
        " walk ": {"animation": "tiedup:full_limp"},
        "SWIM": {"joints": ["Arm_L"]},
        "RUN": {"animation": "other:pose"},
    }
    item = cuffs(assets.clip("Struggle", ARMS, 20), living_motions=stated, equip_sound="tiedup:chain")
    bound = motions(item)
    assert (bound["FALL"]["animation"], bound["FALL"]["mode"]) == ("test:cuffs/struggle", "OVERLAY")
    assert bound["WALK"] == {"animation": "tiedup:full_limp", "mode": "FULL_BODY"}
    assert bound["SWIM"] == {"animation": "test:cuffs/idle", "mode": "OVERLAY", "joints": ["Arm_L"]}
    assert set(bound["RUN"]["joints"]) == ARM_MASK
    assert exports.biped_pack(item).item("test:cuffs")["animations"]["equip_sound"] == "tiedup:chain"
    assert {each.motion: each.clip and each.clip.name for each in bindings(item)}["FALL"] == "Struggle"
    assert set(exports.findings(item, "biped")) == {"target.unconfirmed"}


def test_the_classic_name_mapping_chooses_the_clip():
    item = cuffs(assets.clip("Wobble", ARMS, 10), walk="PlayerArmature|Wobble")
    assert motions(item)["RUN"]["animation"] == "test:cuffs/wobble"
    assert list(exports.biped_pack(item).item("test:cuffs")["animations"]) == ["living_motions"]


def test_a_one_shot_never_loops_even_if_its_clip_is_bound_too():
    pack = exports.biped_pack(cuffs(assets.clip("Flinch", ARMS, 5), on_equip="Flinch", on_unequip="Idle"))
    animations = pack.item("test:cuffs")["animations"]
    assert animations["on_equip"] == "test:cuffs/flinch"
    for key in ("on_equip", "on_unequip"):
        assert f"false#Z,{animations[key]}#" in pack.clip(animations[key]).command
    assert "true#Z" in pack.clip("test:cuffs/idle").command


@pytest.mark.parametrize("name", ["data", "pov", "gear/data"])
def test_ids_are_valid_distinct_and_avoid_reserved_folders(name):
    item = replace(cuffs(*(assets.clip(each, ARMS) for each in ("My Pose", "my_pose", "Поза", "../x", "?"))), id=name)
    ids = [*clip_ids(item).values(), *clip_ids(assets.furniture(("Data", "data", "pov"), id=name)).values()]
    assert len(set(ids)) == len(ids) == 9
    assert all(is_location(each) and not {"data", "pov"} & set(each[5:].split("/")[:-1]) for each in ids)


def test_a_clips_name_can_be_told_from_its_id():
    item = cuffs(*(assets.clip(f"{name}.{n}", ARMS) for name in SCOPED_ITEM_CLIPS[1:] for n in (1, 2)))
    for clip, clip_id in clip_ids(item).items():
        assert conventional_name(clip_id) == clip.name
        assert clip_for(item, clip_id) is clip_for(item, clip.name) is clip
    assert conventional_name("x:cuffs_pose", ["IDLE", "WALK"]) == "Idle"
    assert conventional_name("x:hobble", ["WALK", "RUN"], full_body=True) == "FullWalk"
    assert conventional_name("x:sprint", ["RUN"]) == "Sprint"


def test_seats_get_their_idle_and_the_frame_keeps_its_clips():
    block = assets.furniture()
    seat = replace(block.seats[0], clips=(*block.seats[0].clips, assets.clip("Enter", LEGS, 20)))
    block = replace(block, seats=(seat,))
    pack = exports.biped_pack(block)
    definition = pack.furniture("test:block")
    assert definition["seats"][0]["sit_animation"] == "test:block/main/idle"
    assert "false#Z" in pack.clip("test:block/main/enter").command
    assert list(Glb(pack.read(definition["model"])).animations) == ["Furniture_Armature|Idle", "Player_main|Idle"]
    assert "main/enter" in exports.findings(block, "biped")["clip.unbound"].message


@pytest.mark.fires("target.unsupported")
def test_a_context_is_only_a_clip():
    pack = exports.biped_pack(assets.context())
    assert list(pack.files) == ["assets/test/animmodels/animations/contexts/stand_walk.json"]
    assert "replaces nothing" in exports.findings(assets.context(), "biped")["target.unsupported"].message


def test_an_animation_source_is_left_out_with_a_warning():
    item = assets.item({"animation_source": "other:models/gltf/handcuff_anims.glb"}, rig=assets.player())
    assert not {"animation_source", "animation_bones"} & set(exports.biped_pack(item).item("test:cuffs"))
    assert "handcuff_anims" in exports.findings(item, "biped")["target.unsupported"].message


def test_classic_leaves_out_the_bipeds_fields_with_a_warning():
    item = cuffs(on_equip="Idle", living_motions={"FALL": {"animation": "Idle"}}, idle="Idle")
    assert target_for("classic").define(item).definition["animations"] == {"idle": "Idle"}
    assert "on_equip" in exports.findings(item, "classic")["target.unsupported"].message
    assert "target.unsupported" not in exports.findings(cuffs(idle="Idle"), "classic")


def test_a_typed_constructor_is_the_pattern_and_counts_as_confirmed():
    typed = f'  "invocation_command": "{jars.COMMAND.replace(",", ", ")}",'
    assert "target.unconfirmed" in exports.findings(cuffs(), "biped")
    assert "target.unconfirmed" not in exports.findings(cuffs(), "biped", "", typed)
    clip = ef.Pack(exports.files(cuffs(), "biped", "", typed)).clip("test:cuffs/idle")
    assert clip.command == jars.COMMAND.replace("tiedup:bound_idle", "test:cuffs/idle")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(("biped", "", "StaticAnimation"), "not a clip constructor"), (("new",), "classic and biped")],
)
def test_a_wrong_choice_is_refused(arguments, words):
    with pytest.raises(TiedUpError, match=words):
        target_for(*arguments)


def test_the_biped_installs_in_one_place():
    (place,) = target_for("biped").destinations(Path("game"), Path("world"))
    assert (place.folder, place.halves) == (Path("game/config/tiedup/packs"), ("assets", "data"))


@pytest.mark.parametrize(
    ("rule", "entry"),
    [
        ("overlay.mode", {"mode": "FULL_BODY"}),
        ("overlay.root", {"joints": ["Root", "Arm_L"]}),
        ("overlay.joints", {"joints": ["arm_l", "Head"]}),
    ],
)
def test_an_overlay_fault_is_found_once_and_fixed(rule, entry):
    item = cuffs(living_motions={"IDLE": entry})
    found = biped_rules(item)
    assert list(found) == [rule]
    fix = found[rule].fix
    assert fix.value in ("OVERLAY", ["Arm_L"])
    assert not biped_rules(replace(item, definition=merged(item.definition, nested(fix.path, fix.value))))


def test_a_full_pose_is_meant_to_take_the_whole_body():
    assert not biped_rules(cuffs(assets.clip("FullSneak", ARMS)))


@pytest.mark.parametrize(
    "animations",
    [
        {"living_motions": ["IDLE"]},
        {"living_motions": {"IDLE": "Idle"}},
        {"living_motions": {"FALL": {"animation": "Idel"}}},
        {"living_motions": {"FALL": {"animation": "Bad Name:x"}}},
        {"living_motions": {"IDLE": {"mode": "overlay!"}}},
        {"living_motions": {"SNEAKK": {"animation": "Idle"}}},
        {"on_equip": "Gone"},
    ],
)
@pytest.mark.fires("overlay.binding")
def test_a_malformed_binding_is_reported(animations):
    assert list(biped_rules(cuffs(**animations))) == ["overlay.binding"]


@pytest.mark.parametrize("target", ["classic", "biped"])
@pytest.mark.parametrize("junk", [None, 3, "x", [], [3], {"living_motions": {"A": {"animation": 3, "joints": 4}}}])
def test_a_broken_asset_still_gets_findings(target, junk):
    fields = dict.fromkeys(("animations", "seats", "regions", "model", "animation_source"), junk)
    for asset in (assets.item(fields), assets.furniture(definition=fields), assets.context()):
        assert "rig.missing" in exports.findings(replace(asset, rig=Rig(), id="Not An Id"), target)


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        (lambda entry: None, []),
        (lambda entry: entry.pop("mode"), ["overlay.mode"]),
        (lambda entry: entry.update(mode="FULL_BODY"), ["overlay.mode"]),
        (lambda entry: entry["joints"].append("Root"), ["overlay.root"]),
        (lambda entry: entry["joints"].append("Head"), ["overlay.joints"]),
        (lambda entry: entry.pop("joints"), ["overlay.joints"]),
    ],
)
def test_a_finished_pack_is_held_to_the_overlay_rules(tmp_path, change, rules):
    pack = exports.biped_pack(cuffs(assets.clip("FullWalk", ARMS + LEGS, 10), assets.clip("FullSneak", ARMS)))
    definition = pack.item("test:cuffs")
    for motion in ("IDLE", "SWIM"):
        change(definition["animations"]["living_motions"][motion])
    for path, data in (pack.files | {"data/test/tiedup_items/cuffs.json": json.dumps(definition).encode()}).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(data)
    found = [each.rule for each in check_path(tmp_path)]
    assert [rule for rule in found if rule.startswith(("overlay.", "target.", "clip.", "pack.dev"))] == rules
