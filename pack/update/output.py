"""Where a pack goes: a folder or a zip."""

import io
import os
import shutil
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...model.errors import TiedUpError
from ...model.game.layout import BOOKKEEPING, MCMETA
from ..io.disk import digest, free_backup, read_if_there, replace_files, require_folder, writing_to
from ..io.folders import files_in
from ..io.lock import LOCK, locked
from ..io.scratch import removed_if_empty
from .source import Source
from .writer import Checker, Written, backup_finding, write_folder

_ZIP_DIGESTS = f"{BOOKKEEPING}/zip.sha256"
"""The digests of the last two zips written. If the export was killed, either may be the one on disk."""


def is_zip(output: Path) -> bool:
    return output.suffix.lower() == ".zip" and not output.is_dir()


def working_folder(output: Path) -> Path:
    """The pack's files. A zip has no bookkeeping, so it is made from a hidden folder beside it."""
    real = _followed(output)
    return real.parent / BOOKKEEPING / "zips" / real.name if is_zip(output) else real


def _followed(output: Path) -> Path:
    """The path with links resolved, so that a link and its target share one ledger and one lock."""
    return Path(os.path.realpath(output)) if os.path.islink(output) else output  # noqa: PTH114  (never raises)


def require_writable(output: Path) -> None:
    if os.path.islink(_followed(output)):  # noqa: PTH114
        raise TiedUpError(f"Cannot write {output}: it is a link that leads back to itself.")
    require_folder(_followed(output).parent if is_zip(output) else _followed(output))


def write_pack(
    output: Path, sources: Sequence[Source], scanned: Sequence[Path] = (), checker: Checker | None = None
) -> Written:
    """Waits for any other export to this pack. See `write_folder`."""
    require_writable(output)
    folder = working_folder(output)
    if not any(source.built for source in sources) and not folder.exists():
        return Written()
    is_new = not folder.exists()
    with writing_to(output), removed_if_empty(folder / BOOKKEEPING), locked(folder):
        try:
            if is_zip(output) and not output.exists():  # the artist has thrown the pack away
                _empty(folder)
            written = write_folder(folder, sources, scanned, checker)
            if is_zip(output) and (folder / MCMETA).exists():
                _write_zip(folder, _followed(output), written)
        finally:
            if is_new and not (output.exists() if is_zip(output) else files_in(folder)):  # no pack has come of it
                shutil.rmtree(folder if is_zip(output) else folder / BOOKKEEPING, ignore_errors=True)
    return written


def _empty(folder: Path) -> None:
    """Remove the folder's content, but not its lock, for which another export may be waiting."""
    lock = folder / LOCK
    for path in {*folder.iterdir(), *lock.parent.iterdir()} - {lock, lock.parent}:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(path)  # dated 1980, so that the same files give the same zip
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, files[path], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _write_zip(folder: Path, output: Path, written: Written) -> None:
    data, found = zipped({path: (folder / path).read_bytes() for path in files_in(folder)}), read_if_there(output)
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
