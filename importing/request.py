"""What the artist asks to import."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..formats import png
from ..model import limits
from ..model.errors import TiedUpError
from ..model.kinds import Kind
from ..model.material import Texture
from ..pack.io.files import read_file

ImageLoader = Callable[[Path], Texture]
ImageDecoder = Callable[[bytes], Texture]


def decode_png(data: bytes) -> Texture:
    return Texture(png.decode(data), data)


def load_png(path: Path) -> Texture:
    data = read_file(path, limits.GLB_SIZE)
    try:
        return decode_png(data)
    except TiedUpError as error:
        raise type(error)(f"{path.name}: {error}") from error


@dataclass(frozen=True)
class Request:
    """A file, and the artist's choices for it. Each importer takes those that apply to it."""

    path: Path
    kind: Kind | None = None
    texture: Path | None = None
    geometry: str = ""
    animation: Path | None = None
    load_image: ImageLoader = load_png
    decode_image: ImageDecoder = decode_png
    """Blender's own pair of these reads more than PNG."""
