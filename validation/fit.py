"""Rules about how an item sits on the player."""
