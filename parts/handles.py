"""Finds where a part's handles are, and which way each is dragged.

Kinds do not declare their handles. The part is built again with one setting a little larger, and the handle goes on
a face that moves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.errors import TiedUpError
from ..model.mesh import Mesh, face_vectors
from ..model.transforms import PIXEL, Array, cross, unit
from .part import Part
from .settings import Setting

_TRIALS = (2, -2, 4, -4)
"""The numbers of steps by which a setting is changed, until one makes a difference."""
_LEAST_MOVE = 0.1
_MOST_RATE = 2.5
"""A vertex that moves more pixels than this per pixel of a setting has swapped places with another."""
_APART = 3
"""Handles this many pixels apart count as clear of each other."""


@dataclass(frozen=True, eq=False)
class Grip:
    """One place for a handle, in pixels."""

    place: Array
    pointing: Array
    """The way that its arrow points, which is out of the part."""
    move: Array
    """How far the place moves as the setting grows by 1."""


@dataclass(frozen=True, eq=False)
class Handle:
    name: str
    axis: int | None
    """For a setting that has three numbers."""
    setting: Setting
    before: Mesh
    after: Mesh
    change: float
    """How much the setting differs between the two meshes that were compared."""

    def grip(self, skinning: Mapping[str, Array], toward_viewer: Array, taken: Sequence[Grip]) -> Grip:
        """Where it is best seen on the posed part, clear of other handles."""
        places, normals, moves = _moving_faces(*(mesh.skinned(skinning, False) for mesh in (self.before, self.after)))
        outward = np.einsum("fj,fj->f", unit(moves), normals)
        across = np.linalg.norm(cross(unit(moves), toward_viewer), axis=1)
        scores = 4 * np.minimum(across, 0.6) + 2 * np.abs(outward) + 0.2 * outward * np.sign(self.change)
        scores += 0.05 * places @ toward_viewer + 0.3 * normals @ toward_viewer
        for other in taken:
            gaps = np.linalg.norm(cross(places - other.place, toward_viewer), axis=1)
            scores += 3 * np.minimum(gaps / _APART, 1)
        if taken:  # so that all are on one half of a pair
            scores -= 0.25 * (np.linalg.norm(places - taken[0].place, axis=1) - _APART).clip(0, 6)
        best = scores.round(3).argmax()
        move = moves[best] / self.change
        pointing = unit(move) * (-1 if unit(move) @ normals[best] < -0.5 else 1)
        return Grip(places[best], pointing, unit(move) * max(round(2 * float(np.linalg.norm(move))) / 2, 0.5))


def draggable(part: Part, ends: int) -> list[tuple[str, int | None]]:
    """The settings that are lengths or counts, as names and axes."""
    found: list[tuple[str, int | None]] = []
    for name in part.settings_in_use(ends):
        default, setting = part.declared()[name]
        if setting.unit == "PIXEL" and setting.step and type(default) in (int, float, tuple):
            found += [(name, axis) for axis in (range(3) if isinstance(default, tuple) else [None])]
    return found


def value_of(part: Part, name: str, axis: int | None) -> float:
    value = getattr(part, name)
    return value if axis is None else value[axis]


def with_value(part: Part, name: str, axis: int | None, value: float) -> Part:
    old = getattr(part, name)
    number = round(value) if isinstance(part.declared()[name][0], int) else value
    new = number if axis is None else (*old[:axis], number, *old[axis + 1 :])
    return replace(part, **{name: new})  # type: ignore[arg-type]


def snapped(setting: Setting, value: float) -> float:
    """A value rounded to the setting's step, and kept within its limits."""
    return min(max(round(value / setting.step) * setting.step, setting.low), setting.high)


def handles_of(part: Part, ends: int, build: Callable[[Part], Mesh]) -> Iterator[Handle]:
    """The handles of a part. `build` gives a part's mesh at rest."""
    before = build(part)
    for name, axis in draggable(part, ends):
        setting, value = part.declared()[name][1], value_of(part, name, axis)
        for change in (steps * setting.step for steps in _TRIALS):
            try:
                after = (
                    build(with_value(part, name, axis, value + change)) if _allows(setting, value + change) else None
                )
            except TiedUpError:
                continue
            if after and not _is_same(before, after):
                yield Handle(name, axis, setting, before, _on_same_bones(before, after, change), change)
                break


def _allows(setting: Setting, value: float) -> bool:
    return setting.low <= value <= setting.high


def _is_same(before: Mesh, after: Mesh) -> bool:
    return _matches(before, after, _LEAST_MOVE)


def _matches(before: Mesh, after: Mesh, within: float) -> bool:
    """Whether they have the same faces, and no vertex is further than so many pixels from its twin."""
    if before.positions.shape != after.positions.shape or not np.array_equal(before.triangles, after.triangles):
        return False
    return bool(np.linalg.norm(after.positions - before.positions, axis=1).max() <= within * PIXEL)


def _on_same_bones(before: Mesh, after: Mesh, change: float) -> Mesh:
    """A block that is moved a little may pass to the next limb, which in a pose would look like a leap."""
    is_rigid = all((mesh.weights.max(1) == 1).all() for mesh in (before, after))
    is_twin = is_rigid and _matches(before, after, _MOST_RATE * abs(change))
    return replace(before, positions=after.positions) if is_twin else after


def _moving_faces(before: Mesh, after: Mesh) -> tuple[Array, Array, Array]:
    """The middles, normals and moves (faces, 3) of the faces that move most."""
    places, normals = _middles(before, before), unit(face_vectors(before.positions, before.triangles))
    if _matches(before, after, _MOST_RATE * 2):
        moves = _middles(after, before) - places
        lengths = np.linalg.norm(moves, axis=1)
        square = np.abs(np.einsum("fj,fj->f", moves, normals))
        # A growing box's corners move furthest, but its sides are what the artist takes hold of.
        chosen = square >= 0.85 * square.max() if square.max() > 0.4 * lengths.max() else lengths >= 0.9 * lengths.max()
        return places[chosen], normals[chosen], moves[chosen]
    # With other faces, as when a chain gains links, it is where the part reaches further.
    ways = np.concatenate([np.eye(3), -np.eye(3)])
    reach, new_reach = ((mesh.positions @ ways.T).max(0) / PIXEL for mesh in (before, after))
    way = ways[best := np.abs(new_reach - reach).round(2).argmax()]
    chosen = places @ way >= (places @ way).max() - 0.25
    outward = np.tile(way, (chosen.sum(), 1))
    return places[chosen], outward, outward * (new_reach - reach)[best]


def _middles(mesh: Mesh, like: Mesh) -> Array:
    """(triangles, 3): the middle of the edge that is longest in `like`. That is the middle of a whole rectangle."""
    corners, own = like.positions[like.triangles], mesh.positions[mesh.triangles]
    longest = np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2).argmax(1)
    return (own + np.roll(own, 1, 1))[np.arange(len(own)), longest] / 2 / PIXEL
