"""Ready-made parts: from settings, a support and hosts to a mesh. Lengths are in pixels, on the classic skeleton."""
