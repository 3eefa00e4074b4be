"""The artist's folder of extra files: what Blender does not make, merged into the pack."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ..formats import gson, jsonfile
from ..formats.metadata import without_metadata
from ..model.errors import TiedUpError
from ..model.game import layout, pack_paths
from ..model.problems import Problem, Remark
from ..model.rule_ids import RuleId
from ..pack.io.files import open_files
from ..pack.update.ledger import source_name
from ..pack.update.source import EXTRAS_KEY, Built
from ..validation.catalogue import finding, refusal
from ..validation.framework import NOTE, Finding, fails
from ..validation.pack.json_files import flaw_remarks
from ..validation.pack.pack_files import check_extra_files

_NOT_FOR_A_PACK = re.compile(
    r"(?:\.(?:blend[\d@]*|bbmodel|psd|psb|xcf|kra|ora|pdn|pxo|ase|aseprite|afphoto|afdesign|clip|spp|procreate"
    r"|bak|orig|swp|tmp|jar)|[~#])$",
    re.IGNORECASE,
)
"""Working files, which hold the artist's paths and layers, editors' backups, and mods. The game reads none of them."""


def build_extras(folder: Path, pack: Path) -> tuple[Built | None, list[Finding]]:
    """The folder's files, unless one has an error, and the findings about them."""
    try:
        if pack.resolve().is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(pack.resolve()):
            raise TiedUpError(f"The Extra Files folder {folder} and the pack {pack} must not lie inside each other.")
        key = f"{EXTRAS_KEY} {source_name(str(folder), pack)}"
        with open_files(folder, unwrap=False) as files:
            private = list(filter(_NOT_FOR_A_PACK.search, files))
            contents = {path: without_metadata(files[path]) for path in files if not _NOT_FOR_A_PACK.search(path)}
        findings = [_left_out(path) for path in private]
        for path, reading in list(_repairable(contents)):
            contents[path] = jsonfile.encode(reading.value)
            message = f"{reading.refusal or reading.doubt} The pack has it as standard JSON in UTF-8."
            problem = Problem(message, "Your own file is unchanged.", severity=NOTE)
            remarks = (Remark(RuleId.PACK_JSON, problem), *flaw_remarks(reading, path))
            findings += (finding(remark, file=path) for remark in remarks)
        findings += check_extra_files(contents)
        return None if fails(findings) else with_lang_apart(key, contents), findings
    except TiedUpError as error:
        return None, [refusal(error, file=str(folder))]


def _left_out(path: str) -> Finding:
    message = f"{path} is a working file, a backup or a mod, so it is left out of the pack."
    problem = Problem(message, "To ship it all the same, put it in a zip.", severity=NOTE)
    return finding(Remark(RuleId.PACK_FOLDER, problem), file=path)


def _repairable(files: Mapping[str, bytes]) -> Iterator[tuple[str, gson.Reading[object]]]:
    """The JSON files that the game would or might refuse as they are written, but whose meaning is plain."""
    for path, data in files.items():
        parser = None if pack_paths.misplacement(path) else layout.parser_of(path)
        with suppress(TiedUpError):  # the check reports those that cannot be repaired
            reading = gson.read(data, parser, path) if parser else gson.Reading(None)
            if reading.nulls and not reading.is_standard:  # to a lenient parser, a comma that ends a list is a null
                reading = gson.read(data, layout.Parser.STRICT, path)
            if reading.refusal or reading.doubt:
                yield path, reading


def with_lang_apart(key: str, files: Mapping[str, bytes]) -> Built:
    lang = {path: gson.lang_entries(data, path) for path, data in files.items() if layout.LANG.holds(path)}
    return Built(key, {path: data for path, data in files.items() if path not in lang}, lang, origin=EXTRAS_KEY)
