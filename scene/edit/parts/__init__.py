"""Adds parts, and rebuilds them."""
