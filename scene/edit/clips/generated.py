"""Generated clips: Struggle, Gait and Postures. They are made on the classic skeleton, and keyed on the rig's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Object

from ....model.errors import TiedUpError
from ....model.game.clip_names import ClipName
from ....model.game.fields import MOVEMENT_STYLES
from ....model.game.regions import limbs_of
from ....model.game.standards import CLASSIC, LIMBS
from ....model.mesh import Mesh
from ....model.rig import Clip
from ....model.transforms import IDENTITY, Array
from ....rigging.holds import shut_frame
from ....rigging.retarget import retarget_mesh, retarget_rig, retarget_seat
from ....templates.motion.bounds import Bound, Poses, strain_of, under_any_item
from ....templates.motion.gaits import GAIT, gait
from ....templates.motion.keys import player
from ....templates.motion.postures import GENERATED, POSTURE_LIMBS, on_limbs, postures
from ....templates.motion.seating import Seating
from ....templates.motion.struggles import STRUGGLE, struggle
from ....templates.motion.ties import NO_TIES, Ties
from ....templates.motion.transitions import TRANSITION, transitions
from ...data.assets import SceneAsset
from ...data.cliplist import SceneClip, clip_named, listed_clips
from ...data.fields import values_of
from ...read.armature import read_rig
from ...read.asset import read_asset, read_geometry
from ...read.clips.idle import classic_idle
from ...read.clips.sampling import read_clips
from ...read.definition import with_other_fields
from ...read.detail import Detail
from ...read.rigs import read_own_rig
from ...write.clip_entries import new_clip
from ...write.fingerprints import is_as_generated, mark_as_generated, recipe_of
from ...write.keys import remove_keys, write_clip
from ..fields import set_field
from . import clip_list
from .poses import on_rig, require_player

_FALLBACKS = {"SitIdle": "Sit", "KneelIdle": "Kneel"}
"""For a generated posture, the clip that the game would otherwise fall back on. The artist may have keyed it."""
_TORN = 1.1
"""A strain that the rounding of keys cannot explain."""
_ARMS = limbs_of(["ARMS"])


def ties_of(asset: SceneAsset, rig: Object) -> Ties:
    """The item's mesh and its Idle."""
    require_player(rig)
    own = read_own_rig(asset) if asset.traits.is_worn else read_rig(rig)
    mesh = read_geometry(asset, own, Detail.NO_TEXTURES, [])[0] if asset.traits.is_worn else Mesh()
    return Ties(retarget_mesh(mesh, own, CLASSIC) if mesh else mesh, classic_idle(asset, rig, own))


def seating_of(asset: SceneAsset, seat: Object, idle: Mapping[str, Array]) -> Seating:
    """A seat's place in its furniture, with the frame as it is exported."""
    furniture = read_asset(asset, detail=Detail.APPROXIMATE)
    own = replace(furniture.seats[asset.seats.index(seat)], clips=())
    return Seating(idle, retarget_seat(own, CLASSIC).placement, shut_frame(furniture))


def _setting(asset: SceneAsset, rig: Object, ties: Ties) -> list[Bound] | None:
    if asset.traits.has_seats:
        return seating_of(asset, rig, ties.idle).bounds
    return under_any_item(Poses(ties.idle)) if asset.traits.has_one_clip else None


def _own_limbs(asset: SceneAsset, ties: Ties) -> list[str]:
    """The limbs that a generated clip drives. A keyed head loses mouse look, so it is left free if it can be."""
    posed = CLASSIC.limbs(ties.idle)
    if asset.traits.has_one_clip:
        return [limb for limb in LIMBS if limb in (*POSTURE_LIMBS, *posed)]
    if not asset.traits.has_mesh:  # a library is for the limbs that its Idle poses
        return posed
    limbs = limbs_of(asset.settings.item.regions) if asset.traits.is_worn else list(LIMBS)
    return [limb for limb in limbs if limb != "head" or limb in posed] or limbs


def _add(asset: SceneAsset, rig: Object, clip: Clip) -> SceneClip:
    """Key a generated clip and play it. It replaces a context's one clip, and elsewhere is one more variant."""
    recipe = clip.source
    (clip,) = on_rig(rig, player(clip))
    if asset.traits.has_one_clip:
        for old in listed_clips(rig):
            clip_list.set_aside(old)
    made = new_clip(rig, clip_list.free_name(rig, clip.name))
    write_clip(asset.scene, made, clip)
    mark_as_generated(made, recipe)
    clip_list.activate(asset.scene, made)
    return made


def _in_frames(asset: SceneAsset, clip: Clip) -> Clip:
    """The clip with one of its samples on each frame of the scene, whatever the scene's rate."""
    return replace(clip, times=np.arange(len(clip.times)) * asset.scene.render.fps_base / asset.scene.render.fps)


def generate_struggle(asset: SceneAsset, rig: Object, strength: float, frames: int, seed: int) -> SceneClip:
    """Add a Struggle loop. With seed 0, each variant gets a different seed."""
    ties = ties_of(asset, rig)
    if not (limbs := _own_limbs(asset, ties)):
        cause = "The item's regions hold" if asset.traits.is_worn else "Idle poses"
        raise TiedUpError(f"{cause} no limb, so it has nothing to struggle with.")
    seed = seed or len(listed_clips(rig)) + 1
    clip = struggle(ties.idle, limbs, strength, frames, seed, ties, _setting(asset, rig, ties))
    return _add(asset, rig, _in_frames(asset, clip))


def earlier_gait(asset: SceneAsset, rig: Object, style: str) -> SceneClip | None:
    """The first clip of an item that a new gait would be a variant of."""
    return clip_named(listed_clips(rig), f"Full{gait(style).name}") if asset.traits.is_worn else None


def generate_gait(asset: SceneAsset, rig: Object, style: str, overwrite: bool = False) -> SceneClip:
    """With `overwrite`, it takes the place of the `earlier_gait`, which becomes a backup.

    An item on the legs also gets the movement style, unless it has another than that of the gait that is replaced."""
    if not asset.traits.is_worn:
        return _add(asset, rig, gait(style))
    clip = _item_gait(asset, ties_of(asset, rig), style)
    earlier = earlier_gait(asset, rig, style) if overwrite else None
    made = _add(asset, rig, replace(clip, name=f"Full{clip.name}"))
    replaced = recipe_of(earlier).removeprefix(GAIT) if earlier else None
    if style in MOVEMENT_STYLES and holds_legs(asset) and movement_style(asset) in (None, replaced):
        set_field(asset, "movement_style", style)
    if earlier:
        clip_list.set_aside(earlier)
        clip_list.rename(made, earlier.name)
        clip_list.activate(asset.scene, made := replace(made, name=earlier.name))
    return made


def holds_legs(asset: SceneAsset) -> bool:
    return "rightLeg" in limbs_of(asset.settings.item.regions)


def movement_style(asset: SceneAsset) -> object:
    """The item's movement style, from its own field or from Other Fields; None if it has none."""
    stated = values_of(asset.stated, asset.traits.fields)
    return with_other_fields(stated, asset.settings, asset.title, []).get("movement_style")


def _item_gait(asset: SceneAsset, ties: Ties, style: str) -> Clip:
    """Generate an item's gait. The limbs that it leaves alone keep their Idle pose, as do bound arms in a crawl."""
    regions = asset.settings.item.regions
    idle = {bone: change for bone, change in ties.idle.items() if bone != "head" or bone in limbs_of(regions)}
    if style == "crawl":
        if any(map(ties.joins, _ARMS)):
            idle = dict.fromkeys(CLASSIC.bones(_ARMS), IDENTITY) | idle
        elif "ARMS" not in regions:
            idle = {bone: change for bone, change in idle.items() if CLASSIC.limb_of[bone] not in _ARMS}
    # The movement styles are those of bound legs. Walk is a free stride, unless Idle holds the legs.
    is_free = style == "walk" and not {"rightLeg", "leftLeg"} & set(CLASSIC.limbs(idle))
    return gait(style, idle, NO_TIES if is_free else ties)


def torn(asset: SceneAsset, rig: Object) -> list[SceneClip]:
    """The unedited postures, gaits and Struggles that tear a tie of the present mesh, or do not suit its frame."""
    recipes = (STRUGGLE, GAIT, GENERATED) if asset.traits.is_worn else (STRUGGLE,)
    if not (asset.collection and (ours := [c for c in listed_clips(rig) if recipe_of(c).startswith(recipes)])):
        return []
    ties, own = ties_of(asset, rig), read_rig(rig)
    if not (bounds := _setting(asset, rig, ties) or ties.bounds):
        return []
    clips = retarget_rig(replace(own, clips=read_clips(asset.scene, rig, own.skeleton, ours)[0]), CLASSIC).clips
    strains = (strain_of(bounds, {**ties.idle, **clip.tracks}).max() for clip in clips)
    return [clip for clip, strain in zip(ours, strains, strict=True) if strain > _TORN]


def made_afresh(asset: SceneAsset, rig: Object, others: Sequence[SceneClip]) -> dict[str, Clip]:
    """By name, each unedited generated clip, made again for the present Idle and mesh."""
    recipes = {clip.name: recipe for clip in others if (recipe := recipe_of(clip))}
    if not asset.traits.is_worn:
        recipes = {name: recipe for name, recipe in recipes.items() if recipe.startswith((STRUGGLE, TRANSITION))}
    if not (recipes and asset.collection):
        return {}
    ties, fresh = ties_of(asset, rig), {}
    seating = seating_of(asset, rig, ties.idle) if asset.traits.has_seats else None
    limbs, setting = _own_limbs(asset, ties), seating.bounds if seating else _setting(asset, rig, ties)
    ways = {clip.name: clip for clip in transitions(seating)} if seating and TRANSITION in recipes.values() else {}
    is_wanted = GENERATED in recipes.values() and needs_postures(asset)
    new_postures = {clip.name: clip for clip in postures(ties, limbs)} if is_wanted else {}
    for name, recipe in recipes.items():
        parsed = ClipName.parse(name)
        if recipe.startswith(GAIT):
            clip = _item_gait(asset, ties, recipe.removeprefix(GAIT))
            fresh[name] = clip if parsed.scope else on_limbs(clip, limbs)
        elif recipe.startswith(STRUGGLE) and limbs:
            strength, frames, seed = recipe.removeprefix(STRUGGLE).split()
            fresh[name] = struggle(ties.idle, limbs, float(strength), int(frames), int(seed), ties, setting)
        elif recipe == GENERATED and parsed.context in new_postures:
            fresh[name] = new_postures[parsed.context]
        elif recipe == TRANSITION and parsed.context in ways:
            fresh[name] = ways[parsed.context]
    return dict(zip(fresh, on_rig(rig, player(*fresh.values())), strict=True))


@dataclass(frozen=True)
class Postures:
    """The names of the clips that `generate_postures` dealt with."""

    made: list[str]
    kept: list[str]
    """The artist's own postures, which were left in place of generated ones."""


def needs_postures(asset: SceneAsset) -> bool:
    """Whether the item owns a limb that the mod's own postures then leave alone."""
    return bool(set(limbs_of(asset.settings.item.regions)) & set(POSTURE_LIMBS))


def generate_postures(asset: SceneAsset, overwrite: bool = False) -> Postures:
    """Make each posture afresh, unless the artist has keyed or edited it. With `overwrite`, theirs become backups."""
    if not needs_postures(asset):
        raise TiedUpError("The item holds neither the legs nor the body, so the mod's own postures serve it.")
    rig = asset.require_rig()
    ties, done = ties_of(asset, rig), Postures([], [])
    active = clip_list.active_clip(rig)
    for clip in on_rig(rig, player(*postures(ties, _own_limbs(asset, ties)))):
        contexts = (clip.name, _FALLBACKS.get(clip.name))
        same = [old for old in listed_clips(rig) if ClipName.parse(old.name).context in contexts]
        artists = [old for old in same if old.curves and not is_as_generated(old)]
        if artists and not overwrite:
            done.kept.extend(old.name for old in artists if old.name not in done.kept)
            continue
        for old in artists:
            clip_list.set_aside(old)
        ours = clip_named(listed_clips(rig), clip.name)
        made = clip_list.made_own(ours) if ours else new_clip(rig, clip.name)
        remove_keys(made, {bone for bone, _, _ in made.bone_curves()})
        write_clip(asset.scene, made, _in_frames(asset, clip) if "Struggle" in clip.name else clip)
        mark_as_generated(made, GENERATED)
        done.made.append(made.name)
    if still_there := active and clip_named(listed_clips(rig), active.name):
        clip_list.activate(asset.scene, still_there)
    clip_list.play_active(asset.scene, rig)
    return done
