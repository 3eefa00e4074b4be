"""Which scenes' settings make a pack. The answers do not depend on the scene that was showing at the last save."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Scene

from ..data.assets import SceneAsset, assets_of
from ..data.options import output_of
from ..data.project import project
from ..data.saved import pack_settings

SETTINGS = ("namespace", "title", "creator", "target", "output", "extra_files", "bake_size", "export_on_save")


@dataclass(frozen=True)
class ScenePack:
    """The scenes that write to one pack. Where they disagree, the earlier one decides."""

    scenes: list[Scene]
    assets: list[SceneAsset]
    """An asset that is in two of the scenes counts once, with the first."""

    @property
    def output(self) -> Path:
        return output_of(self.scenes[0])

    @property
    def title(self) -> str:
        titles = (pack_settings(scene).title.strip() for scene in self.scenes)
        return project().title or next(filter(None, titles), "")

    @property
    def extra_files(self) -> list[str]:
        """Each scene's folder, as it is typed. A project's own is built with the project."""
        if project().extra_files:
            return []
        return list(dict.fromkeys(filter(None, (pack_settings(scene).extra_files.strip() for scene in self.scenes))))

    @property
    def exports_on_save(self) -> bool:
        return any(pack_settings(scene).export_on_save for scene in self.scenes)


def whole_file() -> ScenePack:
    """Every asset as one pack, as the command line exports them."""
    return _joined(_scenes_with_assets())


def packs_of_file() -> list[ScenePack]:
    """One pack for each Output. A scene with no settings of its own joins the first scene that has some."""
    scenes = _scenes_with_assets()
    by_output: dict[Path, dict[Scene, list[SceneAsset]]] = {}
    for scene, assets in scenes.items():
        output = output_of(scene if _settings_count(scene) else next(iter(scenes)))
        by_output.setdefault(output, {})[scene] = assets
    return list(map(_joined, by_output.values()))


def pack_of(scene: Scene) -> ScenePack:
    """The pack that this scene's buttons write. For a scene with no asset, that is the file's first."""
    packs = packs_of_file() or [ScenePack([scene], [])]
    pack = next((pack for pack in packs if scene in pack.scenes), packs[0])
    if scene in pack.scenes[1:] and _settings_count(scene):  # an asset goes out as this scene's panel shows it
        own = _joined({other: assets_of(other) for other in (scene, *pack.scenes)})
        return ScenePack(pack.scenes, own.assets)
    return pack


def lender_of(scene: Scene) -> Scene | None:
    """The scene whose settings this one uses because it has none of its own; None if it has."""
    if len(bpy.data.scenes) == 1 or _settings_count(scene):
        return None
    first = pack_of(scene).scenes[0]
    return first if _settings_count(first) else None


def as_in(pack: ScenePack, assets: Iterable[SceneAsset]) -> list[SceneAsset]:
    """The same assets, each with the scene that the pack takes it from."""
    known = {asset.anchor: asset for asset in pack.assets}
    return [known.get(asset.anchor, asset) for asset in assets]


def _scenes_with_assets() -> dict[Scene, list[SceneAsset]]:
    """The scenes that have assets: local before linked ones, then those with more settings, then by name."""
    scenes = sorted(bpy.data.scenes, key=lambda scene: (bool(scene.library), -_settings_count(scene), scene.name))
    return {scene: assets for scene in scenes if (assets := assets_of(scene))}


def _settings_count(scene: Scene) -> int:
    return sum(map(pack_settings(scene).is_property_set, (*SETTINGS, "constructor")))


def _joined(scenes: dict[Scene, list[SceneAsset]]) -> ScenePack:
    assets: dict[object, SceneAsset] = {}
    for asset in (asset for own in scenes.values() for asset in own):
        assets.setdefault(asset.anchor, asset)
    return ScenePack(list(scenes), list(assets.values()))
