"""Makes a piece of furniture of a design: a list of public parts, with seats and settings. Its clips follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...model.asset import Asset
from ...model.game.fields import FURNITURE_FIELDS, SEAT_FIELDS, Json, defaults, merged, without
from ...model.game.regions import in_order
from ...model.game.standards import FURNITURE_ARMATURE
from ...model.kinds import Kind
from ...model.mesh import Mesh
from ...model.rig import Clip, Rig
from ...model.skeleton import Bone, Skeleton
from ...model.transforms import IDENTITY, PIXEL, Array, compose, placing
from ...parts.anchors import Host
from ...parts.building import Entry, assembled
from ...parts.figure import RESTING, Figure
from ...parts.settings import Vector
from ...parts.support import Support
from ...rigging.body import fitted_hitbox
from ..motion.keys import held, keyed, looped
from ..motion.limbs import Changes
from .items import TINT
from .seats import animated, new_seat, seat_in

_FRAME = Bone("frame", None, placing(degrees=(90, 0, 0)), 4 * PIXEL)
_JOLTS = ((0, 0, 0), (0.5, 0.4, 0.2), (-0.3, -0.5, 0), (0.4, 0.2, -0.3), (-0.4, -0.3, 0.2))


@dataclass(frozen=True)
class Opening:
    """How the parts on one bone open. The bone stands upright at the front of their right or left edge."""

    side: int = 0
    """1 for the edge toward +X, -1 for the other, and 0 for their middle."""
    swing: float = 0
    """Degrees, outward."""
    lift: float = 0
    """Pixels."""
    tilt: float = 0
    """Degrees by which the bone leans toward +X."""
    hangs_from: Vector | None = None
    """A point for the bone instead. The parts then swing inward about it until they hang, and turn to the front."""

    def bone(self, name: str, mesh: Mesh) -> Bone:
        if self.hangs_from:
            return Bone(name, _FRAME.name, compose([side * PIXEL for side in self.hangs_from]), _FRAME.length)
        rest = placing(degrees=(90, self.tilt, 0))
        points = mesh.positions[mesh.weights_on([name]).any(1)] @ rest[:3, :3]
        edge = points[points[:, 0] * self.side > (points[:, 0] * self.side).max() - PIXEL / 8]
        low, high = edge.min(0), edge.max(0)
        rest[:3, 3] = (rest[:3, :3] @ (*(low + high)[:2] / 2, low[2])).round(6)
        return Bone(name, _FRAME.name, rest, _FRAME.length)

    @property
    def change(self) -> Array:
        if self.hangs_from:
            return placing(degrees=(0, 0, -90 * self.side)) @ placing(degrees=(0, self.side * self.swing, 0))
        return compose((0, self.lift * PIXEL, 0)) @ placing(degrees=(0, -self.side * self.swing, 0))


@dataclass(frozen=True, eq=False)
class Design:
    label: str
    description: str
    parts: Mapping[str, Entry]
    """By the names of their objects. A hold's host is the name of a seat's armature."""
    pose: Changes
    seats: Mapping[str, Vector]
    """By its id, where each is: the player's lowest corner is at that height, and their hips are above the point."""
    sounds: Mapping[str, str]
    tint: str = ""
    """The default colour of its dyeable parts, if it has any."""
    difficulty: int = 0
    """The difficulty of its locks. With 0 it has none."""
    blocks: Sequence[str] = ()
    """The regions that its seats hold."""
    openings: Mapping[str, Opening] = field(default_factory=dict)
    """By the names of the moving parts' bones."""
    stands_open: bool = True
    """While it is empty. If not, its moving parts open only for a moment, as it is locked or unlocked."""
    own_poses: Mapping[str, Changes] = field(default_factory=dict)
    """By its id, the pose of a seat that does not have `pose`."""
    stated: Json = field(default_factory=dict)
    """Any other fields of its definition."""


def furniture_of(key: str, design: Design) -> Asset:
    poses = dict.fromkeys(design.seats, design.pose) | dict(design.own_poses)
    seats = [seat_in(seat_id, poses[seat_id], place) for seat_id, place in design.seats.items()]
    players = {seat.name: Figure(pose, seat.placement) for seat, pose in zip(seats, poses.values(), strict=True)}
    support = Support(RESTING, (), [_FRAME.name, *design.openings], list(players.values()))
    mesh = assembled(design.parts, support, [Host(name, player=player) for name, player in players.items()])
    bones = (_FRAME, *(opening.bone(name, mesh) for name, opening in design.openings.items()))
    rig = Rig(FURNITURE_ARMATURE, Skeleton(bones), tuple(_frame_clips(design)))
    seats = [animated(seat, mesh, bool(design.difficulty), seed) for seed, seat in enumerate(seats, 1)]

    each_seat: Json = {"blocked_regions": in_order(design.blocks)}
    stated: Json = {
        "hitbox": fitted_hitbox(mesh),
        "feedback": {f"{moment}_sound": sound for moment, sound in design.sounds.items()},
    }
    if design.tint:
        stated["tint_channels"] = {TINT: design.tint}
    if design.difficulty:
        stated |= {"lockable": True, "category": "restraint"}
        each_seat |= {"locked_difficulty": design.difficulty, "item_difficulty_bonus": True}
    definition = merged(merged(_definition(design.label, seats, each_seat), stated), design.stated)
    return Asset(Kind.FURNITURE, key, definition, rig, mesh, seats=tuple(seats))


def _definition(label: str, seats: Sequence[Rig], each_seat: Json) -> Json:
    """The furniture's definition. It states no hitbox, so the export fits one to the mesh."""
    entries = [{"id": seat.seat_id, "armature": seat.name} | defaults(SEAT_FIELDS) | each_seat for seat in seats]
    return without(defaults(FURNITURE_FIELDS), "hitbox") | {"display_name": label, "seats": entries}


def _frame_clips(design: Design) -> list[Clip]:
    """Moving parts are shut at rest."""
    opened = {_FRAME.name: IDENTITY} | {name: opening.change for name, opening in design.openings.items()}
    shut = dict.fromkeys(opened, IDENTITY)
    empty = opened if design.stands_open else shut
    clips = [held(empty), *[held(shut, "Occupied")] * bool(design.openings)]
    if any(not opening.hangs_from for opening in design.openings.values()):  # a chain would swing through its player
        clips += [keyed("LockClose", {0: opened, 6: shut}), keyed("LockOpen", {0: shut, 8: opened, 14: empty})]
    return [*clips, *[shake(shut, [_FRAME.name])] * bool(design.difficulty)]


def shake(pose: Changes, roots: Sequence[str]) -> Clip:
    """A rattle of the whole piece, about a pose."""
    jolts = ({root: pose.get(root, IDENTITY) @ placing(degrees=jolt) for root in roots} for jolt in _JOLTS)
    return looped("Shake", [pose | jolt for jolt in jolts], 15)


def blank() -> Asset:
    rig, seat = Rig(FURNITURE_ARMATURE, Skeleton((_FRAME,)), (held({_FRAME.name: IDENTITY}),)), new_seat("main")
    return Asset(
        Kind.FURNITURE, "blank_furniture", _definition("New Furniture", [seat], {}), rig, Mesh(), seats=(seat,)
    )
