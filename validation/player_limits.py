"""Rules about what the classic game's player cannot do."""
