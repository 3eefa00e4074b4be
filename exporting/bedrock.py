"""An asset, or the player to model against, as Bedrock geometry."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..formats import png
from ..formats.bedrock import template
from ..formats.bedrock.atlas import atlas_of
from ..formats.bedrock.document import model_name
from ..formats.bedrock.writer import write_geometry
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.game.locations import as_id
from ..model.skeleton import Bone, Skeleton
from ..model.transforms import IDENTITY
from ..pack import disk
from ..templates.reference import reference_body, skin_boxes


def export_geometry(asset: Asset) -> tuple[bytes, bytes]:
    """An asset at rest, as a `.geo.json` file and its PNG."""
    mesh = asset.mesh
    if not mesh:
        raise TiedUpError(f"{asset.display_name} has no faces to export.")
    if not all(np.isfinite(values).all() for values in (mesh.positions, mesh.uvs, mesh.normals, mesh.weights)):
        raise TiedUpError(f"{asset.display_name} has a position, UV or weight that is not a number.")
    full = asset.rig.skeleton
    skeleton = asset.game_rig.skeleton or Skeleton((Bone("root", None, IDENTITY),))
    onto = full.folded_onto(skeleton.names)
    locators = [replace(locator, bone=onto.get(locator.bone) or skeleton.names[0]) for locator in asset.locators]
    return write_geometry(as_id(asset.id), skeleton, mesh.reweighted(onto, skeleton.names), locators)


def player_template() -> tuple[bytes, bytes]:
    """The player to model against, as a `.geo.json` file and its PNG."""
    image, _ = atlas_of(reference_body())
    box_uvs = {limb: box.uv for limb, box in skin_boxes().items()}
    return template.write_template(box_uvs, png.size_of(image)), image


def save_geometry(path: Path, geometry: bytes, image: bytes) -> tuple[Path, Path]:
    """Write a model, and its texture beside it. A picture by that name may be the artist's source, so it is kept."""
    texture = path.with_name(f"{model_name(path)}.png")
    disk.save_with_backup(texture, image)
    disk.save(path, geometry)
    return path, texture
