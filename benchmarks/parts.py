"""Times a step of a drag on every part of every starter, and creating each.

uv run benchmarks/parts.py [STARTER ...]

All are in processor time, which other programs disturb least.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import bpy
from export import ops, silenced  # type: ignore[import-not-found]

import tiedup_blender
from tiedup_blender.parts.handles import draggable, value_of
from tiedup_blender.scene.data.access import view_layer
from tiedup_blender.scene.data.part_settings import is_part, part_of
from tiedup_blender.scene.edit.parts.dragging import set_value
from tiedup_blender.scene.read.parts.state import Outcome


def milliseconds(work: Callable[[], object]) -> float:
    """With Blender's own evaluation of the change."""
    with silenced():
        started = time.process_time()
        work()
        view_layer().update()
        return 1000 * (time.process_time() - started)


def all_starters() -> dict[str, Callable[..., object]]:
    """With the operator that makes each. The blank one is the item."""
    makers = (ops.tiedup.new_item, ops.tiedup.new_furniture)
    found: dict[str, Callable[..., object]] = {}
    for maker in makers:
        for entry in maker.get_rna_type().properties["starter"].enum_items:
            found.setdefault(entry.identifier, maker)
    return found


def new_asset(starter: str) -> float:
    ops.wm.read_homefile(use_empty=True)
    return milliseconds(partial(all_starters()[starter], starter=starter))


def steps() -> dict[str, float]:
    """For each handle of each part, the median of some steps there and back."""
    found = {}
    for obj in list(filter(is_part, bpy.data.objects)):
        part = part_of(obj)
        for name, axis in draggable(part, Outcome.of(obj).ends):
            first, step = value_of(part, name, axis), part.declared()[name][1].step
            values = [first + step, first] * 2
            times = [milliseconds(partial(set_value, obj, name, axis, value)) for value in values]
            found[f"{obj.name}, {name}"] = statistics.median(times)
    return found


def main() -> None:
    tiedup_blender.register()
    starters = sys.argv[1:] or list(all_starters())
    new_asset(starters[0])  # to warm up
    print("| Starter | To create, ms | Median step, ms | Slowest step, ms | Which |\n|---|--:|--:|--:|---|")
    for starter in starters:
        made = new_asset(starter)
        if times := steps():
            slowest, usual = max(times, key=times.__getitem__), statistics.median(times.values())
            print(f"| {starter} | {made:.0f} | {usual:.0f} | {times[slowest]:.0f} | {slowest} |", flush=True)
    os._exit(0)  # Blender 4.5 crashes on the way out while the add-on is registered


if __name__ == "__main__":
    main()
