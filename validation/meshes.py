"""Rules about meshes."""
