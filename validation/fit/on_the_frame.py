"""Rules about how furniture carries and holds its players."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import IDLE
from ...model.game.standards import CLASSIC
from ...model.kinds import WITH_SEATS
from ...model.names import listed
from ...model.problems import Moment, Objects, Problem
from ...model.remembered import once_for_each
from ...model.rig import Clip, Rig
from ...model.transforms import PIXEL, Array
from ...playback.fit.faces import Faces
from ...playback.fit.seated import GIVE, Seated
from ...playback.pose import biped
from ...playback.pose.layers import seats_of
from ...rigging.body import BOXES
from ...rigging.holds import Place, first_clip, shut_frame
from ..animation.frames import CANNOT_POSE, Fault, Frames, player_frames
from ..framework import NOTE, Cost, rule
from ..model.meshes import BROKEN_MESH
from .floor import limb_words

THROUGH, AFLOAT, SLIPS = "seat.through", "seat.afloat", "seat.slips"
_LOOPS = (IDLE, "Struggle")
_HALF_THICKNESS = np.array([np.ptp(box, axis=0).min() / 2 / PIXEL for box in BOXES.values()])

seat_rule = partial(
    rule,
    kinds=WITH_SEATS,
    unless=(*CANNOT_POSE, *BROKEN_MESH, "mesh.off-body", "seat.place", "clip.torso", "clip.rotation-mode"),
    cost=Cost.HEAVY,
)


@once_for_each
def frame_faces(furniture: Asset) -> Faces:
    return Faces(shut_frame(furniture))


def _loops(furniture: Asset, frames: Frames) -> list[Clip]:
    """The clips that a seated player stays in, with Idle first. The biped plays only the one that is bound."""
    if furniture.generation.standard is CLASSIC:
        idle = first_clip(frames.rig, IDLE)
        others = (clip for clip in frames.clips if clip.parsed.base in _LOOPS and clip is not idle)
        return [idle, *others] if idle else []
    seat = next(seat for seat in seats_of(furniture) if seat.rig.as_player is frames.rig)
    return [clip for clip in [biped.seat_clip(furniture, seat)] if clip]


@dataclass(frozen=True, eq=False)
class Sitting:
    """One seat's player, through the frames of its loops."""

    frames: Frames
    loops: Sequence[Clip]
    """The clips that are judged, with Idle first."""
    faces: Faces
    needs_floor: bool

    @property
    def rig(self) -> Rig:
        return self.frames.rig

    def seated(self) -> Seated:
        first = int(self._during(self.loops[0]).argmax())
        return Seated(self.faces, {bone: self.frames.figure[bone][first] for bone in BOXES})

    def problems(self) -> Iterator[tuple[str, Problem]]:
        """Each with its rule. A seat that is out of place is not blamed for what its other clips then do."""
        if not self.loops or not all(np.isfinite(moves).all() for moves in self.frames.figure.values()):
            return
        seated, in_idle = self.seated(), self._during(self.loops[0])
        if self.needs_floor and seated.height < -GIVE:  # fit.floor says so
            return
        start = np.arange(len(in_idle)) == in_idle.argmax()
        depths = self._depths(seated, self._during(*self.loops))
        buried = np.where(seated.enclosed(), np.maximum(depths[:, start][:, 0], _HALF_THICKNESS), 0)
        if fault := self._worst(np.maximum(depths, buried[:, None]) * start):
            hint = "Move the seat or change its pose. Rest On does both, and Cut Holes opens a board round the player."
            yield THROUGH, _through(fault, hint, fixes.FreeSeat(self.rig.source))
        elif not seated.is_carried(self._figure(in_idle)):
            yield AFLOAT, self._afloat(seated)
        else:
            slip = self._slip(seated)
            if slip:
                yield SLIPS, _slips(slip, seated)
            if fault := self._worst(depths * ~self._during(*slip.clips if slip else ())):
                hint = "Make the movement smaller, or move that part of the frame away."
                yield THROUGH, _through(fault, hint, _calm(fault))

    def _during(self, *clips: Clip) -> Array:
        return self.frames.during(clip in clips for clip in self.frames.clips)

    def _figure(self, chosen: Array) -> dict[str, Array]:
        return {bone: self.frames.figure[bone][chosen] for bone in BOXES}

    def _depths(self, seated: Seated, chosen: Array) -> Array:
        depths = np.zeros((len(BOXES), len(chosen)))
        depths[:, chosen] = seated.depths(self._figure(chosen)).clip(0)
        return depths

    def _worst(self, depths: Array) -> Fault | None:
        return self.frames.worst(dict(zip(BOXES, depths, strict=True)), GIVE)

    def _slip(self, seated: Seated) -> Fault | None:
        """Its amount is how far the limb is from the hold's middle."""
        in_loops, drifts = self._during(*self.loops), {}
        for hold in (hold for hold in seated.holds if hold.place is not Place.WAIST) if in_loops.sum() > 1 else ():
            moves = self.frames.figure[hold.bone]
            drifts[hold.bone] = hold.drift(moves) / PIXEL * (in_loops & (hold.escape(moves) / PIXEL > GIVE))
        return self.frames.worst(drifts, 0)

    def _afloat(self, seated: Seated) -> Problem:
        idle, fall = self.loops[0], round(seated.fall(), 3)
        return Problem(
            f"In {self.rig.name}|{idle.name}, the player touches neither the frame nor the floor, and floats "
            f"{fall:.1f} px above {'the floor' if fall > seated.height - 0.01 else 'the frame'}.",
            hint="Lower the seat's armature, press Rest On, or add a hold for the player to hang in.",
            select=Objects((self.rig.source,)),
            fix=fixes.LowerSeat(self.rig.source, fall),
            moment=Moment(self.rig.source, idle.source, idle.first_frame),
        )


def _calm(fault: Fault) -> fixes.CalmLimbs:
    return fixes.CalmLimbs(fault.rig.source, fault.sources, tuple(fault.rig.standard.limbs(fault.bones)))


def _pieces(fault: Fault) -> list[str]:
    """The classic names of the bones at fault."""
    return [bone for bone, own in fault.rig.standard.counterpart.items() if own in fault.bones]


def _through(fault: Fault, hint: str, fix: fixes.Fix) -> Problem:
    return Problem(
        f"{fault.where}, the player's {limb_words(_pieces(fault))} up to {fault.amount:.1f} px inside the frame, "
        "which shows through the body." + replace(fault, bones=()).elsewhere,
        hint=hint,
        select=fault.keys,
        fix=fix,
        moment=fault.moment,
    )


def _slips(fault: Fault, seated: Seated) -> Problem:
    labels = {hold.bone: hold.label for hold in seated.holds}
    others = listed(f"the {labels[bone]}" for bone in _pieces(fault) if bone != fault.piece)
    return Problem(
        f"{fault.where}, the player's {labels[fault.piece]} is {fault.amount:.1f} px from where the frame holds it in "
        f"Idle, so it passes through its hold{others and f', like {others}'}." + replace(fault, bones=()).elsewhere,
        hint="Keep held limbs as they are in Idle, and move the others. Struggle, under Clips, does so.",
        select=fault.keys,
        fix=_calm(fault),
        moment=fault.moment,
    )


def sittings(furniture: Asset) -> list[Sitting]:
    seats = player_frames(furniture) if furniture.mesh else []
    needs_floor = furniture.value("placement.floor_only", bool) is not False
    return [Sitting(frames, _loops(furniture, frames), frame_faces(furniture), needs_floor) for frames in seats]


@once_for_each
def _problems(furniture: Asset) -> dict[str, list[Problem]]:
    found = defaultdict(list)
    for rule_id, problem in (each for sitting in sittings(furniture) for each in sitting.problems()):
        found[rule_id].append(problem)
    return found


@seat_rule(THROUGH, NOTE, "In `Idle` or `Struggle` a player is over a pixel inside the frame", buttons="Sf")
def players_are_outside_the_frame(furniture: Asset) -> Iterator[Problem]:
    return iter(_problems(furniture)[THROUGH])


@seat_rule(AFLOAT, NOTE, "A player touches neither the frame nor the floor", buttons="SF")
def players_are_carried(furniture: Asset) -> Iterator[Problem]:
    return iter(_problems(furniture)[AFLOAT])


@seat_rule(
    SLIPS,
    NOTE,
    "A wrist, an ankle or the neck that the frame goes round in `Idle` leaves it in another loop",
    buttons="Sf",
)
def limbs_stay_in_their_holds(furniture: Asset) -> Iterator[Problem]:
    return iter(_problems(furniture)[SLIPS])
