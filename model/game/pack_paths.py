"""What Minecraft and the mod make of a path in a pack."""

import re

from ..names import near_miss
from . import layout
from .locations import corrected

_FOLDERS = {
    half: {kind.folder.partition("/")[0]: kind.suffix for kind in layout.FILE_KINDS if kind.half == half}
    for half in ("assets", "data")
}
"""The top folders of a namespace in each half, with the ending of their files where they take only one."""
_AT_THE_TOP = (layout.MCMETA, layout.PACK_ICON)
_BUILT_IN_STRUCTURES = ("kidnap_tent", "cell_tent", "kidnap_tent_trader", "kidnap_fortress", "kidnap_outpost")
_FOR_PEOPLE = re.compile(r"(?:.*/)?(?:readme|licen[cs]e|copying|credits|changelog|notice)[^/]*|[^/]*\.(?:md|txt)", re.I)
_LOADABLE = re.compile(r"[a-z0-9_./-]+")
_DEV_ASSET = re.compile(
    r"(?:.*/)?README_DEV_ONLY\.md|assets/[^/]+/animmodels/(?:"
    r"entity/biped(?:_slim_arm|_old_texture|_outlayer)?|layer/default_cape|"
    r"animations/(?:biped/living/)?(?:idle|walk|run|jump|fall|sneak|swim|sit|kneel|sleep|landing|float))\.json"
)


def is_dev_asset(path: str) -> bool:
    return bool(_DEV_ASSET.fullmatch(path))


def replaces_a_structure(path: str) -> bool:
    location = layout.STRUCTURE.location(path)
    return location is not None and location.path in _BUILT_IN_STRUCTURES


def misplacement(path: str) -> tuple[str, str] | None:
    """If the game will not read this file: the path or folder at fault, and what to do about it."""
    half, *inside = path.split("/")
    if path in _AT_THE_TOP or (_FOR_PEOPLE.fullmatch(path) and not layout.parser_of(path)):
        return None
    if path.lower() in _AT_THE_TOP:
        return path, f"Names match by case; rename it to {path.lower()}."
    if half not in _FOLDERS or not inside:
        meant = near_miss(half, _FOLDERS, 0.8) if inside else None
        hint = f"Rename it to {meant}/." if meant else "Move it under assets/ or data/, or out of the pack."
        return half + "/" * bool(inside), hint
    is_sound_list = layout.is_sound_list(path)
    if len(inside) < 3 and not is_sound_list:
        return path, f"A file's path is {half}/, then a namespace, then a folder such as tiedup_items/."
    namespace, folder, *_ = inside
    if folder not in _FOLDERS[half] and not is_sound_list:
        return f"{half}/{namespace}/{folder}/", _folder_hint(half, namespace, folder)
    if not _LOADABLE.fullmatch(namespace):
        return f"{half}/{namespace}/", f"Minecraft takes only lower-case names; rename it to {corrected(namespace)}/."
    if not _LOADABLE.fullmatch(path):
        return path, f"Minecraft takes only lower-case letters, digits, _, - and .; rename it to {corrected(path)}."
    if not path.endswith(ending := _FOLDERS[half].get(folder, "")):
        return path, f"Only {ending} files are read from {folder}/."
    return None


def _folder_hint(half: str, namespace: str, folder: str) -> str:
    other = next(name for name in _FOLDERS if name != half)
    if folder in _FOLDERS[other]:
        return f"Move it to {other}/{namespace}/{folder}/."
    meant = near_miss(folder, _FOLDERS[half], 0.75)
    return f"Rename it to {meant}/." if meant else "Unless another mod reads it, move it or leave it out."
