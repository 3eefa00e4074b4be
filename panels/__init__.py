"""The TiedUp tab of the 3D view's sidebar, and the menu entries. Drawing never validates or changes anything."""

from importlib import import_module

# Panels appear in this order, which is that of the work.
_MODULES = (
    "state",
    "overview",
    "findings",
    "starters",
    "part_menus",
    "parts",
    "model",
    "model_tools",
    "seats",
    "clips",
    "variants",
    "preview",
    "playing",
    "definition",
    "furniture",
    "inventory",
    "pack",
    "game",
    "menus",
    "handles",
)


def classes() -> list[type]:
    modules = [import_module(f".{name}", __package__) for name in _MODULES]
    return [value for module in modules for name, value in vars(module).items() if name.startswith("TIEDUP_")]
