"""Paints a surface on any unwrapped mesh, so that its pattern follows each face."""

from dataclasses import replace
from functools import cache

import numpy as np

from ..formats import png
from ..model.material import Material, Texture
from ..model.mesh import Mesh
from ..model.transforms import Array
from ..rigging.face_texels import face_texels
from . import bare
from .ramps import Tone
from .table import Finish, Surface

_NEIGHBOURS = ((-1, -1), (-1, 1), (1, -1), (1, 1), (-1, 0), (1, 0), (0, -1), (0, 1))


def paint_over(pixels: Array, mesh: Mesh, finish: Finish) -> Array:
    """A copy of a texture (height, width, 4), with a surface wherever the mesh lies on it. Its alpha stays."""
    painted = pixels.copy()
    if not mesh:
        return painted
    height, width, _ = pixels.shape
    at = face_texels(mesh.positions, mesh.triangles, mesh.uvs, (width, height))
    colours = finish.tones[finish.surface.value.pattern(at)]
    # Each face's colours run one texel past its edge, so that nothing else shows at a seam.
    shown = np.full(height * width, -1)
    rows, columns = (
        {step: (own + step).clip(0, side - 1) for step in (-1, 0, 1)}
        for own, side in ((at.rows, height), (at.columns, width))
    )
    for down, right in (*_NEIGHBOURS, (0, 0)):
        shown[rows[down] * width + columns[right]] = np.arange(len(colours))
    places = np.flatnonzero(shown >= 0)
    painted.reshape(-1, 4)[places, :3] = colours.take(shown[places], 0)
    return painted


def new_pixels(mesh: Mesh, side: int, finish: Finish) -> Array:
    """A square texture for an unwrapped mesh."""
    return paint_over(np.full((side, side, 4), (*finish.tones[Tone.BASE], 255), np.uint8), mesh, finish)


def material_of(pixels: Array, finish: Finish) -> Material:
    """A material that shows a freshly painted texture, and remembers it as its bare form."""
    texture, surface = Texture(bare.shown(pixels)), finish.surface.name
    return Material(finish.material_name, texture, tint=finish.tint, surface=surface, bare=bare.as_text(pixels))


def resurfaced(mesh: Mesh, material: Material, finish: Finish) -> Material:
    """One of a mesh's materials in another finish. Holes, keyholes and the artist's paint on a surface stay."""
    chosen = np.array([own is material for own in mesh.materials])[mesh.material_indices]
    faces = replace(mesh, triangles=mesh.triangles[chosen], uvs=mesh.uvs[chosen])
    pixels = png.pixels_of(material.texture or Texture.plain(255))
    ground = pixels.copy()
    ground[..., :3] = finish.tones[Tone.BASE]  # for faces that cover no texel, as those without a UV map do
    painted = paint_over(ground, faces, finish)
    if material.bare:
        beneath = bare.bare_under(pixels, material.bare)
        kept = bare.is_painted(pixels, beneath) | (beneath[..., 3] == bare.INKED)
        painted[kept] = pixels[kept]
    return replace(material, name=finish.material_name, texture=Texture(painted), surface=finish.surface.name, bare="")


@cache
def swatch(surface: Surface) -> Array:
    """(8, 8, 4): a sample, for a button."""
    corners, halves = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float), np.array([(0, 1, 2), (0, 2, 3)])
    return new_pixels(Mesh(np.insert(corners, 1, 0, 1), halves, uvs=corners[halves]), 8, Finish(surface))
