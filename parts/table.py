"""The table of kinds. Operators, properties, menus and the manual's table are all made from it."""

from .kinds.band import Band
from .kinds.block import Block
from .kinds.hardware import Hardware
from .kinds.hold import Hold
from .kinds.link import Link
from .kinds.shell import Shell
from .kinds.strap import Strap
from .kinds.tail import Tail
from .kinds.wings import Wings
from .part import Part

# Saved files number these by their order, so a new one goes last.
_ROWS = (Band, Shell, Link, Hardware, Strap, Block, Tail, Wings, Hold)

PART_KINDS: dict[str, type[Part]] = {kind.name().upper(): kind for kind in _ROWS}
