"""A geometry's faces, skeleton and locators, in Blender's space."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...model import limits
from ...model.asset import Locator
from ...model.material import Material, Texture
from ...model.mesh import Mesh
from ...model.skeleton import Bone, Skeleton
from ...model.transforms import PIXEL, Y_UP, Array, compose
from .. import png
from ..cursor import Vector
from .cubes import cube_faces
from .faces import FaceSet, joined
from .geometry import Geometry, distinct_names
from .poly_mesh import poly_faces
from .space import FLIP, turn
from .texture_mesh import opaque_runs, run_cube


def faces_of(geometry: Geometry, textures: Sequence[Texture]) -> FaceSet:
    """Every face, given a texture for each of the geometry's materials."""
    size = np.array(geometry.texture_size, float)
    if not size.all():
        size = np.where(size > 0, size, png.pixels_of(textures[0]).shape[1::-1])
    numbers = {name: index for index, name in enumerate(geometry.materials)}
    groups, placements = geometry.groups, geometry.shape_placements
    cubes = [cube for group in groups for cube in group.cubes]
    owners = np.arange(len(groups)).repeat([len(group.cubes) for group in groups])
    face_sets = [cube_faces(cubes, owners, placements[owners], size, numbers)]
    triangles = 2 * len(face_sets[0].faces)
    runs_of = cache(lambda texture: opaque_runs(png.pixels_of(texture), size))
    for index, group in enumerate(groups):
        if group.poly_mesh:
            face_sets.append(poly_faces(group.poly_mesh, index, placements[index], size))
            triangles += len(group.poly_mesh.faces) + int(np.count_nonzero(np.diff(group.poly_mesh.faces[:, 2:])))
            limits.TRIANGLES.enforce(triangles, "The model")
        for sprite in group.texture_meshes:
            runs = runs_of(textures[numbers[sprite.material]])
            triangles += 12 * len(runs)
            limits.TRIANGLES.enforce(triangles, "The model")
            cubes = [run_cube(run, sprite.material) for run in runs.tolist()]
            face_sets.append(
                cube_faces(cubes, np.full(len(runs), index), placements[index] @ sprite.matrix, size, numbers)
            )
    return joined(face_sets)


def skeleton_of(geometry: Geometry) -> Skeleton:
    """Each bone stands on its pivot with the axes that it has in Blockbench, so one that is not turned points up."""
    groups = geometry.groups
    rests = _in_blender(geometry.placements, [group.pivot for group in groups])
    return Skeleton(
        tuple(
            Bone(group.name, None if group.parent is None else groups[group.parent].name, rest)
            for group, rest in zip(groups, rests, strict=True)
        )
    )


def rigid_mesh(geometry: Geometry, face_set: FaceSet, materials: Sequence[Material]) -> Mesh:
    """A mesh with one piece for each bone, weighted wholly to that bone."""
    names = tuple(group.name for group in geometry.groups)
    mesh, vertices = face_set.to_mesh(materials, face_set.owners, names)
    return replace(mesh, joints=face_set.owners[vertices, None], weights=np.ones((len(vertices), 1)), bones=names)


def locators_of(geometry: Geometry) -> tuple[Locator, ...]:
    """The geometry's locators. One with no rotation gets Blender's axes."""
    found = [(index, point) for index, group in enumerate(geometry.groups) for point in group.points]
    if not found:
        return ()
    owners, points = zip(*found, strict=True)
    offsets = [point.offset for point in points]
    turned = geometry.placements[list(owners)] @ turn([point.rotation for point in points], offsets)
    bones = (geometry.groups[owner].name for owner in owners)
    return tuple(
        map(Locator, distinct_names(point.name for point in points), bones, _in_blender(turned, offsets) @ Y_UP)
    )


def _in_blender(placements: Array, points: Sequence[Vector]) -> Array:
    matrices: Array = Y_UP.T @ placements @ compose(np.array(points) * FLIP)
    matrices[:, :3, 3] *= PIXEL
    return matrices
