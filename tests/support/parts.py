"""Parts as an artist adds them to an item. Lengths are in pixels."""

import bpy
import numpy as np

from . import scenes

ops = bpy.ops.tiedup


def new_item(pose=None, **arguments):
    """A blank item's collection and rig."""
    ops.new_item(starter="blank", **arguments)
    collection, rig = bpy.context.collection, bpy.context.object
    if pose:
        ops.apply_pose(pose=pose)
    return collection, rig


def select(*objects):
    scenes.enter(objects[0], "OBJECT")
    for obj in objects:
        obj.select_set(True)


def attach(*objects, **arguments):
    """Gives the active mesh."""
    select(*objects)
    ops.attach(**arguments)
    return bpy.context.object


def box(name, centre, size=(5, 5, 2), material=None):
    """With its own origin and scale, as Add > Cube leaves it."""
    obj = scenes.make_boxes(name, [(0, 0, 0)], (16, 16, 16), material)
    obj.location, obj.scale = np.divide(centre, 16), np.divide(size, 16)
    return obj


def on_bone(rig, bone, name="Part", size=(5, 5, 2), material=None):
    """A box round the middle of a posed bone."""
    bpy.context.view_layer.update()
    pose = rig.pose.bones[bone]
    obj = box(name, np.array(rig.matrix_world @ pose.center) * 16, (size[0], size[2], size[1]), material)
    obj.rotation_euler = (rig.matrix_world @ pose.matrix).to_euler()
    return obj


def rope(name, start, end):
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.bevel_depth, curve.bevel_resolution = "3D", 0.02, 0
    spline = curve.splines.new("POLY")
    spline.points.add(12)
    for point, place in zip(spline.points, np.linspace(start, end, 13) / 16, strict=True):
        point.co = (*place, 1)
    return scenes.add_object(name, curve)


def tip(rig, bone):
    bpy.context.view_layer.update()
    return 16 * np.array(rig.pose.bones[bone].tail)


def between_wrists(rig, name="Rope"):
    left, right = (np.array(tip(rig, f"{side}LowerArm")) - (0, 0, 2.5) for side in ("left", "right"))
    return rope(name, left - (2, 0, 0), np.add(right, (2, 0, 0)))


def image_of(obj):
    return next(node.image for node in obj.active_material.node_tree.nodes if node.type == "TEX_IMAGE")


def paint(obj, colour=None, seed=0):
    """In one colour, or else with a different one on every texel. The paint is not saved."""
    image = image_of(obj)
    noise = np.random.default_rng(seed).integers(0, 256, (len(image.pixels) // 4, 4)) / 255
    image.pixels = np.where((0, 0, 0, 1), 1, noise if colour is None else np.full_like(noise, (*colour, 1))).ravel()


def texels_shown(glb, shares=(1 / 3, 1 / 3, 1 / 3)):
    """(triangles, 4): the colour at one point of each triangle."""
    found = []
    for index in range(len(glb.material_names)):
        image = glb.image(index)
        columns, rows = (np.einsum("c,tcj->tj", shares, glb.corners("TEXCOORD_0", index)) % 1 * image.shape[1::-1]).T
        found.append(image[rows.astype(int), columns.astype(int)])
    return np.concatenate(found)
