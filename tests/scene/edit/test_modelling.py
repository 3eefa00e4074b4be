"""From a bare mesh to a finished item: attaching, weights, UVs, tints and the slim variant."""

import bmesh
import bpy
import numpy as np
import pytest

from support import scenes
from support.gltf import gap
from support.parts import attach, rope
from tiedup_blender.checking.check import check_path
from tiedup_blender.scene.data.assets import active_asset

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
IDLE = "PlayerArmature|Idle"
WORN = ("wrist_cuffs", "collar", "blindfold", "ankle_chains", "mittens", "straitjacket")


def new(starter="blank", **arguments):
    ops.new_item(starter=starter, **arguments)
    return active_asset(bpy.context)


def weights_of(obj):
    return [{obj.vertex_groups[g.group].name: g.weight for g in vertex.groups} for vertex in obj.data.vertices]


def main_bones(obj):
    """Each vertex's strongest bone, or bones if it is shared evenly."""
    return [{bone for bone, weight in each.items() if weight > max(each.values()) - 0.02} for each in weights_of(obj)]


@pytest.mark.parametrize("skeleton", ["classic", "biped"])
def test_a_bare_mesh_passes_the_strict_check_in_four_calls(skeleton):
    ops.new_item(name="Belt", starter="blank", skeleton=skeleton)
    scenes.enter(scenes.make_boxes("Belt", [(0, 0, 13)], (9, 5, 2), uv=False), "OBJECT")
    ops.attach()
    ops.suggest_regions()
    pack = scenes.export()
    assert check_path(pack.folder) == []
    assert pack.definition()["regions"] == ["WAIST"]


@pytest.mark.parametrize("starter", WORN)
def test_attach_agrees_with_the_starters_own_weights(starter):
    agreeing = []
    told_what_to_follow = ("LINK", "HARDWARE", "BLOCK")
    for obj in (obj for obj in scenes.wide_meshes(new(starter)) if obj.tiedup.part.kind not in told_what_to_follow):
        own = main_bones(obj)
        is_blended = any(len(each) > 1 for each in weights_of(obj))
        obj.vertex_groups.clear()
        found = main_bones(attach(obj, mode="FLEXIBLE" if is_blended else "RIGID"))
        agreeing += [bool(a & b) for a, b in zip(own, found, strict=True)]
    assert np.mean(agreeing) >= 0.98


def test_rigid_gives_each_loose_part_to_one_bone():
    new()
    obj = attach(scenes.make_boxes("Parts", [(-6, 0, 14), (6, 0, 21), (2, 0, 2), (0, 0, 29)], (5, 5, 2)))
    expected = ["leftLowerArm", "rightUpperArm", "rightLowerLeg", "head"]
    assert weights_of(obj) == [{bone: 1} for bone in expected for _ in range(8)]


def test_regions_decide_for_a_part_between_two_limbs():
    item = new().stated
    found = []
    for item.regions in ({"ARMS"}, {"TORSO"}):
        found += main_bones(attach(scenes.make_boxes("Stud", [(4, 2.5, 15)], (1, 1, 1))))[0]
    assert found == ["rightLowerArm", "torso"]


def test_flexible_blends_across_the_elbow():
    new()
    sleeve = scenes.make_boxes("Sleeve", [(6, 0, 18)], (5, 5, 10))
    mesh = bmesh.new()
    mesh.from_mesh(sleeve.data)
    bmesh.ops.bisect_plane(mesh, geom=[*mesh.edges, *mesh.faces], plane_co=(0, 0, 18 / 16), plane_no=(0, 0, 1))
    mesh.to_mesh(sleeve.data)
    weights = weights_of(attach(sleeve, mode="FLEXIBLE"))
    assert weights[:8] == [{"rightLowerArm": 1}] * 4 + [{"rightUpperArm": 1}] * 4
    assert weights[8:] == [{"rightUpperArm": 0.5, "rightLowerArm": 0.5}] * 4


def test_a_rope_between_the_wrists_becomes_a_mesh_that_blends_along_its_length():
    new()
    curve = rope("Rope", (-6, 2.5, 14), (6, 2.5, 14))
    mesh = attach(curve, mode="FLEXIBLE")
    by_x = sorted(
        (v.co.x, each.get("rightLowerArm", 0)) for v, each in zip(mesh.data.vertices, weights_of(mesh), strict=True)
    )
    shares = [share for _, share in by_x]
    assert (shares[0], shares[len(shares) // 2], shares[-1]) == pytest.approx((0, 0.5, 1), abs=0.02)
    assert {group.name for group in mesh.vertex_groups} == {"leftLowerArm", "rightLowerArm"}
    assert (curve.name, curve.hide_viewport) == ("Rope (source)", True)
    assert scenes.complaints() == set()


def test_attach_handles_mirror():
    new()
    half = scenes.make_boxes("Half", [(6, 0, 14)])
    half.modifiers.new("Mirror", "MIRROR")
    attach(half)
    ops.apply_pose(pose="arms_spread")
    assert scenes.complaints() == set()
    assert scenes.export().glb().vertices(IDLE)[:, 0].min() < -0.7


def test_attach_leaves_a_mesh_where_it_stands_when_the_rig_has_moved():
    asset = new()
    asset.rig.location, asset.rig.rotation_euler.z = (3, 0, 0), 1
    obj = scenes.make_boxes("Hat", [(0, 0, 0)])
    obj.location, obj.scale = (3, 0, 2), (1, 1, 2)
    bpy.context.view_layer.update()
    before = scenes.shown(asset.rig, [obj])
    attach(obj)
    assert gap(scenes.export().glb().vertices(), before) < 1e-4


@pytest.mark.parametrize("mode", ["RIGID", "FLEXIBLE"])
def test_fit_in_pose_looks_the_same_when_the_clip_plays(mode):
    asset = new()
    ops.apply_pose(pose="wrists_in_front")
    bpy.context.view_layer.update()
    left, right = (np.array(asset.rig.pose.bones[f"{side}LowerArm"].center) * 16 for side in ("left", "right"))
    strap = rope("Strap", left - (0, 0, 2.5), right - (0, 0, 2.5))
    modelled = scenes.shown(asset.rig, [strap])
    attach(strap, mode=mode, in_pose=True)
    glb = scenes.export().glb()
    assert gap(glb.vertices(IDLE), modelled) < 1e-3
    assert gap(glb.vertices(), modelled) > 0.1


def test_what_cannot_be_attached_is_told_so_and_nothing_changes():
    new()
    near, far = scenes.make_boxes("Near", [(6, 0, 14)]), scenes.make_boxes("Far", [(80, 0, 14)])
    scenes.enter(near, "OBJECT")
    far.select_set(True)
    with pytest.raises(RuntimeError, match=r"Far is 69(\.\d)? px from the body"):
        ops.attach()
    assert (near.parent, len(near.vertex_groups)) == (None, 0)
    wire = rope("Wire", (0, 3, 14), (4, 3, 14))
    wire.data.bevel_depth = 0
    with pytest.raises(RuntimeError, match=r"Wire has no faces\. Give it a bevel"):
        attach(wire)


def test_assign_selection_to_bone():
    _, mesh = scenes.make_cuffs()
    scenes.enter(mesh, "EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    next(iter(bmesh.from_edit_mesh(mesh.data).verts)).select = True
    ops.assign_to_bone(bone="torso")
    assert bpy.context.mode == "EDIT_MESH"
    scenes.enter(mesh, "OBJECT")
    assert weights_of(mesh)[:2] == [{"torso": 1}, {"leftLowerArm": 1}]


def test_normalize_keeps_four_standard_bones_and_leaves_other_groups_alone():
    _, mesh = scenes.make_cuffs()
    for group, weight in {"leftUpperArm": 0.5, "torso": 0.3, "body": 0.2, "head": 0.1, "bevel": 0.7}.items():
        scenes.weigh(mesh, [0], group, weight)
    ops.normalize_weights()
    expected = {"leftLowerArm": 0.5, "leftUpperArm": 0.25, "torso": 0.15, "body": 0.1, "bevel": 0.7}
    assert weights_of(mesh)[:2] == [pytest.approx(expected), {"leftLowerArm": 1}]


@pytest.mark.parametrize("density", [16, 64])
def test_pixel_unwrap_gives_each_face_its_own_whole_texels(density):
    new()
    obj = attach(scenes.make_boxes("Box", [(6, 0, 14)], (6, 4, 2), scenes.make_material()))
    ops.pixel_unwrap(density=density)
    glb = scenes.export().glb()
    texels = glb.corners("TEXCOORD_0") * len(glb.image())
    points = glb.corners("POSITION")
    assert np.allclose(texels, texels.round(), atol=1e-3)
    lengths = [np.linalg.norm(each - np.roll(each, 1, 1), axis=2) for each in (texels, points)]
    assert np.allclose(lengths[0], lengths[1] * density, atol=1e-2)
    covered = np.zeros(glb.image().shape[:2], int)
    for (left, top), (right, bottom) in {(*map(tuple, np.rint([t.min(0), t.max(0)]).astype(int)),) for t in texels}:
        covered[top:bottom, left:right] += 1
    assert (covered.max(), covered.sum()) == (1, 2 * (24 + 12 + 8) * (density // 16) ** 2)
    assert (len(obj.data.uv_layers), bpy.data.materials["Backup of metal"].use_fake_user) == (2, True)
    assert glb.material_names == ["metal"]


def test_the_slim_variant_is_a_pixel_narrower_on_each_arm():
    asset = new("straitjacket")
    ops.make_slim()
    pack = scenes.export()
    wide, slim = (pack.glb(name).vertices()[:, 0] for name in ("straitjacket", "straitjacket_slim"))
    assert (len(slim), slim.max(), slim.min()) == pytest.approx((len(wide), wide.max() - 1 / 16, wide.min() + 1 / 16))
    assert pack.definition()["slim_model"] == "mypack:models/gltf/straitjacket_slim.glb"
    asset.settings.arms = "SLIM"
    assert {obj.tiedup.fit for obj in active_asset(bpy.context).meshes if obj.visible_get()} <= {"SLIM", "BOTH"}


def test_make_slim_follows_the_wide_meshes_and_keeps_an_edited_slim_one_as_a_backup():
    new("wrist_cuffs")
    before, objects = scenes.export().glb("wrist_cuffs_slim").vertices(), set(bpy.data.objects.keys())
    ops.make_slim()
    assert set(bpy.data.objects.keys()) == objects
    assert gap(scenes.export("same").glb("wrist_cuffs_slim").vertices(), before) < 1e-5

    bpy.data.objects["Cuffs Slim"].data.vertices[0].co.z = 3
    bpy.data.objects.remove(bpy.data.objects["Chain"])
    ops.make_slim()
    pack = scenes.export("changed")
    assert len(pack.glb("wrist_cuffs_slim").vertices()) == len(pack.glb("wrist_cuffs").vertices()) < len(before)
    assert bpy.data.objects["Backup of Cuffs Slim"].data.vertices[0].co.z == 3
    assert scenes.complaints() == set()


def red_cuffs():
    reds = [(200 - 15 * column, 40 - 3 * column, 20, 255) for column in range(8)]
    _, mesh = scenes.make_cuffs(material=scenes.make_material(image=scenes.make_image(np.array(reds))))
    scenes.enter(mesh, "OBJECT")
    return mesh, np.array(reds[1][:3])


def test_make_tintable_moves_the_colour_into_the_tint_and_keeps_the_original():
    mesh, top = red_cuffs()
    original = np.array(bpy.data.images["stripes"].pixels)
    ops.make_tintable()
    pack = scenes.export()
    grey = pack.glb().colour_at(scenes.LEFT_TOP)[:3]
    tint = np.array(list(bytes.fromhex(pack.definition()["tint_channels"]["tintable_1"][1:])))
    assert len(set(grey)) == 1
    assert np.allclose(grey * tint / 255, top, atol=12)
    assert (np.array(mesh.active_material.tiedup.original.pixels) == original).all()
    assert scenes.complaints() == set()


def test_the_pickers_hex_is_the_definitions_and_is_never_baked_in():
    material = red_cuffs()[0].active_material
    ops.make_tintable()
    before = scenes.export().files
    material.tiedup.tint = (0x12 / 255, 0x80 / 255, 0xFE / 255)
    pack = scenes.export()
    assert pack.definition()["tint_channels"] == {"tintable_1": "#1280FE"}
    assert all(pack.files[path] == data for path, data in before.items() if path.endswith(".glb"))
    multiply = material.node_tree.nodes["shader"].inputs["Base Color"].links[0].from_node
    assert (multiply.blend_type, multiply.inputs[7].default_value[1]) == ("MULTIPLY", pytest.approx(0.2159, abs=1e-3))


def test_selected_faces_become_the_next_channel():
    mesh, top = red_cuffs()
    for index, name in ((7, "tintable_1"), (8, "tintable_2")):
        scenes.enter(mesh, "EDIT")
        bpy.ops.mesh.select_all(action="DESELECT")
        list(bmesh.from_edit_mesh(mesh.data).faces)[index].select_set(True)
        ops.make_tintable()
        assert mesh.data.materials[mesh.data.polygons[index].material_index].name == name
    glb = scenes.export().glb()
    assert glb.material_names == ["metal", "tintable_1", "tintable_2"]
    assert [len(glb.corners("POSITION", index)) for index in range(3)] == [20, 2, 2]
    assert glb.colour_at(scenes.LEFT_TOP)[:3] == tuple(top)


def test_a_material_that_another_object_uses_is_copied_first():
    mesh, _ = red_cuffs()
    prop = scenes.make_boxes("Prop", [(40, 0, 0)], material=mesh.active_material)
    ops.make_tintable()
    assert (mesh.active_material.name, prop.active_material.name) == ("tintable_1", "metal")
    assert prop.active_material.node_tree.nodes["image"].image.name == "stripes"
