"""Finds linked data that is missing. Blender loads an empty placeholder for it, which would export as nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import bpy
from bpy.types import ID, Scene

from ....model.names import listed
from ....model.problems import Problem
from ...data.access import pose_bones
from ...data.assets import SceneAsset
from ...data.cliplist import clips_of
from ...data.links import library_of
from ...data.saved_types import AssetSettings, VariantSettings

_MOST_NAMED = 4


class MissingLinks:
    """The linked data that the open file could not load. The search is skipped in a file that links nothing."""

    def __init__(self) -> None:
        users = bpy.data.user_map() if bpy.data.libraries else {}
        self._missing = [block for block in users if block.is_missing and block.library]
        self._used_by: dict[ID, list[ID]] = defaultdict(list)
        if self._missing:
            for block, its_users in users.items():
                for user in its_users:
                    self._used_by[user].append(block)

    def of_asset(self, asset: SceneAsset) -> list[Problem]:
        """One problem for each library from which this asset is missing data."""
        return _problems(self._needed_by(asset), f"{asset.title} needs", "It keeps its last export.")

    def outside(self, assets: Sequence[SceneAsset]) -> list[Problem]:
        """Problems for missing scenes, collections and objects outside these assets, which may have held other
        assets."""
        if not self._missing:
            return []
        known = {block for asset in assets for block in self._needed_by(asset)}
        found = [block for scene in bpy.data.scenes for block in _could_be_assets(scene) if block not in known]
        return _problems(found, "The file links", "It may hold an asset, so nothing leaves the pack.")

    def _needed_by(self, asset: SceneAsset) -> list[ID]:
        if not self._missing:
            return []
        waiting: list[ID] = [*asset.rigs, *asset.meshes]
        waiting += [clip.action for rig in asset.rigs for clip in clips_of(asset, rig)]
        if asset.collection:
            members: list[AssetSettings | VariantSettings] = [asset.settings, *asset.settings.variants]
            waiting += filter(None, (member.icon_image for member in members if member.icon_mode == "IMAGE"))
        # A bone's shape is only drawn, and a driver that reads the scene does not need all that is in it.
        seen = {*waiting, *bpy.data.scenes, *(bone.custom_shape for rig in asset.rigs for bone in pose_bones(rig))}
        for block in waiting:
            new = [used for used in self._used_by[block] if used not in seen]
            seen.update(new)
            waiting += new
        # A placeholder has lost its type and its bindings, so any in the collection may be a part.
        children = (child for collection in asset.collections for child in collection.children)
        blocks = (*asset.collections, *children, *asset.members)
        return [block for block in (*waiting, *_placeholders(blocks), *_lost_neighbours(asset)) if block.is_missing]


def why_no_asset() -> str:
    """Why a button is disabled where there is no asset. The only one may have been in a library."""
    problems = MissingLinks().outside([])
    return problems[0].message.removesuffix(".") if problems else "Start with Blank Item, or a starter"


def _placeholders(blocks: Iterable[ID]) -> Iterator[ID]:
    """Those that are missing, and the missing originals of those that are overrides."""
    for block in blocks:
        original = (block.override_library and block.override_library.reference) or block
        if original.is_missing:
            yield original


def _could_be_assets(scene: Scene) -> Iterator[ID]:
    armatures = (obj.data for obj in scene.objects if obj.type == "ARMATURE" and obj.data)
    return _placeholders((scene, *scene.collection.children_recursive, *scene.objects, *armatures))


def _lost_neighbours(asset: SceneAsset) -> Iterator[ID]:
    """The missing objects from the library of the asset's rig.

    A hand-made asset has no collection, so they may be its own."""
    if not asset.collection:
        libraries = {library_of(rig) for rig in asset.rigs}
        yield from (block for block in _placeholders(asset.scene.objects) if block.library in libraries)


def _problems(blocks: Iterable[ID], subject: str, outcome: str) -> list[Problem]:
    by_library = defaultdict(set)
    for block in blocks:
        if block.library:
            by_library[block.library].add(f"the {block.id_type.lower().replace('nodetree', 'node group')} {block.name}")
    problems = []
    for library in sorted(by_library, key=lambda library: library.filepath):
        names = sorted(by_library[library])
        if len(names) > _MOST_NAMED + 1:
            names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
        cause = "cannot be opened" if library.is_missing else f"no longer has {'them' if names[1:] else 'it'}"
        problems.append(
            Problem(
                f"{subject} {listed(names)} from the library {library.filepath}, which {cause}. {outcome}",
                "Put it back and open this file again, or right-click the library under Blender File in the "
                "Outliner and choose Relocate. If the data is not wanted, delete it there.",
            )
        )
    return problems
