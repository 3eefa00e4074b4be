"""Rules about definitions and recipes."""
