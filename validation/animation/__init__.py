"""Rules about clips, and how the game plays them."""
