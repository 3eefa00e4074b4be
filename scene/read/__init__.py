"""Scene to asset. Nothing here changes what the artist made."""
