"""What an import supplies for a model that comes without a definition."""

from dataclasses import replace

from ..model.asset import Asset
from ..model.game.fields import Json, defaults
from ..model.kinds import KINDS, Kind
from ..templates.seats import new_seat


def first_definition(kind: Kind, file_name: str) -> Json:
    """The defaults, with `Old Stool` as the name of `old_stool`."""
    words = ("".join(filter(str.isprintable, word)) for word in file_name.replace("_", " ").split())
    name = " ".join(word[0].upper() + word[1:] for word in words if word)
    return defaults(KINDS[kind].fields) | {"display_name": name or "Unnamed"}


def with_main_seat(furniture: Asset) -> Asset:
    seat = new_seat("main")
    definition = furniture.definition | {"seats": [{"id": seat.seat_id, "armature": seat.name}]}
    return replace(furniture, definition=definition, seats=(seat,))
