"""Which actions are a rig's clips: those on its list or, in a scene made by hand, those that their names give it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import bpy
from bpy.types import Action, FCurve, Object

from ...model.errors import TiedUpError
from ...model.game.clip_names import IDLE, SEAT_CLIPS, ClipName, intended
from ...model.game.standards import PLAYER_ARMATURE
from ...model.names import plain, without_suffix
from . import compat
from .access import pose_bones
from .assets import SceneAsset, assets_of
from .links import is_linked
from .saved import BACKUP, PREVIEW, object_settings

ROTATIONS = ("rotation_quaternion", "rotation_euler", "rotation_axis_angle")
AT_REST = {
    "location": (0, 0, 0),
    "scale": (1, 1, 1),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
}
"""The properties that move a bone or an object, with their values at rest."""


@dataclass(frozen=True)
class SceneClip:
    rig: Object
    name: str
    action: Action
    slot: int = 0
    prefixed: bool = True

    @property
    def curves(self) -> Any:
        return compat.curves(self.action, self.slot, self.rig)

    def bone_curves(self) -> Iterator[tuple[str, str, FCurve]]:
        """The bone, the property and the curve, for each curve that moves a bone."""
        for curve in self.curves:
            if target := bone_channel(curve.data_path):
                yield (*target, curve)

    def object_curves(self) -> list[FCurve]:
        return [curve for curve in self.curves if curve.data_path.removeprefix("delta_") in AT_REST]

    def switch_curves(self) -> list[FCurve]:
        """The curves of anything but transforms, such as a constraint's influence or a custom property."""
        return [curve for curve in self.curves if not is_transform(curve.data_path) and not compat.is_silent(curve)]

    def frame_range(self) -> tuple[int, int]:
        if self.action.use_frame_range:
            return round(self.action.frame_start), round(max(self.action.frame_start, self.action.frame_end))
        curves = (*self.curves, *compat.companion_curves(self.action))
        ranges = [curve.range()[:] for curve in curves if curve.keyframe_points or curve.sampled_points]
        firsts, lasts = zip(*ranges or [(0, 0)], strict=True)
        return round(min(firsts)), round(max(lasts))


@lru_cache(maxsize=4096)
def bone_channel(path: str) -> tuple[str, str] | None:
    found = re.fullmatch(r'pose\.bones\["(.+)"\]\.(\w+)', path)
    return (bpy.utils.unescape_identifier(found[1]), found[2]) if found and found[2] in AT_REST else None


@lru_cache(maxsize=4096)
def is_transform(path: str) -> bool:
    """Whether a data path is the location, rotation or scale of the object or of a bone."""
    return path.removeprefix("delta_") in AT_REST or bone_channel(path) is not None


def rotation_property(mode: str) -> str:
    return {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(mode, "rotation_euler")


def action_name(rig: Object, clip_name: str) -> str:
    return f"{without_suffix(rig.name)}|{clip_name}"


def known_names(asset: SceneAsset, rig: Object) -> tuple[str, ...]:
    return tuple(SEAT_CLIPS) if asset.traits.has_seats and rig in asset.seats else asset.traits.clips


def listed_clips(rig: Object) -> list[SceneClip]:
    return [
        SceneClip(rig, entry.name.strip(), entry.action, entry.slot)
        for entry in object_settings(rig).clips
        if entry.action
    ]


def clips_of(asset: SceneAsset, rig: Object) -> list[SceneClip]:
    """The listed clips and, in a scene made by hand, the actions that are named as this rig's."""
    return listed_clips(rig) + ([] if asset.collection else claimed_clips(asset, rig))


def clip_named(clips: list[SceneClip], name: str) -> SceneClip | None:
    """The clip with this name, or else the first of its variants."""
    matches = [clip for clip in clips if name in (clip.name, ClipName.parse(clip.name).base)]
    return min(matches, key=lambda clip: clip.name, default=None)


def renamed_to(asset: SceneAsset, clip: SceneClip) -> str | None:
    """The other clip's name that a listed clip's action has been given in the Action Editor, if it has."""
    name = ClipName.parse(without_suffix(clip.action.name).rpartition("|")[2])
    differs = name.base != ClipName.parse(clip.name).base and name.base in known_names(asset, clip.rig)
    return str(name) if differs and not is_linked(clip.action) and not other_users(clip) else None


def other_users(clip: SceneClip) -> list[SceneClip]:
    """The clips of other rigs that list or play the same action."""
    rigs = (
        [obj for obj in bpy.data.objects if obj.type == "ARMATURE" and obj != clip.rig] if clip.action.users > 1 else []
    )
    played = [SceneClip(rig, "", action, slot) for rig in rigs for action, slot in compat.assignments(rig)]
    return [
        user
        for user in (*played, *(other for rig in rigs for other in listed_clips(rig)))
        if user.action == clip.action
    ]


def find_clip(asset: SceneAsset, rig_name: str, action: str) -> SceneClip:
    for clip in clips_of(asset, asset.rig_named(rig_name)):
        if clip.action.name == action:
            return clip
    raise TiedUpError(f"{action} is no longer a clip. Validate again.")


def unlisted_actions() -> list[Action]:
    """The actions on no rig's list."""
    listed = {
        entry.action for obj in bpy.data.objects if obj.type == "ARMATURE" for entry in object_settings(obj).clips
    }
    return [
        action
        for action in bpy.data.actions
        if action not in listed and not action.get(BACKUP) and not action.get(PREVIEW)
    ]


def keyed_bones(action: Action, rig: Object) -> set[str]:
    return {bone for bone, _, _ in SceneClip(rig, "", action).bone_curves()}


def claimed_clips(asset: SceneAsset, rig: Object, loosely: bool = False) -> list[SceneClip]:
    """The unlisted actions that are clearly this rig's. `loosely` takes bare names that are misspelt, too."""
    known = known_names(asset, rig)
    slots = dict(reversed(list(compat.assignments(rig))))
    rivals = [obj for obj in asset.scene.objects if obj.type == "ARMATURE" and obj != rig and not obj.get(PREVIEW)]
    rivals = [rival for rival in rivals if asset.collection or not object_settings(rival).clips]
    own_prefixes = {plain(rig.name), *([] if asset.traits.has_seats else [plain(PLAYER_ARMATURE)])}
    prefixed, bare = [], []
    for action in unlisted_actions():
        *prefixes, name = map(str.strip, action.name.split("|"))
        owners = [rival for rival in rivals if prefixes and plain(rival.name) == plain(prefixes[0])]
        if prefixes and plain(prefixes[0]) in own_prefixes:
            if action in slots or not any(_prefers(asset, rival, rig, action, prefixes[0]) for rival in owners):
                prefixed.append(SceneClip(rig, name, action, slots.get(action, 0)))
        elif (meant := intended(name, known)) and (loosely or _is_spelling_of(name, meant)):
            is_ours = action in slots or (not owners and _is_only_owner(rig, rivals, action))
            if is_ours:
                bare.append((ClipName.parse(meant).base, SceneClip(rig, name, action, slots.get(action, 0), False)))
    taken = {ClipName.parse(clip.name).base for clip in prefixed}
    clips = prefixed + [clip for base, clip in bare if base not in taken or loosely]
    if asset.traits.has_one_clip and not clips:  # whose clip may have any name
        playing = [SceneClip(rig, "Walk", action, slot) for action, slot in slots.items() if not action.get(BACKUP)]
        kept = (action for action in unlisted_actions() if _is_only_owner(rig, rivals, action))
        return playing[-1:] or [SceneClip(rig, "Walk", action) for action in kept]
    return sorted(clips, key=_order)


def _order(clip: SceneClip) -> tuple[bool, str, int, str]:
    """A key to sort clips by. Idle comes first, since the game falls back on a file's first clip."""
    name = ClipName.parse(clip.name)
    return name.base != IDLE, name.base, name.variant or 0, clip.name


def _is_spelling_of(name: str, meant: str) -> bool:
    return plain(ClipName.parse(name).base) == plain(ClipName.parse(meant).base)


def _plays(rig: Object, action: Action) -> bool:
    return any(assigned == action for assigned, _ in compat.assignments(rig))


def _prefers(asset: SceneAsset, rival: Object, rig: Object, action: Action, prefix: str) -> bool:
    """Of two rigs that differ only by Blender's `.001`, whether the other has the better claim."""
    if prefix != without_suffix(prefix):
        return prefix == rival.name
    if _plays(rival, action):
        return prefix != rig.name or bool(_suffix(action.name))
    is_paired = not asset.collection and _suffix(action.name) == _suffix(rival.name)
    return is_paired and any(rival in other.rigs for other in assets_of(asset.scene))


def _suffix(name: str) -> str:
    return name.removeprefix(without_suffix(name))


def _is_only_owner(rig: Object, rivals: list[Object], action: Action) -> bool:
    bones = keyed_bones(action, rig)
    if not bones:
        return not rivals and not any(_plays(obj, action) for obj in bpy.data.objects)
    if bones.isdisjoint(pose_bones(rig).keys()):
        return False
    if compat.own_slot(action, rig):
        return True
    return not any(_plays(rival, action) or bones <= set(pose_bones(rival).keys()) for rival in rivals)
