"""Gives an item the clips of its `animation_source`."""

from dataclasses import replace

from ..model.asset import Asset
from ..model.rig import Rig
from .missing_bones import with_missing_bones
from .rest_pose import shows_facing
from .retarget import retarget_rig


def borrowing(item: Asset, source: Rig) -> Asset:
    """The item with the source's clips as its `borrowed_clips`, carried over to its own skeleton.

    It comes back as it is if the source has no clips for a player, or if its own rig is not a player's.
    A borrowed clip has no `source`, since the item has no action that could be shown or fixed for it."""
    if not (source.clips and _is_usable(source) and _is_usable(item.rig)):
        return item
    clips = retarget_rig(_whole(source), item.rig.standard, _whole(item.rig).skeleton).clips
    return replace(item, borrowed_clips=tuple(replace(clip, source="") for clip in clips))


def _is_usable(rig: Rig) -> bool:
    return shows_facing(rig.as_player.skeleton, rig.standard)


def _whole(rig: Rig) -> Rig:
    """The rig with its missing bones added, since a GLB may list only the joints that it uses."""
    return replace(rig.as_player, skeleton=with_missing_bones(rig.as_player.skeleton, rig.standard))
