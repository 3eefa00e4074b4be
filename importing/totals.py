"""What Blender would have to make of some assets, held against the limits of one import."""

from collections.abc import Sequence

from ..formats.pictures import texels_in
from ..model import limits
from ..model.asset import Asset
from ..model.material import Texture


def enforce_totals(assets: Sequence[Asset], rate: float, subject: str) -> None:
    """Raise LimitError if it is too much, with every clip keyed at `rate` frames a second.

    This can be far more than was read: many assets may share one model, and two keys may be hours apart."""
    with limits.budget(afresh=True):
        for asset in assets:
            rigs = (asset.rig, *asset.seats)
            objects = (
                sum(len(mesh.pieces) for mesh in (*asset.meshes, asset.helpers))
                + len(asset.materials)
                + len(asset.locators)
            )
            limits.IMPORT_RIGS.spend(len(rigs), subject)
            limits.IMPORT_OBJECTS.spend(objects, subject)
            limits.IMPORT_TRIANGLES.spend(len(asset.mesh.triangles) + len(asset.helpers.triangles), subject)
            limits.IMPORT_TEXELS.spend(sum(_texels(material.texture) for material in asset.materials), subject)
            clips = [clip for rig in rigs for clip in rig.clips]
            limits.FRAMES.enforce(sum(clip.duration * rate for clip in clips), subject)
            for clip in clips:
                limits.spend_on_clip(clip.duration * rate, len(clip.tracks), subject)


def _texels(texture: Texture | None) -> int:
    if texture is None:
        return 0
    return texels_in(texture.png or b"") if texture.pixels is None else texture.pixels[..., 0].size
