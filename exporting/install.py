"""Copies of an exported pack: for the game, and for the players of a server."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..formats.metadata import without_metadata
from ..model.errors import TiedUpError
from ..model.game.layout import MCMETA, PACK_ICON
from ..model.game.pack_paths import misplacement
from ..pack.io.disk import writing_to
from ..pack.io.files import read_file
from ..pack.io.folders import files_in
from ..pack.io.lock import locked
from ..pack.update.ledger import Ledger, source_name
from ..pack.update.output import working_folder, write_pack
from ..pack.update.source import EXTRAS_KEY, Built, Source
from ..pack.update.writer import Written
from .extras import with_lang_apart
from .games import require_game, require_world
from .targets.base import Target

_READ_BY_THE_GAME = (".json", ".mcmeta", ".png", ".glb", ".nbt", ".ogg", ".mcfunction", ".ttf", ".fsh", ".vsh", ".glsl")


def copy_pack(pack: Path, output: Path, halves: Sequence[str]) -> Written:
    """Copy some halves of a pack folder, with `pack.mcmeta` and the like. Nothing is written if the halves are empty.

    It goes asset by asset, like an export, so what has come to `output` from elsewhere stays.
    """
    if working_folder(output).resolve() == pack.resolve():
        raise TiedUpError(f"{output} is the pack itself. Choose another name.")
    with writing_to(output), locked(pack):  # until the copy is written, or an older copy might replace a newer one
        source = _as_source(pack, output, halves)
        is_empty = not any(built.lang or any("/" in path for path in built.files) for built in source.built)
        return Written() if is_empty and not output.exists() else write_pack(output, [source])


def _as_source(pack: Path, output: Path, halves: Sequence[str]) -> Source:
    ledger = Ledger.read(pack)
    paths = (path for path in _pack_files(pack, ledger) if "/" not in path or path.partition("/")[0] in halves)
    chosen = {path: without_metadata(read_file(pack / path)) for path in paths}
    built = [
        Built(
            key,
            {path: chosen[path] for path in owner.files if path in chosen},
            {path: entries for path, entries in owner.lang.items() if path in chosen},
        )
        for key, owner in ledger.owners.items()
    ]
    taken = {MCMETA, *(path for own in built for path in own.files)}
    key = f"{EXTRAS_KEY} {source_name(str(pack), working_folder(output))}"
    by_hand = with_lang_apart(key, {path: data for path, data in chosen.items() if path not in taken})
    lang = {}
    for path, entries in by_hand.lang.items():
        owned = ledger.entries(path)
        lang[path] = {name: text for name, text in entries.items() if name not in owned}
    built.append(replace(by_hand, lang=lang))
    return Source(str(pack), built, keeps=[], description=ledger.description)


def _pack_files(pack: Path, ledger: Ledger) -> list[str]:
    """What an export wrote, and what else the game would read. The folder may also hold the artist's own work."""
    return [
        path
        for path in sorted(files_in(pack))
        if path in ledger.digests or (path.endswith(_READ_BY_THE_GAME) and _has_a_place(path))
    ]


def _has_a_place(path: str) -> bool:
    return path in (MCMETA, PACK_ICON) or (path.startswith(("assets/", "data/")) and not misplacement(path))


def install(pack: Path, name: str, target: Target, game: Path, world: Path | None) -> tuple[list[str], Written]:
    """Put an exported pack where the game reads it. Returns what to tell the artist, a sentence for each place."""
    require_game(game)
    if world:
        require_world(world)
    destinations = target.destinations(game, world)
    sentences, total = [], Written()
    for destination in destinations:
        folder = destination.folder / name
        is_the_output = folder.resolve() == pack.resolve()
        written = Written() if is_the_output else copy_pack(pack, folder, destination.halves)
        total.findings += written.findings
        if written.files or is_the_output:
            sentences.append(f"In the game, {destination.afterwards}. Installed in {folder}.")
    has_data = any(path.startswith("data/") for path in _pack_files(pack, Ledger.read(pack)))
    if has_data and not any("data" in place.halves for place in destinations):
        sentences.append("Furniture and recipes go into a world: choose one, and install again.")
    return sentences, total
