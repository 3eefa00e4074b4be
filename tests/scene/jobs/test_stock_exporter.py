"""GLBs from Blender's own exporter, made by the guide's steps."""

import bpy
import pytest
from mathutils import Matrix
from numpy.testing import assert_allclose

from support import assets, gltf
from tiedup_blender.checking.check import check_path
from tiedup_blender.importing.packs import read_path
from tiedup_blender.model.game.standards import CLASSIC


@pytest.fixture
def cuff():
    """A cuff on the right wrist, and an Idle that keys the arms alone."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    rig.name = "PlayerArmature"
    bones = rig.data.edit_bones
    bones.remove(bones[0])
    for bone in CLASSIC.skeleton:
        made = bones.new(bone.name)
        made.tail.y = bone.length
        made.matrix, made.parent = Matrix(bone.rest.tolist()), bones.get(bone.parent or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    for name in assets.ARMS:
        rig.pose.bones[name].rotation_quaternion = (0.96, 0.28, 0, 0)
        rig.pose.bones[name].keyframe_insert("rotation_quaternion", frame=0)
    rig.animation_data.action.name = "PlayerArmature|Idle"
    bpy.ops.mesh.primitive_cube_add(size=0.375, location=(0.375, 0, 0.875))
    mesh = bpy.context.object
    mesh.parent = rig
    mesh.vertex_groups.new(name="rightLowerArm").add(range(8), 1, "REPLACE")
    mesh.modifiers.new("Armature", "ARMATURE").object = rig
    return mesh


def exported(tmp_path):
    path = tmp_path / "cuff.glb"
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLB", use_selection=True, export_apply=True)
    return path


@pytest.mark.usefixtures("cuff")
def test_the_leg_channels_that_it_adds_are_reported(tmp_path):
    (finding,) = (each for each in check_path(exported(tmp_path)) if each.severity != "note")
    assert finding.rule == "clip.outside-regions"
    assert set(assets.LEGS) <= set(finding.select.bones)


def test_the_pose_is_what_blender_shows_wherever_the_armature_stands(cuff, tmp_path):
    shown = [
        cuff.matrix_local @ each.co for each in cuff.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    ]
    cuff.parent.location, cuff.parent.rotation_euler = (3, 1, 2), (0, 0, 1)
    (item,) = read_path(exported(tmp_path)).assets
    posed = item.mesh.skinned(item.rig.skeleton.skinning(item.rig.clip("Idle").at(0)))
    assert gltf.gap(posed.positions, shown) < 1e-4
    assert_allclose(item.rig.skeleton["head"].head, (0, 0, 1.5), atol=1e-5)


def test_vertices_that_it_gives_to_its_neutral_bone_are_unweighted(cuff, tmp_path):
    cuff.vertex_groups[0].remove([0])
    rules = [each.rule for each in check_path(exported(tmp_path))]
    assert [rule for rule in rules if rule.startswith(("weights.", "rig."))] == ["weights.unweighted"]
