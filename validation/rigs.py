"""Rules about rigs."""
