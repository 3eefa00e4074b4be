"""Chooses the part of a motion that becomes the clip, and makes a loop of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...formats.motion.capture import Capture
from ...model.errors import TiedUpError
from ...model.figure_motion import FigureMotion
from ...model.game.standards import CLASSIC
from ...model.transforms import IDENTITY, Array, blend, compose, decompose
from .files import Motion
from .humanoid import retarget_capture
from .playable import JUMP, gap_between_ends

_SHORTEST, _LONGEST = 0.4, 10
"""Seconds that a found loop may last."""
_SEARCH_RATE = 30
_UNSEEN = 0.1
"""A gap between a loop's ends that does not show, as a distance between poses: 4° on one bone."""
_AS_GOOD = 1.2
"""A shorter loop wins if its score and gap are within this factor of the best, so that one cycle is taken."""
_GLANCE = 0.1
"""Seconds. A loop's ends should also agree on where the limbs will be this much later."""
_SNAP, _SUDDEN, _LEAD = 25, 5, 0.051
"""A first pose is no part of the motion if a joint leaves it by so many degrees, so many times faster than anything
moves just afterwards, within so many seconds."""
_HELD, _STILL = 0.26, 0.5
"""Before that it may be held for so many seconds, in which no joint turns by so many degrees a sample."""


@dataclass(frozen=True)
class Trim:
    """In the source's seconds."""

    start: float = 0
    end: float = 0
    """0 is the motion's own end."""
    finds_loop: bool = False


def trimmed(
    motion: Motion, trim: Trim, joints: Mapping[str, str], limbs: Collection[str], notes: list[str]
) -> FigureMotion:
    """The chosen part, on our figure. A loop is judged by these limbs alone."""

    def on_figure(samples: slice) -> FigureMotion:  # cut first, so that this part faces the front
        if isinstance(motion, FigureMotion):
            return _cut(motion, samples)
        times = motion.times[samples] - motion.times[samples][0]
        return retarget_capture(replace(motion, times=times, poses=motion.poses[:, samples]), joints)

    first, last = _window(motion.times, trim)
    if not first and isinstance(motion, Capture) and (first := min(_leading_pose(motion), last)):
        notes.append("The motion begins with a pose apart from the rest, such as a T-pose, which was left out.")
    whole = on_figure(slice(first, last + 1))
    if not trim.finds_loop:
        return whole
    start, end = (first + sample for sample in _best_loop(whole, limbs))
    loop, times = on_figure(slice(start, end + 1)), motion.times
    notes.append(f"The best loop runs from {times[start]:.2f} to {times[end]:.2f} seconds.")
    if (gap := gap_between_ends(loop, limbs)) > JUMP:
        notes.append(f"The motion never quite repeats, so a gap of {gap:.0f}° was spread over the loop to close it.")
    return _closed(loop)


def _window(times: Array, trim: Trim) -> tuple[int, int]:
    """The numbers of the first and the last sample."""
    if not (trim.start >= 0 and trim.end >= 0) or 0 < trim.end <= trim.start:
        raise TiedUpError("Start and End are seconds from 0 up, and End must come after Start.")
    if trim.start and trim.start >= times[-1]:
        raise TiedUpError(f"The motion lasts {times[-1]:.2f} seconds, so it cannot start at {trim.start:g}.")
    first, last = (int(np.abs(times - time).argmin()) for time in (trim.start, min(trim.end or np.inf, times[-1])))
    return first, last


def _cut(motion: FigureMotion, samples: slice) -> FigureMotion:
    return FigureMotion(
        motion.times[samples] - motion.times[samples][0],
        {bone: turns[samples] for bone, turns in motion.turns.items()},
        motion.hips[samples],
        {bone: shifts[samples] for bone, shifts in motion.leg_shifts.items()},
    )


def _leading_pose(capture: Capture) -> int:
    """How many samples at the start belong to a pose that the motion snaps away from."""
    lead = max(int(np.searchsorted(capture.times, _LEAD)) - 1, 1)
    longest_hold = int(np.searchsorted(capture.times, _HELD)) - 1
    turns = compose(rotation=decompose(capture.poses[:, : longest_hold + lead + 10])[1])[..., :3, :3]
    cosines = ((turns[:, 1:] * turns[:, :-1]).sum((2, 3)).min(0, initial=3) - 1) / 2
    steps = np.degrees(np.arccos(cosines.clip(-1, 1)))
    lead += int(np.cumprod(steps[:longest_hold] < _STILL).sum())
    steps = steps[: lead + 9]
    if len(steps) < lead + 2:
        return 0
    sudden = np.flatnonzero(steps[:lead] > max(_SUDDEN * steps[lead:].max(), 1))
    return int(sudden[-1]) + 1 if steps[sudden].sum() > _SNAP else 0


def _best_loop(motion: FigureMotion, limbs: Collection[str]) -> tuple[int, int]:
    """The two samples that are most alike, measured against how much the figure moves between them.

    Without that measure, a pause would be the best loop."""
    if motion.times[-1] < _SHORTEST:
        raise TiedUpError(f"A loop is looked for in {_SHORTEST} seconds or more, and this is {motion.times[-1]:.2f}.")
    stride = max(round(1 / (_SEARCH_RATE * motion.times[1])), 1)
    step = motion.times[1] * stride
    poses = np.hstack([motion.turns[bone][::stride].reshape(-1, 9) for bone in CLASSIC.bones(limbs)])
    states = np.hstack([poses, np.gradient(poses, axis=0) * _GLANCE / step])
    sums, squares = (np.cumsum(np.insert(rows, 0, 0, 0), 0) for rows in (poses, (poses**2).sum(1)))
    longest = min(max(round(_LONGEST / step), 1), len(poses) - 1)
    found = []
    for span in range(min(max(round(_SHORTEST / step), 1), longest), longest + 1):
        gaps = np.linalg.norm(states[span:] - states[:-span], axis=1)
        means = (sums[span:-1] - sums[: -span - 1]) / span
        variances = (squares[span:-1] - squares[: -span - 1]) / span - (means**2).sum(1)
        scores = (gaps + _UNSEEN) / np.sqrt(np.maximum(variances, 1e-6))
        found.append((scores.min(), gaps[scores.argmin()] + _UNSEEN, int(scores.argmin()), span))
    least_score, its_gap, _, _ = min(found)
    good = [loop for loop in found if loop[0] <= _AS_GOOD * least_score and loop[1] <= _AS_GOOD * its_gap]
    _, _, start, span = min(loop for loop in good if loop[3] < 1.5 * good[0][3])
    return start * stride, (start + span) * stride


def _closed(motion: FigureMotion) -> FigureMotion:
    """Spread what is left of the gap over the whole loop, so that it ends exactly as it begins."""
    shares = motion.times / motion.times[-1]

    def turned(turns: Array) -> Array:
        ends = np.array([IDENTITY, IDENTITY])
        ends[1, :3, :3] = turns[-1].T @ turns[0]
        return turns @ blend(np.array([0.0, 1]), ends, shares)[:, :3, :3]

    def moved(points: Array) -> Array:
        return points + np.outer(shares, points[0] - points[-1])

    turns = {bone: turned(own) for bone, own in motion.turns.items()}
    shifts = {bone: moved(own) for bone, own in motion.leg_shifts.items()}
    return FigureMotion(motion.times, turns, moved(motion.hips), shifts)
