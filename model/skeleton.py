"""Bones at rest, and the way from a pose's local changes to where the bones end up."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .transforms import IDENTITY, Array, invert


@dataclass(frozen=True, eq=False)
class Bone:
    name: str
    parent: str | None
    rest: Array
    """(4, 4) in the armature's space. Local Y runs along the bone."""
    length: float = 0.125
    deform: bool = True
    """False for a control bone, which is not exported."""

    @property
    def head(self) -> Array:
        return self.rest[:3, 3]


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Bones with distinct names, each after its parent."""

    bones: tuple[Bone, ...] = ()

    @cached_property
    def _by_name(self) -> dict[str, Bone]:
        return {bone.name: bone for bone in self.bones}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    def __iter__(self) -> Iterator[Bone]:
        return iter(self.bones)

    def __len__(self) -> int:
        return len(self.bones)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Bone:
        return self._by_name[name]

    @cached_property
    def local_rest(self) -> dict[str, Array]:
        """Each bone's rest matrix in its parent's space."""
        if not self.bones:
            return {}
        parents = np.array([self[bone.parent].rest if bone.parent else IDENTITY for bone in self])
        return dict(zip(self.names, invert(parents) @ np.array([bone.rest for bone in self]), strict=True))

    @cached_property
    def inverse_rest(self) -> dict[str, Array]:
        rests = np.array([bone.rest for bone in self]).reshape(-1, 4, 4)
        return dict(zip(self.names, invert(rests), strict=True))

    def ancestors(self, name: str) -> Iterator[str]:
        """Nearest first."""
        while parent := self[name].parent:
            yield parent
            name = parent

    def nearest_among(self, name: str, among: Iterable[str]) -> str | None:
        """The closest ancestor that is one of `among`."""
        wanted = set(among)
        return next((ancestor for ancestor in self.ancestors(name) if ancestor in wanted), None)

    def folded_onto(self, kept: Collection[str]) -> dict[str, str | None]:
        """Where each bone's weights go when only some bones are kept: to itself, or else its closest kept ancestor."""
        return {name: name if name in kept else self.nearest_among(name, kept) for name in self.names}

    def posed(self, changes: Mapping[str, Array]) -> dict[str, Array]:
        """Every bone's matrices in the armature's space, given some bones' changes (..., 4, 4) from rest."""
        pose: dict[str, Array] = {}
        for bone in self:
            local = self.local_rest[bone.name]
            if bone.name in changes:
                local = local @ changes[bone.name]
            pose[bone.name] = pose[bone.parent] @ local if bone.parent else local
        return pose

    def changes(self, pose: Mapping[str, Array]) -> dict[str, Array]:
        """The reverse of `posed`: each bone's change from rest, in its own space, given every bone's matrices."""
        return {
            bone.name: invert((pose[bone.parent] if bone.parent else IDENTITY) @ self.local_rest[bone.name])
            @ pose[bone.name]
            for bone in self
        }

    def skinning(self, changes: Mapping[str, Array]) -> dict[str, Array]:
        """For each bone, the matrices that carry a point at rest to its posed place."""
        return {name: matrix @ self.inverse_rest[name] for name, matrix in self.posed(changes).items()}


def parents_first(bones: Iterable[Bone]) -> Skeleton:
    """A skeleton from bones in any order, which is otherwise kept. The parents must exist and form no cycle."""
    by_name = {bone.name: bone for bone in bones}
    ordered: dict[str, Bone] = {}
    for bone in by_name.values():
        line = [bone]
        while line[-1].parent and line[-1].parent not in ordered:
            line.append(by_name[line[-1].parent])
        ordered.update((ancestor.name, ancestor) for ancestor in reversed(line))
    return Skeleton(tuple(ordered.values()))
