"""Fails if a module imports from a later folder of LAYERS, imports Blender where it may not, or is in a circle."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

BLENDER = {"bpy", "bpy_extras", "bmesh", "mathutils", "blf", "gpu", "gpu_extras"}
CORE = (
    "model",
    "rigging",
    "formats",
    "surfaces",
    "parts",
    "templates",
    "playback",
    "validation",
    "preview",
    "pack",
    "exporting",
    "importing",
    "checking",
)
IN_BLENDER = (
    *("scene/data", "scene/read", "scene/write", "scene/migrations", "scene/edit", "scene/jobs", "scene"),
    *("operators", "panels"),
)
LAYERS = (*CORE, *IN_BLENDER, "cli")
"""Each may import from those before it. `cli` reaches Blender only inside functions, which its workers run."""


@dataclass(frozen=True)
class Import:
    line: int
    target: str
    """One of our modules, as a path without its suffix, or the top name of another package."""
    is_lazy: bool


def modules(root: Path) -> dict[str, Path]:
    folders = (file.parent for file in root.glob("*/__init__.py"))
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return {file.relative_to(root).with_suffix("").as_posix().removesuffix("/__init__"): file for file in files}


def imports(root: Path, file: Path, known: dict[str, Path]) -> Iterator[Import]:
    folders = file.relative_to(root).parts[:-1]
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            targets = [alias.name.partition(".")[0] for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            targets = [str(node.module).partition(".")[0]]
        elif isinstance(node, ast.ImportFrom):
            base = [*folders[: len(folders) - node.level + 1], *(node.module.split(".") if node.module else ())]
            inside = ("/".join([*base, alias.name]) for alias in node.names)
            targets = [name if name in known else "/".join(base) for name in inside]
        else:
            continue
        yield from (Import(node.lineno, target, node.col_offset > 0) for target in dict.fromkeys(targets))


def layer_of(module: str) -> str | None:
    return next((layer for layer in LAYERS if f"{module}/".startswith(f"{layer}/")), None)


def is_allowed(layer: str, found: Import) -> bool:
    other = layer_of(found.target)
    if found.target == "tiedup_blender":  # Blender loads the package under another name
        return False
    if found.target in BLENDER or other in IN_BLENDER:
        if layer == "cli":
            return found.is_lazy
        if layer in CORE:
            return False
    return other is None or LAYERS.index(other) <= LAYERS.index(layer)


def breaches(root: Path) -> Iterator[str]:
    known = modules(root)
    graph: dict[str, set[str]] = {}
    for module, file in known.items():
        place, own = file.relative_to(root).as_posix(), list(imports(root, file, known))
        graph[module] = {found.target for found in own if found.target in known} - {module}
        if (layer := layer_of(module)) is None:
            yield f"{place}: its folder is not one of LAYERS"
            continue
        for found in own:
            if not is_allowed(layer, found):
                yield f"{place}:{found.line}: {layer}/ must not import {found.target}"
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield "These import each other in a circle: " + " -> ".join(reversed(error.args[1]))


if __name__ == "__main__":
    sys.exit("\n".join(breaches(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent)) or 0)
