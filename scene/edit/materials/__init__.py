"""Changes UVs, materials and textures."""
