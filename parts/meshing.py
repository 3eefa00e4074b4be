"""Makes a mesh of solids, with a place in one texture for each of their faces."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.material import Material
from ..model.mesh import Mesh, Piece, flat_normals, join
from ..model.transforms import PIXEL, Array, invert, unit
from ..rigging.unwrap import shelve
from ..surfaces.bare import INKED
from ..surfaces.painter import material_of, new_pixels
from ..surfaces.table import Finish
from .shapes import Solid, Stencil, Weights

_HALVES = [0, 1, 2, 0, 2, 3]
_BOUNDS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
_INK = (28, 24, 24, INKED)


def quad_mesh(points: Array, quads: Array, uvs: Array, material: Material, weights: Weights) -> Mesh:
    """A flat-shaded mesh with no pieces, from points in pixels and UVs (faces, 4, 2)."""
    positions, triangles = points * PIXEL, quads[:, _HALVES].reshape(-1, 3)
    shares = np.column_stack([np.broadcast_to(np.asarray(weight, float), len(points)) for weight in weights.values()])
    return Mesh(
        positions=positions,
        triangles=triangles,
        normals=flat_normals(positions, triangles),
        uvs=uvs[:, _HALVES].reshape(-1, 3, 2),
        material_indices=np.zeros(len(triangles), int),
        materials=(material,),
        joints=np.where(shares > 0, np.arange(len(weights)), 0),
        weights=shares,
        bones=tuple(weights),
    )


def as_piece(name: str, meshes: Sequence[Mesh]) -> Mesh:
    mesh = join(meshes)
    return replace(mesh, pieces=(Piece(name, 0, len(mesh.positions)),))


def carried_to_rest(mesh: Mesh, skinning: Mapping[str, Array]) -> Mesh:
    """The mesh that takes this shape when it is posed."""
    back = invert(mesh.blended(skinning))
    positions = np.einsum("vjk,vk->vj", back[:, :3, :3], mesh.positions) + back[:, :3, 3]
    return replace(mesh, positions=positions, normals=flat_normals(positions, mesh.triangles))


@dataclass(frozen=True, eq=False)
class Unwrapped:
    """Solids as one mesh that has UVs and is not painted yet."""

    mesh: Mesh
    side: int
    """Of its square texture."""
    stencils: Sequence[tuple[Array, Stencil]]
    """Each with the corners (4, 2) of its face's bounds in the texture, in texels from the top left."""

    @classmethod
    def of(cls, solids: Sequence[Solid]) -> "Unwrapped":
        counts = [len(solid.quads) for solid in solids]
        starts = np.cumsum([0, *counts])
        own = (np.arange(len(solid.quads)) if solid.patches is None else solid.patches for solid in solids)
        numbers = np.concatenate([patches + start for patches, start in zip(own, starts, strict=False)])
        _, firsts, patches = np.unique(numbers, return_index=True, return_inverse=True)
        flat, spans = _flattened(np.concatenate([solid.points[solid.quads] for solid in solids]), patches, firsts)

        density, inflation = np.repeat([(solid.density, solid.inflation) for solid in solids], counts, 0)[firsts].T
        sizes = np.maximum(np.floor((spans - 2 * inflation[:, None]) * density[:, None] + 0.501), 1).astype(int)
        stencils = {
            start + face: rows
            for solid, start in zip(solids, starts, strict=False)
            for face, rows in solid.stencils.items()
        }
        for face, rows in stencils.items():
            is_across = np.abs(flat[face, 1] - flat[face, 0]).argmax() == 0
            sizes[patches[face]] = (len(rows[0]), len(rows)) if is_across else (len(rows), len(rows[0]))
        # A border of one texel keeps a neighbour's colour from showing along the edges.
        places, side = shelve(sizes + 2)
        texels = flat * (sizes / np.maximum(spans, 1e-9))[patches, None] + places[patches, None] + 1
        mesh = _joined(solids, texels / (side, -side) + (0, 1))
        bounds = (places + 1)[:, None] + sizes[:, None] * _BOUNDS
        return cls(mesh, side, [(bounds[patches[face]], rows) for face, rows in stencils.items()])

    def painted(self, finish: Finish) -> Material:
        pixels = new_pixels(self.mesh, self.side, finish)
        for (origin, right, _, top), rows in self.stencils:
            letters = np.array([list(row) for row in rows])[::-1]
            up, across = (np.indices(letters.shape) + 0.5) / np.reshape(letters.shape, (2, 1, 1))
            x, y = (origin + across[..., None] * (right - origin) + up[..., None] * (top - origin)).astype(int).T
            pixels[y[letters.T == " "], x[letters.T == " "], 3] = 0
            pixels[y[letters.T == "#"], x[letters.T == "#"]] = _INK
            is_tone = np.char.isdigit(letters.T)
            pixels[y[is_tone], x[is_tone], :3] = finish.tones[letters.T[is_tone].astype(int)]
        return material_of(pixels, finish)


def _flattened(corners: Array, patches: Array, firsts: Array) -> tuple[Array, Array]:
    """Each face's corners (faces, 4, 2) in its patch's plane, from (0, 0), and each patch's size (patches, 2)."""
    first, second = corners[firsts, 1] - corners[firsts, 0], corners[firsts, 3] - corners[firsts, 0]
    along = unit(first)
    down = unit(along * (second * along).sum(1, keepdims=True) - second)
    flat = np.einsum("fck,fak->fca", corners, np.stack([along, down], 1)[patches])
    low, high = np.full((len(firsts), 2), np.inf), np.full((len(firsts), 2), -np.inf)
    np.minimum.at(low, patches, flat.min(1))
    np.maximum.at(high, patches, flat.max(1))
    return (flat - low[patches, None]).round(4), (high - low).round(4)


def _joined(solids: Sequence[Solid], uvs: Array) -> Mesh:
    starts = np.cumsum([0, *(len(solid.points) for solid in solids)])
    weights = {bone: np.zeros(starts[-1]) for solid in solids for bone in solid.weights}
    for solid, start in zip(solids, starts, strict=False):
        for bone, weight in solid.weights.items():
            weights[bone][start : start + len(solid.points)] = weight
    quads = np.concatenate([solid.quads + start for solid, start in zip(solids, starts, strict=False)])
    used = {bone: own for bone, own in weights.items() if own.any()}
    return quad_mesh(np.concatenate([solid.points for solid in solids]), quads, uvs, Material(""), used)
