"""The TiedUp tab of the 3D view's sidebar, and the menu entries. Drawing never validates or changes anything."""

from importlib import import_module

# Panels appear in this order.
_MODULES = (
    "overview",
    "findings",
    "furniture",
    "clips",
    "model",
    "definition",
    "inventory",
    "preview",
    "pack",
    "menus",
)


def classes() -> list[type]:
    modules = [import_module(f".{name}", __package__) for name in _MODULES]
    return [value for module in modules for name, value in vars(module).items() if name.startswith("TIEDUP_")]
