"""An asset, or the player to model against, as Bedrock geometry."""

import itertools
import os
from collections.abc import Iterable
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
from ..pack.io import disk
from ..pack.io.outputs import is_ours, save_outputs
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


def usual_texture(path: Path) -> Path:
    """Where Blockbench and the import look for a model's texture."""
    return path.with_name(f"{model_name(path)}.png")


def save_geometry(path: Path, geometry: bytes, image: bytes, in_use: Iterable[Path] = ()) -> tuple[Path, list[str]]:
    """Write a model, and its texture beside it under the first name that is not one of the artist's pictures.

    A picture is replaced only if it was written here, has not been painted on, and is not `in_use` by the open file.
    Returns the texture, and a sentence if a model of the artist's was in the way and has a backup.
    """
    stem, used = usual_texture(path).stem, {os.path.realpath(picture) for picture in in_use}
    names = (f"{stem}_{number}.png" if number > 1 else f"{stem}.png" for number in itertools.count(1))
    with disk.writing_to(path):
        texture = next(found for found in map(path.with_name, names) if _is_free(found, image, used))
        pictures = {} if disk.read_if_there(texture) == image else {texture.name: image}
    return texture, save_outputs(path.parent, pictures | {path.name: geometry})


def _is_free(texture: Path, image: bytes, used: set[str]) -> bool:
    found = disk.read_if_there(texture)
    if found is None:
        return not texture.exists()
    return found == image or (is_ours(texture) and os.path.realpath(texture) not in used)
