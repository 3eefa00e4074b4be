"""The starter furniture, in pixels, each piece built around the pose of its seats."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...model.asset import Asset
from ...model.game.fields import FURNITURE_FIELDS, SEAT_FIELDS, Json, defaults, merged, without
from ...model.game.regions import limbs_of
from ...model.game.standards import FURNITURE_ARMATURE
from ...model.kinds import Kind
from ...model.mesh import Mesh, join
from ...model.names import opposite
from ...model.rig import Clip, Rig
from ...model.skeleton import Bone, Skeleton
from ...model.transforms import IDENTITY, PIXEL, Array, apply, compose, placing, unit
from ...parts import shapes
from ...parts.meshing import Unwrapped, as_piece
from ...parts.shapes import Solid
from ...rigging.body import fitted_hitbox
from ...surfaces.table import Finish, Surface
from ..motion.keys import held, keyed, looped
from ..motion.limbs import Changes, arm, limb, sides, turned
from ..motion.stances import KNEELING
from ..motion.struggles import struggle
from .items import TINT
from .seats import SEATED, entering_and_leaving, new_seat, seat_in, shuffling, straining

_FRAME = "frame"
_UP = (90, 0, 0)
"""Points a bone along +Z."""
_JOLTS = ((0, 0, 0), (0.5, 0.4, 0.2), (-0.3, -0.5, 0), (0.4, 0.2, -0.3), (-0.4, -0.3, 0.2))
_SMALLER = 15 / 16
"""The size at which the game may draw a player on furniture. Every hold has room for that figure too."""
_LIMB_HOLD = 6.5
"""The width of a hold: a limb with the skin's outer layer, and 2 pixels of play."""


OAK, DARK_OAK = Finish(Surface.WOOD), Finish(Surface.WOOD, "#704E2E")
IRON, LOCK = Finish(Surface.IRON), Finish(Surface.GOLD)
DYED_LEATHER, DYED_PADDING = Finish(Surface.LEATHER, channel=TINT), Finish(Surface.QUILT, channel=TINT)


class Painted(NamedTuple):
    finish: Finish
    solid: Solid

    def moved(self, matrix: Array) -> "Painted":
        return Painted(self.finish, self.solid.moved(matrix))


def box(finish: Finish, size: ArrayLike, centre: ArrayLike, degrees: ArrayLike = (0, 0, 0)) -> Painted:
    return Painted(finish, shapes.box(size, centre, degrees))


def band(finish: Finish, size: tuple[float, float, float], centre: ArrayLike, wall: float, corner: float) -> Painted:
    return Painted(finish, shapes.hoop(shapes.rectangle(*size[:2], corner=corner), size[2], wall)).moved(
        placing(centre)
    )


def on(bone: str, *solids: Painted) -> list[Painted]:
    return [Painted(finish, *shapes.on(bone, [solid])) for finish, solid in solids]


def paired(solids: Sequence[Painted]) -> list[Painted]:
    return [*solids, *(Painted(finish, solid.mirrored()) for finish, solid in solids)]


def _piece(name: str, solids: Sequence[Painted]) -> Mesh:
    finishes = dict.fromkeys(finish for finish, _ in solids)
    groups = {finish: Unwrapped.of([solid for own, solid in solids if own == finish]) for finish in finishes}
    return as_piece(name, [replace(own.mesh, materials=(own.painted(finish),)) for finish, own in groups.items()])


def _bone(name: str, head: ArrayLike = (0, 0, 0), degrees: ArrayLike = _UP) -> Bone:
    return Bone(name, None if name == _FRAME else _FRAME, placing(np.asarray(head) * PIXEL, degrees), 4 * PIXEL)


def _locking_clips(opened: Changes) -> list[Clip]:
    """The clips of a piece whose moving parts stand open while it is empty, and are shut at rest."""
    opened = {_FRAME: IDENTITY} | opened
    shut = dict.fromkeys(opened, IDENTITY)
    return [
        held(opened),
        held(shut, "Occupied"),
        keyed("LockClose", {0: opened, 6: shut}),
        keyed("LockOpen", {0: shut, 8: opened}),
        shake(shut, [_FRAME]),
    ]


def shake(pose: Changes, roots: Sequence[str]) -> Clip:
    """A rattle of the whole piece, about a pose."""
    jolts = ({root: pose.get(root, IDENTITY) @ placing(degrees=jolt) for root in roots} for jolt in _JOLTS)
    return looped("Shake", [pose | jolt for jolt in jolts], 15)


def _furniture(
    key: str, parts: Mapping[str, Sequence[Painted]], rig: Rig, seats: Sequence[Rig], stated: Json, each_seat: Json
) -> Asset:
    mesh = join([_piece(name, solids) for name, solids in parts.items()])
    entries = [{"id": seat.seat_id, "armature": seat.name} | defaults(SEAT_FIELDS) | each_seat for seat in seats]
    common = {"display_name": key.replace("_", " ").title(), "hitbox": fitted_hitbox(mesh), "seats": entries}
    return Asset(
        Kind.FURNITURE, key, merged(defaults(FURNITURE_FIELDS) | common, stated), rig, mesh, seats=tuple(seats)
    )


def _rig(moving: Sequence[Bone], clips: Sequence[Clip]) -> Rig:
    return Rig(FURNITURE_ARMATURE, Skeleton((_bone(_FRAME), *moving)), tuple(clips))


def blank() -> Asset:
    rig = _rig([], [held({_FRAME: IDENTITY})])
    made = _furniture("blank_furniture", {}, rig, [new_seat("main")], {"display_name": "New Furniture"}, {})
    return replace(made, definition=without(made.definition, "hitbox"))  # it follows the mesh, until it is set


def chair() -> Asset:
    side = [
        box(DARK_OAK, (2, 2, 20), (5, -4, 10)),
        box(DARK_OAK, (2, 2, 5), (5, 2.5, 2.5)),
        box(DARK_OAK, (1, 12, 1), (5, 2, 1.5)),
    ]
    wood = [
        *paired(side),
        box(OAK, (13, 9, 1), (0, -1, 5.5)),
        box(OAK, (12, 5, 1), (0, 6, 2.5)),
        box(OAK, (8, 1, 3), (0, -4, 17.5)),
        box(OAK, (8, 1, 2), (0, -4, 9)),
    ]
    cushions = [box(DYED_PADDING, (10, 6, 1), (0, 0.25, 6.5)), box(DYED_PADDING, (8, 2, 6), (0, -3.5, 13))]
    parts = {"Chair": on(_FRAME, *wood), "Cushions": on(_FRAME, *cushions)}
    seat = seat_in("main", SEATED, (0, -0.5, 3), *entering_and_leaving(SEATED))
    rig = _rig([], [held({_FRAME: IDENTITY})])
    return _furniture("chair", parts, rig, [seat], {"tint_channels": {TINT: "#B8453A"}}, {})


def _x_frame(wrist: Array, ankle: Array) -> list[Painted]:
    """Two beams on a plinth, each behind one wrist and the other ankle. Both points are those of the right side."""
    low, high = ankle * (-1, 0, 1), wrist * (1, 0, 1)
    tilt = np.degrees(np.arctan2(*(high - low)[::2]))
    x, _, z = (low + high) / 2 + unit(high - low)
    return [
        box(OAK, (6, 2, 39), (x, -2.75, z), (0, tilt, 0)),
        box(OAK, (6, 2, 39), (-x, -2.875, z), (0, -tilt, 0)),
        box(DARK_OAK, (28, 16, 2), (0, -1, 1)),
        box(DARK_OAK, (26, 4, 3), (0, -3.125, 3.5)),
        box(DARK_OAK, (22, 2, 3), (0, -4.75, 25)),
        box(DARK_OAK, (3, 2, 14), (0, -5.5, 8), (-20, 0, 0)),
    ]


def _between_sizes(seat: Rig, bone: str, point: ArrayLike) -> Array:
    """Halfway between where a point of the seated figure is at full size, and where it is on the smaller figure."""
    posed = apply(seat.skeleton.skinning(seat.clips[0].at(0))[bone], np.multiply(point, PIXEL))
    return apply(seat.placement, posed * (1 + _SMALLER) / 2) / PIXEL


def cross() -> Asset:
    arm_angle, leg_angle = -116, -28
    # Swung a little, since an arm that lay in the plane of the chest would flicker where the two overlap.
    pose = sides(limb("Arm", (-1.5, arm_angle, 0)) | limb("Leg", (0, leg_angle, 0)))
    seat = seat_in("main", pose, (0, 1.75, 2), straining(pose), *entering_and_leaving(pose))
    wrist = _between_sizes(seat, "rightLowerArm", (6, 0, 14.5))
    ankle = _between_sizes(seat, "rightLowerLeg", (2, 0, 3.5))
    edge = _LIMB_HOLD / 2 + 0.25
    holds, clasps, hinges = [], [], []
    opened: Changes = {}
    for name, centre, angle in (("wrist", wrist, arm_angle), ("ankle", ankle, leg_angle)):
        there, bone = placing(centre, (0, angle, 0)), f"{name}_right"
        hold = [box(IRON, (0.5, 7, 1.5), (x, -0.125, 0)) for x in (-edge, edge)]
        hold.append(box(IRON, (8, 1, 2), (0, -edge - 0.25, 0)))
        clasp = [box(DYED_LEATHER, (8, 0.5, 2), (0, edge, 0)), box(LOCK, (1, 1, 1), (1 - edge, edge + 0.375, 0))]
        holds += [solid.moved(there) for solid in hold]
        clasps += on(bone, *(solid.moved(there) for solid in clasp))
        pivot = apply(there, (edge, edge, 0))
        hinges += [_bone(bone, pivot, (90, angle, 0)), _bone(opposite(bone), pivot * (-1, 1, 1), (90, -angle, 0))]
        opened |= {bone: placing(degrees=(0, -70, 0)), opposite(bone): placing(degrees=(0, 70, 0))}
    parts = {"Cross": on(_FRAME, *_x_frame(wrist, ankle), *paired(holds)), "Clasps": paired(clasps)}
    stated = {
        "tint_channels": {TINT: "#A8503A"},
        "placement": {"snap_to_wall": True},
        "lockable": True,
        "break_resistance": 150,
        "category": "restraint",
    }
    each_seat = {
        "blocked_regions": ["ARMS", "HANDS", "LEGS", "FEET"],
        "locked_difficulty": 150,
        "item_difficulty_bonus": True,
    }
    return _furniture("cross", parts, _rig(hinges, _locking_clips(opened)), [seat], stated, each_seat)


def _board(split: float, edge: float, head: float, wrist: float) -> list[Painted]:
    """Half of the pillory, given heights: of the split, of the board's far edge, and of the holes on that side."""
    # Along the right half: from x, to x, and the height at which the wood begins.
    runs = [(0, 1, split), (1, 8, wrist), (8, 9, split), (19, 20, split), (20, 27, wrist), (27, 29, split)]
    teeth = [box(OAK, (b - a, 2, abs(head - z)), ((a + b) / 2, 0, (head + z) / 2)) for a, b, z in runs if z != head]
    return [box(OAK, (58, 2, abs(edge - head)), (0, 0, (edge + head) / 2)), *paired(teeth)]


def double_pillory() -> Asset:
    lean, split = 40, 21
    limbs = sides(arm((0.97, 0.12, 0.2), (0.26, 0.97, 0), lean=lean) | limb("Leg", lean=lean))
    pose = turned("body", (-lean, 0, 0)) | turned("head", (lean - 15, 0, 0)) | limbs
    post = [box(DARK_OAK, (3, 4, 38), (30, 0, 21)), box(DARK_OAK, (4, 14, 2), (30, 0, 1))]
    frame = [*paired(post), box(DARK_OAK, (57, 2, 2), (0, 0, 4)), *_board(split, 13.5, 17.5, 17.5)]
    top = [*_board(split, 33, 30, 24.5), box(LOCK, (2, 1, 3), (0, 1.25, split))]
    parts = {"Pillory": on(_FRAME, *frame), "Top Board": on("top_board", *top)}
    rig = _rig([_bone("top_board", (0, 0, split))], _locking_clips({"top_board": compose((0, 6 * PIXEL, 0))}))
    seats = [
        seat_in(name, pose, (x, -10, 0), straining(pose, seed), *shuffling(pose, lean))
        for seed, (name, x) in enumerate((("left", -14), ("right", 14)))
    ]
    each_seat = {"blocked_regions": ["ARMS", "HANDS", "HEAD"], "locked_difficulty": 120}
    return _furniture("double_pillory", parts, rig, seats, {"lockable": True, "category": "restraint"}, each_seat)


def cage() -> Asset:
    iron, wood = IRON, OAK
    side = [box(iron, (2, 2, 35), (11, y, 19.5)) for y in (-9, 9)]
    side += [box(iron, (1, 1, 35), (11, y, 19.5)) for y in (-4.5, 0, 4.5)]
    side += [box(iron, (1, 1, 35), (x, -9, 19.5)) for x in (2.25, 6.75)]
    frame = [*paired(side), box(wood, (26, 22, 2), (0, 0, 1)), box(wood, (26, 22, 2), (0, 0, 38))]
    door = paired([box(iron, (1, 1, 32), (x, 9.5, 19.5)) for x in (4.5, 9)])
    door += [box(iron, (1, 1, 20), (0, 9.5, 13)), *(box(iron, (19.5, 1.5, 2), (0, 9.5, z)) for z in (3.5, 22, 35.5))]
    door.append(box(LOCK, (3, 2.5, 4), (-8, 9.75, 22)))
    rig = _rig([_bone("door", (10, 10, 2))], _locking_clips({"door": placing(degrees=(0, -95, 0))}))
    pose = sides(limb("Arm", (4, -2, 0), 14))
    seat = seat_in("main", pose, (0, 0, 2), struggle(pose, limbs_of(["ARMS"])), *entering_and_leaving(pose))
    parts = {"Cage": on(_FRAME, *frame), "Door": on("door", *door)}
    stated = {"lockable": True, "break_resistance": 200, "category": "restraint"}
    return _furniture("cage", parts, rig, [seat], stated, {"locked_difficulty": 150})


def pet_bed() -> Asset:
    basket, cloth = Finish(Surface.ROPE), Finish(Surface.CLOTH, channel=TINT)
    weave = [band(basket, (25 + flare, 23 + flare, 2), (0, 0, 1 + 2 * flare), wall=2, corner=5) for flare in (0, 1)]
    cushions = [
        Painted(cloth, shapes.tapered([(17, 15, 0.25), (20, 17, 1.5), (17, 14, 3)])),
        band(cloth, (27.5, 25.5, 2), (0, 0, 5), wall=3, corner=5.5),
    ]
    pose = {**KNEELING.pose(), **turned("body"), **sides(limb("Arm", (10, 0, 10), 25))}
    seat = seat_in("main", pose, (0, 2, 3), *entering_and_leaving(pose))
    parts = {"Basket": on(_FRAME, *weave), "Cushions": on(_FRAME, *cushions)}
    rig = _rig([], [held({_FRAME: IDENTITY})])
    return _furniture("pet_bed", parts, rig, [seat], {"tint_channels": {TINT: "#5C8AC8"}}, {})
