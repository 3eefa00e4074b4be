"""The files that a model names. A model may come from a stranger, and what it pulls in ends up in a published pack."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..formats.pictures import FORMATS, texels_in
from ..model import limits
from ..model.errors import FormatError, TiedUpError
from ..model.material import Texture
from ..pack.io.files import read_file
from .request import ImageDecoder


@dataclass(frozen=True)
class ModelFolder:
    """Data is read only from inside it. A picture may lie outside, as shared textures often do, and is then named."""

    path: Path
    notes: list[str]

    def holds(self, file: Path) -> bool:
        """Whether the file is really inside, once `..` and symbolic links are followed."""
        return _real(file).is_relative_to(_real(self.path))

    def data(self, file: Path, limit: limits.Limit) -> bytes:
        if not self.holds(file):
            raise TiedUpError(
                f"The model asks for {_real(file)}, which is outside its folder. If that file belongs to the model, "
                f"put a copy of it in {_real(self.path)}."
            )
        return _counted(file, limit)

    def picture(self, file: Path) -> bytes:
        data = _counted(file, limits.GLB_SIZE)
        _require_picture(data)
        if not self.holds(file):
            self.notes.append(
                f"The picture {_real(file)} was taken from outside the model's folder. It will be in your pack."
            )
        return data

    def textures(self, sources: Mapping[str, Path | bytes], decode: ImageDecoder) -> dict[str, Texture]:
        """Decode pictures, each given by name as a file or as bytes. One that cannot be used is left out, with a note.

        All are measured before the first is decoded, so that too many are refused at once."""
        files, textures = {}, {}
        for name, source in sources.items():
            with self.noting_faults(name):
                data = self.picture(source) if isinstance(source, Path) else source
                limits.IMPORT_TEXELS.spend(_require_picture(data), "The model")
                files[name] = data
        for name, data in files.items():
            with self.noting_faults(name):
                textures[name] = decode(data)
        return textures

    @contextmanager
    def noting_faults(self, texture: str) -> Iterator[None]:
        """Turn an error into a note that this texture cannot be used."""
        try:
            yield
        except TiedUpError as error:
            self.notes.append(f"The texture {texture} cannot be used. {error}")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it does not raise on a link to itself


def _counted(file: Path, limit: limits.Limit) -> bytes:
    data = read_file(file, limit)
    limits.IMPORT_DATA.spend(len(data) / limits.MEGABYTE, "The model")
    return data


def _require_picture(data: bytes) -> int:
    """Returns its number of texels."""
    if not (texels := texels_in(data)):
        raise FormatError(f"It is not a {FORMATS} picture.")
    return texels
