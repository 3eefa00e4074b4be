"""The generation of the artist's guide: 11 bones, and clips inside the GLB."""

from dataclasses import replace
from pathlib import Path

from ...model.asset import Asset, Kind
from ...model.assumptions import animation_bones_key
from ...model.clip_names import IDLE, TEMPLATES
from ...model.generations import CLASSIC_GENERATION
from ...model.regions import limbs_of
from .base import Destination, Target, glb_files


class Classic(Target):
    generation = CLASSIC_GENERATION

    def adapt(self, asset: Asset) -> Asset:
        if asset.kind is not Kind.ITEM:
            return asset
        return replace(asset, definition={"animation_bones": animation_bones(asset)} | asset.definition)

    def model_files(self, asset: Asset) -> dict[str, bytes]:
        return dict(glb_files(asset))

    def destinations(self, game: Path, world: Path | None) -> list[Destination]:
        resources = Destination(
            game / "resourcepacks", ("assets",), "turn it on under Options > Resource Packs once, then press F3+T"
        )
        return [resources, Destination(world / "datapacks", ("data",), "type /reload")] if world else [resources]


def animation_bones(asset: Asset) -> dict[str, list[str]]:
    """The limbs that each clip drives, its variants taken together."""
    if source := asset.value("animation_source", str):
        return {animation_bones_key(name): limbs_of(asset.regions) for name in TEMPLATES.get(source, (IDLE,))}
    rig = asset.game_rig
    driven: dict[str, list[str]] = {}
    for clip in rig.clips:
        bones = driven.setdefault(animation_bones_key(clip.parsed.base), [])
        if not rig.forces_no_pose(clip):
            bones += clip.tracks
    return {key: rig.standard.limbs(bones) for key, bones in driven.items()}
