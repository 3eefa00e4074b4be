"""A costume's wings, which start between the shoulder blades and follow the trunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import pairwise

import numpy as np

from ...model.transforms import placing
from ...surfaces.table import Surface
from .. import settings
from ..anchors import Host
from ..part import Built, Part
from ..settings import Form, Setting, setting
from ..shapes import BACK, BOTTOM, FRONT, LEFT, RIGHT, TOP, Solid, Stencil, box, on, paired
from ..signs import Ground, Sign, Stance, drawings, stamped
from ..support import Layer, Support

_ROOT = np.array([0.75, -2.25, 20])
_BEHIND = np.array([0.0, -1, 0])
_DRAWN_LENGTH = 14
"""The length at which the shapes below are in pixels."""
_ARM = np.array([(0, 0), (5, 5), (11, 6.5)])
"""Outward and upward from the root: the shoulder, the wrist and the tip."""
_SKIN = (
    "        .....",
    "     ........",
    "    ........ ",
    "   ........  ",
    "  .........  ",
    " ..........  ",
    "...........  ",
    "........  .. ",
    ".......      ",
    "..  ...      ",
    "     ..      ",
)
_FEATHERS = (
    "                5555",
    "            55555552",
    "         5555555521 ",
    "       5555552221   ",
    "      555555255555  ",
    "     5555552555552  ",
    "    55555525552221  ",
    "    555552222555    ",
    "   55555255525555   ",
    "   555225555525552  ",
    "  5552552555522221  ",
    " 55525525525552     ",
    "5552 21 21525552    ",
    "552       552221    ",
    "521       552       ",
    "1          1        ",
)
"""The tones of a feathered wing from behind. It arches over the arm, which swings back beneath it."""
_PANELS = (0, 3, 10, 20)
"""The columns between which it is cut into plates, so that no empty corner of one is in the arm's way."""
_BENDS = (-45, 45, 10)
"""Degrees by which each plate turns forward from the last, so that no view has a whole wing edge on."""
_TOP = 14.75
_THIN = 0.125
_STAGGER = 0.12
"""Each rib lies this much further out than the one before, or they would flicker."""


def _hanging(share: float, degrees: float, size: tuple[float, float, float], out: float) -> Solid:
    """A box that hangs from some share of the way along the arm, swung outward."""
    x, z = (float(np.interp(share, (0, 0.5, 1), column)) for column in _ARM.T)
    return box(size, (0, 0, -size[2] / 2)).moved(placing((x, -out, z), (0, -degrees, 0)))


def _arm(girth: float) -> list[Solid]:
    bones = []
    for number, (start, end) in enumerate(pairwise(_ARM)):
        (x, z), (across, up) = (start + end) / 2, end - start
        size = (np.hypot(across, up) + girth / 2, girth - 0.2 * number, girth)
        bones.append(box(size, (x, -0.4, z), (0, -np.degrees(np.arctan2(up, across)), 0)))
    return bones


def _feathered() -> list[Solid]:
    plates, hinge = [], placing((0, 0.75, 0))  # its root is against the back
    for (start, stop), degrees in zip(pairwise(_PANELS), _BENDS, strict=True):
        used = [number for number, row in enumerate(_FEATHERS) if row[start:stop].strip()]
        rows = [row[start:stop] for row in _FEATHERS[used[0] : used[-1] + 1]]
        hinge = hinge @ placing(degrees=(0, 0, degrees))
        plates.append(_cut_out(rows, _TOP - used[0]).moved(hinge))
        hinge = hinge @ placing((stop - start, 0, 0))
    return plates


def _cut_out(rows: Stencil, top: float) -> Solid:
    """An upright plate with a texel to each pixel, from its drawing as seen from behind."""
    width, height = len(rows[0]), len(rows)
    plate = box((width, _THIN, height), (width / 2, 0, top - height / 2))
    rims = {face: [" "] for face in (TOP, BOTTOM, LEFT, RIGHT)}
    return replace(plate, stencils={BACK: rows, FRONT: [row[::-1] for row in rows]} | rims)


def _ribbed() -> list[Solid]:
    """Skin with a scalloped edge, stretched between three ribs."""
    ribs = (
        _hanging(0.5, tilt, (0.75, 0.7 + n * _STAGGER, size), 0.4)
        for n, (tilt, size) in enumerate(((7, 10), (45, 9.5)))
    )
    return [_cut_out(_SKIN, 6.5).moved(placing((0, -0.4, 0))), *ribs, *_arm(1.25)]


@dataclass(frozen=True, eq=False)
class WingShape(Form):
    shape: Callable[[], list[Solid]]
    """The right wing, flat and about its root."""


class WingForm(Enum):
    FEATHERED = WingShape(
        "Feathered", "Wings", Surface.FEATHER, _feathered, usual={"length": _DRAWN_LENGTH, "fold": 20}
    )
    RIBBED = WingShape("Ribbed", "Wings", Surface.LEATHER, _ribbed, usual={"length": _DRAWN_LENGTH})


@dataclass(frozen=True, kw_only=True)
class Wings(Part):
    """Add a costume's wings, which follow the trunk"""

    layer, icon = Layer.FITTING, "MOD_MIRROR"

    form: WingForm = setting(WingForm.FEATHERED, Setting("Kind", "The shape of the wings"))
    length: float = settings.length()
    fold: float = setting(30.0, Setting("Fold", "Degrees by which they are swept back", 10, 80, "DEGREES"))

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        root = _ROOT + _BEHIND * (support.resting.heights(_ROOT[None], _BEHIND, ["torso"])[0] + 0.6)
        scale = self.length / _DRAWN_LENGTH
        there = placing(root, (0, 0, -self.fold)) @ np.diag([scale, 1, scale, 1])
        return Built(paired(on("torso", (solid.moved(there) for solid in self.form.value.shape()))), regions=["WINGS"])

    def close_up(self, stance: Stance) -> Ground:
        return _CLOSE_UPS[self.form]

    def sign(self, ground: Ground, hosts: Sequence[Sign]) -> Sign | None:
        """On a dummy they show above the shoulders."""
        if ground is _CLOSE_UPS[self.form]:
            return Sign.around(ground.tones)
        if not (ground.limbs["head"].any() and ground.limbs["rightArm"].any()):
            return None
        left = stamped(_ABOVE, [(2, 2)])
        return Sign.around(np.maximum(left, left[:, ::-1]))


_DRAWN = drawings("""
FEATHERED         RIBBED
................  ................
.11..........11.  ................
1551........1540  ...11......11...
14551......15430  ..1541....1430..
124441....144320  .143241..142330.
1433441..1443330  1432324114232320
1223341..1433220  1323323003233220
.143330..133330.  1323320..0233220
.122320..123220.  1320320..0230220
..14320..12330..  120.020..020.020
..12230..13220..  10...0....0...00
...1420..1230...  0..............0
....100..100....  ................
................  ................
................  ................
................  ................
""")
_CLOSE_UPS = {form: Ground(_DRAWN[form.name], ends=[(7, 7.5)]) for form in WingForm}
_ABOVE = ("11...", "1541.", "14441", "12343", ".100.")
