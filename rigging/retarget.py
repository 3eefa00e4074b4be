"""Carries meshes and clips from one player skeleton to another, so that every pose looks as it did."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..model.asset import Asset
from ..model.game.standards import BIPED, Standard
from ..model.mesh import Mesh
from ..model.rig import Clip, Rig
from ..model.skeleton import Skeleton
from ..model.transforms import IDENTITY, PIXEL, Array, compose, invert, near, unit
from .rest_pose import rest_pose_of, segments

FILLERS = {
    joint: (upper, lower)
    for upper, lower in segments(BIPED)
    for joint in BIPED.skeleton.names
    if BIPED.skeleton[joint].parent == upper and joint != lower
}
"""The biped's elbows and knees, each with the two joints whose bend it fills."""

_HALF_LIMB = 2 * PIXEL
_FOLDED_DOWN = {"Torso": "Chest"}
"""A joint whose weights go with its child's, not its parent's: the classic trunk is one piece from the hips up."""


def retarget_rig(rig: Rig, standard: Standard, skeleton: Skeleton | None = None) -> Rig:
    """A player rig on `skeleton`, or else on the standard's own. Control bones are baked in and dropped."""
    return _Retargeting(rig, standard, skeleton).rig()


def retarget_mesh(mesh: Mesh, rig: Rig, standard: Standard, skeleton: Skeleton | None = None) -> Mesh:
    """A mesh of `rig`, placed and weighted for what `retarget_rig` makes of it."""
    return _remembered(rig, standard, skeleton).mesh(mesh)


def retarget_seat(seat: Rig, standard: Standard, skeleton: Skeleton | None = None) -> Rig:
    """Like `retarget_rig`, and placed so that the player stays where it was on the furniture."""
    way = _Retargeting(seat, standard, skeleton)
    return replace(way.rig(), placement=seat.placement @ invert(way.figure))


def retargeted(asset: Asset, standard: Standard, skeleton: Skeleton | None = None) -> Asset:
    """The asset with all its player rigs retargeted."""
    if asset.traits.has_seats:
        return replace(asset, seats=tuple(retarget_seat(seat, standard, skeleton) for seat in asset.seats))
    way = _Retargeting(asset.rig, standard, skeleton)
    return replace(
        asset,
        rig=way.rig(),
        mesh=way.mesh(asset.mesh),
        slim_mesh=None if asset.slim_mesh is None else way.mesh(asset.slim_mesh),
    )


@lru_cache(maxsize=8)
def _remembered(rig: Rig, standard: Standard, skeleton: Skeleton | None) -> "_Retargeting":
    return _Retargeting(rig, standard, skeleton)


class _Retargeting:
    def __init__(self, rig: Rig, standard: Standard, skeleton: Skeleton | None) -> None:
        self.source, self.standard, self.skeleton = rig, standard, skeleton or standard.skeleton
        own = rig.standard
        if own is standard:
            self.counterpart = {name: name for name in own.skeleton.names}
        else:
            self.counterpart = {own.counterpart[piece]: bone for piece, bone in standard.counterpart.items()}
        self.old, self.new = rest_pose_of(rig.skeleton, own), rest_pose_of(self.skeleton, standard)
        self.figure = self.new.figure @ invert(self.old.figure)
        self.successor = {name: self._successor(name) for name in own.skeleton.names}
        backs = invert(np.array([self.old.pieces[name] for name in self.successor]))
        self.carry = {
            name: self.new.pieces[successor] @ back
            for (name, successor), back in zip(self.successor.items(), backs, strict=True)
        }

    def _successor(self, name: str) -> str:
        """The new bone that takes a standard bone's weights."""
        line = (name, _FOLDED_DOWN.get(name), *self.source.standard.skeleton.ancestors(name))
        return next(self.counterpart[ancestor] for ancestor in line if ancestor in self.counterpart)

    def mesh(self, mesh: Mesh) -> Mesh:
        old = self.source.skeleton
        standing_for = {
            bone: name
            for bone in mesh.bones
            if (name := bone if bone in self.successor else bone in old and old.nearest_among(bone, self.successor))
        }
        carry = {bone: self.carry[standing_for[bone]] if bone in standing_for else self.figure for bone in mesh.bones}
        if not all(near(matrix, IDENTITY, 1e-7) for matrix in carry.values()):
            mesh = mesh.skinned(carry)
        return mesh.reweighted({bone: self.successor[name] for bone, name in standing_for.items()}, self.skeleton.names)

    def rig(self) -> Rig:
        player = self.source.as_player
        return replace(player, skeleton=self.skeleton, clips=tuple(map(self._clip, player.clips)))

    def _clip(self, clip: Clip) -> Clip:
        player = self.source.as_player
        shown = {
            self.counterpart[name]: self.figure @ matrix @ invert(self.carry[name])
            for name, matrix in player.skeleton.skinning(clip.tracks).items()
            if name in self.counterpart
        }
        fillers = {joint: pair for joint, pair in FILLERS.items() if {joint, *pair} <= set(self.skeleton.names)}
        for joint, (_, lower) in list(fillers.items()):
            if self.skeleton[lower].parent == joint and lower in shown:  # on such a rig, this is the joint that bends
                shown[joint] = shown[lower]
                del fillers[joint]
        for bone in self.skeleton:
            shown.setdefault(bone.name, shown[bone.parent] if bone.parent else IDENTITY)
        changes = self.skeleton.changes({bone.name: shown[bone.name] @ bone.rest for bone in self.skeleton})
        keyed = {self.counterpart[name] for name in clip.tracks if name in self.counterpart}
        for joint, (upper, lower) in fillers.items():
            if joint not in keyed and lower in keyed and self.skeleton[lower].parent == upper:
                changes[joint] = self._slide(joint, invert(shown[upper]) @ shown[lower])
                keyed.add(joint)
        driven: set[str] = set()
        for limb in player.standard.limbs(clip.tracks):
            bones = [bone for bone in self.standard.bones([limb]) if bone in self.skeleton]
            needed = [bone for bone in bones if bone in keyed or not near(changes[bone], IDENTITY)]
            driven.update(needed or set(bones) & set(self.standard.counterpart.values()))
        shape = (len(clip.times), 4, 4)
        tracks = {name: np.broadcast_to(changes[name], shape) for name in self.skeleton.names if name in driven}
        return replace(clip, tracks=tracks)

    def _slide(self, joint: str, bend: Array) -> Array:
        """The change that moves a filler down the limb, to where the outer edges of the two halves meet."""
        down = self.new.pieces[joint][:3, :3] @ (0, 0, -1)
        angle = np.arccos(np.clip(unit(bend[..., :3, :3] @ down) @ unit(down), 0, 1))
        local = invert(self.skeleton[joint].rest[:3, :3]) @ down
        return compose(_HALF_LIMB * np.tan(angle / 2)[..., None] * local)
