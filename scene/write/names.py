"""Names that fit in Blender. It would cut them itself, and two that then match would lose their weights and keys."""

from collections.abc import Iterable
from dataclasses import replace

from ...model.asset import Asset
from ...model.game.standards import SEAT_PREFIX
from ...model.mesh import Mesh
from ...model.names import unused
from ...model.rig import Rig
from ...model.skeleton import Skeleton

LONGEST_BONE = 63
"""In bytes."""
LONGEST_RIG = LONGEST_BONE - len(".001")
"""An object's name is as short before Blender 5, and must leave room for the number that keeps it apart."""


def with_short_names(asset: Asset) -> tuple[Asset, list[str]]:
    """The asset with names of bones and armatures that fit, and those that had to change."""
    rigs = (asset.rig, *asset.seats)
    bones = _shortened((name for rig in rigs for name in rig.skeleton.names), LONGEST_BONE)
    armatures = _shortened((rig.name for rig in rigs), LONGEST_RIG)
    if not bones and not armatures:
        return asset, []

    def short(name: str) -> str:
        return bones.get(name, name)

    def rig(old: Rig) -> Rig:
        own = (replace(bone, name=short(bone.name), parent=bone.parent and short(bone.parent)) for bone in old.skeleton)
        clips = (replace(c, tracks={short(bone): track for bone, track in c.tracks.items()}) for c in old.clips)
        return replace(old, name=armatures.get(old.name, old.name), skeleton=Skeleton(tuple(own)), clips=tuple(clips))

    def mesh(old: Mesh) -> Mesh:
        return replace(old, bones=tuple(map(short, old.bones)))

    seats = [
        seat | {"id": name.removeprefix(SEAT_PREFIX), "armature": name}
        if (name := armatures.get(str(seat.get("armature"))))
        else seat
        for seat in asset.seat_definitions
    ]
    shortened = replace(
        asset,
        definition=asset.definition | ({"seats": seats} if seats else {}),
        rig=rig(asset.rig),
        seats=tuple(map(rig, asset.seats)),
        mesh=mesh(asset.mesh),
        slim_mesh=asset.slim_mesh and mesh(asset.slim_mesh),
        locators=tuple(replace(locator, bone=short(locator.bone)) for locator in asset.locators),
    )
    return shortened, [*bones, *armatures]


def _shortened(names: Iterable[str], most: int) -> dict[str, str]:
    """A distinct name for each one that is too long."""
    own = dict.fromkeys(names)
    short: dict[str, str] = {}
    for name in (name for name in own if len(name.encode()) > most):
        short[name] = unused(name.encode()[: most - len("_256")].decode(errors="ignore"), {*own, *short.values()})
    return short
