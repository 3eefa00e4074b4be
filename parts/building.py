"""Builds a part as a mesh at rest, and a list of parts that lie on each other."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from typing import TypeVar

import numpy as np

from ..model.game.standards import CLASSIC
from ..model.mesh import Mesh, Piece, join
from ..model.transforms import PIXEL
from .anchors import Anchor, Host
from .flicker import kept_apart
from .meshing import Unwrapped, carried_to_rest
from .part import Built, Part
from .shapes import on
from .support import Layer, Support, Underlay

T = TypeVar("T", bound=Hashable)
Rank = tuple[Layer, int]
"""A mesh's layer, and when it was added. It lies on those of a lower rank."""


@dataclass(frozen=True, eq=False)
class Made:
    """A part that has been built on a support. Its mesh and its paint are worked out when they are asked for."""

    part: Part
    built: Built
    support: Support
    hosts: Sequence[Host]

    @classmethod
    def of(cls, part: Part, support: Support, hosts: Sequence[Host] = (), bone: str = "") -> "Made":
        """Build a part. With `bone`, it belongs to a moving part of furniture and follows only that bone."""
        built = part.build(support, hosts)
        if part.is_fitted() and part.layer is not Layer.FITTING:
            built = replace(built, solids=kept_apart(built.solids, support if built.is_posed else support.resting))
        if bone:
            anchors = [replace(anchor, weights={bone: 1}) for anchor in built.anchors]
            built = replace(built, solids=on(bone, built.solids), anchors=anchors)
        return cls(part, built, support, hosts)

    @cached_property
    def _unwrapped(self) -> Unwrapped:
        return Unwrapped.of(self.built.solids)

    @cached_property
    def mesh(self) -> Mesh:
        """At rest, and not painted."""
        mesh = self._unwrapped.mesh
        return carried_to_rest(mesh, self.support.wearer.skinning) if self.built.is_posed else mesh

    @property
    def anchors(self) -> Sequence[Anchor]:
        """At rest."""
        return [own.at_rest(self.support.wearer) if self.built.is_posed else own for own in self.built.anchors]

    @property
    def held_limbs(self) -> list[str]:
        """The arms and legs that must stay as Idle has them, or the part would tear."""
        limbs = CLASSIC.limbs(self.mesh.bones) if self.built.is_posed and not self.support.frame else []
        return [limb for limb in limbs if limb not in ("body", "head")] if len(limbs) > 1 else []

    def painted(self, channel: str = "") -> Mesh:
        """The mesh with its material, which is grey for a tint channel."""
        return replace(self.mesh, materials=(self._unwrapped.painted(self.part.finish(channel)),))


def in_building_order(ranks: Mapping[T, Rank], hosts_of: Callable[[T], Iterable[T]]) -> list[T]:
    """Each part after its hosts, and otherwise by rank. Parts that are fixed to each other in a circle come last."""
    parts = sorted(ranks, key=ranks.__getitem__)
    numbers = {part: number for number, part in enumerate(parts)}
    sorter = TopologicalSorter({numbers[part]: [numbers[h] for h in hosts_of(part) if h in ranks] for part in parts})
    with suppress(CycleError):  # the sorter still gives all that is not in the circle
        sorter.prepare()
    ready: list[int] = []
    order: list[int] = []
    while sorter.is_active():
        for number in sorter.get_ready():
            heappush(ready, number)
        order.append(heappop(ready))
        sorter.done(order[-1])
    return [parts[number] for number in dict.fromkeys([*order, *range(len(parts))])]


def lies_under(lower: Rank, upper: Rank) -> bool:
    return lower < upper and lower[0] is not Layer.FITTING


@dataclass(frozen=True)
class Entry:
    """One part of a starter."""

    part: Part
    hosts: tuple[str, ...] = ()
    channel: str = ""
    """The tint channel that it is in."""
    bone: str = ""
    """On furniture, the bone that moves it, if it is a moving part."""


def assembled(entries: Mapping[str, Entry], support: Support, seats: Sequence[Host] = ()) -> Mesh:
    """One painted mesh, with a piece for each entry. A hold names one of the `seats` as its host."""
    ranks = {name: (entry.part.layer, number) for number, (name, entry) in enumerate(entries.items())}
    hosts = {seat.name: seat for seat in seats}
    underlays: dict[str, Underlay] = {}
    meshes: dict[str, Mesh] = {}
    for name in in_building_order(ranks, lambda name: entries[name].hosts):
        entry = entries[name]
        beneath = [underlay for other, underlay in underlays.items() if lies_under(ranks[other], ranks[name])]
        made = Made.of(entry.part, replace(support, beneath=beneath), [hosts[own] for own in entry.hosts], entry.bone)
        piece = Piece(name, 0, len(made.mesh.positions), part=entry.part, hosts=entry.hosts, bone=entry.bone)
        meshes[name] = mesh = replace(made.painted(entry.channel), pieces=(piece,))
        hosts[name] = Host(name, made.anchors, made.built.is_posed, entry.part.surface)
        underlays[name] = Underlay(
            entry.part.layer, mesh.bones, np.array(mesh.bounds) / PIXEL, partial(meshes.__getitem__, name)
        )
    return join([meshes[name] for name in entries])
