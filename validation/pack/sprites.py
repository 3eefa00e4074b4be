"""Checks on the textures that models show in the inventory: where they are, and how large."""

from collections.abc import Container, Iterator, Mapping
from contextlib import suppress

from ...formats import gson, png
from ...formats.numbers import is_number
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game import atlas, layout
from ...model.game.atlas import Atlas
from ...model.game.fields import Json, lookup
from ...model.game.locations import Location, is_location
from ...model.problems import Problem
from ..framework import NOTE, WARNING

NO_TEXTURE = "the inventory shows the purple and black of a missing texture"

_USUAL_SIDE = 16
_WASTEFUL_SIDE = 256
_RISKY_SIDE = 1024
"""Sixteen sprites of this size fill all of the 4,096 px atlas that an old graphics card allows."""


def atlas_of(files: Mapping[str, bytes]) -> Atlas:
    """Read which textures a pack stitches. A broken atlas file adds none, and is reported elsewhere."""
    with suppress(TiedUpError):
        if atlas.PATH in files:
            return Atlas.of(gson.read(files[atlas.PATH], layout.ATLAS.parser, atlas.PATH).value)
    return Atlas.of(None)


def children_of(model: Json) -> Iterator[tuple[str, Json]]:
    """The models that one of Forge's loaders reads within this one, each with its place."""
    holder = {"forge:composite": "children", "forge:separate_transforms": "perspectives"}.get(str(model.get("loader")))
    if holder == "perspectives" and isinstance(base := model.get("base"), dict):
        yield "base", base
    if holder and isinstance(members := model.get(holder), dict):
        yield from ((f"{holder}.{name}", child) for name, child in members.items() if isinstance(child, dict))


def sprites_of(model: Json) -> Iterator[tuple[str, Location]]:
    """The sprites that a model and its children name, each with its key. A model that code draws uses none."""
    textures = model.get("textures")
    if isinstance(textures, dict) and model.get("parent") not in ("builtin/entity", "minecraft:builtin/entity"):
        yield from ((key, Location.parse(value)) for key, value in textures.items() if is_location(value))
    for place, child in children_of(model):
        yield from ((f"{key} in {place}", sprite) for key, sprite in sprites_of(child))


def stitching_problems(model: Json, path: str, stitched: Atlas, files: Container[str]) -> Iterator[Problem]:
    """Find sprites that are not stitched.

    Another mod's textures are skipped, since it may stitch them from anywhere."""
    for sprite in dict.fromkeys(sprite for _, sprite in sprites_of(model)):
        is_in_pack = layout.TEXTURE.path(sprite) in files
        textures = stitched.textures_of(sprite)
        # A folder that a source maps to no prefix matches every name, so the file must be that very one.
        is_stitched = any(layout.TEXTURE.path(found) in files for found in textures) if is_in_pack else textures
        if not is_stitched and not stitched.makes(sprite) and (is_in_pack or sprite.namespace == "minecraft"):
            meant = Location(sprite.namespace, f"item/{sprite.path.rpartition('/')[2]}")
            yield Problem(
                f"{path} uses {sprite}, which is outside textures/item/ and textures/block/, so {NO_TEXTURE}.",
                f"Put it at {meant}, or add it to the sources of {atlas.PATH}.",
                severity=None if is_in_pack else WARNING,
            )


def icon_problems(asset: Asset) -> Iterator[Problem]:
    if asset.icon:
        pixels = asset.icon.pixels
        width, height = png.size_of(asset.icon.png or b"") if pixels is None else pixels.shape[1::-1]
        yield from size_problems("The icon", width, height)


def size_problems(subject: str, width: int, height: int, is_plain_icon: bool = True) -> Iterator[Problem]:
    """Find sprites of an unusual size. The game takes any size, so none of these is an error."""
    size, hint = f"{subject} is {width:,} × {height:,} px", "Prefer a square power of two, such as 16 × 16 or 32 × 32."
    if width * height > _RISKY_SIDE**2:
        effect = "An atlas that outgrows a player's graphics card makes every resource pack fail to load."
        yield Problem(f"{size}, and goes into the game's atlas at that size. {effect}", hint, severity=WARNING)
    elif width * height > _WASTEFUL_SIDE**2:
        yield Problem(f"{size}, and takes that much of the game's atlas.", hint, severity=NOTE)
    elif is_plain_icon and width != height:
        yield Problem(f"{size}, so it is squeezed into a square.", hint, severity=NOTE)
    elif is_plain_icon and (width < _USUAL_SIDE or width & (width - 1)):
        yield Problem(f"{size}, so its pixels will not match those of other items.", hint, severity=NOTE)


def animation_problems(meta: Json, path: str, size: tuple[int, int] | None) -> Iterator[Problem]:
    """Check an animated sprite. `meta` is its `.png.mcmeta`, and `size` its size if the picture is there."""
    if "animation" not in meta:
        return
    animation = meta["animation"]
    if wrong := next(_malformed(animation), None):
        yield Problem(f"In {path}, {wrong}, so {NO_TEXTURE}.", 'It is like {"animation": {"frametime": 2}}.')
    elif size:
        stated = [int(animation.get(key, -1)) for key in ("width", "height")]
        # With no frame size, frames are square. With half of one, the other side is the picture's.
        usual = (min(size), min(size)) if stated == [-1, -1] else size
        width, height = (side if side != -1 else default for side, default in zip(stated, usual, strict=True))
        if size[0] % width or size[1] % height:
            yield Problem(
                f"{path.removesuffix('.mcmeta')} is {size[0]} × {size[1]} px, which is no whole number of "
                f"{width} × {height} px frames, so {NO_TEXTURE}.",
                f"Resize it, or state the frames' width and height in {path}.",
            )


def _malformed(animation: object) -> Iterator[str]:
    def is_at_least(value: object, least: int) -> bool:
        return isinstance(value, int | float) and is_number(value, 2**31 - 1) and value >= least

    if not isinstance(animation, dict):
        yield "animation is not an object"
        return
    for key in ("frametime", "width", "height"):
        is_unset = key != "frametime" and animation.get(key) == -1
        if key in animation and not is_unset and not is_at_least(animation[key], 1):
            yield f"animation.{key} is not a number from 1"
    if not isinstance(animation.get("interpolate", False), bool | str | int | float):
        yield "animation.interpolate is not true or false"
    frames = animation.get("frames", [])
    if not isinstance(frames, list) or any(isinstance(frame, str | bool) for frame in frames):
        yield "animation.frames is not a list of numbers"
    elif not all(
        is_at_least(lookup(frame, "index"), 0) and is_at_least(frame.get("time", 1), 1)
        for frame in frames
        if isinstance(frame, dict)
    ):
        yield "a frame has no index from 0, or no time from 1"
