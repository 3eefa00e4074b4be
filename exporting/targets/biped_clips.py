"""The clip files that a biped definition calls for, and the keys that each holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ...model.asset import Asset
from ...model.game.clip_ids import clip_ids, find_clip, player_rigs
from ...model.game.clip_names import GAITS, IDLE, LOOPS
from ...model.game.held_limbs import driven_mask, held_limbs, listed_limbs, poses_nothing
from ...model.game.motion_table import MOTIONS
from ...model.game.motions import ONE_SHOTS, OVERLAY, Binding, bindings
from ...model.game.standards import BIPED, LIMBS
from ...model.mesh import Mesh
from ...model.rig import Clip, Rig
from ...model.skeleton import Skeleton
from ...model.transforms import IDENTITY, invert, near
from ...rigging.rest_pose import segments
from ...rigging.retarget import FILLERS, retarget_rig
from .base import is_weighted

_GAIT_MOTIONS = ("WALK", "RUN")
_GAIT_CONTEXTS = ("_walk", "_move")


class Use(StrEnum):
    OVERLAY = "overlay"
    FULL_BODY = "full"
    ONCE = "once"
    UNBOUND = "unbound"

    @classmethod
    def of(cls, binding: Binding) -> "Use":
        return cls.OVERLAY if binding.mode == OVERLAY else cls.FULL_BODY


@dataclass(frozen=True)
class ClipFile:
    id: str
    rig: Rig
    clip: Clip
    use: Use
    is_whole: bool
    """Whether it poses the whole body, so that a limb without a track would be left in the mod's rest pose."""
    loops: bool
    is_gait: bool
    mask: frozenset[str]
    """The joints that its bindings list."""


def clip_files(asset: Asset) -> list[ClipFile]:
    """A file for each id that a defined asset gives one of its own clips, and for each other clip that poses."""
    ids = clip_ids(asset)
    rigs = {clip: rig for rig in player_rigs(asset) for clip in rig.clips}
    if asset.traits.has_roles:
        return [_file(asset, clip_id, rigs[clip], clip, Use.ONCE, []) for clip, clip_id in ids.items()]
    bound = bindings(asset)
    references: list[tuple[object, Use]] = [
        *((binding.animation, Use.of(binding)) for binding in bound),
        *((asset.value(f"animations.{key}", str), Use.ONCE) for key in ONE_SHOTS),
        *((seat.get("sit_animation"), Use.FULL_BODY) for seat in asset.seat_definitions),
    ]
    wanted = {
        name: (clip, use)
        for name, use in references
        if isinstance(name, str) and ":" in name and (clip := find_clip(ids, name))
    }
    used = {clip for clip, _ in wanted.values()}
    for clip, clip_id in ids.items():
        if clip not in used and _is_worth_a_file(asset, rigs[clip], clip):
            wanted[clip_id] = clip, Use.UNBOUND
    return [
        _file(asset, clip_id, rigs[clip], clip, use, [binding for binding in bound if binding.animation == clip_id])
        for clip_id, (clip, use) in wanted.items()
    ]


def would_freeze(binding: Binding) -> bool:
    """Whether it binds a gait to a motion in which the player is still. That takes a file that plays by the clock."""
    clip, motion = binding.clip, MOTIONS.get(binding.motion)
    return bool(clip and clip.parsed.context in GAITS and len(clip.times) > 1 and motion and not motion.is_moving)


def _is_worth_a_file(asset: Asset, rig: Rig, clip: Clip) -> bool:
    """Whether a clip that nothing plays is written all the same, for the artist to bind."""
    if asset.traits.is_worn:
        moved = set(rig.standard.limbs(clip.moved)) & set(listed_limbs(asset, clip))
        return bool(moved or held_limbs(asset, clip))
    return asset.traits.has_one_clip or not poses_nothing(rig, clip)


def _file(asset: Asset, clip_id: str, rig: Rig, clip: Clip, use: Use, bound: list[Binding]) -> ClipFile:
    name, moves, is_context = clip.parsed, len(clip.times) > 1, asset.traits.always_loops
    looks_like_a_loop = is_context or not moves or name.context in (IDLE, *LOOPS)
    loops = looks_like_a_loop if use is Use.UNBOUND else use is not Use.ONCE
    if is_context:
        is_gait = asset.id.endswith(_GAIT_CONTEXTS)
    elif name.context in GAITS:
        is_gait = (moves or name.context != "Sneak") and not any(map(would_freeze, bound))  # Sneak may be a crouch
    else:
        is_gait = moves and bool(bound) and all(binding.motion in _GAIT_MOTIONS for binding in bound)
    poses_all = asset.traits.has_seats or asset.traits.has_one_clip
    is_whole = use is Use.FULL_BODY or (use is not Use.OVERLAY and (poses_all or bool(name.scope)))
    mask = frozenset(joint for binding in bound for joint in binding.joints if joint in BIPED.skeleton)
    if use is Use.OVERLAY and mask:  # above all, the legs must not take over the turn of a root that is not the item's
        held = rig.standard.bones(BIPED.limbs(mask))
        clip = replace(clip, tracks={bone: track for bone, track in clip.tracks.items() if bone in held})
    return ClipFile(clip_id, rig, clip, use, is_whole, loops, is_gait and loops, mask)


def baked(file: ClipFile, meshes: Sequence[Mesh], skeleton: Skeleton) -> Clip:
    """The clip on the mod's skeleton, with a track for each joint of every limb that it takes."""
    rig, clip = file.rig, file.clip
    limbs = LIMBS if file.is_whole else BIPED.limbs(file.mask)
    # Keyed at rest, a limb hangs as the artist saw it even if the mod's rest pose holds it out.
    held = [upper for upper, _ in segments(rig.standard) if rig.standard.limb_of[upper] in limbs]
    # Likewise an elbow or knee that carries some of the item stays put, where a free one would slide.
    held += [joint for joint, (_, lower) in FILLERS.items() if lower in clip.tracks and is_weighted(meshes, joint)]
    clip = _with_tracks(clip, held)
    clip = retarget_rig(replace(rig, clips=(clip,)), BIPED, skeleton).clips[0]
    if file.is_whole:
        clip = _with_tracks(clip, BIPED.counterpart.values())
    clip = _with_tracks(clip, [*driven_mask(Rig(skeleton=skeleton), clip), *file.mask])
    if file.use is Use.OVERLAY:
        clip = _without_root(clip, skeleton)
    return _closed(clip) if file.loops else clip


def _with_tracks(clip: Clip, bones: Iterable[str]) -> Clip:
    """The clip, with those of these bones that it does not drive held at rest."""
    at_rest = np.broadcast_to(IDENTITY, (len(clip.times), 4, 4))
    return replace(clip, tracks={**dict.fromkeys(bones, at_rest), **clip.tracks})


def _without_root(clip: Clip, skeleton: Skeleton) -> Clip:
    """An overlay cannot move the root, so each driven joint that hangs from it takes over its motion."""
    tracks = dict(clip.tracks)
    root = tracks.pop(BIPED.root, IDENTITY)
    for name in (name for name in tracks if skeleton[name].parent == BIPED.root):
        local = skeleton.local_rest[name]
        tracks[name] = invert(local) @ root @ local @ tracks[name]
    return replace(clip, tracks=tracks)


def _closed(clip: Clip) -> Clip:
    """The clip with one more frame if it does not end on its first pose, as the game's loops must."""
    if all(near(track[0], track[-1]) for track in clip.tracks.values()):
        return clip
    tracks = {bone: np.concatenate([track, track[:1]]) for bone, track in clip.tracks.items()}
    return replace(clip, times=np.append(clip.times, clip.duration + 1 / clip.fps), tracks=tracks)
