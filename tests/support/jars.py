"""Stand-ins for the mod's jar, written without the add-on's code, and rigs that differ from the assumed ones."""

import json
import struct
import sys
import zipfile
from pathlib import Path

import numpy as np

from .ef import BIPED, bone_matrix, local_rest
from .gltf import TO_BLENDER, trs

ARMATURE = "assets/tiedup/animmodels/entity/biped.json"
CLIP = "assets/tiedup/animmodels/animations/bound_idle.json"
MODEL = "assets/tiedup/models/gltf/binds/rope.glb"
ARMATURE_ARGUMENT = "tiedup:entity/biped#org.example.model.Armature"
COMMAND = f"(0.3#F,true#Z,tiedup:bound_idle#java.lang.String,{ARMATURE_ARGUMENT})#org.example.types.StaticAnimation"


def _classic():
    rows = [("body", None, 0, 12, 1), ("torso", "body", 0, 12, 1), ("head", "torso", 0, 24, 1)]
    for side, x in (("left", -1), ("right", 1)):
        rows += [
            (f"{side}UpperArm", "torso", 5 * x, 22, -1),
            (f"{side}LowerArm", f"{side}UpperArm", 6 * x, 18, -1),
            (f"{side}UpperLeg", "body", 2 * x, 12, -1),
            (f"{side}LowerLeg", f"{side}UpperLeg", 2 * x, 6, -1),
        ]
    return {name: (up, bone_matrix((x / 16, 0, z / 16), (0, 0, way), (1, 0, 0))) for name, up, x, z, way in rows}


CLASSIC = _classic()


def turn(axis, degrees, about=(0, 0, 0)):
    half = np.radians(degrees) / 2
    matrix = trs(0, (*np.eye(3)["XYZ".index(axis)] * np.sin(half), np.cos(half)), 1)
    matrix[:3, 3] = about - matrix[:3, :3] @ about
    return matrix


def moved(rig, matrix):
    return {name: (parent, matrix @ rest) for name, (parent, rest) in rig.items()}


def rolled(rig):
    return {name: (parent, rest @ turn("Y", 90 + 37 * i)) for i, (name, (parent, rest)) in enumerate(rig.items())}


def arms_out(rig, degrees=90):
    lifts = {}
    for name, (parent, rest) in rig.items():
        if name.startswith("Arm_") or name.endswith("UpperArm"):
            lifts[name] = turn("Y", -degrees * np.sign(rest[0, 3]), rest[:3, 3])
        elif parent in lifts:
            lifts[name] = lifts[parent]
    return {name: (parent, lifts.get(name, np.eye(4)) @ rest) for name, (parent, rest) in rig.items()}


def variants(rig):
    """By name: a rig, and the matrix by which its whole figure differs."""
    around, aside, lying = turn("Z", 180), turn("Z", 37), turn("X", -90)
    return {
        "plain": (rig, np.eye(4)),
        "turned": (moved(rig, around), around),
        "askew": (moved(rig, aside), aside),
        "y-up": (moved(rig, lying), lying),
        "rolled": (rolled(rig), np.eye(4)),
        "t-pose": (arms_out(rig), np.eye(4)),
        "a-pose": (arms_out(rig, 45), np.eye(4)),
        "all": (moved(rolled(arms_out(rig)), around), around),
    }


def armature(rig=BIPED):
    def branch(parent):
        return [
            {"name": name, "transform": local_rest(rig, name).ravel().tolist(), "children": branch(name)}
            for name in rig
            if rig[name][0] == parent
        ]

    return json.dumps({"armature": {"joints": list(rig), "hierarchy": branch(None)}}).encode()


def glb(rig=BIPED, clips=(), skin=None, padding=b""):
    """Joints and a skin, which lists the joints in `skin` or else all."""
    names = [None, *rig]
    nodes = [{"name": name or "PlayerArmature"} for name in names]
    for node, (name, (parent, rest)) in zip(nodes[1:], rig.items(), strict=True):
        node["matrix"] = (local_rest(rig, name) if parent else TO_BLENDER.T @ rest).T.ravel().tolist()
        nodes[names.index(parent)].setdefault("children", []).append(names.index(name))
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "skins": [{"joints": [names.index(name) for name in skin or rig]}],
        "animations": [{"name": f"PlayerArmature|{name}", "channels": [], "samplers": []} for name in clips],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(padding), b"BIN\0") + padding
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def clip(command=COMMAND, matrices=False, joints=("Root", "Arm_L")):
    key = np.eye(4).ravel().tolist() if matrices else {"loc": [0, 0, 0], "rot": [1, 0, 0, 0], "sca": [1, 1, 1]}
    document = {"animation": [{"name": name, "time": [0, 1], "transform": [key, key]} for name in joints]}
    if command:
        document["constructor"] = {"invocation_command": command}
    return json.dumps(document if matrices else document | {"format": "attributes"}).encode()


def jar(folder, files, name="tiedup-1.0.jar"):
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in {"META-INF/MANIFEST.MF": b"Manifest-Version: 1.0\n", **files}.items():
            archive.writestr(path, data)
    return str(folder / name)


def instance(name="Game"):
    """A launcher's game folder, in the test's own home, with the mod in it."""
    data = "Library/Application Support" if sys.platform == "darwin" else ""
    folder = Path.home() / data / "PrismLauncher" / "instances" / name / "minecraft"
    jar(folder / "mods", {"assets/tiedup/sounds.json": b'{"chain": {}}'})
    return folder
