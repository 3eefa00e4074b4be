"""Rules about furniture."""
