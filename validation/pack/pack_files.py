"""Checks on the files of a pack that belong to no asset."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import cast

from ...formats import gson, jsonfile, pictures
from ...formats.glb.materials import png_texture
from ...formats.metadata import PNG_SIGNATURE
from ...formats.numbers import is_number
from ...model.errors import FormatError, TiedUpError
from ...model.game import layout, pack_paths
from ...model.game.atlas import Atlas
from ...model.game.fields import Json, lookup
from ...model.game.languages import LANGUAGES
from ...model.game.layout import Parser
from ...model.game.locations import BUILT_IN_NAMESPACES, Location
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ..catalogue import finding
from ..definitions import recipes
from ..framework import NOTE, WARNING, Finding
from . import models, sprites
from .content import content_remarks
from .json_files import all_remarks, syntax_rule, without_echoes

MCMETA_HINT = f'It must hold {{"pack": {{"pack_format": {layout.PACK_FORMAT}, "description": "..."}}}}.'
_COMPOUND = b"\x0a"
_LARGEST_STRUCTURE = 64 * 1024 * 1024
_TEXT_COMPONENT_KEYS = ("text", "translate", "score", "selector", "keybind", "nbt")


@dataclass
class _Pack:
    """What the checks of one file need to know of the others."""

    files: Mapping[str, bytes]
    data_driven: Collection[str]
    is_whole: bool
    """Whether `files` are all of the pack's, so that one which is named and not there is missing."""

    @cached_property
    def atlas(self) -> Atlas:
        return sprites.atlas_of(self.files)

    @cached_property
    def own_namespaces(self) -> set[str]:
        """Those of the pack's items and furniture. Any other may be a mod's, whose files the pack replaces."""
        return {Location.parse(name).namespace for name in self.data_driven} - set(BUILT_IN_NAMESPACES)

    @cached_property
    def replacement_sounds(self) -> set[str]:
        """The files that the pack gives to the sounds of Minecraft or a mod."""
        names = []
        for path in filter(layout.is_sound_list, self.files):
            with suppress(TiedUpError):
                events = gson.read_object(self.files[path], Parser.STRICT, path).value
                for event in () if path.split("/")[1] in self.own_namespaces else events.values():
                    sounds = lookup(event, "sounds")
                    names += [lookup(sound, "name") or sound for sound in sounds] if isinstance(sounds, list) else []
        return {layout.SOUND.path(Location.parse(name)) for name in names if isinstance(name, str)}

    def sprite_size(self, path: str) -> tuple[int, int] | None:
        """None unless this is a picture that is stitched."""
        texture = layout.TEXTURE.location(path)
        with suppress(TiedUpError):
            if texture and path in self.files and self.atlas.holds(texture):
                return pictures.size_in_game(self.files[path])
        return None


def check_extra_files(
    files: Mapping[str, bytes], data_driven: Collection[str] = (), whole_pack: Mapping[str, bytes] | None = None
) -> list[Finding]:
    """What is wrong with the files that belong to no asset.

    `data_driven` holds the ids of the pack's items and furniture."""
    pack = _Pack(files if whole_pack is None else whole_pack, data_driven, whole_pack is not None)
    findings = check_dev_assets(files)
    misplaced: dict[str, str] = {}
    for path in files:
        if jsonfile.SURROGATE.search(path):
            shown = path.encode(errors="backslashreplace").decode()
            problem = Problem(f"The name {shown} is not UTF-8, so the game could not open a zip of it.", "Rename it.")
            findings.append(finding(Remark(RuleId.PACK_ZIP, problem), file=shown))
        elif place := pack_paths.misplacement(path):
            misplaced.setdefault(*place)
        else:
            findings += _check_content(path, files[path], pack)
    for path, hint in misplaced.items():
        findings.append(
            finding(Remark(RuleId.PACK_FOLDER, Problem(f"The game will not read {path}.", hint)), file=path)
        )
    return findings


def check_dev_assets(paths: Iterable[str]) -> list[Finding]:
    hint = "If it is Epic Fight's, leave it out. If it is your own work, give it another name."
    return [
        finding(
            Remark(
                RuleId.PACK_DEV_ASSETS,
                Problem(f"{path} is named like one of Epic Fight's files, which may not be shipped.", hint),
            ),
            file=path,
        )
        for path in filter(pack_paths.is_dev_asset, paths)
    ]


def unreadable(error: TiedUpError, format_rule: RuleId) -> Remark:
    """A malformed file is reported under its format's rule, and any other failure under `pack.unreadable`."""
    return Remark(format_rule if isinstance(error, FormatError) else RuleId.PACK_UNREADABLE, Problem(str(error)))


def _check_content(path: str, data: bytes, pack: _Pack) -> list[Finding]:
    def findings_of(remarks: Iterable[Remark]) -> list[Finding]:
        return [finding(remark, file=path) for remark in remarks]

    try:
        if parser := layout.parser_of(path):
            reading = gson.read(data, parser, path)
            remarks = [*all_remarks(reading, path), *_json_remarks(path, data, cast(Json, reading.value), pack)]
            return without_echoes(findings_of(remarks))
        if path.endswith(layout.TEXTURE.suffix):
            return findings_of(_texture_remarks(path, data, pack))
        if sound := layout.SOUND.location(path):
            return findings_of(_sound_remarks(sound, data, pack))
        if path.endswith(layout.STRUCTURE.suffix):
            return findings_of(_structure_remarks(path, data))
        if path.endswith((".json", ".mcmeta")):  # for people or for other tools
            jsonfile.parse(data, path)
        return []
    except TiedUpError as error:
        return findings_of([unreadable(error, syntax_rule(path))])


def _remarks(rule: RuleId, problems: Iterable[Problem]) -> Iterator[Remark]:
    return (Remark(rule, problem) for problem in problems)


def _json_remarks(path: str, data: bytes, value: Json, pack: _Pack) -> Iterator[Remark]:
    kind = layout.kind_of(path)
    if not kind or (kind.suffix and kind.parser is not Parser.UNKNOWN):  # a predicate, for one, may be a list
        jsonfile.require_object(value, path)
    if path == layout.MCMETA:
        yield from _remarks(RuleId.PACK_MCMETA, _mcmeta_problems(value))
    elif recipe := layout.RECIPE.location(path):
        yield from recipe_remarks(value, pack.data_driven)
        if not any(recipes.shape_problems(value)):
            yield from _remarks(
                RuleId.RECIPE_INGREDIENT, recipes.ingredient_problems(value, pack.own_namespaces, pack.files)
            )
        yield from _remarks(RuleId.PACK_ID, recipes.skipped_id_problems(recipe))
    elif language := layout.LANG.location(path):
        gson.lang_entries(data, path)
        yield from _remarks(RuleId.PACK_LANG, language_problems(language.path, path, pack.files))
    elif kind is layout.ITEM_MODEL:
        yield from _remarks(RuleId.PACK_MODEL, models.refusal_problems(value, path))
        yield from _remarks(RuleId.PACK_TEXTURE, sprites.stitching_problems(value, path, pack.atlas, pack.files))
    elif kind is layout.TEXTURE_META:
        size = pack.sprite_size(path.removesuffix(".mcmeta"))
        yield from _remarks(RuleId.PACK_TEXTURE, sprites.animation_problems(value, path, size))
    elif pack.is_whole:
        yield from content_remarks(path, value, pack.files)


def _mcmeta_problems(meta: Json) -> Iterator[Problem]:
    version = lookup(meta, "pack.pack_format")
    if not is_number(version):
        yield Problem("pack.mcmeta has no number as pack.pack_format, so the game skips the pack.", MCMETA_HINT)
    elif not _is_text_component(lookup(meta, "pack.description")):
        yield Problem("pack.mcmeta has no text as pack.description, so the game skips the pack.", MCMETA_HINT)
    elif version != layout.PACK_FORMAT:
        message = f"pack_format is {version}, so Minecraft 1.20.1 lists the pack as made for another version."
        yield Problem(message, f"Make it {layout.PACK_FORMAT}.", severity=WARNING)


def _is_text_component(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_is_text_component, value))
    if isinstance(value, dict):
        has_content = any(value.get(key) is not None for key in _TEXT_COMPONENT_KEYS)
        return has_content and _is_text_component(value.get("extra", ""))
    return value is not None


def language_problems(code: str, path: str, files: Mapping[str, bytes]) -> Iterator[Problem]:
    declared = None
    with suppress(TiedUpError, KeyError):
        declared = lookup(gson.read(files[layout.MCMETA], Parser.STRICT, layout.MCMETA).value, "language")
    if code not in LANGUAGES and not (isinstance(declared, dict) and code in declared):
        language, _, region = code.replace("-", "_").partition("_")
        likely = (f"{language}_{region}", f"{language}_{language}", f"{language}_us")
        alike = (known for known in sorted(LANGUAGES) if known.startswith(f"{language}_"))
        alike_by_region = (known for known in sorted(LANGUAGES) if known.endswith(f"_{region or language}"))
        meant = next((known for known in (*likely, *alike, *alike_by_region) if known in LANGUAGES), "fr_fr")
        yield Problem(
            f"Minecraft has no language {code}, so {path} never loads.",
            f"Use a code such as {meant}, or declare this one under language in pack.mcmeta.",
        )


def recipe_remarks(recipe: Json, data_driven: Collection[str] = ()) -> Iterator[Remark]:
    namespaces = {Location.parse(name).namespace for name in data_driven}
    yield from _remarks(RuleId.RECIPE_SHAPE, recipes.shape_problems(recipe, namespaces))
    yield from _remarks(RuleId.RECIPE_RESULT, recipes.result_problems(recipe, data_driven))


def _texture_remarks(path: str, data: bytes, pack: _Pack) -> Iterator[Remark]:
    hint = "Save it again as a PNG."
    try:
        png_texture(data)
    except TiedUpError as error:
        if not pictures.loads_in_game(data):
            yield Remark(RuleId.PACK_UNREADABLE, Problem(f"{path} cannot be read. {error}", hint))
            return
        fault = "has a wrong checksum" if data.startswith(PNG_SIGNATURE) else "is not a PNG inside"
        message = f"{path} {fault}. Minecraft 1.20.1 loads it all the same, but other programs may not."
        yield Remark(RuleId.PACK_TEXTURE, Problem(message, hint, severity=NOTE))
    if size := pack.sprite_size(path):
        # The frames of an animation, and the sheet of a model made of cubes, have no reason to be square.
        is_plain_icon = "/textures/item/" in path and f"{path}.mcmeta" not in pack.files
        yield from _remarks(RuleId.PACK_TEXTURE, sprites.size_problems(path, *size, is_plain_icon))


def _sound_remarks(sound: Location, data: bytes, pack: _Pack) -> Iterator[Remark]:
    path = layout.SOUND.path(sound)
    if sound.namespace in pack.own_namespaces and path not in pack.replacement_sounds:
        message = f"{path} can never play: a pack can replace a sound, but cannot add one to the mod."
        hint = "Leave it out, and use one of the mod's sounds or a minecraft: id."
        yield Remark(RuleId.SOUND_UNKNOWN, Problem(message, hint))
    elif not data.startswith(b"OggS"):
        message = f"{path} is not an Ogg file inside, so it can never play."
        yield Remark(RuleId.SOUND_UNKNOWN, Problem(message, "Convert it to Ogg Vorbis; a new name is not enough."))


def _is_structure(data: bytes) -> bool:
    """Whether it is whole, and unpacks to one compound of NBT. Only so much is unpacked as a structure could be."""
    stream = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        start = stream.decompress(data, _LARGEST_STRUCTURE)
    except zlib.error:
        return False
    return start.startswith(_COMPOUND) and (stream.eof or bool(stream.unconsumed_tail))


def _structure_remarks(path: str, data: bytes) -> Iterator[Remark]:
    if not _is_structure(data):
        message = f"{path} is not a whole, compressed structure file, so the game cannot load it."
        yield Remark(
            RuleId.PACK_UNREADABLE, Problem(message, "Save the build with a structure block, and copy that file.")
        )
    elif pack_paths.replaces_a_structure(path):
        message = f"{path} replaces the mod's own {PurePosixPath(path).stem}, in newly generated terrain."
        yield Remark(RuleId.PACK_STRUCTURE, Problem(message, "If it should not, give it another name."))
