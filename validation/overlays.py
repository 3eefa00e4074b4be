"""Rules about how the biped binds its clips, and about what a target cannot promise."""

from collections.abc import Iterator

from ..model import fixes
from ..model.asset import Asset
from ..model.game import locations
from ..model.game.clip_ids import name_in_id
from ..model.game.generations import BIPED_GENERATION
from ..model.game.motions import (
    FULL_BODY,
    LIVING_MOTIONS,
    MODES,
    MOTIONS,
    ONE_SHOTS,
    OVERLAY,
    Binding,
    bindings,
    clip_for,
    mask_of,
    own_mask,
)
from ..model.game.standards import BIPED
from ..model.kinds import EVERY_KIND, WORN
from ..model.names import listed, near_miss
from ..model.problems import Problem
from .framework import ERROR, NOTE, WARNING, rule
from .rigs import BROKEN_RIG

_BIPED = (BIPED_GENERATION.name,)
_LEGS = ("leftLeg", "rightLeg")


def _grouped(item: Asset) -> Iterator[tuple[str, Binding]]:
    """Each binding with its motions in words. Where no Fix needs them apart, those bound alike are one."""
    groups: dict[object, list[Binding]] = {}
    for bound in bindings(item):
        groups.setdefault((bound.animation, bound.mode, bound.joints) if item.from_pack else bound.motion, []).append(
            bound
        )
    return ((listed(binding.motion for binding in group), group[0]) for group in groups.values())


def _set(binding: Binding, key: str, value: object) -> fixes.Fix:
    return fixes.SetField(f"{LIVING_MOTIONS}.{binding.motion}.{key}", value)


@rule(
    "overlay.binding",
    (ERROR, WARNING),
    "A binding is malformed, or names a clip that the item lacks; a warning for a near miss of a known motion",
    kinds=WORN,
    targets=_BIPED,
    needs_model=False,
)
def bindings_are_well_formed(item: Asset) -> Iterator[Problem]:
    animations = item.value("animations", dict) or {}
    motions = animations.get("living_motions", {})
    if not isinstance(motions, dict):
        yield _malformed(LIVING_MOTIONS, "an object with an entry for each motion")
        motions = {}
    for motion, entry in motions.items():
        yield from _entry_faults(item, f"{LIVING_MOTIONS}.{motion}", entry)
        if motion not in MOTIONS and ":" not in motion and (meant := near_miss(motion, MOTIONS)):
            yield Problem(f"The motion {motion!r} may never play.", f"Did you mean {meant}?", severity=WARNING)
    for key in ONE_SHOTS:
        if isinstance(animations.get(key), str):
            yield from _unknown_name(item, f"animations.{key}", animations[key])


def _malformed(path: str, wanted: str) -> Problem:
    return Problem(f"The game cannot read {path}, so the item is not posed as meant.", f"It must be {wanted}.")


def _entry_faults(item: Asset, path: str, entry: object) -> Iterator[Problem]:
    if not isinstance(entry, dict):
        yield _malformed(path, "an object with an animation and a mode")
        return
    animation, joints = entry.get("animation"), entry.get("joints", [])
    if not isinstance(animation, str):
        yield _malformed(f"{path}.animation", "a clip's id, in quotes")
    elif ":" not in animation:
        yield from _unknown_name(item, f"{path}.animation", animation)
    elif not locations.is_location(animation) and not clip_for(item, animation):  # an own id is as good as the item's
        yield _malformed(f"{path}.animation", f"a valid id, such as {locations.corrected(animation)}")
    if entry.get("mode", FULL_BODY) not in MODES:
        yield _malformed(f"{path}.mode", " or ".join(MODES))
    if not isinstance(joints, list) or not all(isinstance(joint, str) for joint in joints):
        yield _malformed(f"{path}.joints", "a list of joint names")


def _unknown_name(item: Asset, path: str, reference: str) -> Iterator[Problem]:
    """A target has turned the names of the item's own clips into ids, so a name that is left is none of them."""
    if ":" not in reference:
        nearest = None if item.from_pack else near_miss(reference, item.rig.clip_names, 0.6)
        yield Problem(
            f"{path} is {reference!r}, which is neither a clip of the item nor an id, so nothing would play.",
            f"Did you mean {nearest}?" if nearest else "Choose one of its clips, or type an id as namespace:path.",
        )


@rule(
    "overlay.mode",
    WARNING,
    "A pose is bound without `OVERLAY`",
    kinds=WORN,
    targets=_BIPED,
    buttons="F",
    needs_model=False,
)
def poses_are_overlays(item: Asset) -> Iterator[Problem]:
    for motions, binding in _grouped(item):
        meant = binding.mode == FULL_BODY and name_in_id(binding.animation).scope
        if binding.mode in ("", FULL_BODY) and not meant and _is_pose(item, binding):
            yield Problem(
                f"{binding.animation} is a pose, but is bound to {motions} without {OVERLAY}, so it freezes the "
                "whole body.",
                hint=f"Set the mode to {OVERLAY}. If the whole body is meant, make it a Full clip.",
                fix=_set(binding, "mode", OVERLAY),
            )


def _is_pose(item: Asset, binding: Binding) -> bool:
    """Whether it leaves the legs still. Of a clip that is elsewhere, only a mask tells."""
    if not (clip := binding.clip):
        return bool(binding.joints)
    return len(clip.times) == 1 or set(item.rig.standard.limbs(clip.moved)).isdisjoint(_LEGS)


@rule(
    "overlay.root", ERROR, "An overlay's mask holds `Root`", kinds=WORN, targets=_BIPED, buttons="F", needs_model=False
)
def overlays_leave_the_root(item: Asset) -> Iterator[Problem]:
    for motions, binding in _grouped(item):
        if binding.mode == OVERLAY and BIPED.root in binding.joints:
            yield Problem(
                f"The overlay for {motions} lists {BIPED.root}, so it would take the whole body from the motion "
                "beneath it.",
                hint=f"Take {BIPED.root} out of its joints.",
                fix=_set(binding, "joints", [joint for joint in binding.joints if joint != BIPED.root] or None),
            )


@rule(
    "overlay.joints",
    WARNING,
    "An overlay lists a joint that has no track, or no joint at all",
    kinds=WORN,
    targets=_BIPED,
    buttons="F",
    unless=BROKEN_RIG,
    needs_model=False,
)
def listed_joints_have_tracks(item: Asset) -> Iterator[Problem]:
    for motions, binding in _grouped(item):
        if binding.mode != OVERLAY:
            continue
        tracked = _tracked(item, binding)
        if not binding.joints:
            yield Problem(
                f"The overlay for {motions} lists no joints, so it is not known what it will pose.",
                hint="List the joints of the limbs that the clip moves.",
                fix=_set(binding, "joints", list(mask)) if (mask := own_mask(item)) else None,
            )
        elif lacking := [joint for joint in binding.joints if joint not in (*tracked, BIPED.root)]:
            meant = [near_miss(joint, BIPED.skeleton.names) or joint for joint in binding.joints]
            yield Problem(
                f"The overlay for {motions} lists {listed(lacking)}, which {binding.animation} does not drive, so "
                "that part of the body will not be posed.",
                hint="Key those joints, or take them off the list. Names are exact.",
                fix=_set(binding, "joints", [joint for joint in dict.fromkeys(meant) if joint in tracked] or None),
            )


def _tracked(item: Asset, binding: Binding) -> tuple[str, ...]:
    if not binding.clip:
        return BIPED.skeleton.names
    if item.from_pack:  # the file's tracks, whichever joints the GLB has
        return next(tuple(clip.tracks) for clip in item.rig.clips if clip.source == binding.clip.source)
    return mask_of(item.game_rig, binding.clip, item.regions)


rule("clip.unbound", NOTE, "A clip is written, but no motion plays it", targets=_BIPED)
rule(
    "target.unconfirmed",
    WARNING,
    "Biped clips are written without the mod's jar to confirm their constructor",
    kinds=EVERY_KIND,
    targets=_BIPED,
)
rule("target.unsupported", WARNING, "The target has no place for something; it is left out", kinds=EVERY_KIND)
