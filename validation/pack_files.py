"""Checks on the files of a pack that belong to no asset."""

from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from ..formats import jsonfile
from ..formats.numbers import is_number
from ..model.errors import FormatError, TiedUpError
from ..model.game import layout, pack_paths
from ..model.game.fields import Json, lookup
from ..model.names import listed
from ..model.problems import Problem, Remark
from ..model.rule_ids import RuleId
from . import recipes
from .catalogue import finding
from .framework import WARNING, Finding

MCMETA_HINT = f'It must hold {{"pack": {{"pack_format": {layout.PACK_FORMAT}, "description": "..."}}}}.'
_GZIP = b"\x1f\x8b"


def check_extra_files(files: Mapping[str, bytes], data_driven: Container[str] = ()) -> list[Finding]:
    """What is wrong with the files that belong to no asset. `data_driven` holds the ids of the pack's items."""
    findings = check_dev_assets(files)
    misplaced: dict[str, str] = {}
    for path in files:
        if path.lower().endswith(".ogg"):
            problem = Problem(
                f"{path} can never play: a pack cannot add sounds to the mod.",
                "Leave it out, and use one of the mod's sounds or a minecraft: id.",
            )
            findings.append(finding(Remark(RuleId.SOUND_UNKNOWN, problem), file=path))
        elif place := pack_paths.misplacement(path):
            misplaced.setdefault(*place)
        else:
            findings += (finding(remark, file=path) for remark in _content_remarks(path, files, data_driven))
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


def _content_remarks(path: str, files: Mapping[str, bytes], data_driven: Container[str]) -> Iterator[Remark]:
    try:
        if path == layout.MCMETA:
            yield from (
                Remark(RuleId.PACK_MCMETA, problem)
                for problem in _mcmeta_problems(jsonfile.parse_object(files[path], path))
            )
        elif path.endswith((".json", ".mcmeta")):
            yield from _json_remarks(path, files[path], data_driven)
        elif path.endswith(layout.STRUCTURE.suffix):
            yield from _structure_remarks(path, files[path])
    except TiedUpError as error:
        yield unreadable(error, RuleId.PACK_MCMETA if path == layout.MCMETA else RuleId.PACK_JSON)


def _mcmeta_problems(meta: Json) -> Iterator[Problem]:
    version = lookup(meta, "pack.pack_format")
    if not is_number(version):
        yield Problem("pack.mcmeta has no number as pack.pack_format, so the game skips the pack.", MCMETA_HINT)
    elif not isinstance(lookup(meta, "pack.description"), str | list | dict):
        yield Problem("pack.mcmeta has no pack.description, so the game skips the pack.", MCMETA_HINT)
    elif version != layout.PACK_FORMAT:
        message = f"pack_format is {version}, so Minecraft 1.20.1 lists the pack as made for another version."
        yield Problem(message, f"Make it {layout.PACK_FORMAT}.", severity=WARNING)


def _json_remarks(path: str, data: bytes, data_driven: Container[str]) -> Iterator[Remark]:
    if recipe := layout.RECIPE.location(path):
        yield from recipe_remarks(jsonfile.parse_object(data, path), recipe.namespace, data_driven)
    elif layout.LANG.holds(path):
        entries = jsonfile.parse_object(data, path)
        if wrong := [key for key, text in entries.items() if not isinstance(text, str | int | float)]:
            message = f"In {path}, {listed(wrong)} must be text, or the game skips the file."
            yield Remark(RuleId.PACK_JSON, Problem(message, 'Each entry is like "item.mypack.cuffs": "Cuffs".'))
    else:
        jsonfile.parse(data, path)


def recipe_remarks(recipe: Json, namespace: str = "", data_driven: Container[str] = ()) -> Iterator[Remark]:
    yield from (Remark(RuleId.RECIPE_SHAPE, problem) for problem in recipes.shape_problems(recipe))
    yield from (
        Remark(RuleId.RECIPE_RESULT, problem) for problem in recipes.result_problems(recipe, namespace, data_driven)
    )


def _structure_remarks(path: str, data: bytes) -> Iterator[Remark]:
    if not data.startswith(_GZIP):
        message = f"{path} is not a compressed structure file, so the game cannot load it."
        yield Remark(
            RuleId.PACK_UNREADABLE, Problem(message, "Save the build with a structure block, and copy that file.")
        )
    elif pack_paths.replaces_a_structure(path):
        message = f"{path} replaces the mod's own {PurePosixPath(path).stem}, in newly generated terrain."
        yield Remark(RuleId.PACK_STRUCTURE, Problem(message, "If it should not, give it another name."))
