"""The ids that an asset's clips have on the biped, and the way back from an id to a clip."""

import re
from dataclasses import replace

from ..asset import Asset
from ..names import unused
from ..rig import Clip, Rig
from .clip_names import ClipName, renumbered
from .content import ROLES
from .fields import lookup
from .locations import Location, slug

LIVING_MOTIONS = "animations.living_motions"
ONE_SHOTS = ("on_equip", "on_unequip")

USE_MARK = "-"
"""Separates a clip's id from its use when the clip gets a second file, as in `idle-once`."""

_RESERVED_FOLDERS = ("data", "pov")


def clip_ids(asset: Asset) -> dict[Clip, str]:
    """The id of each clip of the asset's player rigs, such as `mypack:cuffs/full_walk` or `mypack:bench/left/idle`."""
    ids: dict[Clip, str] = {}
    for rig in player_rigs(asset):
        for clip, name in zip(rig.clips, renumbered(rig.clip_names), strict=True):
            if asset.from_pack and ":" in clip.source and not asset.generation.clips_in_glb:
                ids[clip] = clip.source
            else:
                ids[clip] = unused(_derived_id(asset, rig, name), ids.values())
    return ids


def player_rigs(asset: Asset) -> tuple[Rig, ...]:
    """The rigs whose clips have ids, as the game sees them."""
    if asset.traits.has_seats:
        return asset.game_rigs[1:]
    if asset.traits.has_roles:
        return tuple(replace(rig, clips=rig.clips[:1]) for rig in asset.game_rigs)
    rig = asset.played_rig
    if asset.borrowed_clips:  # one of its own still plays where the definition asks for it by name
        asked = _asked_for(asset) - {clip.parsed.base for clip in rig.clips} - set(rig.clip_names)
        own = (clip for clip in asset.game_rig.clips if {clip.name, clip.parsed.base} & asked)
        rig = replace(rig, clips=(*rig.clips, *own))
    return (rig,)


def _asked_for(item: Asset) -> set[str]:
    """The clips that bindings and one-shots name."""
    motions = lookup(item.stated, LIVING_MOTIONS)
    references = [lookup(item.stated, f"animations.{key}") for key in ONE_SHOTS]
    if isinstance(motions, dict):
        references += [lookup(entry, "animation") for entry in motions.values()]
    return {reference.rpartition("|")[2] for reference in references if isinstance(reference, str)}


def clip_folder(asset: Asset, rig: Rig) -> Location:
    """The folder, within the biped's clips, that an export puts this rig's in."""
    folders = asset.id.split("/")
    if asset.traits.clip_folder:
        folders = [asset.traits.clip_folder, *(folders[:-1] if asset.traits.has_fixed_id else folders)]
    elif asset.traits.has_seats:
        folders.append(slug(rig.seat_id))
    return Location(
        asset.namespace, "/".join(f"{name}_clips" if name in _RESERVED_FOLDERS else name for name in folders)
    )


def _derived_id(asset: Asset, rig: Rig, name: str) -> str:
    words = slug(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name))
    if asset.traits.has_roles:
        words = role_of(asset, rig)
    return f"{clip_folder(asset, rig)}/{asset.id.rpartition('/')[2] if asset.traits.has_fixed_id else words}"


def role_of(action: Asset, rig: Rig) -> str:
    roles = ROLES[2 if action.seats else 1]
    return roles[0] if rig.name == action.rig.name else roles[-1]


def find_clip(ids: dict[Clip, str], reference: object) -> Clip | None:
    """The clip, among `clip_ids`, that a definition means by an id or by a name."""
    if not isinstance(reference, str):
        return None
    name = reference.rpartition("|")[2]
    by_id = {clip_id: clip for clip, clip_id in ids.items()}
    return (
        by_id.get(reference)
        or by_id.get(reference.rpartition(USE_MARK)[0])
        or next((clip for clip in ids if clip.name == name), None)
        or next((clip for clip in ids if clip.parsed.base == name), None)
    )


def name_in_id(clip_id: str) -> ClipName:
    """The clip name that the end of an id spells: `FullWalk.2` for `mypack:cuffs/full_walk_2`."""
    *words, last = re.findall(r"[a-z0-9]+", re.split("[:/]", clip_id)[-1].lower()) or ["clip"]
    variant = last if words and re.fullmatch("[0-9]{1,9}", last) else ""
    name = "".join(word.capitalize() for word in (words if variant else [*words, last]))
    return ClipName.parse(f"{name}.{int(variant)}" if variant else name)
