"""An `animation_source` from a `.blend` to the biped's files, and what a change to the source rebuilds."""

from pathlib import Path

import bpy
import pytest

from support import assets, ef, scenes
from support.command import tiedup
from tiedup_blender.formats.glb.writer import write_glb
from tiedup_blender.model.mesh import Mesh

ops = bpy.ops.tiedup
pytestmark = pytest.mark.usefixtures("scene")


def add_borrower(source):
    ops.new_item(starter="wrist_cuffs", name="Borrower")
    bpy.context.collection.tiedup.item.animation_source = source


def exported(*blends):
    """Gives the files that had to be opened."""
    outcome = tiedup("export", *blends, "-o", Path("pack").absolute(), "--target", "biped")
    assert outcome.status == 0, outcome
    return outcome.opened


def tracks(item, motion="IDLE"):
    pack = ef.Pack(Path("pack"))
    return pack.clip(pack.item(f"mypack:{item}")["animations"]["living_motions"][motion]["animation"]).tracks


def first_keys(item):
    return [value for track in tracks(item).values() for value in track["transform"][0]["rot"]]


def add_lender():
    ops.new_item(starter="mittens", name="Lender")
    ops.apply_pose(pose="wrists_in_front")
    ops.save_pose(clip="Idle")


def test_from_another_item_of_the_file():
    add_lender()
    add_borrower("mypack:models/gltf/lender.glb")
    exported(scenes.save())
    assert first_keys("borrower") == pytest.approx(first_keys("lender"), abs=1e-4)


def test_from_the_extra_files_as_they_change(scene):
    library = Path("extra/assets/mypack/models/gltf/clips.glb")
    library.parent.mkdir(parents=True)
    scene.tiedup.extra_files = "//extra"
    add_borrower("mypack:models/gltf/clips.glb")
    blend = scenes.save()
    for frames in (4, 8):
        library.write_bytes(write_glb(assets.player(assets.clip("Idle", assets.ARMS, frames)), Mesh()))
        exported(blend)
        assert tracks("borrower")["Arm_L"]["time"][-1] == frames / 20


def test_from_another_files_item_in_the_pack():
    add_borrower("mypack:models/gltf/lender.glb")
    borrower = scenes.save("borrower.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    add_lender()
    lender = scenes.save("lender.blend")
    exported(borrower, lender)
    before = first_keys("borrower")
    assert before == pytest.approx(first_keys("lender"), abs=1e-4)

    ops.apply_pose(pose="arms_spread")
    ops.save_pose(clip="Idle")
    exported(scenes.save("lender.blend"))
    assert exported(borrower) == ["borrower.blend"]
    assert first_keys("borrower") == pytest.approx(first_keys("lender"), abs=1e-4)
    assert first_keys("borrower") != pytest.approx(before, abs=1e-2)
    assert exported(borrower) == []
