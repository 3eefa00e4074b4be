"""Planning a change to a pack, and writing it without losing anything."""
