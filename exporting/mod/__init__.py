"""Match the Mod: learns from the mod's jar, a folder, or one GLB or clip what would otherwise be assumed."""

import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ...model.errors import TiedUpError
from ...pack.io.typed_paths import expanded
from .facts import ModFacts
from .survey import survey


def learn(path: str | Path) -> ModFacts:
    """Raises TiedUpError if there is nothing to learn. A path is read again once its size or time has changed."""
    path = Path(expanded(str(path)))
    path = find_jar(path) or path
    try:
        stat = path.stat()
    except OSError as error:
        raise TiedUpError(f"Cannot open {path}: {error.strerror or error}.") from error
    found = _remembered(path.resolve(), stat.st_size, stat.st_mtime_ns)
    if isinstance(found, TiedUpError):
        raise found.with_traceback(None)
    return found


def forget() -> None:
    """Have `learn` read everything afresh. A folder's own time does not show a change deep inside it."""
    _remembered.cache_clear()


def mod_jars(game_folder: Path) -> list[Path]:
    """The jars with TiedUp in their names, in a game's `mods/` or in the folder itself."""
    with suppress(OSError):
        return [
            jar
            for folder in (game_folder / "mods", game_folder)
            if folder.is_dir()
            for jar in sorted(folder.iterdir())
            if re.fullmatch(r".*tied[ _-]?up.*\.jar", jar.name.lower()) and jar.is_file()
        ]
    return []


def find_jar(game_folder: str | Path) -> Path | None:
    """The newest of a game's `mod_jars` that has something to learn."""
    with suppress(OSError):
        jars = [(jar, jar.stat()) for jar in mod_jars(Path(game_folder))]
        for jar, stat in sorted(jars, key=lambda pair: -pair[1].st_mtime_ns):
            if isinstance(_remembered(jar.resolve(), stat.st_size, stat.st_mtime_ns), ModFacts):
                return jar
    return None


@lru_cache(maxsize=16)
def _remembered(path: Path, *_stamp: int) -> ModFacts | TiedUpError:
    """The cached facts or error. Errors are cached too, since live validation asks again after every edit."""
    try:
        return survey(path)
    except TiedUpError as error:
        return error
