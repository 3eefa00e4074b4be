"""What a pack's page tells a player, in words that need no knowledge of the mod's files."""

import re
from collections.abc import Iterator

from ..model.asset import Asset
from ..model.game.clip_names import FURNITURE_SITUATIONS, SITUATIONS, ClipName
from ..model.game.fields import DIFFICULTY_CAP
from ..model.game.generations import CLASSIC_GENERATION
from ..model.game.regions import REGIONS
from ..model.kinds import Kind
from ..model.names import listed
from ..preview.gallery_pages import Install

_DIFFICULTIES = ("Very easy", "Easy", "Moderate", "Hard", "Very hard")
_MOVEMENTS = {"waddle": "Waddles", "shuffle": "Shuffles", "hop": "Hops", "crawl": "Crawls"}
_CLIPS = {
    name.lower(): situation.label
    for situation in reversed(SITUATIONS.values())
    for name in (situation.chain[0], situation.chain[0].removesuffix("Idle") or "Idle")
}
_POSTURES = {"stand": "", "sit": "sit", "kneel": "kneel"}


def title_of(asset: Asset) -> str:
    """An asset's heading. A context is named after what the player is doing."""
    if asset.traits.definition:
        return asset.display_name
    posture, _, action = asset.id.partition("_")
    is_known = asset.kind is Kind.CONTEXT and posture in _POSTURES
    return clip_in_words(_POSTURES[posture] + action if is_known else asset.id)


def clip_in_words(label: str) -> str:
    """`FullSitIdle.2` is "Sitting". The biped's labels may end in a motion, which then says more than the clip."""
    name, _, motion = label.partition(", ")
    if label in FURNITURE_SITUATIONS:
        return label
    if situation := next((known for known in SITUATIONS.values() if known.motion == motion), None):
        return situation.label
    words = re.sub(r"[_/]|(?<=[a-z])(?=[A-Z])", " ", motion or ClipName.parse(name).context).lower()
    words = re.sub(r"^full (?:head )?|[ .]\d+$", "", words)
    return _CLIPS.get(words.replace(" ", ""), words.capitalize())


def facts_of(asset: Asset) -> dict[str, str]:
    """Each fact by its heading."""
    if not asset.traits.definition:
        return {"Animation": "Replaces the mod's own" if asset.kind is Kind.CONTEXT else "Played by the mod"}
    facts = dict(_of_furniture(asset) if asset.traits.has_seats else _of_item(asset))
    return {heading: text for heading, text in facts.items() if text}


def _of_item(item: Asset) -> Iterator[tuple[str, str]]:
    blocked = item.region_list(item.definition.get("blocked_regions", item.regions))
    yield "Worn on", _regions(item.regions)
    yield "Blocks", f"Other items on the {_regions(blocked).lower()}" if _regions(blocked) else "Nothing else"
    if (difficulty := item.value("escape_difficulty", (int, float))) in range(1, 11):
        yield "Escape", f"{_DIFFICULTIES[int(difficulty - 1) // 2]}, {difficulty:g} of 10"
    yield "Padlock", "No" if item.definition.get("lockable") is False else "Yes"
    yield "Movement", _MOVEMENTS.get(item.value("movement_style", str), "")
    yield "Dye", "Yes" * bool(item.value("tint_channels", dict) and item.definition.get("supports_color"))


def _of_furniture(furniture: Asset) -> Iterator[tuple[str, str]]:
    seats = furniture.seat_definitions
    locking = [seat for seat in seats if seat.get("lockable", furniture.definition.get("lockable"))]
    stated = (seat.get("locked_difficulty") for seat in locking)
    levels = sorted({min(level, DIFFICULTY_CAP) for level in stated if isinstance(level, int | float)})
    yield "Seats", str(len(seats))
    yield "Holds", _regions([name for seat in seats for name in furniture.region_list(seat.get("blocked_regions"))])
    yield "Locks", "With a key" if locking else "No"
    yield "Escape", f"{listed(levels)} of {DIFFICULTY_CAP}, when locked" if levels else ""


def _regions(names: list[str]) -> str:
    return listed((name.lower() for name in REGIONS if name in names), len(REGIONS)).capitalize()


def how_to_install(generation: str, is_one_of_several: bool, has_data: bool) -> Install:
    file = f"the zip whose name ends in {generation}.zip" if is_one_of_several else "the zip"
    if generation != CLASSIC_GENERATION.name:
        steps = [
            f"Put {file} into config/tiedup/packs in the game's folder, and start the game.",
            "On a server, the server and every player need it there.",
        ]
        return Install("For the later TiedUp!, which makes a folder config/tiedup/packs", steps)
    steps = [f"Put {file} into resourcepacks in the game's folder.", "Turn it on under Options > Resource Packs."]
    steps += ["For furniture and recipes, put it into your world's datapacks folder too."] * has_data
    return Install("For the classic TiedUp!, which has no folder config/tiedup/packs", steps)
