"""Changes seats and moving parts."""
