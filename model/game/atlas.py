"""The block atlas: the one picture that the textures of all item and block models are stitched into."""

from collections.abc import Iterator
from dataclasses import dataclass

from . import layout
from .fields import lookup
from .locations import Location

PATH = layout.ATLAS.path(Location("minecraft", "blocks"))
"""The only place where a pack can add to it."""

_GAME_FOLDERS = ("item/", "block/", "entity/conduit/")
"""Stitched in every namespace."""
_GAME_SPRITES = (
    *("missingno", "trims/items/", "entity/bell/bell_body", "entity/enchanting_table_book"),
    "entity/decorated_pot/decorated_pot_side",
)
"""How the paths of the game's other sprites begin."""


@dataclass(frozen=True)
class Atlas:
    folders: tuple[tuple[str, str], ...]
    """The folder under textures/, and what takes its place in the name of each of its sprites."""
    named: dict[Location, Location | None]
    """Single sprites, with their textures. None for one that is cut or recoloured from another."""
    is_understood: bool = True
    """False if a source is another mod's, which may add anything."""

    @classmethod
    def of(cls, content: object) -> "Atlas":
        """The game's own, with what a pack's file adds. Malformed sources add nothing."""
        folders = [(folder, folder) for folder in _GAME_FOLDERS]
        named: dict[Location, Location | None] = {}
        is_understood = True
        for source in _list(content, "sources"):
            kind = Location.parse(_text(source, "type"))
            is_understood &= kind.namespace == "minecraft"
            if kind.path == "directory":
                folders.append((f"{_text(source, 'source')}/".lstrip("/"), _text(source, "prefix")))
            elif kind.path == "single":
                resource = _text(source, "resource")
                named[Location.parse(_text(source, "sprite") or resource)] = Location.parse(resource)
            else:
                named |= dict.fromkeys(map(Location.parse, _made_sprites(source)))
        return cls(tuple(folders), named, is_understood)

    def textures_of(self, sprite: Location) -> list[Location]:
        """The textures that would give a sprite of this name."""
        single = [texture] if (texture := self.named.get(sprite)) else []
        return single + [
            Location(sprite.namespace, folder + sprite.path.removeprefix(prefix))
            for folder, prefix in self.folders
            if sprite.path.startswith(prefix)
        ]

    def makes(self, sprite: Location) -> bool:
        """Whether the sprite may be there without a texture file of its own in the pack."""
        is_the_games = sprite.namespace == "minecraft" and sprite.path.startswith(_GAME_SPRITES)
        return is_the_games or not self.is_understood or (sprite in self.named and not self.named[sprite])

    def holds(self, texture: Location) -> bool:
        """Whether this texture file is stitched, under any name."""
        return texture in self.named.values() or texture.path.startswith(tuple(folder for folder, _ in self.folders))


def _made_sprites(source: object) -> Iterator[str]:
    """Those of an `unstitch` or a `paletted_permutations` source."""
    yield from (_text(region, "sprite") for region in _list(source, "regions"))
    palettes = lookup(source, "permutations")
    if isinstance(palettes, dict):
        yield from (f"{texture}_{palette}" for texture in _list(source, "textures") for palette in palettes)


def _text(holder: object, key: str) -> str:
    return value if isinstance(value := lookup(holder, key), str) else ""


def _list(holder: object, key: str) -> list[object]:
    return value if isinstance(value := lookup(holder, key), list) else []
