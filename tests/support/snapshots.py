"""What a .blend holds and shows, read with Blender's API alone, to compare before and after a tool."""

import bpy
import numpy as np

_NOT_SAVED = {"rna_type", "clip_index", "moved_figure"}
"""`clip_index` and `moved_figure` only say what is being shown."""


def numbers(collection, name, width=1, dtype=np.float32):
    values = np.empty(len(collection) * width, dtype)
    collection.foreach_get(name, values)
    return values.reshape(-1, width)


def _digest(values):
    """The small shift keeps a texel's edge, such as 1/32, off a rounding tie: Bevel's UVs vary in their last bit."""
    return hash(((np.asarray(values, float) + 3e-6).round(4) + 0.0).tobytes())


def _settings(group):
    """The add-on's saved properties. Another datablock counts by what it holds."""
    found = {}
    for prop in group.bl_rna.properties:
        if prop.identifier in _NOT_SAVED or not group.is_property_set(prop.identifier):
            continue
        value = getattr(group, prop.identifier)
        if prop.type == "COLLECTION":
            value = [_settings(row) for row in value]
        elif isinstance(value, bpy.types.PropertyGroup):
            value = _settings(value)
        elif isinstance(value, bpy.types.ID):
            value = _CONTENTS.get(value.id_type, lambda block: block.name)(value)
        elif getattr(prop, "is_array", False):
            value = _digest(value)
        if value not in ({}, [], None):  # merely reading a group or a list sets it
            found[prop.identifier] = value
    return found


def _image(image):
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    return _digest(values)


def _material(material):
    nodes = material.node_tree.nodes if material.node_tree else ()
    images = [_image(node.image) for node in nodes if getattr(node, "image", None)]
    return material.name, len(nodes), images, _digest(material.tiedup.tint)


def _action(action):
    bags = [bag for layer in getattr(action, "layers", ()) for strip in layer.strips for bag in strip.channelbags]
    curves = [curve for bag in bags for curve in bag.fcurves] if hasattr(action, "layers") else action.fcurves
    keys = [numbers(curve.keyframe_points, "co", 2) for curve in curves]
    return [curve.data_path for curve in curves], _digest(np.concatenate([np.zeros((0, 2)), *keys]))


def _mesh(data):
    if data.is_editmode:  # where its layers read as empty
        next(obj for obj in bpy.data.objects if obj.data == data and obj.mode == "EDIT").update_from_editmode()
        copy = data.copy()
        found = _mesh(copy)
        bpy.data.meshes.remove(copy)
        return found
    weights = [(vertex.index, entry.group, entry.weight) for vertex in data.vertices for entry in vertex.groups]
    return {
        "points": _digest(numbers(data.vertices, "co", 3)),
        "slots": _digest(numbers(data.polygons, "material_index", dtype=np.int32)),
        "uvs": [_digest(numbers(layer.uv, "vector", 2)) for layer in data.uv_layers],
        "weights": _digest(sorted(weights)),
    }


def _armature(data):
    return sorted((bone.name, bone.parent and bone.parent.name, bone.use_deform) for bone in data.bones)


_CONTENTS = {"IMAGE": _image, "MATERIAL": _material, "ACTION": _action, "MESH": _mesh, "ARMATURE": _armature}


def of_object(obj):
    """All that an export could take from it."""
    is_body = obj.tiedup.role == "REFERENCE"  # which is large, and never goes out
    return {
        "place": _digest(np.array(obj.matrix_parent_inverse) @ np.array(obj.matrix_basis)),
        "parent": obj.parent and obj.parent.name,
        "modifiers": [(modifier.type, modifier.show_viewport) for modifier in obj.modifiers],
        "groups": obj.vertex_groups.keys(),
        "data": None if is_body or obj.type not in _CONTENTS else _CONTENTS[obj.type](obj.data),
        "materials": [] if is_body else [slot.material and _material(slot.material) for slot in obj.material_slots],
        "settings": _settings(obj.tiedup) if obj.type == "ARMATURE" else (obj.tiedup.role, obj.tiedup.fit),
    }


def of_collection(collection):
    own = {obj.name: of_object(obj) for obj in list(collection.all_objects)}
    return own | {"": _settings(collection.tiedup)}


def of_file():
    """Every object and collection, and how much else would be saved."""
    found = {obj.name: of_object(obj) for obj in bpy.data.objects if obj.users}
    for collection in (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)):
        held = (
            sorted(collection.objects.keys()),
            collection.children.keys(),
            collection.tiedup.kind != "NONE" and _settings(collection.tiedup),
        )
        found.setdefault(f"collection {collection.name}", []).append(held)
    for kind in ("scenes", "meshes", "materials", "images", "actions"):
        found[kind] = sum(block.users > 0 for block in getattr(bpy.data, kind))
    listed = {entry.action for obj in bpy.data.objects for entry in obj.tiedup.clips}
    return found | {"keys": [_action(action) for action in bpy.data.actions if action.users and action not in listed]}


def differences(before, after):
    """The keys, and their keys, under which two snapshots differ."""
    found = []
    for key in sorted(before.keys() | after.keys()):
        old, new = before.get(key), after.get(key)
        if old != new:
            both = isinstance(old, dict) and isinstance(new, dict)
            found += [f"{key}: {inner}" for inner in differences(old, new)] if both else [key]
    return found


def points_of(obj):
    """Its vertices as the viewport shows them, in the world, in pixels."""
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    matrix = np.array(shown.matrix_world)
    return 16 * (numbers(shown.to_mesh().vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3])


def visible_points():
    bpy.context.view_layer.update()
    objects = (obj for obj in bpy.context.view_layer.objects if obj.type in ("MESH", "CURVE") and obj.visible_get())
    return {obj.name: points_of(obj) for obj in objects}


def of_linked():
    """All data of other files, overrides included. Blender saves no change to it."""
    contents = _CONTENTS | {"OBJECT": of_object, "COLLECTION": _held_by}
    blocks = (block for kind in _LINKABLE for block in getattr(bpy.data, kind))
    linked = (block for block in blocks if block.library or block.override_library)
    return {
        f"{block.id_type} {block.session_uid}": {
            "name": block.name,
            "marks": (block.use_fake_user, sorted(set(block.keys()) - {"tiedup", "cycles"})),
            "contents": _own_part(block, contents[block.id_type](block)),
        }
        for block in linked
    }


_LINKABLE = ("collections", "objects", "meshes", "armatures", "materials", "images", "actions")


def _held_by(collection):
    return sorted(collection.objects.keys()), collection.children.keys(), _settings(collection.tiedup)


def _own_part(block, contents):
    """An override may use local data, and stay as it is while that changes."""
    if block.id_type == "OBJECT":
        pointers = [block.data, block.parent, *(slot.material for slot in block.material_slots)]
        contents |= {"data": [other and other.session_uid for other in pointers], "materials": None, "parent": None}
        if block.type == "ARMATURE":
            contents["settings"] = [
                (entry.name, entry.action and entry.action.session_uid) for entry in block.tiedup.clips
            ]
    return contents
