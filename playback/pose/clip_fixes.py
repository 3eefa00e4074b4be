"""Changes to a clip of a player rig that the Fix buttons make.

Each function takes a whole rig, control bones included, and one of its clips. It gives new tracks for the bones that
must change, and nothing if the clip is right already."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, Array, axis_angle, compose, decompose, invert, near, on_circle, unit
from ...rigging.rest_pose import rest_pose_of
from ...templates.motion.limbs import MOST_BEND
from .channels import LOWER_BONES, channels

Tracks = dict[str, Array]

_THIGHS = ("leftUpperLeg", "rightUpperLeg")
_AT_IDLE = 0.001
"""The tolerance, in blocks and radians, for errors of rounding and of an IK solver."""


def on_classic_joints(rig: Rig, clip: Clip) -> Rig:
    """The rig with just this clip and the bones that classic has a part for, under their own names and pivots."""
    own = rig.standard.counterpart.values()
    return replace(rig, clips=(clip,)).only([bone for bone in own if bone in rig.skeleton])


def unscaled(rig: Rig, clip: Clip) -> Tracks:
    joints = on_classic_joints(rig, clip)
    tracks = {bone: compose(*decompose(track)[:2]) for bone, track in joints.clips[0].tracks.items()}
    return _on_own_bones(rig, clip, joints, tracks)


def unmoved(rig: Rig, clip: Clip, bones: Collection[str]) -> Tracks:
    """Remove these bones' offsets, so that they stay on their joints and only turn."""
    joints = on_classic_joints(rig, clip)
    tracks = {bone: track.copy() for bone, track in joints.clips[0].tracks.items() if bone in bones}
    for track in tracks.values():
        track[:, :3, 3] = 0
    return _on_own_bones(rig, clip, joints, tracks)


def untwisted(rig: Rig, clip: Clip, bones: Collection[str]) -> Tracks:
    """Remove the twist of these forearms and shins. They point as they did."""
    twists = _twists(rig, clip)
    tracks = {bone: _twisted(rig, bone, clip.tracks[bone], -twists[bone]) for bone in twists if bone in bones}
    return _changed(clip, tracks)


def without_torso(rig: Rig, clip: Clip, free_legs: bool) -> Tracks:
    """Move the motion of `torso` to `body`. A thigh turns back if it is keyed, or if the legs are free."""
    joints = on_classic_joints(rig, clip)
    skeleton, old, own = joints.skeleton, joints.clips[0].tracks, rig.standard.counterpart
    body, torso = own["body"], own["torso"]
    if near(old.get(torso, IDENTITY), IDENTITY):
        return {}
    before = skeleton.posed(old)
    root = before[torso] @ invert(skeleton.local_rest[torso])
    tracks = {body: invert(skeleton[body].rest) @ root, torso: IDENTITY}
    for thigh in (own[bone] for bone in _THIGHS if free_legs or own[bone] in old):
        location, _, scale = decompose(old.get(thigh, IDENTITY))
        rotation = decompose(invert(root @ skeleton.local_rest[thigh]) @ before[thigh])[1]
        tracks[thigh] = compose(location, rotation, scale)
    return _on_own_bones(rig, clip, joints, tracks)


def shifted(rig: Rig, clip: Clip, offsets: Array) -> Tracks:
    """The whole figure moved by (3,) or (frames, 3) blocks in the rig's space, with any controls that steer it."""
    roots = [bone for bone in rig.skeleton if not bone.parent]
    move = compose(offsets)
    return _changed(
        clip, {bone.name: invert(bone.rest) @ move @ bone.rest @ clip.tracks.get(bone.name, IDENTITY) for bone in roots}
    )


def rebased(rig: Rig, clip: Clip, idle: Clip, limbs: Collection[str]) -> Tracks:
    """Make these limbs start from their pose in `idle`, and keep their motion relative to their first frame."""
    player = replace(rig, clips=(clip, idle)).as_player
    old, held = player.clips
    tracks = {}
    for bone in player.standard.bones(limbs):
        track = old.tracks.get(bone, np.tile(IDENTITY, (len(clip.times), 1, 1)))
        if not near(start := held.tracks.get(bone, IDENTITY[None])[0], track[0], _AT_IDLE):
            tracks[bone] = start @ invert(track[0]) @ track
    tracks |= _hinged(player, old, replace(old, tracks=tracks))
    # Two bends in a row make a twist that neither pose had.
    before = _twists(player, old)
    for bone, twist in _twists(player, replace(old, tracks=tracks)).items():
        own = before.get(bone, np.zeros(1))
        tracks[bone] = _twisted(player, bone, tracks[bone], twist[0] + own - own[0] - twist)
    return _on_own_bones(rig, clip, player, tracks)


def calmed(rig: Rig, clip: Clip, idle: Clip, limbs: Collection[str], share: float) -> Tracks:
    """Keep only a share of how far these limbs are from the first frame of `idle`."""
    tracks = {}
    for bone in (bone for bone in rig.standard.bones(limbs) if bone in clip.tracks or bone in idle.tracks):
        start, start_turn, _ = decompose(idle.tracks.get(bone, IDENTITY[None])[0])
        location, turn, scale = decompose(clip.tracks.get(bone, IDENTITY[None]))
        turn = turn * np.where(turn @ start_turn < 0, -1, 1)[:, None]
        tracks[bone] = compose(
            start + share * (location - start), unit(start_turn + share * (turn - start_turn)), scale
        )
    return _changed(clip, tracks)


def _hinged(rig: Rig, old: Clip, new: Clip) -> Tracks:
    """Give the elbows and knees of `new` the motion of `old`, without passing through straight or bending too far."""
    before, tracks = channels(rig, old), {}
    for classic, now in channels(rig, new).items():
        bone = rig.standard.counterpart[classic]
        if classic not in LOWER_BONES or classic not in before or bone not in new.tracks:
            continue
        was = before[classic]
        hinge = was.direction[was.bend.argmax()]
        opened = was.bend[:, None] * on_circle(was.direction - hinge)
        along, across = (opened - opened[0]).T
        bend = (now.bend[0] + along).clip(0, max(now.bend[0], MOST_BEND))
        heading = now.direction[0] if now.bend[0] > 0.01 else hinge
        wanted = np.stack([bend, np.where(bend > 0, across, 0)], -1) @ on_circle((heading, heading + 90))
        present = now.bend[:, None] * on_circle(now.direction)
        location, rotation, scale = decompose(new.tracks[bone])
        correction = _bending(rig, bone, wanted) @ _bending(rig, bone, -present)
        tracks[bone] = compose(location) @ correction @ compose(rotation=rotation, scale=scale)
    return tracks


def _bending(rig: Rig, bone: str, bends: Array) -> Array:
    """Turns in a bone's own space. Each bend is a vector (2,) in its direction, as long as its degrees."""
    axes = invert(rig.skeleton[bone].rest[:3, :3]) @ rest_pose_of(rig.skeleton, rig.standard).pieces[bone][:3, :3]
    hinges = on_circle(np.degrees(np.arctan2(bends[:, 1], bends[:, 0]))) @ axes[:, :2].T
    return compose(rotation=axis_angle(hinges, np.radians(np.linalg.norm(bends, axis=1))))


def _twists(rig: Rig, clip: Clip) -> dict[str, Array]:
    """(frames,) in radians, for each forearm and shin that the clip drives, by its name on this rig."""
    own = rig.standard.counterpart
    found = channels(rig, clip).items()
    return {
        own[bone]: np.radians(does.twist) for bone, does in found if bone in LOWER_BONES and own[bone] in clip.tracks
    }


def _twisted(rig: Rig, bone: str, track: Array, radians: Array) -> Array:
    """A track with a further turn about the limb's length, which comes before its bend."""
    upward = rest_pose_of(rig.skeleton, rig.standard).pieces[bone][:3, 2]
    location, rotation, scale = decompose(track)
    turn = axis_angle(invert(rig.skeleton[bone].rest[:3, :3]) @ upward, radians)
    return compose(location, rotation) @ compose(rotation=turn, scale=scale)


def _on_own_bones(rig: Rig, clip: Clip, reduced: Rig, tracks: Mapping[str, Array]) -> Tracks:
    """Convert tracks of a `reduced` rig, whose first clip is `clip`, to tracks of the whole rig that look the same.

    A standard bone that lies between two of its bones, like the biped's Torso, gives its motion to the one below."""
    changed = _changed(reduced.clips[0], tracks)
    wanted = reduced.skeleton.posed({**reduced.clips[0].tracks, **changed})
    parents = {rig.skeleton[bone].parent for bone in changed}
    between = [bone for bone in rig.standard.skeleton.names if bone in parents and bone not in reduced.skeleton]
    new = {**clip.tracks, **dict.fromkeys(between, IDENTITY)}
    for bone in rig.skeleton:
        if bone.name in changed or (bone.parent in between and bone.name in wanted):
            parent = rig.skeleton.posed(new)[bone.parent] if bone.parent else IDENTITY
            new[bone.name] = invert(parent @ rig.skeleton.local_rest[bone.name]) @ wanted[bone.name]
    return _changed(clip, new)


def _changed(clip: Clip, tracks: Mapping[str, Array]) -> Tracks:
    shape = (len(clip.times), 4, 4)
    return {
        bone: np.broadcast_to(track, shape)
        for bone, track in tracks.items()
        if not near(track, clip.tracks.get(bone, IDENTITY))
    }
