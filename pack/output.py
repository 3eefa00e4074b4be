"""Where a pack goes: a folder, a zip, or the game."""

import io
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from ..model.errors import TiedUpError
from ..model.layout import BOOKKEEPING
from .build import Built
from .disk import digest, free_backup, read_if_there, replace_files, require_folder, writing_to
from .files import open_files
from .ledger import UNSAVED
from .source import Source
from .targets.base import Target
from .writer import Written, backup_finding, write_folder

_ZIP_DIGEST = f"{BOOKKEEPING}/zip.sha256"


def is_zip(output: Path) -> bool:
    return output.suffix.lower() == ".zip" and not output.is_dir()


def working_folder(output: Path) -> Path:
    """The pack's files. A zip has no bookkeeping, so it is made from a hidden folder beside it."""
    return output.parent / BOOKKEEPING / "zips" / output.name if is_zip(output) else output


def require_writable(output: Path) -> None:
    require_folder(output.parent if is_zip(output) else output)


def write_pack(output: Path, sources: Sequence[Source], scanned: Sequence[Path] = ()) -> Written:
    require_writable(output)
    folder = working_folder(output)
    with writing_to(output):
        if is_zip(output) and not output.exists():  # the artist has thrown the pack away
            shutil.rmtree(folder, ignore_errors=True)
        written = write_folder(folder, sources, scanned)
        if is_zip(output) and folder.exists():
            _write_zip(folder, output, written)
    return written


def _write_zip(folder: Path, output: Path, written: Written) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, open_files(folder) as files:
        for path in sorted(files):
            entry = zipfile.ZipInfo(path)  # dated 1980, so that the same files give the same zip
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, files[path], zipfile.ZIP_DEFLATED)
    data, found = buffer.getvalue(), read_if_there(output)
    ours = (read_if_there(folder / _ZIP_DIGEST) or b"").decode(errors="replace")
    changes: dict[Path, bytes | None] = {}
    if found not in (None, data) and digest(found or b"") != ours:
        backup = free_backup(output.parent / BOOKKEEPING / "backups", output.name, found or b"")
        changes[backup] = found
        written.findings.append(backup_finding(output.name, backup, edited=bool(ours)))
    if found != data:
        changes[output] = data
    replace_files(changes | {folder / _ZIP_DIGEST: digest(data).encode()}, folder / BOOKKEEPING)


def copy_pack(pack: Path, output: Path, halves: Sequence[str]) -> Written:
    """Mirror some halves of an exported pack, with its top-level files. Nothing is written if they are empty."""
    with open_files(pack) as files:
        chosen = {path: files[path] for path in files if "/" not in path or path.partition("/")[0] in halves}
    if not any("/" in path for path in chosen) and not output.exists():
        return Written()
    return write_pack(output, [Source(UNSAVED, [Built("copy", chosen)], keeps=[])])


def install(pack: Path, name: str, target: Target, game: Path, world: Path | None) -> tuple[list[str], Written]:
    """Put an exported pack where the game reads it. Gives what to tell the artist, a sentence for each place."""
    for folder in filter(None, (game, world)):
        if not folder.is_dir():
            raise TiedUpError(f"There is no folder {folder}. Check the add-on's preferences.")
    destinations = target.destinations(game, world)
    sentences, total = [], Written()
    for destination in destinations:
        written = copy_pack(pack, destination.folder / name, destination.halves)
        total.findings += written.findings
        if written.files:
            sentences.append(f"Installed in {destination.folder / name}. In the game, {destination.afterwards}.")
    with open_files(pack) as files:
        if any(path.startswith("data/") for path in files) and not any("data" in each.halves for each in destinations):
            sentences.append("Furniture and recipes go into a world: choose one in the add-on's preferences.")
    return sentences, total
