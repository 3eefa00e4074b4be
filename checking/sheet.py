"""The contact sheet of finished files."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..exporting.mod.facts import ModFacts
from ..formats import png
from ..importing.packs import Contents, read_path
from ..importing.packs.actions import read_actions
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.material import Texture
from ..pack.io.files import read_file
from ..pack.io.outputs import save_outputs, still_valid
from ..pack.project.project_file import Project
from ..playback.pose.skins import is_slim, read_skin
from ..preview.drawings import Progress, content_key
from ..preview.override import with_override
from ..preview.sheet import contact_sheet


def write_sheet(
    pack: Path,
    output: Path,
    facts: ModFacts | None = None,
    project: Project | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Draw what a pack's files hold, or a lone GLB. With the mod's `facts`, its templates play too.

    Returns a sentence if another picture was in the way, and has a backup."""
    assets = list(map(as_seen, drawable(pack, facts, project)[1]))
    keys = {output.name: content_key(assets)}
    files = still_valid(output.parent, keys) or {output.name: png.encode(contact_sheet(assets, progress))}
    return save_outputs(output.parent, files, keys=keys)


def as_seen(asset: Asset) -> Asset:
    """Without what no picture shows, so that a change there causes no drawing."""
    return replace(asset, remarks=(), recipe=None, recipe_name="", more_recipes=(), translations={}, slim_mesh=None)


def drawable(pack: Path, facts: ModFacts | None, project: Project | None = None) -> tuple[Contents, list[Asset]]:
    """The pack, and its assets as the game draws them, on the project's skin."""
    skin = _skin_of(project) if project is not None and project.skin else None
    contents = read_path(pack)
    assets = [*contents.assets, *read_actions(contents.extra_files)]
    if not assets:
        cause = (
            contents.findings[0].message
            if contents.findings
            else "It has no item, furniture, context or synced action."
        )
        raise TiedUpError(f"There is nothing to draw in {pack}. {cause}")
    if skin:
        slim = is_slim(skin)
        assets = [replace(asset, skin=skin, mesh=(slim and asset.slim_mesh) or asset.mesh) for asset in assets]
    return contents, [_as_drawn(asset, contents.extra_files, facts or ModFacts()) for asset in assets]


def _skin_of(project: Project) -> Texture:
    try:
        return read_skin(read_file(project.path(project.skin)))
    except TiedUpError as error:
        raise TiedUpError(f"{project.place_of('skin')}: the skin {project.skin} cannot be used. {error}") from error


def _as_drawn(asset: Asset, files: Mapping[str, bytes], facts: ModFacts) -> Asset:
    if asset.generation.clips_in_glb:
        asset = facts.with_template(asset)
    with suppress(TiedUpError):  # the checks report a texture that is missing, and the shape is still worth seeing
        return with_override(asset, files)
    return asset
