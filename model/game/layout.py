"""The kinds of file in a pack, and where Minecraft and the mod look for each."""

from dataclasses import dataclass
from enum import Enum, auto

from .locations import Location

PACK_FORMAT = 15
MCMETA = "pack.mcmeta"
PACK_ICON = "pack.png"
BOOKKEEPING = ".tiedup"
"""The dot-folder for the ledger, backups and temporary files."""
DEFAULT_LANGUAGE = "en_us"
ICON = "item/{}_icon"
"""The path of an asset's icon, as a model and as a texture, from its id."""
OVERRIDE = "textures/tiedup/{}.png"
"""The location of the picture that an export writes for an item's `texture`, from its id."""
RECIPE_TYPE = "tiedup:bondage_item_crafting"


class Parser(Enum):
    """How the game reads a kind of JSON file."""

    STRICT = auto()
    LENIENT = auto()
    """It also takes comments, single quotes and words without quotes."""
    UNKNOWN = auto()
    """The mod's own files, and others whose loader we have not read. What both modes refuse is still refused."""


@dataclass(frozen=True)
class FileKind:
    """The files at `<half>/<namespace>/<folder>/<path><suffix>`."""

    half: str
    folder: str
    suffix: str = ""
    """Empty if the game reads files of several types there."""
    parser: Parser = Parser.UNKNOWN
    """How the game parses the JSON files of this kind."""

    def prefix(self, namespace: str) -> str:
        return f"{self.half}/{namespace}/{self.folder}/"

    def path(self, location: Location) -> str:
        return f"{self.prefix(location.namespace)}{location.path}{self.suffix}"

    def location(self, path: str) -> Location | None:
        """The reverse of `path`; None for a file of another kind."""
        namespace = path.removeprefix(f"{self.half}/").partition("/")[0]
        inner = path.removeprefix(self.prefix(namespace)).removesuffix(self.suffix)
        location = Location(namespace, inner)
        return location if inner and self.path(location) == path else None

    def holds(self, path: str) -> bool:
        return self.location(path) is not None


CLASSIC_ITEM = FileKind("assets", "tiedup_items", ".json")
BIPED_ITEM = FileKind("data", "tiedup_items", ".json")
FURNITURE = FileKind("data", "tiedup_furniture", ".json")
CONTEXT = FileKind("assets", "tiedup_contexts", ".glb")
CLIP = FileKind("assets", "animmodels/animations", ".json", Parser.STRICT)
GLB = FileKind("assets", "models", ".glb")
ITEM_MODEL = FileKind("assets", "models", ".json", Parser.STRICT)
TEXTURE = FileKind("assets", "textures", ".png")
SOUND = FileKind("assets", "sounds", ".ogg")
LANG = FileKind("assets", "lang", ".json", Parser.LENIENT)
RECIPE = FileKind("data", "recipes", ".json", Parser.STRICT)
STRUCTURE = FileKind("data", "structures", ".nbt")
TEXTURE_META = FileKind("assets", "textures", ".png.mcmeta", Parser.STRICT)
ATLAS = FileKind("assets", "atlases", ".json", Parser.LENIENT)
TAG = FileKind("data", "tags", ".json", Parser.LENIENT)
LIBRARY = FileKind("assets", "models/gltf/templates", ".glb")
SKIN = FileKind("data", "skins", ".json")
DIALOGUE = FileKind("data", "dialogue", ".json")
ROOM_THEME = FileKind("data", "tiedup_room_themes", ".json")
SYNCED_ACTION = FileKind("data", "synced_actions", ".json")
NPC_NAMES = FileKind("data", "tiedup_npc_names", ".json")
MOD_DATA = FileKind("data", "tiedup", ".json")

# fmt: off
FILE_KINDS = (
    CLASSIC_ITEM, BIPED_ITEM, FURNITURE, CONTEXT, CLIP, GLB, ITEM_MODEL, TEXTURE, LANG, RECIPE, STRUCTURE,
    TEXTURE_META, ATLAS, TAG, SKIN, NPC_NAMES, DIALOGUE, ROOM_THEME, SYNCED_ACTION, MOD_DATA, SOUND,
    # The rest are known by their folder alone.
    *(FileKind("assets", folder) for folder in (
        "models", "textures", "font", "shaders", "texts",
    )),
    *(FileKind("assets", folder, parser=Parser.STRICT) for folder in ("blockstates", "particles")),
    *(FileKind("data", folder, parser=Parser.STRICT) for folder in (
        "advancements", "item_modifiers", "loot_modifiers", "loot_tables", "predicates",
    )),
    *(FileKind("data", folder) for folder in (
        "chat_type", "damage_type", "dimension", "dimension_type", "forge", "functions", "trim_material",
        "trim_pattern", "worldgen",
    )),
)
# fmt: on


def library_location(namespace: str, library_id: str) -> Location:
    """What an item's `animation_source` calls a clip library."""
    return Location(namespace, f"{LIBRARY.folder}/{library_id}{LIBRARY.suffix}")


def kind_of(path: str) -> FileKind | None:
    return next((kind for kind in FILE_KINDS if kind.holds(path)), None)


def is_sound_list(path: str) -> bool:
    return path.startswith("assets/") and path.split("/")[2:] == ["sounds.json"]


def parser_of(path: str) -> Parser | None:
    """None for a file that the game does not read as JSON."""
    if path == MCMETA or is_sound_list(path):
        return Parser.STRICT
    kind = kind_of(path) if path.endswith((".json", TEXTURE_META.suffix)) else None
    return kind.parser if kind else None
