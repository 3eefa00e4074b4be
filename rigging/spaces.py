"""The space that an asset is exported in, when its armature is scaled or tilted as an object."""

from dataclasses import replace

import numpy as np

from ..model.rig import Rig
from ..model.skeleton import Skeleton
from ..model.transforms import IDENTITY, PIXEL, Array, apply, axis_angle, compose, decompose, invert, near, unit

_CLEARLY_BETTER = PIXEL


def as_shown(world: Array) -> Array:
    """An object's matrix without its place and its turn about Z, which the game sets: its scale and its tilt."""
    linear = world.copy()
    linear[:3, 3] = 0
    axes = unit(linear[:3, :3].T)
    if np.linalg.det(axes) < 0:  # a mirrored axis is no turn
        axes[axes.diagonal().argmin()] *= -1
    x, y = axes[0], axes[1]
    turn = np.arctan2(x[1], x[0]) if abs(x[2]) < 0.999 else np.arctan2(-y[0], y[1])
    shown = (compose(rotation=axis_angle((0, 0, 1), -turn)) @ linear).round(6) + 0.0
    is_usable = np.isfinite(shown).all() and abs(np.linalg.det(shown)) > 1e-15
    return shown if is_usable and not near(shown, IDENTITY) else IDENTITY


def upright(rig: Rig, world: Array) -> Array:
    """Of a player rig's own space and those that its object shows it in, the one nearest the standard figure."""
    shown, names = as_shown(world), rig.as_player.skeleton.names
    if shown is IDENTITY or not names:
        return IDENTITY
    heads, expected = (
        np.array([bones[name].head for name in names]) for bones in (rig.skeleton, rig.standard.skeleton)
    )
    turned = (compose(-world[:3, 3]) @ world).round(6) + 0.0
    best, least = IDENTITY, np.inf
    for space in (IDENTITY, shown, turned, world.round(6) + 0.0):
        misfit = np.linalg.norm(apply(space, heads) - expected, axis=1).mean()
        if misfit < least - _CLEARLY_BETTER:
            best, least = space, misfit
    return best


def stretch_of(matrix: Array) -> Array:
    """What a matrix does to shapes, apart from moving, turning and evenly scaling them. (4, 4), about the origin."""
    _, sizes, axes = np.linalg.svd(np.nan_to_num(matrix[:3, :3]))
    stretch = np.eye(4)
    if sizes[1] > 0:
        stretch[:3, :3] = axes.T @ np.diag(sizes / sizes[1]) @ axes
    return stretch


def carried(rig: Rig, space: Array) -> Rig:
    """The rig in another space. A mesh that is transformed likewise moves as it did."""
    if space is IDENTITY:
        return rig
    old = rig.skeleton
    rests = {bone.name: space @ bone.rest for bone in old}
    new = Skeleton(
        tuple(
            replace(
                bone,
                rest=compose(*decompose(rests[bone.name])[:2]).round(6) + 0.0,
                length=bone.length * float(np.linalg.norm(rests[bone.name][:3, 1])),
            )
            for bone in old
        )
    )
    # A change is in its bone's own axes, which the new space scales and may mirror.
    into = {name: invert(new[name].rest) @ rest for name, rest in rests.items()}
    clips = (
        replace(clip, tracks={bone: into[bone] @ track @ invert(into[bone]) for bone, track in clip.tracks.items()})
        for clip in rig.clips
    )
    return replace(rig, skeleton=new, clips=tuple(clips))
