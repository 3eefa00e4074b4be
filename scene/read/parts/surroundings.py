"""What the parts of an asset are built on: its pose, its seats, its other meshes and their anchors."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial

import numpy as np
from bpy.types import Object

from ....model.errors import TiedUpError
from ....model.game.standards import CLASSIC
from ....model.mesh import Mesh, join
from ....model.rig import Rig
from ....model.transforms import PIXEL, Array, apply
from ....parts.anchors import Host, modelled_host
from ....parts.building import Made, Rank, in_building_order, lies_under
from ....parts.figure import RESTING, Figure
from ....parts.part import Part
from ....parts.support import Layer, Support, Underlay
from ....parts.table import PART_KINDS
from ....rigging.retarget import retarget_mesh
from ....surfaces.table import Surface
from ....templates.motion.keys import player
from ...data.assets import SceneAsset
from ...data.cliplist import listed_clips
from ...data.part_settings import hosts_of, is_part, part_of, settings_text
from ...data.records import Fingerprint, Fingerprints, record_of
from ...data.saved import material_settings, object_settings
from ...data.stand_ins import own_material
from ..armature import read_rig
from ..clips.idle import classic_idle
from ..derived.fingerprints import fingerprint, piece_of
from ..furniture.seats import placement_of
from ..meshes.curves import path_of
from ..meshes.geometry import ScenePiece, is_as_stored, skin_of
from ..meshes.resting import resting_pieces
from .state import Outcome, is_edited, parts_of

_TOUCHING = 0.75
"""Pixels within which one mesh may make a difference to another."""
_COARSE = 50
"""Scales a pose down before it is fingerprinted, so that tiny differences do not count as a change."""


@dataclass(eq=False)
class _Neighbour:
    """One of the asset's meshes. Only its bounds are read at once."""

    obj: Object
    around: "Surroundings"

    @cached_property
    def rank(self) -> Rank:
        kind = PART_KINDS.get(object_settings(self.obj).part.kind)
        return kind.layer if kind else Layer.SHELL, record_of(self.obj).order

    @cached_property
    def part(self) -> Part:
        return part_of(self.obj)

    @cached_property
    def _stored(self) -> ScenePiece | None:
        """Its own data, unless modifiers or the like change what it shows."""
        return piece_of(self.obj) if is_as_stored(self.obj, self.around.asset.require_rig()) else None

    @cached_property
    def _evaluated(self) -> tuple[Mesh, Fingerprint]:
        with resting_pieces(self.around.asset, [self.obj]) as pieces:
            return self._of(pieces), fingerprint(pieces)

    def _of(self, pieces: Sequence[ScenePiece]) -> Mesh:
        rig, meshes = self.around.rig, []
        for piece in pieces:
            skin = skin_of(piece, self.around.asset.require_rig(), rig.skeleton)
            triangles = piece.corner_vertices[piece.loops]
            normals, uvs = np.ones((len(triangles), 3, 3)), np.zeros((len(triangles), 3, 2))
            faces = replace(skin, triangles=triangles, normals=normals, uvs=uvs, material_indices=triangles[:, 0] * 0)
            meshes.append(faces.transformed(piece.matrix))
        mesh = join(meshes)
        return retarget_mesh(mesh, rig, CLASSIC) if mesh and self.around.asset.traits.is_worn else mesh

    @cached_property
    def mesh(self) -> Mesh:
        """At rest, and for an item on the classic skeleton."""
        return self._of([self._stored]) if self._stored else self._evaluated[0]

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return fingerprint([self._stored]) if self._stored else self._evaluated[1]

    @cached_property
    def own_fingerprint(self) -> Fingerprint:
        """Of its own data, without its modifiers."""
        return self.fingerprint if self._stored else fingerprint([piece_of(self.obj)])

    @cached_property
    def is_edited(self) -> bool:
        return is_edited(self.obj, self.fingerprint if self._stored else None)

    @cached_property
    def underlay(self) -> Underlay:
        if self._stored and self._stored.groups and self.around.rig.standard is CLASSIC:
            points, bones = apply(self._stored.matrix, self._stored.positions), self._stored.groups
        else:
            points, bones = self.mesh.positions, list(self.mesh.bones)
        bounds = np.array([points.min(0, initial=np.inf), points.max(0, initial=-np.inf)]) / PIXEL
        if not np.isfinite(bounds).all():  # empty or broken, which other findings say
            bounds = np.full((2, 3), 1e6)
        return Underlay(self.rank[0], bones, bounds, partial(getattr, self, "mesh"))

    @cached_property
    def bounds_in_idle(self) -> Array:
        return self.underlay.bounds_on(self.around.wearer)


@dataclass(eq=False)
class Surroundings:
    """It remembers what it has read. Tell it to `forget` a mesh that has changed."""

    asset: SceneAsset
    _neighbours: dict[Object, _Neighbour] = field(default_factory=dict)

    @cached_property
    def rig(self) -> Rig:
        return read_rig(self.asset.require_rig())

    @cached_property
    def wearer(self) -> Figure:
        """An item's figure in the Idle that it really plays."""
        if not self.asset.traits.is_worn:
            return RESTING
        return Figure(classic_idle(self.asset, self.asset.require_rig(), self.rig, borrowed=True))

    @cached_property
    def _players(self) -> dict[Object, Figure]:
        asset, clips = self.asset, {rig: listed_clips(rig) for rig in self.asset.rigs}
        return {
            seat: Figure(
                classic_idle(asset, seat, read_rig(seat)), placement_of(asset.scene, seat, asset.require_rig(), clips)
            )
            for seat in (asset.seats if asset.traits.has_seats else ())
        }

    @property
    def seats(self) -> list[Figure]:
        return list(self._players.values())

    def player(self, seat: Object) -> Figure:
        """A seat's figure in Idle, where the seat stands."""
        return self._players[seat]

    @cached_property
    def _meshes(self) -> list[_Neighbour]:
        """The asset's meshes for wide arms, from the lowest layer up."""
        wide = (obj for obj in self.asset.meshes if object_settings(obj).fit != "SLIM")
        return sorted(map(self._neighbour, wide), key=lambda own: own.rank)

    def _neighbour(self, obj: Object) -> _Neighbour:
        return self._neighbours.get(obj) or self._neighbours.setdefault(obj, _Neighbour(obj, self))

    def forget(self, obj: Object | None = None) -> None:
        """Drop what is cached of one mesh after it has changed or, with no mesh, of Idle."""
        vars(self).pop("_meshes", None)
        if obj:
            self._neighbours.pop(obj, None)
        else:
            self._neighbours.clear()
            vars(self).pop("wearer", None)

    def in_order(self) -> list[Object]:
        """The parts, each after those that it lies on or is fixed to."""
        return in_building_order({obj: self._neighbour(obj).rank for obj in parts_of(self.asset)}, hosts_of)

    def support(self, rank: Rank, pose: Mapping[str, Array] | None = None) -> Support:
        """What a part of this rank is built on. With `pose`, that is used in place of the item's Idle."""
        beneath = [own.underlay for own in self._meshes if lies_under(own.rank, rank)]
        if self.asset.traits.is_worn:
            return Support(self.wearer if pose is None else Figure(pose), beneath)
        if not (frame := self.rig.as_furniture.skeleton.names):
            raise TiedUpError(f"{self.asset.require_rig().name} has no bone for a part to follow.")
        return Support(RESTING, beneath, frame, self.seats)

    def host(self, obj: Object, support: Support, is_path: bool = False) -> Host:
        if is_path:
            return Host(obj.name, path=path_of(self.asset, obj) / PIXEL)
        if obj in self._players:
            return Host(obj.name, player=self.player(obj))
        material = own_material(obj.active_material)
        surface = Surface.__members__.get(material_settings(material).surface if material else "")
        if is_part(obj) and (outcome := Outcome.of(obj)).anchors and not self.is_edited(obj):
            bones = {bone for anchor in outcome.anchors for bone in anchor.weights}
            if bones.issubset(support.bones):  # or a bone of the furniture has been renamed
                return Host(obj.name, outcome.anchors, outcome.is_posed, surface)
        return replace(modelled_host(obj.name, self._neighbour(obj).mesh, support), surface=surface)

    def build(self, obj: Object, part: Part | None = None, pose: Mapping[str, Array] | None = None) -> Made:
        """A part as it would be now. Raises TiedUpError if it cannot be made."""
        support, part = self.support(self._neighbour(obj).rank, pose), part or self._neighbour(obj).part
        hosts = [self.host(host, support, part.follows_a_curve()) for host in hosts_of(obj)[: part.most_hosts()]]
        if part.most_hosts() and not hosts:
            raise TiedUpError("It has nothing to follow. Select a curve or a part, and add another.")
        bone = next(iter(self.bones_of(obj)), "") if Outcome.of(obj).moves_alone else ""
        return Made.of(part, support, hosts, bone)

    def on_rig(self, mesh: Mesh) -> Mesh:
        """A built mesh on the asset's own skeleton."""
        is_worn = self.asset.traits.is_worn
        return retarget_mesh(mesh, player(), self.rig.standard, self.rig.skeleton) if is_worn else mesh

    def is_edited(self, obj: Object) -> bool:
        return self._neighbour(obj).is_edited

    def own_fingerprint(self, obj: Object) -> Fingerprint:
        return self._neighbour(obj).own_fingerprint

    def bones_of(self, obj: Object) -> list[str]:
        """Those that move a mesh."""
        mesh = self._neighbour(obj).mesh
        return [bone for bone in mesh.bones if mesh.weights_on([bone]).any()]

    def may_follow(self, obj: Object, bones: Collection[str]) -> bool:
        """False if a mesh has nothing to do with these bones, which is far quicker to tell than `bones_of`."""
        own = set(self._neighbour(obj).underlay.bones)
        return not (own.isdisjoint(bones) and own.issubset(CLASSIC.skeleton.names))

    def has_hosts(self, obj: Object) -> bool:
        part = self._neighbour(obj).part
        hosts = hosts_of(obj)[: part.most_hosts()]
        present = self.asset.scene.objects.values() if part.follows_a_curve() else self.asset.meshes
        present = self.asset.seats if part.holds_a_seat else present
        are_all = len(hosts) >= min(Outcome.of(obj).hosts, part.most_hosts())
        return are_all and all(host != obj and host in present for host in hosts)

    def _meets(self, lower: _Neighbour, upper: _Neighbour, is_posed: bool) -> bool:
        first, second = ((own.bounds_in_idle if is_posed else own.underlay.bounds).tolist() for own in (lower, upper))
        sides = zip(*first, *second, strict=True)
        return all(low <= end + _TOUCHING and high >= start - _TOUCHING for low, high, start, end in sides)

    def beneath(self, obj: Object) -> list[Object]:
        """The meshes that a part may lie on."""
        own, is_posed = self._neighbour(obj), Outcome.of(obj).is_posed
        if not own.part.is_fitted():
            return []
        return [
            other.obj
            for other in self._meshes
            if lies_under(other.rank, own.rank) and self._meets(other, own, is_posed)
        ]

    def upon(self, obj: Object) -> list[Object]:
        """The parts that are fixed to a mesh, or may lie on it."""
        own = self._neighbour(obj)

        def lies_on_it(other: _Neighbour) -> bool:
            is_posed = len(other.underlay.bones) > 1 or len(own.underlay.bones) > 1
            return lies_under(own.rank, other.rank) and (
                self._meets(own, other, False) or (is_posed and self._meets(own, other, True))
            )

        return [
            other.obj
            for other in self._meshes
            if is_part(other.obj) and (obj in hosts_of(other.obj) or lies_on_it(other))
        ]

    def inputs(self, obj: Object) -> Fingerprints:
        """The fingerprints of all that a part depends on."""
        found = {"settings": Fingerprint.of_text(settings_text(obj))}
        if Outcome.of(obj).is_posed:
            found["pose"] = _fingerprint_of((self.wearer,) if self.asset.traits.is_worn else tuple(self.seats))
        hosts = hosts_of(obj)[: (part := self._neighbour(obj).part).most_hosts()]
        if hosts and part.follows_a_curve():
            with suppress(TiedUpError):  # a curve that is no path any more counts as a change
                found["curve"] = Fingerprint.of(path_of(self.asset, hosts[0]) / PIXEL)
            hosts = []
        if hosts and part.holds_a_seat:
            found["seat"], hosts = Fingerprint.of_text(str(self.asset.seats.index(hosts[0]))), []
        others = enumerate([*hosts, *self.beneath(obj)])
        return found | {f"mesh {number}": self._neighbour(other).fingerprint for number, other in others}


@lru_cache(1)
def _fingerprint_of(figures: tuple[Figure, ...]) -> Fingerprint:
    """Of every bone's pose, since a chain hangs clear of limbs that it does not follow."""
    moves = [(bone, figure.move(bone)) for figure in figures for bone in CLASSIC.skeleton.names]
    rows = [(*move[:3].ravel() / _COARSE, sum(bone.encode())) for bone, move in moves]
    return Fingerprint.of(np.reshape(rows, (-1, 13)))
