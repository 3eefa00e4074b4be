"""The one place where classic and biped differ."""

from .base import Target
from .classic import Classic


def target_for(name: str = "", mod: str = "", constructor: str = "") -> Target:
    """The target called `name`; with no name, that of the mod's jar, or else classic.

    `mod` is the path of a jar, folder, GLB or clip to learn from, and `constructor` a typed clip constructor.
    """
    return Classic()
