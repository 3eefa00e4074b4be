"""Update Parts: rebuilds the meshes that are made from something else."""

from dataclasses import replace

from bpy.types import Object

from ....model.game.clip_names import IDLE
from ...data.assets import SceneAsset
from ...data.cliplist import clip_named, clips_of
from ...data.records import first_change, record_of
from ...read.armature import read_rig
from ...read.clips.sampling import read_clips
from ...read.derived.sources import (
    Pose,
    is_skinned,
    is_stale,
    meshes_by_source,
    shape_in_pose,
    shown_pose,
    without_rest,
)
from ..meshes import attach, fitting
from ..meshes.fitting import Fitting
from ..parts import rebuilding
from . import sources


def update_parts(asset: SceneAsset) -> rebuilding.Updated:
    """A mesh that is up to date is left alone, with any edits that it has had."""
    rig, pairs, rebuilt = asset.require_rig(), meshes_by_source(asset), []
    if pairs:
        idle, shown = _idle_pose(asset), shown_pose(rig)
        fittings = [_refitting(asset, source, mesh, idle, shown) for source, mesh in pairs.items()]
        rebuilt = attach.apply_fittings(asset, [found for found in fittings if found])
    for source, mesh in meshes_by_source(asset).items():  # again, since a mesh of two scenes is now a copy
        if not source.hide_viewport:
            sources.put_away(asset, source, mesh)
    done = rebuilding.update_all(asset)
    return replace(done, rebuilt=[*rebuilt, *done.rebuilt])


def _refitting(asset: SceneAsset, source: Object, mesh: Object, idle: Pose, shown: Pose) -> Fitting | None:
    record = record_of(mesh)
    in_idle = Fitting(asset, source, record.flexible, idle)
    # As a rope does that is hooked to the wrists.
    bends_with_figure = not is_skinned(source, asset.require_rig()) and not in_idle.shape.fingerprint.matches(
        shape_in_pose(asset, source, {}).fingerprint.values.tolist()
    )
    if bends_with_figure:
        return in_idle if first_change(record.inputs, {"source": in_idle.shape.fingerprint}) else None
    return fitting.of_source(asset, source, mesh, record.flexible, shown) if is_stale(asset, source, mesh) else None


def _idle_pose(asset: SceneAsset) -> Pose:
    rig = asset.require_rig()
    idle = clip_named(clips_of(asset, rig), IDLE)
    return without_rest(read_clips(asset.scene, rig, read_rig(rig).skeleton, [idle])[0][0].at(0)) if idle else {}
