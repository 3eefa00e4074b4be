"""Finding assets in a file, their saved settings, and the differences between Blenders."""
