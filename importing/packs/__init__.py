"""Finished files as assets: a pack of either generation, a lone GLB or a lone definition."""

from dataclasses import replace
from pathlib import Path

from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.rule_ids import RuleId
from ...pack.io.files import open_files
from ...validation.pack.pack_files import unreadable
from .archive import packing_findings
from .assets import asset_at, read_asset
from .contents import Contents, failed
from .full_pack import read_pack
from .pack_index import PackIndex
from .single_file import read_single_file

__all__ = ["Contents", "read_pack", "read_path"]

_NOT_YET_IN_A_PACK = (".glb", ".gltf", ".json")


def read_path(path: str | Path) -> Contents:
    """Raises TiedUpError if the path cannot be opened at all. Any fault in what it holds is a finding or a remark."""
    path = Path(path)
    if path.name == layout.MCMETA and path.is_file():
        path = path.parent
    if path.suffix.lower() in _NOT_YET_IN_A_PACK and not path.is_dir():
        return read_in_place(path) or read_single_file(path)
    with open_files(path) as files:
        contents = read_pack(files)
        return replace(contents, findings=(*packing_findings(files, path.name), *contents.findings))


def read_in_place(path: Path) -> Contents | None:
    """Just this asset, if the file is one by which the game finds an asset in a pack."""
    whole = path.absolute()
    if path.is_file():
        for root in whole.parents:
            asset = asset_at(whole.relative_to(root).as_posix())
            if asset and ((root / layout.MCMETA).is_file() or (root / "assets").is_dir()):
                with open_files(root) as files:
                    if asset.file not in files:
                        return None
                    index = PackIndex(files)
                    try:
                        return Contents((replace(read_asset(asset, index), file=str(path)),), (), tuple(index.lost))
                    except TiedUpError as error:
                        return failed(unreadable(error, RuleId.PACK_JSON), str(path), asset.id)
    return None
