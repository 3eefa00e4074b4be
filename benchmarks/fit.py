"""Times `fit.overlap` and the `seat.*` rules as a share of the whole Export button, in one process.

    uv run benchmarks/fit.py [--rounds N]

Each scene is exported in turn with the rules and without them.
"""

import argparse
import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import bpy
import numpy as np
from export import furniture, item, medians, ops, ours, start

import tiedup_blender
from tiedup_blender.model.boxes import BOX_CORNERS, BOX_QUADS
from tiedup_blender.validation.catalogue import RULES

TIMED = ("fit.overlap", "seat.through", "seat.afloat", "seat.slips")


def attached(points: Any, faces: Any) -> list[Any]:
    """A mesh from points in pixels, on the active asset."""
    data: Any = bpy.data.meshes.new("Modelled")
    data.from_pydata((np.reshape(points, (-1, 3)) / 16).tolist(), [], np.reshape(faces, (-1, 4)).tolist())
    obj: Any = bpy.data.objects.new("Modelled", data)
    bpy.context.collection.objects.link(obj)  # type: ignore[union-attr]
    ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    ops.tiedup.attach()
    return [obj]


def loose_boxes(count: int) -> list[Any]:
    """A wall of bricks of 3 px behind a chair. Each bites into the next, and every other stands proud."""
    ops.tiedup.new_furniture(starter="chair")
    side = round(count**0.5)
    column, row = np.divmod(np.arange(count), side)
    depths = -12 + column % 2 * 0.3 + row % 2 * 0.6
    centres = np.stack([2.5 * (column - side / 2) + row % 2 * 0.2, depths, 2 + 2.5 * row + column % 2 * 0.2], 1)
    return attached(centres[:, None] + 3 * BOX_CORNERS, BOX_QUADS + 8 * np.arange(count)[:, None, None])


def dense_frame() -> list[Any]:
    """A rippled pad just behind the player of the Cross."""
    ops.tiedup.new_furniture(starter="cross")
    x, z = np.meshgrid(np.linspace(-18, 18, 101), np.linspace(4, 38, 101))
    grid = np.arange(x.size).reshape(x.shape)
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], -1)
    return attached(np.stack([x, -2.6 + 0.3 * np.sin(x) * np.sin(z), z], -1), quads)


SCENES: dict[str, Callable[[], list[Any]]] = {
    "An item of 2,000 triangles": item,
    "An item of 20,000 triangles": partial(item, 20_000),
    "8 seats of 4 clips": furniture,
    "A frame of 20,000 triangles": dense_frame,
    "160 loose boxes": partial(loose_boxes, 160),
    "1,600 loose boxes": partial(loose_boxes, 1600),
}


@contextlib.contextmanager
def rules_off() -> Iterator[None]:
    checks = {rule: RULES[rule].check for rule in TIMED}
    for rule in TIMED:
        RULES[rule].check = None
    yield
    for rule, check in checks.items():
        RULES[rule].check = check


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the rules that compare faces.")
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    tiedup_blender.register()
    print("| Scene | Export, ms | Without these rules, ms | Their share |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, build in SCENES.items():
            start(build)
            whole, without = medians(rounds, ours, rules_off()(ours))
            print(f"| {name} | {whole:.0f} | {without:.0f} | {1 - without / whole:.0%} |", flush=True)
    os._exit(0)  # Blender can crash on the way out while the add-on is registered


if __name__ == "__main__":
    main()
