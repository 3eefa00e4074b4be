"""A project's settings, and its record of releases."""
