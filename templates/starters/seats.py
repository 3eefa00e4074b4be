"""Seats, and the clips of the player who takes one."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...model.game.standards import CLASSIC, LIMBS, SEAT_PREFIX
from ...model.mesh import Mesh
from ...model.rig import Rig
from ...model.transforms import IDENTITY, PIXEL, compose
from ...rigging.posing import frame_of
from ..motion.keys import held
from ..motion.limbs import Changes, lowest
from ..motion.seating import Seating
from ..motion.struggles import struggle
from ..motion.transitions import transitions
from ..resting import sitting

SEATED = sitting()


def seat_in(seat_id: str, pose: Changes, floor: ArrayLike) -> Rig:
    """A seat whose figure rests on a point, in pixels. The armature is lowered to it, since `body` may not move.

    Its Idle holds the body and the limbs. The head follows the mouse, unless the pose turns it."""
    pose = {bone: IDENTITY for bone in CLASSIC.skeleton.names if bone not in ("torso", "head")} | pose
    placement = compose(np.subtract(floor, (0, 0, round(lowest(pose), 3))) * PIXEL)
    return Rig(SEAT_PREFIX + seat_id, CLASSIC.skeleton, (held(pose),), placement)


def new_seat(seat_id: str) -> Rig:
    """A seat above the origin, sitting with its feet on the floor."""
    return seat_in(seat_id, SEATED, (0, 0, 0))


def animated(seat: Rig, frame: Mesh, struggles: bool = True, seed: int = 1) -> Rig:
    """A classic seat with its Idle, and the Struggle, Enter and Exit that suit the frame. That is given shut."""
    idle = seat.clips[0]
    seating = Seating(pose := frame_of(idle), seat.placement, frame)
    limbs = [limb for limb in LIMBS if limb != "head" or limb in pose]
    clips = [*([struggle(pose, limbs, seed=seed, setting=seating.bounds)] if struggles else []), *transitions(seating)]
    return replace(seat, clips=(idle, *clips))
