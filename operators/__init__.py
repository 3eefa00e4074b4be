"""Everything under `bpy.ops.tiedup`. Each takes arguments, calls one function and reports."""

from importlib import import_module

_MODULES = (
    "assets",
    "clips",
    "motions",
    "meshes",
    "parts",
    "handles",
    "paint",
    "variants",
    "icons",
    "seats",
    "findings",
    "files",
    "game",
    "project",
    "preview",
    "rows",
)


def classes() -> list[type]:
    modules = [import_module(f".{name}", __package__) for name in _MODULES]
    return [value for module in modules for name, value in vars(module).items() if name.startswith("TIEDUP_")]
