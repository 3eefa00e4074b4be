"""A short way to write one part of a starter."""

from enum import Enum

from ...model.material import from_hex
from ...parts.building import Entry
from ...parts.table import PART_KINDS
from .items import TINT


def part(form: Enum, *hosts: str, dyed: bool = False, colour: str = "", bone: str = "", **settings: object) -> Entry:
    """A part of this form as its button adds it, but for some settings. A `dyed` one is in the tint channel."""
    kind = next(kind for kind in PART_KINDS.values() if isinstance(form, kind.forms()))
    if (own := from_hex(colour)) is not None:
        settings |= {"use_colour": True, "colour": tuple(own.round(4).tolist())}
    return Entry(kind.usual(form, **settings), hosts, TINT if dyed else "", bone)
