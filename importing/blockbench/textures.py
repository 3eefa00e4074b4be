"""The pictures that an imported model is given."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...formats import png
from ...formats.bedrock.geometry import Geometry
from ...model import limits
from ...model.material import Texture
from ...model.names import listed
from ..request import Request
from .neighbour_files import NeighbourFiles

_PLACEHOLDER_SIDE = 64
"""Also the size that UVs are counted in when neither the file nor an image gives one."""
_ALIKE = 0.9


def textures_of(model: Geometry, request: Request, neighbours: NeighbourFiles, notes: list[str]) -> list[Texture]:
    """A texture for each of the model's materials."""
    others = model.materials[1:]
    paths = neighbours.material_textures(model.identifier, others)
    if not request.texture and (usual := neighbours.texture(model.identifier)):
        paths[""] = usual
    paths = {name: Path(os.path.realpath(path)) for name, path in paths.items()}  # to name what a link leads to
    decoded = neighbours.folder.textures({str(path): path for path in paths.values()}, request.decode_image)
    notes += [f"Used the texture {path}." for path in decoded]
    found = {path: _without_dye_mask(Path(path), texture) for path, texture in decoded.items()}
    own, given = {name: found.get(str(path)) for name, path in paths.items()}, request.given_texture()
    main = _without_dye_mask(request.texture, given) if request.texture and given else own.get("")
    lacking = [name for name in others if not own.get(name)]
    if main is None:
        main = placeholder()
        notes.append(
            "The model has no texture, so it was given a placeholder. Import it again with one to replace that."
        )
    elif lacking:
        notes.append(f"No image was found for {listed(map(repr, lacking))}, so the model's texture is used there too.")
    textures = [main, *(own.get(name) or main for name in others)]
    stills = {texture: _first_frame(texture, model.texture_size) for texture in dict.fromkeys(textures)}
    if any(still is not texture for texture, still in stills.items()):
        notes.append("The texture is a strip of animation frames, and only the first was kept.")
    return [stills[texture] for texture in textures]


def _without_dye_mask(path: Path, texture: Texture) -> Texture:
    """In a TGA, Minecraft marks what takes no dye with a low alpha. Only 0 is a hole."""
    if path.suffix.lower() != ".tga":
        return texture
    pixels = png.pixels_of(texture).copy()
    pixels[..., 3] = np.where(pixels[..., 3] > 0, 255, 0)
    return Texture(pixels)


def _first_frame(texture: Texture, declared: tuple[float, float]) -> Texture:
    """The first frame of an animated strip. A tall picture counts as one only if its frames share their holes."""
    pixels = png.pixels_of(texture)
    height, width, _ = pixels.shape
    frame = width * declared[1] / declared[0] if all(declared) else height
    if frame >= height or frame % 1 or height % frame:
        return texture
    clear = (pixels[..., 3] == 0).reshape(-1, int(frame), width)
    return Texture(pixels[: int(frame)]) if (clear[1:] == clear[0]).mean() > _ALIKE else texture


def stacked(layers: Sequence[Texture]) -> Texture:
    """Each picture laid over the one before, with all stretched to the greatest width and height."""
    if len(layers) == 1:
        return layers[0]
    pictures = [png.pixels_of(layer) for layer in layers]
    height, width = (max(picture.shape[axis] for picture in pictures) for axis in (0, 1))
    limits.IMPORT_TEXELS.spend(height * width * len(pictures), "The model")
    merged = np.zeros((height, width, 4), np.uint8)
    for picture in pictures:
        columns = np.arange(width) * picture.shape[1] // width
        for row in range(height):  # one at a time, since a large picture would fill the memory as floats
            over, under = picture[row * len(picture) // height, columns] / 255, merged[row] / 255
            top, rest = over[:, 3:], under[:, 3:] * (1 - over[:, 3:])
            colour = (over[:, :3] * top + under[:, :3] * rest) / np.maximum(top + rest, 1e-9)
            merged[row] = np.rint(255 * np.hstack([colour, top + rest]))
    return Texture(merged)


def placeholder() -> Texture:
    """A grey chequer, which shows how the UVs lie."""
    dark = (np.indices((_PLACEHOLDER_SIDE, _PLACEHOLDER_SIDE)) // 2).sum(0) % 2
    return Texture(np.array([(190, 190, 190, 255), (150, 150, 150, 255)], np.uint8)[dark])
