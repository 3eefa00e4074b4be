"""The `tiedup` command. Blender runs only in its worker processes."""
