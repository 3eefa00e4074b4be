"""A rig's list of clips: adding, naming, removing and playing them."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Action, Object, Scene
from mathutils import Matrix

from ....model.game.clip_names import IDLE, ClipName, intended, renumbered
from ....model.names import without_suffix
from ...data import compat
from ...data.access import armature_of, pose_bones, present
from ...data.assets import SceneAsset
from ...data.cliplist import (
    SceneClip,
    action_name,
    claimed_clips,
    clip_named,
    clips_of,
    known_names,
    listed_clips,
    other_users,
    renamed_to,
    unlisted_actions,
)
from ...data.links import is_linked
from ...data.saved import BACKUP, object_settings
from ...data.saved_types import ClipSettings
from ...data.switches import first_values, set_values
from ...write.clip_entries import list_clip, new_clip
from ..linked import keep_unused, local_copy, require_local


def free_name(rig: Object, name: str) -> str:
    """The name itself or, if that is taken, its next variant."""
    wanted = ClipName.parse(name)
    taken = [parsed for clip in listed_clips(rig) if (parsed := ClipName.parse(clip.name)).base == wanted.base]
    if wanted not in taken and (wanted.variant or not taken):
        return name
    return str(replace(wanted, variant=max(used.variant or 0 for used in taken) + 1))


def name_action(entry: ClipSettings) -> None:
    """Keep an action's name in step with its entry's, unless another rig shares it."""
    action, rig = entry.action, entry.id_data
    if action and not is_linked(action) and not other_users(SceneClip(rig, "", action)):
        name = action_name(rig, entry.name.strip())
        if name not in (action.name, without_suffix(action.name)) or name not in bpy.data.actions:
            action.name = name


def made_own(clip: SceneClip) -> SceneClip:
    """Give the clip its own copy of an action that is linked, or shared as after Shift+D, before it is edited."""
    slot = compat.slot_handle(clip.action, clip.rig) if not clip.slot else clip.slot
    is_shared = any((other.slot or compat.slot_handle(other.action, other.rig)) == slot for other in other_users(clip))
    return _with_copy(clip) if is_shared or is_linked(clip.action) else clip


def require_replaceable(*clips: SceneClip) -> None:
    """Refuse a linked action that is on no list. Its name would go on making it a clip, beside any copy."""
    require_local(*(clip.action for clip in clips if _index(clip) is None))


def _with_copy(clip: SceneClip) -> SceneClip:
    require_replaceable(clip)
    copy = replace(clip, action=local_copy(clip.action))
    if (index := _index(clip)) is not None:
        object_settings(clip.rig).clips[index].action = copy.action
    else:
        copy.action.use_fake_user = True
    copy.action.name = action_name(clip.rig, clip.name)
    if clip.rig.animation_data and clip.rig.animation_data.action == clip.action:
        compat.assign(clip.rig, copy.action, clip.slot)
    return copy


def _index(clip: SceneClip) -> int | None:
    entries = enumerate(object_settings(clip.rig).clips)
    return next((i for i, entry in entries if (entry.action, entry.name.strip()) == (clip.action, clip.name)), None)


def rename(clip: SceneClip, name: str) -> None:
    if (index := _index(clip)) is not None:
        object_settings(clip.rig).clips[index].name = name
        return
    if is_linked(clip.action) and clip.action.name == action_name(clip.rig, name):
        return
    require_replaceable(clip)
    action = (_with_copy(clip) if other_users(clip) else clip).action  # by hand, only its name says whose it is
    action.name, action.use_fake_user = action_name(clip.rig, name), True


def play_as(clip: SceneClip, name: str) -> None:
    """Give a clip a name that the mod plays. One that has the name already becomes a backup."""
    for earlier in [other for other in listed_clips(clip.rig) if other.name == name]:
        set_aside(earlier)
    rename(clip, name)


def rename_rig(rig: Object, clips: list[SceneClip], name: str) -> None:
    require_replaceable(*clips)
    rig.name = name
    if not is_linked(data := present(rig.data)):
        data.name = name
    for clip in clips:
        rename(clip if is_linked(clip.action) else made_own(clip), clip.name)


def renumber(clips: list[SceneClip]) -> None:
    # Lowest number first, so that each name is free by the time that it is wanted.
    pairs = zip(clips, renumbered([clip.name for clip in clips]), strict=True)
    changes = [(clip, name) for clip, name in pairs if name != clip.name]
    require_replaceable(*(clip for clip, _ in changes))
    for clip, name in sorted(changes, key=lambda change: ClipName.parse(change[1]).variant or 0):
        rename(clip, name)
    for clip, name in changes:
        rename(replace(clip, name=name), name)


def name_actions(asset: SceneAsset) -> int:
    """Take in the actions that look like clips, and give all the names of the convention. Returns how many changed."""
    before = {action: action.name for action in bpy.data.actions}
    added = set()
    for rig in asset.rigs:
        found = [] if asset.traits.has_one_clip and listed_clips(rig) else claimed_clips(asset, rig, loosely=True)
        for clip in listed_clips(rig):
            rename(clip, renamed_to(asset, clip) or clip.name)
        if asset.collection:
            for clip in found:
                name = intended(clip.name, known_names(asset, rig)) or clip.name
                # A starter's empty Idle only holds the place, and must not become a variant beside the artist's.
                empty = clip_named(
                    [other for other in listed_clips(rig) if not other.curves], ClipName.parse(name).base
                )
                if empty and (index := _index(empty)) is not None:
                    object_settings(rig).clips.remove(index)
                    if not is_linked(empty.action):
                        empty.action.name = f"Empty {empty.name}"
                added.add(list_clip(clip).action)
        unlisted = [] if asset.collection else [clip for clip in found if not is_linked(clip.action)]
        for clip in listed_clips(rig) + unlisted:
            rename(clip, intended(clip.name, known_names(asset, rig)) or clip.name)
        renumber(clips_of(asset, rig))
    return sum(action in added or before.get(action) != action.name for action in bpy.data.actions)


def back_up(action: Action) -> None:
    _mark_as_backup(local_copy(action), action.name)


def _mark_as_backup(action: Action, name: str) -> None:
    action.name, action.use_fake_user, action[BACKUP] = f"Backup of {name}", True, True


def set_aside(clip: SceneClip) -> None:
    """Take a clip off the list, and keep its action as a backup."""
    require_replaceable(clip)
    settings, data = object_settings(clip.rig), clip.rig.animation_data
    if data and data.action == clip.action:
        data.use_tweak_mode, data.action = False, None
    if not is_linked(clip.action) and not other_users(clip):
        _mark_as_backup(clip.action, clip.action.name)
    if (index := _index(clip)) is not None:
        settings.clips.remove(index)
        settings.clip_index = min(settings.clip_index, len(settings.clips) - 1)


def active_clip(rig: Object) -> SceneClip | None:
    settings = object_settings(rig)
    entry = settings.clips[settings.clip_index] if 0 <= settings.clip_index < len(settings.clips) else None
    return SceneClip(rig, entry.name.strip(), entry.action, entry.slot) if entry and entry.action else None


def idle_of(rig: Object) -> SceneClip | None:
    return clip_named(listed_clips(rig), IDLE)


def activate(scene: Scene, clip: SceneClip) -> None:
    if (index := _index(clip)) is None:
        play(scene, clip.rig, clip)
    else:
        object_settings(clip.rig).clip_index = index


def play_active(scene: Scene, rig: Object) -> None:
    play(scene, rig, active_clip(rig))


def play(scene: Scene, rig: Object, clip: SceneClip | None) -> None:
    """Show a clip alone, as it will go out: from rest, without the NLA, looping over its own frames."""
    data = rig.animation_data_create()
    data.use_tweak_mode = data.use_nla = False
    if data.action and data.action.users == 1 and not (clip and clip.action == data.action):
        keep_unused(data.action)  # an action that was on no list would be lost at the next save
    armature_of(rig).pose_position = "POSE"
    for bone in pose_bones(rig):
        bone.matrix_basis = Matrix()
    set_values(rig, first_values(listed_clips(rig)))
    compat.assign(rig, *((clip.action, clip.slot) if clip else (None, 0)))
    loop_over(scene, *(clip.frame_range() if clip else (0, 0)))


def loop_over(scene: Scene, first: int, last: int) -> None:
    scene.use_preview_range = last > first
    if last > first:
        scene.frame_preview_start, scene.frame_preview_end = first, last
    scene.frame_set(int(np.clip(scene.frame_current, first, last)))


def add_idle(asset: SceneAsset, rig: Object, name: str) -> SceneClip:
    """Add a clip. It takes over the action that Blender made when the artist first keyed the rig, if there is one."""
    action = rig.animation_data and rig.animation_data.action
    if action and without_suffix(action.name).endswith("Action") and action in unlisted_actions():
        clip = SceneClip(rig, name, action, next(compat.assignments(rig))[1])
        rename(list_clip(clip) if asset.collection else clip, name)
        return clip
    return new_clip(rig, name, listed=bool(asset.collection))
