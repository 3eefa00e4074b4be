"""An independent player of biped packs. It shares no code with the add-on, and works in Blender's axes."""

import json
from pathlib import Path

import numpy as np

from .gltf import TO_BLENDER, Glb, trs


def _biped():
    up, down, right = (0, 0, 1), (0, 0, -1), (1, 0, 0)
    rows = [
        ("Root", None, (0, 0, 0.764), up, right),
        ("Torso", "Root", (0, 0, 0.814), up, right),
        ("Chest", "Torso", (0, 0, 1.114), up, right),
        ("Head", "Chest", (0, 0, 1.514), up, right),
    ]
    for side, x in (("R", 1), ("L", -1)):
        rows += [
            (f"Thigh_{side}", "Root", (0.125 * x, 0, 0.761), down, right),
            (f"Leg_{side}", f"Thigh_{side}", (0.125 * x, 0, 0.386), down, right),
            (f"Knee_{side}", f"Thigh_{side}", (0.125 * x, 0, 0.386), (0, 1, 0), right),
            (f"Shoulder_{side}", "Chest", (0, 0, 1.514), (0.952 * x, 0, -0.306), (0, -x, 0)),
            (f"Arm_{side}", f"Shoulder_{side}", (0.375 * x, 0, 1.394), down, right),
            (f"Hand_{side}", f"Arm_{side}", (0.375 * x, 0, 1.094), (0, -0.110, -0.994), right),
            (f"Elbow_{side}", f"Arm_{side}", (0.375 * x, 0, 1.094), (0, -1, 0), (-1, 0, 0)),
            (f"Tool_{side}", f"Hand_{side}", (0.375 * x, -0.030, 0.822), (0, 0.092, 0.996), right),
        ]
    return {name: (parent, bone_matrix(head, along, across)) for name, parent, head, along, across in rows}


def bone_matrix(head, along, across):
    along = np.array(along) / np.linalg.norm(along)
    return np.vstack([np.column_stack([across, along, np.cross(across, along), head]), (0, 0, 0, 1)])


BIPED = _biped()
"""A rig here is {joint: (parent, rest matrix)}, parents first."""


def local_rest(rig, joint):
    parent, rest = rig[joint]
    return np.linalg.inv(rig[parent][1]) @ rest if parent else rest


class EfClip:
    def __init__(self, data):
        self.doc = json.loads(data)
        self.tracks = {track["name"]: track for track in self.doc["animation"]}
        self.command = self.doc["constructor"]["invocation_command"]
        self.duration = max(track["time"][-1] for track in self.tracks.values())

    def local(self, rig, joint, time):
        """A joint's matrix in its parent's space. Matrices are blended as they are, so ask on a key."""
        times, keys = self.tracks[joint]["time"], self.tracks[joint]["transform"]

        def at(rows):
            return np.array([np.interp(time, times, column) for column in np.array(rows).T])

        if self.doc.get("format") != "attributes":
            return at(keys).reshape(4, 4)
        location, (w, *xyz), scale = (at([key[part] for key in keys]) for part in ("loc", "rot", "sca"))
        return local_rest(rig, joint) @ trs(location, (*xyz, w), scale)

    def pose(self, time=0.0, mask=None, rig=BIPED):
        """Every joint's matrix in the armature's space. One outside the mask stays at rest."""
        pose = {None: np.eye(4)}
        for joint, (parent, _) in rig.items():
            plays = joint in self.tracks and (mask is None or joint in mask)
            pose[joint] = pose[parent] @ (self.local(rig, joint, time) if plays else local_rest(rig, joint))
        return {joint: pose[joint] for joint in rig}


def skinned(glb, pose, rig=BIPED):
    """A GLB's vertices on the mod's rig, which goes by the joints' names and never by the file's own rest pose."""
    matrices = np.array([pose[name] @ np.linalg.inv(rig[name][1]) @ TO_BLENDER for name in glb.joint_names()])
    points = np.insert(glb.attribute("POSITION"), 3, 1, axis=1)
    moved = (matrices[glb.attribute("JOINTS_0")] @ points[:, None, :, None])[..., :3, 0]
    return (moved * glb.attribute("WEIGHTS_0")[..., None]).sum(1)


class Pack:
    """A biped pack, from its folder or from its files by path, and the rig of the mod that plays it."""

    def __init__(self, source, rig=BIPED):
        if isinstance(source, Path):
            source = {p.relative_to(source).as_posix(): p.read_bytes() for p in source.rglob("*") if p.is_file()}
        self.files, self.rig = source, rig

    def read(self, location, pattern="{}", half="assets"):
        namespace, _, path = location.partition(":")
        return self.files[f"{half}/{namespace}/{pattern.format(path)}"]

    def item(self, item_id):
        return json.loads(self.read(item_id, "tiedup_items/{}.json", "data"))

    def furniture(self, furniture_id):
        return json.loads(self.read(furniture_id, "tiedup_furniture/{}.json", "data"))

    def clip(self, clip_id):
        return EfClip(self.read(clip_id, "animmodels/animations/{}.json"))

    def vertices(self, item_id, motion, time=0.0):
        """Where an item's vertices are during a motion."""
        definition = self.item(item_id)
        binding = definition["animations"]["living_motions"][motion]
        mask = binding["joints"] if binding.get("mode") == "OVERLAY" else None
        pose = self.clip(binding["animation"]).pose(time, mask, self.rig)
        return skinned(Glb(self.read(definition["model"])), pose, self.rig)
