"""A new kind of part costs one file and one row. The file is the example in the manual."""

import re
import shutil
import subprocess
import sys

from support.paths import ROOT

SCRIPT = """
import os, bpy, tiedup_blender
tiedup_blender.register()
ops = bpy.ops.tiedup
ops.new_item(starter="blank")
ops.add_badge()
badge = bpy.context.object
badge.tiedup.part.width = 3
ops.add_hardware(kind="RING")
ops.add_shell(on="TORSO")
ops.export(directory="pack")
front = max(vertex.co.y for vertex in badge.data.vertices)
has_menu = hasattr(bpy.types, "TIEDUP_MT_add_badge")
print("RESULT", round(badge.dimensions.x * 16, 3), round(front * 16, 3), has_menu, flush=True)
os._exit(0)
"""


def test_the_manuals_example_is_a_whole_kind(tmp_path):
    copy, manual = tmp_path / "tiedup_blender", (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "tests", "docs", "out", "build", "dist", "wheels"))
    (copy / "parts/kinds/badge.py").write_text(re.search(r"example: badge -->\n```python\n(.*?)```", manual, re.S)[1])
    table = copy / "parts/table.py"
    table.write_text(table.read_text().replace("\n_ROWS = (", "\nfrom .kinds.badge import Badge\n_ROWS = (Badge, "))
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "RESULT 3.0 2.825 True" in done.stdout, done.stderr
