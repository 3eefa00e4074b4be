"""What the artist sees of one choice among several."""

from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True, eq=False)
class Option:
    """The value of a member of an enum that is offered in Blender."""

    label: str
    help: str


def enum_items(choices: type[Enum]) -> list[tuple[str, str, str]]:
    """An enum of options as the items of a Blender property."""
    return [(choice.name, choice.value.label, choice.value.help) for choice in choices]
