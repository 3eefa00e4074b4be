"""Match the Mod, against jars that the tests build."""

import json
import os
import zipfile

import numpy as np
import pytest

from support import assets, ef, exports, jars
from support.assets import ARMS, LEGS
from tiedup_blender.exporting.mod import find_jar, forget, learn
from tiedup_blender.exporting.targets import target_for
from tiedup_blender.model.errors import TiedUpError
from tiedup_blender.model.game.assumptions import ASSUMPTIONS
from tiedup_blender.model.game.fields import SOUNDS
from tiedup_blender.model.game.standards import BIPED

SOUND_LIST = "assets/tiedup/sounds.json"
TEMPLATE = "assets/tiedup/models/gltf/templates/new_anims.glb"
TURNED = jars.variants(ef.BIPED)["all"][0]


def confirmed(facts):
    return {key for key, status in facts.statuses().items() if status.confirmed}


def same_rest(facts, rig):
    return all(np.allclose(facts.skeleton(BIPED)[name].rest, rest, atol=1e-4) for name, (_, rest) in rig.items())


@pytest.mark.parametrize(
    ("files", "generation"),
    [
        ({jars.MODEL: jars.glb(jars.CLASSIC)}, "classic"),
        ({"assets/tiedup/tiedup_items/rope.json": b"{}"}, "classic"),
        ({SOUND_LIST: b'{"a": {}}'}, "classic"),
        ({jars.MODEL: jars.glb()}, "biped"),
        ({jars.ARMATURE: jars.armature()}, "biped"),
        ({jars.CLIP: jars.clip(), TEMPLATE: jars.glb(jars.CLASSIC)}, "biped"),
        ({"data/tiedup/tiedup_items/rope.json": b"{}", "assets/tiedup/logo.png": b""}, "biped"),
    ],
)
def test_the_jar_chooses_the_target_unless_one_is_named(tmp_path, files, generation):
    jar = jars.jar(tmp_path, files)
    assert target_for("", jar).generation.name == generation
    assert target_for("classic", jar).generation.name == "classic"


def test_the_panel_is_told_what_is_confirmed(tmp_path):
    assert (list(target_for().facts.statuses()), confirmed(target_for().facts)) == (list(ASSUMPTIONS), set())
    facts = learn(jars.jar(tmp_path, {jars.ARMATURE: jars.armature(TURNED), jars.CLIP: jars.clip()}))
    assert confirmed(facts) == {"biped-rest", "constructor", "clip-format"}
    assert facts.statuses()["biped-rest"].detail == "Arms out, facing -Y, from biped.json"
    assert facts.sounds == SOUNDS


def test_the_constructor_and_format_are_those_of_the_mods_own_player_clips(tmp_path):
    folder = "assets/tiedup/animmodels/animations/"
    files = {
        f"{folder}a_horse.json": jars.clip(jars.COMMAND.replace("biped", "horse"), joints=["Hoof"]),
        f"{folder}a_swing.json": jars.clip("(0.1#F,false#Z,x:y#java.lang.String,2#I)#org.example.Attack"),
        f"{folder}broken.json": b'{"animation": StaticAnimation',
        **{f"{folder}borrowed_{i}.json": jars.clip("") for i in range(20)},
        f"{folder}walk.json": jars.clip(jars.COMMAND.replace("Static", "Movement"), matrices=True),
    }
    jar = jars.jar(tmp_path, files)
    item = assets.item(rig=assets.player(assets.clip("Idle", ARMS), assets.clip("FullWalk", LEGS, 10)))
    pack = exports.biped_pack(item, jar)
    for name, kind in (("idle", "Static"), ("full_walk", "Movement")):
        clip = pack.clip(f"test:cuffs/{name}")
        arguments = f"0.15#F,true#Z,test:cuffs/{name}#java.lang.String,{jars.ARMATURE_ARGUMENT}"
        assert clip.command == f"({arguments})#org.example.types.{kind}Animation"
        assert ("format" in clip.doc, next(iter(clip.tracks))) == (False, "Root")
    assert "target.unconfirmed" not in exports.findings(item, "", jar)
    assert all(path.split("/")[1] == "test" for path in pack.files)


@pytest.mark.fires("target.unconfirmed")
def test_a_jar_without_a_constructor_confirms_none(tmp_path):
    assert "target.unconfirmed" in exports.findings(assets.item(), "", jars.jar(tmp_path, {jars.CLIP: jars.clip("")}))


def test_sounds_are_the_jars(tmp_path):
    jar = jars.jar(tmp_path, {SOUND_LIST: b'{"bell": {"sounds": ["tiedup:bell"]}}'})
    bell, chain = (assets.furniture(definition={"feedback": {"lock_sound": f"tiedup:{s}"}}) for s in ("bell", "chain"))
    assert ["sound.unknown" in exports.findings(each, "", jar) for each in (bell, chain)] == [False, True]
    assert ["sound.unknown" in exports.findings(each) for each in (bell, chain)] == [True, False]


def test_templates_are_the_jars(tmp_path):
    jar = jars.jar(tmp_path, {TEMPLATE: jars.glb(jars.CLASSIC, ["Idle", "Crawl.1", "Crawl.2"])})
    source = "tiedup:models/gltf/templates/new_anims.glb"
    assert learn(jar).templates == {source: ("Idle", "Crawl")}
    files = exports.files(assets.item({"animation_source": source}, rig=assets.player()), "", jar)
    assert list(json.loads(files["assets/test/tiedup_items/cuffs.json"])["animation_bones"]) == ["idle", "crawl"]


@pytest.mark.parametrize("inside", ["", "src/main/resources/"])
def test_a_folder_teaches_the_same(tmp_path, inside):
    zipfile.ZipFile(jars.jar(tmp_path, {inside + jars.ARMATURE: jars.armature(TURNED)})).extractall(tmp_path / "mod")
    assert same_rest(learn(tmp_path / "mod"), TURNED)


@pytest.mark.parametrize(
    ("name", "data", "key"),
    [
        ("a.GLB", jars.glb(TURNED), "biped-rest"),
        ("a.json", jars.armature(), "biped-rest"),
        ("a.json", b"\xef\xbb\xbf" + jars.clip(), "constructor"),
    ],
    ids=["glb", "armature", "clip"],
)
def test_a_single_file_teaches_what_it_has(tmp_path, name, data, key):
    (tmp_path / name).write_bytes(data)
    for facts in (learn(tmp_path / name), learn(tmp_path)):
        assert (facts.generation.name, key in confirmed(facts)) == ("biped", True)


def test_the_armature_file_overrules_a_glb_and_damaged_files_are_passed_over(tmp_path):
    files = {jars.MODEL: jars.glb(), TEMPLATE: b"glTF", SOUND_LIST: b"[", jars.ARMATURE: jars.armature(TURNED)}
    assert same_rest(learn(jars.jar(tmp_path, files)), TURNED)


def test_a_skin_of_few_joints_still_gives_the_whole_rig(tmp_path):
    facts = learn(jars.jar(tmp_path, {jars.MODEL: jars.glb(TURNED, skin=["Hand_L", "Hand_R"])}))
    assert same_rest(facts, TURNED)
    assert confirmed(facts) == {"biped-rest"}


def test_half_a_rig_gives_its_facing_but_is_not_confirmed(tmp_path):
    rig = jars.variants(ef.BIPED)["turned"][0]
    upper = {name: bone for name, bone in rig.items() if not name.startswith(("Thigh", "Leg", "Knee", "Head"))}
    facts = learn(jars.jar(tmp_path, {jars.MODEL: jars.glb(upper)}))
    assert same_rest(facts, rig)
    assert (confirmed(facts), "lacks" in facts.statuses()["biped-rest"].detail) == (set(), True)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"assets/other/sounds.json": b'{"a": {}}'}, "has no assets/tiedup/"),
        ({"assets/tiedup/lang/en_us.json": b"{}"}, "nothing to learn"),
        ({jars.MODEL: jars.glb({"frame": (None, np.eye(4))})}, "nothing to learn"),
        (
            {jars.ARMATURE: jars.armature({name: (up, np.eye(4)) for name, (up, _) in ef.BIPED.items()})},
            "nothing to learn",
        ),
    ],
)
def test_a_jar_with_nothing_to_learn_says_so(tmp_path, files, words):
    with pytest.raises(TiedUpError, match=words):
        target_for("biped", jars.jar(tmp_path, files))


@pytest.mark.parametrize(
    ("name", "words"),
    [("a.jar", "not a zip"), ("a.glb", "not a GLB"), ("a.json", "not valid JSON"), ("", "Cannot open")],
)
def test_an_unreadable_path_says_why(tmp_path, name, words):
    if name:
        (tmp_path / name).write_bytes(b"rubbish, and more of it")
    with pytest.raises(TiedUpError, match=words):
        learn(tmp_path / (name or "absent.jar"))


def test_a_large_jar_is_sampled_and_not_unpacked(tmp_path, monkeypatch):
    files = {f"assets/tiedup/models/gltf/{i}.glb": jars.glb() for i in range(200)}
    jar = jars.jar(tmp_path, files | {f"assets/tiedup/textures/{i}.png": b"png" for i in range(200)})
    opened, open_entry = [], zipfile.ZipFile.open
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda self, entry: opened.append(entry) or open_entry(self, entry))
    assert confirmed(learn(jar)) == {"biped-rest"}
    assert 0 < len(opened) <= 32
    assert [each.name for each in tmp_path.iterdir()] == ["tiedup-1.0.jar"]


def test_facts_are_kept_until_the_jar_changes(tmp_path):
    jar = jars.jar(tmp_path, {jars.CLIP: jars.clip()})
    first = learn(jar)
    assert learn(jar) is first
    forget()
    assert learn(jar) is not first
    jars.jar(tmp_path, {jars.MODEL: jars.glb(jars.CLASSIC)})
    assert learn(jar).generation.name == "classic"


def test_the_newest_jar_of_the_mod_is_found(tmp_path):
    assert find_jar(tmp_path / "absent") is None
    names = ["tiedup-0.9.jar", "TiedUp!-1.0.jar", "tiedup-addon.jar", "tiedup-2.0.jar.disabled", "other.jar"]
    for age, name in enumerate(names):
        files = {"assets/addon/x.png": b""} if "addon" in name else {jars.CLIP: jars.clip()}
        os.utime(jars.jar(tmp_path / "mods", files, name), (1e9 + age, 1e9 + age))
    assert find_jar(tmp_path) == tmp_path / "mods" / "TiedUp!-1.0.jar"
    assert learn(tmp_path) is learn(tmp_path / "mods") is learn(find_jar(tmp_path))


def test_a_rig_that_stands_like_the_mods_own_draws_no_warning(tmp_path):
    item = assets.item(rig=assets.player(assets.clip("Idle", ["Arm_L"]), skeleton=exports.skeleton(TURNED)))
    jar = jars.jar(tmp_path, {jars.ARMATURE: jars.armature(TURNED)})
    assert "rig.rest-pose" in exports.findings(item, "biped")
    assert "rig.rest-pose" not in exports.findings(item, "biped", jar)
