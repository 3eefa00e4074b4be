"""Reads an asset's objects as skinned meshes."""
