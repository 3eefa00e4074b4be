"""An index of a pack's files while it is read: which belong to an asset, and which are only referred to."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

from ...formats import gson, jsonfile
from ...formats.glb.reader import Model, read_glb
from ...model.errors import TiedUpError
from ...model.game import layout
from ...model.game.atlas import Atlas
from ...model.game.fields import Json, lookup
from ...model.game.locations import Location, is_location
from ...model.game.recipes import RESULT
from ...model.names import near_miss
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...validation.pack.json_files import all_remarks
from ...validation.pack.sprites import atlas_of

_MOST_SUGGESTIONS = 200


class PackIndex:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.taken: set[str] = set()
        """The files that are part of an asset, and that an export of it would write again."""
        self.named: set[str] = set()
        """The files that a definition refers to, or was likely meant to."""
        self.name_keys: set[str] = set()
        """The lang entries that are an asset's name."""
        self.lost: list[str] = []
        """The reason for each file that exists but could not be read."""
        self.json_remarks: list[Remark] = []
        """Remarks on the syntax of the files that `take_json` has read."""
        self._models: dict[str, Model] = {}

    @cached_property
    def namespaces(self) -> set[str]:
        return {path.split("/")[1] for path in self.files if path.startswith(("assets/", "data/"))}

    @cached_property
    def has_assets(self) -> bool:
        return any(path.startswith("assets/") for path in self.files)

    @cached_property
    def lang(self) -> dict[str, Json]:
        return self._objects(layout.LANG)

    @cached_property
    def recipes(self) -> dict[str, Json]:
        return self._objects(layout.RECIPE)

    @cached_property
    def recipes_by_result(self) -> dict[str, str]:
        """The path of the first recipe that gives each item."""
        return {str(lookup(recipe, RESULT)): path for path, recipe in reversed(self.recipes.items())}

    @cached_property
    def clips(self) -> list[Location]:
        return list(filter(None, map(layout.CLIP.location, self.files)))

    @cached_property
    def atlas(self) -> Atlas:
        return atlas_of(self.files)

    def is_validated(self, path: str) -> bool:
        """An export overrides this for a GLB that it has just made from a validated asset."""
        return False

    def _objects(self, kind: layout.FileKind) -> dict[str, Json]:
        found = {path: self.object(path) for path in self.files if kind.holds(path)}
        return {path: value for path, value in found.items() if value is not None}

    def object(self, path: str) -> Json | None:
        """A JSON object; None if the file is absent or broken. A broken one is reported with the extra files."""
        with suppress(TiedUpError, KeyError):
            return dict(self._read(path).value)
        return None

    def take_json(self, path: str) -> gson.Reading[Json]:
        """Read a JSON object as part of an asset. Raises TiedUpError if nothing can be made of it."""
        self.taken.add(path)
        reading = self._read(path)
        self.json_remarks += all_remarks(reading, path)
        return reading

    def take_standard_json(self, path: str) -> bytes:
        """Like `take_json`, but returns the file as standard JSON."""
        reading = self.take_json(path)
        return self.files[path] if reading.is_standard else jsonfile.encode(reading.value)

    def _read(self, path: str) -> gson.Reading[Json]:
        return gson.read_object(self.files[path], layout.parser_of(path) or layout.Parser.UNKNOWN, path)

    def model(self, path: str) -> Model:
        """A GLB, read only once, since several definitions may share it."""
        if path not in self._models:
            self._models[path] = read_glb(self.files[path])
        return self._models[path]

    def lose(self, remark: Remark) -> Remark:
        """Record that a file could not be read, and return the remark that says why."""
        self.lost.append(remark.problem.message)
        return remark

    def missing(self, field: str, location: Location, path: str, effect: str) -> Remark:
        """The remark on a reference to a file that is not there."""
        folder, _, name = path.rpartition("/")
        same_name = (candidate for candidate in self.files if candidate.rpartition("/")[2].lower() == name.lower())
        beside = [
            candidate for candidate in self.files if candidate.startswith(folder + "/") and candidate not in self.taken
        ]
        names = {candidate.rpartition("/")[2]: candidate for candidate in beside[:_MOST_SUGGESTIONS]}
        meant = next(same_name, None) or names.get(near_miss(name, names, 0.7) or "")
        self.named.add(meant or path)
        hint = f"Correct {field} or add the file." + (f" The pack does have {meant}." if meant else "")
        return Remark(
            RuleId.PACK_REFERENCE, Problem(f"{field} is {location}, but the pack has no {path}, so {effect}.", hint)
        )


def location_in(value: object) -> Location | None:
    """None for anything but a well-formed location, since the definition's rules report the rest."""
    return Location.parse(str(value)) if is_location(value) else None
