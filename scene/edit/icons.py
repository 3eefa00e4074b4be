"""Turns a drawn icon into an image that the artist can touch up."""

from ...exporting.variants import as_asset
from ...model.errors import TiedUpError
from ...model.material import Texture
from ...preview.icon import draw_icon
from ..data.assets import SceneAsset
from ..read.asset import read_asset
from ..write.materials import write_image
from .variants import require_variant


def make_image(asset: SceneAsset, of_variant: bool) -> str:
    """Returns the name of the image. An icon that is an image already stays as it is."""
    settings = require_variant(asset) if of_variant else asset.settings
    if settings.icon_mode == "IMAGE" and settings.icon_image:
        return settings.icon_image.name
    if settings.icon_mode == "MODEL":
        raise TiedUpError("This icon is an existing model, so there is no drawing to touch up. Choose Drawn first.")
    read = read_asset(asset)
    if not read.mesh:
        raise TiedUpError(f"{asset.title} has no mesh to draw an icon of.")
    if of_variant:
        read = as_asset(read, read.variants[asset.settings.variant_index])
    image = write_image(f"{read.id} icon", Texture(draw_icon(read)))
    if settings.icon_image:  # Blender would not save an earlier image that nothing uses
        settings.icon_image.use_fake_user = True
    settings.icon_mode, settings.icon_image = "IMAGE", image
    return image.name
