"""Rules about textures and tints."""

import math
import re
from collections.abc import Iterator

import numpy as np

from ...formats import png
from ...model import fixes
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.material import NO_TINT, TINT_PREFIX, Texture, from_hex, next_tint_channel
from ...model.mesh import Mesh
from ...model.names import near_miss
from ...model.problems import MaterialFaces, Problem
from ...model.transforms import Array, bounds_of
from ..framework import ERROR, NOTE, WARNING, Cost, rule
from .meshes import BROKEN_MESH

_GREY_SPREAD = 12
"""How far apart red, green and blue may be, of 255, in a texel that still counts as grey."""
_LARGEST_DECODED = 256**2
"""Texels. A larger file that is not decoded yet is judged whole, by `png.may_be_translucent`."""

rule(
    "material.image-missing",
    (ERROR, WARNING),
    "A material's image, or the icon's, cannot be read; a warning for a finished GLB's that is no PNG",
    buttons="S",
)
rule("material.baked", NOTE, "A material's nodes are baked to a texture")


@rule("tint.name", ERROR, "A material's name is a near miss of `tintable_N`", buttons="F")
def tint_names_are_exact(asset: Asset) -> Iterator[Problem]:
    taken = [material.name for material in asset.materials]
    for material in asset.materials:
        word, number = re.findall(r"^(.*?)[\W_]*([0-9]{0,6})\s*$", material.name, re.DOTALL)[0]
        meant = (
            word.lower().startswith(TINT_PREFIX.rstrip("_"))
            or (number and word.lower() == "tint")
            or (word.lower().startswith("t") and near_miss(word, ["tintable"]))
        )
        if meant and not material.tintable:
            name = TINT_PREFIX + number if number else next_tint_channel(taken)
            taken.append(name)
            yield Problem(
                f"The material {material.name!r} would not be tinted: the game looks for names like {name!r}.",
                hint="Rename it, or choose a name unlike that if it is not meant to be tinted.",
                fix=fixes.RenameMaterial(material.source, name),
            )


@rule("tint.not-grey", WARNING, "A tintable texture has colour", buttons="SF", unless=BROKEN_MESH)
def tintable_textures_are_grey(asset: Asset) -> Iterator[Problem]:
    for mesh in asset.meshes:
        for index, material in enumerate(mesh.materials):
            if material.tintable and material.texture and _has_colour(material.texture, mesh, index):
                yield Problem(
                    f"The texture of {material.name} has colour of its own, which muddies every dye.",
                    hint="Paint it in greys, and set the colour as its tint.",
                    select=MaterialFaces(material.source),
                    fix=fixes.MakeGrey(material.source),
                )


def _in_use(pixels: Array, mesh: Mesh, index: int) -> Array:
    """The texels within the rectangle that one material's UVs use. The rest may be another material's."""
    low, high = bounds_of(mesh.uvs.compress(mesh.material_indices == index, 0).reshape(-1, 2))
    if low.min() < 0 or high.max() > 1:
        return pixels
    size = np.array(pixels.shape[1::-1])
    (left, bottom), (right, top) = (low * size + 0.01).astype(int), (high * size - 0.01).astype(int)
    return pixels[::-1][bottom : max(top, bottom) + 1, left : max(right, left) + 1]


def _has_colour(texture: Texture, mesh: Mesh, index: int) -> bool:
    if index not in mesh.material_indices:
        return False
    try:
        pixels = _in_use(png.pixels_of(texture), mesh, index)
    except TiedUpError:
        return False
    step = max(pixels.shape[:2]) // 128 | 1
    red, green, blue, alpha = np.moveaxis(pixels[::step, ::step], -1, 0)
    spread = (np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue))[alpha > 127]
    return bool(len(spread)) and bool((spread > _GREY_SPREAD).mean() > 0.01)


@rule("material.alpha", NOTE, "Texels are neither clear nor solid", buttons="Sf", unless=BROKEN_MESH, cost=Cost.HEAVY)
def texels_are_clear_or_solid(asset: Asset) -> Iterator[Problem]:
    for mesh in asset.meshes:
        for index, material in enumerate(mesh.materials):
            if material.texture and _is_translucent(material.texture, mesh, index):
                yield Problem(
                    f"{material.name} has texels that are neither clear nor solid. The game may well draw them solid.",
                    hint="Paint with full alpha or none. For something sheer, leave clear texels in a pattern.",
                    select=MaterialFaces(material.source),
                    fix=fixes.SnapAlpha(material.source),
                )


def _is_translucent(texture: Texture, mesh: Mesh, index: int) -> bool:
    if index not in mesh.material_indices:
        return False
    try:
        if texture.pixels is None and texture.png:
            is_likely = png.may_be_translucent(texture.png)
            if not is_likely or math.prod(png.size_of(texture.png)) > _LARGEST_DECODED:
                return is_likely
        if png.least_alpha(texture) == 255:
            return False
        alpha = _in_use(png.pixels_of(texture), mesh, index)[..., 3]
    except TiedUpError:
        return False
    return bool(((alpha > 0) & (alpha < 255)).any())


@rule(
    "tint.channel",
    WARNING,
    "A tint channel without a material, the reverse, a bad colour, or an item's tints without `supports_color`",
    buttons="F",
    unless=("tint.name", "mesh.missing"),
    needs_model=False,
)
def channels_match_materials(asset: Asset) -> Iterator[Problem]:
    channels = asset.value("tint_channels", dict) or {}
    materials = (
        sorted({material.name for material in asset.materials if material.tintable})
        if asset.has_model
        else list(channels)
    )

    def is_colour(value: object) -> bool:
        return from_hex(value) is not None and (asset.generation.lenient or str(value).startswith("#"))

    fix = fixes.SetField(
        "tint_channels", {n: channels[n] if is_colour(channels.get(n)) else NO_TINT for n in materials}
    )
    if asset.traits.is_worn and set(channels) & set(materials) and not asset.definition.get("supports_color"):
        message = "There are tint_channels, but supports_color is not true, so the item cannot be dyed."
        yield Problem(message, 'Add "supports_color": true.', fix=fixes.SetField("supports_color", True))
    for name in dict.fromkeys([*channels, *materials]):
        if name not in materials:
            yield Problem(f"No material is called {name}, so its tint colours nothing.", "Remove the channel.", fix=fix)
        elif name not in channels:
            yield Problem(f"{name} has no default colour, so it starts grey.", "Add it to tint_channels.", fix=fix)
        elif not is_colour(channels[name]):
            yield Problem(f"The colour of {name} is {channels[name]!r}.", "Write it as #RRGGBB.", fix=fix)
