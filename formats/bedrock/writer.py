"""Writes geometry of format 1.14."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...model.asset import Locator
from ...model.game.fields import Json
from ...model.mesh import Mesh, face_vectors
from ...model.skeleton import Skeleton
from ...model.transforms import Y_UP, Array, apply, unit
from .. import jsonfile, png
from ..numbers import rounded
from .atlas import atlas_of
from .boxes import Box, find_boxes
from .document import GEOMETRIES, PREFIX
from .faces import LEAST_AREA
from .space import FLIP, FROM_BLENDER, degrees_of

VERSION = "1.14.0"


def write_geometry(name: str, skeleton: Skeleton, mesh: Mesh, locators: Sequence[Locator]) -> tuple[bytes, bytes]:
    """The JSON and PNG files. The mesh must be `reweighted` onto the skeleton, and the locators on its bones."""
    image, texels = atlas_of(mesh)
    size = png.size_of(image)
    bones = {bone.name: bone_entry(bone.name, bone.parent, bone.head) for bone in skeleton}
    drawn = np.flatnonzero(np.linalg.norm(face_vectors(mesh.positions, mesh.triangles), axis=1) > 2 * LEAST_AREA)
    positions, triangles, texels = apply(FROM_BLENDER, mesh.positions), mesh.triangles[drawn], texels[drawn]
    joints, weights = (
        columns[triangles].reshape(len(drawn), 3 * columns.shape[1]) for columns in (mesh.joints, mesh.weights)
    )

    boxes, rest = find_boxes(positions, triangles, texels)
    for box in boxes:
        strongest = np.bincount(joints[box.triangles].ravel(), weights[box.triangles].ravel()).round(4).argmax()
        bones[skeleton.names[strongest]].setdefault("cubes", []).append(_cube(box))
    owners = _strongest(joints[rest], weights[rest])
    for owner in np.unique(owners):
        chosen = rest[owners == owner]
        normals, uvs = mesh.normals[drawn[chosen]] @ Y_UP[:3, :3].T, texels[chosen] / size * (1, -1) + (0, 1)
        bones[skeleton.names[owner]]["poly_mesh"] = _poly_mesh(positions, triangles[chosen], normals, uvs)
    for locator in locators:
        bones[locator.bone].setdefault("locators", {})[locator.name] = _locator(locator.matrix)
    return document(name, size, mesh.bounds, list(bones.values())), image


def document(name: str, texture_size: tuple[int, int], bounds: tuple[Array, Array], bones: list[Json]) -> bytes:
    low, high = rounded(bounds)
    description = {
        "identifier": PREFIX + name,
        "texture_width": texture_size[0],
        "texture_height": texture_size[1],
        "visible_bounds_width": int(np.ceil(2 * np.abs([low[:2], high[:2]]).max())),
        "visible_bounds_height": int(np.ceil(high[2] - low[2])),
        "visible_bounds_offset": numbers((0, (low[2] + high[2]) / 2, 0)),
    }
    return jsonfile.encode({"format_version": VERSION, GEOMETRIES: [{"description": description, "bones": bones}]})


def bone_entry(name: str, parent: str | None, head: Array) -> Json:
    """A bone's JSON. It has no rotation, since each cube carries its own."""
    return {"name": name, **({"parent": parent} if parent else {}), "pivot": numbers(in_file(head))}


def in_file(points: Array) -> Array:
    """Points (..., 3) of Blender's space, in file space."""
    return apply(FROM_BLENDER, points) * FLIP


def numbers(values: ArrayLike, digits: int = 4) -> list[float]:
    return [int(value) if value.is_integer() else value for value in rounded(values, digits).tolist()]


def _strongest(joints: Array, weights: Array) -> Array:
    """For each row, the joint whose weights add up to the most."""
    totals = np.stack([(weights * (joints == column[:, None])).sum(1) for column in joints.T], 1)
    return joints[np.arange(len(joints)), totals.round(4).argmax(1)]


def _cube(box: Box) -> Json:
    centre, rotation = box.centre * FLIP, numbers(degrees_of(box.axes), 3)
    rectangles = numbers(np.ravel(list(box.faces.values())), 3)
    return {
        "origin": numbers(centre - box.size / 2),
        "size": numbers(box.size),
        **({"pivot": numbers(centre), "rotation": rotation} if any(rotation) else {}),
        "uv": {
            name: {"uv": rectangles[4 * i : 4 * i + 2], "uv_size": rectangles[4 * i + 2 : 4 * i + 4]}
            for i, name in enumerate(box.faces)
        },
    }


def _poly_mesh(positions: Array, triangles: Array, normals: Array, uvs: Array) -> Json:
    used, vertices = np.unique(triangles.ravel(), return_inverse=True)
    normals, normal_indices = np.unique(rounded(normals * FLIP).reshape(-1, 3), axis=0, return_inverse=True)
    uvs, uv_indices = np.unique(rounded(uvs, 6).reshape(-1, 2), axis=0, return_inverse=True)
    return {
        "normalized_uvs": True,
        "positions": rounded(positions[used] * FLIP).tolist(),
        "normals": normals.tolist(),
        "uvs": uvs.tolist(),
        "polys": np.column_stack([vertices, normal_indices.ravel(), uv_indices.ravel()]).reshape(-1, 3, 3).tolist(),
    }


def _locator(matrix: Array) -> Json | list[float]:
    offset = numbers(in_file(matrix[:3, 3]))
    rotation = numbers(degrees_of(unit((Y_UP @ matrix @ Y_UP.T)[:3, :3].T).T), 3)
    return {"offset": offset, "rotation": rotation} if any(rotation) else offset
