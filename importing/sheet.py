"""The contact sheet of finished files."""

from pathlib import Path

from ..formats import png
from ..model.errors import TiedUpError
from ..pack import disk
from ..preview.sheet import contact_sheet
from .packs import read_path


def write_sheet(pack: Path, output: Path) -> None:
    """Draw what a pack's files hold, or a lone GLB."""
    contents = read_path(pack)
    if not contents.assets:
        cause = contents.findings[0].message if contents.findings else "It has no item, furniture or context."
        raise TiedUpError(f"There is nothing to draw in {pack}. {cause}")
    disk.save(output, png.encode(contact_sheet(contents.assets)))
