"""The `texture` field, with which the game draws a model in another picture than its own."""

from collections.abc import Mapping
from dataclasses import replace

from ..formats.glb.materials import png_texture
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.game import layout
from ..model.game.locations import Location, is_location
from ..model.mesh import Mesh


def with_override(asset: Asset, files: Mapping[str, bytes]) -> Asset:
    """The asset with that picture in every material, if it names one. Tints still go by the materials' names.

    Raises TiedUpError if the picture is not among a pack's `files`, or cannot be read."""
    named = asset.value("texture", str)
    if not named or not is_location(named):
        return asset
    location = Location.parse(named)
    path = next((path for path in (location.file(), layout.TEXTURE.path(location)) if path in files), None)
    if path is None and not asset.override:
        raise TiedUpError(f"The texture {named} is not among the pack's own files.")
    texture = asset.override or png_texture(files[path or ""])

    def repainted(mesh: Mesh) -> Mesh:
        return replace(mesh, materials=tuple(replace(material, texture=texture) for material in mesh.materials))

    return replace(asset, mesh=repainted(asset.mesh), slim_mesh=asset.slim_mesh and repainted(asset.slim_mesh))
