"""Where Minecraft and the mod look for a pack's files, and what they make of a path."""

import re
from pathlib import PurePosixPath

from ..names import near_miss
from . import layout
from .locations import corrected, is_path

_FOLDERS = {
    "assets": {
        **dict.fromkeys(("tiedup_items", "lang", "animmodels"), ".json"),
        "tiedup_contexts": ".glb",
        **dict.fromkeys(("models", "textures", "sounds", "atlases", "blockstates", "font", "particles"), ""),
        **dict.fromkeys(("shaders", "texts"), ""),
    },
    "data": {
        **dict.fromkeys((*layout.DEFINITION_FOLDERS.values(), "recipes", "skins", "tiedup_npc_names"), ".json"),
        **dict.fromkeys(("dialogue", "tiedup_room_themes", "synced_actions", "tiedup"), ".json"),
        "structures": ".nbt",
        **dict.fromkeys(("advancements", "chat_type", "damage_type", "dimension", "dimension_type", "forge"), ""),
        **dict.fromkeys(("functions", "item_modifiers", "loot_modifiers", "loot_tables", "predicates", "tags"), ""),
        **dict.fromkeys(("trim_material", "trim_pattern", "worldgen"), ""),
    },
}
"""The folders of a namespace in each half, with the ending of their files where they take only one."""

_BUILT_IN_STRUCTURES = ("kidnap_tent", "cell_tent", "kidnap_tent_trader", "kidnap_fortress", "kidnap_outpost")
_FOR_PEOPLE = re.compile(r"(?:.*/)?(?:readme|licen[cs]e|copying|credits|changelog|notice)[^/]*|[^/]*\.(?:md|txt)", re.I)
_DEV_ASSET = re.compile(
    r"(?:.*/)?README_DEV_ONLY\.md|assets/[^/]+/animmodels/(?:"
    r"entity/biped(?:_slim_arm|_old_texture|_outlayer)?|layer/default_cape|"
    r"animations/(?:biped/living/)?(?:idle|walk|run|jump|fall|sneak|swim|sit|kneel|sleep|landing|float))\.json"
)


def matches(path: str, half: str, pattern: str) -> bool:
    """Whether a file fits a pattern such as `layout.LANG`, in any namespace and under any name."""
    return PurePosixPath("/", path).match(f"/{half}/*/{pattern.format('*')}")


def is_dev_asset(path: str) -> bool:
    return bool(_DEV_ASSET.fullmatch(path))


def replaces_a_structure(path: str) -> bool:
    return any(matches(path, "data", f"structures/{name}.nbt") for name in _BUILT_IN_STRUCTURES)


def misplacement(path: str) -> tuple[str, str] | None:
    """If the game will not read this file: the path or folder at fault, and what to do about it."""
    half, *inside = path.split("/")
    if path in (layout.MCMETA, "pack.png") or _FOR_PEOPLE.fullmatch(path):
        return None
    if half not in _FOLDERS or not inside:
        meant = near_miss(half, _FOLDERS, 0.8) if inside else None
        hint = f"Rename it to {meant}/." if meant else "Move it under assets/ or data/, or out of the pack."
        return half + "/" * bool(inside), hint
    if half == "assets" and inside[1:] == ["sounds.json"]:
        return None
    if len(inside) < 3:
        return path, f"A file's path is {half}/, then a namespace, then a folder such as tiedup_items/."
    namespace, folder, *_ = inside
    if folder not in _FOLDERS[half]:
        return f"{half}/{namespace}/{folder}/", _folder_hint(half, namespace, folder)
    if not is_path(namespace):
        return f"{half}/{namespace}/", f"Minecraft takes only lower-case names; rename it to {corrected(namespace)}/."
    if not is_path(path):
        return path, f"Minecraft takes only lower-case letters, digits, _, - and .; rename it to {corrected(path)}."
    if not path.endswith(ending := _FOLDERS[half][folder]):
        return path, f"Only {ending} files are read from {folder}/."
    return None


def _folder_hint(half: str, namespace: str, folder: str) -> str:
    other = next(name for name in _FOLDERS if name != half)
    if folder in _FOLDERS[other]:
        return f"Move it to {other}/{namespace}/{folder}/."
    meant = near_miss(folder, _FOLDERS[half], 0.75)
    return f"Rename it to {meant}/." if meant else "Unless another mod reads it, move it or leave it out."
