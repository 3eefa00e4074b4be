"""A glTF material's whole base colour as one repeating texture, which is all that the game draws."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.material import Material, Texture, to_bytes, to_linear, to_srgb
from ...model.mesh import Mesh
from ...model.transforms import Array, near
from .. import png
from ..cursor import Cursor
from .colour_atlas import ColourAtlas
from .document import SOURCE, Document
from .foreign import TEXTURE_TRANSFORM
from .materials import JpegMaterial

_REPEAT, _CLAMP, _MIRROR = 10497, 33071, 33648
_NOTHING = Cursor({}, SOURCE)
_WHITE = np.ones(4)
_HAIR = 1e-3
"""How far UVs may pass an image's edge and still count as on it."""


@dataclass
class Looks:
    decode: Callable[[bytes], Texture]
    notes: list[str]
    keeps_alpha: bool
    """True for a file that was made for the game, which cuts holes whatever the alpha mode says."""
    atlases: list[ColourAtlas] = field(default_factory=list)
    """Those that `applied` has laid out, which must still be painted."""
    _pixels: dict[object, Array | None] = field(default_factory=dict)
    _made: dict[object, Material] = field(default_factory=dict)
    _replaced: set[Material] = field(default_factory=set)

    def applied(
        self,
        mesh: Mesh,
        document: Document,
        entry: Cursor | None,
        uv_set: Callable[[int], Array | None],
        colours: Array | None,
    ) -> Mesh:
        """One primitive's mesh, given its material's entry, and its corners' UVs and linear colours as in the file."""
        entry, (material,) = entry or _NOTHING, mesh.materials
        if max(entry["emissiveFactor"].vector()) > 0:
            self.notes.append(f"{material.name} glows, which the game cannot show.")
        use, stated_factor = document.base_colour(entry)
        factor = np.array(stated_factor.vector((1, 1, 1, 1))) if use else _WHITE
        if colours is not None and near(colours, colours[0, 0], 1e-3):
            factor, colours = factor * colours[0, 0], None
        uvs = _transformed(use, uv_set) if use else None
        if uvs is not None and np.isfinite(uvs).all():
            sampler = use["index"].follow(document.textures)["sampler"]
            wraps = sampler.follow(document.top["samplers"].objects()) if sampler else _NOTHING
            material, uvs = self._unwrapped(
                material, uvs, [wraps[axis].integer(_REPEAT) for axis in ("wrapS", "wrapT")]
            )
            mesh = replace(mesh, uvs=uvs * (1, -1) + (0, 1))
        is_opaque = not self.keeps_alpha and entry["alphaMode"].text("OPAQUE") == "OPAQUE"
        material = self._tinted(material, factor, is_opaque)
        if colours is None or (pixels := self._pixels_of(material)) is None:
            return replace(mesh, materials=(material,))
        colours = np.nan_to_num(np.maximum(colours, (0, 0, 0, is_opaque)))
        atlas = ColourAtlas(pixels, np.nan_to_num(mesh.uvs), colours, is_plain=not use)
        self.atlases.append(atlas)
        self.notes.append(f"The vertex colours on {material.name} were baked into a texture, with new UVs.")
        baked = Material(material.name, Texture(atlas.pixels), source=material.source)
        return replace(mesh, uvs=atlas.uvs, materials=(baked,))

    def _pixels_of(self, material: Material) -> Array | None:
        texture = material.texture
        if texture and texture.pixels is not None:
            return texture.pixels
        file = material.jpeg if isinstance(material, JpegMaterial) else texture.png if texture else None
        if file and file not in self._pixels:
            try:
                self._pixels[file] = png.pixels_of(self.decode(file))
            except FormatError:  # it stays as it is, and is named when the asset is made
                self._pixels[file] = None
        return self._pixels.get(file)

    def _remade(self, material: Material, change: object, make: Callable[[Array], Array]) -> Material:
        """The material with changed pixels, or itself if they stay the same. Each `change` is made only once."""
        if (material, change) not in self._made:
            pixels = self._pixels_of(material)
            new = None if pixels is None else make(pixels)
            is_same = pixels is None or new is None or np.array_equal(new, pixels)
            # The first texture that is made of a material takes the place of its own, which was counted.
            counted = 0 if pixels is None or material in self._replaced else pixels.size
            self._replaced.add(material)
            limits.IMPORT_TEXELS.spend(0 if new is None else (new.size - counted) // 4, "The GLB")
            remade = Material(material.name, Texture(new), material.needs_uv, material.source)
            self._made[material, change] = material if is_same else remade
        return self._made[material, change]

    def _tinted(self, material: Material, factor: Array, is_opaque: bool) -> Material:
        def tinted(pixels: Array) -> Array:
            shades = np.arange(256)[:, None] / 255
            table = to_bytes(
                np.hstack([to_srgb(to_linear(shades) * factor[:3]), np.maximum(shades * factor[3], is_opaque)])
            )
            return table[pixels, np.arange(4)]

        is_as_it_is = near(factor, _WHITE) and not (is_opaque and _may_be_clear(material))
        return material if is_as_it_is else self._remade(material, (*factor.round(4).tolist(), is_opaque), tinted)

    def _unwrapped(self, material: Material, uvs: Array, wraps: list[int]) -> tuple[Material, Array]:
        """Where UVs leave an image that does not repeat, the image is extended to what shows there."""
        low, high = np.floor(uvs.min((0, 1)) + _HAIR).clip(max=0), np.ceil(uvs.max((0, 1)) - _HAIR).clip(min=1)
        leaves = (low < 0) | (high > 1)
        mirrors, clamps = (leaves & np.equal(wraps, mode) for mode in (_MIRROR, _CLAMP))
        if not (mirrors | clamps).any() or (pixels := self._pixels_of(material)) is None:
            return material, uvs
        low, high = np.where(clamps, low, 0), np.where(clamps, high, 1 + mirrors)
        size = np.array(pixels.shape[1::-1])
        if ((high - low) * size).max() > limits.TEXTURE_SIDE.most:
            self.notes.append(f"The texture of {material.name} does not repeat, but in the game it will.")
            return material, uvs

        def extended(image: Array) -> Array:
            for axis, wrap in enumerate(wraps):
                margins = [(0, 0)] * 3
                margins[1 - axis] = (int(-low[axis] * size[axis]), int((high[axis] - 1) * size[axis]))
                image = np.pad(image, margins, "symmetric" if wrap == _MIRROR else "edge")
            return image

        return self._remade(material, (*low.tolist(), *high.tolist(), *wraps), extended), (uvs - low) / (high - low)


def _may_be_clear(material: Material) -> bool:
    """Whether its texture may have transparent texels. The file's header tells, without decoding."""
    file = material.texture and material.texture.png
    return material.texture is not None and (not file or bool(file[25] & 4) or b"tRNS" in file)


def _transformed(use: Cursor, uv_set: Callable[[int], Array | None]) -> Array | None:
    """The UVs after any texture transform, counted from the image's top left as in glTF."""
    transform = use["extensions"][TEXTURE_TRANSFORM]
    uvs = uv_set((transform["texCoord"] or use["texCoord"]).integer(0))
    if uvs is None or not transform:
        return uvs
    cosine, sine = np.cos(transform["rotation"].number()), np.sin(transform["rotation"].number())
    turn = np.array([[cosine, -sine], [sine, cosine]])
    return (uvs * transform["scale"].vector((1, 1))) @ turn + transform["offset"].vector((0, 0))
