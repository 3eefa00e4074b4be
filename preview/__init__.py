"""Pose and draw an asset as the game would."""
