"""Makes four mistakes in a copy of the source, and fails unless mypy reports each of them.

uv run --group lint scripts/check_typing.py
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MISTAKES = {
    "a misspelt property": ("scene/data/assets.py", ".asset_id.strip()", ".aset_id.strip()", '"aset_id"'),
    "a missing rig used unchecked": (
        "scene/edit/meshes/weights.py",
        "asset.require_rig()",
        "asset.rig",
        '"Object | None"',
    ),
    "a Fix with no handler": (
        "scene/edit/fixes/applying.py",
        "case fixes.CloseLoop(",
        "case fixes.Retime(",
        "CloseLoop",
    ),
    "a kind with no row": (
        "model/kinds.py",
        '    CONTEXT = "context"',
        '    CONTEXT = "context"\n    HAT = "hat"',
        "HAT",
    ),
}
"""The file, the text to replace, its replacement, and what mypy must then name."""


def missed() -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "source")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "tests", "docs", "out", "dist", "build"))
        for file, old, new, _ in MISTAKES.values():
            (copy / file).write_text((copy / file).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        report = subprocess.run([copy / "scripts" / "typecheck.sh"], capture_output=True, text=True, check=False)
    errors = report.stdout.splitlines()
    return [name for name, (file, _, _, word) in MISTAKES.items() if not any(file in e and word in e for e in errors)]


if __name__ == "__main__":
    sys.exit("\n".join(f"mypy misses {name}" for name in missed()) or 0)
