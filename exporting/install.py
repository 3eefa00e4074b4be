"""Copies of an exported pack: for the game, and for the players of a server."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..model.errors import TiedUpError
from ..model.game.layout import MCMETA
from ..pack.files import open_files
from ..pack.ledger import Ledger, source_name
from ..pack.output import working_folder, write_pack
from ..pack.source import EXTRAS_KEY, Built, Source
from ..pack.writer import Written
from .extras import with_lang_apart
from .targets.base import Target


def copy_pack(pack: Path, output: Path, halves: Sequence[str]) -> Written:
    """Copy some halves of a pack folder, with its top-level files. Nothing is written if the halves are empty.

    It goes asset by asset, like an export, so what has come to `output` from elsewhere stays.
    """
    if working_folder(output).resolve() == pack.resolve():
        raise TiedUpError(f"{output} is the pack itself. Choose another name.")
    with open_files(pack) as files:
        chosen = {path: files[path] for path in files if "/" not in path or path.partition("/")[0] in halves}
    if not any("/" in path for path in chosen) and not output.exists():
        return Written()
    ledger = Ledger.read(pack)
    built = [
        Built(
            key,
            {path: chosen[path] for path in owner.files if path in chosen},
            {path: entries for path, entries in owner.lang.items() if path in chosen},
        )
        for key, owner in ledger.owners.items()
    ]
    taken = {MCMETA, *(path for part in built for path in part.files)}
    key = f"{EXTRAS_KEY} {source_name(str(pack), working_folder(output))}"
    by_hand = with_lang_apart(key, {path: data for path, data in chosen.items() if path not in taken})
    lang = {}
    for path, entries in by_hand.lang.items():
        owned = ledger.entries(path)
        lang[path] = {name: text for name, text in entries.items() if name not in owned}
    built.append(replace(by_hand, lang=lang))
    return write_pack(output, [Source(str(pack), built, keeps=[], description=ledger.description)])


def install(pack: Path, name: str, target: Target, game: Path, world: Path | None) -> tuple[list[str], Written]:
    """Put an exported pack where the game reads it. Returns what to tell the artist, a sentence for each place."""
    for folder in filter(None, (game, world)):
        if not folder.is_dir():
            raise TiedUpError(f"There is no folder {folder}. Check the add-on's preferences.")
    destinations = target.destinations(game, world)
    sentences, total = [], Written()
    for destination in destinations:
        folder = destination.folder / name
        is_the_output = folder.resolve() == pack.resolve()
        written = Written() if is_the_output else copy_pack(pack, folder, destination.halves)
        total.findings += written.findings
        if written.files or is_the_output:
            sentences.append(f"Installed in {folder}. In the game, {destination.afterwards}.")
    with open_files(pack) as files:
        if any(path.startswith("data/") for path in files) and not any(
            "data" in place.halves for place in destinations
        ):
            sentences.append("Furniture and recipes go into a world: choose one in the add-on's preferences.")
    return sentences, total
