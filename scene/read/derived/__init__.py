"""Finds the meshes that were made from something else, and whether they are out of date or edited."""
