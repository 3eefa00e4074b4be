"""The manual and the tree keep to what the code says."""

import ast
import re
import runpy
import subprocess
import sys

import pytest

from support.mistakes import MISTAKES
from support.paths import ROOT
from tiedup_blender.model.rule_ids import RuleId
from tiedup_blender.validation.catalogue import RULES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script(name):
    return runpy.run_path(str(ROOT / "scripts" / name))


@pytest.mark.usefixtures("scene")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert script("generate_docs.py")["regenerated"](text) == text, "run scripts/generate_docs.py"


def test_each_generated_table_stands_once():
    names = re.findall(r"<!-- generated: ([\w-]+) -->", "".join(page.read_text(encoding="utf-8") for page in PAGES))
    assert sorted(names) == sorted(script("generate_docs.py")["TABLES"])


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def leads_somewhere(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_rule_is_proved_to_fire():
    """Each row of MISTAKES is a test, and `conftest` holds each `fires` mark to what its test really found."""
    nodes = (node for path in (ROOT / "tests").rglob("test_*.py") for node in ast.walk(ast.parse(path.read_bytes())))
    marks = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "pytest.mark.fires"]
    proved = {rule.value for mark in marks for rule in mark.args} | {mistake.rule for mistake in MISTAKES.values()}
    assert proved == set(RULES)


def test_every_id_that_a_reader_may_report_is_a_rule():
    assert set(RuleId) <= set(RULES)


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ({"model/a.py": "def f():\n    import bpy\n"}, "model/a.py:2: model/ must not import bpy"),
        ({"pack/a.py": "from ..exporting import b", "exporting/b.py": ""}, "pack/ must not import exporting/b"),
        ({"scene/write/a.py": "from ..edit.b import c", "scene/edit/b.py": ""}, "must not import scene/edit/b"),
        ({"cli/a.py": "from mathutils import Matrix\ndef f():\n    import bpy"}, "cli/ must not import mathutils"),
        ({"model/a.py": "import tiedup_blender.model"}, "model/ must not import tiedup_blender"),
        ({"model/a.py": "from . import b", "model/b.py": "def f():\n    from .a import c"}, "in a circle"),
        ({"new/__init__.py": ""}, "not one of LAYERS"),
    ],
)
def test_the_import_check_sees_each_kind_of_breach(tmp_path, sources, expected):
    for name, text in sources.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name.partition("/")[0] / "__init__.py").touch()
        (tmp_path / name).write_text(text)
    (breach,) = script("check_imports.py")["breaches"](tmp_path)
    assert expected in breach


def test_the_tests_of_the_core_do_not_load_blender():
    folders = [ROOT / "tests" / name for name in script("check_imports.py")["CORE"]]
    code = (
        "import sys, pytest; sys.modules['bpy'] = None; sys.exit(pytest.main(['--collect-only', '-n0', *sys.argv[1:]]))"
    )
    done = subprocess.run([sys.executable, "-c", code, *folders], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.usefixtures("scene")
def test_the_saved_types_are_current():
    generator = script("generate_types.py")
    assert generator["generated"]() == generator["TARGET"].read_text(encoding="utf-8"), "run scripts/generate_types.py"
