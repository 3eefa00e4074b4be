"""The surfaces that parts are made of, and a painter that puts one on any mesh."""

from dataclasses import dataclass, replace

import numpy as np

from ..model import limits
from ..model.material import NO_TINT, Material, Texture, to_hex
from ..model.mesh import Mesh, face_vectors
from ..model.transforms import PIXEL, Array
from ..rigging.face_texels import face_texels
from ..rigging.unwrap import FLAT, smooth_faces, unwrap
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
        if not grey:
            return colours
        brightness = colours @ _LUMA
        greys = np.rint(brightness * max(_GREY_BASE, *colours[Tone.BASE].tolist()) / brightness[Tone.BASE]).clip(0, 255)
        return greys.astype(np.uint8)[:, None].repeat(3, 1)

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
        "Iron", "Grey metal with bright edges", patterns.metal, "34373F 565B66 7C828D 969CA6 BCC1C8 E8EBEE", True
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


def new_texture(mesh: Mesh, side: int, surface: str, grey: bool = False, keyholes: Array | None = None) -> Texture:
    """A square texture for an unwrapped mesh."""
    ground = np.full((side, side, 4), (*SURFACES[surface].tones(grey)[Tone.SHADE], 255), np.uint8)
    return Texture(paint_over(ground, mesh, surface, grey, keyholes))


def surfaced(
    mesh: Mesh, surface: str, *, channel: str = "", density: float = DENSITY, keyholes: Array | None = None
) -> Mesh:
    """The mesh unwrapped, with one material: the surface or, for a tint `channel`, its grey form.

    The mesh must be in the shape in which it is seen. `density` is in texels a pixel."""
    faces = smooth_faces(mesh.triangles, face_vectors(mesh.positions, mesh.triangles), FLAT)
    uvs, side = unwrap(mesh.positions, mesh.triangles, faces, density / PIXEL)
    limits.TEXTURE_SIDE.enforce(side, "At that density, the texture")
    mesh = replace(mesh, uvs=uvs, material_indices=np.zeros(len(uvs), int))
    texture = new_texture(mesh, side, surface, bool(channel), keyholes)
    tint = SURFACES[surface].tint if channel else NO_TINT
    return replace(mesh, materials=(Material(channel or SURFACES[surface].name, texture, tint=tint),))
