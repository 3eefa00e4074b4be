"""What generated motion must keep to: lengths, room, the floor and the game's seams. All lengths are in pixels.

A bound measures strain in many poses at once. The strain is 1 at the bound, and Idle itself is within every bound."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...model.boxes import box_corners, box_distance
from ...model.game.standards import CLASSIC
from ...model.mesh import Mesh
from ...model.transforms import IDENTITY, PIXEL, Array, invert
from ...rigging.body import BOXES

FIXED = ""
"""In place of a bone, for a point that stays where it is."""
BONES = (*CLASSIC.skeleton.names, FIXED)
LEVEL = np.array([0.0, 0, 1])

_BOXES = np.array([BOXES.get(bone, np.zeros((2, 3))) for bone in BONES]) / PIXEL
_MOST_AT_ONCE = 40
_ROWS_AT_ONCE = 32
_MOST_DIP, _MOST_RISE, _MOST_SINKING = 0.25, 0.6, 0.5
_HALF_A_LIMB = 2
_LAST_ANGLES = np.array([174, 174, 74])
"""Degrees of the game's three angles. The first two wrap round at 180, and both jump as the third nears 90."""
_TO_THE_SEAM, _WIDEST = 4, 62


class Poses:
    """Some classic poses, in a grid (rows, columns). The poses of one row are nearly the same."""

    def __init__(self, changes: Mapping[str, Array]) -> None:
        """Each change is (4, 4), (rows, 4, 4) or (rows, columns, 4, 4)."""
        grid = {bone: change[:, None] if change.ndim == 3 else change for bone, change in changes.items()}
        moves = np.broadcast_arrays(*CLASSIC.skeleton.skinning(grid).values(), IDENTITY[None, None])
        self.moves = np.stack(moves, 2)
        """(rows, columns, BONES, 4, 4): what carries a point of the resting figure to its place."""
        self.moves[..., :3, 3] /= PIXEL

    @cached_property
    def inverses(self) -> Array:
        return invert(self.moves)


def points_on(bones: str | Sequence[str], places: ArrayLike) -> Array:
    """(points, 4 × BONES): places of the resting figure, each on one bone, in the form that `carried` takes."""
    spots = np.reshape(places, (-1, 3))
    points = np.zeros((len(spots), len(BONES), 4))
    columns = BONES.index(bones) if isinstance(bones, str) else [BONES.index(bone) for bone in bones]
    points[np.arange(len(spots)), columns] = np.column_stack([spots, np.ones(len(spots))])
    return points.reshape(-1, 4 * len(BONES))


def points_of(mesh: Mesh, vertices: Array) -> Array:
    """The same for vertices of a mesh. The difference of two such points is the vector between them."""
    shares = np.zeros((len(vertices), len(BONES)))
    columns = np.array([BONES.index(bone) for bone in mesh.bones] or [0])[mesh.joints[vertices]]
    np.add.at(shares, (np.arange(len(vertices))[:, None], columns), mesh.weights[vertices])
    places = np.column_stack([mesh.positions[vertices] / PIXEL, np.ones(len(vertices))])
    return (shares[..., None] * places[:, None]).reshape(-1, 4 * len(BONES))


def carried(moves: Array, points: Array) -> Array:
    """(rows, columns, points, 3). The points are the same for all poses, or have a first axis for the rows."""
    rows, columns = moves.shape[:2]
    flat = moves[..., :3, :].swapaxes(2, 3).reshape(rows, 3 * columns, 4 * len(BONES))
    moved = flat.reshape(-1, flat.shape[-1]) @ points.T if points.ndim == 2 else flat @ points.swapaxes(1, 2)
    return moved.reshape(rows, columns, 3, points.shape[-2]).swapaxes(2, 3)


def corners(bones: Iterable[str] = BOXES) -> Array:
    return np.concatenate([points_on(bone, box_corners(*BOXES[bone]) / PIXEL) for bone in bones])


Measure = Callable[..., Array]
"""Takes `Poses` and some arrays with one entry for each thing measured, and gives (rows, columns, things)."""


@dataclass(frozen=True, eq=False)
class Bound:
    """Keeps each of some measures from growing past its entry in `usual` by more than its `give`."""

    measure: Measure
    things: tuple[Array, ...]
    usual: Array
    give: Array | float
    both_ways: bool = False
    """Whether it must not shrink by that much either."""

    def strains(self, poses: Poses) -> Array:
        """(rows, columns, things)."""
        return np.abs(self.signed(poses)) if self.both_ways else self.signed(poses)

    def signed(self, poses: Poses, chosen: Array | None = None) -> Array:
        """The strains, negative for what shrinks: of all things, or of those `chosen` (rows, things) for each row."""
        columns = (self.usual, np.broadcast_to(self.give, self.usual.shape), *self.things)
        usual, give, *things = columns if chosen is None else (column[chosen] for column in columns)
        return (self.measure(poses, *things) - usual[..., None, :]) / give[..., None, :]

    def worst_things(self, strains: Array) -> Array | None:
        """For each row of `strains`, the things that are strained most. None if there are only a few anyway."""
        if not self.things or strains.shape[-1] <= _MOST_AT_ONCE:
            return None
        count = strains.shape[-1]
        ranks = np.rint(-1e4 * strains[:, 0]).astype(np.int64) * count + np.arange(count)  # so that none tie
        return np.sort(np.partition(ranks, _MOST_AT_ONCE, 1)[:, :_MOST_AT_ONCE], 1) % count


def in_pose(idle: Poses, measure: Measure, *things: Array) -> Array:
    """(things,): what a measure gives in one pose."""
    return measure(idle, *things)[0, 0]


def strain_of(bounds: Sequence[Bound], changes: Mapping[str, Array]) -> Array:
    """(frames,): the greatest strain in each frame of some tracks, or in one pose."""
    count = max((len(change) for change in changes.values() if change.ndim == 3), default=1)
    worst = np.zeros(count)
    for start in range(0, count if bounds else 0, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        poses = Poses({bone: change[rows] if change.ndim == 3 else change for bone, change in changes.items()})
        worst[rows] = np.max([bound.strains(poses).max((1, 2), initial=0) for bound in bounds], 0)
    return worst.round(4)


def lengths(poses: Poses, vectors: Array) -> Array:
    moved = carried(poses.moves, vectors)
    return np.sqrt(np.einsum("...i,...i->...", moved, moved))


def depths(poses: Poses, points: Array, boxes: Array) -> Array:
    """How far each point is inside the figure's box of its number in BONES. Outside, minus its distance."""
    numbers = np.broadcast_to(boxes, (len(poses.moves), boxes.shape[-1]))
    back = poses.inverses[np.arange(len(numbers))[:, None], :, numbers].swapaxes(1, 2)
    local = np.einsum("...ij,...j->...i", back[..., :3, :3], carried(poses.moves, points)) + back[..., :3, 3]
    return _inside(local, boxes)


def depths_of_fixed(poses: Poses, points: Array, boxes: Array) -> Array:
    """The same, and quicker, for points that stay where they are. Each is given as `points_on` its box's bone."""
    return _inside(carried(poses.inverses, points), boxes)


def _inside(local: Array, boxes: Array) -> Array:
    return -box_distance(local, _BOXES[boxes, 0][..., None, :, :], _BOXES[boxes, 1][..., None, :, :])


def kept_out(idle: Poses, points: Array, boxes: Array, distance: float, give: float = _MOST_SINKING) -> Bound:
    """Each point stays this far from its box, or as far as it is in Idle."""
    return Bound(depths, (points, boxes), np.maximum(in_pose(idle, depths, points, boxes), -distance), give)


def kept_near(idle: Poses, points: Array, give: Array | float) -> Bound:
    """Each point stays near its place in Idle."""
    return Bound(lengths, (points - points_on(FIXED, carried(idle.moves, points)[0, 0]),), np.zeros(len(points)), give)


def pinned(idle: Poses, points: Array, give: float) -> Bound:
    """The same for a small `give`, which is along each axis. Such a bound is flat, and so easier to keep to."""

    def places(poses: Poses) -> Array:
        return carried(poses.moves, points).reshape(*poses.moves.shape[:2], 3 * len(points))

    return Bound(places, (), in_pose(idle, places), give, both_ways=True)


def kept_apart(idle: Poses, vectors: Array, give: Array | float) -> Bound:
    """Each vector keeps the length that it has in Idle."""
    return Bound(lengths, (vectors,), in_pose(idle, lengths, vectors), give, both_ways=True)


def on_axis(bone: str, height: float) -> Array:
    """One point in the middle of a bone's box, some pixels above its lower end."""
    low, high = _BOXES[BONES.index(bone)]
    return points_on(bone, (*(low + high)[:2] / 2, low[2] + height))


def limbs_apart(idle: Poses, moving: Sequence[str]) -> Bound:
    """No forearm or shin among these bones goes into the rest of the figure."""
    pairs = [
        (on_axis(bone, height)[0], BONES.index(box))
        for bone in moving
        if "Lower" in bone
        for height in (1, 3.5)
        for box in BOXES
        if CLASSIC.limb_of[box] != CLASSIC.limb_of[bone]
    ]
    points = np.reshape([point for point, _ in pairs], (-1, 4 * len(BONES)))
    return kept_out(idle, points, np.array([box for _, box in pairs], int), _HALF_A_LIMB)


def above(level: float, points: Array, up: Array = LEVEL) -> Bound:
    def sinking(poses: Poses, own: Array) -> Array:
        return level - carried(poses.moves, own) @ up

    return Bound(sinking, (points,), np.zeros(len(points)), _MOST_DIP)


def on_the_floor(idle: Poses) -> list[Bound]:
    """The figure neither sinks below its lowest point in Idle, nor leaves that level."""
    points = corners()

    def lowest(poses: Poses) -> Array:
        return carried(poses.moves, points)[..., 2].min(-1, keepdims=True)

    level = in_pose(idle, lowest)
    return [above(float(level[0]), points), Bound(lowest, (), level, _MOST_RISE)]


def under_any_item(idle: Poses) -> list[Bound]:
    """For a context. It stays on the floor, also when an item holds its legs still, or its body."""
    ends, trunk = corners(CLASSIC.bones(["rightLeg", "leftLeg"])), BONES.index("torso")

    def lowest(poses: Poses) -> Array:
        body, back = poses.moves[:, :, trunk, None], poses.inverses[:, :, trunk, None]
        mixes = (body @ idle.inverses[0, 0, trunk] @ idle.moves, idle.moves[0, 0, trunk] @ back @ poses.moves)
        return np.stack([carried(moves, ends)[..., 2].min(-1) for moves in mixes], -1)

    middle, give = in_pose(idle, lowest) + (_MOST_RISE - _MOST_DIP) / 2, (_MOST_RISE + _MOST_DIP) / 2
    return [*on_the_floor(idle), Bound(lowest, (), middle, give, both_ways=True)]


def _game_angles(poses: Poses, bones: Sequence[str]) -> Array:
    """(rows, columns, bones, 3) in degrees."""
    own = [BONES.index(bone) for bone in bones]
    parents = [BONES.index(CLASSIC.skeleton[bone].parent or FIXED) for bone in bones]
    turns = poses.inverses[:, :, parents, :3, :3] @ poses.moves[:, :, own, :3, :3]
    wrapping = np.arctan2(-turns[..., [1, 2], [2, 0]], turns[..., [1, 0], [1, 0]])
    return np.degrees(np.concatenate([wrapping, np.arcsin(turns[..., 1, :1].clip(-1, 1))], -1))


def is_on_a_seam(idle: Poses, bone: str) -> bool:
    """Whether the least turn of a bone might make one of its angles jump."""
    return bool((np.abs(_game_angles(idle, [bone])).round(3) > _LAST_ANGLES + _TO_THE_SEAM).any())


def clear_of_seams(idle: Poses, bones: Sequence[str]) -> Bound:
    """No angle jumps. The game blends each on its own, so from 179 degrees to -179 it goes the long way."""
    start = _game_angles(idle, bones)

    def angles(poses: Poses) -> Array:
        change = (_game_angles(poses, bones) - start + 180) % 360 - 180
        beyond = np.maximum(np.abs(start + change) - np.maximum(_LAST_ANGLES, np.abs(start)), np.abs(change) - _WIDEST)
        return beyond.reshape(*poses.moves.shape[:2], -1)

    return Bound(angles, (), np.zeros(start.size), 1.5)
