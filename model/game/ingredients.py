"""What a recipe's cell may hold: suggestions while typing, and a cell in words."""

from .locations import Location
from .vanilla_items import VANILLA_ITEMS

_TAGS = """
acacia_logs anvil arrows axes axolotl_tempt_items bamboo_blocks banners beacon_payment_items beds birch_logs boats
bookshelf_books breaks_decorated_pots buttons candles cherry_logs chest_boats cluster_max_harvestables coal_ores coals
compasses completes_find_tree_tutorial copper_ores creeper_drop_music_discs creeper_igniters crimson_stems
dampens_vibrations dark_oak_logs decorated_pot_ingredients decorated_pot_sherds diamond_ores dirt doors emerald_ores
fence_gates fences fishes flowers fox_food freeze_immune_wearables gold_ores hanging_signs hoes ignored_by_piglin_babies
iron_ores jungle_logs lapis_ores leaves lectern_books logs logs_that_burn mangrove_logs music_discs non_flammable_wood
noteblock_top_instruments oak_logs pickaxes piglin_food piglin_loved piglin_repellents planks rails redstone_ores sand
saplings shovels signs slabs small_flowers smelts_to_glass sniffer_food soul_fire_base_blocks spruce_logs stairs
stone_bricks stone_buttons stone_crafting_materials stone_tool_materials swords tall_flowers terracotta tools trapdoors
trim_materials trim_templates trimmable_armor villager_plantable_seeds walls warped_stems wart_blocks wooden_buttons
wooden_doors wooden_fences wooden_pressure_plates wooden_slabs wooden_stairs wooden_trapdoors wool wool_carpets
"""
VANILLA_TAGS = tuple(_TAGS.split())
"""Minecraft 1.20.1's item tags, as its class `ItemTags` names them."""
_CHOICES = (*(item for item in VANILLA_ITEMS if item != "air"), *(f"#{tag}" for tag in VANILLA_TAGS))
_KNOWN = frozenset(_CHOICES)


def suggestions(typed: str) -> list[str]:
    """Minecraft's items and tags, each after the alternatives that are typed already.

    They lack `minecraft:`, which would be all that a cell has room to show."""
    earlier, bar, _ = typed.rpartition("|")
    return [earlier + bar + choice for choice in _CHOICES]


def in_words(cell: str) -> str:
    """`Iron Ingot or any Planks` for `iron_ingot|#planks`. Another mod's name follows its items."""
    if _is_json(cell):
        return "An ingredient in JSON"
    names = []
    for is_tag, location in _alternatives(cell):
        name = "any " * is_tag + location.path.replace("_", " ").replace("/", ": ").title()
        names.append(name if location.namespace == "minecraft" else f"{name} ({location.namespace})")
    return " or ".join(names)


def is_unknown(cell: str) -> bool:
    """Whether it names an item or a tag of Minecraft's that there is not. Other mods' cannot be judged."""
    return not _is_json(cell) and any(
        location.namespace == "minecraft" and "#" * is_tag + location.path not in _KNOWN
        for is_tag, location in _alternatives(cell)
    )


def _is_json(cell: str) -> bool:
    return cell.strip().startswith(("{", "["))


def _alternatives(cell: str) -> list[tuple[bool, Location]]:
    choices = map(str.strip, cell.split("|"))
    return [(choice.startswith("#"), Location.parse(choice.removeprefix("#"))) for choice in choices]
