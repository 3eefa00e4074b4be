"""The inventory sprite of an item or a piece of furniture."""

from dataclasses import replace

import numpy as np

from ..model.asset import Asset
from ..model.game.clip_names import IDLE, playing
from ..model.rig import Clip
from ..model.transforms import IDENTITY, PIXEL, Array, apply, largest
from ..parts.signs import Stance
from ..rigging.posing import frame_of
from .block_icon import elevation
from .composed_icon import composed
from .flat_icon import flat_view
from .raster import tints_of, unlit


def draw_icon(asset: Asset) -> Array:
    """(16, 16, 4) bytes, top row first, of an asset with a mesh. Alpha is 0 or 255, and never 0 everywhere."""
    mesh, tints, is_worn = asset.mesh, tints_of(asset), asset.traits.is_worn
    changes = frame_of(_clip_in_use(asset))
    skinning = asset.rig.skeleton.skinning(changes) if changes else {}
    if is_worn and (sprite := composed(mesh, tints, asset.rig.standard, _stance(asset, skinning))):
        return sprite.pixels()
    is_on_the_back = is_worn and bool(mesh.positions[:, 1].max() < 0)
    if skinning and mesh.bones:
        mesh = mesh.skinned(skinning, normals=False)
    wanted = mesh.used & np.isfinite(largest(np.abs(mesh.positions)))  # a stray vertex must not widen the frame
    points = np.where(wanted[:, None], mesh.positions, np.nan_to_num(mesh.positions[wanted.argmax()]))
    mesh = replace(mesh, positions=points)
    if not is_worn and any(piece.part for piece in mesh.pieces) and (sprite := elevation(mesh, tints)):
        return sprite.pixels()
    return flat_view(mesh, unlit(mesh, tints), is_worn, is_on_the_back).pixels()


def _clip_in_use(asset: Asset) -> Clip | None:
    """The clip whose pose the icon shows: an item's Idle, or the one in which furniture has its clasps shut."""
    rig = asset.played_rig if asset.borrowed_clips else asset.rig
    names = ["Occupied", IDLE] if asset.traits.has_seats else playing("STAND", rig.clip_names)
    return next(filter(None, map(rig.clip, names)), None)


def _stance(asset: Asset, skinning: dict[str, Array]) -> Stance:
    bones = (asset.rig.standard.counterpart[bone] for bone in ("torso", "rightUpperLeg", "rightLowerArm"))
    trunk, thigh, arm = (skinning.get(bone, IDENTITY) for bone in bones)
    if max(trunk[2, 2], thigh[2, 2]) < 0.8:  # a figure that lies may still arch its back
        return Stance.LYING
    across, forward, _ = trunk[:3, :3].T @ (apply(arm, np.array([6, 0, 12]) * PIXEL) - trunk[:3, 3]) / PIXEL
    return Stance.ARMS_CROSSED if across < 0.5 and forward > 0 else Stance.UPRIGHT
