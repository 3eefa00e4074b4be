"""The `tiedup` command, run by Blender:

    blender -b [FILE.blend] --python batch.py -- export [PATH...] -o DIR

It works from a built checkout or an installed extension, whether or not that is enabled.
"""

import importlib
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PACKAGE = "tiedup_blender"


class _Wheels:
    """Finds in the extension's wheels what this Python lacks. They are pure Python, and import from their zips."""

    paths = tuple(str(wheel) for wheel in sorted(ROOT.glob("wheels/*.whl")))

    @classmethod
    def find_spec(cls, name: str, path: object = None, _target: object = None, /) -> ModuleSpec | None:
        return None if path else PathFinder.find_spec(name, cls.paths)


def load_package() -> None:
    """Whatever the folder is called. The extension platform allows no change to Python's list of paths."""
    sys.meta_path.append(_Wheels)
    spec = importlib.util.spec_from_file_location(PACKAGE, ROOT / "__init__.py")
    assert spec
    assert spec.loader
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[PACKAGE])


def run() -> int:
    load_package()
    if missing := [name for name in ("filelock", "numpy", "png", "pygltflib") if not importlib.util.find_spec(name)]:
        print(f"tiedup: {missing[0]} is missing. Run scripts/build_extension.py to fetch the wheels.", file=sys.stderr)
        return 2
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if arguments == ["--worker"]:
        importlib.import_module(f"{PACKAGE}.cli.worker").serve()
    if arguments[:1] == ["--draw"]:
        importlib.import_module(f"{PACKAGE}.preview.drawings").serve(*arguments[1:])
        return 0
    return int(importlib.import_module(f"{PACKAGE}.cli.main").main(arguments))


if __name__ == "__main__":
    status = run()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # Blender would go on to print its farewell after the report
