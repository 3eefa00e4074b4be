"""How much of an asset is read."""

from enum import Enum, auto


class Detail(Enum):
    FULL = auto()
    """All that an export needs."""
    NO_TEXTURES = auto()
    """Exact shapes and clips, without the textures that would take a bake or a large image."""
    APPROXIMATE = auto()
    """The same with a few frames of each clip, for live findings only. The asset says so, as `is_approximate`."""
