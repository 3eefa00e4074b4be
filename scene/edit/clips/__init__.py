"""Makes and changes clips."""
