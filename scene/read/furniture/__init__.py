"""Reads what only furniture has."""
