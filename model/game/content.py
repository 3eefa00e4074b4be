"""What is known of the mod's other content: synced actions, skins, dialogue and room themes."""

SHIPPED_ACTIONS = {
    "struggle": 1,
    "hurt": 1,
    "lockpick_fail": 1,
    "capture_grab": 2,
    "enslave": 2,
    "recapture": 2,
    "punish": 2,
    "takedown": 2,
}
"""The mod's own synced actions, each with its number of players."""
ROLES = {1: ("self",), 2: ("initiator", "target")}
PRIORITIES = ("MIDDLE", "LOWEST", "LOW", "HIGH", "HIGHEST")
"""Saved files number them by this order."""

PALETTES = {
    "wall_palette": ("default", "bottom_row"),
    "floor_palette": ("default", "edge", "corner"),
    "ceiling_palette": ("default",),
    "pillar_palette": ("default", "cap"),
}
"""The palettes that a room theme must have, each with the conditions that it is known to accept."""
THEME_BLOCKS = ("wall_shell", "wall_accent")
HEAVIEST_THEME = 1000
