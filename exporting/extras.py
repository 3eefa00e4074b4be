"""The artist's folder of extra files: what Blender does not make, merged into the pack."""

from collections.abc import Mapping
from pathlib import Path

from ..formats import jsonfile
from ..model.errors import TiedUpError
from ..model.game import layout
from ..pack.files import open_files
from ..pack.ledger import source_name
from ..pack.source import EXTRAS_KEY, Built
from ..validation.catalogue import refusal
from ..validation.framework import Finding, fails
from ..validation.pack_files import check_extra_files


def build_extras(folder: Path, pack: Path) -> tuple[Built | None, list[Finding]]:
    """The folder's files, unless one has an error, and the findings about them."""
    try:
        if pack.resolve().is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(pack.resolve()):
            raise TiedUpError(f"The Extra Files folder {folder} and the pack {pack} must not lie inside each other.")
        key = f"{EXTRAS_KEY} {source_name(str(folder), pack)}"
        with open_files(folder) as files:
            contents = dict(files)
        findings = check_extra_files(contents)
        return None if fails(findings) else with_lang_apart(key, contents), findings
    except TiedUpError as error:
        return None, [refusal(error, file=str(folder))]


def with_lang_apart(key: str, files: Mapping[str, bytes]) -> Built:
    lang = {path: jsonfile.parse_object(data, path) for path, data in files.items() if layout.LANG.holds(path)}
    return Built(key, {path: data for path, data in files.items() if path not in lang}, lang, origin=EXTRAS_KEY)
