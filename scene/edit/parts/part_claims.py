"""What a part asks of its item: the region that it is in, and an Idle that holds the limbs that it joins."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bpy.types import Object

from ....model.game.regions import limbs_of, region_for
from ....model.game.standards import CLASSIC
from ....model.mesh import Mesh
from ....model.names import without_suffix
from ....model.transforms import IDENTITY, Array
from ....rigging.posing import frame_of
from ....rigging.retarget import retarget_rig
from ....templates.motion.keys import held, player
from ....templates.parts.catalogue import FORMS, PLACES, place_of
from ...data import compat
from ...data.assets import SceneAsset
from ...read.armature import read_rig
from ...read.derived.sources import shown_pose
from ...read.parts.settings import Surroundings, design_of, parts_of
from ...write.keys import key_pose
from ..clips import clip_list
from ..clips.poses import on_rig

_LIMBS = limbs_of(["ARMS", "LEGS"])
_OF_A_BLANK_ITEM = {"ARMS"}


def pose_to_hold(around: Surroundings, limbs: Collection[str]) -> dict[str, Array]:
    """Idle. While that is the active clip, one of these limbs that it does not key counts as it is shown."""
    rig, idle = around.asset.require_rig(), around.idle
    free = CLASSIC.bones(set(_LIMBS).intersection(limbs).difference(CLASSIC.limbs(idle)))
    if not free or clip_list.active_clip(rig) != clip_list.idle_of(rig):
        return idle
    shown = frame_of(retarget_rig(replace(read_rig(rig), clips=(held(shown_pose(rig)),)), CLASSIC).clips[0])
    return idle | {bone: change for bone, change in shown.items() if bone in free}


def hold_limbs(around: Surroundings, mesh: Mesh, pose: Mapping[str, Array]) -> None:
    """Key in Idle the item's own limbs that a mesh joins. The game would swing them otherwise, and tear it."""
    rig, owned = around.asset.require_rig(), limbs_of(around.asset.settings.item.regions)
    free = set(_LIMBS).intersection(CLASSIC.limbs(mesh.bones), owned).difference(CLASSIC.limbs(around.idle))
    if free and (idle := clip_list.idle_of(rig)):
        changes = {bone: pose.get(bone, IDENTITY) for bone in CLASSIC.bones(free)}
        idle = clip_list.made_own(idle)
        key_pose(idle, idle.frame_range()[0], frame_of(on_rig(rig, player(held(changes)))[0]))
        around.idle.update(changes)
        if clip_list.active_clip(rig) == idle:  # an action that had no keys has only now got its slot
            compat.assign(rig, idle.action, idle.slot)


def claim_region(asset: SceneAsset, region: str, instead_of: set[str]) -> None:
    """A region whose limbs Idle poses is never given up."""
    item = asset.settings.item
    regions = item.regions - instead_of | {region}
    posed = CLASSIC.limbs(held(Surroundings(asset).idle).moved) if instead_of else []
    lost = set(posed) & set(limbs_of(item.regions)) - set(limbs_of(regions))
    item.regions = regions | set(map(region_for, lost))


def claim_first_region(asset: SceneAsset, region: str) -> None:
    """For a new part. On an item with no mesh, it takes the place of the region that a blank item starts with."""
    is_blank = not asset.meshes and asset.settings.item.regions == _OF_A_BLANK_ITEM
    claim_region(asset, region, _OF_A_BLANK_ITEM if is_blank else set())


def follow_place(asset: SceneAsset, obj: Object, before: str) -> None:
    """After a part has got another place or kind, its region follows; so does a name that we gave it."""
    design = design_of(obj)
    if before == design.form or before not in FORMS[design.kind]:
        return
    if without_suffix(obj.name) == FORMS[design.kind][before].name:
        obj.name = FORMS[design.kind][design.form].name
    if place := place_of(design):
        needed = {found.region for part in parts_of(asset) if (found := place_of(design_of(part)))}
        claim_region(asset, place.region, {PLACES[design.kind][before].region} - needed)
