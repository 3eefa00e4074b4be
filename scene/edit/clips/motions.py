"""Keys a motion from elsewhere as a clip of an asset."""

from collections.abc import Mapping
from dataclasses import replace

from bpy.types import Action, Object

from ....exporting.options import Options
from ....importing.motions.files import Motion
from ....importing.motions.playable import Wanted, clip_of, motion_of_player
from ....importing.motions.trimming import Trim, trimmed
from ....model.errors import TiedUpError
from ....model.game.clip_names import FREE_LIMBS, LOOPS, ClipName, intended
from ....model.game.held_limbs import LEGS
from ....model.game.regions import limbs_of
from ....model.game.standards import CLASSIC, LIMBS, is_exactly_player
from ....model.names import listed
from ....model.rig import Clip
from ....model.transforms import IDENTITY, near
from ....templates.motion.keys import player
from ...data import options
from ...data.access import pose_bones
from ...data.assets import SceneAsset
from ...data.cliplist import SceneClip, clip_named, known_names, listed_clips
from ...read.armature import read_rig
from ...read.clips.idle import classic_idle
from ...read.clips.motions import read_capture
from ...read.clips.sampling import read_clips
from ...write.clip_entries import add_keyed_clip, new_clip
from ...write.keys import write_clip
from . import clip_list
from .generated import ties_of
from .poses import on_rig, require_player

AUTO = "AUTO"
LIMB_CHOICES = {
    AUTO: ("Auto", "Every limb that the clip may move, except those that the item's Idle holds tied", LIMBS),
    "ALL": ("All", "Every limb that the clip may move", LIMBS),
    "LEGS": ("Legs", "The legs and the body. The arms keep their Idle pose", (*limbs_of(["LEGS"]), "body")),
    "ARMS": ("Arms", "The arms. The legs and the body keep their Idle pose", ("rightArm", "leftArm")),
}
"""The label, the description and the limbs of each."""
_SLIGHT = 0.25
"""The sine of a turn, about 15°, that only keeps a limb clear of the body, as the Idle of mittens does."""


def motion_of(asset: SceneAsset, armature: Object, action: Action, slot: int = 0) -> Motion:
    if not is_exactly_player(pose_bones(armature).keys()):
        return read_capture(asset.scene, armature, action, slot)
    rig = read_rig(armature)
    (clip,), _ = read_clips(asset.scene, armature, rig.skeleton, [SceneClip(armature, action.name, action, slot)])
    return motion_of_player(rig, clip)


def usual_name(asset: SceneAsset, rig: Object) -> str:
    """The name that the clip gets if the artist gives none."""
    if asset.traits.has_one_clip:
        return next((clip.name for clip in listed_clips(rig)), asset.id)
    return "FullWalk" if asset.traits.is_worn else "Struggle"


def add_motion(
    asset: SceneAsset,
    rig: Object,
    motion: Motion,
    name: str,
    limbs: str,
    joints: Mapping[str, str],
    trim: Trim,
    notes: list[str],
) -> SceneClip:
    """Key the motion as a clip. An earlier clip of that name becomes a backup. `limbs` is one of LIMB_CHOICES."""
    require_player(rig)
    clip = _clip_for(rig, motion, joints, trim, _wanted(asset, rig, _spelt(asset, rig, name), limbs, notes), notes)
    earlier = listed_clips(rig) if asset.traits.has_one_clip else [clip_named(listed_clips(rig), clip.name)]
    for old in filter(None, earlier):
        clip_list.set_aside(old)
        notes.append(f"The earlier {old.name} is kept as a backup action.")
        clip = replace(clip, name=old.name)
    made = add_keyed_clip(asset.scene, rig, clip)
    clip_list.activate(asset.scene, made)
    return made


def _clip_for(
    rig: Object, motion: Motion, joints: Mapping[str, str], trim: Trim, wanted: Wanted, notes: list[str]
) -> Clip:
    on_figure = trimmed(motion, trim, joints, wanted.limbs, notes)
    (clip,) = on_rig(rig, player(clip_of(on_figure, wanted, notes)))
    return clip


def _spelt(asset: SceneAsset, rig: Object, name: str) -> str:
    if not name.strip() or asset.traits.has_one_clip:
        return usual_name(asset, rig)
    if spelt := intended(name, known_names(asset, rig)):
        return spelt
    raise TiedUpError(f"The game plays no clip called {name!r}. It plays {listed(known_names(asset, rig), 14)}.")


def _tied_limbs(asset: SceneAsset, rig: Object) -> list[str]:
    """The limbs that an item's or a library's Idle clearly poses, and those that the item's mesh joins to another part.

    The body is among them if both legs are, since it would swing them about with it."""
    if asset.traits.has_seats or asset.traits.has_one_clip:
        return []
    ties = ties_of(asset, rig)
    owned = limbs_of(asset.settings.item.regions) if asset.traits.is_worn else LIMBS
    posed = CLASSIC.limbs(
        bone for bone, change in ties.idle.items() if not near(change[:3, :3], IDENTITY[:3, :3], _SLIGHT)
    )
    joined = [limb for limb in limbs_of(["ARMS", "LEGS"]) if ties.joins(limb)]
    tied = {limb for limb in owned if limb in posed or limb in joined}
    return [limb for limb in LIMBS if limb in tied or (limb == "body" and tied.issuperset(LEGS))]


def _wanted(asset: SceneAsset, rig: Object, name: str, choice: str, notes: list[str]) -> Wanted:
    parsed, idle = ClipName.parse(name), classic_idle(asset, rig, read_rig(rig))
    if asset.traits.is_worn:
        allowed = {*limbs_of(asset.settings.item.regions), *FREE_LIMBS[parsed.scope]}
    else:
        allowed = set(LIMBS)
    # A keyed head loses mouse look.
    turns_head = "head" in FREE_LIMBS[parsed.scope] or "head" in idle
    limbs = [limb for limb in LIMB_CHOICES[choice][2] if limb in allowed and (limb != "head" or turns_head)]
    if not limbs:
        raise TiedUpError(
            f"{name} moves only the item's own limbs, and none of those is chosen. Name it Full{parsed.context}."
        )
    if choice == AUTO and (tied := [limb for limb in _tied_limbs(asset, rig) if limb in limbs]):
        limbs = [limb for limb in limbs if limb not in tied]
        if not limbs:
            rename = "" if parsed.scope else f"Name it Full{parsed.context} to move the others. "
            raise TiedUpError(
                f"The item holds every limb that {name} may move. {rename}To move these too, set Limbs to All."
            )
        notes.append(f"The item holds {listed(tied)}, so Idle's pose is kept there. Set Limbs to All to move them too.")
        idle = dict.fromkeys(CLASSIC.bones(set(tied) - {"body"}), IDENTITY) | idle
    return Wanted(
        name,
        asset.scene.render.fps / asset.scene.render.fps_base,
        limbs,
        held={
            bone: change
            for bone, change in idle.items()
            if CLASSIC.limb_of[bone] in allowed and not asset.traits.has_one_clip
        },
        loops=parsed.context in LOOPS or asset.traits.always_loops,
        is_classic=options.target_of(asset.scene, Options()).generation.standard is CLASSIC,
        is_on_seat=asset.traits.has_seats,
    )


def retarget_clip(asset: SceneAsset, clip: SceneClip, armature: Object) -> None:
    """Replace a clip that has another armature's keys. That armature keeps the action."""
    motion = motion_of(asset, armature, clip.action)
    new = _clip_for(clip.rig, motion, {}, Trim(), _wanted(asset, clip.rig, clip.name, AUTO, []), [])
    clip_list.set_aside(clip)
    made = new_clip(clip.rig, clip.name, listed=bool(asset.collection))
    write_clip(asset.scene, made, new)
    clip_list.activate(asset.scene, made)
