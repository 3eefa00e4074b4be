"""What the biped target has to say of an asset: clips that will not play, and what is not confirmed."""

from collections.abc import Iterator

from ...model.asset import Asset
from ...model.game.clip_ids import clip_ids
from ...model.game.clip_names import playing
from ...model.game.held_limbs import held_limbs
from ...model.game.motions import bindings
from ...model.game.regions import limbs_of
from ...model.names import listed
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ..mod.facts import ModFacts
from .base import unsupported
from .biped_clips import ClipFile, Use, clip_files


def about_clips(asset: Asset, facts: ModFacts) -> Iterator[Remark]:
    """For an asset whose motions are bound."""
    files = clip_files(asset)
    if files and not facts.constructor:
        problem = Problem(
            "The clips' constructor is a guess. If it is wrong, the game will not play them.",
            hint="Choose the mod's jar under Match the Mod (--mod), or type the constructor of one of its clips.",
        )
        yield Remark(RuleId.TARGET_UNCONFIRMED, problem)
    unbound = [file for file in files if file.use is Use.UNBOUND]
    if asset.traits.has_fixed_id:
        yield unsupported(
            f"The biped is not known to read contexts, so {asset.id} replaces nothing. Only its clip is written.",
            f"Bind {listed(file.id for file in unbound) or 'the clip'} to a motion of an item.",
        )
    elif asset.traits.is_worn:
        yield from _unplayed(asset, files)
    elif unbound and asset.traits.has_seats:
        problem = Problem(
            f"A biped seat plays one clip, so nothing plays {listed(file.id for file in unbound)}.",
            hint="They are written all the same, for an item or a later build of the mod to use.",
        )
        yield Remark(RuleId.CLIP_UNBOUND, problem)


def about_stand_ins(template: str) -> Remark:
    problem = Problem(
        f"The biped cannot read {template}, and the mod's animation may not go into your pack. The item gets the "
        "add-on's own clips of that kind, whose pose may differ.",
        "Press Try On to look at it. For another pose, clear Clips From and give the item clips of its own.",
    )
    return Remark(RuleId.CLIP_STAND_IN, problem)


def _lacks_its_source(asset: Asset) -> bool:
    """Whether `animation_source` names another GLB than the asset's own, and its clips were not found."""
    source = asset.definition.get("animation_source")
    return bool(source) and source != asset.definition.get("model") and not asset.borrowed_clips


def about_the_source(asset: Asset) -> Iterator[Remark]:
    """For an asset that still has its `animation_source`."""
    if _lacks_its_source(asset):
        source = asset.definition["animation_source"]
        yield unsupported(
            f"The biped needs the clips of {source} as files of the item's own, but none were found, so they will "
            "not play.",
            "If that file is yours, export it to this pack first, or put it among the Extra Files. Or give the item "
            "clips of its own, or bind the id of one of the mod's clips to IDLE.",
        )
    elif asset.borrowed_clips and _lacks_a_standing_pose(asset):
        yield unsupported(
            f"{asset.definition['animation_source']} has no Idle, so the limbs are free in most motions.",
            f"Add an Idle to that file, or bind one of its clips to IDLE: {listed(asset.played_rig.clip_names)}.",
        )


def _lacks_a_standing_pose(item: Asset) -> bool:
    is_bound = any(binding.motion == "IDLE" for binding in bindings(item))
    return bool(limbs_of(item.regions)) and not is_bound and not playing("STAND", item.played_rig.clip_names)


def _unplayed(item: Asset, files: list[ClipFile]) -> Iterator[Remark]:
    """A note for each of the two reasons why no motion plays a clip."""
    if spare := [file for file in files if file.use is Use.UNBOUND and held_limbs(item, file.clip)]:
        problem = Problem(
            f"No motion plays {listed(f'{file.clip.name} (written as {file.id})' for file in spare)}.",
            hint="This is so only on the biped. To play one there, bind it under What Plays When > Biped Motions.",
        )
        yield Remark(RuleId.CLIP_UNBOUND, problem)
    played = {file.clip.name for file in files if file.use is not Use.UNBOUND}
    posing = (clip for clip in clip_ids(item) if clip.moved and clip.name not in played)
    if limbless := [clip.name for clip in posing if not held_limbs(item, clip)]:
        problem = Problem(
            f"No motion plays {listed(limbless)}: the item's regions and animation_bones give it none of the limbs "
            "that move there.",
            hint="Add the region of those limbs, or list them in animation_bones.",
        )
        yield Remark(RuleId.CLIP_UNBOUND, problem)
