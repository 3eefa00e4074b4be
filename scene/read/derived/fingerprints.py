"""The fingerprint of a mesh as the artist can edit it."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ....model.game.standards import STANDARDS
from ....model.transforms import PIXEL, Array, apply
from ...data import attachment
from ...data.records import Fingerprint, first_change, number_for, record_of
from ..armature import place_at_rest
from ..meshes.geometry import ScenePiece, array, read_weights

_PLAYER_BONES = {name: number_for(name) % 64 + 2 for own in STANDARDS.values() for name in own.skeleton.names}
_COLUMNS = 12


def piece_of(obj: Object) -> ScenePiece:
    """A mesh object's own data, without its modifiers."""
    return ScenePiece.stored(obj, place_at_rest(obj, attachment.rig_of(obj) or obj))


def fingerprint(pieces: Sequence[ScenePiece]) -> Fingerprint:
    """Changes with the shape, place, faces, shading, UVs, weights, use of material slots or list of modifiers."""
    return Fingerprint.of(np.concatenate([np.zeros((0, _COLUMNS)), *map(_rows, pieces)]))


def is_as_made(obj: Object, pieces: Sequence[ScenePiece]) -> bool:
    return not first_change(record_of(obj).own, {"mesh": fingerprint(pieces)})


def shape_fingerprint(obj: Object) -> Fingerprint:
    """Of a mesh's vertices, weights and number of faces alone, which is what a rebuild from its source replaces."""
    piece = piece_of(obj)
    return Fingerprint.of(np.insert(_vertices(piece), 4, len(piece.data.polygons), 1))


def _vertices(piece: ScenePiece) -> Array:
    """(vertices, 4): a place, and a number for the weights."""
    groups, weights = read_weights(piece.data)
    # The artist may rename a bone of furniture, so only the player's count by name. The last is for padding.
    codes = np.array([*(_PLAYER_BONES.get(name, 1) for name in piece.groups), 0])
    return np.column_stack(
        [apply(piece.matrix, piece.positions) / PIXEL, (codes[groups.clip(max=len(piece.groups))] * weights).sum(1)]
    )


def _rows(piece: ScenePiece) -> Array:
    """(corners, _COLUMNS)"""
    data, rig, vertices = piece.data, attachment.rig_of(piece.owner), _vertices(piece)
    polygons = data.polygons
    look = array(polygons, "material_index", np.int32) * 2 + array(polygons, "use_smooth", bool)
    outward = array(polygons, "normal", np.float32, 3) * np.sqrt(array(polygons, "area", np.float32))[:, None] / PIXEL
    faces = np.column_stack([outward @ piece.matrix[:3, :3].T, look]).repeat(array(polygons, "loop_total", np.int32), 0)
    uvs = sum((array(layer.uv, "vector", np.float32, 2) for layer in data.uv_layers), np.zeros((len(faces), 2)))
    settings = (
        [(modifier.type, modifier.show_viewport) for modifier in piece.owner.modifiers],
        [(layer.name, layer.active_render) for layer in data.uv_layers],
        data.has_custom_normals,
        rig and attachment.carrying_bone(piece.owner, rig),
        int(array(data.edges, "use_edge_sharp", bool).sum()),
    )
    whole = np.tile((number_for(repr(settings)), len(vertices)), (len(faces), 1))
    return np.column_stack([vertices[piece.corner_vertices], faces, 64 * uvs, whole])
