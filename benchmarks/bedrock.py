"""Times the import of 1,000 and of 10,000 cubes, whose ratio is about 10 if the time is linear.

python benchmarks/bedrock.py
"""

import json
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tiedup_blender.formats.bedrock.space import FACES
from tiedup_blender.model.asset import Kind
from tiedup_blender.pack.blockbench import import_geometry

COUNTS = (1_000, 10_000)
BONES = 50
RUNS = 3


def model(count: int) -> str:
    """Every cube is turned, and every other one has per-face UV."""
    rng = random.Random(0)

    def numbers(length: int, low: float, high: float) -> list[float]:
        return [round(rng.uniform(low, high), 2) for _ in range(length)]

    def cube(index: int) -> dict[str, object]:
        faces = {face: {"uv": numbers(2, 0, 56), "uv_size": numbers(2, 1, 8)} for face in FACES}
        shape = {"origin": numbers(3, 0, 24), "size": numbers(3, 1, 6), "rotation": numbers(3, -90, 90)}
        return {**shape, "uv": faces if index % 2 else numbers(2, 0, 32)}

    bones = [{"name": f"bone{i}", "cubes": [cube(j) for j in range(count // BONES)]} for i in range(BONES)]
    description = {"identifier": "geometry.benchmark", "texture_width": 64, "texture_height": 64}
    return json.dumps(
        {"format_version": "1.16.0", "minecraft:geometry": [{"description": description, "bones": bones}]}
    )


def seconds(run: Callable[[Path], object], path: Path) -> float:
    start = time.perf_counter()
    run(path)
    return time.perf_counter() - start


def main() -> None:
    ways: dict[str, Callable[[Path], object]] = {
        "as furniture": lambda path: import_geometry(path, Kind.FURNITURE),
        "as an item": lambda path: import_geometry(path, Kind.ITEM),
    }
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"cubes_{count}.geo.json") for count in COUNTS]
        for path, count in zip(paths, COUNTS, strict=True):
            path.write_text(model(count))
        for name, run in ways.items():
            few, many = (min(seconds(run, path) for _ in range(RUNS)) for path in paths)
            print(f"{name}: {COUNTS[0]:,} cubes {few:.3f} s, {COUNTS[1]:,} cubes {many:.3f} s, ratio {many / few:.1f}")


if __name__ == "__main__":
    main()
