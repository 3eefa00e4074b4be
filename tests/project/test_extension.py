"""The built zip, installed: in the `bpy` module, and in the real program with its window."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import bpy
import pytest

from support import scenes
from support.paths import ROOT
from support.scenes import Pack

BLENDER = shutil.which(os.environ.get("BLENDER", "blender"))
needs_program = pytest.mark.skipif(not BLENDER, reason="no Blender program: set BLENDER, or put it on PATH")
needs_screen = pytest.mark.skipif(not shutil.which("xvfb-run"), reason="xvfb-run is not installed")

IN_THE_MODULE = """
import os, sys
sys.modules["tiedup_blender"] = None  # only the installed copy may serve
import bpy
ADDON = "bl_ext.user_default.tiedup_blender"
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
for _ in range(2):
    bpy.ops.preferences.addon_disable(module=ADDON)
    assert not dir(bpy.ops.tiedup)
    assert not hasattr(bpy.types.Scene, "tiedup") and not hasattr(bpy.types, "TIEDUP_PT_overview")
    hooks = [each for holder in bpy.app.handlers if isinstance(holder, list) for each in holder]
    assert not [each for each in hooks if "tiedup" in each.__module__]
    bpy.ops.preferences.addon_enable(module=ADDON)
bpy.ops.tiedup.new_item()
bpy.context.scene.tiedup.output = os.path.abspath("pack")
bpy.context.preferences.addons[ADDON].preferences.game_folder = os.path.abspath("game")
bpy.ops.tiedup.install()
sys.stdout.flush()
os._exit(0)
"""


def run(*command, cwd, check=True):
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(cwd / "resources")}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=400, check=False)
    assert "Traceback" not in done.stdout + done.stderr, done.stdout + done.stderr
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def zip_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    return Path(run(sys.executable, ROOT / "scripts" / "build_extension.py", "-o", folder, cwd=folder).stdout.strip())


@pytest.fixture(scope="module")
def program(zip_file, tmp_path_factory):
    """A folder in which the real program has the extension installed, and a function that runs it there."""
    folder = tmp_path_factory.mktemp("program")
    blender = Path(BLENDER).absolute()
    run(blender, "--command", "extension", "install-file", "-r", "user_default", "-e", zip_file, cwd=folder)
    return folder, lambda *arguments, before=(), check=True: run(*before, blender, *arguments, cwd=folder, check=check)


def test_the_package_and_the_extension_are_one_version_of_one_tree():
    project, manifest = (
        tomllib.loads((ROOT / name).read_text()) for name in ("pyproject.toml", "blender_manifest.toml")
    )
    assert manifest["version"] == project["project"]["version"]
    found = [path.parent for depth in ("", "*/", "*/*/", "*/*/*/") for path in ROOT.glob(f"{depth}__init__.py")]
    folders = {".".join(("tiedup_blender", *each.relative_to(ROOT).parts)) for each in found}
    ours = {name for name in folders if not name.startswith(("tiedup_blender.tests", "tiedup_blender.build"))}
    assert ours == set(project["tool"]["setuptools"]["packages"])


def test_blender_accepts_the_zip(zip_file, tmp_path):
    tool = next(Path(bpy.utils.resource_path("LOCAL")).glob("scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    assert "Success" in run(sys.executable, tool, "validate", zip_file, cwd=tmp_path).stdout


def test_it_installs_disables_and_enables_again_in_the_module(zip_file, tmp_path):
    (tmp_path / "game" / "mods").mkdir(parents=True)
    done = run(sys.executable, "-c", IN_THE_MODULE, zip_file, cwd=tmp_path)
    assert "Policy violation" not in done.stdout + done.stderr
    assert Pack(tmp_path / "game" / "resourcepacks" / "mypack").files == Pack(tmp_path / "pack").files
    assert Pack(tmp_path / "pack").definition()["display_name"] == "Wrist Cuffs"


@needs_program
def test_the_real_program_installs_from_the_index_and_then_updates(zip_file, tmp_path):
    def extension(*arguments):
        return run(Path(BLENDER).absolute(), "--online-mode", "--command", "extension", *arguments, cwd=tmp_path).stdout

    def installed():
        manifest = tmp_path / "resources" / "extensions" / "ours" / "tiedup_blender" / "blender_manifest.toml"
        return tomllib.loads(manifest.read_text())

    site = shutil.copytree(zip_file.parent, tmp_path / "site")
    extension("repo-add", "--clear-all", "--url", (site / "index.json").as_uri(), "ours")
    extension("install", "--sync", "--enable", "tiedup_blender")
    version = installed()["version"]
    assert version in run(Path(BLENDER).absolute(), "--command", "tiedup", "--version", cwd=tmp_path).stdout

    with zipfile.ZipFile(zip_file) as old, zipfile.ZipFile(site / "next.zip", "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, data.replace(f'\nversion = "{version}"'.encode(), b'\nversion = "99.0.0"'))
    index_of = runpy.run_path(str(ROOT / "scripts" / "build_extension.py"))["index_of"]
    (site / "index.json").write_text(json.dumps(index_of(installed() | {"version": "99.0.0"}, site / "next.zip")))
    extension("update", "--sync")
    assert installed()["version"] == "99.0.0"


@needs_program
def test_blender_command_gives_the_bytes_of_the_module(program, scene):
    folder, blender = program
    blender("--command", "tiedup", "new", "wrist_cuffs", "-o", "cuffs.blend")
    blender("--command", "tiedup", "export", "cuffs.blend", "-o", "pack", "--report", "report.json")
    bpy.ops.tiedup.new_item()
    assert Pack(folder / "pack").files == scenes.export().files
    assert json.loads((folder / "report.json").read_text())["files"] == list(Pack(folder / "pack").files)
    assert blender("--command", "tiedup", "check", "absent.blend", check=False).returncode == 2


@needs_program
@pytest.mark.parametrize("home", ["checkout", "installed"])
def test_batch_py_exports_the_open_file_with_the_right_status(program, home):
    folder, blender = program
    script = (
        ROOT / "batch.py" if home == "checkout" else next(folder.glob("resources/extensions/*/tiedup_blender/batch.py"))
    )
    batch = ("--python", script, "--")
    blender("-b", "--factory-startup", *batch, "new", "collar", "-o", f"{home}/collar.blend")
    blender("-b", *batch, "new", "blank", "-o", f"{home}/blank.blend")
    blender("-b", f"{home}/collar.blend", *batch, "export", "-o", f"{home}/pack")
    assert Pack(folder / home / "pack").definition()["regions"] == ["NECK"]
    assert blender("-b", *batch, "export", f"{home}/blank.blend", "-o", f"{home}/pack", check=False).returncode == 1


@needs_program
@needs_screen
@pytest.mark.parametrize(
    ("steps", "width", "height"),
    [
        ("first_item.py", "1280", "1080"),  # the tutorial must fit this height
        pytest.param("by_handles.py", "1100", "760", marks=pytest.mark.thorough),
        pytest.param("first_strokes.py", "1100", "760", marks=pytest.mark.thorough),
    ],
)
def test_by_mouse_and_keyboard_in_the_real_window(program, steps, width, height):
    folder, blender = program
    script = ("--python", ROOT / "tests" / "support" / steps, "--", folder)
    (folder / "outcome.json").unlink(missing_ok=True)
    screen = ("xvfb-run", "--auto-servernum", f"--server-args=-screen 0 {width}x{height}x24")
    blender("--enable-event-simulate", "--window-geometry", "0", "0", width, height, *script, before=screen)
    failure = json.loads((folder / "outcome.json").read_text())["failure"]
    assert failure is None, failure
