"""The tables of `tiedup.toml` that set fields on every item, or piece of furniture, whose id matches a pattern."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from ...model.errors import TiedUpError
from ...model.game.fields import COMPONENTS, SEAT_FIELDS, Field, Json, Type, merged, nested
from ...model.game.locations import Location, is_location
from ...model.game.regions import REGIONS
from ...model.kinds import KINDS, Kind
from ...model.names import near_miss

SECTIONS = {"items": Kind.ITEM, "furniture": Kind.FURNITURE}
EXAMPLE = '[items."*"]\nescape_difficulty = 7'
_OF_ONE_FILE = ("model", "translation_key", "icon", "animation_source")
"""These say which files an asset has, so only its `.blend` can set them."""


class SettingError(TiedUpError):
    """A fault in the file, with the keys that lead to it."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


@dataclass(frozen=True)
class FieldTable:
    section: str
    pattern: str
    values: Json
    """In the shape of a definition, except that `seats` is one object for all the seats."""

    def matches(self, kind: Kind, asset: Location) -> bool:
        name = str(asset) if ":" in self.pattern else asset.path
        return SECTIONS[self.section] is kind and fnmatchcase(name, self.pattern)


def read_tables(section: str, tables: object) -> Iterator[FieldTable]:
    """Raises SettingError for a field that the mod does not have, or a value that it does not take."""
    kind, advice = SECTIONS[section], f'Fields go under a pattern of ids, such as [{section}."*"].'
    known = {field.path: field for field in KINDS[kind].fields if not field.derived}
    for field in (field for field in SEAT_FIELDS if KINDS[kind].has_seats and not field.derived):
        known[f"seats.{field.path}"] = replace(field, path=f"seats.{field.path}")
    if not isinstance(tables, dict):
        raise SettingError(advice, section)
    for pattern, table in tables.items():
        if not isinstance(table, dict):
            raise SettingError(advice, section, pattern)
        values: Json = {}
        for keys, value in _leaves(table):
            try:
                values = merged(values, nested(path := ".".join(keys), _checked(path, value, known)))
            except TiedUpError as error:
                raise SettingError(str(error), section, pattern, *keys) from error
        yield FieldTable(section, pattern, values)


def _leaves(table: Json, *above: str) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, *above, key)
        else:
            yield (*above, key), value


def _checked(path: str, value: object, known: dict[str, Field]) -> object:
    from ...validation.definitions.field_rules import wanted  # slow to import

    if path in _OF_ONE_FILE and path in known:
        raise TiedUpError(f"{path} cannot be set here. Set it in the asset's own file.")
    if not (field := known.get(path)):
        return _component_field(path, value, known)
    if field.type is Type.REGIONS and isinstance(value, list):
        value = [str(name).upper() for name in value]
    elif field.type is Type.INTEGER and isinstance(value, float) and value.is_integer():
        value = int(value)
    is_id = field.type in (Type.LOCATION, Type.SOUND)
    right = wanted(field, value, REGIONS) or "an id such as namespace:name" * (is_id and not is_location(value))
    if right:
        raise TiedUpError(f"{path} is {json.dumps(value, ensure_ascii=False, default=str)[:60]}. It must be {right}.")
    return value


def _component_field(path: str, value: object, known: dict[str, Field]) -> object:
    """A component may be empty, or have fields that the mod does not document. Any other unknown path is refused."""
    names = [f"components.{name}" for name in COMPONENTS if any(key.startswith("components.") for key in known)]
    component = next((name for name in names if f"{path}.".startswith(f"{name}.")), "")
    siblings = [key.rpartition(".")[2] for key in known if key.startswith(f"{component}.")]
    if not component or near_miss(path.rpartition(".")[2], siblings, 0.75):
        nearest = near_miss(path, [*known, *names], 0)
        raise TiedUpError(f"There is no field {path!r}. The nearest is {nearest}.")
    if path == component and value != {}:
        raise TiedUpError(f"{path} must be a table. To add it with no fields, write {path} = {{}}.")
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise TiedUpError(f"{path} must be text, a number, true or false, or a list of those.") from error
    return value
