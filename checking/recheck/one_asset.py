"""Runs `check` on one asset of a pack, and notes all that it looks at."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from ...exporting.mod.facts import ModFacts
from ...formats.glb.reader import Model
from ...importing.packs.pack_index import PackIndex, location_in
from ...model.asset import Asset
from ...model.game import layout
from ...model.game.clip_ids import clip_folder
from ...model.game.fields import Json
from ...model.game.locations import BUILT_IN_NAMESPACES, Location
from ..check import check_asset
from . import changes
from .changes import WholeIndex
from .memory import Verdict

_OUTLINE = ("translation_key", "id", "model")


class _NotingFiles(Mapping[str, bytes]):
    def __init__(self, files: Mapping[str, bytes], needs: set[str]) -> None:
        self._files, self._needs = files, needs

    def __getitem__(self, path: str) -> bytes:
        self._needs.add(path)
        return self._files[path]

    def __contains__(self, path: object) -> bool:
        self._needs.add(changes.presence(str(path)))
        return path in self._files

    def __iter__(self) -> Iterator[str]:
        self._needs.add(changes.LISTING)
        return iter(self._files)

    def __len__(self) -> int:
        self._needs.add(changes.LISTING)
        return len(self._files)


class _AssetIndex(PackIndex):
    """Takes from the shared index what would otherwise need a look at every file."""

    def __init__(self, whole: WholeIndex, recipes: Collection[str], validated: Collection[str]) -> None:
        self.needs = {changes.LAYOUT}
        super().__init__(_NotingFiles(whole.files, self.needs))
        self._whole, self._recipes, self._validated = whole, recipes, validated
        self.namespaces, self.has_assets, self.lang = whole.namespaces, whole.has_assets, whole.lang

    @cached_property
    def recipes(self) -> dict[str, Json]:
        return {path: self.object(path) or {} for path in sorted(self._recipes)}

    @cached_property
    def clips(self) -> list[Location]:
        return self._whole.clips

    def model(self, path: str) -> Model:
        self.needs.add(path)
        return self._whole.model(path)

    def paths_in(self, folder: str) -> list[str]:
        return self._whole.folders.get(folder, [])

    def is_validated(self, path: str) -> bool:
        return path in self._validated


def verdict_on(
    found: Asset, whole: WholeIndex, recipes: Collection[str], validated: Collection[str], facts: ModFacts | None
) -> Verdict:
    """`found` is from `asset_at`, and `recipes` are the files that give it.

    `validated` are the GLBs and clips that an export made of it. They are not decoded, unless it plays others too.
    """
    index = _AssetIndex(whole, recipes, validated)
    asset, findings = check_asset(found, index, facts)
    if validated and asset and not _stands_alone(asset, index, validated):
        return verdict_on(found, whole, recipes, (), facts)
    needs = {*index.needs, *map(changes.name, index.name_keys), changes.recipes_for(found.location)}
    needs |= set(map(changes.folder, _clip_folders(asset, validated) if asset else ()))
    return Verdict(
        [finding.to_json() for finding in findings],
        sorted(needs),
        sorted({*index.taken, *validated}),
        sorted(index.named),
        {key: asset.value(key, str) for key in _OUTLINE} if asset else None,
        bool(validated or (asset and asset.has_model)),
        sorted(validated),
    )


def _clip_folders(asset: Asset, validated: Collection[str]) -> set[str]:
    """Where a clip counts as the asset's, whether its definition names it or not."""
    own = (layout.CLIP.path(clip_folder(asset, rig)).removesuffix(layout.CLIP.suffix) for rig in asset.player_rigs)
    return {*own, *(path.rpartition("/")[0] for path in validated if layout.CLIP.holds(path))}


def _stands_alone(asset: Asset, index: _AssetIndex, validated: Collection[str]) -> bool:
    """Whether all the models and clips that it uses are among those that were validated with it."""
    models = (location_in(asset.definition.get(key)) for key in ("model", "slim_model", "animation_source"))
    paths = [model.file() for model in models if model and model.file() in index.files]
    if not asset.generation.clips_in_glb:
        seats = [seat.get("sit_animation") for seat in asset.seat_definitions]
        for clip in filter(None, map(location_in, _texts_in([asset.definition.get("animations"), seats]))):
            if clip.namespace not in BUILT_IN_NAMESPACES or layout.CLIP.path(clip) in index.files:
                paths.append(layout.CLIP.path(clip))
        paths += [path for folder in _clip_folders(asset, validated) for path in index.paths_in(folder)]
    return set(paths) <= set(validated)


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(inner)
