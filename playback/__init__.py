"""What the game shows: which clip plays, and which limbs it moves."""
