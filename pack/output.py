"""Where a pack goes: a folder or a zip."""

import io
import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

from ..model.game.layout import BOOKKEEPING, MCMETA
from .disk import digest, free_backup, read_if_there, replace_files, require_folder, writing_to
from .files import open_files
from .source import Source
from .writer import Written, backup_finding, write_folder

_ZIP_DIGESTS = f"{BOOKKEEPING}/zip.sha256"
"""The digests of the last two zips written. If the export was killed, either may be the one on disk."""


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
        if is_zip(output) and (folder / MCMETA).exists():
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
    ours = (read_if_there(folder / _ZIP_DIGESTS) or b"").decode(errors="replace").split()
    changes: dict[Path, bytes | None] = {}
    known = [digest(data)]
    if found is not None and found != data:
        if digest(found) in ours:
            known.append(digest(found))
        else:
            backup = free_backup(output.parent, output.name, found)
            changes[backup] = found
            written.findings.append(backup_finding(output.name, backup, edited=bool(ours)))
    changes[folder / _ZIP_DIGESTS] = "\n".join(known).encode()
    replace_files(changes | ({} if found == data else {output: data}), folder / BOOKKEEPING)
