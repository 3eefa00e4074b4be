"""Our nearest surface for a texture of Minecraft's own, which no pack holds. It goes by the words in the id."""

import re
from collections.abc import Iterable

import numpy as np

from ...model.material import Texture
from ...model.mesh import Mesh
from ...model.names import listed
from ...surfaces.painter import new_pixels
from ...surfaces.table import Finish, Surface

_SIDE = 16
_WOODS = {
    "dark_oak|bookshelf": "4B3320",
    "spruce|barrel|composter": "74563A",
    "birch|bamboo": "CDBB80",
    "jungle": "A67A58",
    "acacia": "B0603A",
    "mangrove|crimson": "74383F",
    "cherry": "E0B4AC",
    "warped": "33706C",
}
_COLOURS = _WOODS | {
    "light_blue|ice|diamond": "58B0D8",
    "light_gray|andesite|clay": "96968F",
    "white|quartz|snow|bone|calcite|diorite": "E6E6E0",
    "orange|copper|pumpkin|lava|fire|honey": "D4783A",
    "magenta|purpur": "B558B0",
    "yellow|glowstone": "EEC83C",
    "lime|emerald|slime": "78B830",
    "pink": "E896B0",
    "gray|deepslate|basalt|netherite|anvil|cauldron|hopper": "474B50",
    "cyan|prismarine": "288C92",
    "purple|amethyst": "7C3CAC",
    "blue|lapis|water": "3C50A8",
    "brown|dirt|mud|soul|podzol": "765034",
    "green|leaves|grass|moss|vine|cactus": "587830",
    "red|redstone|netherrack|nether": "A03028",
    "black|blackstone|obsidian|coal": "222228",
    "sand|sandstone|end": "DCCEA0",
    "stone|cobblestone|gravel|tuff|furnace": "808080",
    "brick|bricks|terracotta|granite|pot": "985C48",
}
_SURFACES = {
    "wool|carpet|bed|banner": Surface.CLOTH,
    "iron|chain|anvil|cauldron|hopper|netherite|lantern|rail": Surface.IRON,
    "gold|copper|bell": Surface.GOLD,
    "hay|lead|string|tripwire|cobweb": Surface.ROPE,
    "leather|saddle": Surface.LEATHER,
    "leaves|grass|moss|vine": Surface.FUR,
    "|".join(["oak|planks|log|wood|stem|table|ladder|loom|lectern", *_WOODS]): Surface.WOOD,
}
_STONE = "8A8A8A"


def stand_ins(ids: Iterable[str], notes: list[str]) -> dict[str, Texture]:
    """A texture for each of these ids that is one of Minecraft's blocks'."""
    found = {own: _stand_in(block[1]) for own in ids if (block := re.fullmatch("(?:minecraft:)?blocks?/(.+)", own))}
    if found:
        names = listed(f"{surface} for {own}" for own, (_, surface) in found.items())
        notes.append(f"Minecraft's own textures are not in the pack, so the add-on's surfaces stand in: {names}.")
    return {own: texture for own, (texture, _) in found.items()}


def _stand_in(name: str) -> tuple[Texture, str]:
    """A texture, and its surface's name."""

    def is_named(words: str) -> bool:
        return bool(re.search(f"(^|_)({words})(_|$)", name))

    surface = next((surface for words, surface in _SURFACES.items() if is_named(words)), Surface.CANVAS)
    usual = _STONE if surface is Surface.CANVAS else ""
    colours = {"leaves": "587830"} if is_named("leaves") else _COLOURS
    colour = next((f"#{colour}" for words, colour in colours.items() if is_named(words)), usual and f"#{usual}")
    corners, halves = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float), np.array([(0, 1, 2), (0, 2, 3)])
    block_face = Mesh(np.insert(corners, 1, 0, 1), halves, uvs=corners[halves])
    pixels = new_pixels(block_face, _SIDE, Finish(surface, colour))
    if is_named("glass"):  # a frame, so that what is behind it shows
        pixels[1:-1, 1:-1, 3] = 0
    return Texture(pixels), surface.name.lower()
