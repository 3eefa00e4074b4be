"""How a kind of part declares its settings, and the settings that several kinds share.

Each setting is a field of the kind's dataclass. Its property, its control and its line in the manual come from it.
Kinds that have a setting of one name share one property, so they must declare it alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, TypeVar

from ..model.options import Option
from ..surfaces.table import Surface
from .anchors import Side

T = TypeVar("T")
Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    low: float = 0
    high: float = 1
    unit: Literal["PIXEL", "DEGREES", "COLOUR", "FACTOR"] = "PIXEL"
    flags: type[Enum] | None = None
    """The choices, if the value is a set of them."""
    step: float = 0.25
    """What its handle snaps to. Each length or count has one in the viewport, unless this is 0."""


def setting(default: T, declared: Setting) -> T:
    """A field of a kind. Its default is also what parts that were saved before the setting existed get."""
    return field(default=default, metadata={"setting": declared})


@dataclass(frozen=True, eq=False)
class Form(Option):
    """One row of a kind's menu: a place for a band, or a sort of link. Its `help` is the name of the new object.

    Saved files number the forms of a kind by their order, so a new one goes last."""

    surface: Surface
    usual: Mapping[str, object] = field(default_factory=dict, kw_only=True)
    """The settings that a new part of this form has, where they are not the defaults."""

    @property
    def object_name(self) -> str:
        return self.help


class Half(Enum):
    WHOLE = Option("Whole", "In one piece")
    FIXED = Option("Fixed", "The lower half of a board with holes, or the back of a clasp")
    OPENING = Option("Opening", "The upper half of a board with holes, or the front of a clasp")


def half() -> Half:
    return setting(Half.WHOLE, Setting("Half", "Which piece it is, if it is split so that it can open"))


def slack() -> float:
    return setting(
        3.0, Setting("Slack", "How much longer it is than the straight way. 0 pulls it taut", 0, 24, step=0.5)
    )


def width() -> float:
    return setting(1.5, Setting("Width", "From edge to edge", 0.5, 8))


def thickness() -> float:
    return setting(0.375, Setting("Thickness", "How far it stands above what it lies on", 0.125, 3, step=0.125))


def shift() -> float:
    return setting(0.0, Setting("Shift", "How far it is from its usual place: up the limb, or else outward", -12, 12))


def extend() -> float:
    return setting(0.0, Setting("Extend", "How much further it reaches at its open ends", -8, 8))


def length() -> float:
    return setting(10.0, Setting("Length", "From where it is fixed to its free end", 2, 48, step=0.5))


def together() -> bool:
    return setting(False, Setting("Round Both", "One piece round both limbs, as they are in Idle"))


def mirror() -> bool:
    return setting(False, Setting("Mirror", "Add its mirror image on the other side"))


def side() -> Side:
    return setting(Side.AUTO, Setting("Side", "Where on the other part it is fixed"))
