"""Meshes drawn as the game draws them: nearest texels, cut-out alpha, both sides, its lights, tints multiplied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..formats.png import pixels_of
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.game.assumptions import LEAST_ALPHA
from ..model.material import Material, from_hex
from ..model.mesh import Mesh
from ..model.transforms import Array, unit
from .camera import Camera, View
from .coverage import nearest

Tints = Mapping[str, object]
"""A definition's `tint_channels`: hex colours by the material's name."""
Texels = Callable[[Array, Array], Array]
"""Gives (n, 4) tinted texels, for n triangles and their corners' shares (3, n). Alpha is 0 or 1."""

_UNTEXTURED = np.full((1, 1, 4), (200, 200, 200, 255), np.uint8)
_AMBIENT, _LIGHT_POWER = 0.4, 0.6
_LIGHTS = unit(np.array([(0.2, -1, 0.7), (-0.2, -1, -0.7)]))
"""Toward Minecraft's two lights for entities: right, down and away, for a level viewer who looks north."""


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
        return texels(triangles, shares)[:, 3] >= LEAST_ALPHA

    points = camera.to_pixels(mesh.positions)
    hits = nearest(points, mesh.triangles, camera.size)
    lit = texels(hits.triangles, hits.shares)
    if (lit[:, 3] < LEAST_ALPHA).any():  # only a mesh that shows a hole pays for sampling what is hidden too
        hits = nearest(points, mesh.triangles, camera.size, solid)
        lit = texels(hits.triangles, hits.shares)

    shown, of_hit = _distinct(hits.triangles, len(mesh.triangles))
    tint_of = np.array([_tint(material, tints) for material in mesh.materials]).reshape(-1, 3)
    tinted = np.column_stack([tint_of[mesh.material_indices[shown]], np.ones(len(shown))])
    corners = _brightness(mesh.normals[shown], camera.view)
    factors = np.rint(tinted * corners[:, :1] * 256).astype(np.uint16).take(of_hit, 0)
    smooth = np.flatnonzero((np.ptp(corners, axis=1) > 1e-4)[of_hit])  # only these need their corners' light blended
    blended = np.einsum("nc,cn->n", corners[of_hit[smooth]], hits.shares[:, smooth]).clip(0, 1)
    factors[smooth] = np.rint(tinted[of_hit[smooth]] * blended[:, None] * 256)
    lit = (lit * factors >> 8).astype(np.uint8)
    lit[:, 3] = 255

    width, height = camera.size
    colours, depths = np.zeros(height * width, np.uint32), np.full(height * width, np.inf)
    colours[hits.pixels], depths[hits.pixels] = lit.view(np.uint32)[:, 0], hits.depths
    return Picture(colours.view(np.uint8).reshape(height, width, 4), depths.reshape(height, width))


def unlit(mesh: Mesh, tints: Tints) -> Texels:
    textures = [_texture(material) for material in mesh.materials]
    tint_of = np.array([_tint(material, tints) for material in mesh.materials]).reshape(-1, 3)

    def texels(triangles: Array, shares: Array) -> Array:
        found = _sample(mesh, textures, triangles, shares)
        colours = np.rint(found[:, :3] * tint_of[mesh.material_indices[triangles]])
        return np.column_stack([colours, found[:, 3] >= LEAST_ALPHA]).astype(int)

    return texels


def main_colour(material: Material, tints: Tints) -> Array:
    """(3,) the median of its texture, tinted. For a ready-made surface that is the main tone."""
    pixels = _texture(material)
    step = max(len(pixels) // 16, 1) | 1
    found = np.sort(pixels[::step, ::step, :3].reshape(-1, 3), 0)
    return np.rint(found[len(found) // 2] * _tint(material, tints))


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


def _brightness(normals: Array, view: View) -> Array:
    """(triangles, 3) from 0 to 1, at each corner. As in the game, the back of a face is lit like its front.

    The viewer looks north in every view, and it is the figure that turns."""
    facing = np.nan_to_num(normals, posinf=0, neginf=0) @ (_LIGHTS @ View(view.yaw).axes).T
    return np.minimum(_AMBIENT + _LIGHT_POWER * facing.clip(0).sum(2), 1).round(5)
