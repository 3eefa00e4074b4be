"""Ready-made poses, and the generators of gaits, struggles and postures."""
