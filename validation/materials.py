"""Rules about materials."""
