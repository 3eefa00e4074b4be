"""Meshes drawn as the game draws them: nearest texels, cut-out alpha, both sides, flat light, tints multiplied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..formats.png import pixels_of
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.material import Material, from_hex
from ..model.mesh import Mesh, face_vectors
from ..model.transforms import Array, unit
from .camera import Camera
from .coverage import nearest

Tints = Mapping[str, object]
"""A definition's `tint_channels`: hex colours by the material's name."""

_UNTEXTURED = np.full((1, 1, 4), (200, 200, 200, 255), np.uint8)
_LEAST_ALPHA = 128
_AMBIENT = 0.56
_LIGHT = np.array([-0.18, -0.36, -0.32])
"""Toward a lamp above the viewer's left shoulder, along the view's axes."""


@dataclass(frozen=True, eq=False)
class Picture:
    colours: Array
    """(height, width, 4) bytes, top row first. Alpha is 0 or 255."""
    depths: Array
    """(height, width) in pixels; infinite where there is nothing."""


def tints_of(asset: Asset) -> Tints:
    return asset.value("tint_channels", dict) or {}


def drawable_points(mesh: Mesh) -> Array:
    """(n, 3): the vertices that a picture has to hold."""
    return mesh.positions[mesh.used & np.isfinite(mesh.positions).all(1)]


def render(mesh: Mesh, tints: Tints, camera: Camera) -> Picture:
    textures = [_texture(material) for material in mesh.materials]

    def texels(triangles: Array, shares: Array) -> Array:
        return _sample(mesh, textures, triangles, shares)

    def solid(triangles: Array, shares: Array) -> Array:
        return texels(triangles, shares)[:, 3] >= _LEAST_ALPHA

    points = camera.to_pixels(mesh.positions)
    hits = nearest(points, mesh.triangles, camera.size)
    lit = texels(hits.triangles, hits.shares)
    if (lit[:, 3] < _LEAST_ALPHA).any():  # only a mesh that shows a hole pays for sampling what is hidden too
        hits = nearest(points, mesh.triangles, camera.size, solid)
        lit = texels(hits.triangles, hits.shares)

    shown, of_hit = _distinct(hits.triangles, len(mesh.triangles))
    tint_of = np.array([_tint(material, tints) for material in mesh.materials]).reshape(-1, 3)
    factors = tint_of[mesh.material_indices[shown]] * _brightness(points, mesh.triangles[shown])[:, None]
    factors = np.rint(np.column_stack([factors, np.ones(len(shown))]) * 256).astype(np.uint16)
    lit = (lit * factors.take(of_hit, 0) >> 8).astype(np.uint8)
    lit[:, 3] = 255

    width, height = camera.size
    colours, depths = np.zeros(height * width, np.uint32), np.full(height * width, np.inf)
    colours[hits.pixels], depths[hits.pixels] = lit.view(np.uint32)[:, 0], hits.depths
    return Picture(colours.view(np.uint8).reshape(height, width, 4), depths.reshape(height, width))


def _distinct(numbers: Array, count: int) -> tuple[Array, Array]:
    """As np.unique with the inverse, for numbers below `count`, without its sorting."""
    present = np.zeros(count, bool)
    present[numbers] = True
    return np.flatnonzero(present), np.cumsum(present)[numbers] - 1


def _texture(material: Material) -> Array:
    try:
        return pixels_of(material.texture) if material.texture else _UNTEXTURED
    except TiedUpError:  # the checks report a damaged picture, and the shape is still worth seeing
        return _UNTEXTURED


def _tint(material: Material, tints: Tints) -> Array:
    colour = from_hex(tints.get(material.name)) if material.tintable else None
    return np.ones(3) if colour is None else colour


def _sample(mesh: Mesh, textures: Sequence[Array], triangles: Array, shares: Array) -> Array:
    """(n, 4) bytes: the texel at a point of each of n triangles. Textures repeat."""
    uv = np.einsum("nci,cn->in", mesh.uvs.take(triangles, 0), shares, order="C")
    with np.errstate(invalid="ignore"):  # a UV that is not a number comes out as 0
        u, v = np.rint(uv * 2**20).astype(np.int64) & (2**20 - 1)
    materials = mesh.material_indices.take(triangles)
    found = np.zeros(len(triangles), np.uint32)
    for index in np.flatnonzero(np.bincount(materials)):
        height, width, _ = textures[index].shape
        chosen = np.flatnonzero(materials == index)
        places = (height - 1 - (v[chosen] * height >> 20)) * width + (u[chosen] * width >> 20)
        found[chosen] = textures[index].reshape(-1, 4).take(places, 0).view(np.uint32)[:, 0]
    return found[:, None].view(np.uint8)


def _brightness(points: Array, triangles: Array) -> Array:
    """(triangles,) from 0 to 1, for the side that the viewer sees."""
    normals = unit(face_vectors(points.T, triangles))
    facing = np.where(normals[:, 2] > 0, -1, 1)
    return np.clip(_AMBIENT + normals @ _LIGHT * facing, _AMBIENT - 0.1, 1)
