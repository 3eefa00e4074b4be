"""Meshes drawn as the game draws them: nearest texels, cut-out alpha, both sides, its lights, tints multiplied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..formats.png import pixels_of
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.game.assumptions import LEAST_ALPHA
from ..model.material import Material, from_hex
from ..model.mesh import Mesh, face_vectors
from ..model.transforms import Array, unit
from ..rigging.unwrap import mesh_islands
from .camera import Camera, View
from .coverage import Spots, nearest

Tints = Mapping[str, object]
"""A definition's `tint_channels`: hex colours by the material's name."""
Texels = Callable[[Spots], Array]
"""Gives (spots, 4) tinted texels. Alpha is 0 or 1."""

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


def closed_faces(poses: Sequence[Mesh]) -> Array:
    """(triangles,) True for those of an island that faces outward and has no gap, in some poses of one mesh."""
    if not (mesh := poses[0]):
        return np.zeros(0, bool)
    places = np.nan_to_num(np.hstack([pose.positions for pose in poses])).round(5) + 0.0
    joined = np.unique(places, axis=0, return_inverse=True)[1].ravel()[mesh.triangles]
    starts, ends, count = joined.ravel(), joined[:, [1, 2, 0]].ravel(), len(places)
    edges = np.unique(np.minimum(starts, ends) * count + np.maximum(starts, ends), return_inverse=True)[1]
    is_gap = np.bincount(edges, np.sign(ends - starts))[edges] != 0
    islands = mesh_islands(count, joined)[joined[:, 0]]
    volumes = (mesh.positions[mesh.triangles[:, 0]] * face_vectors(mesh.positions, mesh.triangles)).sum(1)
    return ((np.bincount(islands.repeat(3), is_gap) == 0) & (np.bincount(islands, volumes) > 1e-9))[islands]


def render(mesh: Mesh, tints: Tints, camera: Camera, closed: Array | None = None) -> Picture:
    """With the mesh's `closed_faces` it is quicker, since their backs are hidden unless a texture has holes."""
    textures = [_texture(material) for material in mesh.materials]

    def solid(spots: Spots) -> Array:
        return _sample(mesh, textures, spots)[:, 3] >= LEAST_ALPHA

    points = camera.to_pixels(mesh.positions)
    shown = mesh.triangles
    if closed is not None:  # a triangle is left out by shrinking it to a point, so that the others keep their numbers
        is_hidden = closed & (face_vectors(mesh.positions, shown) @ camera.view.axes[2] > 0)
        shown = np.where(is_hidden[:, None], 0, shown)
    hits = nearest(points, shown, camera.size)
    lit = _sample(mesh, textures, hits)
    if (lit[:, 3] < LEAST_ALPHA).any():  # only a mesh that shows a hole pays for sampling what is hidden too
        hits = nearest(points, mesh.triangles, camera.size, solid)
        lit = _sample(mesh, textures, hits)

    tinted = np.array([(*_tint(material, tints), 1) for material in mesh.materials]).reshape(-1, 4)
    tinted, corners = tinted[mesh.material_indices], _brightness(mesh.normals, camera.view)
    factors = np.rint(tinted * corners[:, :1] * 256).astype(np.uint16).take(hits.triangles, 0)
    if (is_smooth := (np.abs(corners - corners[:, [1, 2, 0]]) > 1e-4).any(1)).any():
        smooth = np.flatnonzero(is_smooth[hits.triangles])  # only these need their corners' light blended
        blended = hits[smooth].blended(corners).clip(0, 1)
        factors[smooth] = np.rint(tinted[hits.triangles[smooth]] * blended[:, None] * 256)
    factors *= lit
    factors >>= 8
    lit = factors.astype(np.uint8)
    lit[:, 3] = 255

    width, height = camera.size
    colours, depths = np.zeros(height * width, np.uint32), np.full(height * width, np.inf)
    colours[hits.pixels], depths[hits.pixels] = lit.view(np.uint32)[:, 0], hits.depths
    return Picture(colours.view(np.uint8).reshape(height, width, 4), depths.reshape(height, width))


def unlit(mesh: Mesh, tints: Tints) -> Texels:
    textures = [_texture(material) for material in mesh.materials]
    tint_of = np.array([_tint(material, tints) for material in mesh.materials]).reshape(-1, 3)

    def texels(spots: Spots) -> Array:
        found = _sample(mesh, textures, spots)
        colours = np.rint(found[:, :3] * tint_of[mesh.material_indices[spots.triangles]])
        return np.column_stack([colours, found[:, 3] >= LEAST_ALPHA]).astype(int)

    return texels


def main_colour(material: Material, tints: Tints) -> Array:
    """(3,) the median of its texture, tinted. For a ready-made surface that is the main tone."""
    pixels = _texture(material)
    step = max(len(pixels) // 16, 1) | 1
    found = np.sort(pixels[::step, ::step, :3].reshape(-1, 3), 0)
    return np.rint(found[len(found) // 2] * _tint(material, tints))


def _texture(material: Material) -> Array:
    try:
        return pixels_of(material.texture) if material.texture else _UNTEXTURED
    except TiedUpError:  # the checks report a damaged picture, and the shape is still worth seeing
        return _UNTEXTURED


def _tint(material: Material, tints: Tints) -> Array:
    colour = from_hex(tints.get(material.name)) if material.tintable else None
    return np.ones(3) if colour is None else colour


def _sample(mesh: Mesh, textures: Sequence[Array], spots: Spots) -> Array:
    """(spots, 4) bytes: the texel at each. Textures repeat."""
    with np.errstate(invalid="ignore"):  # a UV that is not a number comes out as 0
        u, v = (np.rint(spots.blended(mesh.uvs[..., i] * 2**20)).astype(np.int64) & (2**20 - 1) for i in range(2))
    sizes = np.array([texture.shape[:2] for texture in textures], np.int64).reshape(-1, 2)
    materials = mesh.material_indices.astype(np.intp)[spots.triangles]
    heights, widths = sizes[:, 0].take(materials), sizes[:, 1].take(materials)
    places = (heights - 1 - (v * heights >> 20)) * widths + (u * widths >> 20)
    texels = [np.ascontiguousarray(texture).view(np.uint32).ravel() for texture in textures]
    if (counts := sizes.prod(1)).sum() <= 16 * len(places) and texels:  # joining them is then quicker than choosing
        found = np.concatenate(texels)[places + (np.cumsum(counts) - counts)[materials]]
    else:
        found = np.zeros(len(places), np.uint32)
        for index in np.flatnonzero(np.bincount(materials)):
            chosen = np.flatnonzero(materials == index)
            found[chosen] = texels[index][places[chosen]]
    return found[:, None].view(np.uint8)


def _brightness(normals: Array, view: View) -> Array:
    """(triangles, 3) from 0 to 1, at each corner. As in the game, the back of a face is lit like its front.

    The viewer looks north in every view, and it is the figure that turns."""
    usable = np.where(np.isfinite(normals), normals, 0).reshape(-1, 3)
    first, second = np.maximum(_LIGHTS @ View(view.yaw).axes @ usable.T, 0)
    return np.minimum(_AMBIENT + _LIGHT_POWER * (first + second), 1).round(5).reshape(-1, 3)
