"""The Asset: every reader makes one, and every rule and writer takes one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .game.fields import Json, lookup
from .game.generations import CLASSIC_GENERATION, Generation
from .game.locations import DEFAULT_NAMESPACE, Location
from .kinds import KINDS, Kind, Traits
from .material import Material, Texture
from .mesh import Mesh
from .problems import Remark
from .rig import Clip, Rig
from .transforms import Array
from .variants import Variant


@dataclass(frozen=True, eq=False)
class Locator:
    """A named point of an imported model. It becomes an empty, and never goes into a pack."""

    name: str
    bone: str
    matrix: Array
    """(4, 4) in the armature's space at rest."""


@dataclass(frozen=True, eq=False)
class Asset:
    """An item, a piece of furniture, or clips alone. What is missing is empty, so that rules can say so."""

    kind: Kind
    id: str
    """The name of the definition's file; for a context, the one that it replaces."""
    definition: Json = field(default_factory=dict)
    """In the shape of the mod's JSON, with any mistakes of its source. A target adds what can be derived.

    Furniture has one entry in `seats` for each of its seats, matched by `armature`."""
    rig: Rig = field(default_factory=Rig)
    mesh: Mesh = field(default_factory=Mesh)
    slim_mesh: Mesh | None = None
    """The whole item for 3-pixel arms."""
    seats: tuple[Rig, ...] = ()
    """The seats of furniture, or the second player of a synced action."""
    namespace: str = DEFAULT_NAMESPACE
    generation: Generation = CLASSIC_GENERATION
    """The generation of the mod that the asset is being written for, or was read from."""
    icon: Texture | None = None
    """The artist's own sprite. Without one it is drawn, unless `borrows_icon`."""
    borrows_icon: bool = False
    """True if the definition's `icon` names a model that something else supplies."""
    recipe: Json | None = None
    recipe_name: str = ""
    """The recipe's id, with or without a namespace. Empty for the asset's own."""
    more_recipes: tuple[tuple[str, Json], ...] = ()
    """The recipes after the first, as pairs of id and recipe."""
    override: Texture | None = None
    """The picture to write for the definition's `texture`."""
    translations: Mapping[str, str] = field(default_factory=dict)
    """The name by language, such as `fr_fr`. `en_us` is the display name unless it is here."""
    locators: tuple[Locator, ...] = ()
    helpers: Mesh = field(default_factory=Mesh)
    """What an imported model had hidden. It goes into the scene, and never into a pack."""
    file: str = ""
    from_pack: bool = False
    """True if read from finished files, which no export will correct."""
    is_approximate: bool = False
    """True if clips were sampled on a few frames only. Nothing may be saved, fixed or written from such an asset."""
    has_model: bool = True
    """False if only the definition was read."""
    remarks: tuple[Remark, ...] = ()
    muted: frozenset[str] = frozenset()
    borrowed_clips: tuple[Clip, ...] = ()
    """The clips of an item's `animation_source`, on the item's own skeleton. Empty if the source was not found."""
    variants: tuple[Variant, ...] = ()
    project_fields: Json = field(default_factory=dict)
    """What `tiedup.toml` sets for this id. A target puts it over the definition."""
    skin: Texture | None = None
    """What its players wear in pictures, in place of the plain figure's."""
    before_binding: Json | None = None
    """The definition as it was until the biped target bound the motions, and dropped the classic fields."""

    @property
    def traits(self) -> Traits:
        return KINDS[self.kind]

    @property
    def main_file(self) -> str:
        """The path in a pack by which the game finds it."""
        return self.traits.file_kind(self.generation).path(self.location)

    @property
    def location(self) -> Location:
        return Location(self.namespace, self.id)

    @property
    def display_name(self) -> str:
        name = self.definition.get("display_name")
        return name if isinstance(name, str) and name else self.id

    @property
    def stated(self) -> Json:
        """The definition as the artist wrote it, before the biped target replaced or dropped any field."""
        return self.definition if self.before_binding is None else self.before_binding

    def value(self, path: str, kind: type | tuple[type, ...]) -> Any:
        """A field of the definition; None if it is absent or not of this type."""
        found = lookup(self.definition, path)
        return found if isinstance(found, kind) else None

    @cached_property
    def regions(self) -> list[str]:
        return self.region_list(self.definition.get("regions"))

    def region_list(self, value: object) -> list[str]:
        """The names in a list of regions, as the game reads them."""
        names = [inner for inner in value if isinstance(inner, str)] if isinstance(value, list) else []
        return [name.upper() for name in names] if self.generation.lenient else names

    @property
    def recipes(self) -> list[tuple[str, Json]]:
        return [(name, recipe) for name, recipe in ((self.recipe_name, self.recipe), *self.more_recipes) if recipe]

    @property
    def seat_definitions(self) -> list[Json]:
        return [seat for seat in self.value("seats", list) or [] if isinstance(seat, dict)]

    @property
    def meshes(self) -> tuple[Mesh, ...]:
        return (self.mesh,) if self.slim_mesh is None else (self.mesh, self.slim_mesh)

    @cached_property
    def materials(self) -> tuple[Material, ...]:
        return tuple(dict.fromkeys(material for mesh in self.meshes for material in mesh.materials))

    @property
    def player_rigs(self) -> tuple[Rig, ...]:
        """The rigs that must have the player's bones."""
        rigs = self.seats if self.traits.has_seats else (self.rig, *self.seats)
        return tuple(rig for rig in rigs if rig.name)

    @property
    def game_rig(self) -> Rig:
        """The asset's own rig with just the bones that the game uses."""
        return self.rig.as_furniture if self.traits.has_seats else self.rig.as_player

    @cached_property
    def played_rig(self) -> Rig:
        """`game_rig` with the clips that the game plays: the borrowed ones, if there are any, in place of its own."""
        return replace(self.game_rig, clips=self.borrowed_clips) if self.borrowed_clips else self.game_rig

    @property
    def game_rigs(self) -> tuple[Rig, ...]:
        return (self.game_rig, *(seat.as_player for seat in self.seats))
