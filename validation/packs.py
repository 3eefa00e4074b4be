"""Rules about a pack as a whole, and about its files that belong to no asset."""

from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from ..formats import jsonfile
from ..formats.numbers import is_number
from ..model.errors import FormatError, TiedUpError
from ..model.game import layout, pack_paths
from ..model.game.fields import Json, lookup
from ..model.names import listed
from ..model.problems import Problem, Remark
from . import (
    definitions,  # noqa: F401  (it declares sound.unknown)
    recipes,
)
from .framework import ERROR, EVERY_KIND, NOTE, RULES, WARNING, Finding, rule

# Only a reader or a writer of files can see these.
for _id, _severity, _summary in (
    ("glb.structure", (ERROR, WARNING), "A GLB is damaged, or has what the game's own validator reports"),
    ("pack.mcmeta", (ERROR, WARNING), "`pack.mcmeta` is absent or invalid; a warning for another `pack_format`"),
    ("pack.reference", ERROR, "A file is named and is not there"),
    ("pack.duplicate-id", (ERROR, NOTE), "Two assets have one id; a note when an export replaces another file's"),
    ("pack.json", ERROR, "A JSON file in the pack is broken"),
    ("pack.unreadable", ERROR, "A file cannot be read, or is past a limit"),
    ("pack.half", WARNING, "A definition is without its `assets/`, or a model is named by no definition"),
    ("pack.folder", WARNING, "A file is where the mod will not look"),
    ("pack.icon", WARNING, "There is no icon"),
    ("pack.lang", (WARNING, NOTE), "The name's key has no lang entry; a note for a biped asset with no key"),
    ("pack.dev-assets", WARNING, "A file is named like one of Epic Fight's, which may not be shipped"),
    ("pack.backup", WARNING, "A file that was in the export's way has been kept as a backup"),
    ("pack.structure", NOTE, "A structure replaces one of the mod's own"),
):
    rule(_id, _severity, _summary, kinds=EVERY_KIND, needs_model=False)

MCMETA_HINT = f'It must hold {{"pack": {{"pack_format": {layout.PACK_FORMAT}, "description": "..."}}}}.'
_GZIP = b"\x1f\x8b"


def check_extra_files(files: Mapping[str, bytes], data_driven: Container[str] = ()) -> list[Finding]:
    """What is wrong with files that belong to no asset. `data_driven` holds the ids of the pack's items."""
    findings = check_dev_assets(files)
    misplaced: dict[str, str] = {}
    for path in files:
        if path.lower().endswith(".ogg"):
            problem = Problem(
                f"{path} can never play: a pack cannot add sounds to the mod.",
                "Leave it out, and use one of the mod's sounds or a minecraft: id.",
            )
            findings.append(RULES["sound.unknown"].finding(problem, file=path))
        elif place := pack_paths.misplacement(path):
            misplaced.setdefault(*place)
        else:
            remarks = _content_remarks(path, files, data_driven)
            findings += (RULES[rule_id].finding(problem, file=path) for rule_id, problem in remarks)
    for path, hint in misplaced.items():
        findings.append(RULES["pack.folder"].finding(Problem(f"The game will not read {path}.", hint), file=path))
    return findings


def check_dev_assets(paths: Iterable[str]) -> list[Finding]:
    hint = "If it is Epic Fight's, leave it out. If it is your own work, give it another name."
    return [
        RULES["pack.dev-assets"].finding(
            Problem(f"{path} is named like one of Epic Fight's files, which may not be shipped.", hint), file=path
        )
        for path in filter(pack_paths.is_dev_asset, paths)
    ]


def unreadable(error: TiedUpError, rule_id: str) -> Remark:
    """A malformed file is its format's rule to report; any other failure is `pack.unreadable`."""
    return rule_id if isinstance(error, FormatError) else "pack.unreadable", Problem(str(error))


def _content_remarks(path: str, files: Mapping[str, bytes], data_driven: Container[str]) -> Iterator[Remark]:
    try:
        if path == layout.MCMETA:
            yield from (("pack.mcmeta", each) for each in _mcmeta_problems(jsonfile.parse_object(files[path], path)))
        elif path.endswith((".json", ".mcmeta")):
            yield from _json_remarks(path, files[path], data_driven)
        elif path.endswith(".nbt"):
            yield from _structure_remarks(path, files[path])
    except TiedUpError as error:
        yield unreadable(error, "pack.mcmeta" if path == layout.MCMETA else "pack.json")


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
    _, namespace, folder, *_ = *path.split("/"), "", ""  # a credits.json may lie at the top
    if folder == "recipes":
        yield from recipe_remarks(jsonfile.parse_object(data, path), namespace, data_driven)
    elif folder == "lang":
        entries = jsonfile.parse_object(data, path)
        if wrong := [key for key, text in entries.items() if not isinstance(text, str | int | float)]:
            message = f"In {path}, {listed(wrong)} must be text, or the game skips the file."
            yield "pack.json", Problem(message, 'Each entry is like "item.mypack.cuffs": "Cuffs".')
    else:
        jsonfile.parse(data, path)


def recipe_remarks(recipe: Json, namespace: str = "", data_driven: Container[str] = ()) -> Iterator[Remark]:
    yield from (("recipe.shape", problem) for problem in recipes.shape_problems(recipe))
    yield from (("recipe.result", problem) for problem in recipes.result_problems(recipe, namespace, data_driven))


def _structure_remarks(path: str, data: bytes) -> Iterator[Remark]:
    if not data.startswith(_GZIP):
        message = f"{path} is not a compressed structure file, so the game cannot load it."
        yield "pack.unreadable", Problem(message, "Save the build with a structure block, and copy that file.")
    elif pack_paths.replaces_a_structure(path):
        message = f"{path} replaces the mod's own {PurePosixPath(path).stem}, in newly generated terrain."
        yield "pack.structure", Problem(message, "If it should not, give it another name.")
