"""Rules that compare the export with what Blender shows."""
