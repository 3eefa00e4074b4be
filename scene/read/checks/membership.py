"""Finds where what is exported differs from what is visible: geometry that is left out, and unticked meshes."""

from collections.abc import Iterator

import numpy as np
from bpy.types import Object, ViewLayer

from ....model import fixes
from ....model.game.standards import is_player
from ....model.names import listed
from ....model.problems import Objects, Problem, Remark
from ....model.rule_ids import RuleId
from ....model.transforms import PIXEL, Array, apply
from ...data import attachment
from ...data.access import pose_bones
from ...data.assets import SceneAsset, assets_of, unmanaged
from ...data.modes import layer_paths
from ...data.saved import object_settings
from ..meshes.geometry import read_pieces
from ..temp_scene import TempScene

_TOUCHING = 2 * PIXEL
_AROUND_A_BONE = 6 * PIXEL
"""Half the head's width, and the same margin."""
_SCENERY = 1.5
"""How many times the asset's own size an object may be. A larger one is a floor or a backdrop."""


def membership_remarks(source: SceneAsset) -> Iterator[Remark]:
    yield from _unticked(source)
    yield from _left_out(source)


def _unticked(source: SceneAsset) -> Iterator[Remark]:
    """Report the meshes in unticked collections, unless the whole asset is unticked, which is taken as deliberate."""
    paths = [path for layer in source.scene.view_layers for path in layer_paths(layer.layer_collection)]
    unticked = {path[-1].collection for path in paths} - {
        path[-1].collection for path in paths if not any(step.exclude for step in path)
    }
    if not unticked:
        return
    in_scene = {source.scene.collection, *(path[-1].collection for path in paths)}

    def is_unticked(obj: Object) -> bool:
        return in_scene.intersection(obj.users_collection) <= unticked

    # A mesh for one kind of arms may well be put away while the other shows.
    meshes = [obj for obj in source.meshes if is_unticked(obj)]
    shown_fits = {object_settings(obj).fit for obj in source.meshes if obj not in meshes}
    names = tuple(obj.name for obj in meshes if object_settings(obj).fit in {"BOTH", *shown_fits})
    if names and not is_unticked(source.require_rig()):
        problem = Problem(
            f"{listed(names)} is in an unticked collection but follows the rig, so the game will show it.",
            "If it is an old version, set its Export to Never. Otherwise tick its collection.",
            Objects(names),
            fixes.LeaveOut(names) if shown_fits else None,
        )
        yield Remark(RuleId.MESH_EXCLUDED, problem)


def _left_out(source: SceneAsset) -> Iterator[Remark]:
    rig = source.require_rig()
    on_seats = [obj for obj in source.objects if source.seats and attachment.rig_of(obj) in source.seats]
    loose = [obj for obj in (*on_seats, *unmanaged(source.scene, _could_be_in_the_model)) if obj not in source.meshes]
    loose = [obj for obj in dict.fromkeys(loose) if _could_be_in_the_model(obj)]
    if not loose:
        return
    layer = source.scene.view_layers[0]
    layer.update()
    assets = assets_of(source.scene)
    accounted = {obj for asset in assets for obj in asset.meshes}
    accounted |= {tool for obj in source.scene.objects for tool in attachment.tools_of(obj)}
    rigs = {other for asset in assets for other in asset.rigs}
    for obj in loose:
        if obj in accounted or not _is_visible(obj, layer):
            continue
        followed = _followed_rigs(obj) & rigs
        is_ours = not followed.isdisjoint(source.rigs) if followed else _lies_at(obj, source, layer)
        if is_ours and _has_faces(obj, source):
            problem = Problem(
                f"{obj.name} is not bound to {rig.name}, so the game will not show it.",
                "Press Attach. If it is only a helper, set its Export to Never.",
                Objects((obj.name,)),
                fixes.TakeIn(obj.name),
            )
            yield Remark(RuleId.MESH_LEFT_OUT, problem)


def _could_be_in_the_model(obj: Object) -> bool:
    if not attachment.is_geometry(obj) or object_settings(obj).role == "HELPER":
        return False
    is_a_figure = attachment.is_reference(obj) or (attachment.rig_of(obj) and is_player(obj.vertex_groups.keys()))
    return not is_a_figure and not attachment.is_startup_cube(obj)


def _is_visible(obj: Object, layer: ViewLayer) -> bool:
    return obj.visible_get(view_layer=layer) and obj.display_type in ("TEXTURED", "SOLID")


def _followed_rigs(obj: Object) -> set[Object]:
    """Every armature that moves an object, however indirectly: by parenting, a modifier or a constraint."""
    found = [obj]
    for current in found:
        links = [*current.modifiers, *current.constraints]
        targets = [getattr(link, name) for link in links for name in attachment.object_links(link)]
        found += {target for target in (current.parent, *targets) if target and target not in found}
    return {other for other in found if other.type == "ARMATURE"}


def _lies_at(obj: Object, source: SceneAsset, layer: ViewLayer) -> bool:
    """Whether the object's bounds touch a mesh or the figure, posed or at rest.

    Hidden assets are ignored, since assets overlap."""
    meshes = [mesh for mesh in source.meshes if _is_visible(mesh, layer)]
    if source.collection and not any(other.visible_get(view_layer=layer) for other in source.objects):
        return False
    boxes = [_box(_corners(mesh), _TOUCHING) for mesh in meshes]
    for rig in source.rigs:
        for pose in pose_bones(rig):
            for ends in ((pose.head, pose.tail), (pose.bone.head_local, pose.bone.tail_local)):
                boxes.append(_box(apply(np.array(rig.matrix_world), np.array(ends)), _AROUND_A_BONE))
    if not boxes:
        return False
    low, high = _box(_corners(obj), 0)
    lows, highs = np.array(boxes).swapaxes(0, 1)
    is_scenery = (high - low).max() > _SCENERY * (highs.max(0) - lows.min(0)).max()
    is_floor = high[2] <= source.require_rig().matrix_world[2][3] + 1e-4
    return bool(((low <= highs) & (high >= lows)).all(1).any()) and not (is_scenery or is_floor)


def _corners(obj: Object) -> Array:
    return apply(np.array(obj.matrix_world), np.array(obj.bound_box))


def _box(points: Array, margin: float) -> tuple[Array, Array]:
    return points.min(0) - margin, points.max(0) + margin


def _has_faces(obj: Object, source: SceneAsset) -> bool:
    with TempScene(source.scene, at_rest=True) as temp:
        pieces = read_pieces(temp, [obj], source.require_rig(), source.scene.frame_start)
        return any(len(piece.data.polygons) for piece in pieces)
