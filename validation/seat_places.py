"""Rules about where seats stand."""
