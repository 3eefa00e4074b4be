"""Furniture of plain boxes round one player, made without Blender. Lengths are in pixels."""

from dataclasses import replace

import numpy as np

from tiedup_blender.model.mesh import join
from tiedup_blender.model.transforms import compose, placing
from tiedup_blender.templates.motion.keys import held
from tiedup_blender.templates.motion.limbs import limb, sides

from . import assets

STANDING = sides(limb("Arm") | limb("Leg"))
SPREAD = sides(limb("Arm", (0, -90, 0)) | limb("Leg"))
RIGHT_WRIST = (12.5, 0, 23)
"""In SPREAD."""


def block(centre, size, degrees=(0, 0, 0), bone="frame", **more):
    return assets.box((0, 0, 0), bone, size, **more).transformed(placing(np.divide(centre, 16), degrees))


def ring(centre, inside=(6, 6), degrees=(0, 0, 0), wall=1, sides=4):
    """Up to four bars round the Z axis, 2 px high."""
    x, y = inside
    bars = [((side * (x + wall) / 2, 0, 0), (wall, y, 2)) for side in (1, -1)]
    bars += [((0, side * (y + wall) / 2, 0), (x + 2 * wall, wall, 2)) for side in (1, -1)]
    return join([block(*bar) for bar in bars[:sides]]).transformed(placing(np.divide(centre, 16), degrees))


def around(*meshes, pose=STANDING, clips=(), at=(0, 0, 0)):
    made = assets.furniture(mesh=join(meshes))
    rig = replace(made.rig, clips=(held({"frame": np.eye(4)}),))
    clips = [replace(clip, source=clip.name) for clip in (held(pose), *clips)]
    seat = replace(assets.player(*clips, name="Player_main"), placement=compose(np.divide(at, 16)))
    return replace(made, rig=rig, seats=(seat,))
