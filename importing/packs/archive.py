"""Checks on how a pack is zipped. The game opens a zip more strictly than any zip program does."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from ...model.game.layout import MCMETA
from ...model.names import counted
from ...model.problems import Problem, Remark
from ...model.rule_ids import RuleId
from ...pack.io.files import Files, Member
from ...validation.catalogue import finding
from ...validation.framework import Finding

_AGAIN = "Zip it again with your file manager, or import it and export to a name that ends in .zip."
_METHODS = {9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "XZ", 98: "PPMd"}


def packing_findings(files: Files, name: str) -> list[Finding]:
    """The faults of packing that we can read past, but the game cannot. `name` is that of the folder or the zip."""
    problems = () if files.members is None else _zip_problems(name, files.members)
    findings = [finding(Remark(RuleId.PACK_ZIP, problem), file=name) for problem in problems]
    if files.wrapper:
        problem = Problem(
            f"The whole pack is inside {files.wrapper}, so the game finds no pack.mcmeta and skips it.",
            "Zip or install what that folder holds, so that pack.mcmeta is at the top.",
        )
        findings.append(finding(Remark(RuleId.PACK_MCMETA, problem), file=MCMETA))
    return findings


def _zip_problems(name: str, members: Sequence[Member]) -> Iterator[Problem]:
    """A name that ends in .jar is accepted too, since Forge opens that as a mod."""
    if not name.endswith((".zip", ".jar")):
        meant = PurePosixPath(name).with_suffix(".zip")
        yield Problem(f"{name} does not end in lower-case .zip, so the game never lists it.", f"Rename it to {meant}.")
    if packed := [member for member in members if member.method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)]:
        method = _METHODS.get(packed[0].method, f"method {packed[0].method}")
        yield Problem(
            f"{_shown(packed[0])} is compressed with {method}, so the game cannot open {name} at all.",
            "Zip it again with Deflate.",
        )
    if foreign := [member for member in members if member.name.decode(errors="ignore").encode() != member.name]:
        yield Problem(
            f"The name {_shown(foreign[0])} is not UTF-8, so the game cannot open {name} at all.",
            "Give the file a name without accents, and zip it again.",
        )
    if lost := [member for member in members if member.path and re.search(rb"\\|//|(?:^|/)\./", member.name)]:
        cause = "backslashes" if b"\\" in lost[0].name else "an empty or . folder"
        yield Problem(
            f"{name} has {counted(len(lost), 'name')} with {cause}, such as {_shown(lost[0])}. The game never finds "
            "those files.",
            _AGAIN,
        )


def _shown(member: Member) -> str:
    return member.name.decode(errors="backslashreplace")
