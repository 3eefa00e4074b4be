"""Brings a pack or a model into the open file."""

import contextlib
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from bpy.types import Scene

from ...formats.glb.materials import JpegMaterial
from ...importing import importers
from ...importing.request import Request
from ...importing.totals import enforce_totals
from ...model import limits
from ...model.asset import Asset
from ...model.errors import FormatError, TiedUpError
from ...model.game.layout import MCMETA
from ...model.material import Material, Texture
from ...model.mesh import Mesh
from ...model.names import counted, listed, unused
from ...model.rig import FPS, Clip
from ...model.variants import Variant
from ...pack.io import disk
from ...pack.update.plan import DEFAULT_DESCRIPTION
from ..data.assets import SceneAsset, assets_of
from ..data.saved import pack_settings
from ..data.timeline import Timeline
from ..edit import lifecycle
from ..read.materials.images import is_readable, read_texture
from ..write.asset import all_or_nothing, write_assets
from ..write.materials import temporary_image
from ..write.names import with_short_names

_FASTEST = 120
"""The most frames a second that a scene is given in order to hold clips of several rates."""
_OWN_FILES = ("id", "model", "slim_model", "translation_key", "icon")
"""The fields by which a copy would claim what is its original's."""


def import_file(
    scene: Scene, request: Request, blend: str = "", unwritten: dict[Path, bytes] | None = None
) -> tuple[list[SceneAsset], list[str]]:
    """The new assets, and notes for the artist. A pack's extra files go beside `blend`, or else beside the pack.

    Given `unwritten`, they are put in that, for the caller to write together with the `.blend`."""
    settings, others = pack_settings(scene), assets_of(scene)
    read = importers.read(replace(request, decode_image=_decode))
    assets, pack, notes = read.assets, read.pack, list(read.notes)
    if not pack:
        assets = [replace(asset, namespace=settings.namespace.strip()) for asset in assets]
    with limits.budget(for_pack=bool(pack)):
        rate = scene.render.fps / scene.render.fps_base if others else _rate(assets)
        enforce_totals(assets, rate, request.path.name)
    assets = [_for_blender(asset, notes) for asset in _with_free_ids(others, assets, notes)]
    with contextlib.ExitStack() as on_failure, all_or_nothing():
        on_failure.callback(Timeline.of(scene).restore, scene)
        if not others:
            for name, value in (("fps", _rate(assets)), ("fps_base", 1)):
                on_failure.callback(setattr, scene.render, name, getattr(scene.render, name))
                setattr(scene.render, name, value)
        made = write_assets(scene, assets)
        if pack and pack.extra_files:
            notes.append(_keep_extra_files(scene, pack.extra_files, Path(blend or request.path), unwritten))
        on_failure.pop_all()
    notes += _resampled(assets, scene.render.fps / scene.render.fps_base)
    if not others:
        lifecycle.set_up(scene, scene.render.fps)
    if pack and not others:
        settings.namespace = pack.namespace
        settings.target = cast(Any, pack.generation.name)  # its choices are made from GENERATIONS
        settings.title = "" if pack.description == DEFAULT_DESCRIPTION else pack.description
    if pack and not settings.constructor:
        settings.constructor = pack.constructor
    for asset, written in zip(assets, made, strict=True):
        if asset.namespace != written.namespace:
            written.settings.namespace = asset.namespace
        if pack:  # worlds know it by this id, so it must not follow the name
            written.settings.asset_id = asset.id
    lifecycle.activate(made[0])
    lifecycle.show_alone(made[0])
    return made, notes


def _with_free_ids(others: Sequence[SceneAsset], assets: Sequence[Asset], notes: list[str]) -> list[Asset]:
    """The assets under ids that the file does not have yet. A context can have no other, so it is left out."""
    contexts = {other.id for other in others if other.traits.has_fixed_id}
    present = {(other.namespace, own_id) for other in others if not other.traits.has_fixed_id for own_id in other.ids}
    taken = {own_id for other in others for own_id in other.ids}
    taken |= {asset.id for asset in assets} | {variant.id for asset in assets for variant in asset.variants}

    def new_id(old: str) -> str:
        taken.add(new := unused(old, taken))
        notes.append(f"This file has {old} already, so the new one is {new}.")
        return new

    def free_variant(namespace: str, variant: Variant) -> Variant:
        if (namespace, variant.id) not in present:
            return variant
        fields = {key: value for key, value in variant.other_fields.items() if key not in _OWN_FILES}
        return replace(variant, id=new_id(variant.id), other_fields=fields, recipe_name="")

    free = []
    for asset in assets:
        if asset.traits.has_fixed_id and asset.id in contexts:
            notes.append(f"This file has the context {asset.id} already. Remove it to import the other one.")
            continue
        if not asset.traits.has_fixed_id and (asset.namespace, asset.id) in present:
            dropped = set(_OWN_FILES) - ({"icon"} if asset.borrows_icon else set())
            definition = {key: value for key, value in asset.definition.items() if key not in dropped}
            asset = replace(asset, id=new_id(asset.id), definition=definition, recipe_name="")
        free.append(replace(asset, variants=tuple(free_variant(asset.namespace, row) for row in asset.variants)))
    if not free:
        raise TiedUpError(notes[-1])
    return free


def _for_blender(asset: Asset, notes: list[str]) -> Asset:
    asset, too_long = with_short_names(asset)
    if too_long:
        notes.append(f"{counted(len(too_long), 'name')} too long for Blender had to be cut, as in {too_long[0]}.")
    materials = {material: _decoded(material) for material in asset.materials}
    if blank := [material.name for material in materials.values() if not material.texture]:
        notes.append(f"The texture of {listed(blank)} cannot be read, so {asset.display_name} needs a new one.")

    def textured(mesh: Mesh) -> Mesh:
        return replace(mesh, materials=tuple(materials[material] for material in mesh.materials))

    return replace(asset, mesh=textured(asset.mesh), slim_mesh=asset.slim_mesh and textured(asset.slim_mesh))


def _decode(file: bytes) -> Texture:
    with temporary_image("Imported", file) as image:
        if not is_readable(image):
            raise FormatError("It is not a picture that Blender can read.")
        return read_texture(image)


def _decoded(material: Material) -> Material:
    if not isinstance(material, JpegMaterial):
        return material
    with contextlib.suppress(FormatError):
        return replace(material, texture=_decode(material.jpeg))
    return material


def _moving(asset: Asset) -> list[Clip]:
    return [clip for rig in (asset.rig, *asset.seats) for clip in rig.clips if clip.duration]


def _rate(assets: Sequence[Asset]) -> int:
    """A frame rate at which the keys of every clip fall on frames or, failing that, those of most clips."""
    rates = Counter(round(clip.fps) for asset in assets for clip in _moving(asset))
    if not rates:
        return FPS
    return shared if (shared := math.lcm(*rates)) <= _FASTEST else rates.most_common(1)[0][0]


def _resampled(assets: Sequence[Asset], rate: float) -> Iterator[str]:
    for asset in assets:
        between = [clip for clip in _moving(asset) if abs((clip.times * rate + 0.5) % 1 - 0.5).max() > 0.02]
        if between:
            names = listed(dict.fromkeys(clip.name for clip in between))
            yield f"{names} of {asset.display_name} had keys between frames, and now has this file's {rate:g} a second."


def _keep_extra_files(
    scene: Scene, files: Mapping[str, bytes], beside: Path, unwritten: dict[Path, bytes] | None
) -> str:
    beside = beside.absolute().parent if beside.name == MCMETA else beside.absolute()
    folder = beside.with_name(unused(f"{beside.stem}_extra", [candidate.name for candidate in beside.parent.glob("*")]))
    placed = {folder / name: data for name, data in files.items()}
    if unwritten is None:
        disk.save_with_backups(placed, folder.parent)
    else:
        unwritten |= placed
    sentence = f"{counted(len(files), 'file')} that Blender does not make went to {folder}"
    if pack_settings(scene).extra_files:
        return f"{sentence}. Move them to the pack's Extra Files folder to ship them."
    pack_settings(scene).extra_files = f"//{folder.name}" if beside.suffix == ".blend" else str(folder)
    return f"{sentence}, which is now the pack's Extra Files folder."
