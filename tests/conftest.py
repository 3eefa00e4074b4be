"""Real Blender for the tests that ask for it, and Khronos's verdict on every GLB that any test exports."""

import hashlib
import importlib
import json
import os
import shutil
import sys
import tempfile

import pytest

import tiedup_blender
from support import khronos
from support.paths import ROOT
from tiedup_blender.validation.framework import Finding

# Before bpy is imported, here or in a child process: the tests must not touch the developer's own Blender.
RESOURCES = os.environ["BLENDER_USER_RESOURCES"] = tempfile.mkdtemp(prefix="tiedup-tests-")
# Without their bytecode, each child process would spend a second compiling numpy and the add-on again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
WITH_BLENDER = ("scene", "operators", "panels", "cli", "project")
"""The folders whose tests may load Blender."""


def _uses_blender(path):
    return path.relative_to(ROOT / "tests").parts[0] in WITH_BLENDER


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the wide and slow sweeps")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("thorough"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("thorough")])
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


def pytest_pycollect_makemodule(module_path):
    if _uses_blender(module_path):
        importlib.import_module("bpy")  # bmesh and mathutils exist only once it is loaded


@pytest.fixture(scope="session")
def registered():
    tiedup_blender.register()
    return importlib.import_module("bpy")


@pytest.fixture(autouse=True)
def _home_of_its_own(tmp_path, monkeypatch):
    """An unsaved file exports into the home folder, and games are looked for there. Windows goes by other names."""
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


@pytest.fixture
def scene(registered, request, tmp_path, monkeypatch):
    """An empty file, with the add-on registered, in a folder of its own."""
    assert _uses_blender(request.path), "a test of the core must not need Blender"
    monkeypatch.chdir(tmp_path)
    registered.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return registered.context.scene


@pytest.fixture
def preferences(scene, registered, tmp_path):
    """Blender keeps preferences only for what is in its list of enabled add-ons."""
    (tmp_path / "game/saves/world").mkdir(parents=True)
    name = importlib.import_module("tiedup_blender.scene.data.preferences").ADDON
    addons = registered.context.preferences.addons
    addons.new().module = name
    addons[name].preferences.game_folder = str(tmp_path / "game")
    yield addons[name].preferences
    addons.remove(addons[name])


@pytest.fixture(scope="session")
def exported_glbs():
    """Judged together at the end, since starting the validator costs more than running it."""
    found = {}
    yield found
    if khronos.AVAILABLE and found:
        assert khronos.complaints({name: data for data, name in found.items()}) == {}


@pytest.fixture(autouse=True)
def _gather_glbs(request, tmp_path, exported_glbs):
    """A ledger tells the export's own files from those that a test has made or damaged."""
    yield
    for ledger in tmp_path.rglob(".tiedup/ledger.json"):
        text = ledger.read_text(errors="replace") if ledger.is_file() else ""
        for file in ledger.parent.parent.rglob("*.glb"):
            if file.is_file() and json.dumps(hashlib.sha256(data := file.read_bytes()).hexdigest()) in text:
                exported_glbs[data] = f"{request.node.nodeid} {file.name} {len(exported_glbs)}"


@pytest.fixture(autouse=True)
def _prove_that_rules_fire(request, monkeypatch):
    """A test marked `fires` fails unless each of those rules gave a finding while it ran."""
    claimed = {rule for mark in request.node.iter_markers("fires") for rule in mark.args}
    fired, make = set(), Finding.__init__

    def noting(finding, *arguments, **named):
        make(finding, *arguments, **named)
        fired.add(finding.rule)

    if claimed:
        monkeypatch.setattr(Finding, "__init__", noting)
    yield
    assert claimed <= fired


def pytest_sessionfinish(session, exitstatus):
    session.config.exit_status = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    shutil.rmtree(RESOURCES, ignore_errors=True)
    # bpy can crash or hang while the interpreter shuts down, after every test has passed.
    if "bpy" in sys.modules and not hasattr(config, "workerinput"):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(getattr(config, "exit_status", 1))
