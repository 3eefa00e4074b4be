"""The clips that an `animation_source` names, among the files of a pack of either generation."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from ..formats.efjson import read_clip
from ..formats.glb.animations import frame_rate
from ..model.asset import Asset
from ..model.errors import TiedUpError
from ..model.game import layout
from ..model.game.clip_ids import USE_MARK, clip_folder, name_in_id
from ..model.game.generations import BIPED_GENERATION, GENERATIONS
from ..model.game.locations import Location
from ..model.game.standards import BIPED, PLAYER_ARMATURE
from ..model.kinds import Kind
from ..model.rig import Rig
from .packs.assets import asset_at, read_asset
from .packs.pack_index import PackIndex


def default_models(item: Location) -> list[Location]:
    """Where each generation puts the model of the item with this id. A source may be written for either."""
    return [Location(item.namespace, generation.item_model.format(item.path)) for generation in GENERATIONS.values()]


def rig_in_pack(source: Location, files: Mapping[str, bytes]) -> tuple[Rig | None, set[str]]:
    """The source's rig with its clips, if the pack has it, and the paths whose change could change the answer.

    A file that cannot be read counts as absent: the checks of that file say what is wrong with it."""
    index = PackIndex(files)
    definitions = list(_biped_definitions(source))
    rig = None
    with suppress(TiedUpError):
        rig = index.model(source.file()).rig if source.file() in files else None
        if rig is None or rig.standard is BIPED:  # a biped item's GLB has only a token Idle
            lender = _lender(source, definitions, index)
            rig = _with_each_clip_once(read_asset(lender, index).rig) if lender else rig
    library = layout.LIBRARY.location(source.file())
    if rig is None and library:
        folder = clip_folder(Asset(Kind.LIBRARY, library.path, namespace=library.namespace), Rig())
        definitions.append(layout.CLIP.path(folder).removesuffix(layout.CLIP.suffix))
        with suppress(TiedUpError):
            rig = _library_in(folder, index)
    return rig, {source.file(), *definitions, *index.taken}


def _library_in(folder: Location, index: PackIndex) -> Rig | None:
    """On the biped, a clip library is a folder of clip files."""
    clips = []
    for location in (clip for clip in index.clips if str(clip).rpartition("/")[0] == str(folder)):
        path = layout.CLIP.path(location)
        clip = read_clip(index.take_standard_json(path), BIPED.skeleton, str(name_in_id(str(location))), path)
        clips.append(replace(clip, fps=frame_rate(clip.times)))
    return Rig(PLAYER_ARMATURE, BIPED.skeleton, tuple(clips)) if clips else None


def _biped_definitions(source: Location) -> Iterator[str]:
    """The files of the biped items whose model, in one generation or the other, would be the source."""
    for generation in GENERATIONS.values():
        folder, _, suffix = generation.item_model.partition("{}")
        if source.path.startswith(folder):
            item_id = source.path.removeprefix(folder).removesuffix(suffix)
            yield BIPED_GENERATION.item_file.path(replace(source, path=item_id))


def _lender(source: Location, by_default: list[str], index: PackIndex) -> Asset | None:
    """The biped item whose model is the source."""
    if source.file() in index.files:
        items = (path for path in index.files if BIPED_GENERATION.item_file.holds(path))
        paths = (path for path in items if (index.object(path) or {}).get("model") == str(source))
    else:
        paths = (path for path in by_default if path in index.files)
    return next(map(asset_at, paths), None)


def _with_each_clip_once(rig: Rig) -> Rig:
    """Without the copies that an export makes of a clip for its further uses."""
    ids = {clip.source for clip in rig.clips}
    return replace(rig, clips=tuple(clip for clip in rig.clips if clip.source.rpartition(USE_MARK)[0] not in ids))
