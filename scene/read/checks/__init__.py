"""Finds the problems that only the scene shows, and an exported asset does not."""
