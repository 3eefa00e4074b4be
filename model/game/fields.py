"""The fields of the mod's definitions, stated once for the properties, panels, rules and manual."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

Json = dict[str, Any]

ITEM_TYPE = "tiedup:bondage_item"
MOST_SEATS = 8
DIFFICULTY_CAP = 600
DIFFICULTY_RANGE = (1, 10_000)
HITBOX_RANGE = (0.1, 5.0)
SOUNDS = tuple(
    f"tiedup:{name}"
    for name in (
        *("chain", "collar_put", "collar_key_open", "collar_key_close"),
        *("electric_shock", "shocker_activated", "slap", "whip"),
    )
)
PRIORITY_BANDS = {
    10: "Light: collars, blindfolds",
    40: "Standard: cuffs",
    60: "Heavy: jackets",
    80: "Full-body",
    100: "Total",
}
"""The named ranges of priority, each given by its highest value."""

# Saved files number the choices of the next three by their order, so a new one goes last.
MOVEMENT_STYLES = ("waddle", "shuffle", "hop", "crawl")
"""Ordered from least to most constraining. When several are worn, the most constraining wins."""
COMPONENTS = (
    *("lockable", "resistance", "gagging", "shock", "gps"),
    *("choking", "adjustable", "blinding", "ownership", "built_in_lock"),
)
COMPONENT_LABELS = {"lockable": "Lock Resistance"}
"""Labels for components whose own name would be confused with something else, such as `lockable`."""
RESISTANCES = (
    *("rope", "chain", "armbinder", "wrap", "straitjacket", "latex_sack", "ribbon"),
    *("vine", "web", "slime", "tape", "gag", "blindfold", "collar"),
)


class Type(Enum):
    TEXT = auto()
    LOCATION = auto()
    SOUND = auto()
    CLIP = auto()
    """A clip's id or, until a target resolves it, the name of one of the asset's own clips."""
    CHOICE = auto()
    FLAG = auto()
    INTEGER = auto()
    NUMBER = auto()
    REGIONS = auto()
    OBJECT = auto()
    LIST = auto()


@dataclass(frozen=True)
class Field:
    path: str
    """Dotted, from the top of the definition."""
    type: Type
    label: str
    help: str
    default: Any = None
    """What a new asset starts with. With None, the field is left out until the artist sets it."""
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    name: str = ""
    """The name of the Blender property that holds the field, if it differs from the last key of `path`."""
    start: float | None = None
    """The value that an optional number is first shown with."""
    unset: str = ""
    """A few words for the panel on what the game does while the field is left out."""
    is_length: bool = False
    """True if it is in blocks, which the panel shows as pixels."""
    derived: bool = False
    """True if the field has no property of its own: the export computes it, or a special control edits it."""

    @property
    def attribute(self) -> str:
        return self.name or self.path.rpartition(".")[2]


def _derived(path: str, kind: Type, text: str) -> Field:
    return Field(path, kind, "", text, derived=True)


def _sound(path: str, label: str, when: str) -> Field:
    return Field(path, Type.SOUND, label, f"Played {when}: one of the mod's sounds, or a vanilla id")


_SHARED = (
    Field("display_name", Type.TEXT, "Name", "The name that players see", ""),
    Field(
        "translation_key",
        Type.TEXT,
        "Translation Key",
        "The name's key in the lang files. Empty: from the id",
        unset="From the id",
    ),
    Field(
        "model",
        Type.LOCATION,
        "Model",
        "Where the GLB goes, as namespace:models/gltf/name.glb. Empty: from the id",
        unset="From the id",
    ),
    Field("icon", Type.LOCATION, "Icon Model", "The item model shown in the inventory, such as minecraft:item/chain"),
    _derived("supports_color", Type.FLAG, "Whether there is a tintable material"),
    _derived("tint_channels", Type.OBJECT, "The default colour of each tintable material"),
)

# fmt: off
ITEM_FIELDS = (
    _derived("type", Type.TEXT, f"Always {ITEM_TYPE}"),
    *_SHARED,
    _derived("slim_model", Type.LOCATION, "The GLB for 3-pixel arms, if a mesh is marked slim or wide"),
    Field("texture", Type.LOCATION, "Texture", "A texture that the game uses in place of the model's own"),
    Field("animation_source", Type.LOCATION, "Clips From",
          "Another GLB to take the clips from: one of the mod's templates, or any location", unset="Its own"),
    Field("regions", Type.REGIONS, "Regions", "The slots that the item takes, and so the limbs that it poses", ()),
    Field("blocked_regions", Type.REGIONS, "Blocks",
          "The slots that other items cannot use while this is worn. Unset: its own regions", unset="Its Own Regions"),
    _derived("animation_bones", Type.OBJECT, "The limbs that each clip may move"),
    Field("pose_priority", Type.INTEGER, "Pose Priority",
          "Of two items on one limb, the higher poses it. 1 to 10 light, 20 to 40 standard, 40 to 60 heavy, "
          "60 to 80 full-body, 80 to 100 total", 30),
    Field("escape_difficulty", Type.INTEGER, "Difficulty", "How hard it is to struggle free", 5, 1, 10),
    Field("lockable", Type.FLAG, "Takes a Padlock", "Whether a padlock can be put on it", True),
    Field("creator", Type.TEXT, "Creator", "Shown in the item's tooltip. Empty: the pack's creator"),
    Field("movement_style", Type.CHOICE, "Movement Style",
          "How the wearer moves: waddle at 0.6 of the speed, shuffle at 0.4, hop at 0.35, crawl at 0.2",
          choices=MOVEMENT_STYLES),
    Field("movement_modifier.speed_multiplier", Type.NUMBER, "Speed",
          "The share of normal speed, in place of the style's own", low=0, start=0.4, unset="As the Style"),
    Field("movement_modifier.jump_disabled", Type.FLAG, "No Jumping", "Overrules whether the style lets one jump",
          unset="As the Style"),
    _derived("animations", Type.OBJECT, '"auto", or the clip to play for each name or motion'),
    Field("animations.on_equip", Type.CLIP, "On Equip", "A clip played once as the item is put on (biped)"),
    Field("animations.on_unequip", Type.CLIP, "On Unequip", "A clip played once as the item is taken off (biped)"),
    _sound("animations.equip_sound", "Equip Sound", "as the item is put on (biped)"),
    _sound("animations.unequip_sound", "Unequip Sound", "as the item is taken off (biped)"),
    _derived("components", Type.OBJECT, "Gameplay behaviours, each with its own fields"),
    Field("components.lockable.lock_resistance", Type.INTEGER, "A Lock Adds",
          "How much a lock adds to the struggle. Unset: 250", low=0, start=250, unset="Default: 250"),
    Field("components.resistance.base", Type.INTEGER, "Base", "How much struggling it takes", low=0,
          name="resistance_base", start=100, unset="Left to the Mod"),
    Field("components.resistance.id", Type.CHOICE, "Resists Like", "Take the resistance of one of the mod's own kinds",
          choices=RESISTANCES, name="resistance_id"),
    Field("components.gagging.material", Type.TEXT, "Material", "What muffles the speech", name="gagging_material"),
    Field("components.gagging.comprehension", Type.NUMBER, "Understood", "The share of speech that is understood",
          low=0, high=1, start=0.5, unset="Left to the Mod"),
    Field("components.gagging.range", Type.NUMBER, "Range", "How many blocks away speech is heard", low=0,
          name="gagging_range", start=8, unset="Left to the Mod"),
)

FURNITURE_FIELDS = (
    _derived("id", Type.LOCATION, "The namespace and the id"),
    *_SHARED,
    Field("hitbox.width", Type.NUMBER, "Hitbox Width", "The side of the collision box, in blocks", 1.0,
          *HITBOX_RANGE, name="hitbox_width", is_length=True),
    Field("hitbox.height", Type.NUMBER, "Hitbox Height", "The height of the collision box, in blocks", 1.0,
          *HITBOX_RANGE, name="hitbox_height", is_length=True),
    Field("placement.snap_to_wall", Type.FLAG, "Snap to Wall", "Turn to the nearest wall when placed", False),
    Field("placement.floor_only", Type.FLAG, "Floor Only", "Can be placed on solid ground only", True),
    Field("lockable", Type.FLAG, "Seats Can Lock", "Whether a key locks its seats. Each seat may differ", False),
    Field("break_resistance", Type.INTEGER, "Resistance", "The damage that it takes to break", 100, 1, 10_000),
    Field("drop_on_break", Type.FLAG, "Drop on Break", "Whether breaking it gives the item back", True),
    _derived("seats", Type.LIST, f"1 to {MOST_SEATS} seats"),
    _sound("feedback.mount_sound", "Mount", "as a player is seated by another"),
    _sound("feedback.lock_sound", "Lock", "as a seat is locked"),
    _sound("feedback.unlock_sound", "Unlock", "as a seat is unlocked"),
    _sound("feedback.struggle_loop_sound", "Struggle", "as a struggle starts"),
    _sound("feedback.escape_sound", "Escape", "as a player breaks free"),
    _sound("feedback.denied_sound", "Denied", "when an action is refused"),
    Field("category", Type.TEXT, "Category", "Its group in the creative tab. Empty: furniture"),
)

SEAT_FIELDS = (
    _derived("id", Type.TEXT, "Letters, digits and underscores"),
    _derived("armature", Type.TEXT, "Player_ and the id"),
    _derived("sit_animation", Type.CLIP, "The seat's Idle, as a biped clip"),
    Field("blocked_regions", Type.REGIONS, "Blocked Regions",
          "The regions that the seat poses. Items worn there are hidden", ()),
    Field("lockable", Type.FLAG, "This Seat Locks", "Whether this seat can be locked. Unset: as the furniture",
          unset="As the Furniture"),
    Field("locked_difficulty", Type.INTEGER, "Difficulty",
          f"How hard it is to struggle free when locked. The game caps it at {DIFFICULTY_CAP}", 100,
          *DIFFICULTY_RANGE),
    Field("item_difficulty_bonus", Type.FLAG, "Item Bonus", "Whether items on free regions add to that", False),
)
# fmt: on

FURNITURE_REQUIRED = ("id", "display_name", "model", "seats")
SEAT_REQUIRED = ("id", "armature")


def field_label(path: str) -> str:
    """The panel's label for a field. A path that has no control gets its last key, in words."""
    labels = (field.label for field in (*ITEM_FIELDS, *FURNITURE_FIELDS, *SEAT_FIELDS) if field.path == path)
    return next(filter(None, labels), path.rpartition(".")[2].replace("_", " ").title())


def is_seat_id(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9_]+", text))


def lookup(definition: object, path: str) -> Any:
    """The value at a dotted path; None if it is absent, or if something on the way is not an object."""
    for key in path.split("."):
        definition = definition.get(key) if isinstance(definition, Mapping) else None
    return definition


def nulls_in(definition: object, fields: tuple[Field, ...]) -> list[str]:
    """The paths of these fields, and of the objects that hold them, that are there with null as their value."""
    found = set()
    for field in fields:
        holder, keys = definition, field.path.split(".")
        for depth, key in enumerate(keys, 1):
            if not isinstance(holder, Mapping) or key not in holder:
                break
            if (holder := holder[key]) is None:
                found.add(".".join(keys[:depth]))
    return sorted(found)


def nested(path: str, value: object) -> Json:
    """A definition that holds nothing but this value."""
    key, _, rest = path.partition(".")
    return {key: nested(rest, value) if rest else value}


def merged(base: Mapping[str, object], over: Mapping[str, object]) -> Json:
    """`base` with the values of `over`, at any depth."""
    result: Json = dict(base)
    for key, value in over.items():
        old = result.get(key)
        result[key] = merged(old, value) if isinstance(old, Mapping) and isinstance(value, Mapping) else value
    return result


def without(definition: Mapping[str, object], path: str | tuple[str | int, ...]) -> Json:
    """A copy without one field, and without an object that this leaves empty.

    The path is dotted, or a tuple of keys and list positions where a key may have a dot."""
    return dict(_without(definition, tuple(path.split(".")) if isinstance(path, str) else path))


def _without(value: Any, path: tuple[str | int, ...]) -> Any:
    key, rest = path[0], path[1:]
    if isinstance(value, list) and isinstance(key, int):
        return [*value[:key], _without(value[key], rest), *value[key + 1 :]]
    if not isinstance(value, Mapping) or key not in value:
        return value
    inner = _without(value[key], rest) if rest else None
    if rest and (inner or inner == value[key]):
        return {**value, key: inner}
    return {name: kept for name, kept in value.items() if name != key}


def defaults(fields: tuple[Field, ...]) -> Json:
    definition: Json = {}
    for field in fields:
        if field.default is not None:
            value = list(field.default) if field.type is Type.REGIONS else field.default
            definition = merged(definition, nested(field.path, value))
    return definition
