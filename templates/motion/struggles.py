"""A loop of efforts about any pose, which the classic game can play and which tears nothing.

Each effort is a wind-up, a sharp pull, a hold and a slump."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from ...model import limits
from ...model.errors import TiedUpError
from ...model.game.standards import CLASSIC
from ...model.rig import FPS, Clip
from ...model.transforms import PIXEL, Array, unit
from .bounds import Bound, Poses, carried, corners, kept_apart, kept_near, on_axis, on_the_floor
from .limbs import DOWN, SIDES, bend_of, in_figure_axes
from .moves import SHIFT, Move, Moves
from .stances import FOLDED
from .ties import NO_TIES, Ties

STRUGGLE = "Generate Struggle: "
"""With the strength, the length and the seed after it, the `source` of these clips."""

_FRAMES_AN_EFFORT, _FRAMES_A_PULL = 15, 2
_STAGES_A_PULL, _GOOD_ENOUGH = 4, 0.65
_MOST_EFFORTS = 6
"""A longer loop repeats them."""
_TOGETHER, _MOST_PARTING, _MOST_SLIDE, _MOST_UNFOLDING = 8, 0.7, 1.2, 0.3
"""Pixels."""
_FOLDED_ELBOW = 85
_CUFF = np.array([0, 4.5 * PIXEL, 0, 1])
"""A wrist, in the forearm's own space."""
_SLUMP: Move = {"body": (-7, 0, 0), SHIFT: (0, 0, -0.3), "head": (-18, 0, 0)} | {
    f"{side}{bone}": amount for side in SIDES for bone, amount in (("UpperLeg", (7, 0, 0)), ("LowerLeg", 12))
}


@dataclass(frozen=True)
class _Effort:
    """One way to pull, toward the right. Each pair is for the right limb and the left. All but `hands` are degrees."""

    body: tuple[float, float, float]
    """Leaning away from the hands, tipping to the right, and twisting."""
    head: tuple[float, float, float]
    hands: tuple[tuple[float, float, float], tuple[float, float, float]]
    """Where each goes, in degrees at the shoulder: to the right, away from the trunk, and up."""
    elbows: tuple[float, float]
    thighs: tuple[tuple[float, float, float], tuple[float, float, float]]
    knees: tuple[float, float]


_EFFORTS = (
    # Both hands are wrenched round to one hip.
    _Effort((3, -5, 26), (-8, 6, 30), ((36, 6, 4), (36, 12, 4)), (22, -12), ((10, 0, 14), (10, 0, 14)), (18, 18)),
    # Both are heaved away from the trunk.
    _Effort((15, 2, 10), (16, 0, 12), ((14, 26, 12), (14, 26, 12)), (-16, -16), ((18, 0, 0), (18, 0, 0)), (36, 36)),
    # The elbows are yanked apart, and a knee comes up.
    _Effort((-7, -8, -12), (14, -10, -16), ((24, 8, 12), (-14, 8, 12)), (38, 30), ((34, -6, 0), (0, 0, 0)), (52, 0)),
    # One hand saws against the other, and one foot against the other.
    _Effort((7, 9, 18), (-14, 10, -26), ((-18, 20, 20), (-22, 0, -8)), (34, -10), ((-12, 0, -8), (18, 0, -8)), (26, 6)),
)
_THRASHES = (
    # A kick, leaning back.
    _Effort((9, -4, -14), (18, 0, -20), ((10, 34, 16), (-10, -14, 8)), (46, 24), ((40, -8, 0), (-3, 0, 0)), (4, 4)),
    # A twist, with one knee brought up and across.
    _Effort((-4, 5, 30), (4, 12, 26), ((30, 6, 10), (34, 24, 10)), (30, 50), ((0, 0, 8), (52, 0, -18)), (4, 74)),
    # A sag forward, with one foot thrown back.
    _Effort((-15, 6, 8), (-20, 0, 0), ((8, 36, 20), (-8, 36, 20)), (54, 54), ((14, 0, 0), (-16, 10, 0)), (28, 56)),
    # A lurch to one side, kicking out to the other.
    _Effort((4, 11, -20), (10, 14, -24), ((26, 14, 14), (16, 30, 20)), (20, 60), ((4, 0, 0), (20, 28, 0)), (10, 18)),
)
"""For someone in furniture, who fights it with the whole body."""
_SAG = _Effort((-22, 3, 0), (-30, 6, 0), ((0, 14, 0), (0, 14, 0)), (0, 0), ((20, 0, 0), (12, 0, 0)), (34, 22))
"""Their slump."""
_STRAIN = _Effort((-22, 0, 0), (20, 0, 0), ((0, 0, 0), (0, 0, 0)), (0, 0), ((0, 0, 0), (0, 0, 0)), (0, 0))
"""Straight away from the frame, for someone whose hands and feet are all held."""
_STRAIN_SHARES = np.array([[0.5], [0.65], [0.8], [1], [1.2]])
"""The one that gets furthest is taken, since a step that is too long for the holds is lost."""
_HANG = replace(_SAG, body=(-3, 7, 0))
"""The slump after it."""
_LEAST_THRASH = 2
"""Pixels. A wrist or an ankle that moves less in every thrash is held."""
_HEAVE = 1.5
"""How much further the trunk goes in a thrash than it is stated, if the frame lets it."""


def struggle(
    idle: Mapping[str, Array],
    limbs: Collection[str],
    strength: float = 1,
    frames: int = 30,
    seed: int = 1,
    ties: Ties = NO_TIES,
    setting: Sequence[Bound] | None = None,
) -> Clip:
    """A loop of the classic skeleton that starts and ends on the pose, and drives just these limbs.

    A seat or a context gives the bounds of its `setting`. Without one, the limbs are those that an item holds."""
    if frames < 2:
        raise TiedUpError(f"A Struggle loop needs at least 2 frames, not {frames}.")
    limits.FRAMES.enforce(frames, "The Struggle loop")
    pose = {**ties.idle, **idle}
    moves = Moves(
        pose, limbs, [*ties.bounds_about(pose), *(_worn(Poses(pose), limbs, ties) if setting is None else setting)]
    )
    # Python keeps the numbers of `Random.random` the same in every version, which numpy does not promise.
    chance = Random(str(seed)).random
    count = max(1, round(frames / _FRAMES_AN_EFFORT))
    is_in_furniture = setting is not None and {"rightArm", "rightLeg"} <= set(limbs)
    stages = (_thrashes if is_in_furniture else _stages)(
        moves, min(count, _MOST_EFFORTS), strength, Random(f"efforts {seed}")
    )
    winding = [0.24 + 0.1 * chance() - 0.05 * is_in_furniture for _ in stages]
    held, slumped = (0.58, 0.78) if is_in_furniture else (0.68, 0.85)
    starts = [0, *(round(frames * (number + 0.3 * chance() - 0.15) / count) for number in range(1, count)), frames]

    @cache
    def effort(number: int, length: int) -> Clip:
        wound = round(winding[number] * length)
        pulled = min(wound + _FRAMES_A_PULL, length - 1)
        moments = (wound, pulled, pulled + 2, round(held * length), round(slumped * length))
        keys = dict(zip(moments, stages[number], strict=True)) | {pulled: stages[number][1]}
        rest = moves.row({})
        return moves.clip("", {at: row for at, row in keys.items() if at < length} | {0: rest, length: rest})

    efforts = [effort(number % len(stages), end - start) for number, (start, end) in enumerate(pairwise(starts))]
    tracks = {
        bone: np.concatenate([change[None], *(clip.tracks[bone][1:] for clip in efforts)])
        for bone, change in moves.start.items()
    }
    clip = Clip("Struggle", np.arange(frames + 1) / FPS, tracks)
    return replace(clip, source=f"{STRUGGLE}{strength} {frames} {seed}")


def moving_together(idle: Poses) -> list[Bound]:
    """The ankles, and wrists that are near each other, stay as they are, whether or not a mesh shows what ties them."""
    bounds = []
    for name in ("Arm", "Leg"):
        right, left = (np.vstack([on_axis(f"{side}Lower{name}", height) for height in (0, 6)]) for side in SIDES)
        together = kept_apart(idle, right[[0, 0, 1]] - left[[0, 1, 0]], _MOST_PARTING)
        if name == "Leg" or together.usual[0].round(3) < _TOGETHER:
            bounds.append(together)
    return bounds


def _worn(idle: Poses, limbs: Collection[str], ties: Ties) -> list[Bound]:
    """The bounds of an item's wearer."""
    bounds = [*on_the_floor(idle), *moving_together(idle)]
    for side in SIDES:
        if bend_of(ties.idle, f"{side}LowerLeg")[0] > FOLDED and not (ties.tethers_legs or "body" in ties.idle):
            bounds.append(
                kept_apart(idle, on_axis(f"{side}LowerLeg", 0) - on_axis(f"{side}UpperLeg", 6), _MOST_UNFOLDING)
            )
    if "body" in limbs and "rightLeg" not in limbs:  # they go along with it, and so must not be swung about
        bounds.append(kept_near(idle, (on_axis("rightLowerLeg", 0) + on_axis("leftLowerLeg", 0)) / 2, _MOST_SLIDE))
    return bounds


def _stages(moves: Moves, count: int, strength: float, generator: Random) -> Array:
    """(efforts, 5, amounts): wound up, pulling, giving a little, pulling again, and slumped."""
    chance = generator.random
    kinds = sorted(_EFFORTS, key=lambda _: chance())
    first_side, arms = 1 if chance() < 0.5 else -1, Arms(moves.pose)

    senses = _senses(moves)

    def pull(kind: int, effort: int) -> Array:
        return strength * moves.row(_move(kinds[kind % len(kinds)], first_side * (-1) ** effort, arms)) * senses

    def travels(rows: Array) -> Array:
        places = carried(Poses({**moves.pose, **moves.changes(np.vstack([moves.row({}), rows]))}).moves, corners())
        return np.linalg.norm(places[1:] - places[0], axis=-1).mean((1, 2)).round(3)

    def mixed(kind: int, effort: int) -> Array:
        return (0.85 + 0.25 * chance()) * pull(kind, effort) + 0.3 * chance() * pull(
            kind + 1 + int(3 * chance()), effort
        )

    # The bounds may leave little of a pull. So each effort has two to choose from, and last the one that did best.
    choices = [(2 * effort + effort // 2 + second, effort) for effort in range(count) for second in (0, 1)]
    tried = moves.fitted(np.array([mixed(*choice) for choice in choices]), _STAGES_A_PULL)
    seen = travels(tried)
    chosen = 2 * np.arange(count) + (seen[::2] < _GOOD_ENOUGH * seen[1::2])
    pulls = tried[chosen]
    if weak := np.flatnonzero(seen[chosen] < _GOOD_ENOUGH * seen.max()).tolist():
        again = moves.fitted(np.array([mixed(choices[seen.argmax()][0], effort) for effort in weak]), _STAGES_A_PULL)
        pulls[weak] = np.where((travels(again) > seen[chosen][weak])[:, None], again, pulls[weak])
    grinds = np.array([0.22 * pull(2 * effort + 3, effort + 1) for effort in range(count)])
    slumps = min(strength, 1.5) * moves.row(_SLUMP) - 0.08 * pulls
    others = moves.fitted(np.concatenate([-0.4 * pulls, 0.82 * pulls, 0.97 * pulls + grinds, slumps]))
    wound, *after = others.reshape(4, count, -1)
    return np.stack([wound, pulls, *after], 1)


def _thrashes(moves: Moves, count: int, strength: float, generator: Random) -> Array:
    """The same stages in furniture. Each creeps to the bounds on its own, since a share of another may break them."""
    chance, arms, senses = generator.random, Arms(moves.pose), _senses(moves)
    kinds, first_side = sorted(_THRASHES, key=lambda _: chance()), 1 if chance() < 0.5 else -1
    heave, wanted = 1 + moves.row({"body": _HEAVE - 1}), []
    for number in range(count):
        side, size = first_side * (-1) ** number, 1.1 + 0.25 * chance()
        # The wind-up is another thrash toward the other side, so that no limb has to go through its stop.
        wound, pull, sag = (
            moves.row(_move(effort, toward, arms))
            for effort, toward in (
                (kinds[(number + 2) % len(kinds)], -side),
                (kinds[number % len(kinds)], side),
                (_SAG, side),
            )
        )
        wanted.append([0.75 * heave * wound, size * heave * pull, sag])
    rows = moves.crept(strength * senses * np.concatenate(wanted))
    wound, pulls, slumps = rows.reshape(count, 3, -1).swapaxes(0, 1)
    if _are_all_held(moves, pulls):
        strain, hang = (strength * senses * moves.row(_move(own, first_side, arms)) for own in (_STRAIN, _HANG))
        tried = moves.crept(np.vstack([_STRAIN_SHARES * strain, hang]))
        leans = (tried[:-1] @ (strain * moves.row({"body": 1}))).round(3)
        pulls[0], slumps[0] = tried[leans.argmax()], tried[-1]
    shaken = (0.85 * pulls).round(3)
    shaken = np.where(moves.strains(shaken)[:, None] <= 1, shaken, pulls)
    return np.stack([wound, pulls, shaken, pulls, slumps], 1)


def _are_all_held(moves: Moves, pulls: Array) -> bool:
    """Whether the wrists and the ankles all stay where they are in these pulls."""
    cuffs = np.vstack([on_axis(f"{side}Lower{name}", 2.75) for side in SIDES for name in ("Arm", "Leg")])
    places = carried(Poses({**moves.pose, **moves.changes(np.vstack([moves.row({}), pulls]))}).moves, cuffs)
    return bool(np.linalg.norm(places[1:] - places[0], axis=-1).max().round(3) < _LEAST_THRASH)


def _senses(moves: Moves) -> Array:
    """Factors on the efforts, which are stated for someone who stands.

    A folded elbow opens instead. Whoever sits kicks out, and whoever kneels lifts their feet behind them."""
    pose = moves.pose
    senses: dict[str, ArrayLike] = {}
    for side in SIDES:
        thigh, shin, forearm = f"{side}UpperLeg", f"{side}LowerLeg", f"{side}LowerArm"
        senses[forearm] = -0.8 if bend_of(pose, forearm)[0] > _FOLDED_ELBOW else 1
        if bend_of(pose, shin)[0] > FOLDED:
            sits = (in_figure_axes(pose, thigh)[:3, :3] @ DOWN)[1] > 0.8
            senses |= {thigh: (0.6, 1, 1), shin: -0.8} if sits else {thigh: (-0.6, 1, 1), shin: -0.2}
    return 1 + moves.row({bone: np.subtract(sense, 1) for bone, sense in senses.items()})


class Arms:
    """Turns the arms of a pose so that the hands go some way."""

    def __init__(self, pose: Mapping[str, Array]) -> None:
        posed = CLASSIC.skeleton.posed({bone: change for bone, change in pose.items() if bone.endswith("Arm")})
        self.lines = {
            side: unit((posed[f"{side}LowerArm"] @ _CUFF - posed[f"{side}UpperArm"][:, 3])[:3]) for side in SIDES
        }
        self.away = -1 if sum(line[1] for line in self.lines.values()) < -0.1 else 1
        """The sign of y on that side of the trunk where the hands are."""

    def pushed(self, side: str, degrees: ArrayLike) -> Move:
        """One hand to the right, away from the trunk, and up."""
        return {f"{side}UpperArm": np.cross(self.lines[side], np.multiply(degrees, (1, self.away, 1)))}


def _move(effort: _Effort, toward: int, arms: Arms) -> Move:
    """The effort toward the right, or for -1 its mirror image."""
    turn, way = np.array([1, toward, toward]), np.array([toward, 1, 1])
    move: dict[str, ArrayLike] = {
        "body": turn * effort.body * (arms.away, 1, -arms.away),
        SHIFT: (0.4 * toward, 0, -0.01 * min(effort.knees)),
        "head": effort.head * turn,
    }
    for own, side in enumerate(list(SIDES)[::toward]):
        move |= arms.pushed(side, effort.hands[own] * way)
        move[f"{side}LowerArm"], move[f"{side}LowerLeg"] = effort.elbows[own], effort.knees[own]
        move[f"{side}UpperLeg"] = effort.thighs[own] * turn
    return move
