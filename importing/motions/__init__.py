"""Other people's motions as clips of the player."""
