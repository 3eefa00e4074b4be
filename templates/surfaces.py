"""The surfaces that parts are made of, and a painter that puts one on any mesh."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..formats import png
from ..model.material import Material, Texture, to_hex
from ..model.mesh import Mesh
from ..model.transforms import Array
from ..rigging.face_texels import face_texels
from . import patterns
from .patterns import Pattern, Tone

DENSITY = 2
"""Texels a pixel. Twice the skin's, so that a strap has room for its stitches."""
INK = (22, 22, 22)
"""The colour of a keyhole. Painting leaves it alone, so that a padlock keeps its keyhole in another surface."""
_LUMA = np.array([0.299, 0.587, 0.114])
_GREY_BASE = 190
"""The least grey of a tintable surface's main tone, which leaves room for highlights."""
_NEIGHBOURS = ((-1, -1), (-1, 1), (1, -1), (1, 1), (-1, 0), (1, 0), (0, -1), (0, 1))


@dataclass(frozen=True)
class Surface:
    label: str
    help: str
    pattern: Pattern
    ramp: str
    """A hex colour for each `Tone`, darkest first."""
    is_metal: bool = False

    @property
    def name(self) -> str:
        """Of a material that has it."""
        return self.label.lower()

    def tones(self, grey: bool = False) -> Array:
        """(tones, 3) bytes. Grey ones have the same contrast with no colour, for the game to tint."""
        colours = np.frombuffer(bytes.fromhex(self.ramp), np.uint8).reshape(-1, 3)
        return self.greyed(colours) if grey else colours

    def greyed(self, colours: Array) -> Array:
        """Bytes (..., 3) without their colour, and brightened since a tint can only darken."""
        base = self.tones()[Tone.BASE]
        greys = np.rint(colours @ _LUMA * max(_GREY_BASE, *base.tolist()) / (base @ _LUMA)).clip(0, 255)
        return greys.astype(np.uint8)[..., None].repeat(3, -1)

    @property
    def tint(self) -> str:
        """The tint under which the greys look like the colours."""
        return to_hex(self.tones()[Tone.BASE] / self.tones(grey=True)[Tone.BASE])


# Saved files number these by their order, so a new one goes last.
SURFACES = {
    "LEATHER": Surface(
        "Leather", "Brown hide with stitched edges", patterns.leather, "2E1A14 4A2A1B 633A22 74462A 855433 B58A58"
    ),
    "IRON": Surface(
        "Iron", "Dark metal with bright edges", patterns.metal, "22252C 3A3F4A 4E5461 626977 868E9D C9CFD9", True
    ),
    "GOLD": Surface(
        "Gold", "Yellow metal with bright edges", patterns.metal, "6B3A0E A5650F D1931A E9B62C F8D957 FFF6B5", True
    ),
    "ROPE": Surface("Rope", "Twisted hemp", patterns.rope, "54391E 7A5A30 977542 B39158 CBAD72 E0C892"),
    "CLOTH": Surface("Cloth", "Woven linen with a hem", patterns.cloth, "7F7768 A59C8A C0B8A5 D0C9B7 DBD5C5 EAE6D9"),
    "WOOD": Surface("Wood", "Oak beams and planks", patterns.wood, "4C371E 6B4E2A 8C6A3A A07C46 B18D54 C29F64"),
}


def surface_items() -> list[tuple[str, str, str]]:
    """The choices of a Blender property."""
    return [(key, surface.label, surface.help) for key, surface in SURFACES.items()]


def paint_over(pixels: Array, mesh: Mesh, surface: str, grey: bool = False, keyholes: Array | None = None) -> Array:
    """A copy of a texture (height, width, 4), with a surface wherever an unwrapped mesh lies on it.

    Holes and keyholes stay. `keyholes` (triangles,) is True for the faces that get a new one."""
    painted = pixels.copy()
    if not mesh:
        return painted
    height, width, _ = pixels.shape
    at = face_texels(mesh.positions, mesh.triangles, mesh.uvs, (width, height))
    colours = SURFACES[surface].tones(grey)[SURFACES[surface].pattern(at)]
    # Each face's colours run one texel past its edge, so that nothing else shows at a seam.
    for down, right in (*_NEIGHBOURS, (0, 0)):
        painted[(at.rows + down).clip(0, height - 1), (at.columns + right).clip(0, width - 1), :3] = colours
    painted[(pixels[..., :3] == INK).all(2), :3] = INK
    if keyholes is not None:
        hole = keyholes[at.triangle] & patterns.keyhole(at)
        painted[at.rows[hole], at.columns[hole], :3] = INK
    return painted


def _in_tones(pixels: Array, surface: str, grey: bool = False) -> Array:
    """(height, width): True for the texels that have one of a surface's own colours."""
    return np.any([(pixels[..., :3] == tone).all(2) for tone in SURFACES[surface].tones(grey)], 0)


def is_painted_as(pixels: Array, surface: str) -> bool:
    """Whether most of a texture is still in that surface's colours."""
    return surface in SURFACES and bool(_in_tones(pixels, surface).mean() > 0.5)


def made_grey(pixels: Array, surface: str) -> Array:
    """A texture of a surface in its grey form. Paint that was added to it keeps its brightness."""
    grey = pixels.copy()
    grey[..., :3] = SURFACES[surface].greyed(pixels[..., :3])
    grey[(pixels[..., :3] == INK).all(2), :3] = INK
    return grey


def resurfaced(mesh: Mesh, material: Material, surface: str) -> Material:
    """One of a mesh's materials in another surface. Paint that the artist has added to a surface stays."""
    chosen = np.array([own is material for own in mesh.materials])[mesh.material_indices]
    faces = replace(mesh, triangles=mesh.triangles[chosen], uvs=mesh.uvs[chosen])
    pixels = png.pixels_of(material.texture or Texture.plain(255))
    painted = paint_over(pixels, faces, surface, material.tintable)
    if material.surface:
        is_added = ~_in_tones(pixels, material.surface, material.tintable)
        painted[is_added] = pixels[is_added]
    name = material.name if material.tintable else SURFACES[surface].name
    return replace(material, name=name, texture=Texture(painted), surface=surface)


def new_texture(mesh: Mesh, side: int, surface: str, grey: bool = False) -> Texture:
    """A square texture for an unwrapped mesh."""
    ground = np.full((side, side, 4), (*SURFACES[surface].tones(grey)[Tone.SHADE], 255), np.uint8)
    return Texture(paint_over(ground, mesh, surface, grey))


@cache
def swatch(surface: str) -> Array:
    """(8, 8, 4): a sample, for a button."""
    corners, halves = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float), np.array([(0, 1, 2), (0, 2, 3)])
    return png.pixels_of(new_texture(Mesh(np.insert(corners, 1, 0, 1), halves, uvs=corners[halves]), 8, surface))
