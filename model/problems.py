"""What is wrong with an asset, and where to look."""

from dataclasses import dataclass
from enum import StrEnum

from .fixes import Fix
from .mesh import Mesh
from .rule_ids import RuleId
from .transforms import Array


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, eq=False)
class Vertices:
    mesh: Mesh
    chosen: Array
    """(vertices,) True for those meant."""


@dataclass(frozen=True)
class Objects:
    names: tuple[str, ...]


@dataclass(frozen=True)
class Bones:
    rig: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class MaterialFaces:
    material: str


@dataclass(frozen=True)
class ClipKeys:
    rig: str
    clip: str
    bones: tuple[str, ...] = ()


Pointer = Vertices | Objects | Bones | MaterialFaces | ClipKeys
"""What Select shows. Rigs, clips and materials are named by their `source`."""


@dataclass(frozen=True)
class Moment:
    """One frame of one clip, numbered as in Blender."""

    rig: str
    clip: str
    frame: int


@dataclass(frozen=True)
class Problem:
    message: str
    """Names the thing, and what the player would see."""
    hint: str = ""
    """Says what to do."""
    select: Pointer | None = None
    fix: Fix | None = None
    severity: Severity | None = None
    """Only needed where it differs from the rule's usual one."""
    moment: Moment | None = None
    """Where Select goes in time, before it shows `select`."""


@dataclass(frozen=True)
class Remark:
    """A problem that only a reader or a writer can see, with the rule that it is reported under."""

    rule: RuleId
    problem: Problem
