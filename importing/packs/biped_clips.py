"""The clips of a finished biped pack, which are files of their own, and the whole rig that they play on."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...formats.efjson import read_clip
from ...formats.glb.animations import frame_rate
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.game.clip_ids import clip_folder, name_in_id
from ...model.game.clip_names import SCOPED_ITEM_CLIPS, SEAT_CLIPS, renumbered
from ...model.game.locations import BUILT_IN_NAMESPACES, Location, is_location
from ...model.game.motions import ONE_SHOTS, OVERLAY, bindings, conventional_name
from ...model.game.standards import BIPED, PLAYER_ARMATURE
from ...model.problems import Remark
from ...model.rig import Clip, Rig
from ...model.rule_ids import RuleId
from ...rigging.missing_bones import with_missing_bones
from ...validation.model.rigs import misspelt_bones
from ...validation.pack.pack_files import unreadable
from .pack_index import PackIndex, location_in
from .remarks import with_remarks


@dataclass
class _Use:
    """What a definition does with one clip."""

    where: str = ""
    motions: list[str] = field(default_factory=list)
    full_body: bool = False


def with_clip_files(asset: Asset, index: PackIndex) -> Asset:
    """The asset with the clips that its definition names, and those in its own folder, in place of the GLB's."""
    remarks: list[Remark] = []

    def loaded(rig: Rig, uses: dict[Location, _Use]) -> Rig:
        rig = filled_out(rig)
        own = list(_own_clips(asset, rig, index))
        uses = uses | {location: _Use() for location in own if location not in uses}
        clips = [
            replace(clip, name=_name(location, uses[location], location in own))
            for location, clip in _read_clips(uses, rig, index, remarks)
        ]
        if not clips and asset.traits.has_seats:  # the GLB's Idle is then all that shows how the seat is used
            return rig
        names = renumbered([clip.name for clip in clips])
        return replace(rig, clips=tuple(replace(clip, name=name) for clip, name in zip(clips, names, strict=True)))

    if asset.traits.has_seats:
        asset = replace(asset, seats=tuple(loaded(seat, _seat_uses(asset, seat)) for seat in asset.seats))
    else:
        asset = replace(asset, rig=loaded(asset.rig, _item_uses(asset)))
    return with_remarks(asset, *remarks)


def context_from_clip(context: Asset, index: PackIndex) -> Asset:
    """The biped has no GLB for a context, so an export writes just its clip."""
    situation = context.id.rpartition("_")[2].capitalize()
    name = situation if situation in SCOPED_ITEM_CLIPS else "Crawl"
    clip = read_clip(index.take_standard_json(context.file), BIPED.skeleton, name, context.file)
    clips = (replace(clip, source=name, fps=frame_rate(clip.times)),)
    rig = Rig(PLAYER_ARMATURE, BIPED.skeleton, clips, source=PLAYER_ARMATURE)
    return replace(context, rig=rig, has_model=True)


def filled_out(rig: Rig) -> Rig:
    """A biped GLB may list only the joints that it uses. A misspelt one is left for the rules to find."""
    present = sum(name in rig.skeleton for name in BIPED.skeleton.names)
    if present in (0, len(BIPED.skeleton)) or rig.standard is not BIPED or misspelt_bones(rig):
        return rig
    return replace(rig, skeleton=with_missing_bones(rig.skeleton, BIPED))


def _item_uses(item: Asset) -> dict[Location, _Use]:
    uses: dict[Location, _Use] = {}
    for binding in bindings(item):
        if location := location_in(binding.animation):
            use = uses.setdefault(location, _Use(f"The animation of {binding.motion}"))
            use.motions.append(binding.motion)
            use.full_body |= binding.mode != OVERLAY
    for key in ONE_SHOTS:
        if location := location_in(item.value(f"animations.{key}", str)):
            uses.setdefault(location, _Use(f"animations.{key}"))
    return uses


def _seat_uses(furniture: Asset, seat: Rig) -> dict[Location, _Use]:
    entries = (entry for entry in furniture.seat_definitions if entry.get("armature") == seat.name)
    locations = (location_in(entry.get("sit_animation")) for entry in entries)
    return {location: _Use(f"The sit_animation of {seat.seat_id}", ["IDLE"]) for location in locations if location}


def _name(location: Location, use: _Use, is_own: bool) -> str:
    """The clip's name. For an id that our export made, that is the name that the artist gave it."""
    spelt = name_in_id(str(location))
    if is_own and spelt.base in (*SCOPED_ITEM_CLIPS, *SEAT_CLIPS):
        return str(spelt)
    return conventional_name(str(location), use.motions, use.full_body)


def _own_clips(asset: Asset, rig: Rig, index: PackIndex) -> Iterator[Location]:
    """The files in the folder where an export puts this rig's clips, bound to a motion or not."""
    folder = str(clip_folder(asset, rig))
    return (clip for clip in index.clips if str(clip).rpartition("/")[0] == folder and is_location(str(clip)))


def _read_clips(
    uses: dict[Location, _Use], rig: Rig, index: PackIndex, remarks: list[Remark]
) -> Iterator[tuple[Location, Clip]]:
    complete = all(name in rig.skeleton for name in BIPED.skeleton.names)
    skeleton = rig.as_player.skeleton if complete else BIPED.skeleton
    for location, use in uses.items():
        path = layout.CLIP.path(location)
        if path not in index.files:
            if location.namespace not in BUILT_IN_NAMESPACES:
                remarks.append(index.missing(use.where, location, path, "nothing plays there"))
            continue
        try:
            clip = read_clip(index.take_standard_json(path), skeleton, "", path)
        except TiedUpError as error:
            remarks.append(index.lose(unreadable(error, RuleId.PACK_JSON)))
        else:
            yield location, replace(clip, source=str(location), fps=frame_rate(clip.times))
