"""A costume's wings, which start between the shoulder blades and follow the trunk."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from ...model.transforms import placing
from ...surfaces.table import Surface
from .. import settings
from ..anchors import Host
from ..part import Built, Part
from ..settings import Form, Setting, setting
from ..shapes import Solid, box, on, paired
from ..support import Layer, Support

_ROOT = np.array([0.75, -2.25, 20])
_BACK = np.array([0.0, -1, 0])
_DRAWN_LENGTH = 14
"""The length at which one texel of a wing's outline is one pixel."""


@dataclass(frozen=True, eq=False)
class WingShape(Form):
    layers: tuple[tuple[float, tuple[tuple[int, int, int], ...]], ...]
    """For each layer its thickness, and its upright strips from the root outward: width, bottom and top."""


class WingForm(Enum):
    FEATHERED = WingShape(
        "Feathered",
        "Wings",
        Surface.FEATHER,
        (
            (0.5, ((2, -3, 1), (2, -5, 2), (2, -7, 4), (2, -9, 6), (2, -8, 7), (2, -6, 7), (2, -2, 6))),
            (1.25, ((2, -1, 2), (2, -2, 3), (2, -2, 5), (2, -1, 7), (2, 1, 8), (2, 3, 8), (1, 5, 7))),
        ),
        usual={"length": _DRAWN_LENGTH},
    )
    RIBBED = WingShape(
        "Ribbed",
        "Wings",
        Surface.LEATHER,
        (
            (0.25, ((2, -3, 1), (2, -2, 3), (2, -4, 5), (2, -2, 6), (2, -3, 6), (2, 0, 5), (2, -1, 3))),
            (1, ((2, 0, 2), (2, 2, 4), (1, 4, 6), (1, -6, 8), (3, 6, 7), (1, -5, 7), (3, 4, 6), (1, -3, 5))),
        ),
        usual={"length": _DRAWN_LENGTH},
    )


@dataclass(frozen=True, kw_only=True)
class Wings(Part):
    """Add a costume's wings, which follow the trunk"""

    layer, icon = Layer.FITTING, "MOD_MIRROR"

    form: WingForm = setting(WingForm.FEATHERED, Setting("Kind", "The shape of the wings"))
    length: float = settings.length()
    fold: float = setting(30.0, Setting("Fold", "Degrees by which they are swept back", 10, 80, "DEGREES"))

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        root = _ROOT + _BACK * (support.resting.heights(_ROOT[None], _BACK, ["torso"])[0] + 0.25)
        scale = self.length / _DRAWN_LENGTH
        there = placing(root, (0, 0, -self.fold)) @ np.diag([scale, 1, scale, 1])
        strips: list[Solid] = []
        for number, (thickness, layer) in enumerate(self.form.value.layers):
            starts = np.cumsum([0, *(width for width, _, _ in layer)]) - 0.1 * number
            for start, (width, bottom, top) in zip(starts, layer, strict=False):
                middle = (start + width / 2, 0, (bottom + top) / 2 + 0.1 * number)
                strips.append(box((width, thickness, top - bottom), middle).moved(there))
        return Built(paired(on("torso", strips)), regions=["WINGS"])
