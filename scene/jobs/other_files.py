"""The items of the project's other `.blend` files, as they are saved, for the preview to wear."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Scene

from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...pack.io.folders import blends_in
from ..data.assets import assets_of
from ..data.project import project
from ..migrations import migrate
from ..read.asset import read_asset
from ..read.clips.borrowed import with_clip_source


@dataclass(frozen=True)
class _Read:
    stamp: tuple[int, int]
    items: list[Asset]


_read: dict[Path, _Read] = {}


def files() -> list[Path]:
    """Searches the disk, so no panel calls it; a menu may."""
    shared, own = project(), Path(bpy.data.filepath).resolve()
    sources = [shared.path(typed) for typed in shared.sources] or [shared.folder] * bool(shared)
    found = (blend for path in sources for blend in (blends_in(path) if path.is_dir() else [path]))
    return [blend for blend in dict.fromkeys(found) if blend.is_file() and blend.resolve() != own]


def known_items() -> list[Asset]:
    """Those of the files that have been read since this one was opened."""
    return [item for read in _read.values() for item in read.items]


def forget() -> None:
    _read.clear()


def ids_of(item: Asset) -> list[str]:
    return [item.id, *(variant.id for variant in item.variants)]


def find(item_id: str) -> Asset | None:
    """The item that has this id, or a variant with it. The likeliest files are read first."""
    holders = {path for path, read in _read.items() if any(item_id in ids_of(item) for item in read.items)}
    for path in sorted(files(), key=lambda path: (path not in holders, path.stem.lower() not in item_id)):
        try:
            items = items_in(path)
        except TiedUpError:
            continue
        if found := next((item for item in items if item_id in ids_of(item)), None):
            return found
    return None


def items_in(path: Path) -> list[Asset]:
    """A file is read again only after it has been saved again."""
    try:
        stat = path.stat()
        stamp = stat.st_mtime_ns, stat.st_size
        if path not in _read or _read[path].stamp != stamp:
            with _scenes_of(path) as scenes:
                _read[path] = _Read(stamp, [item for scene in scenes for item in _items_of(scene)])
    except OSError as error:
        raise TiedUpError(f"Blender cannot read {path.name}.") from error
    return _read[path].items


def _items_of(scene: Scene) -> list[Asset]:
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        scene.view_layers[0].update()
        return [with_clip_source(read_asset(item), item) for item in assets_of(scene) if item.traits.is_worn]


@contextmanager
def _scenes_of(path: Path) -> Iterator[list[Scene]]:
    """A file's scenes, appended meanwhile. Nothing of them stays."""
    before = set(bpy.data.user_map())
    try:
        with bpy.data.libraries.load(str(path)) as (offered, taken):  # type: ignore[func-returns-value, attr-defined]
            taken.scenes = list(offered.scenes)
        migrate()
        yield list(filter(None, taken.scenes))
    finally:
        added = set(bpy.data.user_map()) - before
        bpy.data.batch_remove([block for block in added if block.id_type != "KEY"])  # a key goes with its mesh
