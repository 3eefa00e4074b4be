"""What skinning cannot reproduce is measured and named, and what it can costs nothing and draws no finding."""

import re
from math import radians

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from support import mistakes, scenes
from support.gltf import gap
from support.viewport import IDLE, STRUGGLE, constrain, drive, key, parent_to_bone, set_all, untick
from tiedup_blender.scene.read.checks import as_shown

pytestmark = pytest.mark.usefixtures("scene")
ops = bpy.ops.tiedup
RULE = "mesh.not-as-shown"


def sleeved():
    """The cuffs' mesh is shared by both bones of the right arm, which Struggle bends by 100 degrees on frame 8."""
    made = mistakes.by_hand()
    scenes.weigh(made.mesh, range(8, 16), "rightUpperArm", 1)
    scenes.weigh(made.mesh, range(8, 16, 2), "rightUpperArm", 0.1)
    scenes.play_alone(made.rig, made.actions[STRUGGLE], 0)
    bent = Matrix.Rotation(radians(100), 4, "X").to_quaternion()
    key(made.rig.pose.bones["rightLowerArm"], "rotation_quaternion", {8: bent})
    scenes.play_alone(made.rig, made.actions[IDLE], 0)
    made.armature = made.mesh.modifiers[0]
    return made


def shape_key(made):
    made.mesh.shape_key_add()
    block = made.mesh.shape_key_add()
    for point in block.data:
        point.co.y *= 2
    return set_all(block, value=0)


def lattice(made):
    cage = scenes.add_object("Cage", bpy.data.lattices.new("Cage"))
    set_all(cage, location=(0, 0, 1), scale=(2, 2, 2))
    scenes.add_modifier(made.mesh, "LATTICE", object=cage)
    return cage


def moving_lattice(made):
    cage = lattice(made)
    cage.data.points[0].co_deform.x -= 1
    key(cage, "rotation_euler", {1: (0, 0, 0), 12: (0, 0, 2)})


def hook(made):
    rest = made.rig.data.bones["leftUpperArm"].matrix_local
    modifier = scenes.add_modifier(made.mesh, "HOOK", object=made.rig, subtarget="leftUpperArm")
    set_all(modifier, matrix_inverse=rest.inverted()).vertex_indices_set([0])


def masked(made):
    scenes.weigh(made.mesh, range(16), "half", 0.5)
    made.armature.vertex_group = "half"


def sheared(made):
    made.rig.data.bones["rightLowerArm"].inherit_scale = "NONE"
    scenes.play_alone(made.rig, made.actions[STRUGGLE], 0)
    key(made.rig.pose.bones["rightUpperArm"], "scale", {0: (1, 1, 1), 8: (1, 1.8, 1), 24: (1, 1, 1)})


def followed(made):
    target = scenes.add_object("Target", None)
    key(target, "location", {1: (0, 0, 0), 5: (0, 0.3, 0)})
    constrain(made.mesh, "COPY_LOCATION", target=target)


CAUSES = {
    "Preserve Volume": lambda made: set_all(made.armature, use_deform_preserve_volume=True),
    "Bone Envelopes": lambda made: set_all(made.armature, use_bone_envelopes=True, use_vertex_groups=False),
    "masks its Armature": masked,
    "turned off": lambda made: set_all(made.armature, show_viewport=False),
    "moves it twice": lambda made: parent_to_bone(made.mesh, made.rig, "leftUpperArm"),
    "comes after the Armature": lambda made: made.mesh.modifiers.new("Push", "DISPLACE").__setattr__("direction", "Z"),
    "modifier HOOK": hook,
    "modifier LATTICE": moving_lattice,
    "modifier WAVE": lambda made: scenes.add_modifier(made.mesh, "WAVE", height=0.2, speed=0.05),
    "shape key": lambda made: key(shape_key(made), "value", {1: 0, 11: 1, 12: 0}),
    "keyed or driven": lambda made: drive(made.mesh, "location", 1, "turn", made.rig, "rightLowerArm"),
    "as an object": lambda made: key(made.mesh, "location", {1: (0, 0, 0), 60: (0, 0, 0), 70: (0, 0.5, 0)}),
    "constraint Copy Location": followed,
    "is sheared": sheared,
}
FIXED = list(CAUSES)[:6]


@pytest.mark.parametrize("cause", CAUSES)
def test_each_cause_is_named_with_the_distance_that_blender_shows(cause):
    made = sleeved()
    CAUSES[cause](made)
    (finding,) = scenes.findings(RULE)
    assert cause in finding.message
    assert "Cuffs" in finding.message
    glb, moment = scenes.export().glb(), finding.moment
    ops.select_finding(index=[found.rule for found in scenes.findings()].index(RULE))
    assert (bpy.context.scene.frame_current, made.rig.animation_data.action.name) == (moment.frame, moment.clip)
    seconds = min(moment.frame / bpy.context.scene.render.fps, glb.duration(moment.clip))
    nearest = 16 * gap(glb.vertices(moment.clip, seconds), scenes.shown(made.rig, [made.mesh]))
    stated = float(re.search(r"([\d.]+) px", finding.message)[1])
    assert 0.25 < nearest <= stated + 0.06 < 4 * nearest


@pytest.mark.parametrize("cause", FIXED)
def test_its_fix_makes_blender_show_what_is_exported(cause):
    made = sleeved()
    CAUSES[cause](made)
    ops.fix(index=[found.rule for found in scenes.findings()].index(RULE))
    assert not scenes.findings(RULE)
    assert scenes.pose_error(scenes.export().glb(), STRUGGLE, made.rig, made.actions[STRUGGLE], [made.mesh]) < 1e-3


HARMLESS = {
    "Preserve Volume on rigid parts": lambda made: set_all(made.mesh.modifiers[0], use_deform_preserve_volume=True),
    "a lattice that stands still": lattice,
    "a shape key that is keyed flat": lambda made: key(shape_key(made), "value", {0: 0.5, 9: 0.5}),
    "segments on a straight bone": lambda made: set_all(made.rig.data.bones["head"], bbone_segments=4),
    "a rig that is moved, turned and evenly scaled": lambda made: set_all(
        made.rig, location=(1, 2, 0), rotation_euler=(0, 0, 1), scale=(2, 2, 2)
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_a_possible_cause_that_changes_nothing_is_not_reported(name):
    HARMLESS[name](mistakes.by_hand())
    assert not scenes.findings(RULE)


def test_a_plain_scene_is_never_compared(monkeypatch):
    made = sleeved()
    scenes.add_modifier(made.mesh, "SUBSURF")
    shape_key(made).value = 0.4
    made.mesh.modifiers.new("Triangulate", "TRIANGULATE")
    constrain(made.rig.pose.bones["head"], "LIMIT_ROTATION")
    parent_to_bone(scenes.make_boxes("Lock", [(6, 4, 14)], material=made.material), made.rig, "rightLowerArm")
    monkeypatch.setattr(as_shown, "TempScene", None)
    assert not scenes.findings(RULE)


def test_objects_with_one_cause_are_one_finding_with_one_fix():
    made = sleeved()
    made.armature.use_deform_preserve_volume = True
    bpy.context.scene.collection.objects.link(made.mesh.copy())
    (finding,) = scenes.findings(RULE)
    assert set(finding.fix.meshes) == {"Cuffs", "Cuffs.001"}


def test_a_mesh_whose_vertices_come_and_go_is_compared_by_its_shape():
    made = mistakes.by_hand()
    array = scenes.add_modifier(made.mesh, "ARRAY", relative_offset_displace=(0, 0, 2))
    key(array, "count", {1: 1, 12: 3})
    (finding,) = scenes.findings(RULE)
    assert "8.0 px" in finding.message


def loose(centre=(6, 4, 14), size=(1, 2, 2), **settings):
    return set_all(scenes.make_boxes("Loose", [centre], size), **settings)


NOT_MEANT = {
    "far away": lambda: loose((60, 0, 14)),
    "hidden": lambda: loose(hide_viewport=True),
    "a wire": lambda: loose(display_type="WIRE"),
    "a helper": lambda: set_all(loose().tiedup, role="HELPER"),
    "a figure": lambda: loose(name="Steve"),
    "a floor": lambda: loose((0, 0, -1), (30, 30, 2)),
    "a backdrop": lambda: loose((0, 0, 0), (400, 400, 400)),
    "the startup cube": bpy.ops.mesh.primitive_cube_add,
    "a path": lambda: bpy.ops.curve.primitive_bezier_circle_add(radius=0.3, location=(0, 0, 1)),
    "a cutter": lambda: scenes.add_modifier(bpy.data.objects["Cuffs"], "BOOLEAN", object=loose()),
    "unticked": lambda: untick([loose()]),
}


@pytest.mark.parametrize("name", NOT_MEANT)
def test_what_is_clearly_no_part_is_left_out_in_silence(name):
    mistakes.by_hand()
    NOT_MEANT[name]()
    assert not scenes.findings("mesh.left-out")


def test_a_part_that_is_left_out_belongs_to_the_asset_that_is_shown():
    ops.new_item(starter="collar")
    hidden = bpy.context.view_layer.active_layer_collection
    ops.new_item(starter="wrist_cuffs")
    hidden.hide_viewport = True
    loose()
    assert len(scenes.findings("mesh.left-out")) == 1
    bpy.context.view_layer.objects.active = None
    bpy.context.view_layer.active_layer_collection = hidden
    assert not scenes.findings("mesh.left-out")


def test_a_strap_on_a_seat_is_named_and_its_figure_is_not():
    _, _, (seat,) = scenes.make_furniture()
    scenes.make_bound("Dummy", seat, [((0, 0, 12), bone) for bone in scenes.PLAYER])
    assert not scenes.findings("mesh.left-out")
    scenes.make_bound("Strap", seat, [((6, 0, 14), "rightLowerArm")])
    (finding,) = scenes.findings("mesh.left-out")
    assert finding.select.names == ("Strap",)


def test_an_asset_that_is_unticked_whole_is_only_put_aside():
    made = mistakes.by_hand()
    untick([made.rig, made.mesh])
    assert not scenes.findings("mesh.excluded")


def world_points(obj):
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices])


FBX = Matrix.Rotation(radians(90), 4, "X") @ Matrix.Scale(0.01, 4)
SHOWN = {
    "scaled": Matrix.Scale(1.5, 4),
    "tilted": Matrix.Rotation(0.4, 4, "Y"),
    "mirrored": Matrix.Diagonal((1, -1, 1, 1)),
}


@pytest.mark.parametrize("name", SHOWN)
def test_furniture_is_exported_at_the_size_and_tilt_that_it_is_shown_with(name):
    rig, mesh, (seat,) = scenes.make_furniture()
    rig.matrix_world = SHOWN[name]
    scenes.play_alone(rig, bpy.data.actions["Furniture_Armature|Idle"], 0)
    expected, head = world_points(mesh), seat.matrix_world @ seat.pose.bones["head"].head
    for obj in (rig, seat):  # where it stands, and its turn about Z, are the game's to set
        obj.matrix_world = Matrix.Translation((3, 1, 0)) @ Matrix.Rotation(1, 4, "Z") @ obj.matrix_world
    glb = scenes.export().glb()
    assert gap(glb.vertices("Furniture_Armature|Idle"), expected) < 1e-4
    assert np.allclose(glb.heads("Player_main|Idle", skin=1)["head"], head, atol=1e-4)
    assert not scenes.findings(RULE)


def test_a_tilt_that_is_keyed_on_the_armature_does_not_depend_on_the_frame():
    rig, _, _ = scenes.make_furniture()
    expected = scenes.export("plain").glb().vertices()
    key(rig, "rotation_euler", {0: (0, 0, 0), 10: (0.5, 0, 0)})
    bpy.context.scene.frame_set(10)
    assert gap(scenes.export().glb().vertices(), expected) < 1e-5


@pytest.mark.parametrize("turn", [0, 180])
def test_an_item_with_an_unapplied_transform_is_exported_upright(turn):
    made = mistakes.by_hand()
    expected = scenes.export("plain").glb().vertices(STRUGGLE, 0.3)
    placing = Matrix.Rotation(radians(turn), 4, "Z") @ FBX
    for obj in (made.rig, made.mesh):
        obj.data.transform(placing.inverted())
    made.rig.matrix_world = placing
    assert gap(scenes.export().glb().vertices(STRUGGLE, 0.3), expected) < 1e-4
    assert scenes.complaints() == set()


def test_a_seat_with_an_unapplied_transform_is_a_player_of_the_right_size():
    _, _, (seat,) = scenes.make_furniture()
    expected = scenes.export("plain").glb().heads("Player_main|Idle", skin=1)
    bpy.context.view_layer.update()
    seat.data.transform(FBX.inverted())
    seat.matrix_world @= FBX
    heads = scenes.export().glb().heads("Player_main|Idle", skin=1)
    assert all(np.allclose(heads[bone], head, atol=1e-4) for bone, head in expected.items())
    assert "rig.rest-pose" not in scenes.complaints()


@pytest.mark.parametrize("path", ["influence", '["pull"]'])
def test_a_value_that_one_clip_keys_does_not_leak_into_another(path):
    made = mistakes.adopted()
    bone, target = made.rig.pose.bones["rightLowerArm"], set_all(scenes.add_object("Target", None), location=(0, 1, 1))
    ik = constrain(bone, "IK", target=target, chain_count=2, influence=0)
    expected = scenes.export("plain").glb().vertices(IDLE)
    scenes.play_alone(made.rig, made.actions[STRUGGLE], 0)
    if path == "influence":
        key(ik, path, {0: 0, 8: 1, 24: 0})
    else:
        for frame, value in {0: 0.0, 8: 1.0, 24: 0.0}.items():
            bone["pull"] = value
            bone.keyframe_insert(path, frame=frame)
        driver = set_all(ik.driver_add("influence").driver, type="SUM")
        set_all(driver.variables.new().targets[0], id=made.rig, data_path=bone.path_from_id() + path)
    bpy.context.scene.frame_set(8)
    glb = scenes.export().glb()
    assert gap(glb.vertices(IDLE), expected) < 1e-4
    assert gap(glb.vertices(STRUGGLE, 8 / 24), scenes.shown(made.rig, [made.mesh])) < 1e-3
    made.rig.tiedup.clip_index = made.rig.tiedup.clips.keys().index("Idle")
    assert gap(scenes.shown(made.rig, [made.mesh]), expected) < 1e-4


def test_a_linked_item_keeps_its_own_tint_beside_a_local_material_of_that_name(tmp_path):
    def tinted(name, colour):
        ops.new_item(name=name, starter="collar")
        bpy.data.materials["tintable_1"].tiedup.tint = colour

    tinted("Linked", (1, 0, 0))
    library = scenes.save("library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    tinted("Local", (0, 0, 1))
    with bpy.data.libraries.load(str(library), link=True) as (_, here):
        here.collections = ["Linked"]
    bpy.context.scene.collection.children.link(here.collections[0])
    pack = scenes.export(everything=True)
    tints = [pack.definition(name)["tint_channels"]["tintable_1"] for name in ("linked", "local")]
    assert tints == ["#FF0000", "#0000FF"]
