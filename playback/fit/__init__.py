"""How an item sits on the posed player."""
