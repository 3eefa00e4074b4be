"""Motions from other programs: captures, emotes and their skeletons."""
