"""`tiedup lang`: one file for a translator, with the names that a language still lacks."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..exporting.options import Options
from ..formats import gson
from ..model.errors import TiedUpError
from ..model.game import layout
from ..model.game.locations import Location, slug
from ..model.names import counted
from ..pack.io import disk
from ..pack.project.project_file import FILE, Project
from ..validation.framework import ERROR
from ..validation.pack.pack_files import language_problems
from .fresh_packs import build_once
from .pool import Pool
from .report import Report

_MOST_TRIES = 20


def add_missing_names(typed: str, project: Project, options: Options, pool: Pool, report: Report) -> None:
    """A name that the file or any `.blend` has translated is left as it is."""
    if not project.extra_files:
        raise TiedUpError(
            f"Translations go among the Extra Files. Make a folder, and name it as extra_files in {FILE}."
        )
    project.require_inputs()
    code, folder = slug(typed), project.path(project.extra_files)
    meta = {layout.MCMETA: disk.read_if_there(folder / layout.MCMETA) or b"{}"}
    for problem in language_problems(code, "its file", meta):
        raise TiedUpError(f"{problem.message} {problem.hint}")
    pack = build_once(project, options, pool)
    report.refusals += pack.report.refusals
    report.findings += [found for found in pack.report.findings if found.severity is ERROR]
    for english in filter(None, map(layout.LANG.location, sorted(pack.files))):
        if english.path == layout.DEFAULT_LANGUAGE:
            path = layout.LANG.path(Location(english.namespace, code))
            names = gson.lang_entries(pack.files[layout.LANG.path(english)], str(english))
            translated = gson.lang_entries(pack.files.get(path, b"{}"), path)
            report.summary.append(
                add_entries(folder / path, {key: names[key] for key in names if key not in translated})
            )
    if not report.summary and not report.findings and not report.refusals:
        raise TiedUpError(f"The project in {project.folder} has no names to translate.")


def add_entries(file: Path, names: Mapping[str, str]) -> str:
    """The new entries go at the top, and every byte that was there stays, comments included."""
    old = disk.read_if_there(file) or b"{}\n"
    entries = gson.lang_entries(old, str(file))
    if not (missing := {key: name for key, name in names.items() if key not in entries}):
        return f"No name is missing from {file}."
    lines = json.dumps(missing, indent=2, ensure_ascii=False)[1:-2] + ("," if entries else "\n")
    added = lines.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()
    for brace in list(re.finditer(rb"\{", old))[:_MOST_TRIES]:  # the first may be in a comment
        new = old[: brace.end()] + added + old[brace.end() :]
        with suppress(TiedUpError):
            if gson.lang_entries(new, str(file)) == missing | entries:
                disk.save(file, new)
                return f"Added {counted(len(missing), 'name')}, in English, at the top of {file}."
    raise TiedUpError(f"Nothing can be added to {file}. Save it again as UTF-8.")
