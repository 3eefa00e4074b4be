"""The files around a Bedrock model: its textures, its animations, and the models that it extends."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...formats import jsonfile
from ...formats.bedrock.document import PREFIX, Entry, entries_in, model_name, read_top
from ...model import limits
from ...model.errors import TiedUpError
from ...model.game.fields import Json, lookup
from ...pack.io.files import read_file
from ...pack.io.folders import contents_of
from ..model_folder import ModelFolder

_IMAGES = (".png", ".tga", ".jpg", ".jpeg")
_MODEL_FOLDERS = ("models", "geo", "geckolib")
_DEFINITIONS = {"entity": "minecraft:client_entity", "attachables": "minecraft:attachable"}


@dataclass(frozen=True)
class NeighbourFiles:
    model: Path
    """Absolute."""
    notes: list[str]

    @classmethod
    def of(cls, model: Path, notes: list[str]) -> "NeighbourFiles":
        return cls(model.parent.resolve() / model.name, notes)

    @cached_property
    def folder(self) -> ModelFolder:
        """The model's pack, which is the folder above `models`, or else the folder that the model is in."""
        return ModelFolder(self._pack or next(iter(self._model_folders), self.model).parent, self.notes)

    def _json_among(self, paths: Iterable[Path]) -> list[Path]:
        """A link to a file outside the model's pack is passed over."""
        return list(filter(self.folder.holds, _with_suffix(paths, (".json",))))

    @cached_property
    def _model_folders(self) -> list[Path]:
        return [folder for folder in self.model.parents if folder.name.lower() in _MODEL_FOLDERS]

    @cached_property
    def _pack(self) -> Path | None:
        """A Bedrock resource pack, or a mod's `assets/<namespace>`."""
        return next((folder.parent for folder in self._model_folders if (folder.parent / "textures").is_dir()), None)

    @cached_property
    def _pack_images(self) -> list[Path]:
        """The pack's pictures. Those in folders named like the model's come first."""
        images = _with_suffix(contents_of(self._pack / "textures"), _IMAGES) if self._pack else []
        folders = set(self.model.parent.parts)
        return sorted(images, key=lambda image: -len(folders.intersection(image.parent.parts)))

    @cached_property
    def _images_beside(self) -> list[Path]:
        return _with_suffix(self.model.parent.glob("*"), _IMAGES)

    @cached_property
    def _models_beside(self) -> list[Path]:
        return self._json_among(self.model.parent.glob("*"))

    def defining(self, identifier: str) -> list[Entry]:
        """The geometries of the nearest file that has this one."""
        in_pack = self._json_among(contents_of(self._model_folders[0])) if self._model_folders else []
        for path, data in _mentioning(dict.fromkeys(self._models_beside + in_pack), identifier):
            try:
                entries = entries_in(read_top(data, path.name))
            except TiedUpError:
                continue
            if any(entry.identifier == identifier for entry in entries):
                if path.parent != self.model.parent:
                    self.notes.append(f"Used the geometry {identifier} of {path}.")
                return entries
        return []

    def animation_file(self) -> Path | None:
        """The animation file with the model's name, beside it or in its pack's folder of animations."""
        folders = [home / "animations" for folder in self._model_folders for home in (folder.parent, folder)]
        in_pack = self._json_among(path for folder in folders if folder.is_dir() for path in contents_of(folder))
        return _named(self._models_beside + in_pack, [f"{model_name(self.model)}.animation"])

    def texture(self, identifier: str) -> Path | None:
        """The image that a geometry is drawn with."""
        names = [model_name(self.model), identifier.removeprefix(PREFIX)]
        declared = self._declared(identifier)
        alone = self._images_beside[0] if len(self._images_beside) == 1 and len(self._models_beside) <= 1 else None
        return (
            _named(self._images_beside, [*names, f"{names[0]}.geo", f"{names[0]}_texture"])
            or declared.get("default", next(iter(declared.values()), None))
            or _named(self._pack_images, names)
            or alone
        )

    def material_textures(self, identifier: str, materials: Iterable[str]) -> dict[str, Path]:
        """The images of those material instances and sprites that have one of their own."""
        declared, images = self._declared(identifier), self._images_beside + self._pack_images
        found = {
            name: declared.get(name) or _named(images, [f"{model_name(self.model)}_{name}", name]) for name in materials
        }
        return {name: path for name, path in found.items() if path}

    def _declared(self, identifier: str) -> dict[str, Path]:
        """The textures, by short name, of the first entity or attachable that uses a geometry."""
        if self._pack is None:
            return {}
        for description in _descriptions(self._pack, identifier):
            geometries, textures = description.get("geometry"), description.get("textures")
            if isinstance(geometries, dict) and isinstance(textures, dict) and identifier in geometries.values():
                images = {
                    image.relative_to(self._pack).as_posix().casefold(): image for image in reversed(self._pack_images)
                }
                found = {
                    name: images[key]
                    for name, path in textures.items()
                    for suffix in ("", *reversed(_IMAGES))
                    if (key := f"{path}{suffix}".casefold()) in images
                }
                # With several geometries, each usually shares its short name with its texture.
                own = next(name for name, geometry_id in geometries.items() if geometry_id == identifier)
                return found | {"default": found[own]} if own in found else found
        return {}


def existing(places: Iterable[Path]) -> Path | None:
    """The first path that is a file. `Path.is_file` would raise on a name that the system refuses."""
    return next(filter(os.path.isfile, places), None)


def _descriptions(pack: Path, identifier: str) -> Iterator[Json]:
    for folder, key in _DEFINITIONS.items():
        for _, data in _mentioning(_with_suffix(contents_of(pack / folder), (".json",)), identifier):
            try:
                description = lookup(jsonfile.parse(data), f"{key}.description")
            except TiedUpError:
                continue
            if isinstance(description, dict):
                yield description


def _with_suffix(paths: Iterable[Path], suffixes: tuple[str, ...]) -> list[Path]:
    """The paths with these suffixes, sorted by suffix and name. Dot files, which macOS leaves, do not count."""
    paths = islice(paths, limits.ARCHIVE_ENTRIES.most)  # a link to a folder may lead to the whole disk
    found = (path for path in paths if path.suffix.lower() in suffixes and not path.name.startswith("."))
    return sorted(found, key=lambda path: (suffixes.index(path.suffix.lower()), path))


def _named(images: list[Path], names: Iterable[str]) -> Path | None:
    return next((image for name in names for image in images if image.stem.casefold() == name.casefold()), None)


def _mentioning(paths: Iterable[Path], identifier: str) -> Iterator[tuple[Path, bytes]]:
    """The files that contain the identifier. One that cannot be read is skipped, since it may be unrelated."""
    for path in paths:
        try:
            data = read_file(path, limits.JSON_SIZE)
        except TiedUpError:
            continue
        if identifier.encode(errors="replace") in data:
            yield path, data
