"""Carries out the Select and Fix buttons of findings."""
