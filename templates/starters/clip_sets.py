"""The starters that are only clips: a clip library and a synced action."""

from dataclasses import replace

import numpy as np

from ...model.asset import Asset
from ...model.game.clip_names import IDLE
from ...model.game.content import ROLES
from ...model.game.standards import SEAT_PREFIX
from ...model.kinds import Kind
from ...model.rig import Clip
from ...model.transforms import PIXEL, axis_angle, compose
from ..motion.keys import keyed, player
from ..motion.limbs import Changes, limb, sides, turned

FACING_THE_FIRST = compose((0, 14 * PIXEL, 0), axis_angle((0, 0, 1), np.pi)).round(6) + 0.0
"""Where the second player of an action stands."""
_CLIP = "Action"


def clip_library() -> Asset:
    return Asset(Kind.LIBRARY, "clips", {"display_name": "Clips"}, rig=player(Clip(IDLE)))


def synced_action(players: int) -> Asset:
    """A wave for one. Of two, who face each other, one reaches out and the other draws back."""
    definition = {"display_name": "Action"}
    if players == 1:
        return Asset(Kind.ACTION, "action", definition, rig=player(_there_and_back(limb("Arm", (150, -15, 0), 25))))
    drawing_back = _there_and_back(turned("torso", (10, 0, 0)) | sides(limb("Arm", (25, 0, 0), 70)))
    partner = replace(player(drawing_back), name=SEAT_PREFIX + ROLES[2][1], placement=FACING_THE_FIRST)
    reaching = _there_and_back(limb("Arm", (75, 0, 0), 15))
    return Asset(Kind.ACTION, "action", definition, rig=player(reaching), seats=(partner,))


def _there_and_back(pose: Changes) -> Clip:
    return keyed(_CLIP, {0: {}, 6: pose, 14: pose, 20: {}})
