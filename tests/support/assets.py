"""Small assets made without Blender."""

from dataclasses import replace

import numpy as np

from tiedup_blender.model import transforms
from tiedup_blender.model.asset import Asset
from tiedup_blender.model.game.fields import FURNITURE_FIELDS, ITEM_FIELDS, defaults
from tiedup_blender.model.game.standards import CLASSIC
from tiedup_blender.model.kinds import Kind
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.mesh import Mesh, Piece, flat_normals, join
from tiedup_blender.model.rig import Clip, Rig
from tiedup_blender.model.skeleton import Bone, Skeleton

ARMS = ("leftUpperArm", "leftLowerArm", "rightUpperArm", "rightLowerArm")
LEGS = ("leftUpperLeg", "leftLowerLeg", "rightUpperLeg", "rightLowerLeg")
METAL = Material("metal", Texture.plain((120, 130, 140, 255)), source="metal")
CORNERS = np.array([(x, y, z) for z in (-0.5, 0.5) for x, y in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))])
QUADS = np.array([(3, 2, 1, 0), (4, 5, 6, 7), *((i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4))])


def box(centre, bone, size=(5, 5, 2), material=METAL, name=None):
    """A box on one bone, measured in pixels."""
    positions, triangles = (CORNERS * size + centre) / 16, QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    uvs = np.tile([[(0.1, 0.1), (0.9, 0.1), (0.9, 0.9)], [(0.1, 0.1), (0.9, 0.9), (0.1, 0.9)]], (6, 1, 1))
    return Mesh(
        positions=positions,
        triangles=triangles,
        normals=flat_normals(positions, triangles),
        uvs=uvs,
        material_indices=np.zeros(12, int),
        materials=(material,),
        joints=np.zeros((8, 1), int),
        weights=np.ones((8, 1)),
        bones=(bone,),
        pieces=(Piece(name or bone, 0, 8),),
    )


def playable(bone, angles):
    """The quaternion of angles (..., 3), less what the classic game cannot play: a lower bone's twist."""
    return transforms.euler(np.multiply(angles, (1, 0, 0.5) if "Lower" in bone else 1))


def clip(name, bones, frames=0):
    """A pose or, with frames, a loop that ends as it began."""
    phase = np.linspace(0, 2 * np.pi, frames + 1)[:, None]
    angles = {bone: (0.5, 0.1, -0.2) + 0.2 * np.sin(phase + np.arange(3) + i) for i, bone in enumerate(bones)}
    tracks = {bone: transforms.compose(rotation=playable(bone, turn)) for bone, turn in angles.items()}
    return Clip(name, np.arange(frames + 1) / 20, tracks, source=name)


def player(*clips, name="PlayerArmature", skeleton=CLASSIC.skeleton):
    return Rig(name, skeleton, clips, source=name)


def item(definition=None, **changes):
    """Two cuffs, an Idle and a Struggle."""
    stated = defaults(ITEM_FIELDS) | {"display_name": "Cuffs", "regions": ["ARMS"]} | (definition or {})
    mesh = join([box((-6, 0, 14), "leftLowerArm", (6, 6, 2)), box((6, 0, 14), "rightLowerArm", (6, 6, 2))])
    rig = player(clip("Idle", ARMS), clip("Struggle", ARMS, 20))
    return replace(Asset(Kind.ITEM, "cuffs", stated, rig, mesh, namespace="test"), **changes)


def furniture(seat_ids=("main",), definition=None, **changes):
    """A block with posed seats."""
    seats = tuple(
        replace(player(clip("Idle", ARMS + LEGS), name=f"Player_{seat}"), placement=transforms.compose((i, 0.5, 0)))
        for i, seat in enumerate(seat_ids)
    )
    entries = [{"id": seat, "armature": f"Player_{seat}"} for seat in seat_ids]
    stated = defaults(FURNITURE_FIELDS) | {"display_name": "Block", "seats": entries} | (definition or {})
    rig = player(
        clip("Idle", ["frame"]), name="Furniture_Armature", skeleton=Skeleton((Bone("frame", None, np.eye(4)),))
    )
    mesh = box((0, 0, 8), "frame", (16, 16, 16))
    return replace(Asset(Kind.FURNITURE, "block", stated, rig, mesh, seats=seats, namespace="test"), **changes)


def context(name="stand_walk", **changes):
    return replace(Asset(Kind.CONTEXT, name, rig=player(clip("Walk", LEGS, 20)), namespace="test"), **changes)
