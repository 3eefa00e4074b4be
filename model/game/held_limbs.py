"""Works out which limbs an item's clip controls, and which joints of the biped belong to those limbs."""

from collections.abc import Container, Iterable

from ..asset import Asset
from ..rig import Clip, Rig
from .assumptions import animation_bones_key
from .clip_names import FREE_LIMBS
from .regions import limbs_of
from .standards import BIPED, LIMBS

LEGS = ("rightLeg", "leftLeg")
_HELD_ITEM_JOINTS = ("Tool_L", "Tool_R")


def poses_nothing(rig: Rig, clip: Clip) -> bool:
    """Whether a clip has no keys, or only holds the root at rest."""
    return set(clip.tracks) <= {rig.standard.root} and not clip.moved


def listed_limbs(item: Asset, clip: Clip) -> list[str]:
    """The limbs that `animation_bones` lets a clip move: all of them, if it has no list for the clip."""
    lists = item.stated.get("animation_bones")
    if isinstance(lists, dict):
        wanted = animation_bones_key(clip.parsed.base)
        for name, limbs in lists.items():
            if animation_bones_key(name) == wanted and isinstance(limbs, list):
                return [limb for limb in LIMBS if limb in limbs]
    return list(LIMBS)


def held_limbs(item: Asset, clip: Clip, with_free: bool = True) -> list[str]:
    """The limbs that the clip drives and that the item's regions and `animation_bones` give it.

    `with_free` lets a Full clip have the limbs that no item owns, too. A clip that holds the body and turns the root
    carries the item's own legs along."""
    rig, owned = item.game_rig, limbs_of(item.regions)
    if poses_nothing(rig, clip):
        return []
    free = FREE_LIMBS[clip.parsed.scope] if with_free else ()
    allowed = [limb for limb in listed_limbs(item, clip) if limb in owned or limb in free]
    driven = rig.standard.limbs(clip.tracks)
    if rig.standard.root in clip.moved and "body" in allowed:
        driven += [leg for leg in LEGS if leg in owned]
    return [limb for limb in allowed if limb in driven]


def mask(limbs: Iterable[str], keyed: Container[str] = ()) -> tuple[str, ...]:
    """The joints that an overlay lists to hold these limbs. One that carries a held item counts only if `keyed`."""
    joints = (joint for joint in BIPED.bones(limbs) if joint != BIPED.root)
    return tuple(joint for joint in joints if joint not in _HELD_ITEM_JOINTS or joint in keyed)


def own_mask(item: Asset) -> tuple[str, ...]:
    """The joints of the limbs that the item's regions give it."""
    return mask(limbs_of(item.regions))


def driven_mask(rig: Rig, clip: Clip, regions: Iterable[str] = ()) -> tuple[str, ...]:
    """The joints that an overlay of this clip could list: those of each limb that it drives, or carries along."""
    carried = limbs_of(regions) if rig.standard.root in clip.moved else ()
    return mask([*rig.standard.limbs(clip.tracks), *(limb for limb in carried if limb in LEGS)], clip.tracks)
