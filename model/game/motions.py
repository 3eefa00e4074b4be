"""Which clip the biped plays in which motion: the plain view of a definition's `animations`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..asset import Asset
from ..rig import Clip
from .clip_ids import LIVING_MOTIONS as LIVING_MOTIONS
from .clip_ids import ONE_SHOTS as ONE_SHOTS
from .clip_ids import clip_ids, find_clip, name_in_id
from .clip_names import FREE_LIMBS, IDLE, SCOPED_ITEM_CLIPS, SCOPES
from .fields import Json, merged
from .held_limbs import driven_mask, held_limbs, listed_limbs, mask, own_mask
from .motion_table import BOUND_MOTIONS, MOTIONS, Plays
from .standards import BIPED, LIMBS

OVERLAY, FULL_BODY = "OVERLAY", "FULL_BODY"
MODES = (OVERLAY, FULL_BODY)

BIPED_KEYS = ("living_motions", *ONE_SHOTS, "equip_sound", "unequip_sound")
"""The keys of `animations` on the biped. Any other maps a classic clip name to a clip."""

_NAMING_MOTIONS = ("IDLE", "WALK", "SNEAK", "SIT", "KNEEL")
"""The motions that have a clip name of their own. The others reuse another motion's clip."""


@dataclass(frozen=True)
class Binding:
    motion: str
    animation: str
    """A clip's id or, before a target has defined the asset, perhaps its name."""
    clip: Clip | None
    """On the asset's `game_rig`, with all its tracks. None if the asset neither holds nor borrows it."""
    mode: str
    """One of MODES in a sound definition. Empty if a finished pack states none, which means FULL_BODY."""
    joints: tuple[str, ...]
    """The mask of an overlay."""

    @property
    def limbs(self) -> list[str]:
        """The limbs that it holds."""
        return BIPED.limbs(self.joints) if self.mode == OVERLAY else list(LIMBS)

    def to_json(self) -> Json:
        joints = {"joints": list(self.joints)} if self.joints else {}
        return {"animation": self.animation, "mode": self.mode, **joints}


def clip_for(asset: Asset, reference: object) -> Clip | None:
    """The asset's clip with this id or name, as its rig `as_player` has it."""
    return find_clip(clip_ids(asset), reference)


def bindings(asset: Asset) -> list[Binding]:
    """What an item plays in each motion: as stated and, until a target has bound them, as follows from its clips.

    A motion in which the item holds nothing is left out."""
    if not asset.traits.is_worn:
        return []
    ids, entries = clip_ids(asset), asset.value(LIVING_MOTIONS, dict) or {}
    if asset.from_pack or asset.before_binding is not None:
        return [binding for motion, entry in entries.items() if (binding := _as_stated(motion, entry, ids))]
    return list(_derived(asset, as_meant(entries), ids))


def alike(bound: Iterable[Binding]) -> list[list[Binding]]:
    """Group the bindings that are the same except for their motion."""
    groups: dict[Binding, list[Binding]] = {}
    for binding in bound:
        groups.setdefault(replace(binding, motion=""), []).append(binding)
    return list(groups.values())


def as_meant(entries: Json) -> Json:
    """Typed motions without stray spaces, and the known ones in capitals. A later entry adds to an earlier one."""
    meant: Json = {}
    for typed, entry in entries.items():
        if motion := typed.strip():
            meant = merged(meant, {motion.upper() if motion.upper() in MOTIONS else motion: entry})
    return meant


def name_mapping(item: Asset) -> Json:
    """The classic part of `animations`: the clip to play for each name."""
    return {key: value for key, value in (item.value("animations", dict) or {}).items() if key not in BIPED_KEYS}


def _as_stated(motion: str, entry: object, ids: dict[Clip, str]) -> Binding | None:
    if not isinstance(entry, dict) or not isinstance(animation := entry.get("animation"), str) or not animation:
        return None
    mode, joints = entry.get("mode"), entry.get("joints")
    names = tuple(joint for joint in joints if isinstance(joint, str)) if isinstance(joints, list) else ()
    return Binding(motion, animation, find_clip(ids, animation), mode if isinstance(mode, str) else "", names)


def _derived(item: Asset, entries: Json, ids: dict[Clip, str]) -> Iterator[Binding]:
    """The table's motions in its order, then any others that the artist typed."""
    clips = _by_name(item, ids)
    idle = None
    for name in dict.fromkeys((*BOUND_MOTIONS, *entries)):
        entry, motion = entries.get(name, {}), MOTIONS.get(name)
        if not isinstance(entry, dict):
            continue
        step, clip = _first_of(motion.overlay if motion else (), clips)
        is_chosen = bool(entry.get("animation"))
        if is_chosen:
            may_take_body = not motion or motion.plays is not Plays.OVERLAYS
        else:
            may_take_body = motion is not None and step in motion.full_body
            entry = entry | {"animation": clip and clip.name}
        stated = _as_stated(name, entry, ids)
        binding = stated and _completed(stated, item, may_take_body, is_chosen)
        if name == "IDLE":
            idle = binding
        elif not binding and idle and name not in entries and step in (IDLE, ""):
            binding = _following(idle, name, item)
        if binding:
            yield binding


def _by_name(item: Asset, ids: dict[Clip, str]) -> dict[str, Clip]:
    """The clip that classic would play for each name; of variants, the first."""
    clips: dict[str, Clip] = {}
    for clip in sorted(ids, key=lambda clip: clip.parsed.variant or 0):
        clips.setdefault(clip.parsed.base, clip)
    if mapping := {name.lower(): reference for name, reference in name_mapping(item).items()}:
        clips |= {name: found for name in SCOPED_ITEM_CLIPS if (found := find_clip(ids, mapping.get(name.lower())))}
    return clips


def _first_of(chain: Iterable[str], clips: dict[str, Clip]) -> tuple[str, Clip | None]:
    """The first step of a chain that has a clip, and that clip."""
    found = ((step, clips[scope + step]) for step in chain for scope in reversed(SCOPES) if scope + step in clips)
    return next(found, ("", None))


def _completed(binding: Binding, item: Asset, may_take_body: bool, is_chosen: bool) -> Binding | None:
    """The binding with its missing mode and mask filled in.

    None if it holds no limb, unless the artist chose its clip."""
    if clip := binding.clip:
        joints = mask(held_limbs(item, clip, with_free=may_take_body), clip.tracks)
        if not joints and (is_chosen or binding.joints):
            joints = driven_mask(item.game_rig, clip, item.regions)
        if not joints and not is_chosen:
            return None
        takes_body = _is_for_the_whole_body(item, clip)
    else:  # a clip that is elsewhere is taken to pose the item's regions, unless its id says that it is Full
        joints, takes_body = own_mask(item), bool(name_in_id(binding.animation).scope)
    is_whole = may_take_body and not binding.joints and (takes_body or not joints)
    mode = binding.mode or (FULL_BODY if is_whole else OVERLAY)
    return replace(binding, mode=mode, joints=() if mode == FULL_BODY else binding.joints or joints)


def _is_for_the_whole_body(item: Asset, clip: Clip) -> bool:
    """Whether it is a Full clip, and `animation_bones` allows every limb that it moves."""
    moved = set(item.game_rig.standard.limbs(clip.moved)) & set(FREE_LIMBS[clip.parsed.scope])
    return bool(clip.parsed.scope) and moved <= set(listed_limbs(item, clip))


def _following(idle: Binding, name: str, item: Asset) -> Binding | None:
    """What the artist bound to IDLE stands in for an Idle clip that is missing, or that holds nothing."""
    if idle.mode == OVERLAY or IDLE in MOTIONS[name].full_body:
        return replace(idle, motion=name)
    joints = mask(held_limbs(item, idle.clip, with_free=False), idle.clip.tracks) if idle.clip else own_mask(item)
    return replace(idle, motion=name, mode=OVERLAY, joints=joints) if joints else None


def conventional_name(clip_id: str, motions: Iterable[str] = (), full_body: bool = False) -> str:
    """What to call a finished pack's clip, so that an export binds it as it was.

    `motions` are those that it is bound to, and `full_body` says that it is not an overlay there. A seat's
    `sit_animation` counts as an overlay for IDLE. Two clips may get one name."""
    name = name_in_id(clip_id)
    bound = set(motions)
    chains = [MOTIONS[motion].overlay for motion in _NAMING_MOTIONS if motion in bound]
    if chains and name.context not in chains[0]:
        name = replace(name, context=chains[0][0], variant=None)
    if bound:
        name = replace(name, scope=(name.scope or "Full") if full_body else "")
    return str(name)
