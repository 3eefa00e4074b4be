"""The skin that the figure wears: the asset's own, or else the project's, or else the artist's from the preferences."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ...formats import png
from ...model.errors import TiedUpError
from ...model.material import Texture
from ...pack.io.files import read_file
from ...playback.pose.skins import read_skin
from ..data.assets import SceneAsset
from ..data.preferences import preferred_path
from ..data.project import project
from .materials.images import is_readable, read_texture


def skin_file() -> Path | None:
    shared = project()
    return shared.path(shared.skin) if shared.skin else preferred_path("skin")


def shared_skin() -> Texture | str | None:
    """The skin of every asset that has none of its own, or a sentence that says why it cannot be used."""
    if (path := skin_file()) is None:
        return None
    try:
        stat = path.stat()
    except (OSError, ValueError):
        return f"There is no skin at {path}."
    return _read(path, stat.st_mtime_ns, stat.st_size)


@lru_cache(maxsize=2)
def _read(path: Path, *_changes_with_the_file: int) -> Texture | str:
    try:
        return read_skin(read_file(path))
    except TiedUpError as error:
        return f"The skin {path.name} cannot be used. {error}"


def skin_of(asset: SceneAsset | None) -> Texture | None:
    """None for the plain figure."""
    with suppress(TiedUpError):
        if asset and asset.collection and is_readable(image := asset.settings.skin):
            return read_skin(png.file_of(read_texture(image)))
    return skin if isinstance(skin := shared_skin(), Texture) else None
