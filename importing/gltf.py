"""A glTF file outside any pack, binary or text."""

from pathlib import Path

from ..formats.glb.foreign import ForeignDocument
from ..formats.glb.shown import read_as_shown
from ..model import limits
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.kinds import KINDS
from ..pack.io.files import read_file
from .editable import editable
from .model_folder import ModelFolder
from .packs import Contents
from .packs.single_file import from_model
from .request import Request


def open_gltf(path: Path, notes: list[str]) -> ForeignDocument:
    data = read_file(path, limits.GLB_SIZE)
    is_text = path.suffix.lower() != ".glb" and not data.startswith(b"glTF")
    folder = ModelFolder(path.parent, notes)
    return ForeignDocument(
        data,
        lambda relative: folder.data(path.parent / relative, limits.GLB_SIZE),
        lambda relative: folder.picture(path.parent / relative),
        is_text,
    )


def import_gltf(request: Request) -> tuple[Asset, list[str]]:
    notes: list[str] = []
    is_furniture = request.kind is not None and KINDS[request.kind].has_seats
    try:
        model = read_as_shown(open_gltf(request.path, notes), request.decode_image, notes, is_furniture)
    except TiedUpError as error:
        raise type(error)(f"{request.path.name} cannot be read. {error}") from error
    (asset,) = editable(Contents((from_model(model, request.path, is_furniture),)), notes)
    return asset, notes
