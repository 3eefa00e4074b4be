"""The places of the body that bands and shells go round."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.names import opposite
from ..model.transforms import compose
from .settings import Form
from .shapes import Solid

_APART = 0.03
"""Two legs touch, so what is round one overlaps what is round the other, and level faces would flicker."""


@dataclass(frozen=True, eq=False)
class Place(Form):
    region: str
    limb: str
    """`head`, `body`, or the right one of a pair."""
    low: float
    high: float
    """Heights on the resting figure."""

    @property
    def is_pair(self) -> bool:
        return self.limb.startswith("right")

    @property
    def limbs(self) -> list[str]:
        return [self.limb, opposite(self.limb)] if self.is_pair else [self.limb]


def set_apart(limb: str, solids: Sequence[Solid]) -> list[Solid]:
    """The solids on one limb of a pair, moved by a hair if they would flicker against those on the other."""
    return [solid.moved(compose((0, _APART, _APART))) if limb == "leftLeg" else solid for solid in solids]
