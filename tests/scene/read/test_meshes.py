"""Geometry goes out as Blender shows it, whatever it is made of and however it follows the rig."""

import bmesh
import bpy
import numpy as np
import pytest

from support import scenes
from support.gltf import TO_BLENDER, gap
from support.scenes import add_modifier, add_object
from support.viewport import (
    IDLE,
    STRUGGLE,
    add_node,
    assert_as_shown,
    constrain,
    drive,
    everything_shown,
    parent_to_bone,
    set_all,
)

pytestmark = pytest.mark.usefixtures("scene")
WRIST = (0.4, 0.2, 0.9)
MODIFIERS = {
    "SUBSURF": {"levels": 2, "render_levels": 1},
    "MULTIRES": {},
    "MIRROR": {"use_axis": (False, False, True)},
    "ARRAY": {"count": 3, "relative_offset_displace": (0, 1.2, 0)},
    "SOLIDIFY": {"thickness": 0.02},
    "BEVEL": {"width": 0.02, "segments": 2},
    "SCREW": {"angle": 0.3, "steps": 2},
    "WIREFRAME": {},
    "DECIMATE": {"ratio": 0.7},
    "WELD": {"merge_threshold": 0.13},
    "TRIANGULATE": {},
    "EDGE_SPLIT": {},
    "WEIGHTED_NORMAL": {},
    "DISPLACE": {"strength": 0.05},
    "SIMPLE_DEFORM": {},
    "CAST": {},
    "SMOOTH": {},
    "MASK": {"vertex_group": "leftLowerArm"},
    "VERTEX_WEIGHT_MIX": {
        "vertex_group_a": "leftLowerArm",
        "vertex_group_b": "rightLowerArm",
        "mix_mode": "ADD",
        "mix_set": "ALL",
    },
}


def lock(name="Lock", material=None):
    return scenes.make_boxes(name, [(6, 4, 13)], (1, 2, 3), material)


def add_nodes(obj):
    """A Geometry Nodes modifier. Gives its tree, the geometry that comes in, and the socket for what goes out."""
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    sockets = tree.nodes.new("NodeGroupInput").outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0]
    add_modifier(obj, "NODES", node_group=tree)
    return tree, *sockets


@pytest.mark.parametrize("kind", MODIFIERS)
def test_a_modifier_before_the_armature(kind):
    rig, mesh = scenes.make_cuffs()
    add_modifier(mesh, kind, **MODIFIERS[kind])
    assert not scenes.findings("mesh.modifier-order")
    assert_as_shown(rig, [mesh])


@pytest.mark.parametrize("kind", [kind for kind in MODIFIERS if kind not in ("MULTIRES", "VERTEX_WEIGHT_MIX")])
def test_a_modifier_after_the_armature_is_applied_at_rest_and_reported_if_that_shows(kind):
    rig, mesh = scenes.make_cuffs()
    set_all(mesh.modifiers.new(kind, kind), **MODIFIERS[kind])
    glb, reported = scenes.export().glb(), scenes.findings("mesh.modifier-order")
    assert reported or scenes.pose_error(glb, IDLE, rig, bpy.data.actions[IDLE], [mesh]) < 1e-3
    assert not (reported and kind in ("TRIANGULATE", "EDGE_SPLIT", "WEIGHTED_NORMAL", "MASK"))
    rig.data.pose_position = "REST"
    assert gap(glb.vertices(), scenes.shown(rig, [mesh])) < 1e-4


def modifier_switched_off(rig, mesh):
    add_modifier(mesh, "SUBSURF", show_viewport=False)


def mirror_about_an_empty(rig, mesh):
    add_modifier(mesh, "MIRROR", mirror_object=set_all(add_object("Middle", None), location=(0.1, 0, 0), parent=rig))


def boolean_with_a_cutter_on_the_rig(rig, mesh):
    cutter = set_all(scenes.make_boxes("Cutter", [(6, 3, 15)], (2, 2, 2)), parent=rig)
    add_modifier(mesh, "VERTEX_WEIGHT_EDIT", vertex_group="rightLowerArm", default_weight=0.2, use_add=True)
    add_modifier(mesh, "BOOLEAN", object=cutter)


def cut_by_a_collection_on_a_bone(rig, mesh):
    obj, cutters = parent_to_bone(lock(), rig, "rightLowerArm"), bpy.data.collections.new("Cutters")
    cutters.objects.link(parent_to_bone(scenes.make_boxes("Cutter", [(6, 5, 14)], (2, 1, 2)), rig, "rightLowerArm"))
    add_modifier(obj, "BOOLEAN", operand_type="COLLECTION", collection=cutters)
    return [obj]


def cut_by_another_part(rig, mesh):
    obj = parent_to_bone(scenes.make_boxes("Lock", [(6, 3, 13)], (1, 2, 3)), rig, "rightLowerArm")
    add_modifier(obj, "BOOLEAN", object=mesh)
    return [obj]


def nodes_given_an_object_on_a_bone(rig, mesh):
    obj = parent_to_bone(lock(), rig, "rightLowerArm")
    holder = parent_to_bone(set_all(add_object("Holder", None), location=(0, 0.1, 0)), rig, "rightLowerArm")
    tree, given, result = add_nodes(obj)
    name = tree.interface.new_socket("Holder", socket_type="NodeSocketObject").identifier
    place = add_node(tree, "GeometryNodeObjectInfo", Object=given.node.outputs["Holder"])
    place.transform_space = "RELATIVE"
    add_node(tree, "GeometryNodeTransform", result, Geometry=given, Translation=place.outputs["Location"])
    if hasattr(obj.modifiers[0], "properties"):
        getattr(obj.modifiers[0].properties.inputs, name).value = holder
    else:
        obj.modifiers[0][name] = holder
    return [obj]


def lattice(rig, mesh):
    cage = set_all(add_object("Cage", bpy.data.lattices.new("Cage")), location=(0, 0, 1), parent=rig)
    cage.data.points[0].co_deform.y -= 0.4
    add_modifier(mesh, "LATTICE", object=cage)


def shrunk_onto_the_reference_body(rig, mesh):
    body = scenes.make_bound("Steve", rig, [((-6, 0, 15), "leftLowerArm"), ((6, 0, 15), "rightLowerArm")], (4, 4, 6))
    body.modifiers[0].show_viewport = False
    add_modifier(mesh, "SHRINKWRAP", target=body, offset=0.01)


def shape_keys(rig, mesh):
    mesh.shape_key_add(name="Basis")
    for axis, value in enumerate((0.5, 1)):
        shape = set_all(mesh.shape_key_add(from_mix=False), value=value)
        shape.data[axis].co[axis] += 0.2


def shape_keys_under_a_modifier(rig, mesh):
    shape_keys(rig, mesh)
    add_modifier(mesh, "SUBSURF")


def pinned_shape_key(rig, mesh):
    shape_keys(rig, mesh)
    set_all(mesh, active_shape_key_index=1, show_only_shape_key=True)


def nodes_that_subdivide_and_join(rig, mesh):
    if bpy.app.version < (4, 3):
        pytest.skip("Join Geometry loses vertex groups there, in the viewport too")
    tree, given, result = add_nodes(mesh)
    finer = add_node(tree, "GeometryNodeSubdivideMesh", Mesh=given)
    moved = add_node(tree, "GeometryNodeTransform", Geometry=given, Translation=(0, 0, 0.2))
    tree.links.new(moved.outputs[0], add_node(tree, "GeometryNodeJoinGeometry", result, _0=finer.outputs[0]).inputs[0])


def not_parented_and_moved(rig, mesh):
    set_all(mesh, parent=None, location=(0.5, 0.1, 0), scale=(1, -2, 1))
    rig.location.x = 0.4


def deformed_by_parenting_alone(rig, mesh):
    mesh.modifiers.clear()
    mesh.parent_type = "ARMATURE"


def linked_duplicate(rig, mesh):
    copy = set_all(mesh.copy(), location=(0, 0, 0.15), scale=(-1, 1, 1))
    bpy.context.scene.collection.objects.link(copy)
    return [copy]


def loose_vertices_and_an_n_gon(rig, mesh):
    data = bpy.data.meshes.new("Plate")
    outline = [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (3, 2), (3, 3), (0, 3), (9, 9), (8, 8), (7, 9)]
    data.from_pydata([(x / 16, y / 16, 0.9) for x, y in outline], [(8, 9)], [range(8)])
    plate = add_object("Plate", data)
    plate.modifiers.new("Armature", "ARMATURE").object = rig
    scenes.weigh(plate, range(8), "leftLowerArm")
    return [plate]


def groups_that_are_no_bones_and_stale_ones(rig, mesh):
    scenes.weigh(mesh, range(16), "bevel these")
    edited = bmesh.new()
    edited.from_mesh(mesh.data)
    for vertex in edited.verts:
        vertex[edited.verts.layers.deform.active][40] = 0.5
    edited.to_mesh(mesh.data)


def on_a_bone_through_empties(rig, mesh):
    holder = set_all(parent_to_bone(add_object("Holder", None), rig, "rightLowerArm"), rotation_euler=(0, 0, 0.1))
    return [set_all(lock(), parent=set_all(add_object("Inner", None), parent=holder, location=(0, 0.1, 0)))]


def on_a_bone_with_relative_parenting(rig, mesh):
    rig.data.bones["rightLowerArm"].use_relative_parent = True
    return [set_all(lock(), parent=rig, parent_type="BONE", parent_bone="rightLowerArm")]


def on_a_control_bone(rig, mesh):
    scenes.add_bones(rig, {"socket": ("rightLowerArm", 6, 13, 12)}, deform=False)
    return [parent_to_bone(lock(), rig, "socket")]


def child_of_a_bone(rig, mesh):
    obj, inverse = lock(), rig.data.bones["rightLowerArm"].matrix_local.inverted()
    constraint = constrain(obj, "CHILD_OF", target=rig, subtarget="rightLowerArm")
    set_all(constraint, inverse_matrix=inverse, set_inverse_pending=False)
    return [obj]


def copying_an_empty_on_a_bone(rig, mesh):
    obj = scenes.make_boxes("Lock", [(0, 0, 0)], (1, 2, 3))
    holder = parent_to_bone(set_all(add_object("Holder", None), location=WRIST), rig, "rightLowerArm")
    constrain(obj, "COPY_TRANSFORMS", target=holder)
    return [obj]


def copying_a_bones_location_and_rotation(rig, mesh):
    obj = scenes.make_boxes("Lock", [(0, 3, 0)], (1, 2, 3))
    for kind in ("COPY_LOCATION", "COPY_ROTATION"):
        constrain(obj, kind, target=rig, subtarget="rightLowerArm")
    return [obj]


def armature_constraint(rig, mesh):
    obj = lock()
    set_all(constrain(obj, "ARMATURE").targets.new(), target=rig, subtarget="rightLowerArm")
    return [obj]


def on_vertices_of_the_mesh(rig, mesh):
    return [set_all(lock(), parent=mesh, parent_type="VERTEX_3", parent_vertices=(8, 9, 11))]


def remeshed_on_a_bone(rig, mesh):
    obj = parent_to_bone(lock(), rig, "rightLowerArm")
    add_modifier(obj, "REMESH", voxel_size=0.03)
    return [obj]


def from_a_library(rig, mesh):
    obj = lock(material=scenes.make_material("brass"))
    bpy.data.libraries.write("parts.blend", {obj.data})
    bpy.data.objects.remove(obj)
    with bpy.data.libraries.load("parts.blend", link=True) as (_, wanted):
        wanted.meshes = ["Lock"]
    obj = parent_to_bone(add_object("Lock", wanted.meshes[0]), rig, "rightLowerArm")
    add_modifier(obj, "BEVEL", width=0.01)
    return [obj]


BUILDS = [
    *(modifier_switched_off, mirror_about_an_empty, boolean_with_a_cutter_on_the_rig, lattice),
    *(shrunk_onto_the_reference_body, shape_keys, shape_keys_under_a_modifier, pinned_shape_key),
    *(nodes_that_subdivide_and_join, not_parented_and_moved, deformed_by_parenting_alone, linked_duplicate),
    *(loose_vertices_and_an_n_gon, groups_that_are_no_bones_and_stale_ones, on_a_bone_through_empties),
    *(on_a_bone_with_relative_parenting, on_a_control_bone, child_of_a_bone, copying_an_empty_on_a_bone),
    *(copying_a_bones_location_and_rotation, armature_constraint, on_vertices_of_the_mesh, remeshed_on_a_bone),
    *(cut_by_a_collection_on_a_bone, cut_by_another_part, nodes_given_an_object_on_a_bone, from_a_library),
]
"""Each changes the cuffs, and gives the other objects that must go out."""


@pytest.mark.parametrize("change", BUILDS)
def test_a_model_moves_as_in_blender_and_is_one_mesh_that_faces_outward(change):
    rig, mesh = scenes.make_cuffs()
    glb = assert_as_shown(rig, [mesh, *(change(rig, mesh) or ())])
    assert [each["name"] for each in glb.doc["meshes"]] == ["Item"]
    a, b, c = glb.corners("POSITION").transpose(1, 0, 2)
    assert (np.cross(b - a, c - a) * glb.corners("NORMAL").sum(1)).sum(1).min() >= 0


def bevelled_curve(rig):
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.2, location=WRIST)
    set_all(bpy.context.object.data, bevel_depth=0.02, resolution_u=3, bevel_resolution=1)
    return bpy.context.object, []


def curve_with_a_profile(rig):
    profile, _ = bevelled_curve(rig)
    set_all(profile, scale=(0.1, 0.1, 0.1), parent=rig).data.bevel_depth = 0
    obj, _ = bevelled_curve(rig)
    set_all(obj.data, bevel_mode="OBJECT", bevel_object=profile)
    return obj, []


def text(rig):
    data = set_all(bpy.data.curves.new("Tag", "FONT"), body="No 7", size=0.1, extrude=0.01, resolution_u=2)
    return set_all(add_object("Tag", data), location=WRIST), []


def surface(rig):
    bpy.ops.surface.primitive_nurbs_surface_sphere_add(radius=0.1, location=WRIST)
    return bpy.context.object, []


def metaballs(rig):
    for x in (0.3, 0.45):
        bpy.ops.object.metaball_add(radius=0.15, location=(x, 0, 0.9))
        bpy.context.object.data.resolution = 0.05
    parent_to_bone(bpy.context.object, rig, "rightLowerArm")
    return bpy.data.objects["Mball"], []


def collection_instance(rig):
    parts = set_all(bpy.data.collections.new("Parts"), instance_offset=(0, 0.1, 0))
    for obj in (lock(), text(rig)[0]):
        bpy.context.scene.collection.objects.unlink(obj)
        parts.objects.link(obj)
    return set_all(add_object("Parts", None), instance_type="COLLECTION", instance_collection=parts), []


def studs_from_nodes(rig):
    obj = lock()
    tree, given, result = add_nodes(obj)
    stud = add_node(tree, "GeometryNodeMeshCube", Size=(0.02, 0.03, 0.04))
    studs = add_node(tree, "GeometryNodeInstanceOnPoints", Points=given, Instance=stud.outputs[0])
    tree.links.new(given, add_node(tree, "GeometryNodeJoinGeometry", result, _0=studs.outputs[0]).inputs[0])
    return obj, []


def links_along_a_curve(rig):
    link = set_all(scenes.make_boxes("Link", [(0, 0, 0)], (1, 0.5, 0.3)), parent=rig)
    obj, _ = bevelled_curve(rig)
    obj.data.bevel_depth = 0
    tree, given, result = add_nodes(obj)
    shape = add_node(tree, "GeometryNodeObjectInfo", Object=link).outputs["Geometry"]
    add_node(tree, "GeometryNodeInstanceOnPoints", result, Points=given, Instance=shape)
    return obj, [link]


def studs_on_vertices(rig):
    obj = set_all(lock(), instance_type="VERTS")
    return obj, [set_all(scenes.make_boxes("Stud", [(0, 0, 0)], (0.4, 0.4, 0.4)), parent=obj)]


def hair_curves_with_a_mesh_from_nodes(rig):
    obj = set_all(add_object("Cord", bpy.data.hair_curves.new("Cord")), location=WRIST)
    tree, _, result = add_nodes(obj)
    add_node(tree, "GeometryNodeMeshCube", result, Size=(0.1, 0.1, 0.1))
    return obj, []


OBJECTS = [bevelled_curve, curve_with_a_profile, text, surface, metaballs, collection_instance, studs_from_nodes]
OBJECTS += [links_along_a_curve, studs_on_vertices, hair_curves_with_a_mesh_from_nodes]
"""Each gives an object, and those that only lend it their shape."""


@pytest.mark.parametrize("make", OBJECTS)
def test_any_kind_of_object_on_a_bone(make):
    rig, _ = scenes.make_cuffs()
    obj, lenders = make(rig)
    parent_to_bone(obj, rig, "rightLowerArm")
    glb = scenes.export().glb()
    assert len(glb.vertices()) > 48
    assert gap(glb.vertices(IDLE), everything_shown(rig, lenders)) < 1e-3


def smooth(obj):
    obj.data.shade_smooth()


def smooth_by_angle(obj):
    add_modifier(obj, "BEVEL", width=0.02, segments=3)
    obj.data.shade_smooth()
    tree, given, result = add_nodes(obj)
    obj.modifiers.move(0, 2)
    angle = add_node(tree, "GeometryNodeInputMeshEdgeAngle").outputs[0]
    is_gentle = set_all(add_node(tree, "ShaderNodeMath", _0=angle, _1=0.4), operation="LESS_THAN").outputs[0]
    set_all(add_node(tree, "GeometryNodeSetShadeSmooth", result, _0=given, _2=is_gentle), domain="EDGE")
    tree.name = "Smooth by Angle"


def custom_normals(obj):
    obj.data.shade_smooth()
    obj.data.normals_split_custom_set_from_vertices([(each.normal.x, each.normal.y, 0.2) for each in obj.data.vertices])


@pytest.mark.parametrize("shade", [smooth, smooth_by_angle, custom_normals])
def test_normals_are_blenders(shade):
    rig, mesh = scenes.make_cuffs()
    shade(mesh)
    mesh.scale.y = 2
    assert not scenes.findings("mesh.modifier-order")
    glb = scenes.export().glb()
    rig.data.pose_position = "REST"
    data = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    turn = mesh.matrix_world.to_3x3().inverted().transposed()
    shown = [
        (*mesh.matrix_world @ data.vertices[loop.vertex_index].co, *(turn @ normal.vector).normalized())
        for loop, normal in zip(data.loops, data.corner_normals, strict=True)
    ]
    written = np.hstack([glb.attribute(name) @ TO_BLENDER[:3, :3].T for name in ("POSITION", "NORMAL")])
    assert gap(written, shown) < 1e-3


def test_a_corrective_shape_key_goes_out_as_it_is_at_rest():
    rig, mesh = scenes.make_cuffs()
    before = scenes.export().files
    mesh.shape_key_add(name="Basis")
    bulge = mesh.shape_key_add(name="Bulge")
    bulge.data[0].co.z += 0.3
    drive(bulge, "value", -1, "turn", rig, "leftLowerArm")
    scenes.play_alone(rig, bpy.data.actions[STRUGGLE], 8)
    assert bulge.value > 0.1
    assert scenes.export().files == before


@pytest.mark.parametrize("hidden_by", ["exclude", "hide_viewport"])
def test_hidden_collections_go_out_too(scene, hidden_by):
    rig, mesh = scenes.make_cuffs()
    add_modifier(mesh, "BEVEL", width=0.02)
    constrain(rig.pose.bones["leftLowerArm"], "DAMPED_TRACK", target=add_object("Target", None))
    before = scenes.export().files
    shelf = bpy.data.collections.new("PackIndex")
    scene.collection.children.link(shelf)
    for obj in list(scene.objects):
        shelf.objects.link(obj)
        scene.collection.objects.unlink(obj)
        obj.hide_viewport = obj.hide_render = True
    setattr(bpy.context.view_layer.layer_collection.children["PackIndex"], hidden_by, True)
    bpy.ops.wm.open_mainfile(filepath=str(scenes.save("untitled.blend")))
    assert scenes.export().files == before


@pytest.mark.parametrize("overridden", [False, True])
def test_a_whole_item_linked_from_a_library(overridden):
    rig, mesh = scenes.make_cuffs()
    add_modifier(mesh, "BEVEL", width=0.02)
    constrain(rig.pose.bones["leftLowerArm"], "DAMPED_TRACK", target=add_object("Target", None))
    before = scenes.export().files
    item = bpy.data.collections.new("Item")
    for obj in bpy.data.objects:
        item.objects.link(obj)
    bpy.context.scene.collection.children.link(item)
    library = scenes.save("library.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(library), link=True) as (offered, wanted):
        wanted.collections, wanted.actions = offered.collections, offered.actions
    scene, (item,) = bpy.context.scene, wanted.collections
    scene.collection.children.link(item)
    if overridden:
        item.override_hierarchy_create(scene, bpy.context.view_layer)
        if item in list(scene.collection.children):
            scene.collection.children.unlink(item)
        assert all(obj.override_library for obj in scene.objects)
    assert scenes.export("linked").files == before


def test_unweighted_vertices_are_an_error_that_selects_them():
    _, mesh = scenes.make_cuffs()
    mesh.vertex_groups["rightLowerArm"].remove([8, 9])
    (finding,) = scenes.findings("weights.unweighted")
    assert np.flatnonzero(finding.select.chosen).tolist() == [8, 9]


def test_an_object_on_an_extra_bone_that_moves_is_an_error():
    rig, mesh = scenes.make_cuffs()
    on_a_control_bone(rig, mesh)
    scenes.make_action(rig, "PlayerArmature|Walk", ["socket"], (0, 5, 10))
    assert scenes.complaints() & {"weights.unweighted", "weights.unknown-bone"}


def test_a_mirror_with_no_opposite_group_is_reported():
    rig, mesh = scenes.make_cuffs()
    bpy.data.objects.remove(mesh)
    half = scenes.make_bound("Half", rig, [((-6, 0, 14), "leftLowerArm")])
    add_modifier(half, "MIRROR")
    assert "weights.wrong-side" in scenes.complaints()
    half.vertex_groups.new(name="rightLowerArm")
    half.data.update()
    assert scenes.complaints() == set()
    assert_as_shown(rig, [half])
