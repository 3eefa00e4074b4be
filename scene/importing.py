"""Brings a pack, a GLB or Bedrock geometry into the open file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bpy.types import Scene

from ..model.asset import Asset, Kind
from ..model.errors import TiedUpError
from ..model.layout import DEFINITION_FOLDERS, MCMETA
from ..model.names import counted, unused
from ..model.rig import FPS
from ..pack import disk
from ..pack.blockbench import import_geometry
from ..pack.editable import editable
from ..pack.reader import Contents, read_path
from ..pack.writer import DEFAULT_DESCRIPTION
from .assets import SceneAsset, assets_of
from .edit import lifecycle
from .read.images import load_texture
from .saved import saved
from .write.asset import all_or_nothing, write_asset


def import_file(
    scene: Scene, path: Path, kind: Kind | None = None, texture: Path | None = None, geometry: str = "", blend: str = ""
) -> tuple[list[SceneAsset], list[str]]:
    """The new assets, and notes for the artist. A pack's extra files go beside `blend`, or else beside the pack."""
    if not path.exists():
        raise TiedUpError(f"Cannot open {path}: there is no such file.")
    contents = None
    if _is_geometry(path):
        asset, notes = import_geometry(path, kind or Kind.FURNITURE, texture, geometry, load_texture)
        assets = [asset]
    else:
        contents = read_path(path)
        assets, notes = editable(contents), []
        if kind and (other := next((each for each in assets if each.kind not in (kind, Kind.CONTEXT)), None)):
            notes.append(f"{other.display_name} comes in as {other.kind}, which is what its rig makes it.")
    others = assets_of(scene)
    assets = _with_free_ids(assets, {each.id for each in others if each.kind is not Kind.CONTEXT}, notes)
    settings, rate = saved(scene), (scene.render.fps, scene.render.fps_base)
    try:
        with all_or_nothing():
            if not others:
                scene.render.fps, scene.render.fps_base = _rate(assets), 1
            made = [write_asset(scene, asset) for asset in assets]
            if contents and contents.extra_files:
                notes.append(_keep_extra_files(scene, contents.extra_files, Path(blend or path)))
    except BaseException:
        scene.render.fps, scene.render.fps_base = rate
        raise
    if not others:
        lifecycle.set_up(scene, scene.render.fps)
    if contents and not others:
        _take_pack_settings(scene, contents)
    for asset, written in zip(assets, made, strict=True) if contents else ():
        if asset.namespace not in (settings.namespace, Contents().namespace):
            written.settings.namespace = asset.namespace
    lifecycle.activate(made[0])
    lifecycle.show_alone(made[0])
    return made, notes


def _is_geometry(path: Path) -> bool:
    """Whatever is not a pack's goes to the geometry reader, which names a stranger for what it is."""
    in_a_pack = path.name == MCMETA or not set(DEFINITION_FOLDERS.values()).isdisjoint(path.parts)
    return not (path.is_dir() or in_a_pack or path.suffix.lower() in (".zip", ".jar", ".glb", ".gltf"))


def _with_free_ids(assets: Sequence[Asset], taken: set[str], notes: list[str]) -> list[Asset]:
    free = []
    for asset in assets:
        if asset.id in taken and asset.kind is not Kind.CONTEXT:
            notes.append(f"This file has {asset.id} already, so the new one is {unused(asset.id, taken)}.")
            asset = replace(asset, id=unused(asset.id, taken))
        free.append(asset)
    return free


def _rate(assets: Sequence[Asset]) -> int:
    """That of most moving clips, so that their samples fall on frames."""
    rigs = [rig for asset in assets for rig in (asset.rig, *asset.seats)]
    rates = Counter(round(clip.fps) for rig in rigs for clip in rig.clips if len(clip.times) > 2)
    return min(max(rates.most_common(1)[0][0], FPS // 2), 240) if rates else FPS


def _take_pack_settings(scene: Scene, contents: Contents) -> None:
    settings = saved(scene)
    settings.namespace, settings.target = contents.namespace, contents.generation.name
    settings.title = "" if contents.description == DEFAULT_DESCRIPTION else contents.description


def _keep_extra_files(scene: Scene, files: Mapping[str, bytes], beside: Path) -> str:
    beside = beside.absolute().parent if beside.name == MCMETA else beside.absolute()
    folder = beside.with_name(unused(f"{beside.stem}_extra", [each.name for each in beside.parent.glob("*")]))
    with disk.writing_to(folder):
        disk.replace_files({folder / name: data for name, data in files.items()}, folder)
    sentence = f"{counted(len(files), 'file')} that Blender does not make went to {folder}"
    if saved(scene).extra_files:
        return f"{sentence}. Move them to the pack's Extra Files folder to ship them."
    saved(scene).extra_files = f"//{folder.name}" if beside.suffix == ".blend" else str(folder)
    return f"{sentence}, which is now the pack's Extra Files folder."
