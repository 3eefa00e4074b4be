"""Rules about how the biped binds its clips, and about what a target cannot promise."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...model import fixes
from ...model.asset import Asset
from ...model.game import locations
from ...model.game.clip_ids import name_in_id
from ...model.game.fields import lookup
from ...model.game.generations import BIPED_GENERATION
from ...model.game.held_limbs import LEGS, driven_mask, own_mask
from ...model.game.motion_table import BOUND_MOTIONS, MOTIONS, Plays
from ...model.game.motions import (
    FULL_BODY,
    LIVING_MOTIONS,
    MODES,
    ONE_SHOTS,
    OVERLAY,
    Binding,
    alike,
    as_meant,
    bindings,
    clip_for,
)
from ...model.game.standards import BIPED
from ...model.kinds import EVERY_KIND, WORN
from ...model.names import listed, near_miss
from ...model.problems import Problem
from ..framework import ERROR, NOTE, WARNING, rule
from ..model.rigs import BROKEN_RIG

_BIPED = (BIPED_GENERATION.name,)


def _grouped(item: Asset, bound: Iterable[Binding]) -> Iterator[tuple[list[str], Binding]]:
    """Group bindings that are alike. Each group comes with the motions in which the artist would have to change it."""
    entries = lookup(item.stated, LIVING_MOTIONS)
    stated = as_meant(entries) if isinstance(entries, dict) else {}
    for group in alike(bound):
        motions = [binding.motion for binding in group]
        yield [motion for motion in motions if motion in stated or item.from_pack] or motions, group[0]


def _overlays(item: Asset) -> Iterator[tuple[list[str], Binding]]:
    return _grouped(item, (binding for binding in bindings(item) if binding.mode == OVERLAY))


def _set(motions: list[str], key: str, value: object) -> fixes.Fix:
    if len(motions) > 1:
        return fixes.SetBindings(tuple(motions), key, value)
    return fixes.SetField(f"{LIVING_MOTIONS}.{motions[0]}.{key}", value)


@dataclass(frozen=True)
class _Malformed:
    wanted: str

    def problem(self, _item: Asset, place: str) -> Problem:
        return Problem(
            f"The game cannot read {place}, so the item is not posed as meant.", f"It must be {self.wanted}."
        )


@dataclass(frozen=True)
class _UnknownName:
    """A binding's clip that does not exist. The target has already turned the item's own clip names into ids."""

    name: str

    def problem(self, item: Asset, place: str) -> Problem:
        nearest = None if item.from_pack else near_miss(self.name, item.played_rig.clip_names, 0.6)
        return Problem(
            f"{place} is {self.name!r}, which is neither a clip of the item nor an id, so nothing would play.",
            f"Did you mean {nearest}?" if nearest else "Choose one of its clips, or type an id as namespace:path.",
        )


_Fault = _Malformed | _UnknownName


def _plays(motion: str) -> Plays:
    return MOTIONS[motion].plays if motion in MOTIONS else Plays.ANY_CLIP


@rule(
    "overlay.binding",
    (ERROR, WARNING),
    "A binding is malformed, or names a clip that the item lacks; a warning for a near miss of a known motion, "
    "or one that takes no binding",
    kinds=WORN,
    targets=_BIPED,
    needs_model=False,
)
def bindings_are_well_formed(item: Asset) -> Iterator[Problem]:
    animations = item.value("animations", dict) or {}
    motions = animations.get("living_motions", {})
    if not isinstance(motions, dict):
        yield _Malformed("an object with an entry for each motion").problem(item, LIVING_MOTIONS)
        motions = {}
    faults: dict[tuple[str, _Fault], list[str]] = {}
    for motion, entry in motions.items():
        for key, fault in _entry_faults(item, entry):
            faults.setdefault((key, fault), []).append(motion)
        if motion not in MOTIONS and ":" not in motion and (meant := near_miss(motion, MOTIONS)):
            yield Problem(f"The motion {motion!r} may never play.", f"Did you mean {meant}?", severity=WARNING)
    for (key, fault), (first, *others) in faults.items():
        place = f"{LIVING_MOTIONS}.{first}{key}" + (f" (and that of {listed(others, 3)})" if others else "")
        yield fault.problem(item, place)
    if never := [motion for motion in motions if _plays(motion) is Plays.NOTHING]:
        yield Problem(
            f"The player never stays in {listed(never)}, so no pose can be held there.",
            "Remove the binding. The motions before and after it hold the pose.",
            severity=WARNING,
        )
    for key in ONE_SHOTS:
        if isinstance(animations.get(key), str) and ":" not in animations[key]:
            yield _UnknownName(animations[key]).problem(item, f"animations.{key}")


def _entry_faults(item: Asset, entry: object) -> Iterator[tuple[str, _Fault]]:
    """The faults of one binding, each with the suffix of its JSON path, such as `.animation`."""
    if not isinstance(entry, dict):
        yield "", _Malformed("an object with an animation and a mode")
        return
    animation, joints = entry.get("animation"), entry.get("joints", [])
    if not isinstance(animation, str):
        yield ".animation", _Malformed("a clip's id, in quotes")
    elif ":" not in animation:
        yield ".animation", _UnknownName(animation)
    elif not locations.is_location(animation) and not clip_for(item, animation):  # an own id is as good as the item's
        yield ".animation", _Malformed(f"a valid id, such as {locations.corrected(animation)}")
    if entry.get("mode", FULL_BODY) not in MODES:
        yield ".mode", _Malformed(" or ".join(MODES))
    if not isinstance(joints, list) or not all(isinstance(joint, str) for joint in joints):
        yield ".joints", _Malformed("a list of joint names")


@rule(
    "overlay.mode",
    WARNING,
    "A pose, or an action of the arms, is bound without `OVERLAY`",
    kinds=WORN,
    targets=_BIPED,
    buttons="F",
    needs_model=False,
)
def poses_are_overlays(item: Asset) -> Iterator[Problem]:
    for group in alike(binding for binding in bindings(item) if binding.mode in ("", FULL_BODY)):
        ((motions, binding),) = _grouped(item, group)
        meant = binding.mode == FULL_BODY and name_in_id(binding.animation).scope
        if not meant and _is_pose(item, binding):
            yield Problem(
                f"{binding.animation} is a pose, but is bound to {listed(motions)} without {OVERLAY}, so it freezes "
                "the whole body.",
                hint=f"Set the mode to {OVERLAY}. If the whole body is meant, make it a Full clip.",
                fix=_set(motions, "mode", OVERLAY),
            )
        elif actions := [motion for motion in motions if _plays(motion) is Plays.OVERLAYS]:
            yield Problem(
                f"{binding.animation} is bound to {listed(actions)} without {OVERLAY}, but only overlays play there, "
                "so the limbs come free.",
                hint=f"Set the mode to {OVERLAY}.",
                fix=_set(actions, "mode", OVERLAY),
            )


def _is_pose(item: Asset, binding: Binding) -> bool:
    """Whether a binding leaves the legs still. If its clip is in another file, having a mask counts as that."""
    if not (clip := binding.clip):
        return bool(binding.joints)
    return len(clip.times) == 1 or set(item.rig.standard.limbs(clip.moved)).isdisjoint(LEGS)


@rule(
    "overlay.root", ERROR, "An overlay's mask holds `Root`", kinds=WORN, targets=_BIPED, buttons="F", needs_model=False
)
def overlays_leave_the_root(item: Asset) -> Iterator[Problem]:
    for motions, binding in _overlays(item):
        if BIPED.root in binding.joints:
            yield Problem(
                f"The overlay for {listed(motions)} lists {BIPED.root}, so it would take the whole body from the "
                "motion beneath it.",
                hint=f"Take {BIPED.root} out of its joints.",
                fix=_set(motions, "joints", [joint for joint in binding.joints if joint != BIPED.root] or None),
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
    for motions, binding in _overlays(item):
        tracked = _tracked(item, binding)
        if not binding.joints:
            yield Problem(
                f"The overlay for {listed(motions)} lists no joints, so it is not known what it will pose.",
                hint="List the joints of the limbs that the clip moves.",
                fix=_set(motions, "joints", list(mask)) if (mask := own_mask(item)) else None,
            )
        elif lacking := [joint for joint in binding.joints if joint not in (*tracked, BIPED.root)]:
            meant = [near_miss(joint, BIPED.skeleton.names) or joint for joint in binding.joints]
            yield Problem(
                f"The overlay for {listed(motions)} lists {listed(lacking)}, which {binding.animation} does not "
                "drive, so that part of the body will not be posed.",
                hint="Key those joints, or take them off the list. Names are exact.",
                fix=_set(motions, "joints", [joint for joint in dict.fromkeys(meant) if joint in tracked] or None),
            )


def _tracked(item: Asset, binding: Binding) -> tuple[str, ...]:
    if not binding.clip:
        return BIPED.skeleton.names
    if item.from_pack:  # the file's tracks, whichever joints the GLB has
        return next(tuple(clip.tracks) for clip in item.rig.clips if clip.source == binding.clip.source)
    return driven_mask(item.game_rig, binding.clip, item.regions)


@rule(
    "overlay.missing",
    NOTE,
    "A finished pack holds a pose in `IDLE`, but leaves other motions unbound",
    kinds=WORN,
    targets=_BIPED,
    needs_model=False,
)
def a_pose_holds_in_every_motion(item: Asset) -> Iterator[Problem]:
    bound = item.value(LIVING_MOTIONS, dict) or {}
    if item.from_pack and "IDLE" in bound and (free := [motion for motion in BOUND_MOTIONS if motion not in bound]):
        yield Problem(
            f"No clip is bound to {listed(free)}, so the limbs are likely to come free there.",
            hint="Unless that is meant, bind them. An export binds every motion in which the item holds a limb.",
        )


rule("clip.stand-in", NOTE, "The add-on's own clips replace a template of the mod's", targets=_BIPED)
rule("clip.unbound", NOTE, "A clip is written, but no motion plays it", targets=_BIPED)
rule(
    "target.unconfirmed",
    WARNING,
    "Biped clips are written without the mod's jar to confirm their constructor",
    kinds=EVERY_KIND,
    targets=_BIPED,
)
rule("target.unsupported", WARNING, "The target has no place for something; it is left out", kinds=EVERY_KIND)
