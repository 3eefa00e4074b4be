"""Times Import, New Item and Fix All on some work and on four times as much. Growing in step gives a ratio of 4.

uv run benchmarks/growth.py
"""

import contextlib
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
from export import ops, silenced  # type: ignore[import-not-found]

import tiedup_blender
from tiedup_blender.scene.data.access import mesh_of


def new_items(count: int) -> Callable[[], object]:
    return lambda: [ops.tiedup.new_item(name=f"Collar {number}", starter="collar") for number in range(count)]


def pack_import(count: int) -> Callable[[], object]:
    pack = Path(f"pack{count}").absolute()
    new_items(count)()
    ops.tiedup.export(directory=str(pack), everything=True)
    ops.wm.read_homefile(use_empty=True)
    return partial(ops.tiedup.import_file, filepath=str(pack))


def fix_all(count: int) -> Callable[[], object]:
    """Copies of a collar with no UVs and no Armature modifier. Every other one has no weights either."""
    ops.tiedup.new_item(starter="collar")
    collar = bpy.data.objects["Collar"]
    for number in range(count):
        copy = collar.copy()
        copy.data = mesh_of(collar).copy()
        mesh_of(copy).uv_layers.remove(mesh_of(copy).uv_layers[0])
        copy.modifiers.clear()
        if number % 2:
            copy.vertex_groups.clear()
        collar.users_collection[0].objects.link(copy)
    return partial(ops.tiedup.fix_all)


def seconds(prepare: Callable[[int], Callable[[], object]], count: int) -> float:
    with silenced():
        ops.wm.read_homefile(use_empty=True)
        work = prepare(count)
        started = time.perf_counter()
        work()
        return time.perf_counter() - started


def main() -> None:
    tiedup_blender.register()
    cases = {
        "New Item, pressed so many times": (new_items, 25),
        "Import, a pack of so many items": (pack_import, 25),
        "Fix All, so many meshes that are not bound": (fix_all, 75),
    }
    print("| Work | Count | Seconds | Four times as many | Ratio |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, (prepare, count) in cases.items():
            rounds = [[seconds(prepare, size) for size in (count, 4 * count)] for _ in range(3)]
            few, many = map(statistics.median, zip(*rounds, strict=True))
            print(f"| {name} | {count} | {few:.2f} | {many:.2f} | {many / few:.1f} |", flush=True)
    os._exit(0)  # Blender 4.5 crashes on the way out while the add-on is registered


if __name__ == "__main__":
    main()
