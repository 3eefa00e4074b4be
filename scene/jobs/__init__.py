"""Whole jobs in Blender: export, import, live findings, the game preview and the command's work."""
