"""Makes meshes from other objects, and keeps them up to date."""
