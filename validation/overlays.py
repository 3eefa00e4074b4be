"""Rules about overlays."""
