"""The ways in which the classic game can move a figure from a pose, and the nearest such move that keeps to bounds."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ...model.game.standards import CLASSIC
from ...model.rig import Clip
from ...model.transforms import IDENTITY, PIXEL, Array, axis_angle, compose
from ...rigging.body import most_bend
from .bounds import Bound, Poses, clear_of_seams, is_on_a_seam, limbs_apart, strain_of
from .keys import keyed, poses_of
from .limbs import Changes, bend_of, in_figure_axes, in_own_space

SHIFT = "shift"
"""In place of a bone: how many pixels `body` moves along each axis."""

Move = Mapping[str, ArrayLike]
"""For a forearm or a shin, the degrees by which it bends further. For another bone, an axis times its degrees.

The axes are the trunk's. A thigh turns from where it was, whatever the trunk does."""

_MOST_TURN, _BODYS_TURN = 55, 35
_MOST_SHIFT = 0.55
"""Along all three axes this is under a pixel, so a game that plays only turns shows much the same."""
_READINESS = {"body": 0.5, SHIFT: 0.1}
"""How readily these give way to a bound, against a limb's degrees."""
_AIM = 0.5
"""The strain that a move is brought back to. The rest is left for the frames between two keys."""
_ROUNDS, _PASSES, _LONGEST_STEP, _PROBE, _DAMPING = 5, 4, 14, 0.05, 0.01
_RETREATS = np.array(
    sorted(
        [*product((1, 0.6, 0), (1, 0.6, 0), [1]), *((share, share, share) for share in (0.75, 0.5, 0.25, 0))],
        key=sum,
        reverse=True,
    )
)
"""The shares of a move that are tried if the steps fail: for the arms, the legs, and the rest. The last is none."""
_ARMS, _LEGS, _TRUNK, _HEAD = range(4)
_CREEPING = (_TRUNK, _TRUNK, _TRUNK, _HEAD, _LEGS, _ARMS, _LEGS, _ARMS)
"""Which group of bones takes each step. The trunk is first, before the limbs use up the play."""
_MENDINGS = 5
_FIRST_SHARES = np.array([0.6, 0.6, 0.4, 0.7])
"""For each group, how much of the way its first step goes."""
_CREEPING_BODY = 0.05
"""Its readiness then. Held limbs must follow the trunk, or nothing would be seen to move."""
_MOST_OVERSHOOT, _BODYS_OVERSHOOT = 25, 3
"""Degrees by which a bone may turn further than was wanted, or the other way, to keep to a bound."""


def _group(name: str) -> int:
    return _ARMS if name.endswith("Arm") else _LEGS if name.endswith("Leg") else _HEAD if name == "head" else _TRUNK


class Moves:
    """Moves of some limbs from a pose. Each is a row of amounts, and all 0 is the pose itself."""

    def __init__(self, pose: Mapping[str, Array], limbs: Collection[str], bounds: Sequence[Bound]) -> None:
        self.pose, at_start = pose, Poses(pose)
        self.start = {
            bone: pose.get(bone, IDENTITY) for bone in CLASSIC.bones(limbs) if bone != "torso" or bone in pose
        }
        self._bends = {bone: bend_of(pose, bone) for bone in self.start if "Lower" in bone}
        turning = [b for b in self.start if b not in (*self._bends, "torso") and not is_on_a_seam(at_start, b)]
        most = {bone: _BODYS_TURN if bone == "body" else _MOST_TURN for bone in turning}
        ranges: dict[str, list[tuple[float, float]]] = {bone: [(-turn, turn)] * 3 for bone, turn in most.items()}
        ranges |= {SHIFT: [(-_MOST_SHIFT, _MOST_SHIFT)] * 3} if "body" in turning else {}
        ranges |= {bone: [(-bend, most_bend(bone, bend) - bend)] for bone, (bend, _) in self._bends.items()}
        self._owners = np.array([name for name, own in ranges.items() for _ in own], str)
        self._low, self._high = np.reshape([ends for own in ranges.values() for ends in own], (-1, 2)).round(3).T
        self._names = list(ranges)
        axes = np.vstack([np.zeros((0, 3)), *(self._bends[n][1] if n in self._bends else np.eye(3) for n in ranges)])
        self._vectors = (self._owners[:, None] == np.array(self._names, str))[..., None] * axes[:, None]
        """(amounts, names, 3): what one of each amount adds to each bone's axis times degrees, or to the shift."""
        self._readiness = np.array([_READINESS.get(name, 1) for name in self._owners])
        self._groups = np.array([_group(name) for name in self._owners], int)
        own = [limbs_apart(at_start, list(self.start)), clear_of_seams(at_start, turning)]
        self.bounds = [bound for bound in (*bounds, *own) if len(bound.usual)]

    def row(self, move: Move) -> Array:
        """What the move asks of other limbs is left out."""
        amounts = np.zeros(len(self._owners))
        for name, amount in move.items():
            if name in self._names:
                amounts[self._owners == name] = amount
        return amounts

    def changes(self, amounts: Array) -> Changes:
        """For rows (..., amounts), the changes (..., 4, 4) of the limbs' bones."""
        changes = {bone: np.broadcast_to(change, (*amounts.shape[:-1], 4, 4)) for bone, change in self.start.items()}
        vectors = np.tensordot(amounts, self._vectors, 1)
        turns = compose(rotation=axis_angle(vectors, np.radians(np.linalg.norm(vectors, axis=-1))))
        own = dict(zip(self._names, np.moveaxis(turns, -3, 0), strict=True))
        for bone in (name for name in own if name != SHIFT):
            start = in_figure_axes(self.start, bone)
            motion = start @ own[bone] if bone == "body" else own[bone] @ start
            if bone.endswith("UpperLeg") and "body" in own:
                motion = own["body"].swapaxes(-1, -2) @ motion
            motion[..., :3, 3] = start[:3, 3]
            if bone == "body":
                motion[..., :3, 3] += vectors[..., self._names.index(SHIFT), :] * PIXEL
            changes |= in_own_space(bone, motion)
        return changes

    def strains(self, amounts: Array) -> Array:
        return strain_of(self.bounds, {**self.pose, **self.changes(amounts)})

    def fitted(self, wanted: Array, stages: int = 1) -> Array:
        """The nearest rows to these (rows, amounts) that keep to the bounds, as far as a few steps can find them.

        A large move is made in `stages`, so that it slides along what is in its way, and does not land beyond it.
        The rows are rounded, so that no version of numpy gives other keys than another."""
        wanted, low, high = self._range(wanted)
        amounts = np.zeros(wanted.shape)
        for number in range(stages + _ROUNDS):
            if number < stages:
                amounts, rows = (amounts + wanted / stages).clip(low, high), np.arange(len(wanted))
            elif not len(rows):
                break
            rows = self._correct(amounts, rows, low, high, self._readiness)
        for row in rows:
            shorter = _RETREATS[:, self._groups.clip(max=_TRUNK)] * amounts[row]
            amounts[row] = shorter[np.append(self.strains(shorter)[:-1] <= 1, True).argmax()]
        return amounts

    def crept(self, wanted: Array) -> Array:
        """Like `fitted`, for bounds so tight that its steps would lose their way, as with wrists in clasps.

        One group of bones goes a little further at a time, and a step that cannot be mended is taken back."""
        wanted, low, high = self._range(wanted)
        amounts, shares = np.zeros(wanted.shape), np.tile(_FIRST_SHARES[:, None, None], (len(wanted), 1))
        readiness = np.where(self._owners == "body", _CREEPING_BODY, self._readiness)
        for group in (group for group in _CREEPING if group in self._groups):
            tried = (amounts + (self._groups == group) * shares[group] * (wanted - amounts)).round(3)
            rows = np.arange(len(wanted))
            for _ in range(_MENDINGS):
                rows = self._correct(tried, rows, low, high, readiness) if len(rows) else rows
            failed = rows[self.strains(tried[rows]) > 1] if len(rows) else rows
            tried[failed] = amounts[failed]
            shares[group] *= np.where(np.isin(np.arange(len(wanted)), failed), 0.5, 1.5)[:, None]
            amounts, shares = tried, shares.clip(max=1)
        return amounts

    def _range(self, wanted: Array) -> tuple[Array, Array, Array]:
        """The rows within the joints' stops, and the least and the most that each amount may become instead."""
        wanted = wanted.round(3).clip(self._low, self._high)
        room = np.where(self._owners == "body", _BODYS_OVERSHOOT, _MOST_OVERSHOOT)
        low, high = np.maximum(wanted.clip(max=0) - room, self._low), np.minimum(wanted.clip(0) + room, self._high)
        return wanted, low, high

    def _correct(self, amounts: Array, rows: Array, low: Array, high: Array, readiness: Array) -> Array:
        """Take one step, in place, with those of some rows that are out of bounds. Returns their numbers."""
        poses = Poses({**self.pose, **self.changes(amounts[rows])})
        strains = [bound.strains(poses) for bound in self.bounds]
        over = np.array([own.max((1, 2)) for own in strains]).reshape(-1, len(rows)).round(4)
        if len(rows := rows[(is_over := (over > 1).any(0))]):
            worst = {bound: bound.worst_things(own[is_over]) for bound, own in zip(self.bounds, strains, strict=True)}
            step = self._step(amounts[rows], worst, (low[rows], high[rows]), readiness)
            amounts[rows] = (amounts[rows] + step).round(3).clip(low[rows], high[rows])
        return rows

    def _step(
        self, amounts: Array, worst: Mapping[Bound, Array | None], ends: tuple[Array, Array], readiness: Array
    ) -> Array:
        """The least change that would take away the excess strain, if strain were linear (Gauss-Newton)."""
        can_fall, can_rise = amounts > ends[0], amounts < ends[1]
        probes = np.vstack([np.zeros(len(self._owners)), np.diag(_PROBE * readiness)])
        poses = Poses({**self.pose, **self.changes(amounts[:, None] + probes)})
        signed = {bound: bound.signed(poses, chosen) for bound, chosen in worst.items()}
        strains = np.concatenate([*signed.values(), *(-own for bound, own in signed.items() if bound.both_ways)], -1)
        excess, slopes = strains[:, 0] - _AIM, (strains[:, 1:] - strains[:, :1]) / _PROBE
        step, is_pressed = np.zeros(amounts.shape), np.zeros(excess.shape, bool)
        for _ in range(_PASSES):  # each takes in the bounds and the joints' stops that the last would have run into
            is_pressed |= (excess + (step[:, None] @ slopes)[:, 0]).round(4) > 0
            slopes = slopes * np.where(step > 0, can_rise, can_fall | (step == 0))[..., None]
            own = slopes * is_pressed[:, None]
            normal = own @ own.swapaxes(1, 2) + _DAMPING * np.eye(len(self._owners))
            step = -np.linalg.solve(normal, own @ excess[..., None])[..., 0].round(5)
        return step * readiness / np.maximum(np.abs(step).max(1, keepdims=True) / _LONGEST_STEP, 1)

    def clip(self, name: str, keys: Mapping[int, Array]) -> Clip:
        """A clip through rows that are `fitted`. Where the way from one to the next is out of bounds, it gets a key."""
        keys = dict(sorted(keys.items()))
        while True:
            rows = np.array(list(keys.values()))
            clip = keyed(
                name, dict(zip(keys, poses_of(Clip(name, np.arange(len(rows)), self.changes(rows))), strict=True))
            )
            is_over = strain_of(self.bounds, {**self.pose, **clip.tracks}) > 1
            if not (frames := [frame for frame in np.flatnonzero(is_over).tolist() if frame not in keys]):
                return clip
            between = np.array([np.interp(frames, list(keys), column) for column in rows.T]).T
            keys = dict(sorted((keys | dict(zip(frames, self.fitted(between), strict=True))).items()))
