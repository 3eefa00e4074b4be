"""Edits to an asset in the scene, for the operators and the fixes."""
