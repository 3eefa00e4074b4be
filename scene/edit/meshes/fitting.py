"""Which figure a mesh was modelled on, posed or resting, and its weights there."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from bpy.types import Object

from ....model import transforms
from ....model.errors import TiedUpError
from ....model.rig import Rig
from ....model.transforms import IDENTITY, PIXEL, Array
from ....rigging.auto_weights import FurnitureWeights, PlayerWeights
from ....rigging.unwrap import islands
from ...data import attachment
from ...data.assets import SceneAsset
from ...data.records import record_of
from ...read.derived.sources import Pose, Shape, fitted_pose, is_stale, shape_in_pose
from ...read.rigs import read_own_rig
from .weights import read_skin, skins

_TIE = 0.05 * PIXEL
_CLEARLY_BETTER = 0.5 * PIXEL


def figure_of(asset: SceneAsset, rig: Rig, pose: Pose) -> PlayerWeights | FurnitureWeights:
    skinning = rig.skeleton.skinning(pose)
    if asset.traits.has_seats:
        return FurnitureWeights(rig.as_furniture, skinning, _moving_parts(asset) if len(rig.skeleton) > 1 else {})
    return PlayerWeights(rig, asset.settings.item.regions if asset.collection else (), skinning)


@lru_cache(maxsize=1)
def _moving_parts(asset: SceneAsset) -> dict[str, Array]:
    """As they were when this edit began: each edit finds its asset afresh."""
    found: dict[str, list[Array]] = defaultdict(list)
    for skin in skins(asset):
        for bone in set(skin.bones[1:]).intersection(skin.mesh.bones):
            if len(points := skin.mesh.positions[skin.mesh.weights_on([bone]).sum(1) > 0.5]):
                found[bone] += [points.min(0), points.max(0)]
    return {bone: np.array([np.min(corners, 0), np.max(corners, 0)]) for bone, corners in found.items()}


@dataclass(frozen=True, eq=False)
class Fitting:
    """One object on the figure in one pose."""

    asset: SceneAsset
    obj: Object
    flexible: bool
    pose: Pose

    @cached_property
    def figure(self) -> PlayerWeights | FurnitureWeights:
        return figure_of(self.asset, read_own_rig(self.asset), self.pose)

    @cached_property
    def shape(self) -> Shape:
        shape, name = shape_in_pose(self.asset, self.obj, self.pose), self.obj.name
        if not shape.has_faces:
            raise TiedUpError(f"{name} has no faces." + " Give it a bevel first." * (self.obj.type == "CURVE"))
        if not np.isfinite(shape.points).all():
            raise TiedUpError(f"{name} has a position that is not a number.")
        return shape

    def weigh(self, points: Array, islands: Array) -> Array:
        """(points, the figure's bones)"""
        return (self.figure.flexible if self.flexible else self.figure.rigid)(points, islands)

    @cached_property
    def bones(self) -> list[str]:
        """Those that it would follow."""
        points = self.shape.points
        used = self.weigh(points, islands(len(points), self.shape.edges)).any(0)
        return [bone for bone, is_used in zip(self.figure.bones, used, strict=True) if is_used]

    @property
    def misfit(self) -> float:
        """The middles of its edges count too, since a box has vertices only at its corners."""
        points = self.shape.points
        return self.figure.misfit(np.concatenate([points, points[self.shape.edges].mean(1)]))


def of_mesh(asset: SceneAsset, obj: Object, flexible: bool, shown: Pose) -> Fitting:
    """A weighted mesh stays on the figure that it was fitted to. Any other takes the one that it fits better."""
    if obj.type == "MESH" and attachment.is_deformed_by(obj, asset.require_rig()):
        weighted = read_skin(asset, obj).weighted
        if weighted.all():
            return Fitting(asset, obj, flexible, fitted_pose(obj))
    resting, posed = Fitting(asset, obj, flexible, {}), Fitting(asset, obj, flexible, shown)
    if not shown:
        return resting
    moves = (posed.figure.skinning.get(bone, IDENTITY) for bone in (*resting.bones, *posed.bones))
    if all(transforms.near(move, IDENTITY) for move in moves):
        return resting
    return resting if resting.misfit < posed.misfit - _TIE else posed


def of_source(asset: SceneAsset, source: Object, mesh: Object, flexible: bool, shown: Pose) -> Fitting:
    """A source stays on the figure that it was fitted to, unless the artist has moved it onto the one that is shown."""
    record = record_of(mesh)
    before, now = Fitting(asset, source, flexible, fitted_pose(mesh)), Fitting(asset, source, flexible, shown)
    if record.moved_figure or not is_stale(asset, source, mesh):
        return before
    return now if now.misfit < before.misfit - _CLEARLY_BETTER else before
