"""The check behind `fit.floor`: where an item, a seat or a context puts the figure under the floor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import IDLE, SITUATIONS
from ...model.game.regions import limbs_of
from ...model.game.standards import CLASSIC
from ...model.names import listed
from ...model.problems import Bones, Problem
from ...model.rig import Clip
from ...model.transforms import Array
from ...playback.fit.body_zones import lacks_its_clips
from ...playback.fit.floor import depths
from ...playback.fit.situations import Wearing
from ...rigging.body import BOXES
from ..animation.frames import is_whole_player, moment_of, player_frames, situations, when

_MOST_DEPTH = 1.001
"""Pixels."""
_POSTURES = ("SitIdle", "Sit", "KneelIdle", "Kneel", "Sneak")
"""The clips that Generate Postures makes or leaves alone."""


@dataclass(frozen=True, eq=False)
class _Sinking:
    wearing: Wearing
    depths: Array
    """(boxes, samples) in pixels, beyond the deepest that the figure goes with no item."""

    @property
    def worst(self) -> float:
        return round(float(self.depths.max()), 3)

    @property
    def lacks_a_posture(self) -> bool:
        """Whether the game lowers the body to sit, kneel or sneak, while the item plays a clip meant for standing."""
        situation, clip = SITUATIONS.get(self.wearing.situation), self.wearing.clip
        if situation is None or set(situation.chain).isdisjoint(_POSTURES):
            return False
        return clip is None or clip.parsed.context in (IDLE, "Struggle")


def of_item(item: Asset) -> Iterator[Problem]:
    """One problem for all the missing postures, and one for all the clips that go too low by themselves."""
    if not is_whole_player(item.rig) or lacks_its_clips(item):
        return
    on_floor = (wearing for wearing in situations(item) if wearing.on_floor)
    sinkings = [_Sinking(wearing, depths(wearing.figure) - depths(wearing.bare).max()) for wearing in on_floor]
    sinkings = [sinking for sinking in sinkings if sinking.worst > _MOST_DEPTH]
    own = [sinking for sinking in sinkings if not sinking.lacks_a_posture]
    at_fault = {sinking.wearing.clip for sinking in own if "body" in sinking.wearing.held}
    if missing := [sinking for sinking in sinkings if sinking.lacks_a_posture and sinking.wearing.clip not in at_fault]:
        can_generate = not {"leftLeg", "body"}.isdisjoint(limbs_of(item.regions)) and not item.borrowed_clips
        hint = "It has no clip for that posture, so it holds the limbs as when standing. Press Postures, under Clips."
        yield _problem(item, missing, hint, fixes.AddPostures() if can_generate else None)
    if own:
        hint = "Raise the body in that clip, or bend the limbs that reach too low."
        yield _problem(item, own, hint, _lift(item, own))


def _lift(item: Asset, sinkings: Sequence[_Sinking]) -> fixes.LiftFigure | None:
    """The fix that raises the figure. Only the item's own clips that move the body can be raised."""
    lifts: dict[Clip, Array] = {}
    for sinking in sinkings:
        clip = sinking.wearing.clip
        if clip and clip.source and "body" in sinking.wearing.held:
            frames = np.searchsorted(clip.times, sinking.wearing.times)
            np.maximum.at(lifts.setdefault(clip, np.zeros(len(clip.times))), frames, sinking.depths.max(0))
    sources, pixels = tuple(clip.source for clip in lifts), tuple(map(_rounded, lifts.values()))
    return fixes.LiftFigure(item.rig.source, sources, pixels) if lifts else None


def _rounded(pixels: Array) -> tuple[float, ...]:
    return tuple(pixels.round(3).tolist())


def _problem(item: Asset, sinkings: Sequence[_Sinking], hint: str, fix: fixes.Fix | None) -> Problem:
    worst = max(sinkings, key=lambda sinking: sinking.worst)
    sample = int(worst.depths.max(0).round(3).argmax())
    boxes = [bone for bone, depth in zip(BOXES, worst.depths[:, sample], strict=True) if depth > _MOST_DEPTH]
    others = [label for label in dict.fromkeys(s.wearing.label for s in sinkings) if label != worst.wearing.label]
    others = [label.replace(", ", " and ") for label in others]
    return Problem(
        f"{when(worst.wearing, sample)}, the player's {limb_words(boxes)} {worst.worst:.1f} px further under "
        "the floor than with no item." + (f" The same goes when {', '.join(others)}." if others else ""),
        hint=hint,
        select=Bones(item.rig.source, tuple(item.rig.standard.counterpart[bone] for bone in boxes)),
        fix=fix,
        moment=moment_of(item, worst.wearing, sample),
    )


def limb_words(boxes: Sequence[str]) -> str:
    """Words for a message, such as "legs are"."""
    limbs = CLASSIC.limbs(boxes)
    kinds = [limb.removeprefix("left").removeprefix("right").lower().replace("body", "trunk") for limb in limbs]
    words = [kind + "s" * (kinds.count(kind) > 1) for kind in dict.fromkeys(kinds)]
    return f"{listed(words)} {'are' if len(limbs) > 1 else 'is'}"


def of_own_clips(asset: Asset) -> Iterator[Problem]:
    """One problem for each seat, or for a context, whose clips pose the whole figure."""
    if asset.value("placement.floor_only", bool) is False:  # it may hang on a wall, with nothing beneath it
        return
    for frames in player_frames(asset):
        table = depths(frames.figure)
        if fault := frames.worst(dict(zip(BOXES, table, strict=True)), _MOST_DEPTH):
            rig, deepest = frames.rig, table.max(0)
            in_idle = deepest[frames.during(clip.parsed.base == IDLE for clip in frames.clips)].max(initial=0)
            lifts = (_rounded(deepest[frames.owners == frames.clips.index(clip)]) for clip in fault.clips)
            is_too_low = frames.among_seats and in_idle > _MOST_DEPTH
            boxes = [bone for bone, own in rig.standard.counterpart.items() if own in fault.bones]
            yield Problem(
                f"{fault.where}, the player's {limb_words(boxes)} up to {fault.amount:.1f} px under the floor."
                + replace(fault, bones=()).elsewhere,
                hint="Raise the seat's armature." if is_too_low else "Raise the body in that clip, or bend the legs.",
                select=fault.keys,
                fix=fixes.RaiseSeat(rig.source, round(fault.amount, 3))
                if is_too_low
                else fixes.LiftFigure(rig.source, fault.sources, tuple(lifts)),
                moment=fault.moment,
            )
