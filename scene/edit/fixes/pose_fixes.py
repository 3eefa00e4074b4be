"""Applies the fixes that change how a clip poses the player.

Constraints and drivers may overrule keys, so each change is first tried on a copy of the action and read back."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import assert_never

import bpy
import numpy as np
from bpy.types import KinematicConstraint, Object
from mathutils import Matrix

from ....model import fixes
from ....model.errors import TiedUpError
from ....model.game.clip_names import IDLE
from ....model.names import listed
from ....model.rig import Clip, Rig
from ....model.transforms import IDENTITY, PIXEL, Array, compose, invert, near
from ....playback.pose import clip_fixes
from ....playback.pose.clip_fixes import Tracks
from ...data.access import pose_bones
from ...data.assets import SceneAsset
from ...data.attachment import drivers_of
from ...data.cliplist import SceneClip, clip_named, clips_of, find_clip
from ...read.armature import read_rig, world_at_rest
from ...read.clips.sampling import read_clips
from ...read.space import world_of_export
from ...write.keys import remove_keys
from ..clips import clip_list, keys
from ..linked import require_local

Change = Callable[[Rig, Clip], Tracks]

_CLOSE_ENOUGH = 0.005
"""The tolerance, in blocks and radians, for an IK solver's error."""


@dataclass(frozen=True, eq=False)
class _Plan:
    rig: Rig
    clip: SceneClip
    change: Change
    tracks: Tracks
    """What to key."""


def apply_pose_fix(asset: SceneAsset, fix: fixes.PoseFix) -> None:
    rig = asset.rig_named(fix.rig)
    match fix:
        case fixes.RemoveScale(_, actions):
            change_clips(asset, rig, dict.fromkeys(actions, clip_fixes.unscaled))
        case fixes.RemoveTwist(_, actions, bones):
            change_clips(asset, rig, dict.fromkeys(actions, partial(clip_fixes.untwisted, bones=bones)))
        case fixes.RemoveOffset(_, actions, bones):
            change_clips(asset, rig, dict.fromkeys(actions, partial(clip_fixes.unmoved, bones=bones)))
        case fixes.KeyBodyInstead(_, actions, free_legs):
            change_clips(asset, rig, dict.fromkeys(actions, partial(clip_fixes.without_torso, free_legs=free_legs)))
        case fixes.LiftFigure(_, actions, pixels):
            lifts = (partial(_lifted, offsets=np.outer(own, _upward(asset, rig))) for own in pixels)
            change_clips(asset, rig, dict(zip(actions, lifts, strict=True)))
        case fixes.RaiseSeat(_, pixels):
            move_seat(asset, rig, _upward(asset, rig) * pixels)
        case fixes.MoveSeatInstead():
            _move_seat_instead(asset, rig)
        case _:
            assert_never(fix)


def _upward(asset: SceneAsset, rig: Object) -> Array:
    """One pixel up from the floor, in a rig's own space."""
    return (invert(world_at_rest(rig)) @ world_of_export(asset))[:3, 2] * PIXEL


def _lifted(rig: Rig, clip: Clip, offsets: Array) -> Tracks:
    if len(offsets) != len(clip.times):
        raise TiedUpError(f"{clip.name} has changed its length. Validate again.")
    return clip_fixes.shifted(rig, clip, offsets)


def _read(asset: SceneAsset, rig: Rig, clip: SceneClip) -> Clip:
    return read_clips(asset.scene, clip.rig, rig.skeleton, [clip])[0][0]


def _idle(asset: SceneAsset, rig: Object) -> Clip:
    idle = clip_named(clips_of(asset, rig), IDLE)
    if idle is None:
        raise TiedUpError(f"{rig.name} no longer has an Idle. Validate again.")
    return _read(asset, read_rig(rig), idle)


def move_seat(asset: SceneAsset, seat: Object, offset: Array) -> None:
    """Move a seat's armature by an offset in its own space."""
    if seat.constraints or any(clip.object_curves() for clip in clips_of(asset, seat)):
        raise TiedUpError(f"{seat.name} is placed by its own keys or a constraint. Move it there instead.")
    seat.matrix_basis @= Matrix(compose(offset).tolist())


def _move_seat_instead(asset: SceneAsset, seat: Object) -> None:
    own = read_rig(seat)
    root = own.skeleton[own.standard.root]
    offset = own.skeleton.posed(_idle(asset, seat).at(0))[root.name][:3, 3] - root.head
    actions = [clip.action.name for clip in clips_of(asset, seat) if clip.curves]
    plans = list(_plans(asset, seat, dict.fromkeys(actions, partial(clip_fixes.shifted, offsets=-offset))))
    place = seat.matrix_basis.copy()
    move_seat(asset, seat, offset)
    try:
        _carry_out(asset, plans)
    except TiedUpError:
        seat.matrix_basis = place
        raise


def change_clips(asset: SceneAsset, rig: Object, changes: Mapping[str, Change], backs_up: bool = True) -> list[str]:
    """Returns the names of the clips that changed. With `backs_up`, a backup action keeps the old keys of each."""
    plans = list(_plans(asset, rig, changes))
    _carry_out(asset, plans, backs_up)
    return [plan.clip.name for plan in plans]


def _plans(asset: SceneAsset, rig: Object, changes: Mapping[str, Change]) -> Iterator[_Plan]:
    """Work out the new keys of each clip that changes. `changes` is keyed by the name of the clip's action."""
    own = read_rig(rig)
    for action, change in changes.items():
        clip = find_clip(asset, rig.name, action)
        before = _read(asset, own, clip)
        if tracks := change(own, before):
            require_local(clip.action)
            # An IK solver starts from the keys. Given its own answer for the whole chain, it stays there.
            solved = {bone: before.tracks[bone] for bone in _ik_chains(rig, tracks) if bone in before.tracks}
            yield _Plan(own, clip, change, solved | tracks)


def _carry_out(asset: SceneAsset, plans: list[_Plan], backs_up: bool = True) -> None:
    """Change every clip, or else none."""
    for plan in plans:
        _try_on_a_copy(asset, plan)
    for plan in plans:
        clip = clip_list.made_own(plan.clip)
        if backs_up:
            clip_list.back_up(clip.action)
        _write(plan, clip)
        if clip.rig.animation_data and clip.rig.animation_data.action == clip.action:
            for bone in plan.tracks:  # a channel that has lost its keys would keep its last value
                pose_bones(clip.rig)[bone].matrix_basis = Matrix()
            asset.scene.frame_set(asset.scene.frame_current)


def _write(plan: _Plan, clip: SceneClip) -> None:
    """Key a plan's tracks. A trunk bone whose motion has moved to the root loses its keys."""
    root, *trunk = plan.rig.standard.bones(["body"])
    idle = [bone for bone in trunk if {root, bone} <= plan.tracks.keys() and near(plan.tracks[bone], IDENTITY)]
    keys.rekey(clip, {bone: track for bone, track in plan.tracks.items() if bone not in idle})
    remove_keys(clip, idle)


def _try_on_a_copy(asset: SceneAsset, plan: _Plan) -> None:
    """Refuse, unless the new keys show as planned or leave nothing to change."""
    rig = plan.clip.rig
    if not (drivers_of(rig) or any(bone.constraints for bone in pose_bones(rig))):
        return
    copy = replace(plan.clip, action=plan.clip.action.copy())
    try:
        _write(plan, copy)
        after = _read(asset, plan.rig, copy)
    finally:
        bpy.data.actions.remove(copy.action)

    def differing(tracks: Tracks) -> list[str]:
        return [
            bone for bone, track in tracks.items() if not near(track, after.tracks.get(bone, IDENTITY), _CLOSE_ENOUGH)
        ]

    if (overruled := differing(plan.tracks)) and differing(plan.change(plan.rig, after)):
        raise TiedUpError(
            f"In {plan.clip.name}, {_what_steers(rig, overruled)} would overrule new keys on {listed(overruled)}, so "
            "nothing was changed. Adjust that, or turn it into keys with Pose > Animation > Bake Action."
        )


def _ik_chains(rig: Object, bones: Collection[str]) -> dict[str, str]:
    """The bones of each IK chain that has one of `bones` in it, each with the bone that holds the constraint."""
    found: dict[str, str] = {}
    for owner in pose_bones(rig):
        solvers = [constraint for constraint in owner.constraints if isinstance(constraint, KinematicConstraint)]
        for solver in solvers:
            line = [bone.name for bone in (owner, *owner.parent_recursive)]
            chain = line[not solver.use_tail :][: solver.chain_count or None]
            if not set(chain).isdisjoint(bones):
                found |= dict.fromkeys(chain, owner.name)
    return found


def _what_steers(rig: Object, bones: Collection[str]) -> str:
    owners = [pose_bones(rig)[name] for name in dict.fromkeys([*bones, *_ik_chains(rig, bones).values()])]
    names = [f"the constraint {constraint.name} of {bone.name}" for bone in owners for constraint in bone.constraints]
    return listed(names) or "a driver or a constraint"
