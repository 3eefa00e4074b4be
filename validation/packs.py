"""Rules about packs."""
