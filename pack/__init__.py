"""Assets to the files of a pack and back: targets, layout, safe writing and reading."""
