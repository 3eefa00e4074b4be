"""Reads the settings of parts, and what they are fitted to."""
