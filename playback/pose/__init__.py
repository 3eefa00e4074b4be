"""Which clips the game plays, and the pose that they give."""
