"""Keys in the file that will not reach the game as the artist may expect."""

from collections.abc import Iterator

import bpy
from bpy.types import Action

from ....model import fixes
from ....model.game.standards import is_exactly_player
from ....model.names import listed, near_miss, plain
from ....model.problems import Problem, Remark
from ....model.rule_ids import RuleId
from ....rigging.humanoid_names import LIMB_JOINTS, recognised
from ...data.access import pose_bones
from ...data.assets import SceneAsset, assets_of
from ...data.cliplist import SceneClip, clips_of, keyed_bones, renamed_to, unlisted_actions

_FEWEST_FOREIGN = 5
"""An action is for another armature only if it keys this many unknown bones. Fewer were probably renamed."""


def action_remarks(source: SceneAsset) -> Iterator[Remark]:
    for rig in source.rigs:
        keyed = {clip: {bone for bone, _, _ in clip.bone_curves()} for clip in clips_of(source, rig)}
        bones = pose_bones(rig).keys()
        foreign = {clip: own for clip, own in keyed.items() if _is_foreign(own, bones)}
        yield from (_foreign_keys(clip, own) for clip, own in foreign.items())
        yield from _keys_without_a_bone({clip: own for clip, own in keyed.items() if clip not in foreign}, bones)
        for clip in keyed:
            if not source.traits.has_one_clip and (name := renamed_to(source, clip)):
                message = f"The action {clip.action.name} is on the list as {clip.name}, and goes out as that."
                fix = fixes.RenameClip(rig.name, clip.action.name, name)
                yield Remark(
                    RuleId.CLIP_RENAMED, Problem(message, "Rename it on the list, or press Name Actions.", fix=fix)
                )
    if not source.traits.has_one_clip:
        yield from _unused_actions(source)


def _is_foreign(keyed: set[str], bones: list[str]) -> bool:
    """Whether most of the keys are for bones that the rig lacks, and that are no misspelling of its own."""
    lost = keyed.difference(bones)
    if len(lost) < _FEWEST_FOREIGN or 2 * len(lost) <= len(keyed):
        return False
    spellings = {plain(bone) for bone in bones}
    return is_exactly_player(bones) and any(plain(bone) not in spellings for bone in lost)


def _foreign_keys(clip: SceneClip, keyed: set[str]) -> Remark:
    """Only the armature that the keys were made on knows their rest pose, so the Fix needs it in the file."""
    others = {obj: pose_bones(obj).keys() for obj in bpy.data.objects if obj.type == "ARMATURE" and obj.pose}
    shared = {obj: len(keyed.intersection(bones)) for obj, bones in others.items()}
    source = max(shared, key=shared.__getitem__)
    bones = others[source]
    is_usable = 2 * shared[source] > len(keyed) and (
        is_exactly_player(bones) or recognised(bones).keys() >= set(LIMB_JOINTS)
    )
    problem = Problem(
        f"{clip.name} was made for another armature: its keys for {listed(sorted(keyed), 4)} move nothing here.",
        f"Carry the motion over from {source.name}."
        if is_usable
        else "Press Import Motion, and choose its armature or file.",
        fix=fixes.RetargetClip(clip.rig.name, clip.action.name, source.name) if is_usable else None,
    )
    return Remark(RuleId.CLIP_MISSING_BONE, problem)


def _keys_without_a_bone(keyed: dict[SceneClip, set[str]], bones: list[str]) -> Iterator[Remark]:
    """Report keys for a bone that was renamed. Blender updates only the actions that are in use."""
    for clip, own in keyed.items():
        free = [bone for bone in bones if bone not in own]
        for lost in sorted(own.difference(bones)):
            # The bone that other clips key in its place, and never beside it.
            stand_ins = [
                bone
                for bone in free
                if any(bone in clip_bones for clip_bones in keyed.values())
                and not any({bone, lost} <= clip_bones for clip_bones in keyed.values())
            ]
            name = near_miss(lost, free) or (stand_ins[0] if len(stand_ins) == 1 else None)
            place = clip.rig.name, clip.action.name
            message = f"{clip.name} has keys for {lost}, but {clip.rig.name} has no such bone, so they move nothing."
            hint = f"If it is now called {name}, give it the keys." if name else "Give the bone its old name back."
            fix = fixes.MoveKeys(*place, lost, name) if name else fixes.DropBoneKeys(*place, (lost,))
            yield Remark(RuleId.CLIP_MISSING_BONE, Problem(message, hint, fix=fix))


def _unused_actions(source: SceneAsset) -> Iterator[Remark]:
    actions = [
        action
        for action in unlisted_actions()
        if any(not keyed_bones(action, rig).isdisjoint(pose_bones(rig).keys()) for rig in source.rigs)
    ]
    hand_made = [asset for asset in assets_of(source.scene) if not asset.collection] if actions else []
    claimed: set[Action | None] = {
        clip.action for asset in hand_made for rig in asset.rigs for clip in clips_of(asset, rig)
    }
    bones = (bone for rig in source.rigs for bone in pose_bones(rig)) if actions else ()
    claimed |= {getattr(constraint, "action", None) for bone in bones for constraint in bone.constraints}
    if names := [action.name for action in actions if action not in claimed]:
        message = f"No asset has {listed(names)} among its clips, so the game will never play that."
        yield Remark(
            RuleId.CLIP_UNUSED,
            Problem(message, "If it is meant to go out, give it a clip's name and press Name Actions."),
        )
