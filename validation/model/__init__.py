"""Rules about meshes, weights, materials and rigs."""
