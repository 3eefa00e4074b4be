"""Another item, or another piece of furniture, from the same meshes and clips."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .game.fields import Json
from .material import Texture


@dataclass(frozen=True, eq=False)
class Variant:
    """All that differs from its asset. `exporting/variants.py` makes an asset of it."""

    id: str
    name: str
    translations: Mapping[str, str] = field(default_factory=dict)
    surfaces: Mapping[str, str] = field(default_factory=dict)
    """Maps a surface of the asset to the variant's. The empty key stands for materials with no surface."""
    tints: Mapping[str, str] = field(default_factory=dict)
    difficulty: int | None = None
    """An item's `escape_difficulty`, or every seat's `locked_difficulty`."""
    recipe: Json | None = None
    recipe_name: str = ""
    icon: Texture | None = None
    borrowed_icon: str = ""
    """The item model that it shows in place of a sprite of its own."""
    other_fields: Json = field(default_factory=dict)
    project_fields: Json = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)
    """With the keys of `surfaces`: a hex colour of its own, for that surface or the one that takes its place."""
