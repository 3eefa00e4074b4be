"""Rigs, reference bodies, starter meshes and poses, all generated as assets."""
