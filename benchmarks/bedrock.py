"""Times File > Import of 1,000 and of 10,000 cubes, whose ratio is about 10 if the time is linear, and their export.

python benchmarks/bedrock.py
"""

import json
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bpy

import tiedup_blender
from tiedup_blender.formats.bedrock.space import FACES

COUNTS = (1_000, 10_000)
BONES = (50, 250)
RUNS = 3


def model(count: int, bone_count: int) -> str:
    """Every cube is turned, and every other one has per-face UV."""
    rng = random.Random(0)

    def numbers(length: int, low: float, high: float) -> list[float]:
        return [round(rng.uniform(low, high), 2) for _ in range(length)]

    def cube(index: int) -> dict[str, object]:
        faces = {face: {"uv": numbers(2, 0, 56), "uv_size": numbers(2, 1, 8)} for face in FACES}
        shape = {"origin": numbers(3, 0, 24), "size": numbers(3, 1, 6), "rotation": numbers(3, -90, 90)}
        return {**shape, "uv": faces if index % 2 else numbers(2, 0, 32)}

    bones = [{"name": f"bone{i}", "cubes": [cube(j) for j in range(count // bone_count)]} for i in range(bone_count)]
    description = {"identifier": "geometry.benchmark", "texture_width": 64, "texture_height": 64}
    return json.dumps(
        {"format_version": "1.16.0", "minecraft:geometry": [{"description": description, "bones": bones}]}
    )


def seconds(operator: Callable[..., set[str]], **arguments: str) -> float:
    start = time.perf_counter()
    assert operator(**arguments) == {"FINISHED"}
    return time.perf_counter() - start


def timed(path: Path, kind: str) -> tuple[float, float]:
    """The best import into an empty file, and the export of what it gave."""
    operators = bpy.ops.tiedup  # type: ignore[attr-defined]
    imports = []
    for _ in range(RUNS):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        imports.append(seconds(operators.import_file, filepath=str(path), kind=kind))
    return min(imports), seconds(operators.export_bedrock, filepath=str(path.parent / "out" / path.name))


def main() -> None:
    tiedup_blender.register()
    rows = [f"Blender {bpy.app.version_string}, seconds for {COUNTS[0]:,} and {COUNTS[1]:,} cubes"]
    with tempfile.TemporaryDirectory() as folder:
        for bones in BONES:
            paths = [Path(folder, f"cubes_{count}.geo.json") for count in COUNTS]
            for path, count in zip(paths, COUNTS, strict=True):
                path.write_text(model(count, bones))
            for kind in ("FURNITURE", "ITEM"):
                (few, few_out), (many, many_out) = (timed(path, kind) for path in paths)
                rows.append(
                    f"{bones} bones, as {kind.lower()}: import {few:.2f} and {many:.2f}, ratio {many / few:.1f}; "
                    f"export {few_out:.2f} and {many_out:.2f}"
                )
    print("\n".join(rows), flush=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # bpy can crash while the interpreter shuts down
