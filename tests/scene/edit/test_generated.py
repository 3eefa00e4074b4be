"""Struggle, Gait and Postures on an artist's own Idle and mesh."""

import bpy
import numpy as np
import pytest
from mathutils import Euler

from support import scenes
from support.assets import ARMS, LEGS
from support.gltf import gap
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.scene.edit.clips.clip_list import active_clip

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
POSTURES = ["SitIdle", "SitStruggle", "KneelIdle", "KneelStruggle", "Sneak"]


def new(starter, **arguments):
    ops.new_item(starter=starter, **arguments)
    return active_asset(bpy.context)


def hobble(skeleton="classic"):
    """A short bar between the ankles, with an Idle that keys nothing."""
    asset = new("blank", skeleton=skeleton)
    asset.settings.item.regions = {"FEET"}
    left, right = ("leftLowerLeg", "rightLowerLeg") if skeleton == "classic" else ("Leg_L", "Leg_R")
    bar = scenes.make_bound("Bar", asset.rig, [((0, 2.6, 3), right)], (3, 0.6, 0.6))
    ends = [vertex.index for vertex in bar.data.vertices if vertex.co.x < 0]
    bar.vertex_groups[right].remove(ends)
    bar.vertex_groups.new(name=left).add(ends, 1, "REPLACE")
    return asset


def names(asset):
    return asset.rig.tiedup.clips.keys()


def full(name):
    return f"PlayerArmature|{name}"


def stretch(glb, clip):
    """The most, in pixels, by which any two vertices part or close in a clip."""

    def distances(name, time):
        points = glb.vertices(full(name), time) * 16
        return np.linalg.norm(points[:, None] - points, axis=2)

    moments = np.linspace(0, glb.duration(full(clip)), 9)
    return max(np.abs(distances(clip, time) - distances("Idle", 0)).max() for time in moments)


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_postures_bend_the_legs_and_keep_the_tie_and_a_second_press_changes_nothing(skeleton):
    asset = hobble(skeleton)
    ops.generate_postures()
    pack, actions = scenes.export(), len(bpy.data.actions)
    glb = pack.glb()
    assert names(asset) == ["Idle", *POSTURES]
    assert scenes.complaints() == set()
    assert all(glb.driven(full(name)) == set(LEGS) and stretch(glb, name) < 0.5 for name in POSTURES)
    assert glb.heads(full("SitIdle"))["leftLowerLeg"] * 16 == pytest.approx((-2, 6, 12), abs=0.25)
    ops.generate_postures()
    assert scenes.export("again").files == pack.files
    assert (len(bpy.data.actions), asset.rig.tiedup.clip_index) == (actions, 0)


def test_postures_follow_a_new_idle_but_never_lose_the_artists_keys():
    asset = hobble()
    ops.generate_postures()
    asset.rig.tiedup.clip_index = names(asset).index("KneelIdle")
    ops.apply_pose(pose="sitting", clip="KneelIdle")
    asset.rig.tiedup.clips["SitIdle"].name = "FullSit"
    asset.rig.tiedup.clips["FullSit"].action.pop("tiedup_generated")
    asset.rig.tiedup.clip_index = 0
    ops.apply_pose(pose="ankles_together")
    before = scenes.export().glb()
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    ops.generate_postures()
    after = scenes.export("after").glb()
    assert list(after.animations) == list(before.animations)
    moved = {name: gap(after.vertices(name), before.vertices(name)) > 1e-4 for name in after.animations}
    assert {name for name in moved if moved[name]} == set(map(full, ("SitStruggle", "KneelStruggle", "Sneak")))

    ops.generate_postures(overwrite=True)
    assert sorted(names(active_asset(bpy.context))) == sorted(["Idle", *POSTURES])
    backups = {action.name for action in bpy.data.actions if action.name.startswith("Backup")}
    assert backups == {f"Backup of {full(name)}" for name in ("FullSit", "KneelIdle")}


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_a_starters_postures_follow_its_idle_too(skeleton):
    new("straitjacket", skeleton=skeleton)
    ops.apply_pose(pose="forearms_crossed_behind")
    ops.generate_postures()
    elbows = [scenes.export().glb().heads(full(name))["leftLowerArm"] * 16 for name in ("Idle", "SitIdle")]
    assert elbows[0] - elbows[1] == pytest.approx((0, 0, 6), abs=0.01)


def test_postures_are_not_for_an_item_on_the_arms():
    new("mittens")
    with pytest.raises(RuntimeError, match="neither the legs nor the body"):
        ops.generate_postures()


def test_bound_gaits_and_a_struggle_keep_the_tie_and_a_free_walk_does_not():
    hobble()
    for style in ("walk", "shuffle", "waddle"):
        ops.generate_gait(style=style)
    ops.generate_struggle(strength=3)
    glb = scenes.export().glb()
    assert stretch(glb, "FullWalk") > 2
    assert max(stretch(glb, name) for name in ("FullWalk.1", "FullWalk.2", "Struggle")) < 0.5


@pytest.mark.parametrize(("starter", "stay"), [("wrist_cuffs", True), ("mittens", False)])
def test_bound_arms_stay_bound_in_a_crawl(starter, stay):
    new(starter)
    ops.generate_gait(style="crawl")
    assert (stretch(scenes.export().glb(), "FullCrawl") < 0.01) == stay


@pytest.mark.parametrize("target", ["classic", "biped"])
def test_generated_clips_leave_out_of_the_idle_what_the_target_cannot_play(scene, target):
    asset = new("mittens")
    scene.tiedup.target, asset.settings.item.regions = target, {"HANDS", "TORSO", "EYES"}
    bones = asset.rig.pose.bones
    bones["torso"].rotation_quaternion = Euler((0.3, 0, 0)).to_quaternion()
    bones["leftLowerArm"].rotation_quaternion = Euler((0.5, 1.2, 0), "YXZ").to_quaternion()
    bones["leftLowerArm"].location.y, bones["leftUpperArm"].scale = 0.2, (2, 2, 2)
    ops.save_pose()
    ops.generate_struggle()
    ops.generate_gait(style="hop")
    for name, driven in (("Struggle.1", {"body", *ARMS}), ("FullWalk", {"body", *ARMS, *LEGS})):
        asset.rig.tiedup.clip_index = names(asset).index(name)
        scene.frame_set(0)
        keyed = {bone for bone, _, _ in active_clip(asset.rig).bone_curves()}
        kept = (
            bones["leftUpperArm"].scale.x,
            bones["leftLowerArm"].location.y,
            bones["leftLowerArm"].rotation_quaternion.y,
        )
        if target == "classic":
            assert keyed == driven and kept == pytest.approx((1, 0, 0), abs=1e-4)
        else:
            assert keyed == {"torso", *driven} and min(kept) > 0.19


def test_a_struggle_keys_the_head_only_if_it_has_nothing_else():
    new("blindfold")
    ops.generate_struggle()
    assert scenes.export().glb().driven(full("Struggle")) == {"head"}


def test_a_context_struggles_in_its_own_posture():
    ops.new_context(name="kneel_idle")
    rig = active_asset(bpy.context).rig
    knee = rig.pose.bones["leftLowerLeg"].head.copy()
    ops.generate_struggle()
    assert {bone for bone, _, _ in active_clip(rig).bone_curves()} == {"body", *LEGS}
    assert (rig.pose.bones["leftLowerLeg"].head - knee).length < 1e-4


def exported_style():
    return scenes.export().definition().get("movement_style")


def test_a_gait_sets_the_movement_style_where_none_is_chosen():
    asset = hobble()
    ops.generate_gait(style="walk")
    assert exported_style() is None
    ops.generate_gait(style="shuffle", overwrite=True)
    assert exported_style() == "shuffle"
    ops.generate_gait(style="hop", overwrite=True)
    assert exported_style() == "hop"
    ops.generate_gait(style="crawl")
    assert exported_style() == "hop"
    asset.settings.item.movement_style, asset.settings.other_fields = "NONE", '{"movement_style": "waddle"}'
    ops.generate_gait(style="shuffle", overwrite=True)
    assert exported_style() == "waddle"


def test_a_gait_does_not_slow_the_wearer_of_an_item_on_the_arms():
    new("wrist_cuffs")
    ops.generate_gait(style="shuffle")
    assert (exported_style(), scenes.complaints()) == (None, set())


def all_clips(folder):
    glb = scenes.export(folder).glb()
    return {name: [glb.vertices(name, glb.duration(name) * share) for share in (0, 0.3, 1)] for name in glb.animations}


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_a_pose_after_the_generators_gives_what_it_would_have_before_them(skeleton):
    def shackles(poses_before, poses_after):
        bpy.ops.wm.read_homefile(use_empty=True)
        asset = new("blank", skeleton=skeleton)
        for pose in poses_before:
            ops.apply_pose(pose=pose)
        ops.add_band(on="ANKLES")
        ops.add_link(kind="CHAIN")
        ops.generate_postures()
        ops.generate_struggle(strength=2, seed=5)
        ops.generate_gait(style="shuffle")
        bpy.context.scene.frame_set(5)
        for pose in poses_after:
            ops.apply_pose(pose=pose)
        assert active_clip(asset.rig).name == "FullWalk"
        assert not any(action.name.startswith("Backup") for action in bpy.data.actions)
        return all_clips(f"pack {len(poses_after)}")

    first, last = shackles(["ankles_apart"], []), shackles([], ["ankles_together", "ankles_apart"])
    assert first.keys() == last.keys()
    assert max(gap(*pair) for name in first for pair in zip(first[name], last[name], strict=True)) * 16 < 0.05


def test_a_starters_struggle_follows_a_pose_and_the_artists_own_clip_waits():
    asset = new("wrist_cuffs")
    ops.add_clip(context_name="Sneak")
    asset.rig.tiedup.clip_index = names(asset).index("Struggle")
    ops.apply_pose(pose="wrists_in_front")
    clips = all_clips("pack")
    assert gap(clips[full("Struggle")][0], clips[full("Idle")][0]) < 1e-3
    assert [found.fix.clips for found in scenes.findings("clip.off-idle")] == [(full("Sneak"),)]


def test_with_idle_active_the_generated_clips_wait_for_carry_over():
    asset = new("wrist_cuffs")
    ops.generate_struggle()
    asset.rig.tiedup.clip_index = 0
    ops.apply_pose(pose="wrists_in_front")
    assert scenes.findings("clip.off-idle")
    ops.rebase_clips()
    assert not scenes.findings("clip.off-idle")


@pytest.mark.parametrize("skeleton", ["classic", pytest.param("biped", marks=pytest.mark.thorough)])
def test_unedited_clips_are_fitted_to_a_tie_that_is_added_later_and_edited_ones_stay(skeleton):
    asset = new("blank", skeleton=skeleton)
    ops.apply_pose(pose="ankles_apart")
    ops.add_band(on="ANKLES")
    bands = bpy.context.object
    for _ in range(2):
        ops.generate_gait(style="walk")
    active_clip(asset.rig).curves[0].keyframe_points[1].co.y += 0.01
    asset.rig.tiedup.clip_index = 0
    scenes.enter(bands, "OBJECT")
    ops.add_link(kind="BAR")
    glb = scenes.export().glb()
    assert stretch(glb, "FullWalk") < 2 < 3 < stretch(glb, "FullWalk.1")
    assert not any(action.name.startswith("Backup") for action in bpy.data.actions)


def test_a_seats_struggle_is_fitted_to_a_frame_that_is_attached_later():
    def reach(folder):
        glb, clip = scenes.export(folder).glb(), "Player_main|Struggle"
        return max(glb.heads(clip, time, 1)["rightLowerArm"][0] * 16 for time in np.arange(30) / 20)

    ops.new_furniture(starter="blank")
    scenes.enter(active_asset(bpy.context).seats[0], "OBJECT")
    ops.generate_struggle(strength=2, seed=4)  # one in which the right elbow swings out
    for x in (-2, 9.25):
        bpy.ops.mesh.primitive_cube_add(size=1, location=(x / 16, 0, 1 if x > 0 else -1))
        bpy.context.object.scale = (2 / 16, 2, 2)
        ops.attach()
        assert (reach(f"pack {x}") < 7) == (x > 0)


def test_a_pose_after_a_seats_struggle_goes_to_its_idle():
    ops.new_furniture(starter="chair")
    seat = active_asset(bpy.context).seats[0]
    scenes.enter(seat, "OBJECT")
    ops.generate_struggle()
    ops.apply_pose(pose="arms_overhead")
    glb = scenes.export().glb()
    for clip, time in (("Idle", 0), ("Struggle", 0), ("Struggle", 0.5), ("Enter", 1), ("Exit", 0)):
        heads = glb.heads(f"Player_main|{clip}", time, 1)
        assert heads["leftLowerArm"][2] > heads["leftUpperArm"][2]
