"""What the export corrects by itself, for either target: names, control bones and weights."""

from dataclasses import replace

from ..model.asset import Asset
from ..model.game.clip_names import renumbered
from ..model.game.standards import SEAT_PREFIX
from ..model.mesh import Mesh
from ..model.names import unused
from ..model.remembered import once_for_each
from ..model.rig import Rig
from ..model.transforms import IDENTITY


def tidied(asset: Asset) -> Asset:
    """Reduce an asset without errors to what is exported, and give everything in it its final name."""
    keeps_its_name = asset.traits.has_seats and not asset.rig.name.startswith(SEAT_PREFIX)
    rig = _tidy_rig(asset.game_rig, asset.rig.name if keeps_its_name else asset.traits.armature)
    if asset.traits.has_one_clip:
        first = replace(rig.clips[0], name=rig.clips[0].parsed.base)
        rig = replace(rig, clips=(first,))
    if not asset.traits.has_mesh:
        partners = tuple(_tidy_rig(seat.as_player, SEAT_PREFIX + seat.seat_id) for seat in asset.seats)
        return replace(asset, rig=rig, mesh=Mesh(), slim_mesh=None, seats=partners)
    return replace(
        asset,
        rig=rig,
        mesh=_tidy_mesh(asset.mesh, asset.rig, rig),
        slim_mesh=_tidy_mesh(asset.slim_mesh, asset.rig, rig) if asset.slim_mesh else None,
        seats=tuple(_tidy_rig(seat.as_player, SEAT_PREFIX + seat.seat_id) for seat in asset.seats),
    )


@once_for_each
def _tidy_rig(rig: Rig, name: str) -> Rig:
    """glTF allows no empty clip, so one gets a channel that holds the root at rest."""
    clips = [
        replace(clip, name=clip_name)
        if clip.tracks
        else replace(clip, name=clip_name, times=clip.times[:1], tracks={rig.skeleton.names[0]: IDENTITY[None]})
        for clip, clip_name in zip(rig.clips, renumbered(rig.clip_names), strict=True)
    ]
    return replace(rig, name=name, clips=tuple(clips))


@once_for_each
def _tidy_mesh(mesh: Mesh, full: Rig, kept: Rig) -> Mesh:
    names = kept.skeleton.names
    materials = list(mesh.materials)
    for index, material in enumerate(materials):
        if not material.tintable:  # two materials may share a tint channel
            materials[index] = replace(
                material, name=unused(material.name, [other.name for other in materials[:index]])
            )
    return replace(mesh.reweighted(full.skeleton.folded_onto(names), names), materials=tuple(materials))
