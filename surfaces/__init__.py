"""The one painter: pixel-art surfaces for any unwrapped mesh."""
