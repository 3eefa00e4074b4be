"""Attach on a posed figure, and going back to what was attached."""

import bpy
import numpy as np
import pytest

from support import parts, scenes
from support.gltf import gap
from support.parts import attach, new_item, select
from support.snapshots import points_of

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
IDLE = "PlayerArmature|Idle"


@pytest.mark.parametrize(("skeleton", "pose"), [("classic", "wrists_behind"), ("biped", "arms_crossed")])
def test_a_part_goes_to_the_figure_that_it_fits_better(skeleton, pose):
    _, rig = new_item(pose, skeleton=skeleton)
    for name in ("rightLowerArm", "leftLowerLeg") if skeleton == "classic" else ("Hand_R", "Leg_L"):
        rig.data.pose_position = "REST"
        resting = parts.on_bone(rig, name)
        rig.data.pose_position = "POSE"
        posed = parts.on_bone(rig, name)
        before = points_of(posed)
        attach(resting, posed)
        assert resting.vertex_groups.keys() == posed.vertex_groups.keys() == [name]
        assert max(gap(points_of(obj), before) for obj in (resting, posed)) < 0.01
        assert resting.active_material == posed.active_material


@pytest.mark.parametrize(
    ("mode", "modifier"), [("RIGID", "BEVEL"), ("RIGID", "MIRROR"), ("FLEXIBLE", None), ("FLEXIBLE", "SUBSURF")]
)
def test_fit_in_pose_moves_nothing_however_often_it_is_pressed(mode, modifier):
    _, rig = new_item("wrists_behind")
    sleeve = parts.on_bone(rig, "rightLowerArm", size=(5, 5, 8))
    if modifier:
        scenes.add_modifier(sleeve, modifier)
    before = points_of(sleeve)
    for arguments in ({"in_pose": True}, {"in_pose": True}, {}):
        sleeve = attach(sleeve, mode=mode, **arguments)
        assert gap(points_of(sleeve), before) < 0.01
    ops.apply_pose(pose="arms_spread")
    spread = points_of(sleeve)
    assert gap(points_of(attach(sleeve, mode=mode)), spread) < 0.01


def test_a_mesh_that_was_fitted_in_a_pose_is_edited_in_it():
    _, rig = new_item("wrists_behind")
    sleeve = attach(parts.on_bone(rig, "rightLowerArm", size=(5, 5, 8)), mode="FLEXIBLE")
    before = points_of(sleeve)
    scenes.enter(sleeve, "EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 1 / 16))
    assert gap(points_of(sleeve) - (0, 0, 1), before) < 0.05


def painted_rope():
    """Gives the rig, the source, and its mesh in red under a blue tint."""
    collection, rig = new_item("wrists_in_front")
    collection.tiedup.item.regions = {"ARMS"}
    source = parts.between_wrists(rig)
    rope = attach(source, mode="FLEXIBLE")
    ops.make_tintable()
    ops.pixel_unwrap()
    parts.paint(rope, (0.2, 0.2, 0.2))
    rope.active_material.tiedup.tint = (0, 0, 1)
    return rig, source, rope


@pytest.mark.fires("fit.stale")
@pytest.mark.parametrize("way", ["attach", "update_parts", "fix"])
def test_an_edited_source_replaces_its_mesh_and_keeps_its_paint_and_tint(way):
    rig, source, rope = painted_rope()
    material, before = rope.active_material, points_of(rope)
    ops.apply_pose(pose="wrists_behind")
    behind = parts.tip(rig, "rightLowerArm")
    assert not scenes.findings("fit.stale")

    ops.edit_source()
    assert (bpy.context.object, source.visible_get(), rope.visible_get()) == (source, True, False)
    assert gap(points_of(rope), before) < 0.01, "the figure stands as it did for the source"
    source.location.z -= 0.5 / 16
    source.data.bevel_resolution = 0 if way == "attach" else 1
    edited = points_of(source)
    found = [finding.rule for finding in scenes.findings()]
    getattr(ops, way)(**{"index": found.index("fit.stale")} if way == "fix" else {})

    assert (source.visible_get(), rope.visible_get(), rope.active_material) == (False, True, material)
    assert np.allclose(parts.tip(rig, "rightLowerArm"), behind), "the figure is back in its Idle"
    assert not scenes.findings("fit.stale")
    ops.apply_pose(pose="wrists_in_front")
    pack = scenes.export()
    glb = pack.glb()
    assert gap(glb.vertices(IDLE) * 16, edited) < 0.01
    assert pack.definition()["tint_channels"] == {"tintable_1": "#0000FF"}
    assert len(rope.vertex_groups) > 1, "it is still flexible"
    assert {tuple(texel) for texel in parts.texels_shown(glb)} == {(51, 51, 51, 255)}


def test_update_parts_leaves_edits_to_a_mesh_whose_source_is_unchanged():
    _, _, rope = painted_rope()
    rope.data.vertices[0].co.z += 1 / 16
    before = points_of(rope)
    ops.update_parts()
    assert gap(points_of(rope), before) == 0


def test_update_parts_refits_a_hooked_rope_to_a_new_idle():
    _, rig = new_item("wrists_in_front")
    source = parts.between_wrists(rig)
    for bone, points in (("leftLowerArm", range(4)), ("rightLowerArm", range(9, 13))):
        hook = source.modifiers.new("Hook", "HOOK")
        hook.object, hook.subtarget = rig, bone
        hook.vertex_indices_set(points)
        hook.matrix_inverse, hook.use_apply_on_spline = rig.pose.bones[bone].matrix.inverted(), True
    before = points_of(source)
    rope = attach(source, mode="FLEXIBLE")
    assert gap(points_of(rope), before) < 0.01
    ops.apply_pose(pose="arms_spread")
    ops.update_parts()
    source.hide_viewport = False
    assert gap(points_of(rope), points_of(source)) < 0.01


def test_a_copy_of_the_mesh_is_left_alone_and_a_duplicate_has_its_own_source():
    rig, source, rope = painted_rope()
    bpy.ops.object.duplicate()
    copy, before = bpy.context.object, points_of(rope)
    copy.name = "A Copy"
    ops.duplicate_asset()
    twin = next(obj for obj in bpy.context.collection.objects if obj.name.startswith("Rope."))
    source.location.z -= 1 / 16
    ops.update_parts()
    select(rig)
    ops.update_parts()
    assert [round(gap(points_of(obj), before), 1) > 0 for obj in (rope, copy, twin)] == [True, False, False]


def test_a_part_put_on_an_open_lid_stays_there():
    rig, _, _ = scenes.make_furniture()
    rig.pose.bones["lid"].rotation_quaternion = (1, 1, 0, 0)
    knob = parts.box("Knob", parts.tip(rig, "lid"), (1, 1, 1))
    before = points_of(knob)
    assert gap(points_of(attach(knob)), before) < 0.01
    assert knob.vertex_groups.keys() == ["lid"]


def test_attach_takes_no_part_of_another_asset():
    _, rig = new_item(name="First")
    theirs = attach(parts.on_bone(rig, "head", "Hat"))
    _, rig = new_item(name="Second")
    select(rig, theirs)
    with pytest.raises(RuntimeError, match="Hat is part of First"):
        ops.attach()


def test_a_linked_mesh_that_has_changed_draws_a_warning_until_it_is_followed():
    def library(size):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.mesh.primitive_cube_add(size=size / 16)
        return str(scenes.save("library.blend"))

    path = library(2)
    bpy.ops.wm.read_homefile(use_empty=True)
    ops.new_item(starter="blank")
    with bpy.data.libraries.load(path, link=True) as (_, here):
        here.meshes = ["Cube"]
    bpy.context.collection.objects.link(tag := bpy.data.objects.new("Tag", here.meshes[0]))
    tag.location = (0, 5 / 16, 20 / 16)
    attach(tag)
    item = scenes.save("item.blend")
    library(4)
    bpy.ops.wm.open_mainfile(filepath=str(item))
    assert [str(found.severity) for found in scenes.findings("fit.stale")] == ["warning"]
    ops.update_parts()
    assert not scenes.findings("fit.stale")
    assert np.ptp(points_of(bpy.data.objects["Tag"]), axis=0) == pytest.approx((4, 4, 4), abs=0.01)


def in_pixels(obj):
    bpy.context.view_layer.update()
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return 16 * np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])


def cut(obj, centre):
    scenes.add_modifier(obj, "BOOLEAN", object=parts.box("Cutter", centre, (2, 2, 1)))


@pytest.mark.parametrize("is_a_part", [True, False])
def test_the_vertices_of_a_booleans_cut_follow_their_own_limb(is_a_part):
    ops.new_item(starter="blank")
    rig = bpy.context.object
    if is_a_part:
        ops.add_band(on="WRISTS")
        cuffs = bpy.context.object
        cut(cuffs, (6, 2.8, 14.5))
        assert "weights.unweighted" in scenes.complaints()
        ops.fix_all()
    else:
        cuffs = scenes.make_boxes("Cuffs", [(6, 0, 14.5), (-6, 0, 14.5)])
        cut(cuffs, (6, 2.8, 14.5))
        attach(cuffs)
        attach(cuffs)
    assert [modifier.type for modifier in cuffs.modifiers] == ["NODES", "BOOLEAN", "NODES", "ARMATURE"]
    assert len(bpy.data.node_groups) == 2
    bpy.data.objects["Cutter"].location.x -= 12 / 16  # the cut stays live
    assert not scenes.findings("weights.unweighted") + scenes.findings("weights.unnormalized")
    at_rest = in_pixels(cuffs)
    rig.pose.bones["leftUpperArm"].location.z = 1
    assert (at_rest[:, 0] < 0).sum() > (at_rest[:, 0] > 0).sum()
    assert gap(in_pixels(cuffs), at_rest + np.outer(at_rest[:, 0] < 0, (0, 16, 0))) < 0.01


def test_a_link_between_modelled_cuffs_keeps_its_ends_on_them():
    ops.new_item(starter="blank")
    rig = bpy.context.object
    cuffs = [parts.box(f"Cuff {x}", (x, 0, 14.5), (5.4, 5.4, 2)) for x in (6, -6)]
    attach(*cuffs)
    ops.apply_pose(pose="wrists_in_front")
    select(*cuffs)
    ops.add_link(kind="CHAIN")
    chain = bpy.context.object
    ops.generate_struggle()
    for frame in (0, 7, 15):
        bpy.context.scene.frame_set(frame)
        links = in_pixels(chain)
        for cuff in cuffs:
            local = np.array(rig.pose.bones[cuff.vertex_groups[0].name].matrix.inverted())
            ends, box = (points @ local[:3, :3].T for points in (links, in_pixels(cuff)))
            assert np.maximum(box.min(0) - ends, ends - box.max(0)).max(1).min() < 0.3
    assert not scenes.findings("fit.stretch")
