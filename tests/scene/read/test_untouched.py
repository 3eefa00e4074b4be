"""An export leaves the scene as it was, and its bytes do not depend on what the artist was doing."""

import bmesh
import bpy
import pytest

from support import scenes
from support.viewport import STRUGGLE, add_node, constrain, key, parent_to_bone, set_all

pytestmark = pytest.mark.usefixtures("scene")
KINDS = ("scenes", "objects", "meshes", "armatures", "actions", "materials", "images", "node_groups", "shape_keys")
COUNTED = [kind for kind in KINDS if kind != "images" or bpy.app.version >= (4, 3)]
"""Blender 4.2 counts a copied material twice among an image's users, until the file is opened again."""
MODES = [("mesh", mode) for mode in ("OBJECT", "EDIT", "WEIGHT_PAINT", "TEXTURE_PAINT", "SCULPT")]
MODES += [("rig", "POSE"), ("rig", "EDIT")]


def make_item(elaborate):
    """An elaborate one takes every slow path: stepping, evaluating and baking."""
    rig, mesh = scenes.make_cuffs()
    parent_to_bone(scenes.make_boxes("Lock", [(6, 4, 13)], (1, 2, 3)), rig, "rightLowerArm")
    if elaborate:
        target = scenes.add_object("Target", None)
        key(target, "location", {0: (-0.2, 0.3, 0.9), 24: (-0.3, -0.3, 1)})
        constrain(rig.pose.bones["leftLowerArm"], "IK", target=target, chain_count=2)
        scenes.add_modifier(mesh, "BEVEL", width=0.01)
        material = mesh.active_material
        add_node(material, "ShaderNodeTexNoise", material.node_tree.nodes["shader"].inputs["Base Color"])
        bpy.context.scene.tiedup.bake_size = 32
    return {"rig": rig, "mesh": mesh}


def state():
    context = bpy.context
    context.view_layer.update()
    rig, mesh = bpy.data.objects["PlayerArmature"], bpy.data.objects["Cuffs"]
    tree, shown = mesh.active_material.node_tree, rig.evaluated_get(context.evaluated_depsgraph_get())
    return {
        "context": (context.mode, context.scene.frame_current_final, context.scene.render.engine, context.object.name),
        "data": {kind: getattr(bpy.data, kind).keys() for kind in KINDS},
        "users": [each.users for kind in COUNTED for each in getattr(bpy.data, kind)],
        "objects": [(each.select_get(), each.visible_get(), each.location[:]) for each in context.scene.objects],
        "pose": [bone.matrix_basis.copy() for each in (rig, shown) for bone in each.pose.bones],
        "playing": (rig.animation_data.action.name, rig.animation_data.use_nla, rig.data.pose_position),
        "nodes": (tree.nodes.keys(), len(tree.links), tree.nodes.active.name),
        "mesh": (mesh.data.uv_layers.keys(), [each.show_viewport for each in mesh.modifiers]),
    }


def be_at_work(parts, part, mode):
    rig = parts["rig"]
    scenes.play_alone(rig, bpy.data.actions[STRUGGLE], 11)
    scenes.enter(parts[part], mode)
    bpy.context.view_layer.update()
    for name in ("leftUpperArm", "head"):  # one that the clip keys and one that it does not
        rig.pose.bones[name].rotation_quaternion = (0.8, 0.6, 0, 0)
    if target := bpy.data.objects.get("Target"):
        target.location.x = 2
    bpy.data.objects["Lock"].hide_set(True)


@pytest.mark.parametrize("elaborate", [False, True])
@pytest.mark.parametrize(("part", "mode"), MODES)
def test_an_export_changes_nothing_and_gives_the_same_bytes_from_any_mode(part, mode, elaborate):
    parts = make_item(elaborate)
    files = scenes.export().files
    be_at_work(parts, part, mode)
    before = state()
    assert scenes.export("again").files == files
    assert state() == before
    assert parts["rig"].pose.bones["leftUpperArm"].rotation_quaternion[:] == pytest.approx((0.8, 0.6, 0, 0))


@pytest.mark.parametrize(("part", "mode"), [("mesh", "EDIT"), ("rig", "POSE")])
def test_a_failure_halfway_changes_nothing(part, mode):
    parts = make_item(elaborate=True)
    material = scenes.make_material("huge", bpy.data.images.new("huge", 9000, 1))
    bpy.data.objects["Lock"].data.materials.append(material)
    be_at_work(parts, part, mode)
    before = state()
    with pytest.raises(RuntimeError, match="8,192 px"):
        scenes.export()
    assert state() == before


def test_what_is_still_in_edit_mode_goes_out():
    mesh = make_item(elaborate=False)["mesh"]
    bpy.context.scene.collection.objects.link(set_all(mesh.copy(), location=(0, 0, 0.2)))
    before = scenes.export().files
    scenes.enter(mesh, "EDIT")
    edited = bmesh.from_edit_mesh(mesh.data)
    bmesh.ops.subdivide_edges(edited, edges=edited.edges[:3], cuts=1)
    during = scenes.export().files
    scenes.enter(mesh, "OBJECT")
    assert scenes.export().files == during != before


def test_bones_that_are_still_in_edit_mode_go_out():
    rig = make_item(elaborate=False)["rig"]
    before = scenes.export().files
    scenes.enter(rig, "EDIT")
    set_all(rig.data.edit_bones["rightLowerArm"], roll=0.3).tail.y = 0.05
    during = scenes.export().files
    scenes.enter(rig, "OBJECT")
    assert scenes.export().files == during != before


def test_a_bake_leaves_the_artists_uvs():
    layer = make_item(elaborate=True)["mesh"].data.uv_layers[0]
    before = [corner.vector[:] for corner in layer.uv]
    scenes.export()
    assert [corner.vector[:] for corner in layer.uv] == before
