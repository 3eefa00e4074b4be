"""What a part asks of its item: the regions that it is in, and an Idle that holds the limbs that it joins."""

from collections.abc import Collection
from dataclasses import replace

from bpy.types import Object

from ....model.game.regions import limbs_of, region_for
from ....model.game.standards import CLASSIC
from ....model.names import without_suffix
from ....model.transforms import IDENTITY, Array
from ....parts.building import Made
from ....rigging.body import suggest_regions
from ....rigging.posing import frame_of
from ....rigging.retarget import retarget_rig
from ....templates.motion.keys import held, player
from ...data import compat
from ...data.access import pose_bones
from ...read.derived.sources import shown_pose
from ...read.parts.state import Outcome, parts_of
from ...read.parts.surroundings import Surroundings
from ...write.keys import key_pose, remove_keys
from ..clips import clip_list
from ..clips.poses import on_rig

_LIMBS = limbs_of(["ARMS", "LEGS"])
_OF_A_BLANK_ITEM = {"ARMS"}


def pose_to_hold(around: Surroundings) -> dict[str, Array] | None:
    """Idle, with each arm and leg that it does not key as it is shown. None unless an item shows its own Idle."""
    rig = around.asset.require_rig()
    if not around.asset.traits.is_worn or _borrows(around) or clip_list.active_clip(rig) != clip_list.idle_of(rig):
        return None
    idle = around.wearer.pose
    free = CLASSIC.bones(set(_LIMBS).difference(CLASSIC.limbs(idle)))
    loose = (bone for bone in pose_bones(rig) if around.rig.standard.limb_of.get(bone.name) in CLASSIC.limbs(free))
    if all(bone.matrix_basis.is_identity and not bone.constraints for bone in loose):
        return None
    shown = frame_of(retarget_rig(replace(around.rig, clips=(held(shown_pose(rig)),)), CLASSIC).clips[0])
    return {**idle, **{bone: change for bone, change in shown.items() if bone in free}}


def _borrows(around: Surroundings) -> bool:
    return bool(around.asset.settings.item.animation_source.strip())


def claim(around: Surroundings, obj: Object, made: Made, before: Outcome) -> None:
    """Update the item's regions and Idle after a part is built.

    A part whose form has changed gives up its old regions and its default name."""
    asset, form, regions = around.asset, made.part.form, set(made.built.regions)
    if before.form != form.name:
        old = type(form).__members__.get(before.form)
        if old and without_suffix(obj.name) == old.value.object_name:
            obj.name = form.value.object_name
        if not (regions or made.hosts or before.form or _shares_a_limb(around, obj)):
            regions = set(suggest_regions(made.mesh, player()))
        needed = {region for other in parts_of(asset) for region in Outcome.of(other).regions}
        _change_regions(around, regions, set(before.regions) - needed)
    if made.held_limbs and not before.is_posed:
        _change_regions(around, {region_for(limb) for limb in made.held_limbs if limb not in _owned(around)}, set())
    _hold_limbs(around, made)


def _owned(around: Surroundings) -> list[str]:
    return limbs_of(around.asset.settings.item.regions)


def _shares_a_limb(around: Surroundings, obj: Object) -> bool:
    limbs = set(CLASSIC.limbs(around.bones_of(obj)))
    others = (other for other in around.asset.meshes if other != obj and around.may_follow(other, CLASSIC.bones(limbs)))
    return any(limbs.intersection(CLASSIC.limbs(around.bones_of(other))) for other in others)


def give_up_blank_region(around: Surroundings) -> None:
    """Remove the region that a blank item starts with. Call it before adding the item's first part."""
    if around.asset.settings.item.regions == _OF_A_BLANK_ITEM:
        _change_regions(around, set(), _OF_A_BLANK_ITEM)


def give_up_regions(around: Surroundings, regions: set[str]) -> None:
    """After parts in these regions are removed. The last region stays as long as there is a mesh."""
    lost = regions - {region for other in parts_of(around.asset) for region in Outcome.of(other).regions}
    if not around.asset.meshes or around.asset.settings.item.regions - lost:
        _change_regions(around, set(), lost)


def _change_regions(around: Surroundings, gained: Collection[str], lost: set[str]) -> None:
    """Add and remove regions of the item. A region is kept if Idle poses its limbs."""
    item = around.asset.settings.item
    regions = item.regions - lost | set(gained)
    posed = CLASSIC.limbs(held(around.wearer.pose).moved) if lost else []
    regions |= {region_for(limb) for limb in posed if limb in _owned(around) and limb not in limbs_of(regions)}
    if regions != item.regions:
        freed = set(_owned(around)).difference(limbs_of(regions))
        item.regions = regions
        _release_limbs(around, freed)


def _release_limbs(around: Surroundings, limbs: set[str]) -> None:
    """Take out of Idle the keys that held these limbs at rest, now that they are the item's no longer."""
    idle = clip_list.idle_of(around.asset.require_rig())
    held_still = limbs.intersection(CLASSIC.limbs(around.wearer.pose)) if limbs else limbs
    if held_still and idle and not _borrows(around) and len(set(idle.frame_range())) == 1:
        remove_keys(clip_list.made_own(idle), around.rig.standard.bones(held_still))
        around.forget()


def _hold_limbs(around: Surroundings, made: Made) -> None:
    """Key in Idle the item's own limbs that a part joins. The game would swing them otherwise, and tear it."""
    rig = around.asset.require_rig()
    free = set(made.held_limbs).intersection(_owned(around)).difference(CLASSIC.limbs(around.wearer.pose))
    if free and not _borrows(around) and (idle := clip_list.idle_of(rig)):
        changes = {bone: made.support.wearer.pose.get(bone, IDENTITY) for bone in CLASSIC.bones(free)}
        idle = clip_list.made_own(idle)
        key_pose(idle, idle.frame_range()[0], frame_of(on_rig(rig, player(held(changes)))[0]))
        around.forget()
        if clip_list.active_clip(rig) == idle:  # an action that had no keys has only now got its slot
            compat.assign(rig, idle.action, idle.slot)
