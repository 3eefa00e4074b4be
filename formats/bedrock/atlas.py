"""A geometry has one texture, so a mesh's materials are laid side by side."""

import numpy as np

from ...model import limits
from ...model.material import Texture
from ...model.mesh import Mesh
from ...model.transforms import Array
from ...rigging.unwrap import shelve
from .. import png

_WHITE = Texture.plain(255)
_SLACK = 1e-4


def atlas_of(mesh: Mesh) -> tuple[bytes, Array]:
    """One PNG file, and the mesh's UVs (triangles, 3, 2) as its texels from the top left."""
    uvs = mesh.uvs * (1, -1) + (0, 1)
    users: dict[bytes, Array] = {}
    for index in np.unique(mesh.material_indices):
        material, chosen = mesh.materials[index], mesh.material_indices == index
        file = png.file_of(material.texture or _WHITE)
        users[file] = users.get(file, False) | chosen
        if not (material.needs_uv and material.texture) and _is_plain(png.decode(file)):
            uvs[chosen] = 0.5
    if len(users) == 1:
        return file, uvs * png.size_of(file)

    # A texture that repeats is written out as often as its UVs reach, since it now has neighbours.
    firsts = [np.floor(uvs[chosen].min((0, 1)) + _SLACK) for chosen in users.values()]
    lasts = [np.ceil(uvs[chosen].max((0, 1)) - _SLACK) for chosen in users.values()]
    repeats = np.maximum(np.subtract(lasts, firsts), 1)
    extents = repeats * [png.size_of(file) for file in users]
    limits.TEXTURE_SIDE.enforce(extents.max(), "A texture, repeated as far as its UVs reach,")
    corners, side = shelve(extents.astype(int))
    limits.TEXTURE_SIDE.enforce(side, "The atlas of all the textures")
    pixels = np.zeros((side, side, 4), np.uint8)
    for (file, chosen), first, (across, down), (x, y) in zip(
        users.items(), firsts, repeats.astype(int), corners, strict=True
    ):
        tiles = np.tile(png.decode(file), (down, across, 1))
        pixels[y : y + tiles.shape[0], x : x + tiles.shape[1]] = tiles
        uvs[chosen] = (uvs[chosen] - first) * png.size_of(file) + (x, y)
    return png.encode(pixels), uvs


def _is_plain(pixels: Array) -> bool:
    return bool((pixels == pixels[0, 0]).all())
