"""Blockbench's models as assets."""
