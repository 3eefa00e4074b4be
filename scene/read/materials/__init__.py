"""Reads materials and images as textures."""
