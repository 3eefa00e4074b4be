"""Moves the vertices of an asset's meshes out of the player's skin, or out of each other."""

from collections.abc import Callable, Iterator, Sequence

import bpy
import numpy as np
from bpy.types import Object
from mathutils.kdtree import KDTree

from ....model.errors import TiedUpError
from ....model.mesh import Mesh
from ....model.names import listed
from ....model.transforms import Array, apply, invert, near
from ....playback.fit import push_out as pushing
from ....playback.fit.body_zones import worn_meshes
from ....playback.fit.overlap import overlaps_of
from ...data.access import Elements, mesh_of
from ...data.assets import SceneAsset
from ...read.armature import place_at_rest
from ...read.asset import read_asset
from ...read.detail import Detail
from ...read.meshes.geometry import array
from ...read.space import export_space

_ROUNDS = 4
"""How often the push is repeated. A modifier may undo some of it, or an island move into the next limb."""

Moves = Callable[[], Iterator[tuple[Mesh, Array]]]
"""Reads the asset afresh, and gives each of its meshes with how far its vertices (vertices, 3) have yet to move."""


def push_out(asset: SceneAsset, objects: Sequence[Object], sunk: bool) -> None:
    def moves() -> Iterator[tuple[Mesh, Array]]:
        for worn in worn_meshes(read_asset(asset, detail=Detail.APPROXIMATE)):
            yield worn.mesh, pushing.push_out(worn, sunk)

    _reshape(asset, objects, moves, "clear the skin", "another limb")


def separate_faces(asset: SceneAsset, objects: Sequence[Object]) -> None:
    def moves() -> Iterator[tuple[Mesh, Array]]:
        return ((each.mesh, each.parting_moves()) for each in overlaps_of(read_asset(asset)))

    _reshape(asset, objects, moves, "end the flicker", "a mirrored copy")


def bring_out(asset: SceneAsset, objects: Sequence[Object]) -> None:
    def moves() -> Iterator[tuple[Mesh, Array]]:
        return ((each.mesh, each.surfacing_moves()) for each in overlaps_of(read_asset(asset)))

    _reshape(asset, objects, moves, "bring it out", "another piece")


def _reshape(asset: SceneAsset, objects: Sequence[Object], moves: Moves, aim: str, obstacle: str) -> None:
    """Move the vertices until none has to. If some still do, all are restored and TiedUpError is raised."""
    originals = {obj: mesh_of(obj) for obj in objects}
    for obj in objects:
        obj.data = mesh_of(obj).copy()
    try:
        for _ in range(_ROUNDS):
            if not (shifts := _shifts(asset, objects, moves)):
                break
            for obj, shift in shifts.items():
                _shift_vertices(mesh_of(obj), shift)
        else:
            if stuck := _shifts(asset, objects, moves):
                raise TiedUpError(
                    f"Moving the vertices of {listed(obj.name for obj in stuck)} does not {aim}, so nothing "
                    f"was changed. A modifier may hold them there, or {obstacle} be in the way."
                )
    except TiedUpError:
        _put_back(originals)
        raise
    for obj, original in originals.items():
        if not original.users:
            name = original.name
            bpy.data.meshes.remove(original)
            mesh_of(obj).name = name


def _put_back(originals: dict[Object, bpy.types.Mesh]) -> None:
    for obj, original in originals.items():
        copy, obj.data = mesh_of(obj), original
        bpy.data.meshes.remove(copy)


def _shifts(asset: SceneAsset, objects: Sequence[Object], wanted: Moves) -> dict[Object, Array]:
    """For each object that has yet to move, (vertices, 3) in its own space."""
    shifts: dict[Object, Array] = {}
    for mesh, moves in wanted():
        for obj in (obj for obj in objects if obj not in shifts):
            if moves[own := _vertices_of(mesh, obj.name)].any():
                to_export = export_space(asset) @ place_at_rest(obj, asset.require_rig())
                nearest = _nearest(apply(to_export, _stored(obj)), np.nan_to_num(mesh.positions[own]))
                shifts[obj] = moves[own][nearest] @ invert(to_export)[:3, :3].T
    return shifts


def _stored(obj: Object) -> Array:
    return np.nan_to_num(array(mesh_of(obj).vertices, "co", np.float32, 3))


def _vertices_of(mesh: Mesh, name: str) -> Array:
    chosen = np.zeros(len(mesh.positions), bool)
    for piece in (piece for piece in mesh.pieces if piece.name == name):
        chosen[piece.start : piece.stop] = True
    return chosen


def _nearest(stored: Array, shown: Array) -> Array:
    """For each stored vertex, the index of the nearest in `shown`, which are the vertices after the modifiers."""
    if len(stored) <= len(shown) and near(stored, shown[: len(stored)]):
        return np.arange(len(stored))
    tree = KDTree(len(shown))
    for index, point in enumerate(shown):
        tree.insert(point, index)
    tree.balance()
    return np.array([tree.find(point)[1] for point in stored], int)


def _shift_vertices(data: bpy.types.Mesh, shift: Array) -> None:
    def shifted(points: Elements) -> Array:
        return (array(points, "co", np.float32, 3) + shift).astype(np.float32).ravel()

    data.vertices.foreach_set("co", shifted(data.vertices))
    for block in data.shape_keys.key_blocks if data.shape_keys else ():
        block.data.foreach_set("co", shifted(block.data))
    data.update()
