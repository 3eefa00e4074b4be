"""TiedUp Blender."""
