"""Changes to the weights that an asset's meshes store."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import MirrorModifier, Object

from ....model.errors import TiedUpError
from ....model.mesh import LEAST_WEIGHT, Mesh
from ....model.names import opposite
from ....model.rig import Rig
from ....model.transforms import Array, apply
from ....rigging import body
from ....rigging.unwrap import islands
from ...data import attachment
from ...data.access import mesh_of
from ...data.assets import SceneAsset
from ...read.armature import place_at_rest
from ...read.meshes.geometry import ScenePiece, array, skin_of
from ...read.rigs import read_own_rig
from ...write.meshes import add_weights
from .. import sharing


@dataclass(frozen=True)
class Skin:
    """A mesh object's own vertices, before any modifier, in the rig's space at rest."""

    asset: SceneAsset
    obj: Object
    mesh: Mesh
    rig: Rig
    bones: tuple[str, ...]
    """Those that the game knows."""

    @property
    def islands(self) -> Array:
        return islands(len(self.mesh.positions), array(mesh_of(self.obj).edges, "vertices", np.int32, 2))

    @property
    def weighted(self) -> Array:
        return (self.mesh.weights_on(self.bones) > LEAST_WEIGHT).any(1)

    def store(self, chosen: Array, mesh: Mesh, replacing: Collection[str] = ()) -> int:
        """Give the chosen vertices the mesh's weights, in place of theirs on the game's bones and on `replacing`."""
        vertices = np.flatnonzero(chosen)
        if not len(vertices):
            return 0
        obj = sharing.own_object(self.asset, self.obj)
        sharing.own_data(obj)  # weights live in the mesh
        for group in obj.vertex_groups:
            if group.name in self.bones or group.name in replacing:
                group.remove(vertices.tolist())
        add_weights(obj, mesh.bones, vertices, mesh.joints[chosen], mesh.weights[chosen])
        return len(vertices)

    def give(self, chosen: Array, bone: str) -> int:
        """Give the chosen vertices wholly to one bone."""
        joints, weights = np.zeros((len(chosen), 1), int), np.ones((len(chosen), 1))
        return self.store(chosen, replace(self.mesh, bones=(bone,), joints=joints, weights=weights), self.mesh.bones)


def read_skin(asset: SceneAsset, obj: Object) -> Skin:
    rig_object, rig = asset.require_rig(), read_own_rig(asset)
    piece = ScenePiece(obj, mesh_of(obj), place_at_rest(obj, rig_object), [], obj.vertex_groups.keys())
    mesh = skin_of(piece, rig_object, rig.skeleton)
    # Every vertex counts here, with a face or without: a modifier may give it one.
    everything = np.arange(len(mesh.positions))[:, None].repeat(3, 1)
    mesh = replace(mesh, positions=apply(piece.matrix, mesh.positions), triangles=everything)
    known = rig.as_furniture if asset.traits.has_seats else rig.as_player
    return Skin(asset, obj, mesh, rig, known.skeleton.names)


def skins(asset: SceneAsset) -> Iterator[Skin]:
    deformed = (obj for obj in asset.meshes if attachment.is_deformed_by(obj, asset.require_rig()))
    return (read_skin(asset, obj) for obj in deformed if obj.type == "MESH")


def normalize(asset: SceneAsset) -> int:
    """Returns how many vertices changed. Groups that are no bone are left alone."""
    changed = 0
    for skin in skins(asset):
        extra = [bone for bone in skin.mesh.bones if bone not in skin.bones]
        own = skin.mesh.weights_on(skin.bones)
        off = (np.abs(own.sum(1) - 1) > 1e-5) | ((own > 0).sum(1) > 4) | skin.mesh.weights_on(extra).any(1)
        changed += skin.store(off & skin.weighted, skin.mesh.reweighted(_onto(skin, extra), skin.bones), extra)
    return changed


def fold(asset: SceneAsset, bones: Collection[str]) -> None:
    for skin in skins(asset):
        chosen = skin.mesh.weights_on(bones).any(1) & skin.weighted
        skin.store(chosen, skin.mesh.reweighted(_onto(skin, bones), skin.bones), bones)


def _onto(skin: Skin, folded: Collection[str]) -> Mapping[str, str | None]:
    skeleton = skin.rig.skeleton
    parents = {bone: skeleton.nearest_among(bone, skin.bones) for bone in folded if bone in skeleton}
    return {bone: bone for bone in skin.bones} | parents


def add_opposite_groups(obj: Object, bones: Collection[str]) -> None:
    """Add the empty vertex groups that a Mirror modifier needs to give the other half to the opposite bone."""
    mirrors = [modifier for modifier in obj.modifiers if isinstance(modifier, MirrorModifier)]
    for mirror in mirrors:
        mirror.use_mirror_vertex_groups = True
    if mirrors:
        for name in [group.name for group in obj.vertex_groups]:
            if opposite(name) in bones and opposite(name) not in obj.vertex_groups:
                sharing.own_data(obj)
                obj.vertex_groups.new(name=opposite(name))


def swap_sides(asset: SceneAsset, obj: Object) -> None:
    if carrier := next((ancestor for ancestor in attachment.lineage(obj) if ancestor.parent_type == "BONE"), None):
        raise TiedUpError(f"{carrier.name} is parented to a bone. Press Attach to weigh it instead.")
    obj = sharing.own_object(asset, obj)
    skin = read_skin(asset, obj)
    wrong, islands = body.on_wrong_side(skin.mesh, skin.rig), skin.islands
    # An island that is largely on the wrong side goes over whole, its inner face too.
    wrong |= (np.bincount(islands, wrong) >= 0.4 * np.bincount(islands))[islands]
    skin.store(wrong, skin.mesh.reweighted({bone: opposite(bone) for bone in skin.bones}, skin.bones))
    add_opposite_groups(obj, skin.bones)


def assign_selection(asset: SceneAsset, obj: Object, bone: str) -> int:
    skin = read_skin(asset, obj)
    if bone not in skin.bones:
        raise TiedUpError(f"{bone!r} is not one of the bones that the game knows.")
    skin = replace(skin, obj=sharing.own_object(asset, obj))
    count = skin.give(array(mesh_of(skin.obj).vertices, "select", bool), bone)
    add_opposite_groups(skin.obj, skin.bones)
    return count


def selection_has_weights(obj: Object) -> bool:
    obj.update_from_editmode()
    return any(vertex.select and vertex.groups for vertex in mesh_of(obj).vertices)
