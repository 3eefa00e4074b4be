"""The kinds of file in a pack, and where Minecraft and the mod look for each."""

from dataclasses import dataclass

from .locations import Location

PACK_FORMAT = 15
MCMETA = "pack.mcmeta"
BOOKKEEPING = ".tiedup"
"""The dot-folder for the ledger, backups and temporary files."""
DEFAULT_LANGUAGE = "en_us"
ICON = "item/{}_icon"
"""The path of an asset's icon, as a model and as a texture, from its id."""
RECIPE_TYPE = "tiedup:bondage_item_crafting"


@dataclass(frozen=True)
class FileKind:
    """The files at `<half>/<namespace>/<folder>/<path><suffix>`."""

    half: str
    folder: str
    suffix: str = ""
    """Empty if the game reads files of several types there."""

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
CLIP = FileKind("assets", "animmodels/animations", ".json")
GLB = FileKind("assets", "models", ".glb")
ITEM_MODEL = FileKind("assets", "models", ".json")
TEXTURE = FileKind("assets", "textures", ".png")
LANG = FileKind("assets", "lang", ".json")
RECIPE = FileKind("data", "recipes", ".json")
STRUCTURE = FileKind("data", "structures", ".nbt")

# fmt: off
FILE_KINDS = (
    CLASSIC_ITEM, BIPED_ITEM, FURNITURE, CONTEXT, CLIP, GLB, ITEM_MODEL, TEXTURE, LANG, RECIPE, STRUCTURE,
    # The rest are known by their folder alone.
    *(FileKind("data", folder, ".json") for folder in (
        "skins", "tiedup_npc_names", "dialogue", "tiedup_room_themes", "synced_actions", "tiedup",
    )),
    *(FileKind("assets", folder) for folder in (
        "models", "textures", "sounds", "atlases", "blockstates", "font", "particles", "shaders", "texts",
    )),
    *(FileKind("data", folder) for folder in (
        "advancements", "chat_type", "damage_type", "dimension", "dimension_type", "forge", "functions",
        "item_modifiers", "loot_modifiers", "loot_tables", "predicates", "tags", "trim_material", "trim_pattern",
        "worldgen",
    )),
)
# fmt: on


def kind_of(path: str) -> FileKind | None:
    return next((kind for kind in FILE_KINDS if kind.holds(path)), None)
