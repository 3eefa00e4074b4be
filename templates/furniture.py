"""The starter furniture, in pixels, each piece built around the pose of its seats."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..model.asset import Asset, Kind
from ..model.body import fitted_hitbox
from ..model.fields import FURNITURE_FIELDS, SEAT_FIELDS, Json, defaults, merged
from ..model.rig import Clip, Rig
from ..model.skeleton import Bone, Skeleton
from ..model.standards import CLASSIC, FURNITURE_ARMATURE, LIMBS, SEAT_PREFIX
from ..model.transforms import IDENTITY, PIXEL, apply, compose, unit
from .contexts import player
from .cycles import held, keyed, looped, struggle
from .paints import DARK_OAK, DYED_LEATHER, DYED_PADDING, IRON, LOCK, OAK, STEEL, TINT
from .poses import POSES, Changes, grounded, limb, mirrored, sides, turned
from .solids import Solid, box, built, on, paired, placing

_FRAME = "frame"
_UP = (90, 0, 0)
"""Points a bone along +Z."""
_SEATED = POSES["sitting"].changes | sides(limb("Arm", (14, 0, 0), (-0.3, 0.85, -0.45)))


def _seat(seat_id: str, pose: Changes, place: ArrayLike = (0, 0, 0), free: Sequence[str] = ()) -> Rig:
    """A seat that holds all eleven bones. With limbs that are `free` to strain, it has all four clips."""
    pose = dict.fromkeys(CLASSIC.skeleton.names, IDENTITY) | pose
    clips = [held(pose)]
    if free:
        strain = struggle(player(), clips[0], CLASSIC.bones(free), strength=0.45, seed=len(seat_id))
        still = {bone: np.tile(change, (len(strain.times), 1, 1)) for bone, change in pose.items()}
        clips.append(replace(strain, tracks=still | dict(strain.tracks)))
    return Rig(SEAT_PREFIX + seat_id, CLASSIC.skeleton, tuple(clips), compose(np.asarray(place) * PIXEL))


def new_seat(seat_id: str) -> Rig:
    """A seat at the origin, sitting with its feet on the floor."""
    return _seat(seat_id, _SEATED)


def _bone(name: str, head: ArrayLike = (0, 0, 0), degrees: ArrayLike = _UP) -> Bone:
    return Bone(name, None if name == _FRAME else _FRAME, placing(np.asarray(head) * PIXEL, degrees), 4 * PIXEL)


def _locking_clips(opened: Changes) -> list[Clip]:
    """The clips of a piece whose moving parts stand open while it is empty, and are shut at rest."""
    opened = {_FRAME: IDENTITY} | opened
    shut = dict.fromkeys(opened, IDENTITY)
    jolts = [(0, 0, 0), (0.5, 0.4, 0.2), (-0.3, -0.5, 0), (0.4, 0.2, -0.3), (-0.4, -0.3, 0.2)]
    return [
        held(opened),
        held(shut, "Occupied"),
        keyed("LockClose", {0: opened, 6: shut}),
        keyed("LockOpen", {0: shut, 8: opened}),
        looped("Shake", [shut | {_FRAME: placing(degrees=jolt)} for jolt in jolts], 15),
    ]


def _furniture(
    key: str, parts: Mapping[str, Sequence[Solid]], rig: Rig, seats: Sequence[Rig], stated: Json, each_seat: Json
) -> Asset:
    mesh = built(parts, density=1)
    entries = [{"id": seat.seat_id, "armature": seat.name} | defaults(SEAT_FIELDS) | each_seat for seat in seats]
    common = {"display_name": key.replace("_", " ").title(), "hitbox": fitted_hitbox(mesh), "seats": entries}
    return Asset(
        Kind.FURNITURE, key, merged(defaults(FURNITURE_FIELDS) | common, stated), rig, mesh, seats=tuple(seats)
    )


def _rig(moving: Sequence[Bone], clips: Sequence[Clip]) -> Rig:
    return Rig(FURNITURE_ARMATURE, Skeleton((_bone(_FRAME), *moving)), tuple(clips))


def chair() -> Asset:
    side = [
        box(DARK_OAK, (2, 2, 20), (5, -4, 10)),
        box(DARK_OAK, (2, 2, 5), (5, 3.5, 2.5)),
        box(OAK, (1, 9, 1), (5, 1.5, 1.5)),
    ]
    wood = [
        *paired(side),
        box(OAK, (13, 10, 1), (0, -0.25, 5.5)),
        box(OAK, (11, 4, 1), (0, 6.75, 2.5)),
        box(OAK, (8, 1, 3), (0, -4, 17.5)),
        box(OAK, (8, 1, 2), (0, -4, 9)),
    ]
    cushions = [box(DYED_PADDING, (10, 7, 1), (0, 0.75, 6.5)), box(DYED_PADDING, (8, 2, 6), (0, -3.5, 13))]
    parts = {"Chair": on(_FRAME, *wood), "Cushions": on(_FRAME, *cushions)}
    seat = _seat("main", _SEATED, (0, 0.75 - 1.25, 3))
    return _furniture(
        "chair", parts, _rig([], [held({_FRAME: IDENTITY})]), [seat], {"tint_channels": {TINT: "#A83A32"}}, {}
    )


def cross() -> Asset:
    pose = grounded(sides(limb("Arm", (0, -122, 0)) | limb("Leg", (0, -28, 0))))
    place = np.array([0, 1, 2])
    skinning = CLASSIC.skeleton.skinning(pose)
    grips = {"wrist": ("rightLowerArm", (6, 0, 14.5), -122), "ankle": ("rightLowerLeg", (2, 0, 3), -28)}
    centres, cuffs, clasps, hinges = {}, [], [], []
    for name, (bone, point, angle) in grips.items():
        centres[name] = apply(skinning[bone], np.array(point) * PIXEL) / PIXEL + place
        there = placing(centres[name], (0, angle, 0))
        cuffs += [box(IRON, (1, 5, 2), (x, -0.25, 0)).moved(there) for x in (-2.75, 2.75)]
        clasp = [box(DYED_LEATHER, (7, 1, 2.5), (0, 2.75, 0)), box(LOCK, (1, 1, 1), (-2, 3.25, 0))]
        clasps += on(f"{name}_right", *(solid.moved(there) for solid in clasp))
        pivot = apply(there, (2.75, 2.75, 0))
        hinges += [
            _bone(f"{name}_right", pivot, (90, angle, 0)),
            _bone(f"{name}_left", pivot * (-1, 1, 1), (90, -angle, 0)),
        ]
    low, high = centres["ankle"] * (-1, 0, 1), centres["wrist"] * (1, 0, 1)
    tilt = np.degrees(np.arctan2(*(high - low)[::2]))
    middle = (low + high) / 2 + unit(high - low) * 0.75
    crossing = low[2] - low[0] / np.tan(np.radians(tilt))
    wood = [
        box(OAK, (6, 2, 39), middle + (0, -2.25, 0), (0, tilt, 0)),
        box(OAK, (6, 2, 39), middle * (-1, 1, 1) + (0, -2.375, 0), (0, -tilt, 0)),
        box(DARK_OAK, (26, 14, 2), (0, -2, 1)),
        box(DARK_OAK, (22, 2, 3), (0, -4.25, 25)),
        box(DARK_OAK, (3, 2, 14), (0, -5.5, 8), (-20, 0, 0)),
        box(STEEL, (4, 0.5, 4), (0, -1.25, crossing), (0, 45, 0)),
    ]
    parts = {"Cross": on(_FRAME, *wood, *paired(cuffs)), "Clasps": paired(clasps)}
    opened = {f"{name}_right": placing(degrees=(0, -100, 0)) for name in grips}
    opened |= mirrored(opened, Skeleton(tuple(hinges)))
    stated = {
        "tint_channels": {TINT: "#7A3A2A"},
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
    seat = _seat("main", pose, place, free=[name for name in LIMBS if name != "body"])
    return _furniture("cross", parts, _rig(hinges, _locking_clips(opened)), [seat], stated, each_seat)


def _board(bone: str, up: int) -> list[Solid]:
    """The upper (1) or lower (-1) half of the pillory, with half of each hole cut from the edge where they meet."""
    solids = [box(OAK, (50, 2, 2), (0, 0, 18 + 5.25 * up))]
    # Along the right half: from x, to x, and how far from the split the wood begins.
    runs = [(0, 1.25, 0), (1.25, 5.75, 2.25), (5.75, 7.75, 0), (16.25, 18.25, 0), (18.25, 22.75, 2.25), (22.75, 25, 0)]
    for start, stop, gap in runs:
        block = box(OAK, (stop - start, 2, 4.25 - gap), ((start + stop) / 2, 0, 18 + (4.25 + gap) / 2 * up))
        solids += paired([block])
    return on(bone, *solids)


def double_pillory() -> Asset:
    lean = 60
    upright = placing(degrees=(lean, 0, 0))
    arms = sides(limb("Arm", (100, -42, 0), apply(upright, (0, 1, 0))))
    legs = sides(limb("Leg", (lean, 0, 0)))
    pose = grounded(turned("body", (-lean, 0, 0)) | turned("head", (lean - 90, 0, 0)) | arms | legs)
    post = [
        box(DARK_OAK, (3, 4, 30), (26, 0, 17)),
        box(DARK_OAK, (4, 14, 2), (26, 0, 1)),
    ]
    frame = on(_FRAME, *paired(post), box(DARK_OAK, (49, 2, 2), (0, 0, 4)))
    lock = on("top_board", box(LOCK, (2, 1, 3), (0, 1.25, 18.5)))
    parts = {"Pillory": [*frame, *_board(_FRAME, -1)], "Top Board": [*_board("top_board", 1), *lock]}
    rig = _rig([_bone("top_board", (0, 0, 18))], _locking_clips({"top_board": compose((0, 6 * PIXEL, 0))}))
    seats = [
        _seat(name, pose, (x, -13, 0), free=[name for name in LIMBS if name != "body"])
        for name, x in (("left", -12), ("right", 12))
    ]
    each_seat = {"blocked_regions": ["ARMS", "HANDS", "HEAD"], "locked_difficulty": 120}
    return _furniture("double_pillory", parts, rig, seats, {"lockable": True, "category": "restraint"}, each_seat)
