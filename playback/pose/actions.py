"""The players of a synced action, each with its one clip. Only the biped has them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...model import limits
from ...model.asset import Asset
from ...model.game.clip_ids import player_rigs, role_of
from ...model.game.standards import BIPED, LIMBS
from ...model.rig import FPS, Clip, Rig
from ...model.transforms import Array, blend
from ...rigging.retarget import retarget_seat
from . import biped
from .layer_stack import Layer, LayerStack


def roles(action: Asset) -> list[tuple[Layer, Array]]:
    """What each player plays, and where (4, 4) it stands."""
    return [
        (
            Layer(role_of(action, rig).capitalize(), rig, next(iter(rig.clips), None), LIMBS),
            retarget_seat(replace(rig, clips=()), BIPED).placement,
        )
        for rig in player_rigs(action)
    ]


def at_time(role: Layer, time: float) -> LayerStack:
    """One moment of the action. A player whose clip has ended keeps its last pose."""
    changes = role.clip.at(min(time, role.clip.duration)) if role.clip else {}
    still = Clip(role.holder, tracks={bone: change[None] for bone, change in changes.items()})
    return biped.layered([], "", replace(role, clip=still))


def played_together(roles: Sequence[Layer], rig: Rig) -> list[Clip]:
    """Each role on this rig, with a frame for each tick until the last has ended."""
    clips = [role.on(rig) for role in roles]
    ticks = round(max(clip.duration for clip in clips) * FPS)
    limits.FRAMES.enforce(ticks, "The preview")
    times = np.arange(ticks + 1) / FPS
    return [
        Clip(
            "Preview",
            times,
            {bone: blend(clip.times, track, times.clip(max=clip.duration)) for bone, track in clip.tracks.items()},
        )
        for clip in clips
    ]
