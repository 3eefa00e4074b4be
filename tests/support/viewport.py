"""Holds an export against what Blender itself shows: its deformed meshes, and its renders."""

from pathlib import Path

import bpy
import numpy as np
from PIL import Image

from . import scenes
from .gltf import TO_BLENDER

IDLE, STRUGGLE = "PlayerArmature|Idle", "PlayerArmature|Struggle"


def set_all(owner, **settings):
    for name, value in settings.items():
        setattr(owner, name, value)
    return owner


def constrain(owner, kind, **settings):
    return set_all(owner.constraints.new(kind), **settings)


def curves_of(action):
    return action.layers[0].strips[0].channelbags[0].fcurves if hasattr(action, "slots") else action.fcurves


def key(owner, path, values):
    """{frame: value}, in the action that plays."""
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def drive(owner, path, index, expression, rig, bone):
    """`turn` in the expression is the bone's own turn about X."""
    driver = owner.driver_add(path, index).driver
    variable = set_all(driver.variables.new(), name="turn", type="TRANSFORMS")
    set_all(variable.targets[0], id=rig, bone_target=bone, transform_type="ROT_X", transform_space="LOCAL_SPACE")
    driver.expression = expression


def parent_to_bone(obj, rig, bone):
    """It stays where it stands at rest, as with Ctrl+P."""
    rest = rig.data.bones[bone]
    tip = rest.matrix_local.copy()
    tip.translation = rest.tail_local
    return set_all(obj, parent=rig, parent_type="BONE", parent_bone=bone, matrix_parent_inverse=tip.inverted())


def add_node(material, kind, into=None, output=0, **inputs):
    """An input is a value or another node's output. `into` is the input that the node feeds."""
    tree = getattr(material, "node_tree", material)
    node = tree.nodes.new(kind)
    for name, value in inputs.items():
        socket = node.inputs[int(name[1:]) if name[0] == "_" else name.replace("_", " ")]
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
        else:
            socket.default_value = value
    if into:
        tree.links.new(node.outputs[output], into)
    return node


def assert_as_shown(rig, objects):
    """Export, and play each clip in Blender and from the file. Gives the file."""
    glb = scenes.export().glb()
    scenes.enter(rig, "OBJECT")
    assert glb.animations
    for name in glb.animations:
        assert scenes.pose_error(glb, name, rig, bpy.data.actions[name], objects) < 1e-3, name
    return glb


def everything_shown(rig, without=()):
    """The vertices of all faces in the scene, those of instances too, in the rig's space."""
    points = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.object.type == "MESH" and (each.is_instance or each.object.original not in without):
            matrix, mesh = rig.matrix_world.inverted() @ each.matrix_world, each.object.data
            points += [matrix @ mesh.vertices[index].co for index in {loop.vertex_index for loop in mesh.loops}]
    return np.array(points)


def colour_error(glb, rig):
    """How far, of 255, the texels of the upward faces are from a render from above under a white sky.

    The worst eighth is left out: there an edge in the texture falls within a pixel of the render.
    """
    scene, side, span = bpy.context.scene, 160, 1.25
    rig.data.pose_position = "REST"
    scene.camera = scenes.add_object("Camera", set_all(bpy.data.cameras.new("Camera"), type="ORTHO", ortho_scale=span))
    scene.camera.location.z = 5
    scene.world = bpy.data.worlds.new("Sky")
    if scene.world.node_tree is None:
        scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    for material in bpy.data.materials:
        if material.node_tree and (shader := material.node_tree.nodes.get("shader")):
            shader.inputs["Specular IOR Level"].default_value = 0
    path = Path("render.png").absolute()
    set_all(scene.render, engine="CYCLES", resolution_x=side, resolution_y=side, filepath=str(path), dither_intensity=0)
    set_all(scene.cycles, samples=1, use_denoising=False, filter_width=0.01)
    scene.world.cycles.sampling_method, scene.view_settings.view_transform = "NONE", "Standard"
    bpy.ops.render.render(write_still=True)
    render, errors = np.array(Image.open(path).convert("RGB"), int), []
    shares = np.random.default_rng(1).dirichlet((3, 3, 3), 24)
    for index in range(len(glb.primitives)):
        upward = glb.corners("NORMAL", index)[..., 1].min(1) > 0.99
        points = (shares @ glb.corners("POSITION", index)[upward]).reshape(-1, 3) @ TO_BLENDER[:3, :3].T
        columns, rows = ((points[:, :2] * (1, -1) / span + 0.5) * side).astype(int).T
        image = glb.image(index)
        u, v = ((shares @ glb.corners("TEXCOORD_0", index)[upward]).reshape(-1, 2) % 1 * image.shape[1::-1]).T
        errors += np.abs(image[v.astype(int), u.astype(int), :3] - render[rows, columns]).max(1).tolist()
    return np.quantile(errors, 7 / 8)


def untick(objects):
    """Move them to a new collection that is excluded from the view layer."""
    collection = bpy.data.collections.new("Put Away")
    bpy.context.scene.collection.children.link(collection)
    for obj in objects:
        for home in obj.users_collection:
            home.objects.unlink(obj)
        collection.objects.link(obj)
    bpy.context.view_layer.layer_collection.children[collection.name].exclude = True
