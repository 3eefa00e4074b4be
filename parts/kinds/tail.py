"""A costume's tail, which starts at the small of the back and follows the trunk."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from ...model.transforms import compose, placing
from ...surfaces.table import Surface
from .. import settings
from ..anchors import Host, Side, anchors_on
from ..figure import RESTING
from ..part import Built, Part
from ..settings import Form, Setting, setting
from ..shapes import box, on
from ..signs import Ground, Sign, Stance, drawings, stamped
from ..support import Layer, Support

_ROOT = np.array([0, -2.25, 14.25])
_OVERLAP = 1
"""Each box reaches this far into the one before it, so that no gap shows where the tail bends."""
_BACK = np.array([0.0, -1, 0])


@dataclass(frozen=True, eq=False)
class TailShape(Form):
    segments: tuple[tuple[float, float], ...]
    """From the root to the tip: each box's share of the length, and its girth as a share of the width."""


class TailForm(Enum):
    BUSHY = TailShape(
        "Bushy",
        "Tail",
        Surface.FUR,
        ((0.2, 0.4), (0.2, 0.65), (0.2, 0.88), (0.22, 1), (0.18, 0.9)),
        usual={"width": 4.5, "length": 12, "droop": 50, "curl": 95},
    )
    THIN = TailShape(
        "Thin",
        "Tail",
        Surface.FUR,
        ((0.3, 1), (0.25, 0.94), (0.25, 0.88), (0.2, 0.82)),
        usual={"width": 1.5, "length": 13, "curl": 120},
    )


@dataclass(frozen=True, kw_only=True)
class Tail(Part):
    """Add a costume's tail, which follows the trunk"""

    layer, icon = Layer.FITTING, "IPO_BACK"

    form: TailForm = setting(TailForm.BUSHY, Setting("Kind", "The shape of the tail"))
    length: float = settings.length()
    width: float = settings.width()
    droop: float = setting(40.0, Setting("Droop", "Degrees by which it starts downward", -60, 70, "DEGREES"))
    curl: float = setting(
        60.0, Setting("Curl", "Degrees by which it bends upward along its length", -90, 180, "DEGREES")
    )

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        root = _ROOT + _BACK * (support.resting.heights(_ROOT[None], _BACK, ["torso"])[0] - 0.75)
        joint, boxes, gone = compose(root), [], 0.0
        for share, girth in self.form.value.segments:
            length, side = share * self.length, girth * self.width
            joint = placing(joint[:3, 3], (self.droop - self.curl * gone, 0, 0))
            boxes.append(box((side, length + _OVERLAP, side), (0, (_OVERLAP - length) / 2, 0)).moved(joint))
            joint, gone = joint @ compose((0, -length, 0)), gone + share
        solids = on("torso", boxes)
        return Built(solids, anchors_on(solids[-1], RESTING, [Side.BACK], joint), regions=["TAIL"])

    def close_up(self, stance: Stance) -> Ground:
        return _CLOSE_UPS[self.form]

    def sign(self, ground: Ground, hosts: Sequence[Sign]) -> Sign | None:
        """On a whole figure it shows beside the legs."""
        if ground is _CLOSE_UPS[self.form]:
            return Sign(ground.tones, {Side.FRONT: ground.ends}, ground.ends)
        if not (ground.limbs["head"].any() and ground.limbs["rightLeg"].any()):
            return None
        return Sign(stamped(_BESIDE, [(12, 13)]), {Side.FRONT: [(10.5, 14.5)]}, [(11, 14)])


_DRAWN = drawings("""
BUSHY             THIN
................  ................
..........111...  ........1111....
........114440..  .......154430...
.......1454430..  ......14300330..
......144433320.  ......140..130..
.....1443333320.  .......0...140..
......143333320.  ...........140..
.....1433333320.  ..........1430..
....14333332320.  ........114320..
.....1433333020.  ......1144300...
....143333320.0.  ....1144300.....
...14333232200..  ...144300.......
.1143322020.....  ..14300.........
.1332200.0......  .1320...........
..0000..........  .000............
................  ................
""")
_CLOSE_UPS = {
    TailForm.BUSHY: Ground(_DRAWN["BUSHY"], is_close=True, ends=[(3.5, 11.5)]),
    TailForm.THIN: Ground(_DRAWN["THIN"], ends=[(4, 7)]),
}
_BESIDE = ("...11", "..140", "11430", "43320", "0000.")
