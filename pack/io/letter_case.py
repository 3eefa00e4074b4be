"""Windows and macOS take `Cuffs.png` and `cuffs.png` for one file. The game, and a zip, do not."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path


def renamed_by_case(pack: Path, stale: Iterable[str], written: Iterable[str]) -> dict[str, str]:
    """For each written path, the stale one that differs only in letter case and is the same file on this disk."""
    folded = {path.casefold(): path for path in written}
    pairs = ((folded[old.casefold()], old) for old in stale if old.casefold() in folded)
    return {new: old for new, old in pairs if _is_same_file(pack / new, pack / old)}


def _is_same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def respell(pack: Path, paths: Iterable[str]) -> None:
    """Rename each file and folder on these paths that the disk spells another way. Writing keeps the old spelling."""

    @cache
    def names_in(folder: Path) -> set[str]:
        return set(os.listdir(folder))  # noqa: PTH208  (only the names are needed)

    parts = {part for path in map(Path, paths) for part in (path, *path.parents[:-1])}
    for part in sorted(parts, key=str):  # a folder before its content, and lower case last
        wanted = pack / part
        if wanted.exists() and wanted.name not in names_in(wanted.parent):
            for name in names_in(wanted.parent):
                if name.casefold() == wanted.name.casefold():
                    # Some disks take a change of case alone for no change at all.
                    wanted.with_name(name).rename(wanted.with_name(f"{name}.renaming")).rename(wanted)
