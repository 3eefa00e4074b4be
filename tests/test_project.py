"""The manual and the tree keep to what the code says."""

import re
import runpy
from pathlib import Path

import pytest

from support.mistakes import MISTAKES
from tiedup_blender.validation.catalogue import RULES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script(name):
    return runpy.run_path(str(ROOT / "scripts" / name))


@pytest.mark.usefixtures("scene")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert script("generate_docs.py")["regenerated"](text) == text, "run scripts/generate_docs.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_rule_is_named_by_a_test():
    """The mistakes of a scene are a table; the rules about files and targets have tests of their own."""
    tests = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    in_the_table = {each.rule for each in MISTAKES.values()}
    assert [rule for rule in RULES if rule not in in_the_table and rule not in tests] == []


def test_the_import_check_sees_each_kind_of_breach(tmp_path):
    sources = {
        "model/a.py": "def f():\n    import bpy\n",
        "formats/deep/b.py": "from ...scene import c\nfrom .. import png\nfrom ...model import mesh\n",
        "cli/c.py": "from mathutils import Matrix\ndef f():\n    from ..scene import headless\n",
    }
    for name, text in sources.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    assert list(script("check_imports.py")["breaches"](tmp_path)) == [
        "model/a.py:2: model/ must not import bpy",
        "formats/deep/b.py:1: formats/ must not import scene",
        "cli/c.py:1: cli/ must not import mathutils",
    ]
