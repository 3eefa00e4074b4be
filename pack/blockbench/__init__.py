"""Blockbench's models, in and out."""

from .exporting import export_geometry, player_template, save_geometry
from .importing import import_geometry

__all__ = ["export_geometry", "import_geometry", "player_template", "save_geometry"]
