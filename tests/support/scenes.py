"""Scenes as an artist makes them by hand from the guide, and what Blender shows of them. Lengths are in pixels."""

import json
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from .assets import ARMS, CORNERS, LEGS, QUADS, playable
from .gltf import Glb, gap

TRUNK = {"body": (None, 0, 12, 15), "torso": ("body", 0, 12, 24), "head": ("torso", 0, 24, 32)}
PLAYER = TRUNK | {
    side + bone: (parent if parent in TRUNK else side + parent, sign * x, head, tail)
    for side, sign in (("left", -1), ("right", 1))
    for bone, (parent, x, head, tail) in {
        "UpperArm": ("torso", 5, 22, 18),
        "LowerArm": ("UpperArm", 6, 18, 12),
        "UpperLeg": ("body", 2, 12, 6),
        "LowerLeg": ("UpperLeg", 2, 6, 0),
    }.items()
}
"""Each bone's parent, x, and the heights of its head and tail."""
LEFT_TOP = np.array((-6, 0, 15)) / 16
"""The middle of the left cuff's top face, in blocks."""
STRIPES = np.array([(200, 30, 30, 255), (30, 200, 30, 255), (30, 30, 200, 255), (200, 200, 30, 255)] * 2)
"""The texture's eight columns. A box's face i lies in column i, and its top is face 1."""


def add_object(name, data):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def enter(obj, mode):
    """Make it the only selected object, in a mode."""
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()
    for other in bpy.context.view_layer.objects:
        other.select_set(other == obj)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode=mode)


def add_bones(rig, bones, deform=True):
    enter(rig, "EDIT")
    for name, (parent, x, head, tail) in bones.items():
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.use_deform = (x / 16, 0, head / 16), (x / 16, 0, tail / 16), deform
        bone.parent = rig.data.edit_bones.get(parent or "")
    enter(rig, "OBJECT")


def make_rig(name="PlayerArmature", bones=PLAYER):
    rig = add_object(name, bpy.data.armatures.new(name))
    add_bones(rig, bones)
    return rig


def make_image(columns=STRIPES, name="stripes", pack=True):
    image = bpy.data.images.new(name, 32, 32, alpha=True)
    image.pixels = (np.tile(np.repeat(columns, 4, 0), (32, 1)) / 255).ravel().tolist()
    if pack:
        image.pack()
    return image


def make_material(name="metal", image=None, colour=None):
    """With an image through a node named `image`, or else a linear colour. The shader is named `shader`."""
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.name = "shader"
    if colour:
        shader.inputs["Base Color"].default_value = colour
    else:
        node = tree.nodes.new("ShaderNodeTexImage")
        node.name, node.image, node.interpolation = "image", image or make_image(), "Closest"
        tree.links.new(node.outputs["Color"], shader.inputs["Base Color"])
    return material


def make_boxes(name, centres, size=(6, 6, 2), material=None, uv=True):
    """An unbound mesh; box i has the vertices 8i to 8i + 7."""
    data = bpy.data.meshes.new(name)
    points = np.concatenate([(CORNERS * size + centre) / 16 for centre in centres])
    data.from_pydata(points.tolist(), [], np.concatenate([QUADS + 8 * i for i in range(len(centres))]).tolist())
    if uv:
        square = np.array([(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)])
        uvs = np.concatenate([(square + np.array([face, 0])) / (8, 1) for face in range(6)] * len(centres))
        data.uv_layers.new().uv.foreach_set("vector", uvs.ravel().tolist())
    if material:
        data.materials.append(material)
    return add_object(name, data)


def weigh(obj, vertices, group, weight=1.0):
    (obj.vertex_groups.get(group) or obj.vertex_groups.new(name=group)).add(list(vertices), weight, "REPLACE")


def make_bound(name, rig, boxes, size=(6, 6, 2), material=None):
    """One box for each (centre, bone)."""
    obj = make_boxes(name, [centre for centre, _ in boxes], size, material or make_material())
    for index, (_, bone) in enumerate(boxes):
        weigh(obj, range(8 * index, 8 * index + 8), bone)
    obj.parent = rig
    obj.modifiers.new("Armature", "ARMATURE").object = rig
    return obj


def add_modifier(obj, kind, **settings):
    """Before the Armature."""
    modifier = obj.modifiers.new(kind, kind)
    for name, value in settings.items():
        setattr(modifier, name, value)
    obj.modifiers.move(len(obj.modifiers) - 1, 0)
    return modifier


def make_action(rig, name, bones=ARMS, frames=(0,), swing=0.3):
    """Keys in each bone's own rotation mode. The last frame repeats the first."""
    action = bpy.data.actions.new(name)
    action.use_fake_user = True
    rig.animation_data_create().action = action
    for step, frame in enumerate(frames):
        wave = swing * np.sin(2.1 * (step % max(len(frames) - 1, 1)) + np.arange(len(bones)))
        for bone, extra in zip(bones, wave, strict=True):
            pose = rig.pose.bones[bone]
            pose.matrix_basis = Quaternion(playable(bone, (0.4 + extra, extra / 2, -0.15))).to_matrix().to_4x4()
            kind = pose.rotation_mode.lower() if len(pose.rotation_mode) > 3 else "euler"
            pose.keyframe_insert(f"rotation_{kind}", frame=frame)
    return action


def make_cuffs(rig=None, material=None):
    """The plain item: gives its rig and its mesh."""
    rig = rig or make_rig()
    mesh = make_bound("Cuffs", rig, [((-6, 0, 14), "leftLowerArm"), ((6, 0, 14), "rightLowerArm")], material=material)
    make_action(rig, "PlayerArmature|Struggle", frames=(0, 8, 15, 24))
    make_action(rig, "PlayerArmature|Idle")
    return rig, mesh


def make_furniture(seat_ids=("main",)):
    """Gives the frame's rig, its mesh and the seats."""
    rig = make_rig("Furniture_Armature", {"frame": (None, 0, 0, 8), "lid": ("frame", 0, 8, 12)})
    mesh = make_bound("Frame", rig, [((0, 0, 4), "frame"), ((0, 0, 12), "lid")], (14, 14, 8))
    make_action(rig, "Furniture_Armature|Idle", ["lid"])
    seats = [make_rig(f"Player_{seat_id}") for seat_id in seat_ids]
    for index, seat in enumerate(seats):
        seat.location, seat.rotation_euler.z = (index - 0.5, 0.3, 0.2), 0.4 * index + 0.2
        make_action(seat, f"{seat.name}|Idle", ["body", *ARMS, *LEGS])
    return rig, mesh, seats


def save(name="cuffs.blend"):
    """In the current folder. The file's name is a hand-made asset's id."""
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(name).absolute()))
    return Path(name).absolute()


def play_alone(rig, action, frame):
    data = rig.animation_data_create()
    data.action, data.use_nla, rig.data.pose_position = action, False, "POSE"
    if getattr(action, "slots", None) and not data.action_slot:
        data.action_slot = action.slots[0]
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()
    bpy.context.scene.frame_set(frame)


def wide_meshes(asset):
    return [obj for obj in asset.meshes if obj.tiedup.fit != "SLIM"]


def shown(rig, objects):
    """The vertices of the objects' faces as Blender shows them now, in the rig's space."""
    graph, points = bpy.context.evaluated_depsgraph_get(), []
    for obj in (each.evaluated_get(graph) for each in objects):
        mesh, matrix = obj.to_mesh(), rig.matrix_world.inverted() @ obj.matrix_world
        points += [matrix @ mesh.vertices[index].co for index in {loop.vertex_index for loop in mesh.loops}]
    return np.array(points)


def pose_error(glb, clip, rig, action, objects):
    """How far, in blocks, the exported clip gets from what Blender shows, over its start, middle and end."""
    first, last = map(round, action.frame_range if action.use_frame_range else action.curve_frame_range)
    render, errors = bpy.context.scene.render, []
    for frame in {first, (first + last) // 2, last}:
        play_alone(rig, action, frame)
        errors.append(gap(glb.vertices(clip, (frame - first) * render.fps_base / render.fps), shown(rig, objects)))
    return max(errors)


class Pack:
    """An exported folder."""

    def __init__(self, folder):
        self.folder = Path(folder)

    @property
    def files(self):
        paths = (path.relative_to(self.folder).as_posix() for path in self.folder.rglob("*") if path.is_file())
        return {path: (self.folder / path).read_bytes() for path in sorted(paths) if not path.startswith(".")}

    def json(self, pattern):
        (path,) = self.folder.glob(pattern)
        return json.loads(path.read_bytes())

    def definition(self, asset_id="*"):
        return self.json(f"*/*/tiedup_*/{asset_id}.json")

    def glb(self, name="*"):
        """A slim model is found only by its name."""
        paths = self.folder.glob(f"assets/**/{name}.glb")
        (path,) = (path for path in paths if path.stem == name or not path.stem.endswith("_slim"))
        return Glb(path)


def export(folder="pack", **arguments):
    """Press the button."""
    assert bpy.ops.tiedup.export(directory=str(Path(folder).absolute()), **arguments) == {"FINISHED"}
    return Pack(folder)


def findings(rule=None):
    """Press Validate, and give what the panel lists for the active asset."""
    from tiedup_blender.scene.data.assets import active_asset
    from tiedup_blender.scene.jobs.session import SESSION

    bpy.ops.tiedup.validate()
    return [each for each in SESSION.findings(active_asset(bpy.context)) if rule in (None, each.rule)]


def complaints():
    """The rules that give an error or a warning."""
    return {each.rule for each in findings() if each.severity != "note"}


def reports(press, capfd):
    """What a button says. With no window, Blender prints that."""
    capfd.readouterr()
    press()
    return capfd.readouterr().out
