"""Asset to scene: starters and imports become ordinary, editable data."""
