"""GLB files. `reader` and `writer` are the ways in; the other modules serve the reader."""
