"""The rule about where seats stand."""

from collections.abc import Iterator

import numpy as np

from ...model.asset import Asset
from ...model.boxes import box_distance
from ...model.game.clip_names import IDLE
from ...model.kinds import WITH_SEATS
from ...model.problems import Objects, Problem
from ...model.rig import Rig
from ...model.transforms import PIXEL, Array, apply
from ...rigging.posing import frame_of
from ..animation.frames import CANNOT_POSE
from ..framework import WARNING, rule

_FAR = 3
"""Blocks from the model to a player's hips. A player who only touches it with a stretched arm is half as far."""
_INSIDE = 3.5
"""Pixels between two players' hips. A trunk is 4 thick."""
_MOST_SCALE = 0.02
_HEIGHT = 32


def _hips(seat: Rig) -> Array:
    """Where the seated player's root is, in the furniture's space."""
    player = seat.as_player
    idle = next((clip for clip in player.clips if clip.parsed.base == IDLE), None)
    root = player.skeleton.bones[0]
    change = frame_of(idle).get(root.name)
    return apply(seat.placement, (root.rest if change is None else root.rest @ change)[:3, 3])


@rule(
    "seat.place",
    WARNING,
    "A seat is far from the model, inside another, or scaled",
    kinds=WITH_SEATS,
    buttons="S",
    unless=(*CANNOT_POSE, "mesh.off-body"),
)
def seats_stand_at_the_model(asset: Asset) -> Iterator[Problem]:
    placed: dict[Rig, Array] = {}
    for seat in (seat for seat in asset.seats if seat.as_player.skeleton.bones):
        hips = _hips(seat)
        away = float(box_distance(hips, *asset.mesh.bounds)) if asset.mesh else 0
        gaps = {other: float(np.linalg.norm(hips - there)) / PIXEL for other, there in placed.items()}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        if resized := _resized(seat):
            yield Problem(
                f"{seat.name} is {resized}. The game does not scale a player, who will not sit as Blender shows.",
                hint="Clear the seat's scale with Alt+S, and size the furniture to the player.",
                select=Objects((seat.source,)),
            )
        if away > _FAR:
            yield Problem(
                f"{seat.name} is {away / PIXEL:.0f} px ({away:.1f} blocks) from the model, so a player who takes that "
                "seat is put down far from it.",
                hint="Move the seat's armature onto the furniture, in Object Mode.",
                select=Objects((seat.source,)),
            )
        elif nearest and gaps[nearest] < _INSIDE:
            yield Problem(
                f"{seat.name} is {gaps[nearest]:.1f} px from {nearest.name}, so two players sit inside each other.",
                hint="Move one seat's armature, in Object Mode, or remove it.",
                select=Objects((seat.source, nearest.source)),
            )
        placed[seat] = hips


def _resized(seat: Rig) -> str:
    """What is wrong with a seat's scale, for a message; empty if nothing is."""
    linear = seat.placement[:3, :3]
    factor = max(np.linalg.svd(linear, compute_uv=False), key=lambda size: abs(size - 1))
    if abs(factor - 1) > _MOST_SCALE:
        return f"scaled by {factor:.3g}, which is {abs(factor - 1) * _HEIGHT:.1f} px of a player's height"
    return "mirrored by a negative scale" if np.linalg.det(linear) < 0 else ""
