"""The clip list, and the tools that make clips."""

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix

from support import scenes
from support.assets import ARMS, LEGS
from support.gltf import gap
from tiedup_blender.model.game.clip_names import playing, renumbered
from tiedup_blender.model.game.fields import MOVEMENT_STYLES
from tiedup_blender.scene.data.assets import active_asset
from tiedup_blender.templates.motion.poses import POSES

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
IDLE = "PlayerArmature|Idle"


def new(starter="wrist_cuffs", **arguments):
    ops.new_item(starter=starter, **arguments)
    return active_asset(bpy.context)


def names(asset):
    return asset.rig.tiedup.clips.keys()


@pytest.mark.parametrize(
    ("situation", "clips", "expected"),
    [
        ("SIT_STRUGGLE", ["Idle", "Sit", "Struggle"], ["Struggle"]),
        ("SIT_STRUGGLE", ["Idle", "Sit", "SitIdle"], ["Sit"]),
        ("KNEEL", ["Idle", "FullIdle"], ["FullIdle"]),
        ("WALK", ["Walk", "FullWalk", "FullHeadWalk", "Idle"], ["FullHeadWalk"]),
        ("STRUGGLE", ["Struggle", "Struggle.1", "Struggle.2", "Idle"], ["Struggle", "Struggle.1", "Struggle.2"]),
        ("SNEAK", ["Walk"], []),
    ],
)
def test_the_fallback_chain(situation, clips, expected):
    assert playing(situation, clips) == expected


def test_variants_are_numbered_as_the_game_scans_them():
    given = ["Struggle.4", "Idle.1", "Struggle.003", "Walk", "Walk.001", "Struggle.1.001"]
    assert renumbered(given) == ["Struggle.3", "Idle", "Struggle.2", "Walk", "Walk.1", "Struggle.1"]


def test_added_clips_get_the_conventional_names_and_start_from_idle():
    asset = new()
    ops.add_clip(context_name="Struggle")
    ops.add_clip(context_name="Walk", scope="FullHead")
    ops.add_clip(context_name="SitIdle")
    assert names(asset) == ["Idle", "Struggle", "Struggle.1", "FullHeadWalk", "SitIdle"]
    assert asset.rig.animation_data.action.name == "PlayerArmature|SitIdle"
    assert scenes.complaints() == set()
    glb = scenes.export().glb()
    assert gap(glb.vertices("PlayerArmature|FullHeadWalk", 0.5), glb.vertices(IDLE)) < 1e-4
    assert [glb.duration(f"PlayerArmature|{name}") for name in ("FullHeadWalk", "SitIdle")] == [1, 0]


def test_removing_a_clip_keeps_its_keys_and_closes_the_gap():
    asset = new()
    for _ in range(2):
        ops.generate_struggle()
    asset.rig.tiedup.clip_index = 2
    ops.remove_clip()
    assert names(asset) == ["Idle", "Struggle", "Struggle.1"]
    assert bpy.data.actions["Backup of PlayerArmature|Struggle.1"].use_fake_user
    assert not scenes.findings()


def test_a_clicked_clip_plays_alone(scene):
    asset = new()
    ops.generate_gait(style="hop")
    scene.frame_set(4)
    assert asset.rig.pose.bones["leftUpperLeg"].matrix_basis != Matrix()
    asset.rig.tiedup.clip_index = 1
    assert asset.rig.pose.bones["leftUpperLeg"].matrix_basis == Matrix()
    assert (scene.frame_preview_start, scene.frame_preview_end) == (0, 30)


def test_the_list_keeps_its_actions_through_saving():
    asset = new()
    ops.add_clip(context_name="Sneak")
    asset.rig.tiedup.clip_index = 0
    before = scenes.export().files
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save()))
    assert scenes.export("again").files == before


@pytest.mark.parametrize("mode", ["QUATERNION", "ZYX", "AXIS_ANGLE"])
def test_save_pose_keys_the_posed_bones_only(scene, mode):
    asset = new("collar")
    asset.stated.regions = {"NECK", "ARMS"}
    scenes.enter(asset.rig, "POSE")
    scene.frame_set(7)
    bone = asset.rig.pose.bones["leftUpperArm"]
    bone.rotation_mode, bone.matrix_basis = mode, Euler((0.7, 0.2, -0.4)).to_matrix().to_4x4()
    bpy.context.view_layer.update()
    elbow = np.array(asset.rig.pose.bones["leftLowerArm"].head)
    ops.save_pose()
    assert bpy.context.mode == "POSE"
    glb = scenes.export().glb()
    assert (glb.driven(IDLE), glb.duration(IDLE)) == ({"leftUpperArm"}, 0)
    assert np.allclose(glb.heads(IDLE)["leftLowerArm"], elbow, atol=1e-4)


def test_save_pose_in_a_loop_keys_the_current_frame_and_keeps_the_seam(scene):
    asset = new()
    ops.add_clip(context_name="Walk", scope="Full")
    scene.frame_set(10)
    asset.rig.pose.bones["leftUpperLeg"].rotation_quaternion = Euler((0.8, 0, 0)).to_quaternion()
    ops.save_pose()
    glb = scenes.export().glb()
    ahead = [glb.heads("PlayerArmature|FullWalk", time)["leftLowerLeg"][1] for time in (0, 0.5, 1)]
    assert ahead == pytest.approx([0, np.sin(0.8) * 6 / 16, 0], abs=1e-4)


@pytest.mark.parametrize("adopted", [False, True])
def test_name_actions_brings_actions_to_the_convention(adopted):
    rig, _ = scenes.make_cuffs()
    if adopted:
        ops.adopt()
    for name in ("walk", "Sit Idle", "full_struggle", "Strugle.004", "my experiment"):
        scenes.make_action(rig, name, frames=(0, 9, 20))
    ops.name_actions()
    expected = ["FullStruggle", "Idle", "SitIdle", "Struggle", "Struggle.1", "Walk"]
    assert sorted(bpy.data.actions.keys()) == [*(f"PlayerArmature|{name}" for name in expected), "my experiment"]
    assert sorted(scenes.export().glb().animations) == [f"PlayerArmature|{name}" for name in expected]


@pytest.mark.parametrize("pose", POSES)
def test_a_pose_looks_the_same_on_either_rig(pose):
    shapes = []
    for skeleton in ("classic", "biped"):
        asset = new("straitjacket", skeleton=skeleton)
        ops.apply_pose(pose=pose)
        shapes.append(scenes.shown(asset.rig, [obj for obj in asset.objects if obj.name.startswith("Steve")]))
    new("straitjacket")
    unposed = scenes.shown(bpy.context.object, [bpy.context.object.children[-1]])
    assert gap(*shapes) < 0.002
    assert pose == "arms_crossed" or gap(shapes[0], unposed) > 0.01


def test_mirror_pose_exchanges_the_sides():
    new("mittens")
    ops.apply_pose(pose="arms_crossed")
    before = scenes.export().glb().heads(IDLE)
    ops.mirror_pose()
    after = scenes.export().glb().heads(IDLE)
    assert not np.allclose(after["leftLowerArm"], before["leftLowerArm"], atol=0.01)
    assert np.allclose(after["leftLowerArm"], before["rightLowerArm"] * (-1, 1, 1), atol=1e-4)


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_copy_clips_from_another_item(skeleton):
    new()
    theirs = scenes.export().glb()
    asset = new("mittens", skeleton=skeleton)
    ops.copy_clips(source="wrist_cuffs")
    ours = scenes.export().glb("mittens")
    assert names(asset) == ["Crawl", "Idle", "Struggle"]
    for clip in theirs.animations:
        assert np.allclose(ours.heads(clip, 0.4)["leftLowerArm"], theirs.heads(clip, 0.4)["leftLowerArm"], atol=1e-3)
    assert sum(action.name.startswith("Backup of") for action in bpy.data.actions) == 2


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_each_click_generates_another_seamless_struggle(skeleton):
    new(skeleton=skeleton)
    ops.generate_struggle(frames=24)
    ops.generate_struggle(frames=24)
    assert not scenes.findings()
    glb = scenes.export().glb()
    first, second = (f"PlayerArmature|Struggle.{number}" for number in (1, 2))
    assert glb.duration(first) == pytest.approx(1.2)
    assert gap(glb.vertices(first, 1.2), glb.vertices(IDLE)) < 1e-3
    assert gap(glb.vertices(first, 0.4), glb.vertices(second, 0.4)) > 0.005


@pytest.mark.parametrize("style", MOVEMENT_STYLES)
def test_a_gait_is_a_full_clip_that_keeps_the_items_pose(style):
    asset = new()
    ops.generate_gait(style=style)
    assert not scenes.findings()
    assert scenes.export().glb().driven(f"PlayerArmature|{names(asset)[-1]}") == {"body", *ARMS, *LEGS}


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_ik_handles_pose_a_limb_and_never_go_out(skeleton):
    asset = new(skeleton=skeleton)
    before = scenes.export().glb()
    ops.toggle_ik()
    ops.add_clip(context_name="SitIdle")
    handle = asset.rig.pose.bones["leftHand_IK"]
    handle.location = (0.05, 0.3, 0.25)
    ops.save_pose()
    bpy.context.view_layer.update()
    forearm = asset.rig.pose.bones["leftLowerArm" if skeleton == "classic" else "Hand_L"]
    assert (forearm.tail - handle.head).length < 0.01
    glb = scenes.export().glb()
    assert sorted(glb.joint_names()) == sorted(scenes.PLAYER)
    assert gap(glb.vertices(IDLE), before.vertices(IDLE)) < 1e-4
    assert (
        scenes.pose_error(
            glb, "PlayerArmature|SitIdle", asset.rig, asset.rig.animation_data.action, scenes.wide_meshes(asset)
        )
        < 1e-3
    )
    # The biped's elbow is not where the classic game's is, so a bend about it ends 0.3 px off in that game.
    assert scenes.complaints() == ({"clip.offset"} if skeleton == "biped" else set())
    ops.toggle_ik()
    assert "leftHand_IK" not in asset.rig.pose.bones
    assert not asset.rig.animation_data.drivers


def test_biped_motions_can_be_seen_and_overridden(scene):
    asset = new()
    scene.tiedup.target = "biped"
    for motion in ("RUN", "climb"):
        ops.add_row(rows="bindings", name=motion)
        asset.settings.bindings[-1].clip = "Struggle"
    asset.stated.on_equip, asset.stated.equip_sound = "Struggle", "tiedup:chain"
    animations = scenes.export().definition()["animations"]
    played = {motion: entry["animation"].rpartition("/")[2] for motion, entry in animations["living_motions"].items()}
    assert {"IDLE", "WALK", "SNEAK", "SWIM"} <= set(played)
    assert played == dict.fromkeys(played, "idle") | {"RUN": "struggle", "CLIMB": "struggle"}
    assert animations["on_equip"].startswith("mypack:wrist_cuffs/struggle")
    assert animations["equip_sound"] == "tiedup:chain"


def test_a_second_gait_is_a_variant_unless_it_is_to_replace_the_first():
    asset = new()
    ops.generate_gait(style="shuffle")
    ops.generate_gait(style="waddle")
    first, variant = (asset.rig.tiedup.clips[name].action for name in ("FullWalk", "FullWalk.1"))
    ops.generate_gait(style="waddle", overwrite=True)
    assert sorted(names(asset)) == ["FullWalk", "FullWalk.1", "Idle", "Struggle"]
    assert (first.name, variant.name) == ("Backup of PlayerArmature|FullWalk", "PlayerArmature|FullWalk.1")
    playing_now = asset.rig.animation_data.action
    assert (playing_now.name, playing_now.frame_range[1]) == ("PlayerArmature|FullWalk", 24)


@pytest.mark.parametrize(("name", "last"), [("LockClose", 10), ("LockOpen", 10), ("Exit", 20)])
def test_a_furniture_clip_that_plays_once_ends_in_the_pose_that_was_keyed_last(name, last):
    ops.new_furniture()
    asset = active_asset(bpy.context)
    rig = bpy.context.view_layer.objects.active = asset.seats[0] if name == "Exit" else asset.rig
    ops.add_clip(context_name=name)
    bpy.context.scene.frame_set(10)
    bone = rig.pose.bones[0]
    start = bone.location.z
    bone.location.z += 1
    ops.save_pose()
    assert rig.animation_data.action.frame_range[:] == (0, last)
    for frame, height in ((0, start), (20, start + 1)):
        bpy.context.scene.frame_set(frame)
        assert bone.location.z == pytest.approx(height)
