"""Rules about a whole pack, and its files that belong to no asset."""
