"""Assets to the files of a pack, for either generation of the mod."""
