"""The blocks that starters are built of, measured in pixels, and the textured mesh that they make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from ..model.material import NO_TINT, Material, Texture, is_tint_channel
from ..model.mesh import Mesh, Piece, flat_normals, join
from ..model.names import opposite
from ..model.transforms import PIXEL, Array, apply, invert, unit
from ..rigging.unwrap import shelve
from .paints import Paint, SurfacePaint
from .surfaces import SURFACES, paint_over

_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_HALVES = [0, 1, 2, 0, 2, 3]

BOX_CORNERS = np.array([(x, y, z) for z in (-0.5, 0.5) for x, y in _SQUARE])
BOX_QUADS = np.array([(3, 2, 1, 0), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)])
"""The faces toward -Z, +Z, -Y, +X, +Y and -X."""


@dataclass(frozen=True, eq=False)
class Solid:
    """One closed loose part."""

    points: Array
    """(vertices, 3) in pixels."""
    quads: Array
    """(faces, 4) anticlockwise from outside."""
    paint: Paint | SurfacePaint
    weights: Mapping[str, ArrayLike] = field(default_factory=dict)
    """For each bone, one weight or (vertices,)."""

    def moved(self, matrix: Array) -> "Solid":
        reflects = np.linalg.det(matrix) < 0
        return replace(self, points=apply(matrix, self.points), quads=self.quads[:, ::-1] if reflects else self.quads)


def placing(centre: ArrayLike = (0, 0, 0), degrees: ArrayLike = (0, 0, 0)) -> Array:
    """A turn about x, then y, then z, and a move. Written out, since poses are built of thousands of these."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(degrees)).tolist(), np.cos(np.radians(degrees)).tolist()
    x, y, z = np.asarray(centre, float).tolist()
    return np.array(
        [
            (cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz, x),
            (cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz, y),
            (-sy, sx * cy, cx * cy, z),
            (0, 0, 0, 1),
        ]
    )


def box(paint: Paint | SurfacePaint, size: ArrayLike, centre: ArrayLike, degrees: ArrayLike = (0, 0, 0)) -> Solid:
    return Solid(BOX_CORNERS * np.asarray(size), BOX_QUADS, paint).moved(placing(centre, degrees))


def band(
    paint: Paint | SurfacePaint,
    size: ArrayLike,
    centre: ArrayLike,
    degrees: ArrayLike = (0, 0, 0),
    wall: float = 0.5,
    corner: float = 0,
) -> Solid:
    """A box with a hole along its own Z: a cuff, a belt or a link. `corner` is how much is cut off each of the four."""
    width, depth, height = np.asarray(size, float)
    # A wall as thick across a cut corner as along a side leaves less to cut inside.
    inner_corner = corner and corner - wall * (2 - np.sqrt(2))
    outer, inner = (width, depth, corner), (width - 2 * wall, depth - 2 * wall, inner_corner)
    loops = [_outline(z * height, *shape) for shape, z in ((outer, -0.5), (outer, 0.5), (inner, 0.5), (inner, -0.5))]
    return hoop(paint, *loops).moved(placing(centre, degrees))


def hoop(paint: Paint | SurfacePaint, *loops: Array) -> Solid:
    """A ring through four loops (corners, 3): up its outside, and down its inside."""
    return Solid(np.concatenate(loops), _walls(len(loops[0]), 4) % (4 * len(loops[0])), paint)


def tapered(paint: Paint | SurfacePaint, sections: Sequence[tuple[float, float, float]], centre: ArrayLike) -> Solid:
    """A closed shell through rectangles, each given as its width, depth and height, from the bottom up."""
    return lofted(paint, [_outline(height, width, depth) for width, depth, height in sections]).moved(placing(centre))


def lofted(paint: Paint | SurfacePaint, loops: Sequence[Array]) -> Solid:
    """A closed shell through loops (corners, 3), each anticlockwise seen from the next. Corners are even."""
    corners, storeys = len(loops[0]), len(loops) - 1
    cap = np.array([(i, i + 1, corners - 2 - i, corners - 1 - i) for i in range(corners // 2 - 1)])
    quads = np.vstack([cap[:, ::-1], cap + corners * storeys, _walls(corners, storeys)])
    return Solid(np.concatenate(loops), quads, paint)


def _outline(height: float, width: float, depth: float, corner: float = 0) -> Array:
    """(4, 3) or, with cut corners, (8, 3): a level rectangle, anticlockwise from above."""
    points = _SQUARE * (width, depth)
    if corner:
        toward_neighbours = np.stack([np.roll(_SQUARE, step, 0) - _SQUARE for step in (1, -1)], 1)
        points = (points[:, None] + corner * toward_neighbours).reshape(-1, 2)
    return np.column_stack([points, np.full(len(points), height)])


def _walls(sides: int, storeys: int) -> Array:
    """(faces, 4): the quads between loops of points that follow one another."""
    ring = np.array([(i, (i + 1) % sides, (i + 1) % sides + sides, i + sides) for i in range(sides)])
    return np.concatenate([ring + sides * storey for storey in range(storeys)])


def on(bone: str, *solids: Solid) -> list[Solid]:
    return [replace(solid, weights={bone: 1}) for solid in solids]


def paired(solids: Sequence[Solid]) -> list[Solid]:
    """The solids and their mirror images, which follow the opposite bones."""
    flipped = [solid.moved(np.diag([-1.0, 1, 1, 1])) for solid in solids]
    return [*solids, *(replace(s, weights={opposite(bone): w for bone, w in s.weights.items()}) for s in flipped)]


def quad_mesh(points: Array, quads: Array, uvs: Array, material: Material, weights: Mapping[str, ArrayLike]) -> Mesh:
    """A flat-shaded mesh with no parts, from points in pixels and UVs (faces, 4, 2)."""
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


def as_part(name: str, meshes: Sequence[Mesh]) -> Mesh:
    mesh = join(meshes)
    return replace(mesh, pieces=(Piece(name, 0, len(mesh.positions)),))


def built(parts: Mapping[str, Sequence[Solid]], density: int) -> Mesh:
    """One mesh, with a texture for each material on which every face has a place of its own.

    `density` is in texels a pixel."""
    solids = [solid for part in parts.values() for solid in part]
    meshes: dict[Solid, Mesh] = {}
    for name in dict.fromkeys(solid.paint.material for solid in solids):
        own = [solid for solid in solids if solid.paint.material == name]
        material, uvs = _atlas(name, own, density)
        meshes |= {s: quad_mesh(s.points, s.quads, uv, material, s.weights) for s, uv in zip(own, uvs, strict=True)}
    return join([as_part(name, [meshes[solid] for solid in part]) for name, part in parts.items()])


def carried_to_rest(mesh: Mesh, skinning: Mapping[str, Array]) -> Mesh:
    """The mesh that takes this shape when it is posed."""
    back = invert(mesh.blended(skinning))
    positions = np.einsum("vjk,vk->vj", back[:, :3, :3], mesh.positions) + back[:, :3, 3]
    return replace(mesh, positions=positions, normals=flat_normals(positions, mesh.triangles))


def _flattened(corners: Array) -> Array:
    """(faces, 4, 2): each face laid out from (0, 0), with its long side across and its upper edge first."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    along = unit(first)
    down = unit(second - along * (second * along).sum(1, keepdims=True))
    down *= np.where(down[:, 2:].round(6) > 0, -1, 1)
    flat = np.einsum("fck,fak->fca", corners, np.stack([along, down], 1))
    flat = (flat - flat.min(1, keepdims=True)).round(4)
    width, height = flat.max(1).T
    return np.where((height > width)[:, None, None], flat[..., ::-1], flat)


def _atlas(name: str, solids: Sequence[Solid], density: int) -> tuple[Material, list[Array]]:
    """The solids' material, and the UVs (faces, 4, 2) of each."""
    faces = _flattened(np.concatenate([solid.points[solid.quads] for solid in solids])) * density
    paints = [solid.paint for solid in solids for _ in solid.quads]
    sizes = np.ceil(faces.max(1)).astype(int)
    # A border of one texel keeps a neighbour's colour from showing along the edges.
    places, side = shelve(sizes + 2)
    starts = np.cumsum([len(solid.quads) for solid in solids])[:-1]
    if isinstance(paints[0], SurfacePaint):  # stretched to whole texels, so that no edge is cut short
        faces *= (sizes / np.maximum(faces.max(1), 1e-9))[:, None]
    uvs = np.split((faces + places[:, None] + 1) / (side, -side) + (0, 1), starts)
    pixels, tint = np.zeros((side, side, 4), np.uint8), NO_TINT
    if isinstance(paints[0], Paint):
        pixels[:] = (*paints[0].colour, 255)
    for seed, (paint, (across, down), (left, top)) in enumerate(zip(paints, sizes, places, strict=True)):
        if isinstance(paint, Paint):
            tile = np.pad(paint.tile(down, across, seed), ((1, 1), (1, 1), (0, 0)), "edge")
            pixels[top : top + down + 2, left : left + across + 2] = tile
    for surface in dict.fromkeys(paint.surface for paint in paints if isinstance(paint, SurfacePaint)):
        own = [(s, uv) for s, uv in zip(solids, uvs, strict=True) if getattr(s.paint, "surface", "") == surface]
        points = np.concatenate([solid.points[solid.quads] for solid, _ in own]).reshape(-1, 3)
        quads = np.arange(len(points)).reshape(-1, 4)
        mesh = quad_mesh(points, quads, np.concatenate([uv for _, uv in own]), Material(name), {"": 1})
        keyholes = np.concatenate([_keyholes(solid) for solid, _ in own]).repeat(2)
        pixels = paint_over(pixels, mesh, surface, is_tint_channel(name), keyholes)
        tint = SURFACES[surface].tint if is_tint_channel(name) else NO_TINT
    pixels[..., 3] = 255
    return Material(name, Texture(pixels), tint=tint, surface=getattr(paints[0], "surface", "")), uvs


def _keyholes(solid: Solid) -> Array:
    """(faces,) True for those that have one."""
    if not (isinstance(solid.paint, SurfacePaint) and solid.paint.keyhole):
        return np.zeros(len(solid.quads), bool)
    areas = _flattened(solid.points[solid.quads]).max(1).prod(1).round(3)
    return areas == areas.max()
