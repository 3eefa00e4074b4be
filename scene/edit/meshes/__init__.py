"""Binds meshes to a rig, and changes their weights."""
