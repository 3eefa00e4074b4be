"""Rules about what a build does to a pack that is already there."""
