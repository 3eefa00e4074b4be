"""Import Motion, as an artist and the command use it."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from support import captures, motions, scenes
from support.command import tiedup
from support.imports import bring_in, inventory, start_again
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.jobs import fbx

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
WALK = "PlayerArmature|FullWalk"


def pointing(glb, clip, bone, time):
    """On Blender's axes."""
    node = [each["name"] for each in glb.nodes].index(bone)
    x, y, z = (glb.matrices(clip, time)[node] @ np.linalg.inv(glb.matrices()[node]))[:3, :3] @ (0, -1, 0)
    return x, -z, y


def assert_strides(glb, word=""):
    assert glb.duration(WALK) == pytest.approx(1, abs=0.051)
    for bone, right in captures.expected(0.25).items():
        assert word not in bone or captures.degrees_between(pointing(glb, WALK, bone, 0.25), right) < 3, bone


def saved_as(suffix):
    path = Path("walk" + suffix).absolute()
    if suffix == ".bvh":
        path.write_text(captures.text())
        return str(path)
    motions.dancer()
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 1, 25
    if suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path), bake_anim_use_nla_strips=False, bake_anim_use_all_actions=False)
    else:
        bpy.ops.export_scene.gltf(filepath=str(path))
    start_again()
    return str(path)


@pytest.mark.parametrize("suffix", [".bvh", ".fbx", ".glb"])
def test_a_file_gives_a_clip_that_draws_no_warning_and_leaves_nothing_else(suffix):
    path = saved_as(suffix)
    ops.new_item(starter="mittens")
    before, rate = inventory(), bpy.context.scene.render.fps
    ops.import_clip(filepath=path)
    assert (inventory() | {"actions": before["actions"]}, bpy.context.scene.render.fps) == (before, rate)
    assert len(bpy.data.actions) == len(before["actions"]) + 1
    assert scenes.complaints() == set()
    assert_strides(scenes.export().glb("mittens"))


def test_legs_alone_leave_the_arms_in_their_idle_pose_and_a_second_import_replaces_the_first():
    ops.new_item(starter="wrist_cuffs")
    motions.dancer()
    ops.import_clip(source="Dancer")
    ops.import_clip(source="Dancer", clip="full walk", limbs="LEGS")
    glb = scenes.export().glb()
    assert [name for name in glb.animations if "Walk" in name] == [WALK]
    assert_strides(glb, "Leg")
    held, walking = (pointing(glb, clip, "leftLowerArm", 0.25) for clip in ("PlayerArmature|Idle", WALK))
    assert captures.degrees_between(held, walking) < 1
    assert scenes.complaints() == set()


@pytest.mark.parametrize(("starter", "tied", "free"), [("wrist_cuffs", "Arm", "Leg"), ("ankle_chains", "Leg", "Arm")])
def test_limbs_that_the_item_holds_tied_stay_as_in_idle_unless_all_are_asked_for(starter, tied, free):
    path = saved_as(".bvh")
    ops.new_item(starter=starter)
    ops.import_clip(filepath=path)
    glb = scenes.export().glb()
    assert_strides(glb, free)
    for bone in (bone for bone in captures.expected(0) if tied in bone):
        held, walking = (pointing(glb, clip, bone, 0.25) for clip in ("PlayerArmature|Idle", WALK))
        assert captures.degrees_between(held, walking) < 1, bone
    assert scenes.complaints() == set()
    with pytest.raises(RuntimeError, match="Name it FullStruggle"):
        ops.import_clip(filepath=path, clip="Struggle")
    ops.import_clip(filepath=path, limbs="ALL")
    assert_strides(scenes.export().glb())


def test_a_chain_ties_limbs_that_idle_does_not_pose():
    path = saved_as(".bvh")
    ops.new_item(starter="blank")
    ops.add_band(on="ANKLES")
    ops.add_link(kind="CHAIN")
    ops.import_clip(filepath=path)
    assert captures.degrees_between(pointing(scenes.export().glb(), WALK, "leftUpperLeg", 0.25), (0, 0, -1)) < 10
    assert not scenes.findings("fit.stretch")


def test_an_fbx_opens_no_picture_that_it_names(monkeypatch):
    bpy.ops.tiedup.new_item(starter="collar")
    motions.dancer()
    bpy.ops.export_scene.fbx(filepath=(path := str(Path("walk.fbx").absolute())))
    assert b"Video" in Path(path).read_bytes()
    start_again()
    ops.new_item(starter="mittens")
    before, read_capture, seen = set(bpy.data.images), fbx.read_capture, []

    def watched(*arguments, **more):
        seen.append(set(bpy.data.images) - before)
        return read_capture(*arguments, **more)

    monkeypatch.setattr(fbx, "read_capture", watched)
    ops.import_clip(filepath=path, source="Dancer")
    assert seen == [set()]


def test_a_damaged_fbx_leaves_nothing_behind():
    path = Path(saved_as(".fbx"))
    path.write_bytes(path.read_bytes()[:9000])
    ops.new_item(starter="collar")
    before = inventory()
    with pytest.raises(RuntimeError, match=r"^Error: walk\.fbx is damaged"):
        ops.import_clip(filepath=str(path))
    assert inventory() == before


@pytest.mark.parametrize("has_armature", [True, False])
def test_a_foreign_action_has_one_finding_and_fix_all_never_loses_it(has_armature):
    ops.new_item(starter="mittens")
    dancer, entry = motions.dancer(), active_asset(bpy.context).rig.tiedup.clips.add()
    entry.action, entry.name = (action := dancer.animation_data.action), "FullWalk"
    if not has_armature:
        bpy.data.objects.remove(dancer)
    assert [found.rule for found in scenes.findings() if "FullWalk" in found.message] == ["clip.missing-bone"]
    ops.fix_all()
    assert action.frame_range[1] > 20
    assert bool(scenes.findings("clip.missing-bone")) != has_armature
    if has_armature:
        assert_strides(scenes.export().glb("mittens"))


def test_the_command_puts_a_motion_on_a_seat_of_a_copy():
    path = saved_as(".bvh")
    ops.new_furniture(starter="double_pillory")
    seat = active_asset(bpy.context).seats[1].name.removeprefix("Player_")
    bpy.ops.wm.save_as_mainfile(filepath=str(blend := Path("in.blend").absolute()))
    saved, command = blend.read_bytes(), ("import", path, "--onto", blend, "-o", "out.blend", "--clip", "Struggle")
    assert f"double_pillory/{seat}" in tiedup(*command).refusal
    assert tiedup(*command, "--asset", f"double_pillory/{seat}", "--limbs", "legs").status == 0
    assert blend.read_bytes() == saved
    assert "needs --onto" in tiedup("import", path, "--clip", "Walk", "-o", "x.blend").refusal


def test_any_rig_can_be_furniture():
    ops.new_item(starter="collar")
    scenes.export()
    path = Path("lone.glb")
    path.write_bytes(next(Path("pack").rglob("collar.glb")).read_bytes())
    start_again()
    (asset,) = bring_in(path, kind="FURNITURE")
    assert (str(asset.kind), len(asset.seats)) == ("furniture", 1)
    assert scenes.export("again").glb().primitives


@pytest.mark.parametrize(("trim", "seconds"), [({"start": 1, "end": 2.5}, 1.55), ({"find_loop": True}, 1)])
def test_a_motion_is_trimmed_or_cut_to_its_best_loop(trim, seconds):
    Path("long.bvh").write_text(captures.text(frames=100))
    ops.new_item(starter="collar")
    ops.import_clip(filepath=str(Path("long.bvh").absolute()), **trim)
    assert scenes.export().glb().duration(WALK) == pytest.approx(seconds, abs=0.051)
