"""Times `tiedup export` on 100 .blend files, cold and then unchanged. Fails if the second takes over 10% of the first.

uv run benchmarks/batch.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy

import tiedup_blender
from tiedup_blender.model.kinds import Kind
from tiedup_blender.scene.edit import lifecycle
from tiedup_blender.templates.starters import STARTERS

FILES = 100
RUNS = 3
MOST = 0.10
COMMAND = [sys.executable, "-P", str(Path(tiedup_blender.__file__).with_name("batch.py")), "--"]


def make_files(folder: Path) -> None:
    """The starters that have a mesh, in turn, each file with an id of its own."""
    tiedup_blender.register()
    names = [name for name, starter in STARTERS.items() if starter.kind is not Kind.CONTEXT and "blank" not in name]
    for first, name in enumerate(names):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        asset = lifecycle.create(bpy.data.scenes[0], STARTERS[name].make())
        for number in range(first, FILES, len(names)):
            asset.settings.asset_id = f"{name}_{number}"
            bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}_{number}.blend"), compress=True)


def seconds(folder: Path, pack: Path, unchanged: int) -> float:
    """The whole command, from the start of its process."""
    start = time.perf_counter()
    done = subprocess.run([*COMMAND, "export", folder, "-o", pack], check=True, capture_output=True, text=True)
    assert f"{FILES} assets from {FILES} files ({unchanged} unchanged)" in done.stdout, done.stdout
    return time.perf_counter() - start


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_files(folder)
        packs = [folder / f"pack_{run}" for run in range(RUNS)]
        times = [(seconds(folder, pack, 0), seconds(folder, pack, FILES)) for pack in packs]
    cold, unchanged = map(statistics.median, zip(*times, strict=True))
    print(f"{FILES} files on {os.cpu_count()} cores: cold {cold:.2f} s, unchanged {unchanged:.2f} s", end="")
    print(f", ratio {unchanged / cold:.1%}", flush=True)
    return int(unchanged / cold > MOST)


if __name__ == "__main__":
    os._exit(main())  # bpy can crash while the interpreter shuts down
