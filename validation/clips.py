"""Rules about clips."""
