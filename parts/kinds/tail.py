"""A costume's tail, which starts at the small of the back and follows the trunk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from ...model.transforms import Array
from ...surfaces.table import Surface
from .. import settings
from ..anchors import Anchor, Host, Side, facing
from ..part import Built, Part
from ..settings import Form, Setting, setting
from ..shapes import SQUARE, sweep
from ..support import Layer, Support

_ROOT = np.array([0, -2.25, 13.25])
_BACK = np.array([0.0, -1, 0])


@dataclass(frozen=True, eq=False)
class TailShape(Form):
    stations: tuple[tuple[float, float], ...]
    """From the root to the tip: the share of its length, and its girth there as a share of its width."""


class TailForm(Enum):
    BUSHY = TailShape(
        "Bushy",
        "Tail",
        Surface.FUR,
        ((0, 0.45), (0.15, 0.5), (0.4, 1), (0.75, 1), (1, 0.4)),
        usual={"width": 4, "length": 12},
    )
    THIN = TailShape(
        "Thin",
        "Tail",
        Surface.FUR,
        ((0, 1), (0.2, 1), (0.4, 1), (0.6, 1), (0.8, 1), (1, 0.8)),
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
        shares, girths = np.array(self.form.value.stations).T
        steps = self._heading((shares[1:] + shares[:-1]) / 2) * np.diff(shares)[:, None] * self.length
        path, along = root + np.vstack([(0, 0, 0), steps.cumsum(0)]), self._heading(shares)
        along[0] = _BACK  # so that its root lies flat on the back
        across = np.tile((1.0, 0, 0), (len(path), 1))
        size = girths[:, None] * self.width
        tail = sweep(SQUARE, path, across * size, np.cross(along, across) * size)
        tip = Anchor(Side.BOTTOM, facing(path[-1], along[-1], np.cross(along[-1], across[0])), {"torso": 1}, (1, 1))
        return Built([replace(tail, weights={"torso": 1})], [tip], regions=["TAIL"])

    def _heading(self, shares: Array) -> Array:
        """(shares, 3): the way that it runs at each share of its length."""
        rise = np.radians(self.curl * shares - self.droop)
        return np.column_stack([np.zeros(len(shares)), -np.cos(rise), np.sin(rise)])
