"""The buttons of a project: making its file, and its release."""

import json
import os
import subprocess
from pathlib import Path

import bpy
from bpy.types import Scene

from ...model.errors import TiedUpError
from ...pack.io.scratch import temporary_folder
from ...pack.launch import own_command
from ...pack.project.project_file import FILE, create_project
from ...validation.framework import Finding, by_severity
from ..data.options import mod_path, resolved
from ..data.project import require_project
from ..data.saved import pack_settings
from .packs import pack_of
from .session import SESSION


def start_project(scene: Scene, folder: Path | None) -> Path:
    """Write the file from the scene's settings, in the folder of the `.blend` unless another is named."""
    if not bpy.data.filepath:
        raise TiedUpError(f"Save this file first, in the pack's folder. {FILE} goes beside it.")
    folder, settings = folder or Path(bpy.data.filepath).parent, pack_settings(pack_of(scene).scenes[0])
    stated: dict[str, object] = {
        name: getattr(settings, name) for name in ("namespace", "title", "creator", "constructor")
    }
    stated["targets"] = [] if settings.target == "AUTO" else [settings.target]
    for name in ("output", "extra_files"):
        typed = getattr(settings, name).strip() if settings.is_property_set(name) else ""
        path = Path(os.path.relpath(resolved(typed), folder)) if typed.startswith("//") else Path(typed)
        stated[name] = typed and path.as_posix()
    return create_project(folder, stated)


def release(replaces: bool) -> str:
    """Run `tiedup release` in another process, since a release is built from all the saved files."""
    project = require_project()
    options = [*(("--mod", jar) if (jar := mod_path()) else ()), *["--replace"] * replaces]
    with temporary_folder() as scratch:
        report = scratch / "report.json"
        command = own_command("release", "--report", str(report), *options)
        run = subprocess.run(command, cwd=project.folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if not report.exists():
            raise TiedUpError(f"The release could not run. {run.stderr.decode(errors='replace').strip()[-200:]}")
        outcome = json.loads(report.read_bytes())
    findings = by_severity(map(Finding.from_json, outcome["findings"]))
    SESSION.of_pack = [found.with_its_file() for found in findings]
    if not outcome["ok"]:
        raise TiedUpError(f"Nothing was released. {SESSION.of_pack[0].message}")
    changes = Path(outcome["files"][0])
    SESSION.installed = " ".join(
        [f"Released {project.version} to {changes.parent}.", *changes.read_text("utf-8-sig", "replace").splitlines()]
    )
    return SESSION.installed
