"""What a release promised: its saved data opens whole, and scripts written against it go on working.

The fixtures are frozen. A later release adds its own, and may add lines to surface.txt, but never changes these.
"""

import hashlib
import json
import shutil
from pathlib import Path

import bpy
import pytest

from support import scenes
from support.gltf import gap
from support.paths import ROOT
from tiedup_blender.cli.main import parser
from tiedup_blender.scene.data.assets import assets_of
from tiedup_blender.scene.data.preferences import TIEDUP_AP_preferences
from tiedup_blender.scene.properties import CLASSES
from tiedup_blender.validation.catalogue import RULES

pytestmark = pytest.mark.usefixtures("scene")
FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture
def format_1(tmp_path):
    """Saved by Blender 4.2, with every kind of asset."""
    bpy.ops.wm.open_mainfile(filepath=shutil.copy(FIXTURES / "format_1.blend", str(tmp_path / "kept.blend")))
    return {asset.id: asset for asset in assets_of(bpy.context.scene)}


def test_format_1_keeps_its_definitions(format_1):
    bpy.ops.tiedup.export(everything=True)
    pack = scenes.Pack("built")
    expected = json.loads((FIXTURES / "format_1.json").read_text(encoding="utf-8"))
    assert list(format_1) == ["cuffs", "biped_collar", "bench", "hop_walk"]
    assert {path: pack.json(path) for path in expected} == expected
    assert "assets/kept/tiedup_contexts/hop_walk.glb" in pack.files


def test_format_1_keeps_its_clips_and_settings(format_1):
    pack = scenes.export(everything=True)
    cuffs, collar = format_1["cuffs"], format_1["biped_collar"]
    assert cuffs.rig.tiedup.clips.keys() == ["Idle", "Struggle", "FullWalk", "Struggle.1"]
    wide = [obj for obj in cuffs.meshes if obj.tiedup.fit == "WIDE"]
    glb = pack.glb("cuffs")
    for entry in cuffs.rig.tiedup.clips:
        assert scenes.pose_error(glb, f"PlayerArmature|{entry.name}", cuffs.rig, entry.action, wide) < 1e-3
    assert gap(glb.vertices("PlayerArmature|Idle"), glb.vertices()) > 0.1
    (binding,) = collar.settings.bindings
    assert (binding.name, binding.clip, binding.mode, binding.joints) == (
        "CLIMB",
        "tiedup:biped/climb",
        "OVERLAY",
        "Head",
    )
    assert (collar.settings.arms, collar.settings.icon_image.name) == ("SLIM", "stripes")
    assert (collar.stated.equip_sound, collar.settings.muted.keys()) == ("tiedup:collar_put", ["target.unsupported"])
    assert (bpy.context.scene.tiedup.bake_size, bpy.context.scene.tiedup.live) == (64, False)


def test_a_ledger_of_version_1_still_tells_our_files_from_others():
    ours, theirs = (Path("pack/assets/mypack/tiedup_items", name) for name in ("old.json", "theirs.json"))
    ours.parent.mkdir(parents=True)
    ours.write_text("{}")
    by_hand = {"type": "tiedup:bondage_item", "display_name": "Theirs", "model": "tiedup:models/gltf/cuffs.glb"}
    theirs.write_text(
        json.dumps(by_hand | {"regions": ["ARMS"], "pose_priority": 1, "escape_difficulty": 1, "animation_bones": {}})
    )
    name = ours.relative_to("pack").as_posix()
    owner = {"source": "../item.blend", "origin": "Old", "files": [name], "lang": {}}
    ledger = {"version": 1, "description": "Kept", "builds": {}, "owners": {"asset mypack:old": owner}}
    Path("pack/.tiedup").mkdir()
    Path("pack/.tiedup/ledger.json").write_text(
        json.dumps(ledger | {"digests": {name: [hashlib.sha256(b"{}").hexdigest()]}})
    )
    bpy.ops.tiedup.new_item()
    scenes.save("item.blend")
    scenes.export()
    assert (ours.exists(), theirs.exists(), Path("pack/.tiedup/backups").exists()) == (False, True, False)


def surface():
    """A line for each name that a script can use. A saved choice has its number, which is what a file holds."""
    holders = {f"operator {name}": getattr(bpy.ops.tiedup, name).get_rna_type() for name in dir(bpy.ops.tiedup)}
    holders |= {f"saved {cls.__name__}": cls.bl_rna for cls in (*CLASSES, TIEDUP_AP_preferences)}
    for holder, rna in holders.items():
        yield holder
        for prop in (each for each in rna.properties if each.is_runtime and each.identifier != "bl_idname"):
            yield f"{holder} {prop.identifier} {prop.type}"
            for item in prop.enum_items if prop.type == "ENUM" else ():
                yield f"{holder} {prop.identifier} {item.identifier}" + f" {item.value}" * holder.startswith("saved")
    (commands,) = parser()._subparsers._group_actions
    for name, command in commands.choices.items():
        yield from (f"command {name} {flag}" for flag in command._option_string_actions)
    yield from (f"rule {rule}" for rule in RULES)


def test_no_released_name_has_gone():
    released = (FIXTURES / "surface.txt").read_text().replace("TIEDUP_PG_attached", "TIEDUP_PG_record")
    migrated = ["saved TIEDUP_PG_part built STRING", "saved TIEDUP_PG_record shape FLOAT"]
    assert sorted(set(released.splitlines()) - set(surface()) - set(migrated)) == []
