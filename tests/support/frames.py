"""Furniture of plain boxes round one player, made without Blender. Lengths are in pixels."""

from dataclasses import replace

import numpy as np

from tiedup_blender.checking.check import check_files
from tiedup_blender.model.material import Material, Texture
from tiedup_blender.model.mesh import join
from tiedup_blender.model.transforms import compose, placing
from tiedup_blender.templates.motion.keys import held
from tiedup_blender.templates.motion.limbs import limb, sides

from . import assets
from .from_pack import encoded, pack_of

STANDING = sides(limb("Arm") | limb("Leg"))
SPREAD = sides(limb("Arm", (0, -90, 0)) | limb("Leg"))
RIGHT_WRIST = (12.5, 0, 23)
"""In SPREAD."""
_ALPHA = np.uint8([255] * 4 + [0] * 12 + [255] * 4)
BARS = Material("bars", Texture(np.tile(_ALPHA[:, None], (20, 1, 4))), source="bars")
"""Clear but for a strip down two edges of each face."""


def block(centre, size, degrees=(0, 0, 0), bone="frame", **more):
    return assets.box((0, 0, 0), bone, size, **more).transformed(placing(np.divide(centre, 16), degrees))


def ring(centre, inside=(6, 6), degrees=(0, 0, 0), wall=1, sides=4, high=2):
    """Up to four bars round the Z axis."""
    x, y = inside
    bars = [((side * (x + wall) / 2, 0, 0), (wall, y, high)) for side in (1, -1)]
    bars += [((0, side * (y + wall) / 2, 0), (x + 2 * wall, wall, high)) for side in (1, -1)]
    return join([block(*bar) for bar in bars[:sides]]).transformed(placing(np.divide(centre, 16), degrees))


def around(*meshes, pose=STANDING, clips=(), at=(0, 0, 0)):
    made = assets.furniture(mesh=join(meshes))
    rig = replace(made.rig, clips=(held({"frame": np.eye(4)}),))
    clips = [replace(clip, source=clip.name) for clip in (held(pose), *clips)]
    seat = replace(assets.player(*clips, name="Player_main"), placement=compose(np.divide(at, 16)))
    return replace(made, rig=rig, seats=(seat,))


def in_a_pack(asset, target):
    """What `tiedup check` finds once it is exported."""
    return check_files(encoded(pack_of(asset, target=target)))
