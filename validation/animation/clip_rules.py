"""Rules about clips: their names, their bones and their timing."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import (
    FREE_LIMBS,
    IDLE,
    LOOPS,
    SCOPED_ITEM_CLIPS,
    SEAT_CLIPS,
    ClipName,
    intended,
    never_scanned,
    renumbered,
)
from ...model.game.motions import clip_for
from ...model.game.regions import in_order, limbs_of, region_for
from ...model.kinds import EVERY_KIND, WORN
from ...model.names import listed
from ...model.problems import ClipKeys, Moment, Problem
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, near
from ..framework import ERROR, NOTE, WARNING, Cost, rule
from ..model.rigs import BROKEN_RIG
from .frames import CANNOT_POSE
from .off_idle import clips_start_from_idle

_STRUGGLE_FRAMES = (20, 40)


def found_by_name(asset: Asset) -> bool:
    """Whether clips are chosen by their names. A finished biped pack binds them in its definition instead."""
    return asset.generation.clips_in_glb or not asset.from_pack


def lacks_idle(rig: Rig) -> bool:
    """Whether there is no Idle. A misspelt one counts as there, since `clip.name` reports it."""
    return not any(ClipName.parse(intended(name, SCOPED_ITEM_CLIPS) or name).base == IDLE for name in rig.clip_names)


def _clips(asset: Asset) -> Iterator[tuple[Rig, Clip]]:
    return ((rig, clip) for rig in asset.game_rigs for clip in rig.clips)


def _title(asset: Asset, rig: Rig, clip: Clip) -> str:
    return f"{rig.name}|{clip.name}" if asset.seats or asset.traits.has_seats else clip.name


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for inner in value.values():
            yield from _strings(inner)
    elif isinstance(value, str):
        yield value


def _oddly_named(asset: Asset) -> Iterator[tuple[Rig, Clip, str | None]]:
    """The clips that the game would never ask for, each with the name that was probably meant."""
    mapped = set(_strings(asset.definition.get("animations")))
    mapped |= {clip.name for reference in mapped if (clip := clip_for(asset, reference))}
    if found_by_name(asset):
        for rig, clip in _clips(asset):
            known = asset.traits.clips if rig is asset.game_rig else SEAT_CLIPS
            if clip.parsed.base not in known and not {clip.name, clip.parsed.base} & mapped:
                yield rig, clip, intended(clip.name, known)


@rule("clip.name", ERROR, "A clip's name is a near miss of one that the mod plays", buttons="F")
def names_are_exact(asset: Asset) -> Iterator[Problem]:
    for rig, clip, name in _oddly_named(asset):
        if name:
            yield Problem(
                f"The game would never find {_title(asset, rig, clip)!r}; it looks for {name!r}.",
                hint="Names are exact, and case matters. Name Actions fixes them all.",
                fix=fixes.RenameClip(rig.source, clip.source, name),
            )


@rule(
    "clip.no-idle",
    ERROR,
    "There is no `Idle`, and no `animation_source`",
    kinds=WORN,
    buttons="F",
    unless=("rig.missing",),
)
def idle_is_required(item: Asset) -> Iterator[Problem]:
    if found_by_name(item) and lacks_idle(item.rig) and not item.definition.get("animation_source"):
        yield Problem(
            "There is no Idle clip, so the game has no pose to fall back on.",
            hint="Pose the rig and press Save Pose as Idle, or choose a template under Clips From.",
            fix=fixes.AddRestClip(item.rig.source, IDLE),
        )


@rule("clip.unknown", WARNING, "Names that the mod never plays", targets=("classic",), buttons="f")
def names_are_known(asset: Asset) -> Iterator[Problem]:
    odd = [(rig, clip) for rig, clip, name in _oddly_named(asset) if not name]
    for rig in asset.game_rigs:
        if clips := [clip for owner, clip in odd if owner is rig]:
            known = tuple(asset.traits.clips if rig is asset.game_rig else SEAT_CLIPS)
            chosen, name = _likeliest(clips, known, rig.clip_names)
            sources = {clip.name: clip.source for clip in clips}
            yield Problem(
                f"The mod never plays {listed(sources)}{f', of {rig.name}' if asset.seats else ''}.",
                hint=f"It plays {listed(known)}. Give those names to the ones it should play, and remove the others.",
                fix=fixes.PlayClipAs(rig.source, chosen.source, name, sources, known),
            )


def _likeliest(clips: list[Clip], known: tuple[str, ...], taken: list[str]) -> tuple[Clip, str]:
    """The clip and the free name that are spelt most alike, such as `open` and `LockOpen`."""
    free = [name for name in known if name not in taken] or known
    pairs = ((clip, name) for clip in clips for name in free)
    return max(pairs, key=lambda pair: SequenceMatcher(None, pair[0].name.lower(), pair[1].lower()).ratio())


@rule("clip.prefix", WARNING, "A clip's name lacks the `Armature|` prefix", buttons="F")
def names_have_their_prefix(asset: Asset) -> Iterator[Problem]:
    outcome = "so the game plays the file's first clip instead" if asset.from_pack else "which the export adds"
    for rig, clip in _clips(asset):
        if not clip.prefixed and found_by_name(asset):
            yield Problem(
                f"{clip.source} lacks the prefix {rig.name}|, {outcome}.",
                hint=f"Name it {rig.name}|{clip.name}.",
                fix=fixes.RenameClip(rig.source, clip.source, clip.name),
            )


rule("clip.unused", NOTE, "An action on these bones belongs to no asset")


@rule("clip.variant-gap", WARNING, "Variant numbers have a gap after `.1`, or a lone clip has a number", buttons="F")
def variants_have_no_gap(asset: Asset) -> Iterator[Problem]:
    for rig in asset.game_rigs if found_by_name(asset) else ():
        names = rig.clip_names
        changes = [(old, new) for old, new in zip(names, renumbered(names), strict=True) if old != new]
        lost = never_scanned(names) if changes else []
        if lost or len(set(names)) < len(names) or any(ClipName.parse(new).variant is None for _, new in changes):
            in_game = f" The game stops looking at the first gap, so it never plays {listed(lost)}." if lost else ""
            yield Problem(
                f"On {rig.name}, {listed(f'{old} should be {new}' for old, new in changes)}."
                + (in_game if asset.from_pack else " The export numbers them afresh."),
                hint="Number variants .1, .2, .3, and leave a lone clip without a number.",
                fix=fixes.RenumberClips(rig.source),
            )


@rule("clip.idle-frames", NOTE, "`Idle` has more than one frame", kinds=WORN, buttons="F")
def idle_is_one_frame(item: Asset) -> Iterator[Problem]:
    for rig, clip in _clips(item):
        if clip.parsed.base == IDLE and len(clip.times) > 1:
            yield Problem(
                f"{clip.name} is {round(clip.duration * clip.fps) + 1} frames long, which costs the game more than "
                "a held pose.",
                hint="Keep one frame, unless it is meant to move.",
                fix=fixes.KeepFirstFrame(rig.source, clip.source),
            )


@rule(
    "clip.outside-regions",
    WARNING,
    "A clip without `Full` drives limbs that the item does not own, or one without `FullHead` an unowned head",
    kinds=WORN,
    buttons="SF",
    unless=(*BROKEN_RIG, "item.regions"),
)
def clips_keep_to_their_regions(item: Asset) -> Iterator[Problem]:
    owned = limbs_of(item.regions)
    if found_by_name(item) and item.regions:
        for rig, clip in _clips(item):
            allowed = (*owned, *FREE_LIMBS[clip.parsed.scope])
            outside = tuple(bone for bone in clip.tracks if rig.standard.limb_of[bone] not in allowed)
            if outside and not rig.forces_no_pose(clip):
                yield Problem(
                    f"{clip.name} drives {listed(outside)}, outside the item's regions. Depending on the mod's build, "
                    "those keys are ignored or hold the limbs still.",
                    hint=f"Remove those keys, add a region, or call it {_widened(rig, clip, outside)}.",
                    select=ClipKeys(rig.source, clip.source, outside),
                    fix=_bring_inside(item, rig, clip, outside),
                    moment=_most_moved(rig, clip, outside),
                )


def _most_moved(rig: Rig, clip: Clip, bones: tuple[str, ...]) -> Moment:
    change = sum(np.abs(clip.tracks[bone] - IDENTITY).sum((1, 2)) for bone in bones)
    return Moment(rig.source, clip.source, clip.frame_at(clip.times[np.nan_to_num(change).argmax()]))


def _bring_inside(item: Asset, rig: Rig, clip: Clip, outside: tuple[str, ...]) -> fixes.Fix:
    """Choose the fix for keys outside the regions: drop them if they are still, or else add a region or a Full name."""
    moving = rig.standard.limbs(clip.moved)
    if still := tuple(bone for bone in outside if rig.standard.limb_of[bone] not in moving):
        return fixes.DropBoneKeys(rig.source, clip.source, still)
    limbs = rig.standard.limbs(outside)
    if clip.parsed.base == IDLE:
        return fixes.SetField("regions", in_order([*item.regions, *map(region_for, limbs)]))
    return fixes.RenameClip(rig.source, clip.source, _widened(rig, clip, outside))


def _widened(rig: Rig, clip: Clip, outside: tuple[str, ...]) -> str:
    return str(replace(clip.parsed, scope="FullHead" if "head" in rig.standard.limbs(outside) else "Full"))


@rule(
    "clip.empty",
    WARNING,
    "A clip has no keys, a pose-less `Idle` aside",
    kinds=EVERY_KIND,
    buttons="SF",
    unless=(*BROKEN_RIG, "clip.missing-bone"),
)
def clips_have_keys(asset: Asset) -> Iterator[Problem]:
    for rig, clip in _clips(asset):
        if not clip.tracks and (clip.parsed.base != IDLE or asset.traits.has_one_clip):
            yield Problem(
                f"{_title(asset, rig, clip)} has no keys on the game's bones, so nothing is posed while it plays.",
                hint="Pose the rig and press Save Pose, or remove the clip.",
                select=ClipKeys(rig.source, clip.source),
                fix=fixes.SetClipsAside(rig.source, (clip.source,)),
            )


rule(
    "clip.missing-bone",
    WARNING,
    "Keys for a bone that the rig lacks, as after renaming it, or for another armature",
    kinds=EVERY_KIND,
    buttons="F",
    unless=BROKEN_RIG,
)
rule("clip.renamed", WARNING, "A listed clip's action has been given another clip's name", buttons="F")
rule("clip.rotation-mode", WARNING, "Keys that the bone's rotation mode ignores", kinds=EVERY_KIND, buttons="SF")


@rule("clip.loop-seam", NOTE, "A loop does not end as it began", kinds=EVERY_KIND, buttons="F")
def loops_are_seamless(asset: Asset) -> Iterator[Problem]:
    for rig, clip in _clips(asset):
        loops = asset.traits.always_loops or clip.parsed.context in LOOPS
        if loops and (jumping := [bone for bone, track in clip.tracks.items() if not near(track[0], track[-1], 0.005)]):
            yield Problem(
                f"{_title(asset, rig, clip)} ends on another pose than it starts with, so {listed(jumping)} will "
                "jump each time it repeats.",
                hint="Copy the first frame's keys to the last.",
                fix=fixes.CloseLoop(rig.source, clip.source),
            )


@rule("clip.length", NOTE, "`Enter` or `Exit` is not 1 s, or `Struggle` not 20 to 40 frames", buttons="F")
def clips_have_their_length(asset: Asset) -> Iterator[Problem]:
    for rig, clip in _clips(asset):
        frames = round(clip.duration * clip.fps)
        if clip.parsed.context in ("Enter", "Exit"):
            wanted, advice = round(clip.fps), "the game gives it one second"
        elif clip.parsed.context.endswith("Struggle"):
            shortest, longest = _STRUGGLE_FRAMES
            wanted, advice = min(max(frames, shortest), longest), f"{shortest} to {longest} read best"
        else:
            continue
        if clip.tracks and wanted not in (frames, frames + 1):  # keys on 1 to 20 count as 20 frames too
            yield Problem(
                f"{_title(asset, rig, clip)} lasts {frames} frames ({clip.duration:.2f} s); {advice}.",
                hint="Scale its keys in the Dope Sheet.",
                fix=fixes.Retime(rig.source, clip.source, wanted),
            )


rule(
    "clip.off-idle",
    NOTE,
    "A clip holds the item's limbs far from where Idle does. Legs that sit, kneel, sneak or walk are exempt",
    kinds=WORN,
    buttons="f",
    unless=CANNOT_POSE,
    cost=Cost.HEAVY,
)(clips_start_from_idle)
rule("clip.script-driver", WARNING, "A driver needs Python scripts, which are off", kinds=EVERY_KIND, buttons="S")
