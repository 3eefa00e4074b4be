"""Reads actions as sampled clips."""
