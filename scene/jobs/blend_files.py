"""Opens and saves `.blend` files for the command line, and says plainly why one cannot be read or written."""

import importlib.util
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import bpy

from ...model.errors import TiedUpError
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...pack.io import disk
from ...validation.catalogue import finding
from ...validation.framework import Finding
from ..data.access import scene_of

_PREVIOUS = "tiedup_previous"
"""Marks the open file, to tell whether another has taken its place."""
_ZSTANDARD = b"\x28\xb5\x2f\xfd"


def start_empty() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def open_blend(path: Path) -> None:
    scene_of(bpy.context)[_PREVIOUS] = True
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        # Blender reports some harmless oddities as errors too, after it has loaded the file.
        if scene_of(bpy.context).get(_PREVIOUS):
            raise TiedUpError(_why_unreadable(path)) from error


def saved_by_newer_blender(path: str) -> Iterator[Finding]:
    if bpy.data.version[:2] > bpy.app.version[:2]:
        message = f"{_versions(bpy.data.version[:2])}, which may miss some of what it holds."
        yield finding(
            Remark(RuleId.SCENE_NEWER_BLENDER, Problem(message, "Export it with the Blender that saved it.")), "", path
        )


def _why_unreadable(path: Path) -> str:
    header = _header(path)
    if found := re.match(rb"BLENDER(?:[-_][vV](\d)(\d\d)|\d\d-\d\dv(\d\d)(\d\d))", header):
        version = tuple(int(part) for part in found.groups() if part)
        if version > bpy.app.version[:2]:
            return f"Cannot open {path}: {_versions(version)}. Run it with the newer one."
    if header.startswith(b"version https://git-lfs"):
        return f"Cannot open {path}: it is a Git LFS pointer. Run git lfs pull."
    if header.startswith(_ZSTANDARD):
        return "Cannot open {}: it is damaged, or a Blender newer than {}.{} saved it.".format(path, *bpy.app.version)
    cause = "it is damaged" if found else "it is not a .blend file" if header else "it is empty"
    return f"Cannot open {path}: {cause}."


def _header(path: Path) -> bytes:
    """The first bytes of a `.blend`. From 5.0 it is compressed, and Debian's Blender lacks the module to unpack it."""
    with path.open("rb") as file:
        start = file.read(32)
        if not start.startswith(_ZSTANDARD) or not importlib.util.find_spec("zstandard"):
            return start
        import zstandard

        file.seek(0)
        try:
            return zstandard.ZstdDecompressor().stream_reader(file).read(32) or start
        except zstandard.ZstdError:
            return start


def _versions(newer: Sequence[int]) -> str:
    return "Blender {}.{} saved the file, and this is Blender {}.{}".format(*newer[:2], *bpy.app.version[:2])


def save_blend(path: Path, beside: Mapping[Path, bytes] = {}) -> list[str]:
    """Write the open file, and the files that go `beside` it, all or none."""
    copy = Path(bpy.app.tempdir, "new.blend")
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(copy), copy=True, relative_remap=False, compress=True)
        # Blender does not notice when it fails to write a compressed file, so it must read it back.
        with bpy.data.libraries.load(str(copy)):  # type: ignore[func-returns-value, attr-defined]
            data = copy.read_bytes()
    except (RuntimeError, OSError) as error:
        advice = "The disk for temporary files may be full"
        raise TiedUpError(f"Cannot write {path}: Blender could not save it. {advice}.") from error
    finally:
        copy.unlink(missing_ok=True)
    return disk.save_with_backups({**beside, path: data}, path.parent)
