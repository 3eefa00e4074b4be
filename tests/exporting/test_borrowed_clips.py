"""An item plays the clips of its `animation_source`, wherever among a pack's files or the mod's those are."""

import json
from dataclasses import replace

import pytest

from support import assets, exports, jars
from support.assets import ARMS, LEGS
from support.from_pack import encoded, pack_of, save
from support.gltf import Glb, gap
from tiedup_blender.formats.glb.writer import write_glb
from tiedup_blender.importing.clip_sources import rig_in_pack
from tiedup_blender.importing.packs import read_path
from tiedup_blender.model.game.locations import Location
from tiedup_blender.model.game.standards import BIPED, CLASSIC
from tiedup_blender.model.mesh import Mesh
from tiedup_blender.playback.pose import layers
from tiedup_blender.rigging.borrowing import borrowing
from tiedup_blender.rigging.retarget import retarget_rig

SOURCE = "test:models/gltf/lender.glb"
CLIPS = (assets.clip("Idle", ARMS), assets.clip("Walk", ARMS[::-1], 10))
LENDER = assets.item(id="lender", rig=assets.player(*CLIPS))


def borrower(*own_clips, source=SOURCE, **definition):
    return assets.item({"animation_source": source, **definition}, rig=assets.player(*own_clips))


def assert_moves_as_the_lender(item, mod=""):
    pack = exports.biped_pack(item, mod)
    for motion, clip in (("FALL", "Idle"), ("RUN", "Walk")):
        assert gap(pack.vertices("test:cuffs", motion, 0.2), exports.shown(LENDER, clip, 0.2)) < 0.002
    assert "target.unsupported" not in exports.findings(item, "biped", mod)


@pytest.mark.parametrize(
    "rig",
    [
        LENDER.rig,
        retarget_rig(LENDER.rig, BIPED),
        retarget_rig(LENDER.rig, CLASSIC, exports.skeleton(jars.rolled(jars.CLASSIC))),
    ],
    ids=["classic", "biped", "rolled"],
)
def test_the_biped_gets_the_clips_of_a_library_on_any_rig(rig):
    found, _ = rig_in_pack(Location.parse(SOURCE), {Location.parse(SOURCE).file(): write_glb(rig, Mesh())})
    assert_moves_as_the_lender(borrowing(borrower(), found))


@pytest.mark.parametrize("target", ["classic", "biped"])
@pytest.mark.parametrize("model", [None, "test:models/gltf/shared/any.glb"])
def test_another_items_clips_are_found_in_a_pack_of_either_generation(target, model):
    files = pack_of(replace(LENDER, definition=LENDER.definition | ({"model": model} if model else {})), target=target)
    rig, paths = rig_in_pack(Location.parse(model or SOURCE), encoded(files))
    assert_moves_as_the_lender(borrowing(borrower(), rig))
    assert {path for path in files if path.endswith((".glb", "walk.json"))} <= paths


@pytest.mark.parametrize("data", [None, b"glTF", write_glb(assets.furniture().rig, Mesh())])
def test_a_source_that_is_absent_broken_or_no_players_is_a_warning(data):
    rig, paths = rig_in_pack(Location.parse(SOURCE), {Location.parse(SOURCE).file(): data} if data else {})
    item = borrowing(borrower(), rig) if rig else borrower()
    assert SOURCE in exports.findings(item, "biped")["target.unsupported"].message
    assert Location.parse(SOURCE).file() in paths


def test_a_source_without_an_idle_is_a_warning_until_one_is_bound():
    walk = assets.player(CLIPS[1])
    assert "has no Idle" in exports.findings(borrowing(borrower(), walk), "biped")["target.unsupported"].message
    bound = borrower(animations={"living_motions": {"IDLE": {"animation": "Walk"}}})
    assert "target.unsupported" not in exports.findings(borrowing(bound, walk), "biped")


@pytest.mark.fires("clip.stand-in")
@pytest.mark.parametrize(
    ("name", "regions", "joints", "clips"),
    [
        ("handcuff_anims", ["ARMS"], {"Arm_L"}, {"idle", "struggle"}),
        ("leg_restraint_anims", ["LEGS"], {"Thigh_L"}, {"idle", "walk", "sit_idle"}),
        ("full_body_anims", ["ARMS", "LEGS", "TORSO"], {"Arm_L", "Thigh_L"}, {"idle", "walk", "sit_idle", "struggle"}),
        ("full_body_anims", ["ARMS", "TORSO"], {"Arm_L"}, {"idle", "struggle"}),
        ("of_a_later_build", ["HANDS"], {"Arm_L"}, {"idle"}),
    ],
)
def test_the_biped_gets_our_own_clips_for_a_template_with_or_without_the_jar(tmp_path, name, regions, joints, clips):
    source = f"tiedup:models/gltf/templates/{name}.glb"
    jar = jars.jar(tmp_path, {Location.parse(source).file(): write_glb(LENDER.rig, Mesh())})
    item = borrower(source=source, regions=regions)
    files = exports.files(item, "biped", jar)
    assert files == exports.files(item, "biped")
    assert {path.rpartition("/")[2].removesuffix(".json") for path in files if "/animmodels/" in path} == clips
    pack = exports.biped_pack(item, jar)
    idle = pack.item("test:cuffs")["animations"]["living_motions"]["IDLE"]
    assert {"Arm_L", "Thigh_L"} & set(idle["joints"]) == joints
    if "Arm_L" in joints:  # the wrists are behind the back
        assert pack.vertices("test:cuffs", "IDLE", 0)[:, 1].mean() < -2 / 16
    found = exports.findings(item, "biped", jar)
    assert (source in found["clip.stand-in"].message, "target.unsupported" in found) == (True, False)


def test_classic_ships_nothing_of_a_template_either(tmp_path):
    source = "tiedup:models/gltf/templates/handcuff_anims.glb"
    jar = jars.jar(tmp_path, {Location.parse(source).file(): write_glb(LENDER.rig, Mesh())})
    assert not Glb(
        exports.files(borrower(source=source), "classic", jar)["assets/test/models/gltf/cuffs.glb"]
    ).animations


def test_its_own_clips_play_only_where_it_asks_for_them():
    own = (assets.clip("Idle", LEGS), assets.clip("Sneak", ARMS, 4), assets.clip("Flinch", ARMS, 5))
    item = borrowing(borrower(*own, animations={"on_equip": "Flinch"}), LENDER.rig)
    assert_moves_as_the_lender(item)
    pack = exports.biped_pack(item)
    animations = pack.item("test:cuffs")["animations"]
    assert animations["living_motions"]["SNEAK"]["animation"] == "test:cuffs/idle"
    assert pack.clip(animations["on_equip"]).duration == 0.25


def test_classic_keeps_the_reference_and_copies_nothing():
    files = exports.files(borrowing(borrower(), LENDER.rig))
    assert json.loads(files["assets/test/tiedup_items/cuffs.json"])["animation_source"] == SOURCE
    assert not Glb(files["assets/test/models/gltf/cuffs.glb"]).animations


def test_an_item_of_a_finished_pack_is_previewed_with_them(tmp_path):
    save(pack_of(LENDER, borrower()), tmp_path / "pack")
    item = next(asset for asset in read_path(tmp_path / "pack").assets if asset.id == "cuffs")
    layer = layers.resolve("WALK", [item]).layers[-1]
    assert (layer.clip.name, set(layer.limbs)) == ("Walk", {"leftArm", "rightArm"})


def test_a_template_for_other_limbs_poses_nothing_on_the_biped():
    collar = borrower(source="tiedup:models/gltf/templates/handcuff_anims.glb", regions=["NECK"])
    assert "animations" not in exports.biped_pack(collar).item("test:cuffs")
