"""The settings that a ready-made part is built from. `templates/parts/` builds it."""

from dataclasses import dataclass
from typing import Literal

PartKind = Literal["BAND", "SHELL", "LINK", "HARDWARE"]


@dataclass(frozen=True)
class Design:
    """Lengths are in pixels. Each kind uses only some of these."""

    kind: PartKind
    form: str
    """Where a band or a shell is, such as WRISTS; or which link or hardware, such as CHAIN."""
    surface: str
    together: bool = False
    """One piece round both limbs, as they are in Idle."""
    shift: float = 0
    """Up the limb, from the usual place."""
    width: float = 1.5
    thickness: float = 0.375
    """Above the skin's outer layer."""
    coils: int = 3
    link_size: float = 2.25
    slack: float = 3
    side: str = "AUTO"
    hosts: tuple[str, ...] = ()
    """The names of the meshes that a link joins, or of the one that hardware sits on."""
