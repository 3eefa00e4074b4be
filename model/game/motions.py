"""Which clip the biped plays in which motion: the plain view of a definition's `animations`."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from ..asset import Asset
from ..rig import Clip, Rig
from .assumptions import SITUATION_OF_MOTION
from .clip_ids import clip_ids, find_clip, name_in_id
from .clip_names import SCOPED_ITEM_CLIPS, SITUATIONS, playing
from .fields import Json, merged
from .regions import limbs_of
from .standards import BIPED

OVERLAY, FULL_BODY = "OVERLAY", "FULL_BODY"
MODES = (OVERLAY, FULL_BODY)
MOTIONS = tuple(SITUATION_OF_MOTION)
"""The motions that are known. The mod has more, which the artist may type."""

LIVING_MOTIONS = "animations.living_motions"
ONE_SHOTS = ("on_equip", "on_unequip")
BIPED_KEYS = ("living_motions", *ONE_SHOTS, "equip_sound", "unequip_sound")
"""The keys of `animations` on the biped. Any other maps a classic clip name to a clip."""

_HELD_ITEM_JOINTS = ("Tool_L", "Tool_R")
_NAMING_MOTIONS = ("IDLE", "WALK", "SNEAK")
"""Those that have a clip name of their own. The others only borrow a clip."""


@dataclass(frozen=True)
class Binding:
    motion: str
    animation: str
    """A clip's id or, before a target has defined the asset, perhaps its name."""
    clip: Clip | None
    """None if the asset does not hold it."""
    mode: str
    """One of MODES in a sound definition. Empty if a finished pack states none, which means FULL_BODY."""
    joints: tuple[str, ...]
    """The mask of an overlay."""

    def to_json(self) -> Json:
        mask = {"joints": list(self.joints)} if self.joints else {}
        return {"animation": self.animation, "mode": self.mode, **mask}


def clip_for(asset: Asset, reference: object) -> Clip | None:
    """The asset's clip with this id or name, as its rig `as_player` has it."""
    return find_clip(clip_ids(asset), reference)


def bindings(asset: Asset) -> list[Binding]:
    """What an item plays in each motion: as stated and, unless the pack is finished, as follows from its clips.

    An entry that names no animation, and has no clip to fall back on, is left out."""
    if not asset.traits.is_worn:
        return []
    ids, rig = clip_ids(asset), asset.game_rig
    entries = asset.value(LIVING_MOTIONS, dict) or {}
    derived = {} if asset.from_pack else _by_fallback(asset, ids)
    if not asset.from_pack:
        entries = _as_meant([*((motion, {}) for motion in derived), *entries.items()])
    found = []
    for motion, entry in entries.items():
        if not isinstance(entry, dict):
            continue
        animation = entry.get("animation") or derived.get(motion)
        if not isinstance(animation, str):
            continue
        clip, mode, joints = find_clip(ids, animation), entry.get("mode"), entry.get("joints")
        mask = tuple(joint for joint in joints if isinstance(joint, str)) if isinstance(joints, list) else ()
        binding = Binding(motion, animation, clip, mode if isinstance(mode, str) else "", mask)
        if asset.from_pack:
            found.append(binding)
        elif entry.get("animation") or not (clip and poses_nothing(rig, clip)):
            found.append(_with_defaults(binding, asset))
    return found


def _by_fallback(item: Asset, ids: dict[Clip, str]) -> dict[str, str]:
    """The name of the clip that classic would play in each known motion; of variants, the first."""
    clips = {clip.name: clip for clip in sorted(ids, key=lambda clip: clip.parsed.variant or 0)}
    mapping = {name.lower(): reference for name, reference in name_mapping(item).items()}
    clips |= {
        name: clip for name in SCOPED_ITEM_CLIPS if mapping and (clip := find_clip(ids, mapping.get(name.lower())))
    }
    pools = {motion: playing(situation, clips) for motion, situation in SITUATION_OF_MOTION.items()}
    return {motion: clips[pool[0]].name for motion, pool in pools.items() if pool}


def _as_meant(entries: Iterable[tuple[str, object]]) -> Json:
    """Typed motions without stray spaces, and the known ones in capitals. A later entry adds to an earlier one."""
    meant: Json = {}
    for typed, entry in entries:
        if motion := typed.strip():
            meant = merged(meant, {motion.upper() if motion.upper() in MOTIONS else motion: entry})
    return meant


def _with_defaults(binding: Binding, item: Asset) -> Binding:
    """A clip that the item does not hold is taken to pose its regions, unless its id says that it is Full."""
    clip = binding.clip
    scope = (clip.parsed if clip else name_in_id(binding.animation)).scope
    joints = binding.joints or (mask_of(item.game_rig, clip, item.regions) if clip else own_mask(item))
    mode = binding.mode or (OVERLAY if binding.joints or (joints and not scope) else FULL_BODY)
    return replace(binding, mode=mode, joints=() if mode == FULL_BODY else joints)


def name_mapping(item: Asset) -> Json:
    """The classic part of `animations`: the clip to play for each name."""
    return {key: value for key, value in (item.value("animations", dict) or {}).items() if key not in BIPED_KEYS}


def poses_nothing(rig: Rig, clip: Clip) -> bool:
    """Whether a clip has no keys, or only holds the root at rest. Such a clip is not exported for the biped."""
    return set(clip.tracks) <= {rig.standard.root} and not clip.moved


def mask_of(rig: Rig, clip: Clip, regions: Iterable[str] = ()) -> tuple[str, ...]:
    """The joints that an overlay of this clip takes: those of each limb that it drives.

    A clip that turns the root carries the legs along too, if they are in the item's regions."""
    carried = limbs_of(regions) if rig.standard.root in clip.moved else ()
    return _mask([*rig.standard.limbs(clip.tracks), *(limb for limb in carried if "Leg" in limb)], clip.tracks)


def own_mask(item: Asset) -> tuple[str, ...]:
    """The joints of the limbs that the item's regions give it."""
    return _mask(limbs_of(item.regions))


def _mask(limbs: Iterable[str], keyed: Container[str] = ()) -> tuple[str, ...]:
    joints = (joint for joint in BIPED.bones(limbs) if joint != BIPED.root)
    return tuple(joint for joint in joints if joint not in _HELD_ITEM_JOINTS or joint in keyed)


def conventional_name(clip_id: str, motions: Iterable[str] = (), full_body: bool = False) -> str:
    """What to call a finished pack's clip, so that an export binds it as it was.

    `motions` are those that it is bound to, and `full_body` says that it is not an overlay there. A seat's
    `sit_animation` counts as an overlay for IDLE. Two clips may get one name."""
    name = name_in_id(clip_id)
    bound = set(motions)
    chains = [SITUATIONS[SITUATION_OF_MOTION[motion]].chain for motion in _NAMING_MOTIONS if motion in bound]
    if chains and name.context not in chains[0]:
        name = replace(name, context=chains[0][0], variant=None)
    if bound:
        name = replace(name, scope=(name.scope or "Full") if full_body else "")
    return str(name)
