"""Rules about what the classic player cannot show: it turns six parts, and bends an arm or a leg in the middle."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import FREE_LIMBS, IDLE
from ...model.game.regions import limbs_of
from ...model.game.standards import CLASSIC
from ...model.kinds import WITH_SEATS, WORN, kinds_where
from ...model.problems import Problem
from ...model.remembered import once_for_each
from ...model.rig import Clip
from ...model.transforms import Array, largest
from ...playback.pose.channels import LOWER_BONES, steepest_bend
from ...playback.pose.layers import seats_of
from ...playback.pose.reach import reach_of
from ...playback.pose.seams import seam_gaps
from ..framework import NOTE, WARNING, Cost, rule
from .frames import CANNOT_POSE, Frames, player_frames

_ON_CLASSIC = kinds_where(lambda traits: not traits.has_roles)
classic_rule = partial(rule, kinds=_ON_CLASSIC, targets=("classic",), unless=CANNOT_POSE)

_MOST_SCALE = 0.02
_MOST_TWIST = 15
"""Degrees."""
_MOST_OFFSET, _MOST_BODY_MOVE, _MOST_SEAM_GAP = 0.1, 1, 1
"""Pixels."""
_FOLDED_FLAT = 175
"""Past this bend, a twist cannot be told from a change of the bend's direction."""
_FOLDED = 60
"""Degrees. A figure lies if its body leans this far, and sits or kneels if both legs bend this far at hip or knee."""
_IN_STEP = 5
"""Degrees by which the thighs may differ in a hop."""
_LEG, _HALF_LENGTH, _HALF_WIDTH = 12, 6, 2
_UPPER_BONES = tuple(bone for bone in CLASSIC.skeleton.names if "Upper" in bone or bone == "head")


@once_for_each
def _distances(frames: Frames, bones: tuple[str, ...]) -> dict[str, Array]:
    return {bone: np.linalg.norm(offset, axis=1) for bone, offset in frames.offsets.items() if bone in bones}


@classic_rule("clip.scale", WARNING, "A player's bone is scaled", buttons="SF")
def bones_keep_their_size(asset: Asset) -> Iterator[Problem]:
    for frames in player_frames(asset):
        errors = {bone: largest(np.abs(does.scale - 1)) for bone, does in frames.channels.items()}
        if fault := frames.worst(errors, _MOST_SCALE):
            scale = frames.channels[fault.piece].scale[fault.frame]
            pixels = np.linalg.norm(reach_of(fault.piece) * (scale[[0, 2, 1]] - 1), axis=1).max()
            yield Problem(
                f"{fault.where}, {fault.bone} is scaled by {scale[np.abs(scale - 1).argmax()]:.3g}. "
                f"The classic game cannot scale a bone, so the player is up to {pixels:.1f} px from what Blender "
                f"shows.{fault.elsewhere}",
                hint="Clear the scale with Alt+S and key it again. To make the item larger, change its mesh.",
                select=fault.keys,
                fix=fixes.RemoveScale(fault.rig.source, fault.sources),
                moment=fault.moment,
            )


@classic_rule("clip.twist", WARNING, f"A forearm or shin twists by over {_MOST_TWIST}°", buttons="SF")
def lower_bones_do_not_twist(asset: Asset) -> Iterator[Problem]:
    for frames in player_frames(asset):
        lower = {bone: does for bone, does in frames.channels.items() if bone in LOWER_BONES}
        twists = {bone: np.abs(does.twist) * (does.bend < _FOLDED_FLAT) for bone, does in lower.items()}
        if fault := frames.worst(twists, _MOST_TWIST + 0.01):
            pixels = 2 * np.hypot(_HALF_WIDTH, _HALF_WIDTH) * np.sin(np.radians(fault.amount) / 2)
            yield Problem(
                f"{fault.where}, {fault.bone} twists by {fault.amount:.0f}°. The classic game keeps only its bend, so "
                f"the limb's corners are {pixels:.1f} px from what Blender shows.{fault.elsewhere}",
                hint="Twist the upper bone instead, and only bend the lower one.",
                select=fault.keys,
                fix=fixes.RemoveTwist(fault.rig.source, fault.sources, fault.bones),
                moment=fault.moment,
            )


@classic_rule(
    "clip.offset", (WARNING, NOTE), "A forearm or shin is moved; a note for an upper bone or the head", buttons="SF"
)
def bones_stay_on_their_joints(asset: Asset) -> Iterator[Problem]:
    cases = (
        (LOWER_BONES, WARNING, "The classic game keeps only its bend, so it stays on the joint"),
        (_UPPER_BONES, NOTE, "The classic game may only turn it, and otherwise shows it detached"),
    )
    for frames in player_frames(asset):
        for bones, severity, outcome in cases:
            if fault := frames.worst(_distances(frames, bones), _MOST_OFFSET):
                yield Problem(
                    f"{fault.where}, {fault.bone} is moved {fault.amount:.1f} px off its joint. {outcome}."
                    + fault.elsewhere,
                    hint="Clear its location with Alt+G, and reach the pose by turning.",
                    select=fault.keys,
                    fix=fixes.RemoveOffset(fault.rig.source, fault.sources, fault.bones, bones is LOWER_BONES),
                    severity=severity,
                    moment=fault.moment,
                )


@classic_rule("clip.torso", WARNING, "`torso` turns or moves", buttons="SF")
def torso_keeps_still(asset: Asset) -> Iterator[Problem]:
    for frames in player_frames(asset):
        if "torso" not in frames.channels:
            continue
        turn, moved = frames.channels["torso"].turn, _distances(frames, ("torso",)).get("torso", 0)
        pixels = 2 * _LEG * np.sin(np.radians(turn) / 2) + moved
        if fault := frames.worst({"torso": pixels}, _MOST_OFFSET):
            free_legs = not asset.traits.is_worn or "leftLeg" in limbs_of(asset.regions)
            does = f"turns by {turn[fault.frame]:.0f}°" if round(turn[fault.frame]) else "moves"
            yield Problem(
                f"{fault.where}, {fault.bone} {does}. The classic player has no waist, so most likely the whole figure "
                f"follows, and the feet are up to {fault.amount:.1f} px from what Blender shows.{fault.elsewhere}",
                hint=f"Key {fault.rig.standard.root} instead, and turn the thighs back.",
                select=fault.keys,
                fix=fixes.KeyBodyInstead(fault.rig.source, fault.sources, free_legs),
                moment=fault.moment,
            )


@classic_rule("clip.bend", WARNING, "An elbow or knee bends far enough to turn inside out", buttons="S")
def joints_do_not_fold_over(asset: Asset) -> Iterator[Problem]:
    for frames in player_frames(asset):
        lower = {bone: does for bone, does in frames.channels.items() if bone in LOWER_BONES}
        limits = {bone: steepest_bend(does.direction) for bone, does in lower.items()}
        if fault := frames.worst({bone: does.bend - limits[bone] for bone, does in lower.items()}, 0.01):
            bend, limit = lower[fault.piece].bend[fault.frame], limits[fault.piece][fault.frame]
            overshoot = _HALF_LENGTH * (np.tan(np.radians(min(bend, 179)) / 2) / np.tan(np.radians(limit) / 2) - 1)
            yield Problem(
                f"{fault.where}, {fault.bone} bends by {bend:.0f}°. Past {limit:.0f}° the classic game turns the inner "
                f"side of the limb inside out, here by {overshoot:.1f} px.{fault.elsewhere}",
                hint="Open the joint a little. Under 130° is safe in every direction.",
                select=fault.keys,
                moment=fault.moment,
            )


@once_for_each
def _must_move_body(frames: Frames, clip: Clip, hops: bool) -> bool:
    """Whether a clip sits, kneels, lies, crawls or hops. A seat's armature can sit, so it needs only Enter and Exit."""
    context = clip.parsed.context
    if frames.among_seats:
        return context in ("Enter", "Exit")
    if context.startswith(("Sit", "Kneel", "Crawl")):
        return True
    own = frames.during(other is clip for other in frames.clips)
    bends = {bone: does.bend[own] for bone, does in frames.channels.items()}
    thighs = [f"{side}UpperLeg" for side in ("right", "left")]
    legs = (np.maximum(bends.get(thigh, 0), bends.get(thigh.replace("Upper", "Lower"), 0)) for thigh in thighs)
    if (np.maximum(bends["body"], np.minimum(*legs)) > _FOLDED).any():
        return True
    keyed = [thigh for thigh in thighs if frames.rig.standard.counterpart[thigh] in clip.tracks]
    swings = [frames.channels[thigh].euler[own, 0] for thigh in keyed]
    is_in_step = len(swings) == 2 and np.abs(swings[0] - swings[1]).max() < _IN_STEP
    return context == "Walk" and bool(is_in_step or hops)


@classic_rule(
    "clip.body-move",
    NOTE,
    "`body` moves by over a pixel, other than to sit, kneel, lie, crawl or hop, or in a seat's `Enter` or `Exit`",
    kinds=kinds_where(lambda traits: not traits.has_one_clip),
    buttons="F",
)
def body_stays_in_place(asset: Asset) -> Iterator[Problem]:
    outcome = "The classic game may play only turns, and then leaves the player that far off."
    for frames in player_frames(asset):
        offset = frames.offsets.get("body")
        if offset is None:
            continue
        idle = np.flatnonzero(frames.during(clip.parsed.base == IDLE for clip in frames.clips))
        drop = offset[idle[0]] if frames.among_seats and len(idle) else np.zeros(3)
        if (distance := np.linalg.norm(drop)) > _MOST_BODY_MOVE + 0.001:
            offset, rig = offset - drop, frames.rig
            yield Problem(
                f"In {rig.name}|{IDLE}, {rig.standard.root} is held {distance:.1f} px from its rest. {outcome}",
                hint="Move the seat's armature instead, which the game does follow.",
                fix=fixes.MoveSeatInstead(rig.source),
            )
        hops = asset.definition.get("movement_style") == "hop"
        judged = frames.during(not _must_move_body(frames, clip, hops) for clip in frames.clips)
        if fault := frames.worst({"body": np.linalg.norm(offset, axis=1) * judged}, _MOST_BODY_MOVE + 0.001):
            yield Problem(
                f"{fault.where}, {fault.bone} moves by {fault.amount:.1f} px. {outcome}{fault.elsewhere}",
                hint="Check that the pose still reads without the move.",
            )


@once_for_each
def _seam_gaps(frames: Frames) -> dict[str, Array]:
    in_one_clip = np.append(np.diff(frames.owners) == 0, False)
    return {bone: seam_gaps(bone, does, in_one_clip) for bone, does in frames.channels.items() if bone != "torso"}


@classic_rule("clip.angle-seam", NOTE, "An angle crosses a seam between two frames", buttons="S", cost=Cost.HEAVY)
def angles_keep_clear_of_seams(asset: Asset) -> Iterator[Problem]:
    for frames in player_frames(asset):
        if fault := frames.worst(_seam_gaps(frames), _MOST_SEAM_GAP):
            yield Problem(
                f"{fault.where}, an angle of {fault.bone} jumps. The classic game blends angles as plain numbers, so "
                f"the limb may flick {fault.amount:.1f} px aside on its way to the next frame.{fault.elsewhere}",
                hint="Keep a limb from passing straight overhead or twisting through 90°, and a knee from wobbling "
                "sideways or bending both ways.",
                select=fault.keys,
                moment=fault.moment,
            )


@classic_rule(
    "clip.head-lock",
    NOTE,
    "A keyed head loses mouse look. A seat that blocks the head is meant to hold it",
    kinds=(*WORN, *WITH_SEATS),
    buttons="S",
)
def head_follows_the_mouse(asset: Asset) -> Iterator[Problem]:
    holding = [seat.rig.as_player for seat in seats_of(asset) if "head" in limbs_of(seat.blocked_regions)]

    def may_move_head(clip: Clip) -> bool:
        return asset.traits.has_seats or "head" in (*limbs_of(asset.regions), *FREE_LIMBS[clip.parsed.scope])

    for frames in (frames for frames in player_frames(asset) if frames.rig not in holding):
        head = frames.rig.standard.counterpart["head"]
        keyed = frames.during(head in clip.tracks and may_move_head(clip) for clip in frames.clips)
        if fault := frames.worst({"head": keyed.astype(float)}, 0.5):
            yield Problem(
                f"{fault.where}, {fault.bone} is keyed. In the classic game a key replaces mouse look, so the head no "
                f"longer turns to where the player looks.{fault.elsewhere}",
                hint="Remove the head's keys, unless it is meant to be held.",
                select=fault.keys,
                moment=fault.moment,
            )
