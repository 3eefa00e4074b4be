"""Applies the fixes that findings offer."""

import contextlib
from collections.abc import Callable, Sequence
from typing import assert_never

import bpy
from bpy.types import Object
from mathutils import Matrix

from ....model import fixes, transforms
from ....model.errors import TiedUpError
from ....model.game.motions import LIVING_MOTIONS
from ....model.game.standards import SEAT_PREFIX
from ....validation.framework import Finding
from ...data import attachment
from ...data.access import pose_bones
from ...data.assets import SceneAsset, named, refreshed
from ...data.cliplist import SceneClip, clips_of, find_clip
from ...data.saved import object_settings, pack_settings
from ...read.armature import world_at_rest
from ...read.parts.state import parts_of
from ...read.rigs import read_own_rig
from ...read.space import world_of_export
from ...write.keys import key_pose, remove_keys
from .. import bones, lifecycle, sharing
from ..clips import clip_list, generated, keys, motions
from ..clips.rebase import rebase_clips
from ..derived import slim
from ..derived.updating import update_parts
from ..fields import set_field
from ..furniture import frame_clips
from ..linked import require_local
from ..materials import tint, unwrapping
from ..meshes import attach, weights
from ..parts import rebuilding
from . import deformers, looks, pose_fixes, push_out, seat_fixes

_MOST_ROUNDS = 200
_OF_ONE_MESH = (fixes.BindMesh, fixes.AddUVs, fixes.DeformLast, fixes.TakeIn)
"""These leave the other meshes as they were, so all of one kind need only one look at the asset."""


def apply_fix(asset: SceneAsset, fix: fixes.Fix) -> None:
    """Apply one fix, in Object Mode. A scene made by hand is adopted if the fix changes a setting."""
    require_local(asset.collection, *asset.rigs)
    match fix:
        case fixes.RenameRig(rig, name):
            _rename_rig(asset, rig, name)
        case fixes.RenameSeat(rig, seat_id):
            _rename_rig(asset, rig, SEAT_PREFIX + seat_id)
        case fixes.RenameBone(rig, bone, name):
            owner = asset.rig_named(rig)
            bones.rename_bone(asset, owner, named(pose_bones(owner), bone).name, name)
        case fixes.RestoreBones(rig, names):
            bones.restore_bones(asset.rig_named(rig), names)
        case fixes.BindMesh(obj_name):
            attach.bind_keeping_weights(asset, [named(asset.meshes, obj_name)])
        case fixes.AddUVs(obj_name):
            unwrapping.lay_out([_mesh(asset, obj_name)], unwrapping.DENSITY)
        case fixes.FlipFaces(obj_name):
            sharing.own_data(flipped := _mesh(asset, obj_name), asset.meshes)
            looks.flip_inward_faces(flipped)
        case fixes.SnapAlpha(material):
            looks.snap_alpha(sharing.asset_material(asset, asset.material_named(material)))
        case fixes.MoveOntoBody(obj_names, scale, offset):
            _move(
                asset,
                [_object(asset, obj_name) for obj_name in obj_names],
                transforms.compose(offset, scale=[scale] * 3),
            )
        case fixes.DeformLast(obj_name):
            deformers.deform_last(_object(asset, obj_name))
        case fixes.PlainSkinning(obj_names):
            for obj in [_object(asset, obj_name) for obj_name in obj_names]:
                deformers.make_plain(asset, obj)
        case fixes.StraightenBones(rig, names):
            deformers.straighten(asset.rig_named(rig), names)
        case fixes.EvenOutScale(names):
            require_local(*(scaled := [named(attachment.lineage(asset.rig), name) for name in names]))
            for obj in scaled:
                deformers.even_out_scale(obj)
        case fixes.TakeIn(obj_name):
            attach.take_in(asset, asset.object_named(obj_name))
        case fixes.LeaveOut(obj_names):
            for obj in [_object(asset, obj_name) for obj_name in obj_names]:
                object_settings(obj).role = "HELPER"
        case fixes.MakeSlimVariant():
            slim.make_slim_variant(asset)
        case fixes.RemakeSlim(obj_names):
            slim.remake(asset, obj_names)
        case fixes.WeighLooseVertices():
            attach.weigh_loose_vertices(asset)
        case fixes.FoldWeights(names):
            weights.fold(asset, names)
        case fixes.NormalizeWeights():
            weights.normalize(asset)
        case fixes.SwapSides(obj_name):
            weights.swap_sides(asset, _mesh(asset, obj_name))
        case fixes.RenameMaterial(material, name):
            sharing.asset_material(asset, asset.material_named(material)).name = name
        case fixes.MakeGrey(material):
            tint.make_grey(sharing.asset_material(asset, asset.material_named(material)), asset.meshes)
        case fixes.SetField(path, value, seat):
            set_field(lifecycle.adopt(asset), path, value, seat)
        case fixes.SetBindings(motions, key, value):
            adopted = lifecycle.adopt(asset)
            for motion in motions:
                set_field(adopted, f"{LIVING_MOTIONS}.{motion}.{key}", value)
        case fixes.SetId(asset_id) | fixes.ReplaceContext(asset_id):
            lifecycle.adopt(asset).settings.asset_id = asset_id
        case fixes.SetVariantId(variant, own_id):
            if variant not in asset.variant_ids:
                raise TiedUpError(f"{asset.title} no longer has the variant {variant}.")
            asset.settings.variants[asset.variant_ids.index(variant)].asset_id = own_id
        case fixes.SetNamespace(namespace):
            has_its_own = asset.collection and asset.settings.namespace
            require_local(None if has_its_own else asset.scene)
            holder = asset.settings if has_its_own else pack_settings(asset.scene)
            holder.namespace = namespace
        case fixes.AddPostures():
            generated.generate_postures(lifecycle.adopt(asset))
        case fixes.PushOut(obj_names, sunk):
            push_out.push_out(asset, [_mesh(asset, obj_name) for obj_name in obj_names], sunk)
        case fixes.SeparateFaces(obj_names):
            push_out.separate_faces(asset, [_mesh(asset, obj_name) for obj_name in obj_names])
        case fixes.BringOut(obj_names):
            push_out.bring_out(asset, [_mesh(asset, obj_name) for obj_name in obj_names])
        case fixes.LowerSeat(rig, pixels):
            seat_fixes.shift_seat(asset, rig, (0, 0, -pixels))
        case fixes.FreeSeat(rig):
            seat_fixes.free_seat(asset, rig)
        case fixes.CalmLimbs():
            seat_fixes.calm_limbs(asset, fix)
        case fixes.RebaseClips(rig, actions):
            rebase_clips(asset, asset.rig_named(rig), actions)
        case fixes.RebuildPart(obj_name):
            rebuilding.rebuild(asset, named(parts_of(asset), obj_name))
        case fixes.UpdateParts():
            update_parts(asset)
        case _ if isinstance(fix, fixes.PoseFix):
            pose_fixes.apply_pose_fix(asset, fix)
        case _:
            _apply_to_clips(asset, fix)


def _apply_to_clips(asset: SceneAsset, fix: fixes.ClipFix) -> None:
    def backed_up(rig: str, action: str) -> SceneClip:
        clip = find_clip(asset, rig, action)
        require_local(clip.action)
        clip_list.back_up(clip.action)
        return clip_list.made_own(clip)

    match fix:
        case fixes.AddRestClip(rig, name):
            clip = clip_list.add_idle(asset, asset.rig_named(rig), name)
            if asset.traits.has_one_clip and not clip.curves:  # where an empty one would be the next finding
                key_pose(clip, 0, {read_own_rig(asset).standard.root: transforms.IDENTITY})
        case fixes.RenameClip(rig, action, name):
            clip_list.rename(find_clip(asset, rig, action), name)
        case fixes.PlayClipAs(rig, action, name):
            clip_list.play_as(find_clip(asset, rig, action), name)
        case fixes.RenumberClips(rig):
            clip_list.renumber(clips_of(asset, asset.rig_named(rig)))
        case fixes.SetClipsAside(rig, actions):
            for clip in [find_clip(asset, rig, action) for action in actions]:
                clip_list.set_aside(clip)
        case fixes.DropObjectKeys(rig, action):
            keys.drop_object_keys(backed_up(rig, action))
        case fixes.DropBoneKeys(rig, action, names):
            remove_keys(backed_up(rig, action), names)
        case fixes.MoveKeys(rig, action, bone, name):
            bones.move_keys(find_clip(asset, rig, action), bone, name)
        case fixes.RetargetClip(rig, action, armature):
            motions.retarget_clip(asset, find_clip(asset, rig, action), named(bpy.data.objects, armature))
        case fixes.KeepFirstFrame(rig, action):
            keys.keep_first_frame(backed_up(rig, action))
        case fixes.ConvertRotationKeys(rig, action, names):
            keys.convert_rotations(backed_up(rig, action), names)
        case fixes.CloseLoop(rig, action):
            keys.close_loop(backed_up(rig, action))
        case fixes.Retime(rig, action, frames):
            keys.retime(backed_up(rig, action), frames)
        case fixes.KeepShut(rig, actions, names):
            frame_clips.keep_shut(asset, [backed_up(rig, action) for action in actions], names)
        case _:
            assert_never(fix)


def remainder(finding: Finding, after: Sequence[Finding]) -> Finding | None:
    """The finding as it is `after` its fix, if that did not clear it."""
    same_rule = (other for other in after if other.rule == finding.rule)
    return next((other for other in same_rule if other.fix == finding.fix or other.message == finding.message), None)


def not_cleared(finding: Finding) -> str:
    return f"The fix did not clear this {finding.severity}. {finding.message} {finding.hint}"


def fix_all(asset: SceneAsset, review: Callable[[SceneAsset], list[Finding]]) -> tuple[list[Finding], list[str]]:
    """Apply every fix but those by choice, looking again after each that may have changed the others.

    Returns the findings that are gone, and why any other is not."""
    applied: list[Finding] = []
    refused: dict[str, str] = {}
    findings = review(asset)
    for _ in range(_MOST_ROUNDS):
        tried = {repr(found.fix) for found in applied} | refused.keys()
        if not (batch := _next_batch(findings, tried)):
            break
        errors = _apply_batch(asset, [fix for _, fix in batch])
        for (finding, fix), error in zip(batch, errors, strict=True):
            if error is None:
                applied.append(finding)
                refused.clear()  # this one may have cleared the way
            else:
                refused[repr(fix)] = error
        findings = review(asset := refreshed(asset))
    else:
        refused[""] = f"Fix All stopped after {_MOST_ROUNDS} rounds. Press it again for the rest."
    left = [remainder(finding, findings) for finding in applied]
    reasons = dict.fromkeys([*refused.values(), *map(not_cleared, filter(None, left))])
    return [finding for finding, rest in zip(applied, left, strict=True) if not rest], list(reasons)


def _next_batch(findings: Sequence[Finding], tried: set[str]) -> list[tuple[Finding, fixes.Fix]]:
    """The first fix that is yet to be tried, with the others of its kind if they cannot affect each other."""
    offers = ((found, found.fix) for found in findings if found.fix and not found.fix.by_choice)
    waiting = [(found, fix) for found, fix in offers if repr(fix) not in tried]
    if not waiting or not isinstance(first := waiting[0][1], _OF_ONE_MESH):
        return waiting[:1]
    return list({repr(fix): (found, fix) for found, fix in waiting if type(fix) is type(first)}.values())


def _apply_batch(asset: SceneAsset, batch: list[fixes.Fix]) -> list[str | None]:
    """Apply fixes of one kind. Returns, for each, why it was refused, or None.

    Meshes are bound in one step, since Blender evaluates the whole scene for each step. If that is refused, they are
    bound one by one, so that only those at fault are left."""
    obj_names = [fix.mesh for fix in batch if isinstance(fix, fixes.BindMesh)]
    if len(obj_names) > 1:
        with contextlib.suppress(TiedUpError):
            require_local(asset.collection, *asset.rigs)
            attach.bind_keeping_weights(asset, [named(asset.meshes, obj_name) for obj_name in obj_names])
            return [None] * len(batch)
    return [_try_fix(asset, fix) for fix in batch]


def _try_fix(asset: SceneAsset, fix: fixes.Fix) -> str | None:
    try:
        apply_fix(asset, fix)
    except TiedUpError as error:
        return str(error)
    return None


def _rename_rig(asset: SceneAsset, rig_name: str, name: str) -> None:
    rig = asset.rig_named(rig_name)
    clip_list.rename_rig(rig, clips_of(asset, rig), name)


def _object(asset: SceneAsset, name: str) -> Object:
    return sharing.own_object(asset, named(asset.meshes, name))


def _mesh(asset: SceneAsset, obj_name: str) -> Object:
    obj = named(asset.meshes, obj_name)
    if obj.type != "MESH":
        raise TiedUpError(f"{obj_name} is no mesh. Press Attach to make it one.")
    require_local(obj.data)
    return sharing.own_object(asset, obj)


def _move(asset: SceneAsset, objects: list[Object], change: transforms.Array) -> None:
    """Move objects by a matrix in the space that the asset is exported in."""
    space = world_of_export(asset)
    for obj in objects:
        if not any(parent in objects for parent in attachment.lineage(obj.parent)):
            world = world_at_rest(obj)
            obj.matrix_basis @= Matrix(
                (transforms.invert(world) @ space @ change @ transforms.invert(space) @ world).tolist()
            )
