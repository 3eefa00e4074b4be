"""Everything that touches Blender's data."""
