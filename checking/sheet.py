"""The contact sheet of finished files."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..exporting.mod.facts import ModFacts
from ..formats import png
from ..importing.packs import Contents, read_path
from ..importing.packs.actions import read_actions
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..pack.io.outputs import save_outputs
from ..preview.override import with_override
from ..preview.sheet import contact_sheet


def write_sheet(pack: Path, output: Path, facts: ModFacts | None = None) -> list[str]:
    """Draw what a pack's files hold, or a lone GLB. With the mod's `facts`, its templates play too.

    Returns a sentence if another picture was in the way, and has a backup."""
    return save_outputs(output.parent, {output.name: png.encode(contact_sheet(drawable(pack, facts)[1]))})


def drawable(pack: Path, facts: ModFacts | None) -> tuple[Contents, list[Asset]]:
    """The pack, and its assets as the game draws them."""
    contents = read_path(pack)
    assets = [*contents.assets, *read_actions(contents.extra_files)]
    if not assets:
        cause = (
            contents.findings[0].message
            if contents.findings
            else "It has no item, furniture, context or synced action."
        )
        raise TiedUpError(f"There is nothing to draw in {pack}. {cause}")
    return contents, [_as_drawn(asset, contents.extra_files, facts or ModFacts()) for asset in assets]


def _as_drawn(asset: Asset, files: Mapping[str, bytes], facts: ModFacts) -> Asset:
    if asset.generation.clips_in_glb:
        asset = facts.with_template(asset)
    with suppress(TiedUpError):  # the checks report a texture that is missing, and the shape is still worth seeing
        return with_override(asset, files)
    return asset
