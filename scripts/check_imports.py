"""Fails if a module imports against the arrows of docs/architecture.md, or imports Blender where it may not."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

BLENDER = {"bpy", "bpy_extras", "bmesh", "mathutils", "blf", "gpu", "gpu_extras"}
CORE = {"model", "formats", "validation", "templates", "pack", "preview"}
ALLOWED = {
    "model": set(),
    "formats": {"model"},
    "validation": {"model", "formats"},
    "templates": {"model"},
    "pack": CORE,
    "preview": CORE,
    "scene": CORE | BLENDER,
    "operators": CORE | BLENDER | {"scene"},
    "panels": CORE | BLENDER | {"scene"},
    "cli": CORE,
}
LAZILY = {"cli": BLENDER | {"scene"}}
"""What a folder may import inside a function only."""


def imports(tree: ast.Module, folders: tuple[str, ...]) -> Iterator[tuple[str, ast.stmt]]:
    """The top-level package, or our own folder, that each import names."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], node) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (node.level == 0 or node.level > len(folders)):
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from ((name.partition(".")[0], node) for name in names)


def breaches(root: Path) -> Iterator[str]:
    for folder, allowed in ALLOWED.items():
        for path in sorted((root / folder).rglob("*.py")):
            tree = ast.parse(path.read_bytes())
            for name, node in imports(tree, path.relative_to(root).parts[:-1]):
                is_lazy = node.col_offset > 0 and name in LAZILY.get(folder, ())
                if (
                    name in BLENDER | set(ALLOWED) | {"tiedup_blender"}
                    and name not in allowed | {folder}
                    and not is_lazy
                ):
                    yield f"{path.relative_to(root).as_posix()}:{node.lineno}: {folder}/ must not import {name}"


if __name__ == "__main__":
    sys.exit("\n".join(breaches(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent)) or 0)
