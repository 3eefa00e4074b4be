"""What the artist asks to import."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..formats import png
from ..formats.pictures import texels_in
from ..model import limits
from ..model.errors import TiedUpError
from ..model.kinds import Kind
from ..model.material import Texture
from ..pack.io.files import read_file

ImageDecoder = Callable[[bytes], Texture]


def decode_png(data: bytes) -> Texture:
    return Texture(png.decode(data), data)


@dataclass(frozen=True)
class Request:
    """A file, and the artist's choices for it. Each importer takes those that apply to it."""

    path: Path
    kind: Kind | None = None
    texture: Path | None = None
    geometry: str = ""
    animation: Path | None = None
    decode_image: ImageDecoder = decode_png
    """Blender's own reads more than PNG."""

    def given_texture(self) -> Texture | None:
        """The picture that the artist chose for the model, if any."""
        if self.texture is None:
            return None
        data = read_file(self.texture, limits.GLB_SIZE)
        try:
            texels_in(data)
            return self.decode_image(data)
        except TiedUpError as error:
            raise type(error)(f"{self.texture.name}: {error}") from error
